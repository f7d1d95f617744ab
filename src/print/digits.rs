//! Numbers as decimals whose every digit is certain.

use crate::kernel::{Evaluator, Model, Op, Real, Term};
use crate::number::Rational;

/// The leading digits of a number, cut off and not rounded.
#[derive(Debug, PartialEq)]
pub struct Decimal {
    is_negative: bool,
    /// Without the zeros that end them.
    digits: String,
    /// The power of ten at which the first digit stands.
    exponent: Rational,
    count: usize,
    /// Whether no other digit follows.
    is_complete: bool,
}

impl Decimal {
    /// `None` if the first `count` significant digits could not be settled.
    pub fn new(evaluator: &mut Evaluator, number: &Real, count: usize) -> Option<Decimal> {
        let sign = evaluator.sign(number)?;
        let is_negative = sign.is_lt();
        if sign.is_eq() {
            return Some(Decimal {
                is_negative,
                digits: "0".into(),
                exponent: Rational::ZERO,
                count,
                is_complete: true,
            });
        }
        let (size, ten) = (number.term().unary(Op::Abs), Term::num(10));
        let logarithm = evaluator.real(&(&size.unary(Op::Log) / &ten.unary(Op::Log)))?;
        let mut bounds = [192, 1024, 4096].into_iter().filter_map(|bits| evaluator.enclose(&logarithm, bits)?.bounds());
        // This may be one too small, which only gives a digit to spare.
        let exponent = bounds.find(|(low, high)| high - low < Rational::ONE)?.0.floor();
        let places = Rational::from(count as i64 - 1) - &exponent;
        let scaled = evaluator.real(&(&size * &ten.binary(Op::Pow, &Term::num(places))))?;
        let whole = evaluator.real(&scaled.term().unary(Op::Floor))?;
        let all = whole.exact()?.to_string();
        Some(Decimal {
            is_negative,
            digits: all.get(..count)?.trim_end_matches('0').into(),
            exponent: exponent + Rational::from(all.len() as i64 - count as i64),
            count,
            is_complete: scaled.exact() == whole.exact() && all.trim_end_matches('0').len() <= count,
        })
    }

    pub fn has_same_digits(&self, other: &Decimal) -> bool {
        (self.is_negative, &self.digits, &self.exponent) == (other.is_negative, &other.digits, &other.exponent)
    }

    /// As a literal, with `mark` after the digits if more follow.
    pub fn text(&self, mark: &str) -> String {
        let (width, mark) = if self.is_complete { (0, "") } else { (self.count, mark) };
        let text = place_point(&format!("{:0<width$}", self.digits), &self.exponent, self.count);
        let (digits, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
        format!("{}{digits}{mark}{exponent}", if self.is_negative { "-" } else { "" })
    }
}

/// A rational as a decimal literal, if one of moderate length is exact.
pub fn decimal_literal(number: &Rational) -> Option<String> {
    let model = Model::default();
    let decimal = Decimal::new(&mut Evaluator::new(&model, 200_000)?, &Real::Exact(number.clone()), 40)?;
    let count = decimal.digits.len().max(if decimal.digits.len() > 2 { 12 } else { 5 });
    decimal.is_complete.then(|| Decimal { count, ..decimal }.text(""))
}

/// A rational as its shortest literal: a fraction, a decimal, or a decimal with an exponent.
pub fn shortest(number: &Rational) -> String {
    let fraction = number.to_string();
    let literal = (fraction.trim_start_matches('-').len() > 5).then(|| decimal_literal(number)).flatten();
    literal.filter(|literal| literal.len() < fraction.len()).unwrap_or(fraction)
}

/// Writes `d.ddd * 10^exponent`, with an exponent only where zeros would have to pad it.
fn place_point(digits: &str, exponent: &Rational, count: usize) -> String {
    let with_point = |at: usize| match digits.split_at_checked(at) {
        Some((whole, fraction)) if !fraction.is_empty() => format!("{whole}.{fraction}"),
        _ => format!("{digits:0<at$}"),
    };
    match exponent.to_i64() {
        Some(power @ -4..0) => format!("0.{}{digits}", "0".repeat(power.unsigned_abs() as usize - 1)),
        Some(power @ 0..) if power < count as i64 => with_point(power as usize + 1),
        _ => format!("{}e{exponent}", with_point(1)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_cut_off_and_placed() {
        let number = |text| Term::num(Rational::parse(text).unwrap());
        let tiny = number("-1e9").unary(Op::Exp);
        let cases = [
            (&number("-2") / &number("3"), "-0.6666"),
            (number("1000"), "1000"),
            (number("0.05"), "0.05"),
            (number("1e-7"), "1e-7"),
            (number("123456"), "1.234e5"),
            (number("200").unary(Op::Sqrt), "14.14"),
            (tiny.clone(), "1.249e-434294482"),
            (&number("1") - &tiny, "0.9999"),
        ];
        for (term, expected) in cases {
            let model = Model::default();
            let mut evaluator = Evaluator::new(&model, 1_000_000).unwrap();
            let value = evaluator.real(&term).unwrap();
            assert_eq!(Decimal::new(&mut evaluator, &value, 4).unwrap().text(""), expected);
        }
    }
}
