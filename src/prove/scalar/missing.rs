//! Which part of a goal to blame when no proof is found.

use super::polys::compared;
use super::state::State;
use crate::kernel::{Atom, Kind, Monomial, Op, Poly, Term};
use crate::number::Rational;
use crate::prove::derived::{conjuncts, suppose};
use std::rc::Rc;

/// The work allowed for each question about what is missing.
const PATIENCE: u64 = 20_000;

/// The first condition that a short search does not show, or else the simplest subgoal that would give the rest.
pub fn smallest(state: &Rc<State>, goal: &Term) -> Term {
    let (parts, budget, left) = (conjuncts(goal), &state.shared.budget, state.shared.left.take());
    let Some((last, conditions)) = parts.split_last() else {
        return goal.clone();
    };
    let follows = |state: &Rc<State>, part: &Term| {
        budget.aside(|| budget.within(PATIENCE, || super::search_parts(state, part).is_some()))
    };
    if let Some(condition) = conditions.iter().find(|part| !follows(state, part)) {
        // The usual reason for a power to be defined is its positive base.
        let is_about_exponent = |case: &Term| conjuncts(case).first().is_some_and(|part| part.as_in_int().is_some());
        return match condition.arguments(Op::Or) {
            Some([positive, _, whole]) if is_about_exponent(whole) => positive.clone(),
            _ => condition.clone(),
        };
    }
    let readable = left.iter().map(|(poly, strict)| {
        let (low, high) = poly.sides();
        compared(&sum(&low), &sum(&high), *strict)
    });
    let mut smaller = readable.filter(|subgoal| subgoal.size() < last.size());
    smaller.find(|subgoal| follows(&state.extended(&[suppose(subgoal)]), goal)).unwrap_or(last.clone())
}

/// The polynomial as a person would write it.
fn sum(poly: &Poly) -> Term {
    let (negative, positive) = poly.sides();
    let terms = |part: &Poly| part.terms().iter().map(|(monomial, value)| product(monomial, value)).collect::<Vec<_>>();
    Term::join(
        Op::Add,
        terms(&positive).into_iter().chain(terms(&negative).iter().map(|term| term.unary(Op::Neg))).collect(),
    )
}

fn product(monomial: &Monomial, coefficient: &Rational) -> Term {
    let numbers = [coefficient.numerator(), coefficient.denominator()];
    let [mut top, mut bottom] =
        numbers.map(|number| if number.is_one() { Vec::new() } else { vec![Term::num(number)] });
    let mut exponent = Vec::new();
    for (atom, power) in monomial.factors().iter().rev() {
        match atom.kind() {
            Kind::Exp(argument) if !argument.is_one() => exponent.push((argument.clone(), power.clone())),
            _ if power.is_negative() => bottom.push(raised(atom, &-power)),
            _ => top.push(raised(atom, power)),
        }
    }
    for (key, exponent) in Poly::sum(exponent).group_by(Atom::is_log) {
        top.push(match key.as_atom().map(Atom::kind) {
            Some(Kind::Log(base)) => raised(base, &Rational::ONE).binary(Op::Pow, &sum(&exponent)),
            _ => sum(&exponent.times_monomial(&key)).unary(Op::Exp),
        });
    }
    let top = Term::join(Op::Mul, top);
    if bottom.is_empty() { top } else { &top / &Term::join(Op::Mul, bottom) }
}

fn raised(atom: &Atom, power: &Rational) -> Term {
    let base = match atom.kind() {
        Kind::Group(poly) => sum(poly),
        Kind::Log(inner) => raised(inner, &Rational::ONE).unary(Op::Log),
        _ => atom.term().clone(),
    };
    match power.small() {
        Some((1, 1)) => base,
        Some((1, 2)) => base.unary(Op::Sqrt),
        _ => base.binary(Op::Pow, &Term::num(power.clone())),
    }
}
