//! Goals that follow backwards through a fact, a hint or a `@rule`.

use super::RULES;
use crate::kernel::{Term, Theorem};
use crate::prove::logic::Context;
use crate::prove::logic::congruence::{conclude, equates_objects};
use crate::prove::logic::lemmas::{backward, by_hints};
use crate::prove::logic::pass::Effort;
use crate::prove::logic::strategy::run;
use crate::prove::rule::Tag;
use crate::prove::shape::{head, is_regularity};

pub fn by_rules(context: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    context.guarded(goal, || run(RULES, context, goal, effort).ok())
}

/// From a fact that differs only in arithmetic.
pub fn by_alike_fact(context: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let (wanted, may_differ) = (head(goal), effort.deep && equates_objects(context));
    let alike = |fact: &&Theorem| {
        head(fact.conclusion()) == wanted && (may_differ || context.shared.prints.agree(fact.conclusion(), goal))
    };
    context.facts().filter(alike).find_map(|fact| conclude(context, fact, goal))
}

pub fn through_hints(context: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    by_hints(context, goal, if context.pass().takes_shortcuts && is_regularity(goal) { effort.side() } else { effort })
}

pub fn by_tagged_rules(context: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    backward(context, goal, &context.shared.tagged(Tag::Rule, &head(goal)), effort)
}
