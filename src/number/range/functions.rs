//! Powers, exp, log, rounding, sin and cos on ranges.

use super::{End, Range, Rational, Round, Up, bound};
use crate::number::Enclosure;

impl Range {
    /// Applies a strictly increasing function, given a bound on it at a point.
    fn increasing(&self, at: impl Fn(&Rational, Round) -> Option<Rational>) -> Self {
        Self::outward(|side| {
            let end = self.end(side)?;
            end.moved(at(&end.value, side))
        })
    }

    pub fn sqrt(&self) -> Self {
        self.pow(&Self::point(Rational::new(1, 2)))
    }

    pub fn exp(&self) -> Self {
        self.increasing(bound::exp).intersect(&Self::POSITIVE)
    }

    pub fn log(&self) -> Self {
        if !self.is_positive() {
            return Self::ALL;
        }
        self.increasing(|x, side| if x.is_positive() { bound::log(x, side) } else { None })
    }

    pub fn pow(&self, exponent: &Self) -> Self {
        if self.is_empty() || exponent.is_empty() {
            return Self::ALL;
        }
        if let Some(integer) = exponent.as_point().filter(|value| value.is_integer()) {
            return self.integer_power(integer);
        }
        if self.is_positive() || (self.is_nonnegative() && exponent.is_nonnegative()) {
            return self.nonnegative_power(exponent);
        }
        Self::ALL
    }

    fn integer_power(&self, exponent: &Rational) -> Self {
        if exponent.is_negative() {
            return self.integer_power(&-exponent).recip();
        }
        if (exponent / Rational::from(2)).is_integer() {
            return self.abs().nonnegative_power(&Self::point(exponent.clone()));
        }
        let power = self.increasing(|x, side| {
            let size = bound::pow(&x.abs(), exponent, side.flipped_if(x.is_negative()))?;
            Some(if x.is_negative() { -size } else { size })
        });
        match (self.is_positive(), self.is_negative()) {
            (true, _) => power.intersect(&Self::POSITIVE),
            (_, true) => power.intersect(&Self::POSITIVE.neg()),
            _ => power,
        }
    }

    /// The base is not negative, and if it may be zero then the exponent is not negative.
    fn nonnegative_power(&self, exponent: &Self) -> Self {
        if self.is_nonpositive() && exponent.is_positive() {
            return Self::point(Rational::ZERO);
        }
        let power = self.corners(&Rational::ONE, exponent, |x, y, side| {
            if x.is_some_and(|x| x.is_closed_at(&Rational::ONE)) || y.is_some_and(|y| y.is_closed_at(&Rational::ZERO)) {
                return Some(End::closed(Rational::ONE));
            }
            let (x, y) = (x.filter(|x| x.value.is_positive())?, y?);
            let value = bound::pow(&x.value, &y.value, side)?;
            Some(End { strict: (x.strict || y.strict) && !value.is_zero(), value })
        });
        power.intersect(&if self.is_positive() { Self::POSITIVE } else { Self::NONNEGATIVE })
    }

    pub fn floor(&self) -> Self {
        Self::outward(|side| {
            let end = self.end(side)?;
            Some(End::closed(match side {
                Up if end.strict => end.value.ceil() - Rational::ONE,
                _ => end.value.floor(),
            }))
        })
    }

    pub fn ceil(&self) -> Self {
        self.neg().floor().neg()
    }

    pub fn pi() -> Self {
        let near = |numerator| Some(End::open(Rational::new(numerator, 1 << 60)));
        let below = 0x3243_f6a8_885a_308d;
        Self { low: near(below), high: near(below + 1) }
    }

    pub fn sin(&self) -> Self {
        self.wave(Enclosure::sin, Rational::ZERO, Rational::new(1, 4))
    }

    pub fn cos(&self) -> Self {
        self.wave(Enclosure::cos, Rational::ONE, Rational::ZERO)
    }

    /// Bounds sin or cos by its values at the ends and at any extremes between them.
    /// `peak` is where it equals 1, as a fraction of a turn.
    fn wave(&self, at: fn(&Enclosure, u32) -> Enclosure, at_zero: Rational, peak: Rational) -> Self {
        let whole = Self::closed(-Rational::ONE, Rational::ONE);
        let (Some(low), Some(high)) = (&self.low, &self.high) else {
            return whole;
        };
        // Between extremes the function is strictly monotone, so an open end's value is not reached
        // there, and the other candidates below cover every value that is reached.
        let value_at = |end: &End| {
            if end.value.is_zero() {
                return Self::outward(|_| end.moved(Some(at_zero.clone())));
            }
            let value = at(&Enclosure::new(&end.value, 2 * bound::BITS), bound::BITS);
            Self::outward(|side| end.moved(bound::from_enclosure(&value, side)))
        };
        let mut values = value_at(low).hull(&value_at(high));
        let turns = self.mul(&Self::pi().add(&Self::pi()).recip());
        for (phase, extreme) in [(peak.clone(), 1), (peak + Rational::new(1, 2), -1)] {
            let offset = turns.add(&Self::point(-phase));
            let integers = Self { low: offset.ceil().low, high: offset.floor().high };
            if !integers.is_empty() {
                values = values.hull(&Self::point(extreme.into()));
            }
        }
        values.intersect(&whole)
    }
}
