//! Intervals whose ends may be strict or infinite, with fast outward-rounded arithmetic.
//!
//! The result of an operation contains its value at all members of the arguments. Where a member
//! may be outside the operation's domain, that value is unspecified, so the result is everything.

mod bound;
mod functions;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

use super::Rational;
use super::Round::{self, Down, Up};

/// A finite end of a [`Range`].
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct End {
    pub value: Rational,
    /// Whether the value itself is left out.
    pub strict: bool,
}

impl End {
    pub const fn closed(value: Rational) -> Self {
        Self { value, strict: false }
    }

    pub const fn open(value: Rational) -> Self {
        Self { value, strict: true }
    }

    fn is_closed_at(&self, value: &Rational) -> bool {
        !self.strict && self.value == *value
    }

    /// An end with the same strictness at another place.
    fn moved(&self, value: Option<Rational>) -> Option<Self> {
        Some(Self { value: value?, strict: self.strict })
    }
}

/// An interval of reals. A missing end is infinite.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Range {
    pub low: Option<End>,
    pub high: Option<End>,
}

/// Whether, as ends on the given side, `a` leaves out more than `b`.
fn tighter(a: Option<&End>, b: Option<&End>, side: Round) -> bool {
    let (Some(a), Some(b)) = (a, b) else {
        return a.is_some();
    };
    match a.value.cmp(&b.value) {
        Ordering::Equal => a.strict && !b.strict,
        order => order.is_gt() == (side == Down),
    }
}

/// Where a range lies, relative to some pivot.
#[derive(Clone, Copy, PartialEq)]
enum Lies {
    Above,
    Below,
    Across,
}

impl Range {
    pub const ALL: Self = Self { low: None, high: None };
    pub const POSITIVE: Self = Self { low: Some(End::open(Rational::ZERO)), high: None };
    pub const NONNEGATIVE: Self = Self { low: Some(End::closed(Rational::ZERO)), high: None };

    pub fn point(value: Rational) -> Self {
        Self::closed(value.clone(), value)
    }

    pub fn closed(low: Rational, high: Rational) -> Self {
        Self { low: Some(End::closed(low)), high: Some(End::closed(high)) }
    }

    /// The only member, if there is exactly one.
    pub fn as_point(&self) -> Option<&Rational> {
        let (low, high) = (self.low.as_ref()?, self.high.as_ref()?);
        (!low.strict && low == high).then_some(&low.value)
    }

    fn outward(end: impl Fn(Round) -> Option<End>) -> Self {
        Self { low: end(Down), high: end(Up) }
    }

    fn end(&self, side: Round) -> Option<&End> {
        match side {
            Down => self.low.as_ref(),
            Up => self.high.as_ref(),
        }
    }

    /// On each side, the tighter or the looser of the two ends.
    fn pick(&self, other: &Self, want_tighter: impl Fn(Round) -> bool) -> Self {
        Self::outward(|side| {
            let (a, b) = (self.end(side), other.end(side));
            if tighter(a, b, side) == want_tighter(side) { a } else { b }.cloned()
        })
    }

    pub fn intersect(&self, other: &Self) -> Self {
        self.pick(other, |_| true)
    }

    pub fn hull(&self, other: &Self) -> Self {
        self.pick(other, |_| false)
    }

    pub fn max(&self, other: &Self) -> Self {
        self.pick(other, |side| side == Down)
    }

    pub fn min(&self, other: &Self) -> Self {
        self.pick(other, |side| side == Up)
    }

    /// Whether both ends are at least as tight as those of `other`.
    pub fn is_within(&self, other: &Self) -> bool {
        [Down, Up].iter().all(|&side| !tighter(other.end(side), self.end(side), side))
    }

    pub fn contains(&self, value: &Rational) -> bool {
        Self::point(value.clone()).is_within(self)
    }

