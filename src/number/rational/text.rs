//! Reading decimal literals, and writing fractions.

use std::fmt;

use num_bigint::BigInt;

use super::{Rational, Repr};

impl Rational {
    /// A literal may have this many digits, counting those that its exponent adds.
    pub const MAX_DIGITS: u64 = 10_000;

    /// Reads a literal such as `12`, `-0.5` or `1e-6` exactly.
    /// `None` if it is malformed or past [`Self::MAX_DIGITS`].
    pub fn parse(text: &str) -> Option<Self> {
        let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let exponent = i64::from(exponent.parse::<i32>().ok()?);
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = format!("{whole}{fraction}");
        if digits.len() as u64 + exponent.unsigned_abs() > Self::MAX_DIGITS
            || !digits.bytes().all(|byte| byte.is_ascii_digit())
        {
            return None;
        }
        let scale = Self::from(10).checked_pow(exponent - fraction.len() as i64)?;
        Some(Self::from(digits.parse::<BigInt>().ok()? * sign) * scale)
    }
}

impl fmt::Display for Rational {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Small(n, 1) => write!(f, "{n}"),
            Repr::Small(n, d) => write!(f, "{n}/{d}"),
            Repr::Big(big) => write!(f, "{big}"),
        }
    }
}

impl fmt::Debug for Rational {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
