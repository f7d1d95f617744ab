//! exp, log, sin, cos and pi, all from one power series with one error bound.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{Down, Dyadic, Enclosure, MAX_MAGNITUDE, Up};
use crate::number::work;

/// Extra bits that absorb the rounding errors inside one function.
const GUARD: u32 = 24;

/// exp is computed only for arguments below 2 to this power in size.
const MAX_EXP_MAGNITUDE: i128 = 119;

/// Reducing a larger angle would need too many digits of pi.
const MAX_ANGLE_MAGNITUDE: i128 = 4096;

/// Encloses the sum of `t(n)` for all `n >= 0`, where `t(0) = 1` and `t(n) = t(n-1) * x * ratio(n)`.
/// Each ratio is a fraction in [0, 1]. `None` unless `|x| < 1/2`.
pub(super) fn series(x: &Enclosure, ratio: impl Fn(u64) -> (u64, u64), bits: u32) -> Option<Enclosure> {
    if x.abs().high >= Dyadic::new(1, -1) {
        return None;
    }
    let unit = -i128::from(bits);
    let start = x.low.in_units(unit, Down);
    let width = x.high.in_units(unit, Up) - &start;
    let (mut term, mut sum, mut n) = (BigUint::one() << bits, BigInt::zero(), 0u64);
    while !term.is_zero() {
        let signed = BigInt::from(term.clone());
        if start.is_negative() && n.is_odd() {
            sum -= signed;
        } else {
            sum += signed;
        }
        n += 1;
        work::charge_product(term.bits(), bits.into());
        let (above, below) = ratio(n);
        term = ((term * start.magnitude()) >> bits) * above / below;
    }
    // A term loses under 2 units and inherits at most half of the last one's error, so it is off
    // by under 4, and the terms left out total under 8. The sum's slope in x is at most 4.
    let error: BigInt = width * 4 + (4 * n + 8);
    Some(Enclosure { low: Dyadic::new(&sum - &error, unit), high: Dyadic::new(sum + error, unit) })
}

/// The inverse hyperbolic tangent, or the inverse tangent if `circular`.
fn inverse_tangent(z: &Enclosure, circular: bool, bits: u32) -> Option<Enclosure> {
    let square = z.mul(z, bits)?;
    let x = if circular { square.neg() } else { square };
    z.mul(&series(&x, |n| (2 * n - 1, 2 * n + 1), bits)?, bits)
}

/// `exp(x) = exp(x / 2^k)^(2^k)`, so the cost grows only with the length of `x`.
fn exp_at(x: &Dyadic, bits: u32) -> Option<Enclosure> {
    if x.signum() == 0 {
        return Some(Enclosure::integer(1));
    }
    if x.magnitude() > MAX_EXP_MAGNITUDE {
        let tiny = Dyadic::new(1, -MAX_MAGNITUDE / 2);
        return (x.signum() < 0).then(|| Enclosure { low: Dyadic::new(0, 0), high: tiny });
    }
    let halvings = (x.magnitude() + i128::from(bits.isqrt() / 2 + 2)).max(0);
    let inner = bits + GUARD + halvings as u32;
    let mut power = series(&Enclosure::point(x.shift(-halvings)), |n| (1, n), inner)?;
    for _ in 0..halvings {
        power = Enclosure::outward(|round| power.end(round).mul(power.end(round), inner, round));
    }
    power.rounded(bits).limited()
}

/// `log(m * 2^k) = 2 atanh((m - 1)/(m + 1)) + 2k atanh(1/3)`, with `m` in [3/4, 3/2).
fn log_at(x: &Dyadic, bits: u32) -> Option<Enclosure> {
    let inner = bits + GUARD;
    let k = x.magnitude() - i128::from(x.shift(-x.magnitude()) < Dyadic::new(3, -2));
    let (m, one) = (Enclosure::point(x.shift(-k)), Enclosure::integer(1));
    let z = m.sub(&one, inner).div(&m.add(&one, inner), inner)?;
    let mut half = inverse_tangent(&z, false, inner)?;
    if k != 0 {
        let step = inverse_tangent(&Enclosure::integer(3).recip(inner)?, false, inner)?;
        half = half.add(&step.mul(&Enclosure::integer(k), inner)?, inner);
    }
    Some(half.shift(1).rounded(bits))
}

impl Enclosure {
    /// Applies an increasing function, given its enclosure at a point.
    fn increasing(&self, at: impl Fn(&Dyadic) -> Option<Self>) -> Option<Self> {
        let first = at(&self.low)?;
        if self.low == self.high {
            return Some(first);
        }
        Some(Self { low: first.low, high: at(&self.high)?.high })
    }

    pub fn exp(&self, bits: u32) -> Option<Self> {
        self.increasing(|x| exp_at(x, bits))
    }

    pub fn log(&self, bits: u32) -> Option<Self> {
        self.increasing(|x| if x.signum() > 0 { log_at(x, bits) } else { None })
    }

    /// By Machin's formula, `pi = 16 atan(1/5) - 4 atan(1/239)`.
    pub fn pi(bits: u32) -> Self {
        let inner = bits + GUARD;
        let angle = |n| {
            Self::integer(n)
                .recip(inner)
                .and_then(|z| inverse_tangent(&z, true, inner))
                .expect("1/5 and 1/239 are within the series' range")
        };
        angle(5).shift(4).sub(&angle(239).shift(2), bits)
    }

    pub fn sin(&self, bits: u32) -> Self {
        self.wave(0, bits)
    }

    pub fn cos(&self, bits: u32) -> Self {
        self.wave(1, bits)
    }

    /// `sin(self + quarters * pi/2)`.
    fn wave(&self, quarters: u8, bits: u32) -> Self {
        let (least, greatest) = (Self::integer(-1), Self::integer(1));
        match self.narrow_wave(quarters, bits) {
            Some(value) => value.max(&least).min(&greatest),
            None => Self { low: least.low, high: greatest.high },
        }
    }

    /// `None` if the interval is wide or the angle is huge.
    fn narrow_wave(&self, quarters: u8, bits: u32) -> Option<Self> {
        if self.magnitude() > MAX_ANGLE_MAGNITUDE {
            return None;
        }
        let inner = bits + GUARD + self.magnitude().max(0) as u32;
        let quarter = Self::pi(inner).shift(-1);
        let turns = (self.low.div(&quarter.low, inner, Down)).add(&Dyadic::new(1, -1), inner, Down).in_units(0, Down);
        let phase = (&turns + quarters).mod_floor(&4.into()).to_u8()?;
        let rest = self.sub(&quarter.mul(&Self::point(Dyadic::new(turns, 0)), inner)?, inner);
        let x = rest.mul(&rest, inner)?.shift(-1).neg();
        let value = if phase.is_even() {
            rest.mul(&series(&x, |n| (1, n * (2 * n + 1)), inner)?, inner)?
        } else {
            series(&x, |n| (1, n * (2 * n - 1)), inner)?
        };
        Some(if phase < 2 { value } else { value.neg() }.rounded(bits))
    }
}
