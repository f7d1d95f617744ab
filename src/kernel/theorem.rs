//! Theorems, and what they rest on.

use super::term::identified_by;
use super::{Name, Origin, Term};
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Why the kernel refused a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The sorts do not fit.
    Sort,
    /// A premise or argument does not have the form that the rule needs.
    Shape,
    /// Two terms that must be the same are not.
    Mismatch,
    /// A variable is free where it must not be.
    FreeVariable,
    /// The theorem has a hypothesis that is not allowed here.
    Hypothesis,
    /// A multiplier or a fact has the wrong sign.
    Sign,
    /// The computation does not give the conclusion.
    Arithmetic,
    /// The computation is past a size limit.
    TooLarge,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Standing {
    /// Taken on trust, with its citation.
    Axiom(Name),
    /// Proved by the kernel in this run.
    Proved,
    /// Used without its proof, which the `Ledger` holds it to.
    Admitted,
}

/// A named statement that a theorem used. Two are the same only if they say the same, on the same footing.
#[derive(Debug)]
pub struct Source {
    pub name: Name,
    /// The file that declares it.
    pub origin: Origin,
    pub standing: Standing,
    /// What its own proof used directly.
    pub uses: Vec<Arc<Source>>,
    pub(super) statement: Term,
}

identified_by!(
    Source,
    |a, b| if std::ptr::eq(a, b) {
        Ordering::Equal
    } else {
        (&a.name, &a.origin, &a.standing, &a.statement).cmp(&(&b.name, &b.origin, &b.standing, &b.statement))
    },
    a.name
);

/// The hypotheses and sources of a theorem, as sorted sets.
#[derive(Clone, Debug, Default)]
pub(super) struct Basis {
    hypotheses: Set<Term>,
    sources: Set<Arc<Source>>,
}

type Set<T> = Option<Arc<[T]>>;

fn union<T: Clone>(a: &Set<T>, b: &Set<T>, order: impl Fn(&T, &T) -> Ordering) -> Set<T> {
    let (Some(first), Some(second)) = (a, b) else {
        return a.clone().or_else(|| b.clone());
    };
    let (large, small) = if first.len() >= second.len() { (first, second) } else { (second, first) };
    let missing = |item: &&T| large.binary_search_by(|other| order(other, item)).is_err();
    if Arc::ptr_eq(large, small) || !small.iter().any(|item| missing(&item)) {
        return Some(large.clone());
    }
    let mut all: Vec<T> = large.iter().chain(small.iter().filter(missing)).cloned().collect();
    all.sort_by(&order);
    Some(all.into())
}

impl Basis {
    pub(super) fn hypothesis(term: &Term) -> Basis {
        Basis { hypotheses: Some([term.clone()].into()), sources: None }
    }

    pub(super) fn source(source: Source) -> Basis {
        Basis { hypotheses: None, sources: Some([Arc::new(source)].into()) }
    }

    pub(super) fn and(&self, other: &Basis) -> Basis {
        Basis {
            hypotheses: union(&self.hypotheses, &other.hypotheses, Term::cmp),
            sources: union(&self.sources, &other.sources, Arc::cmp),
        }
    }

    pub(super) fn of<'a>(theorems: impl IntoIterator<Item = &'a Theorem>) -> Basis {
        theorems.into_iter().fold(Basis::default(), |basis, theorem| basis.and(&theorem.basis))
    }

    pub(super) fn without(&self, hypothesis: &Term) -> Basis {
        let mut basis = self.clone();
        if let Some(all) = &self.hypotheses
            && let Ok(at) = all.binary_search(hypothesis)
        {
            basis.hypotheses = Some([&all[..at], &all[at + 1..]].concat().into());
        }
        basis
    }

    pub(super) fn prove(self, conclusion: Term) -> Theorem {
        Theorem { basis: self, conclusion }
    }
}

/// The conclusion holds whenever the hypotheses and the axioms among the sources do. Only the kernel makes one.
#[derive(Clone, Debug)]
pub struct Theorem {
    pub(super) basis: Basis,
    pub(super) conclusion: Term,
}

impl Theorem {
    pub fn conclusion(&self) -> &Term {
        &self.conclusion
    }

    pub fn hypotheses(&self) -> &[Term] {
        self.basis.hypotheses.as_deref().unwrap_or_default()
    }

    pub fn has_hypothesis(&self, term: &Term) -> bool {
        self.hypotheses().binary_search(term).is_ok()
    }

    /// The lemmas and axioms used directly, by name.
    pub fn sources(&self) -> &[Arc<Source>] {
        self.basis.sources.as_deref().unwrap_or_default()
    }
}