    pub fn is_empty(&self) -> bool {
        let (Some(low), Some(high)) = (&self.low, &self.high) else {
            return false;
        };
        match low.value.cmp(&high.value) {
            Ordering::Equal => low.strict || high.strict,
            order => order.is_gt(),
        }
    }

    pub fn is_positive(&self) -> bool {
        self.low.as_ref().is_some_and(|end| end.value.signum() + i32::from(end.strict) > 0)
    }

    pub fn is_nonnegative(&self) -> bool {
        self.low.as_ref().is_some_and(|end| !end.value.is_negative())
    }

    pub fn is_negative(&self) -> bool {
        self.high.as_ref().is_some_and(|end| end.value.signum() - i32::from(end.strict) < 0)
    }

    pub fn is_nonpositive(&self) -> bool {
        self.high.as_ref().is_some_and(|end| !end.value.is_positive())
    }

    pub fn excludes_zero(&self) -> bool {
        self.is_positive() || self.is_negative()
    }

    fn lies(&self, pivot: &Rational) -> Lies {
        if self.low.as_ref().is_some_and(|end| end.value >= *pivot) {
            Lies::Above
        } else if self.high.as_ref().is_some_and(|end| end.value <= *pivot) {
            Lies::Below
        } else {
            Lies::Across
        }
    }

    pub fn neg(&self) -> Self {
        Self::outward(|side| {
            let end = self.end(side.flipped_if(true))?;
            end.moved(Some(-&end.value))
        })
    }

    pub fn abs(&self) -> Self {
        self.max(&self.neg()).intersect(&Self::NONNEGATIVE)
    }

    pub fn add(&self, other: &Self) -> Self {
        Self::outward(|side| {
            let (a, b) = (self.end(side)?, other.end(side)?);
            Some(End { value: bound::add(&a.value, &b.value, side)?, strict: a.strict || b.strict })
        })
    }

    pub fn mul(&self, other: &Self) -> Self {
        self.corners(&Rational::ZERO, other, |a, b, side| {
            if [a, b].iter().flatten().any(|end| end.is_closed_at(&Rational::ZERO)) {
                return Some(End::closed(Rational::ZERO));
            }
            let (a, b) = (a?, b?);
            let value = bound::mul(&a.value, &b.value, side)?;
            // A zero is either the product of an open end, or an underflow.
            Some(End { strict: a.strict || b.strict || value.is_zero(), value })
        })
    }

    /// Bounds a function that is ordered like `(x - pivot) * y`, from its bounds at the corners.
    fn corners(
        &self,
        pivot: &Rational,
        other: &Self,
        corner: impl Fn(Option<&End>, Option<&End>, Round) -> Option<End>,
    ) -> Self {
        use Lies::{Above, Across, Below};
        let between = |low: (Round, Round), high: (Round, Round)| Self {
            low: corner(self.end(low.0), other.end(low.1), Down),
            high: corner(self.end(high.0), other.end(high.1), Up),
        };
        match (self.lies(pivot), other.lies(&Rational::ZERO)) {
            (Above, Above) => between((Down, Down), (Up, Up)),
            (Above, Below) => between((Up, Down), (Down, Up)),
            (Above, Across) => between((Up, Down), (Up, Up)),
            (Below, Above) => between((Down, Up), (Up, Down)),
            (Below, Below) => between((Up, Up), (Down, Down)),
            (Below, Across) => between((Down, Up), (Down, Down)),
            (Across, Above) => between((Down, Up), (Up, Up)),
            (Across, Below) => between((Up, Down), (Down, Down)),
            (Across, Across) => between((Down, Up), (Up, Up)).hull(&between((Up, Down), (Down, Down))),
        }
    }

    pub fn recip(&self) -> Self {
        if !self.excludes_zero() {
            return Self::ALL;
        }
        Self::outward(|side| match self.end(side.flipped_if(true)) {
            None => Some(End::open(Rational::ZERO)),
            Some(end) => end.moved((!end.value.is_zero()).then(|| end.value.recip())),
        })
    }
}
