//! Uses quantified facts and lemmas unprompted: backwards from a goal, and forwards from the terms in it.

use super::clause::{Clause, Instance};
use super::guess::{Guess, Terms};
use super::magnitude::with_magnitudes;
use crate::kernel::{Op, Sort, Term, Theorem};
use crate::prove::logic::Context;
use crate::prove::logic::congruence::conclude;
use crate::prove::logic::pass::{Effort, Guesses, SPECULATIVE_PATIENCE};
use crate::prove::logic::strategies::candidates;
use crate::prove::matching::{Binding, Leniency, fit};
use crate::prove::rule::Named;
use crate::prove::shape::{atoms, comparison, has_quantifier, head, is_atom, is_boundedness, is_regularity};
use indexmap::IndexSet;
use std::rc::Rc;
use std::sync::Arc;

/// How many instances of one fact are added for one goal, and how many of all facts.
const INSTANCES_OF_ONE: usize = 8;
const INSTANCES: usize = 64;

/// How many of the latest facts count as in focus when a step names none.
const RECENT: usize = 4;

/// The conclusion at a complete binding, if the premises can be proved.
pub fn instantiate(outer: &Context, clause: &Clause, binding: &Binding, effort: Effort) -> Option<Instance> {
    let mut context = outer.clone();
    outer.budget.spend(u64::from(clause.conclusion.size()));
    clause.instance(&outer.shared, binding, &mut |premise| {
        let proof = context.solve(premise, effort)?;
        context.add(&proof, false);
        Some(proof)
    })
}

/// Proves the goal by the first of the clauses that concludes it.
pub fn backward(context: &Context, goal: &Term, clauses: &[Arc<Clause>], effort: Effort) -> Option<Theorem> {
    clauses.iter().find_map(|clause| backward_from(context, goal, clause, &clause.blank(), effort))
}

pub fn backward_from(
    context: &Context,
    goal: &Term,
    clause: &Clause,
    start: &Binding,
    effort: Effort,
) -> Option<Theorem> {
    if head(&clause.conclusion) != head(goal) || !context.budget.spend(2) {
        return None;
    }
    let binding = fit(&context.shared.prints, Leniency::Strict, start, &clause.conclusion, goal)?;
    let effort = if effort.deep { effort.less()? } else { effort };
    let fixed = context.fresh_id.max(goal.fresh_id());
    let binding = with_magnitudes(context, clause, binding, fixed, effort.side())?;
    let bindings = if binding.is_complete() {
        vec![binding]
    } else {
        let variables = context.variables(goal);
        let guess = Guess::new(context, clause, Leniency::Strict, binding).by_premises(false).by_names(&variables);
        guess.complete(|unknown, binding| candidates(clause, unknown, binding, &variables, goal))
    };
    let attempt = |binding| conclude(context, &instantiate(context, clause, binding, effort)?.theorem, goal);
    bindings.iter().take(3).find_map(|binding| context.try_way(|| attempt(binding)))
}

/// Proves the goal backwards through a quantified fact.
pub fn by_facts(context: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let effort = effort.side().less()?;
    context.entries().find_map(|entry| backward(context, goal, entry.clauses(), effort))
}

/// Proves the goal by the library lemma of this name.
pub fn by_name(context: &Context, name: Named, goal: &Term, effort: Effort) -> Option<Theorem> {
    backward(context, goal, context.library.named(name)?.clauses(), effort)
}

/// The facts that bear on the goal, likeliest first.
pub fn relevant_facts(context: &Context) -> Vec<Term> {
    context.focus.iter().rev().cloned().collect()
}

/// Puts the latest comparisons of atoms in focus, unless the step names such a fact. Mere signs do not count.
pub fn focus_on_recent(context: &mut Context) {
    let is_telling = |fact: &&Term| {
        comparison(fact).is_some_and(|(op, left, right)| op == Op::Eq || *left != Term::num(0) || !is_atom(right))
            && !atoms(fact).is_empty()
    };
    if !context.is_scalar && !context.focus.iter().any(|fact| is_telling(&fact)) {
        let recent: Vec<Term> = context.ranked_facts().filter(is_telling).take(RECENT).cloned().collect();
        Rc::make_mut(&mut context.focus).splice(..0, recent.into_iter().rev());
    }
}

