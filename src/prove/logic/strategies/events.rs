//! The union bound over the events whose probabilities the facts bound.

use super::linearity::by_merging;
use crate::kernel::{Op, Term, Theorem};
use crate::prove::logic::Context;
use crate::prove::logic::lemmas::relevant_facts;
use crate::prove::logic::pass::Effort;
use crate::prove::shape::Polarity;

/// The pointwise claim has a case for each way that the events can turn out.
const MOST_EVENTS: usize = 6;

/// Bounds a probability in the goal by the chance that one of the unlikely things in focus happens.
pub fn by_union_bound(context: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let (mut own, mut given) = (Polarity::default(), Polarity::default());
    own.add(goal, true);
    relevant_facts(context).iter().for_each(|fact| given.add(&context.shared.seen(fact), true));
    let is_open = |atom: &&Term| atom.is(Op::Prob) && !given.small.contains(*atom) && !given.large.contains(*atom);
    let wanted = own.small.iter().chain(&own.large).find(is_open)?;
    let distribution = |atom: &Term| Some(atom.arguments(Op::Prob)?[0].clone());
    let is_alike = |atom: &&Term| distribution(atom) == distribution(wanted);
    let complement = |chance: &Term| &Term::num(1) - chance;
    let unlikely = given.small.iter().filter(is_alike).cloned();
    let failures: Vec<Term> = unlikely.chain(given.large.iter().filter(is_alike).map(complement)).collect();
    (2..=MOST_EVENTS).contains(&failures.len()).then_some(())?;
    let total = Term::join(Op::Add, failures);
    let bound = if own.small.contains(wanted) { wanted.at_most(&total) } else { complement(&total).at_most(wanted) };
    context.with(&by_merging(context, &bound, effort.less()?)?).patient_arithmetic(goal, effort)
}
