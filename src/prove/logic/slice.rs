//! The facts that bear on a goal. Arithmetic is far quicker with these alone than with all that a long proof knows.

use super::Context;
use super::context::Entry;
use crate::kernel::{Op, Term, Theorem};
use crate::prove::scalar::Scope;
use crate::prove::shape::{atoms, comparison};
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

/// A fact this small that is evident adds nothing to arithmetic.
const SMALL: u32 = 5;

/// Arithmetic may find two calls of one function equal, so they count as one.
fn subject(atom: &Term) -> &Term {
    atom.as_op().map_or_else(|| atom.spine().0, |_| atom)
}

/// Whether one side of the fact is a variable of the goal.
fn limits_variable(fact: &Term, goal: &Term) -> bool {
    let is_wanted = |side: &Term| side.as_var().is_some() && goal.contains(side);
    comparison(fact).is_some_and(|(_, left, right)| is_wanted(left) || is_wanted(right))
}

/// The facts about numbers alone, and those that a chain of shared atoms joins to the goal.
pub fn slice(context: &Context, goal: &Term) -> Scope {
    let mut subjects: FxHashSet<Term> = atoms(goal).iter().map(subject).cloned().collect();
    let mut waiting: Vec<&Entry> = context.entries().filter(|entry| !entry.atoms().is_empty()).collect();

    let is_seed = |entry: &Entry| {
        let fact = entry.fact.conclusion();
        limits_variable(fact, goal) || (context.heeds_focus && context.focus.contains(fact)) || goal.is(Op::False)
    };
    let mut chosen: Vec<&Entry> = waiting.extract_if(.., |entry| is_seed(entry)).collect();
    let mut visited = 0;
    loop {
        subjects.extend(chosen[visited..].iter().flat_map(|entry| entry.atoms()).map(subject).cloned());
        visited = chosen.len();
        let is_joined = |entry: &mut &Entry| entry.atoms().iter().any(|atom| subjects.contains(subject(atom)));
        chosen.extend(waiting.extract_if(.., is_joined));
        if chosen.len() == visited {
            break;
        }
    }
    context.budget.spend(2 + (chosen.len() + waiting.len()) as u64 / 4);
    // In the order of the proof, so that a later slice extends an earlier one.
    let Some(first) = chosen.iter().map(|entry| entry.index).min() else { return numeric_scope(context).clone() };
    numeric_scope(context);
    chosen.extend(
        context
            .entries()
            .take_while(|entry| entry.index > first)
            .filter(|entry| entry.numeric.get().is_some_and(|(_, is_new)| *is_new)),
    );
    chosen.sort_by_key(|entry| entry.index);
    let start = chosen[0].numeric.get().map_or(&context.shared.blank_scope, |(scope, _)| scope);
    let facts = chosen.iter().filter_map(|entry| entry.arithmetic.as_ref());
    facts.fold(start.clone(), |scope, fact| context.shared.extended(&scope, fact))
}

/// The atoms of the goal, and of the equations that give values to its variables.
pub fn atoms_behind(context: &Context, goal: &Term) -> IndexSet<Term> {
    let defines = |entry: &&Entry| entry.fact.conclusion().is(Op::Eq) && limits_variable(entry.fact.conclusion(), goal);
    let mut found = atoms(goal);
    found.extend(context.entries().filter(defines).flat_map(Entry::atoms).cloned());
    found
}

/// The facts that have no atom.
fn numeric_scope(context: &Context) -> &Scope {
    let pending: Vec<&Entry> = context.entries().take_while(|entry| entry.numeric.get().is_none()).collect();
    let start =
        context.entries().find_map(|entry| entry.numeric.get()).map_or(&context.shared.blank_scope, |(scope, _)| scope);
    pending.into_iter().rfold(start, |scope, entry| {
        let is_wanted = |fact: &&Theorem| entry.atoms().is_empty() && !is_redundant(scope, fact.conclusion());
        let extended = entry.arithmetic.as_ref().filter(is_wanted).map(|fact| context.shared.extended(scope, fact));
        &entry.numeric.get_or_init(|| extended.map_or((scope.clone(), false), |scope| (scope, true))).0
    })
}

/// Most conditions of definedness are, and leaving them out lets many goals share one state.
fn is_redundant(scope: &Scope, fact: &Term) -> bool {
    (fact.is(Op::Not) || fact.is(Op::Or) || fact.size() <= SMALL) && scope.is_known_to_give(fact)
}
