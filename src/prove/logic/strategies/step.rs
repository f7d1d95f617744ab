//! The ways to start on a part of a step's goal, and which parts each suits.

use super::monotone::one_change;
use crate::kernel::{Term, Theorem};
use crate::prove::logic::Context;
use crate::prove::logic::pass::{Effort, Guesses};
use crate::prove::logic::search::is_logical;
use crate::prove::rewrite;
use crate::prove::scalar::Strength;
use crate::prove::shape::is_scalar;

/// Whether arithmetic alone sees all that there is to the goal, the facts and the hints.
pub fn is_arithmetic(context: &Context, goal: &Term) -> bool {
    context.is_scalar && is_scalar(&context.shared.seen(goal)) && !context.hinted.awaits(goal)
}

pub fn is_for_arithmetic(context: &Context, goal: &Term, _: Effort) -> bool {
    is_arithmetic(context, goal) && !is_logical(&context.shared.seen(goal))
}

pub fn by_arithmetic(context: &Context, goal: &Term, _: Effort) -> Option<Theorem> {
    context.arithmetic(goal, Strength::Full)
}

pub fn is_for_search(context: &Context, goal: &Term, effort: Effort) -> bool {
    !is_for_arithmetic(context, goal, effort)
}

/// A goal that changes one binder is never evident.
pub fn is_side_condition(context: &Context, goal: &Term, effort: Effort) -> bool {
    is_for_search(context, goal, effort) && one_change(context, &context.shared.seen(goal)).is_none()
}

pub fn as_side_condition(context: &Context, goal: &Term, _: Effort) -> Option<Theorem> {
    context.solve(goal, Effort::QUICK)
}

pub fn by_search(context: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    context.shared.step.borrow_mut().missing_pointwise = None;
    context.solve(goal, effort)
}

/// An equation without binders that normal forms do not close. It is rewritten once, in the first pass of its step.
pub fn is_open_equation(context: &Context, goal: &Term, _: Effort) -> bool {
    let is_first_pass = context.pass().guesses == Guesses::Founded || is_arithmetic(context, goal);
    is_first_pass
        && rewrite::is_equation(goal)
        && !goal.has_binder()
        && context.arithmetic(goal, Strength::Light).is_none()
}

pub fn is_for_rewriting(context: &Context, goal: &Term, _: Effort) -> bool {
    context.pass().guesses == Guesses::Any && (rewrite::is_equation(goal) || rewrite::has_own_rules(context))
}

pub fn by_brief_rewriting(context: &Context, goal: &Term, _: Effort) -> Option<Theorem> {
    rewritten(context, goal, Strength::Light)
}

pub fn by_rewriting(context: &Context, goal: &Term, _: Effort) -> Option<Theorem> {
    rewritten(context, goal, Strength::Full)
}

fn rewritten(context: &Context, goal: &Term, strength: Strength) -> Option<Theorem> {
    let (theorem, chain) = rewrite::prove(context, goal, strength)?;
    context.shared.step.borrow_mut().chains.extend(chain);
    Some(theorem)
}
