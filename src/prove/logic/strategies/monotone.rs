//! Compares binders by `@mono` lemmas, and bounds one binder by `@rule` lemmas.

use super::linear::{Monomial, expand};
use crate::kernel::{Op, Sort, Term, Theorem};
use crate::prove::logic::Context;
use crate::prove::logic::lemmas::{backward, relevant_facts};
use crate::prove::logic::pass::{Effort, Guesses};
use crate::prove::rule::Tag;
use crate::prove::scalar::Strength;
use crate::prove::shape::{Polarity, atoms, comparison, head, is_folded};

/// How many comparisons of atoms are tried for one goal.
const MOST_PAIRS: usize = 8;

fn is_comparable(atom: &Term) -> bool {
    *atom.sort() == Sort::Real && (atom.as_op().is_some() || is_folded(atom))
}

/// The comparisons between atoms that would help, likeliest first.
fn helpful_comparisons(context: &Context, goal: &Term) -> Vec<Term> {
    let (mut own, mut given) = (Polarity::default(), Polarity::default());
    own.add(goal, true);
    // A fact helps most when its large side is small.
    relevant_facts(context).iter().for_each(|fact| given.add(&context.shared.seen(fact), false));
    for side in [&mut own.small, &mut own.large, &mut given.small, &mut given.large] {
        side.retain(is_comparable);
    }
    let pairs = |first: &indexmap::IndexSet<Term>, second: &indexmap::IndexSet<Term>| -> Vec<(Term, Term)> {
        let all = first.iter().flat_map(|a| second.iter().map(move |b| (a.clone(), b.clone())));
        all.filter(|(a, b)| a != b && head(a) == head(b)).collect()
    };
    // An atom that stands on both sides, or in a fact, is accounted for.
    let is_settled = |atom: &Term| {
        let is_both = own.small.contains(atom) && own.large.contains(atom) && !goal.is(Op::Eq);
        is_both
            || (own.small.contains(atom) && given.large.contains(atom))
            || (own.large.contains(atom) && given.small.contains(atom))
    };
    let mut direct =
        [pairs(&own.small, &own.large), pairs(&own.small, &given.large), pairs(&given.small, &own.large)].concat();
    direct.extend(if goal.is(Op::False) || (direct.is_empty() && context.pass().guesses == Guesses::Any) {
        pairs(&given.small, &given.large)
    } else {
        Vec::new()
    });
    direct.sort_by_key(|(a, b)| usize::from(is_settled(a)) + usize::from(is_settled(b)));
    if context.pass().guesses == Guesses::Founded {
        // An atom inside the other is a constant there, and not a thing to compare with it.
        let is_nested = |a: &Term, b: &Term| a.contains(b) || b.contains(a);
        direct.retain(|(a, b)| !(is_nested(a, b) || is_settled(a) && is_settled(b)));
    }
    let mut found: Vec<Term> = Vec::new();
    for (a, b) in &direct {
        let is_equation = goal.is(Op::Eq) && !found.contains(&b.equals(a));
        found.extend(is_equation.then(|| a.equals(b)).or_else(|| (!goal.is(Op::Eq)).then(|| a.at_most(b))));
    }
    let complement = |atom: &Term| &Term::num(1) - atom;
    let events = |pairs: Vec<(Term, Term)>| pairs.into_iter().filter(|(a, _)| a.is(Op::Prob) && !is_settled(a));
    found.extend(events(pairs(&own.large, &given.large)).map(|(a, b)| complement(&b).at_most(&a)));
    found.extend(events(pairs(&own.small, &given.small)).map(|(a, b)| a.at_most(&complement(&b))));
    found.into_iter().collect::<indexmap::IndexSet<_>>().into_iter().take(MOST_PAIRS).collect()
}

