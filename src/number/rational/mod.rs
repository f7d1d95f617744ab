//! Exact rationals, stored inline while both parts fit a machine word.

mod arithmetic;
mod powers;
#[cfg(test)]
mod tests;
mod text;

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive};

use super::work;

/// An exact rational number in lowest terms.
#[derive(Clone)]
pub struct Rational(Repr);

/// Each number has one representation: `Big` holds only what `Small` cannot.
#[derive(Clone)]
enum Repr {
    /// The denominator is positive, and the numerator is not `i64::MIN`, so negation is safe.
    Small(i64, i64),
    Big(Arc<BigRational>),
}

impl Rational {
    pub const ZERO: Self = Self(Repr::Small(0, 1));
    pub const ONE: Self = Self(Repr::Small(1, 1));

    /// Powers and literals that would need more bits than this are refused.
    pub const MAX_BITS: u64 = 1 << 17;

    /// Panics if the denominator is zero.
    pub fn new(numerator: i64, denominator: i64) -> Self {
        assert!(denominator != 0, "division by zero");
        let common =
            i128::from(numerator.unsigned_abs().gcd(&denominator.unsigned_abs())) * i128::from(denominator.signum());
        Self::from_wide(i128::from(numerator) / common, i128::from(denominator) / common)
    }

    /// The parts are coprime and the denominator is positive.
    pub(super) fn from_wide(numerator: i128, denominator: i128) -> Self {
        match (i64::try_from(numerator), i64::try_from(denominator)) {
            (Ok(n), Ok(d)) if n != i64::MIN => Self(Repr::Small(n, d)),
            _ => Self::from_coprime(numerator.into(), denominator.into()),
        }
    }

    /// The parts are coprime and the denominator is positive.
    pub(super) fn from_coprime(numerator: BigInt, denominator: BigInt) -> Self {
        let bits = numerator.bits() + denominator.bits();
        work::charge_product(bits, bits / 4);
        match (numerator.to_i64(), denominator.to_i64()) {
            (Some(0), _) => Self::ZERO,
            (Some(n), Some(d)) if n != i64::MIN => Self(Repr::Small(n, d)),
            _ => Self(Repr::Big(Arc::new(BigRational::new_raw(numerator, denominator)))),
        }
    }

    /// The numerator and the positive denominator.
    pub fn parts(&self) -> (BigInt, BigInt) {
        match &self.0 {
            Repr::Small(n, d) => ((*n).into(), (*d).into()),
            Repr::Big(big) => (big.numer().clone(), big.denom().clone()),
        }
    }

    /// The numerator and the positive denominator, if both fit a machine word.
    #[inline]
    pub fn small(&self) -> Option<(i64, i64)> {
        match self.0 {
            Repr::Small(n, d) => Some((n, d)),
            Repr::Big(_) => None,
        }
    }

    /// The value, if it is an integer that fits a machine word.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Small(n, 1) => Some(n),
            _ => None,
        }
    }

    pub fn numerator(&self) -> Self {
        match &self.0 {
            Repr::Small(n, _) => Self::from(*n),
            Repr::Big(big) => Self::from(big.numer().clone()),
        }
    }

    pub fn denominator(&self) -> Self {
        match &self.0 {
            Repr::Small(_, d) => Self::from(*d),
            Repr::Big(big) => Self::from(big.denom().clone()),
        }
    }

    /// The length in bits of the longer part.
    pub fn bits(&self) -> u64 {
        match &self.0 {
            Repr::Small(n, d) => u64::from((n.abs() | d).ilog2() + 1),
            Repr::Big(big) => big.numer().bits().max(big.denom().bits()),
        }
    }

    #[inline]
    pub fn signum(&self) -> i32 {
        match &self.0 {
            Repr::Small(n, _) => n.signum() as i32,
            Repr::Big(big) if big.numer().is_negative() => -1,
            Repr::Big(_) => 1,
        }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self.0, Repr::Small(0, _))
    }

    #[inline]
    pub fn is_one(&self) -> bool {
        matches!(self.0, Repr::Small(1, 1))
    }

    #[inline]
    pub fn is_positive(&self) -> bool {
        self.signum() > 0
    }

    #[inline]
    pub fn is_negative(&self) -> bool {
        self.signum() < 0
    }

    #[inline]
    pub fn is_integer(&self) -> bool {
        match &self.0 {
            Repr::Small(_, d) => *d == 1,
            Repr::Big(big) => big.denom().is_one(),
        }
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// Panics on zero.
    pub fn recip(&self) -> Self {
        assert!(!self.is_zero(), "division by zero");
        match &self.0 {
            Repr::Small(n, d) => Self(Repr::Small(d * n.signum(), n.abs())),
            Repr::Big(big) => Self::from_coprime(big.denom() * big.numer().signum(), big.numer().abs()),
        }
    }

    pub fn floor(&self) -> Self {
        match &self.0 {
            Repr::Small(n, d) => Self::from(n.div_euclid(*d)),
            Repr::Big(big) => Self::from(big.numer().div_floor(big.denom())),
        }
    }

    pub fn ceil(&self) -> Self {
        -(-self).floor()
    }
}

impl Default for Rational {
    fn default() -> Self {
        Self::ZERO
    }
}

impl From<i64> for Rational {
    #[inline]
    fn from(value: i64) -> Self {
        Self::from_wide(value.into(), 1)
    }
}

impl From<BigInt> for Rational {
    fn from(value: BigInt) -> Self {
        Self::from_coprime(value, BigInt::one())
    }
}

// `BigRational` compares and hashes by recursion on continued fractions, which can overflow the stack.
impl PartialEq for Rational {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Repr::Small(a, b), Repr::Small(c, d)) => a == c && b == d,
            (Repr::Big(x), Repr::Big(y)) => x.numer() == y.numer() && x.denom() == y.denom(),
            _ => false,
        }
    }
}

impl Eq for Rational {}

impl Hash for Rational {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            Repr::Small(n, d) => (n, d).hash(state),
            Repr::Big(big) => (big.numer(), big.denom()).hash(state),
        }
    }
}

impl Ord for Rational {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if let (Some((a, b)), Some((c, d))) = (self.small(), other.small()) {
            return (i128::from(a) * i128::from(d)).cmp(&(i128::from(c) * i128::from(b)));
        }
        self.signum().cmp(&other.signum()).then_with(|| {
            let ((a, b), (c, d)) = (self.parts(), other.parts());
            work::charge_product(self.bits(), other.bits());
            (a * d).cmp(&(c * b))
        })
    }
}

impl PartialOrd for Rational {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
