//! Conditional rewriting with egg.
//!
//! Two classes of the e-graph are merged only with a kernel theorem in hand: an instance of a `@rewrite` lemma with
//! its conditions proved, a fact, an unfolding, or an equation that arithmetic confirms.
//! Replaying an explanation chains those theorems.

mod graph;
mod language;
mod lemmas;
mod regroup;
mod saturate;
mod simplify;

pub use regroup::{literal, tidy};
pub use simplify::{Simplifier, Untouched};

use super::Context;
use super::derived::sides;
use super::rule::Tag;
use super::scalar::Strength;
use crate::kernel::{Name, Op, Sort, Term, Theorem};
use graph::Graph;
use lemmas::Law;
use saturate::Saturation;

/// Only this many of the latest equations in scope are put to egg.
const MOST_FACTS: usize = 24;

/// Why two terms are equal.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Lemma(Name),
    Definition(Name),
    /// A fact in scope, which may be quantified.
    Fact(Term),
    Arithmetic,
}

/// An equation that egg proved: its left side, and the term after each rewrite.
#[derive(Clone, Debug)]
pub struct Chain {
    pub start: Term,
    pub links: Vec<(Term, Reason)>,
}

/// Whether this is an equation between things other than propositions.
pub fn is_equation(goal: &Term) -> bool {
    sides(goal, Op::Eq).is_some_and(|(left, _)| *left.sort() != Sort::Prop)
}

/// Whether the author has `@rewrite` lemmas. Outside equations, arithmetic knows whatever the library's say.
pub fn has_own_rules(context: &Context) -> bool {
    context
        .library
        .tagged(Tag::Rewrite, None)
        .iter()
        .any(|rule| rule.theorem.sources()[0].origin.library_file().is_none())
}

/// Proves a quantifier-free goal by the visible `@rewrite` lemmas, the definitions and the equations in scope.
/// If those do not join its sides, arithmetic of this strength is given the equations that they led to.
pub fn prove(context: &Context, goal: &Term, strength: Strength) -> Option<(Theorem, Option<Chain>)> {
    let mut graph = Graph::default();
    graph.add(goal);
    let mut laws: Vec<Law> = context.library.tagged(Tag::Rewrite, None).iter().map(|rule| Law::of_rule(rule)).collect();
    let facts = context.facts().flat_map(|fact| Law::of_fact(fact, context.fresh_id.max(goal.fresh_id())));
    for law in facts.take(MOST_FACTS) {
        match law.as_ground() {
            Some(equation) => drop(graph.merge(equation, law.reason.clone())),
            None => laws.push(law),
        }
    }
    let condition = |goal: &Term| context.side_condition(goal);
    let ends = sides(goal, Op::Eq);
    let saturation = Saturation {
        laws: &laws,
        condition: &condition,
        frozen: &|_| false,
        goal: Some(goal),
        budget: &context.budget,
    };
    let instances = saturation.run(&mut graph);
    if let Some((equation, chain)) = ends.and_then(|(left, right)| graph.explain(left, right)) {
        return Some((equation, Some(chain)));
    }
    (strength == Strength::Full && !instances.is_empty()).then_some(())?;
    let scope = instances.iter().fold(context.scope().clone(), |scope, fact| scope.with(fact));
    Some((scope.prove(goal, strength)?, None))
}
