//! Floating-point arithmetic with a running bound on the rounding error.

use std::f64::consts;

use super::to_float;
use crate::kernel::Op;
use crate::number::Rational;

/// A float and how far it may be from the true value. The error is 0 only if the value is exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// NaN if the term is undefined, or an unknown has no value.
    pub value: f64,
    /// Infinite after an overflow.
    pub error: f64,
}

/// Errors are propagated to first order, so a sign is believed only with this much to spare.
const SAFETY: f64 = 4.0;

impl Estimate {
    pub const UNDEFINED: Self = Self { value: f64::NAN, error: f64::NAN };
    pub const UNSURE: Self = Self { value: 0.0, error: f64::INFINITY };

    pub const fn exact(value: f64) -> Self {
        Self { value, error: 0.0 }
    }

    pub fn of(number: &Rational) -> Self {
        let value = to_float(number);
        match number.small() {
            Some((n, d)) if n.abs() < 1 << 53 && d.count_ones() == 1 => Self::exact(value),
            _ => Self::rounded(value, 0.0),
        }
    }

    /// The result of an inexact operation.
    #[inline]
    fn rounded(value: f64, inherited: f64) -> Self {
        // Staying clear of subnormal numbers keeps the arithmetic fast.
        Self::checked(value, inherited + (value.abs() * f64::EPSILON).max(1e-305))
    }

    #[inline]
    fn checked(value: f64, error: f64) -> Self {
        if value.is_finite() && error.is_finite() { Self { value, error } } else { Self::UNSURE }
    }

    /// -1, 0 or 1, if rounding cannot have changed it.
    #[inline]
    pub fn sign(self) -> Option<i32> {
        if self.value.abs() > SAFETY * self.error {
            Some(if self.value > 0.0 { 1 } else { -1 })
        } else {
            (self.error == 0.0).then_some(0)
        }
    }

    pub fn minus(self, other: Self) -> Self {
        Self::apply(Op::Add, self, Self { value: -other.value, ..other })
    }

    /// An arithmetic operator's value. It ignores the arguments that it does not take.
    #[inline]
    pub fn apply(op: Op, a: Self, b: Self) -> Self {
        if a.value.is_nan() || b.value.is_nan() {
            return Self::UNDEFINED;
        }
        match op {
            Op::Add => a.add(b),
            Op::Neg => Self { value: -a.value, ..a },
            Op::Mul => a.mul(b),
            Op::Div => a.div(b),
            Op::Pow => a.pow(b),
            Op::Sqrt => a.sqrt(),
            Op::Exp => a.exp(),
            Op::Log => a.log(),
            Op::Log2 => a.log2(),
            Op::Abs => Self { value: a.value.abs(), ..a },
            Op::Min => a.select(b, a.value <= b.value),
            Op::Max => a.select(b, a.value >= b.value),
            Op::Floor => a.step(f64::floor),
            Op::Ceil => a.step(f64::ceil),
            Op::Sin => a.wave(libm::sin),
            Op::Cos => a.wave(libm::cos),
            Op::Binom => a.binomial(b),
            Op::Pi => Self::rounded(consts::PI, 0.0),
            Op::Euler => Self::rounded(consts::E, 0.0),
            _ => unreachable!("{op:?} has no value in floating point"),
        }
    }

    #[inline]
    fn add(self, other: Self) -> Self {
        let sum = self.value + other.value;
        let taken = sum - self.value;
        let lost = (self.value - (sum - taken)) + (other.value - taken);
        Self::checked(sum, self.error + other.error + lost.abs())
    }

    /// Whether the value is exact and so short that a product of two such is exact too.
    #[inline]
    fn is_short(self) -> bool {
        self.error == 0.0 && self.value.to_bits().trailing_zeros() >= 27
    }

    #[inline]
    fn mul(self, other: Self) -> Self {
        let product = self.value * other.value;
        let short = self.is_short() && other.is_short() && product.is_normal();
        if short || self == Self::exact(0.0) || other == Self::exact(0.0) {
            return Self::exact(product);
        }
        Self::rounded(product, self.error * (other.value.abs() + other.error) + other.error * self.value.abs())
    }

    fn div(self, other: Self) -> Self {
        match other.sign() {
            Some(0) => return Self::UNDEFINED,
            None => return Self::UNSURE,
            Some(_) => {}
        }
        let quotient = Self::exact(self.value / other.value);
        if self.error == 0.0 && quotient.mul(other) == self {
            return quotient;
        }
        Self::rounded(quotient.value, (self.error + quotient.value.abs() * other.error) / other.value.abs())
    }

