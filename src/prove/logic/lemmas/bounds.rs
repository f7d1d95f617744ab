//! What tagged lemmas say about one atom, and the sign of a folded call.

use super::chaining::instantiate;
use super::clause::{Clause, Instance};
use super::guess::Guess;
use crate::kernel::{Op, Sort, Term, Theorem};
use crate::prove::derived::{backwards, forwards, replacement, sides, symmetry};
use crate::prove::logic::Context;
use crate::prove::logic::congruence::congruent;
use crate::prove::logic::memory::Bounds;
use crate::prove::logic::pass::{Effort, SPECULATIVE_PATIENCE};
use crate::prove::matching::{Leniency, fit, unknown};
use crate::prove::rule::Tag;
use crate::prove::scalar::Strength;
use crate::prove::shape::{Head, atoms, head, is_folded, is_regularity};
use indexmap::IndexSet;
use std::sync::Arc;

/// This context with what `@bound` lemmas say about the atoms.
pub fn with_bounds<'a>(outer: &Context, atoms: impl IntoIterator<Item = &'a Term>, effort: Effort) -> Context {
    let mut context = outer.clone();
    for fact in atoms.into_iter().flat_map(|atom| bounds_of(outer, atom, effort.side())) {
        context.add(&fact, false);
    }
    context
}

fn bounds_of(context: &Context, atom: &Term, effort: Effort) -> Vec<Theorem> {
    if matches!(head(atom), Head::Var(_)) || is_regularity(atom) || atom.is(Op::Forall) || atom.is(Op::Exists) {
        return Vec::new();
    }
    if let Some(known) = context.shared.bounds.borrow().get(atom) {
        let had_more =
            || context.hypotheses.iter().all(|hypothesis| known.sought_under.binary_search(hypothesis).is_ok());
        let all_hold = known.facts.iter().all(|fact| context.admits(fact.hypotheses()));
        if all_hold && (context.admits(&known.sought_under) || had_more()) {
            context.shared.step.borrow_mut().cut_corners |= known.is_old;
            return known.facts.clone();
        }
    }
    let note = |facts: &[Theorem]| {
        let bounds = Bounds {
            facts: facts.to_vec(),
            sought_under: context.hypotheses.clone(),
            is_old: false,
            is_hasty: context.pass().bound.is_some(),
        };
        context.shared.bounds.borrow_mut().insert(atom.clone(), bounds);
    };
    // A premise may mention the atom itself.
    note(&[]);
    let effort = Effort { fuel: Effort::QUICK.fuel, patience: effort.patience.min(SPECULATIVE_PATIENCE), deep: false };
    let effort = context.pass().bound.map_or(effort, |(effort, _)| effort);
    let mut facts = consequences(context, Tag::Bound, atom, effort);
    let others: IndexSet<Term> = facts.iter().flat_map(|fact| atoms(fact.conclusion())).collect();
    for other in others.iter().filter(|other| other.size() < atom.size()) {
        facts.extend(bounds_of(context, other, effort));
    }
    let has_sign =
        || context.pass().takes_shortcuts && context.arithmetic(&Term::num(0).at_most(atom), Strength::Light).is_some();
    if facts.is_empty() && is_folded(atom) && *atom.sort() == Sort::Real && !has_sign() {
        facts = sparingly(context, || range_of_call(context, atom, effort));
    }
    note(&facts);
    facts
}

/// Runs the search for one fact about an atom, on the work that the pass allows for that.
fn sparingly<T>(context: &Context, search: impl FnOnce() -> T) -> T {
    context.budget.within_any(context.pass().bound.map(|(_, work)| work), search)
}

/// How a folded call compares with 0 and 1, which is what most side conditions ask.
fn range_of_call(context: &Context, call: &Term, effort: Effort) -> Vec<Theorem> {
    let (zero, one) = (Term::num(0), Term::num(1));
    let prove = |goal: Term| {
        context.recall(&goal).or_else(|| {
            let equation = replacement(&goal, &Theorem::unfold(call).ok()?)?;
            let theorem = backwards(&equation, &context.solve(sides(equation.conclusion(), Op::Eq)?.1, effort)?)?;
            context.shared.remember(&theorem);
            Some(theorem)
        })
    };
    let Some(sign) = prove(zero.at_most(call)) else { return Vec::new() };
    let more = prove(call.at_most(&one)).or_else(|| prove(one.at_most(call))).or_else(|| prove(zero.less(call)));
    [sign].into_iter().chain(more).collect()
}

/// The instances of the lemmas with this tag that are about the atom.
pub fn consequences(context: &Context, tag: Tag, atom: &Term, effort: Effort) -> Vec<Theorem> {
    let fact = |clause: &Arc<Clause>| sparingly(context, || about(context, clause, atom, tag == Tag::Linear, effort));
    context.shared.tagged(tag, &head(atom)).iter().filter_map(fact).map(|instance| instance.theorem).collect()
}

/// The instance of a clause in which the atom is the main trigger, or the left side of an equation.
/// In an equation the atom then stands exactly as given.
pub fn about(context: &Context, clause: &Clause, atom: &Term, as_equation: bool, effort: Effort) -> Option<Instance> {
    // A lemma about one particular value has no trigger.
    let closed =
        clause.triggers.is_empty().then(|| atoms(&clause.conclusion).into_iter().max_by_key(Term::size)).flatten();
    let pattern =
        if as_equation { sides(&clause.conclusion, Op::Eq)?.0 } else { clause.triggers.first().or(closed.as_ref())? };
    if head(pattern) != head(atom) || unknown(pattern).is_some() || !context.budget.spend(3) {
        return None;
    }
    let binding = fit(&context.shared.prints, Leniency::Strict, &clause.blank(), pattern, atom)?;
    let binding = match binding.is_complete() {
        true => binding,
        false => {
            let guess = Guess::new(context, clause, Leniency::Strict, binding).by_names(&context.variables(atom));
            guess.complete(|_, _| Vec::new()).into_iter().next()?
        }
    };
    let mut instance = instantiate(context, clause, &binding, effort)?;
    let found = binding.apply(pattern);
    if found != *atom {
        let repair =
            replacement(instance.theorem.conclusion(), &symmetry(&congruent(context, atom, &found, Effort::QUICK)?)?)?;
        instance.theorem = forwards(&repair, &instance.theorem)?;
    }
    Some(instance)
}
