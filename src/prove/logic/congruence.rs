//! Atoms are equal when their parts are. Arithmetic cannot see that, so equal atoms are rewritten to one of them.

use super::Context;
use super::lemmas::{atoms_in_focus, by_facts};
use super::pass::Effort;
use crate::kernel::{Op, Sort, Term, Theorem};
use crate::prove::derived::{
    Visit, backwards, children, congruence_of_children, forwards, rewrite, sides, symmetry, transitivity,
};
use crate::prove::scalar::Strength;
use crate::prove::shape::{Head, atoms, head, is_atom, is_folded};
use indexmap::IndexSet;
use std::rc::Rc;

/// How many pairs of calls are compared in the light of the facts.
const MOST_PAIRS: usize = 12;

/// `a = b`, part by part.
pub fn congruent(context: &Context, a: &Term, b: &Term, effort: Effort) -> Option<Theorem> {
    if a == b || a.sort() != b.sort() {
        return Theorem::reflexivity(a).ok().filter(|_| a == b);
    }
    context.guarded(&a.equals(b), || {
        equal_parts(context, a, b, effort).or_else(|| {
            let (folded, other) = if a.unfolded().is_some() { (a, b) } else { (b, a) };
            let rest = context.solve(&folded.unfolded()?.equals(other), effort)?;
            let equation = transitivity(&Theorem::unfold(folded).ok()?, &rest)?;
            if folded == a { Some(equation) } else { symmetry(&equation) }
        })
    })
}

pub fn equal_parts(context: &Context, a: &Term, b: &Term, effort: Effort) -> Option<Theorem> {
    let (left, right) = (children(a), children(b));
    let pairs = || left.iter().zip(&right);
    if head(a) != head(b) || left.is_empty() || left.len() != right.len() || pairs().any(|(a, b)| a.sort() != b.sort())
    {
        return None;
    }
    // Two definitions or variables at the head are equal only if they are the same.
    if a.as_op().is_none() && left[0] != right[0] && left[0].as_op().is_none() {
        return None;
    }
    let equate =
        |(a, b): (&Term, &Term)| if a == b { Some(None) } else { context.solve(&a.equals(b), effort).map(Some) };
    congruence_of_children(a, &pairs().map(equate).collect::<Option<Vec<_>>>()?)
}

/// The goal, from a fact that differs from it only in arithmetic and unfolding.
pub fn conclude(context: &Context, fact: &Theorem, goal: &Term) -> Option<Theorem> {
    if fact.conclusion() == goal {
        return Some(fact.clone());
    }
    match congruent(context, fact.conclusion(), goal, Effort::QUICK) {
        Some(equation) => forwards(&equation, fact),
        None => context.with(fact).arithmetic(goal, Strength::Light),
    }
}

/// Equations that send each of these atoms, and those of the facts, to one atom that looks equal.
pub fn merging_equations(context: &Context, wanted: &IndexSet<Term>, goal: &Term, effort: Effort) -> Vec<Theorem> {
    let prints = &context.shared.prints;
    let mut all = wanted.clone();
    all.extend(context.entries().flat_map(|entry| entry.atoms()).cloned());
    context.budget.spend(all.len() as u64);
    let (mut equations, mut done) = (Vec::new(), IndexSet::new());
    for atom in wanted {
        let might_agree = |other: &&Term| head(other) == head(atom) || is_folded(other) || is_folded(atom);
        let others = all.iter().filter(|other| other.sort() == atom.sort()).filter(might_agree);
        let class: Vec<&Term> = others.filter(|other| prints.agree(atom, other)).collect();
        let Some(chosen) = class.iter().copied().min_by_key(|other| (is_folded(other), *other)) else { continue };
        for other in class.into_iter().filter(|other| *other != chosen && done.insert(*other)) {
            let known = context.known(&other.equals(chosen));
            if known.is_none() || goal.contains(other) {
                equations.extend(known.or_else(|| congruent(context, other, chosen, effort.side())));
            }
        }
    }
    equations
}

