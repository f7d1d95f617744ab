//! What is known at one place in a proof.

use crate::kernel::{Definition, Op, Term, Theorem};
use crate::prove::budget::Budget;
use crate::prove::derived::{self, sides, suppose};
use crate::prove::rule::{Library, Rule};
use crate::prove::scalar::{Scope, Strength};
use std::rc::Rc;
use std::sync::Arc;

/// What an author may write after `by`.
#[derive(Clone)]
pub enum Hint {
    Fact(Theorem),
    Unfold(Arc<Definition>),
    /// A lemma, with plain values for some of its variables, by their place in `claim.variables`.
    /// The values may have other sorts than the variables, since the lemma's sort variables are inferred.
    Lemma(Arc<Rule>, Vec<(usize, Term)>),
}

/// Why a goal was not proved.
#[derive(Clone, Debug)]
pub struct Failure {
    /// The smallest part that is missing. It may mention variables that the search introduced.
    pub missing: Term,
    /// Whether the budget ran out.
    pub exhausted: bool,
}

pub struct Attempt {
    pub result: Result<Theorem, Failure>,
    /// The places in the list of hints of those that did not apply.
    pub inapplicable: Vec<usize>,
}

/// A set of known facts. Cloning and extending are cheap.
#[derive(Clone)]
pub struct Context {
    pub(crate) library: Rc<dyn Library>,
    pub(crate) budget: Rc<Budget>,
    scope: Scope,
    facts: Vec<Theorem>,
    earlier: Rc<[Arc<Rule>]>,
    pub(crate) fresh_id: u32,
}

impl Context {
    /// `earlier` holds the user's own proved lemmas and axioms, which are tried unprompted where they look related.
    pub fn new(library: Rc<dyn Library>, budget: Rc<Budget>, earlier: Vec<Arc<Rule>>) -> Context {
        let scope = Scope::new(library.clone(), budget.clone());
        Context { library, budget, scope, facts: Vec::new(), earlier: earlier.into(), fresh_id: 0 }
    }

    /// This context and one more fact.
    pub fn with(&self, fact: &Theorem) -> Context {
        let mut context = self.clone();
        context.fresh_id = context.fresh_id.max(derived::fresh_id(fact));
        for part in derived::split(fact) {
            context.scope = context.scope.with(&part);
            context.facts.push(part);
        }
        context
    }

    /// The same facts, for quantifier-free arithmetic alone.
    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// A theorem that concludes exactly `goal`, a plain proposition. It spends the budget, which the caller renews.
    pub fn prove(&self, goal: &Term, _hints: &[Hint]) -> Attempt {
        let failure = || Failure { missing: self.scope.missing(goal), exhausted: self.budget.is_spent() };
        Attempt { result: self.scope.prove(goal, Strength::Full).ok_or_else(failure), inapplicable: Vec::new() }
    }

    /// As `prove`, with only the cheap methods: for the side conditions of a rewrite.
    pub fn side_condition(&self, goal: &Term) -> Option<Theorem> {
        self.scope.prove(goal, Strength::Light)
    }

    pub(super) fn known(&self, goal: &Term) -> Option<Theorem> {
        self.facts.iter().find(|fact| fact.conclusion() == goal).cloned()
    }

    pub(crate) fn facts(&self) -> impl Iterator<Item = &Theorem> {
        self.facts.iter().rev()
    }

    pub(crate) fn supposing(&self, p: &Term) -> Context {
        self.with(&suppose(p))
    }

    pub(super) fn blank_scope(&self) -> Scope {
        Scope::new(self.library.clone(), self.budget.clone())
    }
}
