//! The field operations. Common factors are cancelled before multiplying, as in Knuth, 4.5.1.

use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::{Rational, Repr};
use crate::number::work;

/// The library's binary algorithm takes a step for each bit of the longer operand, so divide first.
fn big_gcd(a: &BigInt, b: &BigInt) -> BigInt {
    let (mut a, mut b) = (a.abs(), b.abs());
    if a < b {
        std::mem::swap(&mut a, &mut b);
    }
    work::charge_product(a.bits(), b.bits());
    for _ in 0..2 {
        if b.is_zero() {
            return a;
        }
        a %= &b;
        std::mem::swap(&mut a, &mut b);
    }
    match (a.to_u128(), b.to_u128()) {
        (Some(a), Some(b)) => a.gcd(&b).into(),
        _ => {
            // One subtraction and one shift for each bit.
            work::charge_product(64 * a.bits(), a.bits() + 1024);
            a.gcd(&b)
        }
    }
}

/// The second operand is positive.
#[inline]
fn small_gcd(a: i64, b: i64) -> i64 {
    if a != 0 && (a.unsigned_abs().is_power_of_two() || b.unsigned_abs().is_power_of_two()) {
        1 << (a | b).trailing_zeros()
    } else {
        a.gcd(&b)
    }
}

#[inline]
fn cancel(numerator: i64, denominator: i64) -> (i128, i128) {
    match small_gcd(numerator, denominator) {
        1 => (numerator.into(), denominator.into()),
        common => ((numerator / common).into(), (denominator / common).into()),
    }
}

impl Rational {
    /// The greatest rational of which both are integer multiples; zero only if both are zero.
    pub fn gcd(&self, other: &Self) -> Self {
        if let (Some((a, b)), Some((c, d))) = (self.small(), other.small()) {
            let multiple = i128::from(b / small_gcd(b, d)) * i128::from(d);
            return Self::from_wide(a.gcd(&c).into(), multiple);
        }
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        Self::from_coprime(big_gcd(&a, &c), &b / big_gcd(&b, &d) * d)
    }

    /// The sum's coprime parts, if both operands are inline.
    #[inline]
    pub(in crate::number) fn wide_sum(&self, other: &Self) -> Option<(i128, i128)> {
        let ((a, b), (c, d)) = (self.small()?, other.small()?);
        let shared = if b == 1 { 1 } else { small_gcd(b, d) };
        if shared == 1 {
            let (b, d) = (i128::from(b), i128::from(d));
            return Some((i128::from(a) * d + i128::from(c) * b, b * d));
        }
        let sum = i128::from(a) * i128::from(d / shared) + i128::from(c) * i128::from(b / shared);
        let common = small_gcd((sum % i128::from(shared)) as i64, shared);
        Some((sum / i128::from(common), i128::from(b / shared) * i128::from(d / common)))
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        match self.wide_sum(other) {
            Some((numerator, denominator)) => Self::from_wide(numerator, denominator),
            None => self.big_plus(other),
        }
    }

    fn big_plus(&self, other: &Self) -> Self {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        let shared = big_gcd(&b, &d);
        let b = b / &shared;
        let sum = a * (&d / &shared) + c * &b;
        let common = big_gcd(&sum, &shared);
        Self::from_coprime(sum / &common, b * (d / common))
    }

    /// The product's coprime parts, if both operands are inline.
    #[inline]
    pub(in crate::number) fn wide_product(&self, other: &Self) -> Option<(i128, i128)> {
        let ((a, b), (c, d)) = (self.small()?, other.small()?);
        let ((a, d), (c, b)) = (cancel(a, d), cancel(c, b));
        Some((a * c, b * d))
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        match self.wide_product(other) {
            Some((numerator, denominator)) => Self::from_wide(numerator, denominator),
            None => self.big_times(other),
        }
    }

    fn big_times(&self, other: &Self) -> Self {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        let (left, right) = (big_gcd(&a, &d), big_gcd(&c, &b));
        Self::from_coprime((a / &left) * (c / &right), (b / right) * (d / left))
    }

    #[inline]
    fn minus(&self, other: &Self) -> Self {
        self.plus(&-other)
    }

    #[inline]
    fn over(&self, other: &Self) -> Self {
        self.times(&other.recip())
    }
}

impl Neg for &Rational {
    type Output = Rational;
    #[inline]
    fn neg(self) -> Rational {
        match &self.0 {
            Repr::Small(n, d) => Rational(Repr::Small(-n, *d)),
            Repr::Big(big) => Rational::from_coprime(-big.numer(), big.denom().clone()),
        }
    }
}

impl Neg for Rational {
    type Output = Rational;
    #[inline]
    fn neg(self) -> Rational {
        -&self
    }
}

/// Implements an operator for every mix of values and references, and its assigning form.
macro_rules! operator {
    ($op:ident::$method:ident, $assign:ident::$assign_method:ident, $body:ident) => {
        operator!($op::$method, $assign::$assign_method, $body, Rational);
        operator!($op::$method, $assign::$assign_method, $body, &Rational);
    };
    ($op:ident::$method:ident, $assign:ident::$assign_method:ident, $body:ident, $right:ty) => {
        impl $op<$right> for Rational {
            type Output = Rational;
            #[inline]
            fn $method(self, other: $right) -> Rational {
                self.$body(&other)
            }
        }
        impl $op<$right> for &Rational {
            type Output = Rational;
            #[inline]
            fn $method(self, other: $right) -> Rational {
                self.$body(&other)
            }
        }
        impl $assign<$right> for Rational {
            #[inline]
            fn $assign_method(&mut self, other: $right) {
                *self = self.$body(&other);
            }
        }
    };
}

operator!(Add::add, AddAssign::add_assign, plus);
operator!(Sub::sub, SubAssign::sub_assign, minus);
operator!(Mul::mul, MulAssign::mul_assign, times);
operator!(Div::div, DivAssign::div_assign, over);

impl Sum for Rational {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

impl Product for Rational {
    fn product<I: Iterator<Item = Self>>(factors: I) -> Self {
        factors.fold(Self::ONE, Mul::mul)
    }
}
