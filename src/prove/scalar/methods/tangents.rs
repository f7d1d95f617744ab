//! `1 + x <= exp(x)`, placed where it removes an exponential or a sum of logarithms.

use super::eliminate::with_quotient;
use crate::kernel::{Atom, Inequality, Monomial, Op, Poly, Term};
use crate::prove::rule::Named;
use crate::prove::scalar::search::{Fuel, Goal, Move};
use crate::prove::scalar::state::State;
use crate::sample::simplest_near;

pub fn moves(goal: &Goal) -> Vec<Move> {
    let mut moves = for_logarithms(goal);
    moves.extend(for_exponentials(goal));
    moves
}

/// `0 <= exp(x) - 1 - x`, strictly if that is wanted and `x` is evidently not zero.
fn tangent(state: &State, x: &Poly, strict: bool) -> Option<Inequality> {
    let values = [x.term()];
    let sharp = if strict { state.apply(Named::ExpTangentStrict, &values, &[]) } else { None };
    Inequality::of(&sharp.or_else(|| state.apply(Named::ExpTangent, &values, &[]))?, state).ok()
}

/// Takes `quotient` times the tangent at `x` from the goal. The lemma is applied only if the rest is plausible.
fn subtract(goal: &Goal, cost: Fuel, x: &Poly, quotient: Poly) -> Vec<Move> {
    let gap = goal.state.poly(&x.term().unary(Op::Exp)).minus(x).minus(&Poly::constant(1));
    let remainder = goal.poly.minus(&quotient.times(&gap));
    let fact = goal.state.could_hold(&remainder, false).then(|| tangent(&goal.state, x, goal.strict)).flatten();
    fact.map_or(Vec::new(), |fact| with_quotient(goal, cost, &fact, quotient, remainder))
}

/// Shows that `part` and the rest of the goal are each non-negative.
fn separately(goal: &Goal, cost: Fuel, part: Poly) -> Option<Move> {
    let rest = goal.poly.minus(&part);
    let attempt = |first: bool| {
        let subgoals = vec![(part.clone(), goal.strict && first), (rest.clone(), goal.strict && !first)];
        Move::reduce(goal, cost, subgoals, |_, proofs| Some(proofs[0].plus(&proofs[1])))
    };
    attempt(false).or_else(|| attempt(true))
}

fn for_logarithms(goal: &Goal) -> Vec<Move> {
    let state = &goal.state;
    let groups = goal.poly.group_by(Atom::is_log);
    let logs: Vec<(&Atom, &Poly)> =
        groups.iter().filter_map(|(key, coefficient)| Some((key.as_atom()?, coefficient))).collect();
    let mut moves = Vec::new();
    for (index, &(atom, coefficient)) in logs.iter().enumerate().filter(|(_, (atom, _))| !atom.is_number()).take(6) {
        let Some(sign) = state.guess_sign(coefficient).filter(|&sign| sign != 0) else {
            continue;
        };
        // The goal has `weight*sum`, and `sum >= 1 - exp(-sum)`.
        let (weight, alone) = (coefficient.directed(sign), Poly::atom(atom).directed(sign));
        let mut sums = vec![(alone.clone(), 1)];
        let multiple = |(other, of_other): &(&Atom, &Poly)| {
            Some(Poly::atom(other).scaled(&super::ratio(of_other, &weight).filter(|factor| factor.bits() <= 6)?))
        };
        let class = logs.iter().filter_map(multiple).fold(Poly::default(), |sum, part| sum.plus(&part));
        if class.len() > 1 && !logs[..index].iter().any(|earlier| multiple(earlier).is_some()) {
            sums.push((class, 1));
        }
        let opposed =
            logs.iter().filter(|(other, of_other)| *other != atom && state.guess_sign(of_other) == Some(-sign));
        sums.extend(opposed.take(4).map(|(other, _)| (alone.minus(&Poly::atom(other).directed(sign)), 2)));
        sums.dedup_by(|a, b| a.0 == b.0);
        for (sum, cost) in sums {
            moves.extend(subtract(goal, cost, &sum.negated(), weight.clone()));
            moves.extend(
                touching_point(goal, &sum)
                    .into_iter()
                    .flat_map(|at| subtract(goal, cost + 1, &at.minus(&sum), weight.clone())),
            );
            moves.extend(Some(sum).filter(|sum| sum.len() > 1).and_then(|sum| separately(goal, 2, weight.times(&sum))));
        }
    }
    moves
}

/// The value of a sum of logarithms where the goal is tightest, as the logarithm of a simple number.
fn touching_point(goal: &Goal, sum: &Poly) -> Option<Poly> {
    let argument = simplest_near(libm::exp(goal.state.at_tightest(&goal.poly, sum)?), 0.03)?;
    let usable = argument.is_positive() && !argument.is_one() && argument.bits() <= 12;
    usable.then(|| goal.state.poly(&Term::num(argument).unary(Op::Log)))
}

fn for_exponentials(goal: &Goal) -> Vec<Move> {
    let state = &goal.state;
    let parts = goal.poly.group_by(|atom| atom.is_exp() && !atom.is_number());
    let mut moves = Vec::new();
    for (key, coefficient) in parts.iter().take(4).filter(|_| parts.iter().any(|(key, _)| !key.is_one())) {
        let Some(sign) = state.guess_sign(coefficient).filter(|&sign| sign != 0) else {
            continue;
        };
        let one = Monomial::default();
        let others = parts.iter().map(|(other, _)| other).filter(|other| !other.is_one()).take(3).chain([&one]);
        for other in others.filter(|other| *other != key) {
            let (power, weight) = (key.over(other), coefficient.times_monomial(other));
            let exponent = state.poly(&power.term().unary(Op::Log));
            if sign > 0 {
                moves.extend(subtract(goal, 1 + Fuel::from(parts.len() > 2), &exponent, weight.clone()));
            }
            if parts.len() > 2 || goal.poly.len() > 2 {
                moves.extend(separately(goal, 2, weight.times(&Poly::of_monomial(&power).minus(&Poly::constant(1)))));
            }
        }
    }
    moves
}