/// Whether some fact is an equation between things other than numbers.
pub fn equates_objects(context: &Context) -> bool {
    context.facts().any(|fact| sides(fact.conclusion(), Op::Eq).is_some_and(|(a, _)| *a.sort() != Sort::Real))
}

/// This context with equations between calls of one function whose arguments the facts make equal.
pub fn with_equal_calls(outer: &Context, goal: &Term, effort: Effort) -> Context {
    let mut context = outer.clone();
    let has_equation = outer.facts().any(|fact| fact.conclusion().is(Op::Eq));
    let (own, mut all) = (atoms(goal), atoms_in_focus(outer, goal));
    all.extend(outer.entries().flat_map(|entry| entry.atoms()).cloned());
    let equates_objects = equates_objects(outer);
    let is_call = |atom: &&Term| {
        equates_objects || matches!(head(atom), Head::Var(_)) || (has_equation && atom.as_op().is_none())
    };
    let pairs = own.iter().enumerate().filter(|(_, atom)| is_call(atom)).flat_map(|(at, atom)| {
        all.iter().skip(at + 1).filter(move |other| head(other) == head(atom)).map(move |other| (atom, other))
    });
    for (a, b) in pairs.take(MOST_PAIRS) {
        let light = Effort { patience: effort.side().patience.min(300), fuel: 0, deep: false };
        equal_parts(outer, a, b, light).inspect(|equation| context.add(equation, false));
    }
    context
}

/// An equation between things other than numbers, propositions and functions.
pub fn equal_objects(context: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let (a, b) = sides(goal, Op::Eq).filter(|(a, _)| *a.sort() != Sort::Real)?;
    let reversed = b.equals(a);
    let backwards = || symmetry(&context.known(&reversed).or_else(|| by_facts(context, &reversed, effort))?);
    by_facts(context, goal, effort).or_else(backwards).or_else(|| congruent(context, a, b, effort))
}

pub fn known_unfolding(context: &Context, call: &Term) -> Option<Theorem> {
    context.known(&call.equals(&call.unfolded()?))
}

/// Proves the goal by `prove`, after rewriting atoms by the equations in it and in every fact.
pub fn restated(
    outer: &Context,
    goal: &Term,
    equations: &[Theorem],
    prove: impl FnOnce(&Context, &Term) -> Option<Theorem>,
) -> Option<Theorem> {
    let equation_for = |atom: &Term| {
        equations.iter().find(|equation| sides(equation.conclusion(), Op::Eq).is_some_and(|(from, _)| from == atom))
    };
    let change = |term: &Term| {
        outer.budget.spend(u64::from(term.size()));
        rewrite(term, outer.fresh_id, &mut |part| match equation_for(part) {
            Some(equation) => Visit::Replace(equation.clone()),
            None if is_atom(part) => Visit::Keep,
            None => Visit::Descend,
        })
    };
    let mut context = outer.clone();
    equations.iter().for_each(|equation| context.add(equation, false));
    let affected = outer.entries().filter(|entry| entry.atoms().iter().any(|atom| equation_for(atom).is_some()));
    for entry in affected.collect::<Vec<_>>().into_iter().rev() {
        let fact = entry.arithmetic.as_ref()?;
        let Some(changed) = change(fact.conclusion()).and_then(|equation| forwards(&equation, fact)) else {
            continue;
        };
        let in_focus = outer.focus.contains(entry.fact.conclusion());
        Rc::make_mut(&mut context.focus).retain(|old| old != entry.fact.conclusion());
        if sides(changed.conclusion(), Op::Eq).is_none_or(|(a, b)| a != b) {
            context.add(&changed, in_focus);
        }
    }
    match change(goal) {
        Some(equation) => backwards(&equation, &prove(&context, sides(equation.conclusion(), Op::Eq)?.1)?),
        None => prove(&context, goal),
    }
}
