//! Lemmas as the prover sees them, and where it finds them.

use crate::kernel::{Claim, Name, Op, Term, Theorem};
use std::sync::Arc;

/// How the prover may use a lemma without being told to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tag {
    /// An equation, used from left to right.
    Rewrite,
    /// A fact about a term, used when that term appears.
    Bound,
    /// A comparison of two values of one function.
    Mono,
    /// A way to show its conclusion.
    Rule,
    /// An equation that moves a sum or a factor out of a binder.
    Linear,
}

/// A lemma or axiom: its statement as written, and the closed theorem that `Claim` made of it.
#[derive(Debug)]
pub struct Rule {
    pub name: Name,
    pub claim: Claim,
    pub theorem: Theorem,
}

impl Rule {
    /// `premise => … => goal`, at one value for each variable. The lemma must have no sort variables.
    pub fn instance(&self, values: &[Term]) -> Option<Theorem> {
        values.iter().try_fold(self.theorem.clone(), |theorem, value| theorem.specialise(value).ok())
    }
}

/// The lemmas that are visible from one declaration.
pub trait Library {
    /// A lemma or axiom of the standard library, whatever the user has declared under that name.
    /// While the library itself is being proved, later ones are missing.
    fn named(&self, name: &str) -> Option<Arc<Rule>>;

    /// The visible lemmas with this tag, the user's included, in order of declaration.
    /// With `mentioning`, only those whose conclusion has that operator.
    fn tagged(&self, tag: Tag, mentioning: Option<Op>) -> Vec<Arc<Rule>>;
}
