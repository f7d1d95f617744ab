//! Solving an equation for one variable, in symbols. Floats choose among the roots and check the result.

use crate::kernel::{Op, Term};
use crate::number::Rational;
use crate::sample::{Point, estimate};

/// A value for `variable` that makes `difference` zero and agrees with the point.
pub fn isolate(difference: &Term, variable: &Term, point: &Point) -> Option<Term> {
    let wanted = point.get(variable)?;
    let agrees = |root: &Term| (estimate(root, point).value - wanted).abs() <= 1e-8 * wanted.abs();
    roots(difference, Term::num(0), variable, point).into_iter().find(agrees)
}

/// Candidates for the `variable` at which `term` equals `target`.
fn roots(term: &Term, target: Term, variable: &Term, point: &Point) -> Vec<Term> {
    let Some((op, parts)) = term.as_op() else {
        return vec![target];
    };
    let (moving, fixed): (Vec<&Term>, Vec<&Term>) = parts.iter().partition(|part| part.contains(variable));
    let [inner] = moving[..] else {
        let mut found = polynomial_roots(&(term - &target), variable);
        if matches!(op, Op::Mul | Op::Div) && estimate(&target, point).value == 0.0 {
            found.extend(moving.iter().flat_map(|factor| roots(factor, Term::num(0), variable, point)));
        }
        return found;
    };
    let others = || Term::join(op, fixed.iter().copied().cloned().collect());
    let signed = |size: Term| if estimate(inner, point).value < 0.0 { size.unary(Op::Neg) } else { size };
    let target = match (op, inner == &parts[0]) {
        (Op::Add, _) => minus(&target, &others()),
        (Op::Mul, _) => &target / &others(),
        (Op::Neg, _) => minus(&Term::num(0), &target),
        (Op::Div, true) => &target * &parts[1],
        (Op::Div, false) => &parts[0] / &target,
        (Op::Pow, true) => {
            let size = if estimate(&target, point).value < 0.0 { target.unary(Op::Neg) } else { target };
            let is_square = parts[1] == Term::num(2);
            signed(if is_square { size.unary(Op::Sqrt) } else { size.binary(Op::Pow, &(&Term::num(1) / &parts[1])) })
        }
        (Op::Pow, false) => &target.unary(Op::Log) / &parts[0].unary(Op::Log),
        (Op::Sqrt, _) => target.binary(Op::Pow, &Term::num(2)),
        (Op::Exp, _) => target.unary(Op::Log),
        (Op::Log, _) => target.unary(Op::Exp),
        (Op::Log2, _) => Term::num(2).binary(Op::Pow, &target),
        (Op::Abs, _) => signed(target),
        (Op::Min | Op::Max | Op::Floor | Op::Ceil, _) => target,
        _ => return Vec::new(),
    };
    roots(inner, target, variable, point)
}

/// `a - b`, without a needless zero or double negation.
fn minus(a: &Term, b: &Term) -> Term {
    let negated = b.arguments(Op::Neg).map_or_else(|| b.unary(Op::Neg), |inner| inner[0].clone());
    if a.as_num().is_some_and(Rational::is_zero) { negated } else { a + &negated }
}

/// The roots that the term would have if it were linear, or quadratic, in the variable.
fn polynomial_roots(term: &Term, variable: &Term) -> Vec<Term> {
    let at = |value: i64| term.replace(&[(variable.clone(), Term::num(value))]);
    let (below, constant, above, two) = (at(-1), at(0), at(1), Term::num(2));
    let slope = &(&above - &below) / &two;
    let curvature = &(&above + &below) - &(&two * &constant);
    let spread = (&slope.binary(Op::Pow, &two) - &(&(&two * &curvature) * &constant)).unary(Op::Sqrt);
    vec![
        &constant / &(&constant - &above),
        &(&spread - &slope) / &curvature,
        (&(&spread + &slope) / &curvature).unary(Op::Neg),
    ]
}
