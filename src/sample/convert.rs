//! Between floats and rationals.

use num_rational::BigRational;
use num_traits::ToPrimitive;

use crate::number::Rational;

/// A float near the value; infinite if it is too large.
pub fn to_float(value: &Rational) -> f64 {
    if let Some((numerator, denominator)) = value.small() {
        return numerator as f64 / denominator as f64;
    }
    let (numerator, denominator) = value.parts();
    BigRational::new_raw(numerator, denominator).to_f64().unwrap_or(f64::NAN)
}

/// The value rounded to this many significant digits, at least one. `None` unless it is finite.
pub fn decimal_near(value: f64, digits: usize) -> Option<Rational> {
    Rational::parse(&format!("{value:.*e}", digits - 1))
}

/// The first convergent of the continued fraction within a relative tolerance, or else a decimal.
/// `None` unless the value is finite.
pub fn simplest_near(value: f64, tolerance: f64) -> Option<Rational> {
    let is_near = |guess: f64| (guess - value.abs()).abs() <= tolerance * value.abs();
    let (mut last, mut current, mut rest) = ((0.0, 1.0), (1.0, 0.0), value.abs());
    loop {
        let whole = rest.floor();
        (last, current) = (current, (whole * current.0 + last.0, whole * current.1 + last.1));
        if !(current.0 < 1e15 && current.1 < 1e15) {
            break;
        }
        if is_near(current.0 / current.1) {
            return Some(Rational::new(current.0.copysign(value) as i64, current.1 as i64));
        }
        rest = 1.0 / (rest - whole);
    }
    let decimals = (1..17).filter_map(|digits| decimal_near(value, digits));
    decimals.into_iter().find(|decimal| is_near(to_float(decimal).abs())).or_else(|| decimal_near(value, 17))
}