/// If the two sides are the same but for one binder, the comparison of those binders that the goal comes down to.
pub fn one_change(context: &Context, goal: &Term) -> Option<Term> {
    let (op, left, right) = comparison(goal).filter(|(op, ..)| *op != Op::Lt)?;
    let (before, after) = (atoms(left), atoms(right));
    let (a, b) = (before.difference(&after).next()?, after.difference(&before).next()?);
    let is_alike = a.as_op().is_some() && head(a) == head(b) && is_comparable(a) && !context.shared.prints.agree(a, b);
    (is_alike && context.shared.prints.agree(&left.replace(&[(a.clone(), b.clone())]), right)).then_some(())?;
    let mut polarity = Polarity::default();
    polarity.add(goal, true);
    Some(if polarity.small.contains(a) { a.binary(op, b) } else { b.binary(op, a) })
}

/// Tries that comparison first, before any work on the binders' bounds.
pub fn by_one_change(outer: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let comparison = one_change(outer, goal)?;
    let fact = compared(outer, &comparison, effort)?;
    let context = outer.with(&fact);
    context.recall(goal).or_else(|| context.patient_arithmetic(goal, effort))
}

/// A comparison of two atoms, by a `@mono` lemma.
fn compared(context: &Context, comparison: &Term, effort: Effort) -> Option<Theorem> {
    let rules = context.shared.tagged(Tag::Mono, &head(atoms(comparison).first()?));
    let fact = context.recall(comparison).or_else(|| backward(context, comparison, &rules, effort))?;
    context.shared.remember(&fact);
    Some(fact)
}

pub fn by_monotonicity(outer: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let mut context = outer.clone();
    for comparison in helpful_comparisons(outer, goal).iter().filter(|comparison| outer.known(comparison).is_none()) {
        let Some(fact) = outer.try_way(|| compared(outer, comparison, effort)) else { continue };
        context.add(&fact, false);
        if let Some(theorem) =
            context.arithmetic(goal, Strength::Light).or_else(|| context.patient_arithmetic(goal, effort))
        {
            return Some(theorem);
        }
    }
    None
}

/// Moves everything but one binder to the other side, and looks for a `@rule` that bounds such a binder.
pub fn by_isolating(outer: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let (op, left, right) = comparison(goal).filter(|(op, ..)| *op != Op::Eq)?;
    let mut binders: Vec<Term> =
        atoms(goal).into_iter().filter(|atom| atom.as_op().is_some() && is_comparable(atom)).collect();
    // Opening a supremum on the small side loses nothing, so it goes before any choice of a witness.
    let mut polarity = Polarity::default();
    polarity.add(goal, true);
    binders.sort_by_key(|atom| !(if atom.is(Op::Inf) { &polarity.large } else { &polarity.small }).contains(atom));
    binders.iter().find_map(|atom| {
        let isolated = isolated(outer, op, left, right, atom)?;
        let rules = outer.shared.tagged(Tag::Rule, &head(atom));
        let context = outer.with(&outer.try_way(|| backward(outer, &isolated, &rules, effort))?);
        context.arithmetic(goal, Strength::Light).or_else(|| context.patient_arithmetic(goal, effort))
    })
}

/// The comparison with the atom alone on one side, if it occurs linearly with a factor of known sign.
fn isolated(context: &Context, op: Op, left: &Term, right: &Term, atom: &Term) -> Option<Term> {
    let occurs = |term: &Term| atoms(term).contains(atom);
    if (left == atom && !occurs(right)) || (right == atom && !occurs(left)) {
        return Some(left.binary(op, right));
    }
    let (with, without): (Vec<Monomial>, Vec<Monomial>) =
        expand(&(left - right), &occurs).into_iter().partition(|monomial| !monomial.varying.is_empty());
    with.iter().all(|monomial| monomial.varying == [atom.clone()]).then_some(())?;
    let sum = |monomials: &[Monomial], negate: bool| {
        Term::join(
            Op::Add,
            monomials.iter().map(|monomial| monomial.clone().negated_if(negate).coefficient()).collect(),
        )
    };
    [false, true].into_iter().find_map(|is_large| {
        let (factor, rest) = (sum(&with, is_large), sum(&without, !is_large));
        context.arithmetic(&Term::num(0).less(&factor), Strength::Light)?;
        let limit = if factor == Term::num(1) { rest } else { &rest / &factor };
        Some(if is_large { limit.binary(op, atom) } else { atom.binary(op, &limit) })
    })
}
