//! Which part of a goal to blame when no proof is found.

use super::state::State;
use crate::kernel::{Op, Term};
use crate::prove::derived::conjuncts;
use std::rc::Rc;

/// The work allowed for each condition, to tell one that is merely not evident from one that is missing.
const PATIENCE: u64 = 30_000;

/// The first conjunct that a short search does not show, or else the last.
pub fn smallest(state: &Rc<State>, goal: &Term) -> Term {
    let (parts, budget) = (conjuncts(goal), &state.shared.budget);
    let Some((last, conditions)) = parts.split_last() else {
        return goal.clone();
    };
    let resists = |part: &&Term| budget.aside(|| budget.within(PATIENCE, || super::search_parts(state, part).is_err()));
    let part = conditions.iter().find(resists).unwrap_or(last);
    // The usual reason for a power to be defined is its positive base.
    match part.arguments(Op::Or) {
        Some([positive, _, whole]) if whole.arguments(Op::And).is_some_and(|parts| parts[0].as_in_int().is_some()) => {
            positive.clone()
        }
        _ => part.clone(),
    }
}