/// The atoms that arithmetic sees in the goal and in the facts that bear on it.
pub fn atoms_in_focus(context: &Context, goal: &Term) -> IndexSet<Term> {
    let all = [goal.clone()].into_iter().chain(relevant_facts(context));
    all.flat_map(|term| atoms(&context.shared.seen(&term))).collect()
}

/// The subterms of the goal and, in a deep search, of the facts that bear on it.
pub fn subterms(context: &Context, goal: &Term, effort: Effort) -> Terms {
    let mut terms = Terms::default();
    for term in [goal.clone()].into_iter().chain(if effort.deep { relevant_facts(context) } else { Vec::new() }) {
        terms.add(&term);
        terms.add(&context.shared.seen(&term));
    }
    context.budget.spend(terms.len() as u64);
    terms
}

/// This context with the instances of its quantified facts that the goal's terms call for.
pub fn with_instances(outer: &Context, goal: &Term, effort: Effort) -> Context {
    let mut context = outer.clone();
    let clauses: Vec<&Arc<Clause>> = outer.entries().flat_map(|entry| entry.informative_clauses()).collect();
    let Some(side) = effort.side().less().filter(|_| !clauses.is_empty()) else { return context };
    let (mut terms, variables) = (subterms(outer, goal, effort), outer.variables(goal));
    let (mut tried, side) = (IndexSet::new(), Effort { patience: side.patience.min(SPECULATIVE_PATIENCE), ..side });
    let (side, work) = outer.pass().instance.map_or((side, None), |(effort, work)| (effort, Some(work)));
    let is_founded = outer.pass().guesses == Guesses::Founded;
    for _ in 0..if effort.deep { 2 } else { 1 } {
        let before = context.len();
        for clause in &clauses {
            let guess = Guess::new(&context, clause, Leniency::Strict, clause.blank()).by_triggers(&terms);
            let guess = if is_founded && !clause.triggers.is_empty() { guess.matched() } else { guess };
            let guess = if effort.deep { guess.by_premises(!clause.triggers.is_empty()) } else { guess };
            let is_unguided = effort.deep && clause.triggers.is_empty();
            let guess = if is_unguided { guess.by_goal(goal) } else { guess.matched() }.by_premises(false);
            let bindings = guess.complete(|unknown, binding| match unknown.sort {
                Sort::Real if !is_unguided => Vec::new(),
                _ => candidates(clause, unknown, binding, &variables, goal),
            });
            for binding in bindings.iter().take(INSTANCES_OF_ONE) {
                let conclusion = binding.apply(&clause.conclusion);
                let is_new = context.known(&conclusion).is_none() && tried.insert(conclusion);
                if is_new
                    && context.len() < outer.len() + INSTANCES
                    && let Some(instance) =
                        outer.budget.within_any(work, || instantiate(&context, clause, binding, side))
                {
                    context.add(&instance.theorem, false);
                }
            }
        }
        if context.len() == before {
            break;
        }
        context.facts().take(context.len() - before).for_each(|fact| terms.add(fact.conclusion()));
    }
    context
}

/// Whether an instance could help arithmetic, which already has the ground implications that it can read.
pub fn is_informative(clause: &Clause) -> bool {
    let is_power_domain =
        clause.conclusion.arguments(Op::Or).is_some_and(|parts| parts.len() == 3 && parts[2].has_op(Op::Int));
    let is_ground = clause.unknowns.is_empty()
        && !clause.premises.iter().any(|premise| has_quantifier(premise) || is_regularity(premise));
    !is_regularity(&clause.conclusion) && !is_power_domain && !is_ground && !is_boundedness(&clause.conclusion)
}
