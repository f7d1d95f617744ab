//! Exact powers, roots, binomial coefficients and prime factors.

use num_bigint::BigInt;

use num_traits::{One, ToPrimitive, Zero};

use super::Rational;

/// Trial division stops at this divisor.
const LARGEST_TRIAL: u32 = 1100;

impl Rational {
    /// `None` for zero to a negative power, and past [`Self::MAX_BITS`]. `0^0` is 1.
    pub fn checked_pow(&self, exponent: i64) -> Option<Self> {
        match (self.to_i64(), exponent) {
            (_, 0) | (Some(1), _) => return Some(Self::ONE),
            (_, 1) => return Some(self.clone()),
            (Some(0), _) => return (exponent > 0).then_some(Self::ZERO),
            (Some(-1), _) => return Some(Self::from(1 - 2 * (exponent & 1))),
            _ => {}
        }
        let count = u32::try_from(exponent.unsigned_abs()).ok()?;
        if self.bits().saturating_mul(count.into()) > Self::MAX_BITS {
            return None;
        }
        let power = match self.small() {
            Some((n, d)) if self.bits() * u64::from(count) < 127 => {
                Self::from_wide(i128::from(n).pow(count), i128::from(d).pow(count))
            }
            _ => {
                let (n, d) = self.parts();
                Self::from_coprime(n.pow(count), d.pow(count))
            }
        };
        Some(if exponent < 0 { power.recip() } else { power })
    }

    /// The root of a non-negative number, if it is rational.
    pub fn root(&self, degree: u32) -> Option<Self> {
        if self.is_negative() || degree == 0 {
            return None;
        }
        if self.is_zero() || self.is_one() {
            return Some(self.clone());
        }
        if u64::from(degree) >= self.bits() {
            return None;
        }
        if let Some((n, d)) = self.small() {
            let exact = |part: i64| {
                let root = num_integer::nth_root(part, degree);
                (root.pow(degree) == part).then_some(i128::from(root))
            };
            return Some(Self::from_wide(exact(n)?, exact(d)?));
        }
        let exact = |part: BigInt| {
            let root = part.nth_root(degree);
            (root.pow(degree) == part).then_some(root)
        };
        let (n, d) = self.parts();
        Some(Self::from_coprime(exact(n)?, exact(d)?))
    }

    /// The power, if it is defined, rational and within the size limit.
    pub fn exact_pow(&self, exponent: &Self) -> Option<Self> {
        if self.is_one() || (self.is_zero() && exponent.is_positive()) {
            return Some(self.clone());
        }
        match exponent.small()? {
            (n, 1) => self.checked_pow(n),
            (n, d) => self.root(u32::try_from(d).ok()?)?.checked_pow(n),
        }
    }

    /// The binomial coefficient of two naturals. `None` off the naturals, and past the size limit.
    pub fn binomial(&self, chosen: &Self) -> Option<Self> {
        if [self, chosen].iter().any(|n| n.is_negative() || !n.is_integer()) {
            return None;
        }
        if chosen > self {
            return Some(Self::ZERO);
        }
        let count = chosen.min(&(self - chosen)).to_i64()?.unsigned_abs();
        if count.saturating_mul(self.bits()) > Self::MAX_BITS {
            return None;
        }
        let (total, _) = self.parts();
        let product = (0..count).fold(BigInt::one(), |so_far, i| so_far * (&total - i) / (i + 1));
        Some(Self::from(product))
    }

    /// The magnitude as a product of powers of distinct integers above 1, in increasing order.
    /// They are prime, except that what trial division leaves of each part is kept whole.
    /// Zero has no factors.
    pub fn factors(&self) -> Vec<(Self, i64)> {
        if self.is_zero() {
            return Vec::new();
        }
        let (numerator, denominator) = self.abs().parts();
        let mut factors = integer_factors(numerator);
        let below = integer_factors(denominator);
        factors.extend(below.into_iter().map(|(prime, count)| (prime, -count)));
        factors.sort();
        factors
    }
}

fn integer_factors(mut rest: BigInt) -> Vec<(Rational, i64)> {
    let mut factors = Vec::new();
    for divisor in std::iter::once(2).chain((3..LARGEST_TRIAL).step_by(2)) {
        let wide = u64::from(divisor);
        match rest.to_u64() {
            Some(word) if word < wide * wide => break,
            Some(word) if word % wide != 0 => continue,
            _ => {}
        }
        // Dividing by a high power first keeps numbers such as 10^1000 cheap.
        let mut count = 0;
        for exponent in [u32::MAX.ilog(divisor), 1] {
            let power = divisor.pow(exponent);
            while (&rest % power).is_zero() {
                rest /= power;
                count += i64::from(exponent);
            }
        }
        if count > 0 {
            factors.push((Rational::from(i64::from(divisor)), count));
        }
    }
    if !rest.is_one() {
        factors.push((Rational::from(rest), 1));
    }
    factors
}
