//! What is known at one place in a proof.

use super::lemmas::{Clause, Hinted, is_informative};
use super::memory::Shared;
use super::search::is_logical;
use crate::kernel::{Op, Sort, Term, Theorem, Var};
use crate::prove::budget::Budget;
use crate::prove::derived::{self, forwards, sides, suppose};
use crate::prove::negation;
use crate::prove::rule::Library;
use crate::prove::scalar::Scope;
use crate::prove::shape::{atoms, has_quantifier, is_regularity, is_scalar, is_transparent};
use indexmap::IndexSet;
use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

/// How many definitions deep a fact is unfolded when it is added.
const UNFOLDINGS: u8 = 6;

/// One fact, which is not a conjunction, with what has been worked out from it and those before it.
pub(super) struct Entry {
    pub fact: Theorem,
    /// How many facts come before it.
    pub index: usize,
    before: Option<Rc<Entry>>,
    /// The fact with its abbreviations unfolded, if arithmetic can use it.
    pub arithmetic: Option<Theorem>,
    scope: OnceCell<Scope>,
    /// The facts so far that have no atom, and whether this one adds to them.
    pub numeric: OnceCell<(Scope, bool)>,
    clauses: OnceCell<Vec<Arc<Clause>>>,
    informative: OnceCell<Vec<Arc<Clause>>>,
    atoms: OnceCell<IndexSet<Term>>,
    vars: OnceCell<Vec<Var>>,
}

impl Entry {
    /// Empty unless the fact is a universal one or an implication.
    pub fn clauses(&self) -> &[Arc<Clause>] {
        let is_general = matches!(self.fact.conclusion().as_op(), Some((Op::Forall | Op::Implies, _)));
        self.clauses.get_or_init(|| if is_general { Clause::of_fact(&self.fact) } else { Vec::new() })
    }

    /// The clauses whose instances could help arithmetic.
    pub fn informative_clauses(&self) -> &[Arc<Clause>] {
        self.informative
            .get_or_init(|| self.clauses().iter().filter(|clause| is_informative(clause)).cloned().collect())
    }

    /// The atoms that arithmetic sees in the fact.
    pub fn atoms(&self) -> &IndexSet<Term> {
        self.atoms.get_or_init(|| self.arithmetic.as_ref().map(|fact| atoms(fact.conclusion())).unwrap_or_default())
    }
}

/// A set of known facts. Cloning and extending are cheap.
#[derive(Clone)]
pub struct Context {
    pub(crate) library: Rc<dyn Library>,
    pub(crate) budget: Rc<Budget>,
    pub(super) shared: Rc<Shared>,
    pub(super) latest: Option<Rc<Entry>>,
    /// The hypotheses of all the facts, sorted.
    pub(super) hypotheses: Rc<Vec<Term>>,
    /// No fact has a variable with this id or a larger one.
    pub(crate) fresh_id: u32,
    /// Whether arithmetic alone sees all that there is to every fact.
    pub(super) is_scalar: bool,
    /// The facts that this step names, or that its search has assumed.
    pub(super) focus: Rc<Vec<Term>>,
    /// Whether arithmetic is to see the facts in focus, whatever the goal.
    pub(super) heeds_focus: bool,
    pub(super) hinted: Hinted,
    /// The existential facts before this index have been given witnesses.
    pub(super) opened: usize,
}

impl Context {
    pub fn new(library: Rc<dyn Library>, budget: Rc<Budget>) -> Context {
        Context::blank(Rc::new(Shared::new(library, budget)))
    }

    pub(super) fn blank(shared: Rc<Shared>) -> Context {
        let (hypotheses, focus, hinted) = Default::default();
        let (library, budget) = (shared.library.clone(), shared.budget.clone());
        Context {
            library,
            budget,
            shared,
            latest: None,
            hypotheses,
            fresh_id: 0,
            is_scalar: true,
            focus,
            heeds_focus: false,
            hinted,
            opened: 0,
        }
    }

    /// This context and one more fact.
    pub fn with(&self, fact: &Theorem) -> Context {
        let mut context = self.clone();
        context.add(fact, false);
        context
    }

    /// As `with`, for a fact that the goal probably needs.
    pub(super) fn with_focus(&self, fact: &Theorem) -> Context {
        let mut context = self.clone();
        context.add(fact, true);
        context
    }

    pub(crate) fn supposing(&self, p: &Term) -> Context {
        self.with(&suppose(p))
    }

    pub(super) fn add(&mut self, fact: &Theorem, in_focus: bool) {
        self.fresh_id = self.fresh_id.max(derived::fresh_id(fact));
        for hypothesis in fact.hypotheses() {
            if let Err(at) = self.hypotheses.binary_search(hypothesis) {
                Rc::make_mut(&mut self.hypotheses).insert(at, hypothesis.clone());
            }
        }
        self.add_parts(fact, in_focus, UNFOLDINGS);
    }

    fn add_parts(&mut self, fact: &Theorem, in_focus: bool, unfoldings: u8) {
        for part in derived::split(fact) {
            let statement = part.conclusion();
            let in_focus = in_focus && !is_regularity(statement) && !self.focus.contains(statement);
            if statement.is(Op::True) || (!in_focus && self.known(statement).is_some()) {
                continue;
            }
            if in_focus {
                Rc::make_mut(&mut self.focus).push(statement.clone());
            }
            self.push(&part);
            if unfoldings > 0 {
                for consequence in self.restatements(&part) {
                    self.add_parts(&consequence, in_focus, unfoldings - 1);
                }
            }
        }
    }

