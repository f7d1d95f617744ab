//! Binary floating-point numbers of any precision, with directed rounding.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::{Rational, Round, work};

/// The number `mantissa * 2^exponent`.
#[derive(Clone, Debug)]
pub(super) struct Dyadic {
    mantissa: BigInt,
    exponent: i128,
}

fn divide(dividend: &BigInt, divisor: &BigInt, round: Round) -> BigInt {
    match round {
        Round::Down => dividend.div_floor(divisor),
        Round::Up => Integer::div_ceil(dividend, divisor),
    }
}

impl Dyadic {
    pub fn new(mantissa: impl Into<BigInt>, exponent: i128) -> Self {
        let mantissa = mantissa.into();
        work::charge_product(mantissa.bits(), mantissa.bits() / 4);
        let exponent = if mantissa.is_zero() { 0 } else { exponent };
        Self { mantissa, exponent }
    }

    pub fn from_rational(value: &Rational, bits: u32, round: Round) -> Self {
        let (numerator, denominator) = value.parts();
        Self::new(numerator, 0).div(&Self::new(denominator, 0), bits, round)
    }

    /// `None` past [`Rational::MAX_BITS`].
    pub fn to_rational(&self) -> Option<Rational> {
        let zeros = self.mantissa.trailing_zeros().unwrap_or(0);
        let (odd, exponent) = (&self.mantissa >> zeros, self.exponent + i128::from(zeros));
        if exponent.unsigned_abs() > Rational::MAX_BITS.into() {
            return None;
        }
        Some(Rational::from_coprime(odd << exponent.max(0), BigInt::one() << (-exponent).max(0)))
    }

    pub fn signum(&self) -> i32 {
        i32::from(self.mantissa.is_positive()) - i32::from(self.mantissa.is_negative())
    }

    /// The least `n` with `|self| < 2^n`; 0 for zero.
    pub fn magnitude(&self) -> i128 {
        self.exponent + i128::from(self.mantissa.bits())
    }

    pub fn neg(&self) -> Self {
        Self::new(-&self.mantissa, self.exponent)
    }

    /// Multiplies by `2^places`.
    pub fn shift(&self, places: i128) -> Self {
        Self::new(self.mantissa.clone(), self.exponent + places)
    }

    /// The value in units of `2^unit`. The caller keeps the magnitude near the unit, or below it.
    pub fn in_units(&self, unit: i128, round: Round) -> BigInt {
        if self.exponent >= unit {
            return &self.mantissa << (self.exponent - unit);
        }
        let places = (unit - self.exponent).min(i128::from(self.mantissa.bits()) + 1);
        match round {
            Round::Down => &self.mantissa >> places,
            Round::Up => -(-&self.mantissa >> places),
        }
    }

    pub fn rounded(self, bits: u32, round: Round) -> Self {
        let unit = self.magnitude() - i128::from(bits);
        if unit <= self.exponent {
            return self;
        }
        Self::new(self.in_units(unit, round), unit)
    }

    pub fn add(&self, other: &Self, bits: u32, round: Round) -> Self {
        if self.signum() == 0 {
            return other.clone().rounded(bits, round);
        }
        if other.signum() == 0 {
            return self.clone().rounded(bits, round);
        }
        // Rounding both terms first keeps the sum cheap when their magnitudes are far apart.
        let finest = self.magnitude().max(other.magnitude()) - 2 * i128::from(bits);
        let unit = self.exponent.min(other.exponent).max(finest);
        Self::new(self.in_units(unit, round) + other.in_units(unit, round), unit).rounded(bits, round)
    }

    pub fn mul(&self, other: &Self, bits: u32, round: Round) -> Self {
        Self::new(&self.mantissa * &other.mantissa, self.exponent + other.exponent).rounded(bits, round)
    }

    /// The divisor is not zero.
    pub fn div(&self, other: &Self, bits: u32, round: Round) -> Self {
        let places = (u64::from(bits) + other.mantissa.bits()).saturating_sub(self.mantissa.bits());
        let quotient = divide(&(&self.mantissa << places), &other.mantissa, round);
        Self::new(quotient, self.exponent - other.exponent - i128::from(places)).rounded(bits, round)
    }

    /// The argument is not negative.
    pub fn sqrt(&self, bits: u32, round: Round) -> Self {
        let half = self.magnitude().div_euclid(2) - i128::from(bits);
        let square = self.in_units(2 * half, round);
        let root = square.sqrt();
        let short = round == Round::Up && &root * &root != square;
        Self::new(root + u8::from(short), half)
    }
}

impl Ord for Dyadic {
    fn cmp(&self, other: &Self) -> Ordering {
        let sign = self.signum();
        let by_magnitude = |x: &Self| x.magnitude() * i128::from(sign);
        sign.cmp(&other.signum()).then_with(|| by_magnitude(self).cmp(&by_magnitude(other))).then_with(|| {
            let unit = self.exponent.min(other.exponent);
            self.in_units(unit, Round::Down).cmp(&other.in_units(unit, Round::Down))
        })
    }
}

impl PartialOrd for Dyadic {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Dyadic {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Dyadic {}
