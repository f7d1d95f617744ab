//! Goals for arithmetic that mention binders or calls. Each stage tells arithmetic more about those atoms.

use super::cases::has_conditional;
use super::{ATOMS, DEEP, QUICK};
use crate::kernel::{Op, Sort, Term, Theorem};
use crate::prove::logic::Context;
use crate::prove::logic::congruence::{known_unfolding, merging_equations, restated, with_equal_calls};
use crate::prove::logic::lemmas::{atoms_in_focus, backward, with_bounds, with_instances};
use crate::prove::logic::pass::{Effort, Facts};
use crate::prove::logic::slice::atoms_behind;
use crate::prove::logic::strategy::run;
use crate::prove::rule::Tag;
use crate::prove::scalar::Strength;
use crate::prove::shape::{Head, atoms, choices, comparison, head, is_atom, is_folded, is_scalar};

pub fn is_about_numbers(context: &Context, goal: &Term, _: Effort) -> bool {
    is_scalar(&context.shared.seen(goal)) && context.is_scalar
}

pub fn by_numbers_alone(context: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    context.patient_arithmetic(goal, effort).or_else(|| note_missing(context, goal, effort))
}

pub fn may_branch(context: &Context, goal: &Term, _: Effort) -> bool {
    context.shared.seen(goal).has_op(Op::If)
}

/// Adds bounds on the goal's atoms and instances of quantified facts, and merges the atoms that are equal.
pub fn with_facts_about_atoms(outer: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let (seen, pass) = (outer.shared.seen(goal), outer.pass());
    let wanted = if effort.deep { atoms_in_focus(outer, &seen) } else { atoms(&seen) };
    let bounded = if pass.facts == Facts::Joined { atoms_behind(outer, &seen) } else { wanted.clone() };
    let bound = |context: &Context| with_bounds(context, bounded.iter().chain(&choices(&seen)), effort);
    let context = if pass.takes_shortcuts {
        // An instance is cheaper than a bound, and often the very goal.
        let context = with_instances(outer, goal, effort);
        if let Some(theorem) = context.known(goal) {
            return Some(theorem);
        }
        bound(&context)
    } else {
        with_instances(&bound(outer), goal, effort)
    };
    let equations = merging_equations(&context, &wanted, &seen, effort);
    let theorem = restated(&context, &seen, &equations, |context, goal| {
        let light = (context.len() > outer.len()).then(|| context.arithmetic(goal, Strength::Light)).flatten();
        light.or_else(|| run(if effort.deep { DEEP } else { QUICK }, context, goal, effort).ok())
    })?;
    outer.folded_again(goal, &theorem)
}

pub fn is_predicate(_: &Context, goal: &Term, _: Effort) -> bool {
    matches!(head(goal), Head::Var(_))
}

/// A call and its own body meet only when it is unfolded.
pub fn has_sides_alike(context: &Context, goal: &Term, _: Effort) -> bool {
    comparison(goal).is_some_and(|(op, left, right)| op == Op::Eq && context.shared.prints.agree(left, right))
}

/// Whether a contradiction is wanted, and an existential fact has no witness yet.
pub fn awaits_witnesses(context: &Context, goal: &Term, effort: Effort) -> bool {
    let mut unopened = context.facts().take(context.len() - context.opened);
    goal.is(Op::False) && effort.fuel > 0 && unopened.any(|fact| fact.conclusion().is(Op::Exists))
}

/// Splitting on a conditional loses nothing.
pub fn splits_first(context: &Context, goal: &Term, _: Effort) -> bool {
    context.pass().takes_shortcuts && has_conditional(goal)
}

pub fn with_calls_equated(context: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    run(ATOMS, &with_equal_calls(context, goal, effort), goal, effort)
        .ok()
        .or_else(|| note_missing(context, goal, effort))
}

fn numeric_atoms(goal: &Term) -> Vec<Term> {
    atoms(goal).into_iter().filter(|atom| *atom.sort() == Sort::Real).collect()
}

/// An atom inside another is a constant there, which linearity takes out.
pub fn expands_first(context: &Context, goal: &Term, _: Effort) -> bool {
    let is_nested =
        |all: Vec<Term>| all.iter().any(|outer| all.iter().any(|inner| outer != inner && outer.contains(inner)));
    context.pass().takes_shortcuts && goal.is(Op::Eq) && is_nested(numeric_atoms(goal))
}

fn is_between_atoms(goal: &Term) -> bool {
    comparison(goal).is_some_and(|(_, left, right)| is_atom(left) && is_atom(right))
}

/// Arithmetic can do little with a binder that only the goal's one side and its own bounds mention.
pub fn is_between_binders(goal: &Term) -> bool {
    is_between_atoms(goal) && goal.has_binder()
}

pub fn compares_first(context: &Context, goal: &Term, _: Effort) -> bool {
    is_between_atoms(goal) || (context.pass().takes_shortcuts && numeric_atoms(goal).len() == 1)
}

pub fn merges_first(context: &Context, goal: &Term, effort: Effort) -> bool {
    !compares_first(context, goal, effort)
}

/// Records the first goal that the search could not reduce further.
fn note_missing(context: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let mut step = context.shared.step.borrow_mut();
    if effort.deep && step.pending.len() > 1 && !goal.has_binder() && !goal.is(Op::False) {
        step.missing_pointwise.get_or_insert(goal.clone());
    }
    None
}

/// The user's `@rule` lemmas about the definitions that the goal calls.
pub fn by_rules_about_calls(context: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let calls = atoms(goal).into_iter().filter(is_folded);
    calls.into_iter().find_map(|call| backward(context, goal, &context.shared.tagged(Tag::Rule, &head(&call)), effort))
}

/// Unfolds one layer of the definitions in the goal and in the facts that bear on it.
pub fn by_unfolding(outer: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let heeds_focus = effort.deep && !(outer.pass().facts == Facts::Joined && is_scalar(goal));
    let mut calls = if heeds_focus { atoms_in_focus(outer, goal) } else { atoms(goal) };
    calls.retain(|call| is_folded(call) && (goal.contains(call) || known_unfolding(outer, call).is_none()));
    let equations: Vec<Theorem> = calls.iter().filter_map(|call| Theorem::unfold(call).ok()).collect();
    (!equations.is_empty()).then_some(())?;
    restated(outer, goal, &equations, |context, goal| context.solve(goal, effort))
}

/// A bound on the absolute value of a combination of binders, as two bounds.
pub fn by_both_signs(context: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let (op, left, right) = comparison(goal).filter(|(op, ..)| *op != Op::Eq)?;
    let inner = left.arguments(Op::Abs).map(|parts| &parts[0]).filter(|inner| inner.has_binder())?;
    let both = inner.binary(op, right).binary(Op::And, &inner.unary(Op::Neg).binary(op, right));
    context.with(&context.solve(&both, effort)?).patient_arithmetic(goal, effort)
}

/// An equation about a supremum or an infimum, as two inequalities.
pub fn by_both_directions(context: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let (_, left, right) = comparison(goal).filter(|(op, ..)| *op == Op::Eq)?;
    let is_extreme = |atom: &Term| matches!(atom.as_op(), Some((Op::Sup | Op::Inf | Op::Prob | Op::Card, _)));
    atoms(goal).iter().any(is_extreme).then_some(())?;
    let both = context.solve(&left.at_most(right).binary(Op::And, &right.at_most(left)), effort)?;
    context.with(&both).arithmetic(goal, Strength::Light)
}
