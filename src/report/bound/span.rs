//! The values that a variable is taken through.

use crate::kernel::Var;
use crate::number::Rational;
use crate::sample::{decimal_near, to_float};

/// A variable and its closed range.
#[derive(Clone)]
pub struct Span {
    pub var: Var,
    pub low: Rational,
    pub high: Rational,
    pub is_integer: bool,
}

impl Span {
    fn decades(&self) -> f64 {
        if self.low.is_positive() { libm::log10(to_float(&self.high)) - libm::log10(to_float(&self.low)) } else { 0.0 }
    }

    pub fn is_logarithmic(&self) -> bool {
        self.decades() >= 2.0
    }

    /// Enough points for a table: one at each power of ten, or two if there are few.
    pub fn natural_count(&self) -> usize {
        match self.decades().round() as usize {
            _ if !self.is_logarithmic() => 11,
            decades @ ..4 => 2 * decades + 1,
            decades => decades.min(30) + 1,
        }
    }

    /// The value this fraction of the way along, to so many significant digits.
    pub fn at(&self, fraction: f64, digits: usize) -> Rational {
        let (low, high) = (to_float(&self.low), to_float(&self.high));
        let float = if self.is_logarithmic() {
            libm::exp10(libm::log10(low) + fraction * self.decades())
        } else {
            low + fraction * (high - low)
        };
        // A narrow range needs more digits, or its points would coincide.
        let spare = libm::log10(low.abs().max(high.abs()) / (high - low)).clamp(0.0, 12.0) as usize;
        let is_zero = !self.is_logarithmic() && float.abs() < 1e-12 * (high - low);
        let value = match fraction {
            ..=0.0 => self.low.clone(),
            1.0.. => self.high.clone(),
            _ => decimal_near(if is_zero { 0.0 } else { float }, digits + spare).unwrap_or_default(),
        };
        let (value, low, high) = match self.is_integer {
            true => ((value + Rational::new(1, 2)).floor(), self.low.ceil(), self.high.floor()),
            false => (value, self.low.clone(), self.high.clone()),
        };
        value.min(high).max(low)
    }

    /// Up to `count` distinct values from end to end, at least two.
    pub fn values(&self, count: usize) -> Vec<Rational> {
        let digits = if self.is_logarithmic() && count <= 200 { 3 } else { 6 };
        let mut values: Vec<Rational> = (0..count).map(|at| self.at(at as f64 / (count - 1) as f64, digits)).collect();
        values.dedup();
        values
    }
}