    fn sqrt(self) -> Self {
        let root = Self::exact(self.value.max(0.0).sqrt());
        match self.sign() {
            Some(-1) => Self::UNDEFINED,
            None => Self::rounded(root.value, (SAFETY * self.error).sqrt()),
            Some(_) if self.error == 0.0 && root.mul(root) == self => root,
            Some(_) => Self::rounded(root.value, self.error / root.value),
        }
    }

    fn exp(self) -> Self {
        if self == Self::exact(0.0) {
            return Self::exact(1.0);
        }
        let value = libm::exp(self.value);
        let inherited = if self.error < 0.5 { 1.5 * value * self.error } else { libm::exp(self.value + self.error) };
        Self::rounded(value, inherited)
    }

    fn log(self) -> Self {
        match self.sign() {
            None => Self::UNSURE,
            Some(1) if self == Self::exact(1.0) => Self::exact(0.0),
            Some(1) => Self::rounded(libm::log(self.value), 1.5 * self.error / self.value),
            Some(_) => Self::UNDEFINED,
        }
    }

    fn log2(self) -> Self {
        let (fraction, exponent) = libm::frexp(self.value);
        if self.error == 0.0 && fraction == 0.5 {
            return Self::exact(f64::from(exponent - 1));
        }
        Self::apply(Op::Div, self.log(), Self::rounded(consts::LN_2, 0.0))
    }

    fn pow(self, exponent: Self) -> Self {
        let whole = exponent.value == exponent.value.round();
        if exponent.error == 0.0 && whole && exponent.value.abs() <= 8.0 {
            let power = (0..exponent.value.abs() as u32).map(|_| self).reduce(Self::mul).unwrap_or(Self::exact(1.0));
            return if exponent.value < 0.0 { Self::exact(1.0).div(power) } else { power };
        }
        if exponent == Self::exact(0.5) || self == Self::exact(1.0) {
            return self.sqrt();
        }
        let value = libm::pow(self.value, exponent.value);
        match (self.sign(), exponent.sign()) {
            (Some(0), Some(1)) => Self::exact(0.0),
            (Some(0), Some(_)) => Self::UNDEFINED,
            (None, Some(1)) => Self::rounded(0.0, libm::pow(2.0 * SAFETY * self.error, exponent.value)),
            (Some(0) | None, _) => Self::UNSURE,
            (Some(-1), _) if exponent.minus(Self::exact(exponent.value.round())).sign().is_none() => Self::UNSURE,
            (Some(-1), _) if !whole => Self::UNDEFINED,
            _ if whole && exponent.error == 0.0 && self.error == 0.0 && self.is_exact_power(value) => {
                Self::exact(value)
            }
            _ => {
                let log_size = f64::from(libm::frexp(self.value).1.abs() + 1);
                let relative = exponent.value.abs() * self.error / self.value.abs() + exponent.error * log_size;
                if relative < 0.5 { Self::rounded(value, 1.5 * relative * value.abs()) } else { Self::UNSURE }
            }
        }
    }

    /// Whether this integer power of an exact base needed no rounding.
    fn is_exact_power(self, power: f64) -> bool {
        let of_two = libm::frexp(self.value).0.abs() == 0.5 && power.is_normal();
        of_two || (self.value == self.value.round() && (1.0..1e15).contains(&power.abs()))
    }

    fn select(self, other: Self, first: bool) -> Self {
        let chosen = if first { self } else { other };
        match self.minus(other).sign() {
            Some(_) => chosen,
            None => Self { error: self.error.max(other.error), ..chosen },
        }
    }

    fn step(self, round: fn(f64) -> f64) -> Self {
        let slack = SAFETY * self.error;
        Self::checked(round(self.value), round(self.value + slack) - round(self.value - slack))
    }

    fn wave(self, function: fn(f64) -> f64) -> Self {
        let value = function(self.value);
        if self == Self::exact(0.0) { Self::exact(value) } else { Self::rounded(value, self.error.min(2.0)) }
    }

    fn binomial(self, chosen: Self) -> Self {
        let (n, k) = (self.value, chosen.value);
        if self.error > 0.0 || chosen.error > 0.0 {
            return Self::UNSURE;
        }
        if n < 0.0 || k < 0.0 || n != n.round() || k != k.round() {
            return Self::UNDEFINED;
        }
        match k.min(n - k) {
            ..0.0 => Self::exact(0.0),
            count @ ..600.0 => (0..count as u32)
                .map(f64::from)
                .fold(Self::exact(1.0), |so_far, i| so_far.mul(Self::exact(n - i)).div(Self::exact(i + 1.0))),
            _ => Self::UNSURE,
        }
    }
}
