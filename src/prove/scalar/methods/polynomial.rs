//! Factoring, and completing the square.

use crate::kernel::{Inequality, Op, Poly, Relation, Term};
use crate::prove::scalar::factor::factorise;
use crate::prove::scalar::search::{Goal, Move};
use crate::prove::scalar::solve::quadratic;
use crate::prove::scalar::state::State;

/// `0 <= base^2`.
pub fn square(state: &State, base: &Poly) -> Option<Inequality> {
    let term = base.term().binary(Op::Pow, &Term::num(2));
    Inequality::of(&state.bounds(&term).conclude(&Term::num(0).at_most(&term)).ok()?, state).ok()
}

/// Shows the sign of each factor. One that occurs twice needs none.
pub fn factor(goal: &Goal) -> Vec<Move> {
    let state = &goal.state;
    state.spend(4 * goal.poly.len().min(120) as u64);
    let (unit, mut factors) = factorise(&goal.poly);
    let mut squares = Vec::new();
    factors.sort();
    while let Some(at) = (1..factors.len()).find(|&at| factors[at - 1] == factors[at]) {
        squares.extend(factors.drain(at - 1..=at).next());
    }
    let is_trivial = |unit: &Poly| unit.as_constant().is_some();
    if factors.len() + 2 * squares.len() + usize::from(!is_trivial(&unit)) < 2 {
        return Vec::new();
    }
    factors.push(unit);
    if goal.strict {
        factors.extend(squares.drain(..).flat_map(|base| [base.clone(), base]));
    }
    // The factors of no fixed sign are kept together, and take whatever sign is left.
    let (mut subgoals, mut mixed, mut direction) = (Vec::new(), Vec::new(), 1);
    for factor in factors {
        match state.guess_sign(&factor).filter(|&sign| sign != 0) {
            Some(sign) => {
                subgoals.push((factor.directed(sign), goal.strict));
                direction *= sign;
            }
            None => mixed.push(factor),
        }
    }
    if !mixed.is_empty() || direction < 0 {
        subgoals.push((
            mixed.iter().fold(Poly::constant(i64::from(direction)), |product, factor| product.times(factor)),
            goal.strict,
        ));
    }
    let open = subgoals
        .iter()
        .filter(|(poly, _)| state.quick(poly, true).is_none_or(|proof| proof.relation() != Relation::Positive))
        .count();
    let decisive = open <= 1 && squares.is_empty();
    let finish = move |state: &State, proofs: &[Inequality]| {
        let product = proofs[1..].iter().try_fold(proofs[0].clone(), |product, proof| product.times(proof).ok())?;
        squares.iter().try_fold(product, |product, base| product.times(&square(state, base)?).ok())
    };
    let found = Move::reduce(goal, 0, subgoals, finish);
    found
        .map(|mut step| {
            (step.cost, step.decisive) = (0, decisive);
            step
        })
        .into_iter()
        .collect()
}

/// For `a*y^2 + b*y + c` with `a > 0`: it is enough that `b^2 <= 4*a*c`.
pub fn complete_square(goal: &Goal) -> Vec<Move> {
    let by_atom = |atom| {
        let (step, [a, b, c]) = quadratic(&goal.poly, &atom)?;
        (goal.state.guess_sign(&a) == Some(1) && b.len() * b.len() + a.len() * c.len() <= 900).then_some(())?;
        let discriminant = a.times(&c).scaled(&4.into()).minus(&b.times(&b));
        let base = a.times(&Poly::power_of(&atom, &step)).scaled(&2.into()).plus(&b);
        let whole = goal.poly.term();
        Move::reduce(goal, 1, vec![(a.scaled(&4.into()), true), (discriminant, goal.strict)], move |state, proofs| {
            square(state, &base)?.plus(&proofs[1]).cancel(&proofs[0], &state.normal(&whole)).ok()
        })
    };
    goal.poly.atoms().into_iter().filter_map(by_atom).collect()
}
