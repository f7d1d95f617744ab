//! Monotonicity through matching shapes: `f(a) <= f(b)` from `a <= b`, by the `@mono` lemmas.

use crate::kernel::{Inequality, Op, Poly, Relation, Term, comparison};
use crate::prove::rule::Tag;
use crate::prove::scalar::polys::compared;
use crate::prove::scalar::search::{Fuel, Goal, Move, Search};
use crate::prove::scalar::state::State;
use std::rc::Rc;

impl Search {
    /// `low <= high`, or `<`, for terms with the same operator at the top.
    pub fn by_shape(&self, state: &Rc<State>, low: &Term, high: &Term, strict: bool, fuel: Fuel) -> Option<Inequality> {
        let ((op, lows), (other, highs)) = (low.as_op()?, high.as_op()?);
        (op == other && !op.is_binder()).then_some(())?;
        let gap = |low: &Term, high: &Term, strict| {
            Inequality::of(&self.show(state, &compared(low, high, strict), fuel)?, &**state).ok()
        };
        match op {
            Op::Neg => gap(&highs[0], &lows[0], strict),
            Op::Add => {
                let (lows, highs, _) = without_common(lows, highs);
                let pairs: Vec<(Term, Term)> = if lows.len() == highs.len() {
                    lows.into_iter().zip(highs).collect()
                } else {
                    vec![(Term::join(op, lows), Term::join(op, highs))]
                };
                let plausible =
                    |(a, b): &(Term, Term), strict| (a != low || b != high) && state.plausible(&compared(a, b, strict));
                pairs.iter().all(|pair| plausible(pair, false)).then_some(())?;
                let sum = |sharp: Option<usize>| {
                    pairs.iter().enumerate().try_fold(Inequality::constant(&0.into()).ok()?, |sum, (at, (a, b))| {
                        Some(sum.plus(&gap(a, b, sharp == Some(at))?))
                    })
                };
                let weak = sum(None)?;
                if !strict || weak.relation() == Relation::Positive {
                    Some(weak)
                } else {
                    (0..pairs.len()).find_map(|at| sum(Some(at)))
                }
            }
            Op::Mul => {
                let (mut lows, mut highs, common) = without_common(lows, highs);
                let factor = if common.is_empty() {
                    (lows.pop()?, highs.pop()?)
                } else {
                    (Term::join(op, common.clone()), Term::join(op, common))
                };
                self.by_lemma(
                    state,
                    op,
                    &(&factor.0 * &Term::join(op, lows)),
                    &(&factor.1 * &Term::join(op, highs)),
                    strict,
                    fuel,
                )
            }
            _ => self.by_lemma(state, op, low, high, strict, fuel),
        }
    }

    fn by_lemma(
        &self,
        state: &Rc<State>,
        op: Op,
        low: &Term,
        high: &Term,
        strict: bool,
        fuel: Fuel,
    ) -> Option<Inequality> {
        state.shared.lemmas.about(Tag::Mono, op).iter().find_map(|lemma| {
            let (smaller, larger, _) =
                comparison(&lemma.conclusion).filter(|(.., relation)| (*relation == Relation::Positive) == strict)?;
            let values = state.matching(&lemma.rule, &[(smaller, low), (larger, high)])?;
            // No premise is worked on until all look true.
            state.conclusions(&lemma.rule, &values, &mut |premise| {
                state.plausible(premise).then(|| crate::prove::derived::suppose(premise))
            })?;
            let parts = state.conclusions(&lemma.rule, &values, &mut |premise| {
                state.evident(premise).or_else(|| self.show(state, premise, fuel))
            })?;
            Inequality::of(parts.last()?, &**state).ok()
        })
    }
}

/// What is left of each list without the terms that they share, and those terms.
fn without_common(lows: &[Term], highs: &[Term]) -> (Vec<Term>, Vec<Term>, Vec<Term>) {
    let (mut left, mut right, mut common) = (Vec::new(), highs.to_vec(), Vec::new());
    for term in lows {
        match right.iter().position(|other| other == term) {
            Some(at) => common.push(right.remove(at)),
            None => left.push(term.clone()),
        }
    }
    (left, right, common)
}

/// Cancels two opaque values of one function against each other, as in `floor(b) - floor(a)`.
pub fn moves(goal: &Goal) -> Vec<Move> {
    let groups =
        goal.poly.group_by(|atom| atom.is_unknown() && atom.term().as_op().is_some_and(|(op, _)| !op.is_binder()));
    let signed = |sign| {
        let has_sign = move |(_, coefficient): &&(_, Poly)| goal.state.guess_sign(coefficient) == Some(sign);
        groups
            .iter()
            .filter(|(key, _)| key.as_atom().is_some())
            .filter(has_sign)
            .map(|(key, coefficient)| (key.term(), coefficient))
    };
    let pairs = signed(-1).flat_map(|low| signed(1).map(move |high| (low.clone(), high)));
    let by_pair = |((low, debt), (high, _)): ((Term, &Poly), (Term, &Poly))| {
        let (state, weight) = (&goal.state, debt.negated());
        let gap = state.poly(&high).minus(&state.poly(&low));
        let rest = goal.poly.minus(&weight.times(&gap));
        let usable =
            low.as_op()?.0 == high.as_op()?.0 && state.could_hold(&gap, false) && state.could_hold(&rest, goal.strict);
        usable.then(|| {
            Move::new(1, move |search, goal, fuel| {
                let others = [(&weight, false), (&rest, goal.strict)]
                    .map(|(poly, strict)| search.bound(&goal.state, poly, strict, fuel));
                let [weight, rest] = others;
                let (weight, rest) = (weight?, rest?);
                Some(search.by_shape(&goal.state, &low, &high, false, fuel)?.times(&weight).ok()?.plus(&rest))
            })
        })
    };
    pairs.filter_map(by_pair).collect()
}