    /// The same fact in forms that the search can take apart.
    fn restatements(&self, fact: &Theorem) -> Vec<Theorem> {
        let statement = fact.conclusion();
        if let Ok(equation) = Theorem::unfold(statement) {
            return forwards(&equation, fact).into_iter().collect();
        }
        if !statement.has_binder() && !statement.has_definition() && !is_logical(statement) {
            return negation::pointwise(fact, self.fresh_id).into_iter().collect();
        }
        match sides(statement, Op::Eq) {
            Some((p, _)) if *p.sort() == Sort::Prop => negation::implications(fact).unwrap_or_default(),
            Some(_) => negation::pointwise(fact, self.fresh_id).into_iter().collect(),
            None => negation::pushed_in(fact, self.fresh_id).into_iter().collect(),
        }
    }

    fn push(&mut self, fact: &Theorem) {
        let statement = fact.conclusion();
        let is_hidden = is_regularity(statement) || statement.is(Op::Forall) || statement.is(Op::Exists);
        let is_rule = statement.is(Op::Implies) && has_quantifier(statement);
        let is_unfolded_too = statement.head_definition().is_some_and(|called| is_transparent(called));
        let arithmetic = (!is_hidden && !is_rule && !is_unfolded_too).then(|| {
            let equation = self.shared.without_abbreviations(statement);
            equation.and_then(|equation| forwards(&equation, fact)).unwrap_or_else(|| fact.clone())
        });
        let seen = arithmetic.as_ref().map_or(statement, Theorem::conclusion);
        self.is_scalar = self.is_scalar && (is_unfolded_too || is_scalar(seen));
        self.push_entry(fact, arithmetic);
    }

    fn push_entry(&mut self, fact: &Theorem, arithmetic: Option<Theorem>) {
        let (scope, numeric, clauses, informative, atoms, vars) = Default::default();
        let (fact, index, before) = (fact.clone(), self.len(), self.latest.take());
        self.latest =
            Some(Rc::new(Entry { fact, index, before, arithmetic, scope, numeric, clauses, informative, atoms, vars }));
    }

    /// As `with_focus`, and arithmetic sees the fact even if it is quantified: it decides an indicator.
    pub(super) fn deciding(&self, condition: &Term) -> Context {
        let mut context = self.with_focus(&suppose(condition));
        if condition.is(Op::Forall) || condition.is(Op::Exists) || condition.is(Op::Implies) {
            let fact = suppose(condition);
            context.push_entry(&Theorem::conjoin(&[]), Some(fact));
        }
        context
    }

    pub(super) fn len(&self) -> usize {
        self.latest.as_ref().map_or(0, |entry| entry.index + 1)
    }

    /// The facts, latest first.
    pub(crate) fn facts(&self) -> impl Iterator<Item = &Theorem> {
        self.entries().map(|entry| &entry.fact)
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        std::iter::successors(self.latest.as_deref(), |entry| entry.before.as_deref())
    }

    /// The statements of the facts: those in focus, and then all, latest first.
    pub(super) fn ranked_facts(&self) -> impl Iterator<Item = &Term> {
        let others = self.entries().map(|entry| entry.fact.conclusion()).filter(|fact| !self.focus.contains(fact));
        self.focus.iter().rev().chain(others)
    }

    pub(super) fn known(&self, goal: &Term) -> Option<Theorem> {
        self.entries().find(|entry| entry.fact.conclusion() == goal).map(|entry| entry.fact.clone())
    }

    /// Whether the theorem needs no hypothesis that the facts do not.
    pub(super) fn admits(&self, hypotheses: &[Term]) -> bool {
        hypotheses.iter().all(|hypothesis| self.hypotheses.binary_search(hypothesis).is_ok())
    }

    /// The variables of the goal and the facts, newest first.
    pub(super) fn variables(&self, goal: &Term) -> Vec<Var> {
        let of_facts = self.entries().flat_map(|entry| entry.vars.get_or_init(|| entry.fact.conclusion().vars()));
        let mut all: Vec<Var> = goal.vars().into_iter().chain(of_facts.cloned()).collect();
        all.sort_by(|a, b| b.cmp(a));
        all.dedup();
        all
    }

    /// A new variable that `function` can be applied to, and this context with its id taken.
    pub(super) fn fresh_for(&self, function: &Term, goal: &Term) -> Option<(Context, Var)> {
        let var = function.parameter(self.fresh_id.max(function.fresh_id()).max(goal.fresh_id()))?;
        Some((Context { fresh_id: var.id + 1, ..self.clone() }, var))
    }

    /// The same facts, for quantifier-free arithmetic alone.
    pub fn scope(&self) -> &Scope {
        let pending: Vec<&Entry> = self.entries().take_while(|entry| entry.scope.get().is_none()).collect();
        let start = self.entries().find_map(|entry| entry.scope.get()).unwrap_or(&self.shared.blank_scope);
        pending.into_iter().rfold(start, |scope, entry| {
            entry.scope.get_or_init(|| {
                entry.arithmetic.as_ref().map_or_else(|| scope.clone(), |fact| self.shared.extended(scope, fact))
            })
        })
    }
}
