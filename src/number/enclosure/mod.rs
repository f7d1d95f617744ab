//! Closed intervals that are certain to contain a real number.
//!
//! Each operation takes the number of significant bits to keep, and rounds outward. `None` means
//! that an argument may be outside the domain, or that the result is too large to represent.

mod elementary;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

use super::Rational;
use super::Round::{self, Down, Up};
use super::dyadic::Dyadic;

/// Binary exponents stay below this, so that adding a few cannot overflow.
const MAX_MAGNITUDE: i128 = 1 << 120;

/// A closed interval with binary floating-point ends.
#[derive(Clone, Debug)]
pub struct Enclosure {
    low: Dyadic,
    high: Dyadic,
}

impl Enclosure {
    pub fn new(value: &Rational, bits: u32) -> Self {
        Self::outward(|round| Dyadic::from_rational(value, bits, round))
    }

    fn point(value: Dyadic) -> Self {
        Self { low: value.clone(), high: value }
    }

    fn integer(value: i128) -> Self {
        Self::point(Dyadic::new(value, 0))
    }

    fn outward(end: impl Fn(Round) -> Dyadic) -> Self {
        Self { low: end(Down), high: end(Up) }
    }

    pub(super) fn end(&self, round: Round) -> &Dyadic {
        match round {
            Down => &self.low,
            Up => &self.high,
        }
    }

    /// Refuses overflow, and rounds an end that underflows outward.
    fn limited(self) -> Option<Self> {
        let limit = |end: Dyadic, round: Round| match end.magnitude() {
            magnitude if magnitude > MAX_MAGNITUDE => None,
            magnitude if magnitude < -MAX_MAGNITUDE => {
                Some(Dyadic::new(end.in_units(-MAX_MAGNITUDE, round), -MAX_MAGNITUDE))
            }
            _ => Some(end),
        };
        Some(Self { low: limit(self.low, Down)?, high: limit(self.high, Up)? })
    }

    /// The ends, unless they are too large or too small to write as fractions.
    pub fn bounds(&self) -> Option<(Rational, Rational)> {
        Some((self.low.to_rational()?, self.high.to_rational()?))
    }

    /// The least `n` such that every member is below `2^n` in size; 0 if the only member is zero.
    pub fn magnitude(&self) -> i128 {
        self.abs().high.magnitude()
    }

    /// The signs of the least and the greatest member.
    pub fn signs(&self) -> (Ordering, Ordering) {
        (self.low.signum().cmp(&0), self.high.signum().cmp(&0))
    }

    /// The sign that all members share.
    pub fn sign(&self) -> Option<Ordering> {
        let (low, high) = self.signs();
        (low == high).then_some(low)
    }

    /// The floor that all members share.
    pub fn floor(&self) -> Option<Rational> {
        if self.magnitude() > Rational::MAX_BITS.into() {
            return None;
        }
        let floor = self.low.in_units(0, Down);
        (floor == self.high.in_units(0, Down)).then(|| floor.into())
    }

    /// Encloses the floor of every member.
    pub fn floors(&self, bits: u32) -> Self {
        let below = self.sub(&Self::integer(1), bits);
        Self { low: below.low, high: self.high.clone() }
    }

    pub fn neg(&self) -> Self {
        Self { low: self.high.neg(), high: self.low.neg() }
    }

    pub fn abs(&self) -> Self {
        self.max(&self.neg()).max(&Self::integer(0))
    }

    pub fn max(&self, other: &Self) -> Self {
        Self::outward(|round| self.end(round).max(other.end(round)).clone())
    }

    pub fn min(&self, other: &Self) -> Self {
        Self::outward(|round| self.end(round).min(other.end(round)).clone())
    }

    pub fn add(&self, other: &Self, bits: u32) -> Self {
        Self::outward(|round| self.end(round).add(other.end(round), bits, round))
    }

    pub fn sub(&self, other: &Self, bits: u32) -> Self {
        self.add(&other.neg(), bits)
    }

    pub fn mul(&self, other: &Self, bits: u32) -> Option<Self> {
        Self::outward(|round| {
            // Against each end of `self`, that end's sign tells which end of `other` is extreme.
            let extreme = |x: &Dyadic| x.mul(other.end(round.flipped_if(x.signum() < 0)), bits, round);
            let (first, second) = (extreme(&self.low), extreme(&self.high));
            match round {
                Down => first.min(second),
                Up => first.max(second),
            }
        })
        .limited()
    }

    pub fn recip(&self, bits: u32) -> Option<Self> {
        self.sign().filter(|sign| sign.is_ne())?;
        let one = Dyadic::new(1, 0);
        Self::outward(|round| one.div(self.end(round.flipped_if(true)), bits, round)).limited()
    }

    pub fn div(&self, other: &Self, bits: u32) -> Option<Self> {
        self.mul(&other.recip(bits)?, bits)
    }

    pub fn sqrt(&self, bits: u32) -> Option<Self> {
        (self.low.signum() >= 0).then(|| Self::outward(|round| self.end(round).sqrt(bits, round)))
    }

    /// An integer power of any base.
    pub fn powi(&self, exponent: i64, bits: u32) -> Option<Self> {
        let count = exponent.unsigned_abs();
        let length = u64::BITS - count.leading_zeros();
        let bits = bits + length;
        let base = if exponent < 0 { self.recip(bits)? } else { self.clone() };
        (0..length).rev().try_fold(Self::integer(1), |power, place| {
            let size = power.abs();
            let square = size.mul(&size, bits)?;
            if count >> place & 1 == 1 { square.mul(&base, bits) } else { Some(square) }
        })
    }

    /// Any power of a positive base.
    pub fn pow(&self, exponent: &Self, bits: u32) -> Option<Self> {
        let inner = bits + exponent.magnitude().clamp(0, 128) as u32 + 8;
        self.log(inner)?.mul(exponent, inner)?.exp(bits)
    }

    /// Multiplies by `2^places`.
    fn shift(&self, places: i128) -> Self {
        Self::outward(|round| self.end(round).shift(places))
    }

    fn rounded(self, bits: u32) -> Self {
        Self { low: self.low.rounded(bits, Down), high: self.high.rounded(bits, Up) }
    }
}
