//! Numbers as decimals whose every digit is certain.

use crate::kernel::{Evaluator, Op, Real, Term};
use crate::number::Rational;

/// The first `count` significant digits of a number, cut off and not rounded. A number that has
/// fewer is written in full. `None` if the digits could not be settled.
pub fn decimal(evaluator: &mut Evaluator, number: &Real, count: usize) -> Option<String> {
    let sign = evaluator.sign(number)?;
    if sign.is_eq() {
        return Some("0".into());
    }
    let (size, ten) = (number.term().unary(Op::Abs), Term::num(10));
    let logarithm = evaluator.real(&(&size.unary(Op::Log) / &ten.unary(Op::Log)))?;
    // This may be one too small, which only gives a digit to spare.
    let exponent = evaluator.enclose(&logarithm, 192)?.bounds()?.0.floor();
    let places = Rational::from(count as i64 - 1) - &exponent;
    let scaled = evaluator.real(&(&size * &ten.binary(Op::Pow, &Term::num(places))))?;
    let whole = evaluator.real(&scaled.term().unary(Op::Floor))?;
    let all = whole.exact()?.to_string();
    let exponent = exponent + Rational::from(all.len() as i64 - count as i64);
    let is_complete = scaled.exact() == whole.exact() && all.trim_end_matches('0').len() <= count;
    let digits = if is_complete { all.trim_end_matches('0') } else { all.get(..count)? };
    Some(format!("{}{}", if sign.is_lt() { "-" } else { "" }, place_point(digits, &exponent, count)))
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
    use crate::kernel::Model;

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
            assert_eq!(decimal(&mut evaluator, &value, 4).as_deref(), Some(expected));
        }
    }
}
