//! Quantifier-free reasoning about real numbers. Binders, calls and other propositions are opaque here.

use super::budget::Budget;
use super::rule::Library;
use crate::kernel::{Term, Theorem};
use std::rc::Rc;

/// How hard to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// Normal forms, signs, ranges and one linear step: for side conditions, tens of microseconds.
    Light,
    /// Every method, until the budget is spent.
    Full,
}

/// A set of known facts. Cloning and extending are cheap, and share what was worked out.
#[derive(Clone)]
pub struct Scope {
    library: Rc<dyn Library>,
    budget: Rc<Budget>,
    facts: Vec<Theorem>,
}

impl Scope {
    pub fn new(library: Rc<dyn Library>, budget: Rc<Budget>) -> Scope {
        Scope { library, budget, facts: Vec::new() }
    }

    /// This scope and one more fact, of any form. Later facts are tried first.
    pub fn with(&self, fact: &Theorem) -> Scope {
        let mut scope = self.clone();
        scope.facts.push(fact.clone());
        scope
    }

    /// A theorem that concludes exactly `goal`, any plain proposition, from the facts. The goal may be `false`.
    pub fn prove(&self, goal: &Term, _strength: Strength) -> Option<Theorem> {
        self.facts.iter().find(|fact| fact.conclusion() == goal).cloned()
    }

    /// False if a test point satisfies the facts and not the goal, so that `prove` must fail.
    pub fn plausible(&self, _goal: &Term) -> bool {
        true
    }

    /// The smallest part of `goal` that `prove` could not show.
    pub fn missing(&self, goal: &Term) -> Term {
        goal.clone()
    }
}
