//! Conditional rewriting with egg.
//!
//! Two classes of the e-graph are merged only with a kernel theorem in hand: an instance of a `@rewrite` lemma with
//! its conditions proved, or a regrouping that `Scope` confirms. Replaying an explanation chains those theorems.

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
use crate::kernel::{Op, Term, Theorem};
use graph::Graph;
use saturate::Saturation;

/// Proves a quantifier-free goal with the help of the visible `@rewrite` lemmas.
pub fn prove(context: &Context, goal: &Term) -> Option<Theorem> {
    let rules = context.library.tagged(Tag::Rewrite, None);
    if rules.iter().all(|rule| rule.theorem.sources()[0].origin.starts_with("std.")) {
        // The normal forms of `Scope` already know whatever the standard rewrites say.
        return None;
    }
    let mut graph = Graph::default();
    graph.add(goal);
    let condition = |goal: &Term| context.side_condition(goal);
    let saturation = Saturation { rules: &rules, condition: &condition, frozen: &|_| false, budget: &context.budget };
    let instances = saturation.run(&mut graph);
    if let Some(equation) = sides(goal, Op::Eq).and_then(|(left, right)| graph.explain(left, right)) {
        return Some(equation);
    }
    if instances.is_empty() {
        return None;
    }
    instances.iter().fold(context.scope().clone(), |scope, fact| scope.with(fact)).prove(goal, Strength::Full)
}
