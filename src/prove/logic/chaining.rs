//! Uses quantified facts and lemmas unprompted: backwards from a goal, and forwards from the terms in it.

use super::Context;
use super::binding::Binding;
use super::clause::{Clause, Instance};
use super::guess::{Guess, Terms};
use super::pattern::{Leniency, fit};
use super::search::Effort;
use super::shape::{atoms, comparison, has_quantifier, head, is_atom, is_regularity};
use super::witness::candidates;
use crate::kernel::{Op, Sort, Term, Theorem};
use crate::prove::rule::Named;
use indexmap::IndexSet;
use std::rc::Rc;
use std::sync::Arc;

/// How many instances of one fact are added for one goal, and how many of all facts.
const INSTANCES_OF_ONE: usize = 8;
const INSTANCES: usize = 64;
/// What full arithmetic may spend on a premise that may not be needed.
pub const SPECULATIVE_PATIENCE: u64 = 600;
/// What the frugal search spends on one instance of a fact.
const GLANCE_WORK: u64 = 1_500;

/// How many of the latest facts count as in focus when a step names none.
const RECENT: usize = 4;

impl Context {
    /// The conclusion at a complete binding, if the premises can be proved.
    pub(super) fn instance(&self, clause: &Clause, binding: &Binding, effort: Effort) -> Option<Instance> {
        let mut context = self.clone();
        self.budget.spend(u64::from(clause.conclusion.size()));
        clause.instance(&self.shared, binding, &mut |premise| {
            let proof = context.solve(premise, effort)?;
            context.add(&proof, false);
            Some(proof)
        })
    }

    /// Proves the goal by the first of the clauses that concludes it.
    pub(super) fn backward(&self, goal: &Term, clauses: &[Arc<Clause>], effort: Effort) -> Option<Theorem> {
        clauses.iter().find_map(|clause| self.backward_from(goal, clause, &clause.blank(), effort))
    }

    pub(super) fn backward_from(
        &self,
        goal: &Term,
        clause: &Clause,
        start: &Binding,
        effort: Effort,
    ) -> Option<Theorem> {
        if head(&clause.conclusion) != head(goal) || !self.budget.spend(2) {
            return None;
        }
        let binding = fit(&self.shared.prints, Leniency::Strict, start, &clause.conclusion, goal)?;
        let effort = if effort.deep { effort.less()? } else { effort };
        let fixed = self.fresh_id.max(goal.fresh_id());
        let binding = self.with_magnitudes(clause, binding, fixed, effort.side())?;
        let bindings = if binding.is_complete() {
            vec![binding]
        } else {
            let variables = self.variables(goal);
            let guess = Guess::new(self, clause, Leniency::Strict, binding).by_premises(false).by_names(&variables);
            guess.complete(|unknown, binding| candidates(clause, unknown, binding, &variables, goal))
        };
        let attempt = |binding| self.conclude(&self.instance(clause, binding, effort)?.theorem, goal);
        bindings.iter().take(3).find_map(|binding| self.try_way(|| attempt(binding)))
    }

    /// Proves the goal backwards through a quantified fact.
    pub(super) fn by_facts(&self, goal: &Term, effort: Effort) -> Option<Theorem> {
        let effort = effort.side().less()?;
        self.entries().find_map(|entry| self.backward(goal, entry.clauses(), effort))
    }

    /// Proves the goal by the library lemma of this name.
    pub(super) fn by_name(&self, name: Named, goal: &Term, effort: Effort) -> Option<Theorem> {
        self.backward(goal, self.library.named(name)?.clauses(), effort)
    }

    /// The facts that bear on the goal, likeliest first.
    pub(super) fn relevant_facts(&self) -> Vec<Term> {
        self.focus.iter().rev().cloned().collect()
    }

    /// Puts the latest comparisons of atoms in focus, unless the step names such a fact. Mere signs do not count.
    pub(super) fn focus_on_recent(&mut self) {
        let is_telling = |fact: &&Term| {
            comparison(fact).is_some_and(|(op, left, right)| op == Op::Eq || *left != Term::num(0) || !is_atom(right))
                && !atoms(fact).is_empty()
        };
        if !self.is_scalar && !self.focus.iter().any(|fact| is_telling(&fact)) {
            let recent: Vec<Term> = self.ranked_facts().filter(is_telling).take(RECENT).cloned().collect();
            Rc::make_mut(&mut self.focus).splice(..0, recent.into_iter().rev());
        }
    }

    /// The atoms that arithmetic sees in the goal and in the facts that bear on it.
    pub(super) fn atoms_in_focus(&self, goal: &Term) -> IndexSet<Term> {
        let all = [goal.clone()].into_iter().chain(self.relevant_facts());
        all.flat_map(|term| atoms(&self.shared.seen(&term))).collect()
    }

    /// The subterms of the goal and, in a deep search, of the facts that bear on it.
    pub(super) fn terms(&self, goal: &Term, effort: Effort) -> Terms {
        let mut terms = Terms::default();
        for term in [goal.clone()].into_iter().chain(if effort.deep { self.relevant_facts() } else { Vec::new() }) {
            terms.add(&term);
            terms.add(&self.shared.seen(&term));
        }
        self.budget.spend(terms.len() as u64);
        terms
    }

    /// This context with the instances of its quantified facts that the goal's terms call for.
    pub(super) fn with_instances(&self, goal: &Term, effort: Effort) -> Context {
        let mut context = self.clone();
        let clauses: Vec<&Arc<Clause>> = self.entries().flat_map(|entry| entry.informative_clauses()).collect();
        let Some(side) = effort.side().less().filter(|_| !clauses.is_empty()) else { return context };
        let (mut terms, variables) = (self.terms(goal, effort), self.variables(goal));
        let (mut tried, side) = (IndexSet::new(), Effort { patience: side.patience.min(SPECULATIVE_PATIENCE), ..side });
        let side = if self.is_frugal() { Effort::GLANCE } else { side };
        for _ in 0..if effort.deep { 2 } else { 1 } {
            let before = context.len();
            for clause in &clauses {
                let guess = Guess::new(&context, clause, Leniency::Strict, clause.blank()).by_triggers(&terms);
                let guess = if self.is_frugal() && !clause.triggers.is_empty() { guess.matched() } else { guess };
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
                        && context.len() < self.len() + INSTANCES
                        && let Some(instance) = self.sparingly(GLANCE_WORK, || context.instance(clause, binding, side))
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
}

/// Whether an instance could help arithmetic, which already has the ground implications that it can read.
pub fn is_informative(clause: &Clause) -> bool {
    let is_power_domain =
        clause.conclusion.arguments(Op::Or).is_some_and(|parts| parts.len() == 3 && parts[2].has_op(Op::Int));
    let is_ground = clause.unknowns.is_empty()
        && !clause.premises.iter().any(|premise| has_quantifier(premise) || is_regularity(premise));
    !is_regularity(&clause.conclusion)
        && !is_power_domain
        && !is_ground
        && !super::shape::is_boundedness(&clause.conclusion)
}
