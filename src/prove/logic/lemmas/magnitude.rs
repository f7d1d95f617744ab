//! Finds a bound on `abs(t)` that does not vary with the bound variables, for integrability and suprema.
//!
//! The `@rule` lemmas that conclude `abs(…) <= …` are read as a program: a premise `abs(t) <= c` computes `c`.

use super::bounds::with_bounds;
use super::chaining::{instantiate, with_instances};
use super::clause::Clause;
use crate::kernel::{Op, Term, Theorem, Var};
use crate::prove::derived::{backwards, congruence, sides, suppose};
use crate::prove::logic::Context;
use crate::prove::logic::pass::Effort;
use crate::prove::matching::{Binding, Leniency, fit, has_unknown, unknown};
use crate::prove::rule::{Named, Tag};
use crate::prove::scalar::Strength;
use crate::prove::shape::{Head, comparison, head, is_atom, is_folded};

/// The `t` and `c` of `abs(t) <= c`.
fn as_magnitude(statement: &Term) -> Option<(&Term, &Term)> {
    let (left, bound) = sides(statement, Op::Le)?;
    Some((&left.arguments(Op::Abs)?[0], bound))
}

/// The unknown `c` of a premise `forall x, … => abs(t) <= c`.
fn output(premise: &Term) -> Option<usize> {
    match premise.as_op()? {
        (Op::Forall, [body]) => output(&body.apply(&body.parameter(0)?.term())),
        (Op::Implies, [_, rest]) => output(rest),
        _ => unknown(as_magnitude(premise)?.1),
    }
}

/// Binds the unknowns that the premises compute. Their values mention only variables with ids below `fixed`.
pub fn with_magnitudes(
    outer: &Context,
    clause: &Clause,
    mut binding: Binding,
    fixed: u32,
    effort: Effort,
) -> Option<Binding> {
    for premise in clause.premises.iter().filter(|premise| premise.has_op(Op::Abs)) {
        let Some(index) = output(premise).filter(|index| binding.values[*index].is_none()) else { continue };
        let placeholder = binding.with(&clause.unknowns[index], &Term::num(0))?.apply(premise);
        if has_unknown(&placeholder) {
            continue;
        }
        let context = Context { fresh_id: outer.fresh_id.max(fixed), ..outer.clone() };
        let (theorem, bound) = bound_under(&context, &placeholder, fixed, effort)?;
        outer.shared.remember(&theorem);
        binding.values[index] = Some(bound);
    }
    Some(binding)
}

/// Proves `forall x, … => abs(t) <= c` for a `c` of its choice, in place of the one given.
fn bound_under(outer: &Context, premise: &Term, fixed: u32, effort: Effort) -> Option<(Theorem, Term)> {
    match premise.as_op()? {
        (Op::Forall, [body]) => {
            let (context, var) = outer.fresh_for(body, premise)?;
            let (theorem, bound) = bound_under(&context, &body.apply(&var.term()), fixed, effort)?;
            Some((theorem.generalise(&var).ok()?, bound))
        }
        (Op::Implies, [filter, rest]) => {
            let (theorem, bound) = bound_under(&outer.with(&suppose(filter)), rest, fixed, effort)?;
            Some((theorem.discharge(filter).ok()?, bound))
        }
        _ => {
            let theorem = magnitude(outer, as_magnitude(premise)?.0, fixed, effort)?;
            let bound = as_magnitude(theorem.conclusion())?.1.clone();
            Some((theorem, bound))
        }
    }
}

/// `abs(term) <= c`, where `c` mentions only variables with ids below `fixed`.
fn magnitude(context: &Context, term: &Term, fixed: u32, effort: Effort) -> Option<Theorem> {
    let size = term.unary(Op::Abs);
    if term.fresh_id() <= fixed {
        return context.library.named(Named::AtMostItself)?.instance(&[size]);
    }
    context.guarded(&size.equals(&size), || {
        let by_unfolding = || {
            let equation = Theorem::unfold(term).ok()?;
            bounded_like(&equation, &magnitude(context, &term.unfolded()?, fixed, effort)?)
        };
        match term.head_definition() {
            Some(_) if !is_folded(term) => by_unfolding().or_else(|| magnitude_by_facts(context, term, fixed, effort)),
            Some(_) => magnitude_by_facts(context, term, fixed, effort).or_else(by_unfolding),
            None => magnitude_by_rules(context, term, fixed, effort)
                .or_else(|| magnitude_by_facts(context, term, fixed, effort)),
        }
    })
}

/// From `a = b` and `abs(b) <= c`: `abs(a) <= c`.
fn bounded_like(equation: &Theorem, bounded: &Theorem) -> Option<Theorem> {
    let bound = as_magnitude(bounded.conclusion())?.1;
    let hole = Var::new(bound.fresh_id(), "x", bound.sort().clone());
    backwards(&congruence(&Term::lambda(&hole, &hole.term().unary(Op::Abs).at_most(bound)), equation)?, bounded)
}

fn magnitude_by_rules(context: &Context, term: &Term, fixed: u32, effort: Effort) -> Option<Theorem> {
    context.shared.tagged(Tag::Rule, &Head::Op(Op::Abs)).iter().find_map(|clause| {
        let (pattern, _) = as_magnitude(&clause.conclusion).filter(|(pattern, _)| head(pattern) == head(term))?;
        let binding = fit(&context.shared.prints, Leniency::Strict, &clause.blank(), pattern, term)?;
        let binding = with_magnitudes(context, clause, binding, fixed, effort)?;
        let theorem = instantiate(context, clause, &binding, effort)?.theorem;
        let (found, _) = as_magnitude(theorem.conclusion()).filter(|(_, bound)| bound.fresh_id() <= fixed)?;
        if found == term { Some(theorem) } else { bounded_like(&context.solve(&term.equals(found), effort)?, &theorem) }
    })
}

/// Looks for facts that bound the term above and below.
fn magnitude_by_facts(outer: &Context, term: &Term, fixed: u32, effort: Effort) -> Option<Theorem> {
    let (size, effort) = (term.unary(Op::Abs), effort.less()?);
    let mut context = with_instances(&with_bounds(outer, is_atom(term).then_some(term), effort), &size, effort);
    let facts: Vec<Theorem> = context.facts().filter(|fact| comparison(fact.conclusion()).is_some()).cloned().collect();
    let is_direct =
        |fact: &&Theorem| as_magnitude(fact.conclusion()).is_some_and(|(t, c)| t == term && c.fresh_id() <= fixed);
    if let Some(fact) = facts.iter().find(is_direct) {
        return Some(fact.clone());
    }
    let mut limit = |above: bool| {
        let ends = facts.iter().filter_map(|fact| {
            let (op, left, right) = comparison(fact.conclusion())?;
            let is_above = (left == term || *left == size) && (above || op == Op::Eq || *left == size);
            if is_above { Some(right) } else { (right == term && (!above || op == Op::Eq)).then_some(left) }
        });
        let mut ends: Vec<&Term> = ends.filter(|end| !end.contains(term)).collect();
        ends.sort_by_key(|end| end.fresh_id() > fixed);
        let theorem = ends.into_iter().take(2).find_map(|end| magnitude(outer, end, fixed, effort))?;
        context.add(&theorem, false);
        Some(as_magnitude(theorem.conclusion())?.1.clone())
    };
    let bound = limit(true).zip(limit(false)).map_or(Term::num(1), |(high, low)| &high + &low);
    let goal = size.at_most(&bound);
    context.arithmetic(&goal, Strength::Light).or_else(|| context.patient_arithmetic(&goal, effort))
}
