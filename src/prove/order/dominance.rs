//! Theorems of the form `0 < c and abs(size) <= c*rate`, where `c` does not vary.
//!
//! Only lemmas build constants, so the arithmetic prover never has to look at one.

use super::monomial::{Monomial, sum_term};
use crate::kernel::{Op, Sort, Term, Theorem, Var};
use crate::prove::Context;
use crate::prove::derived::{sides, symmetry};
use crate::prove::rule::Named;
use crate::prove::scalar::Strength;
use std::cell::Cell;

/// The work allowed for one side condition.
const CONDITION_WORK: u64 = 5_000;
/// The constant tried where the structure of two terms does not suggest one.
const GUESSED_CONSTANT: i64 = 16;
const MOST_MONOMIALS: usize = 64;
const MOST_DETOURS: usize = 3;

#[derive(Clone)]
pub struct Dominance(Theorem);

impl Dominance {
    fn part(&self, path: &[usize]) -> &Term {
        path.iter().fold(self.0.conclusion(), |term, at| &term.as_op().expect("the form of a dominance").1[*at])
    }

    pub fn constant(&self) -> &Term {
        self.part(&[0, 1])
    }

    pub fn size(&self) -> &Term {
        self.part(&[1, 0, 0])
    }

    pub fn rate(&self) -> &Term {
        self.part(&[1, 1, 1])
    }

    pub fn inequality(&self) -> Theorem {
        self.0.conjuncts().expect("the form of a dominance").swap_remove(1)
    }

    /// Puts the left side of `equation` for its right side, which `place` locates in the size and the rate.
    fn exchanged(&self, equation: &Theorem, place: impl FnOnce(&Term) -> [Term; 2]) -> Option<Dominance> {
        let hole = Var::new(self.0.conclusion().fresh_id(), "x", Sort::Real);
        let [size, rate] = place(&hole.term());
        let inequality = size.unary(Op::Abs).at_most(&(self.constant() * &rate));
        let motive = Term::lambda(&hole, &self.part(&[0]).binary(Op::And, &inequality));
        symmetry(equation)?.substitute(&motive, &self.0).ok().map(Dominance)
    }
}

/// The dominance of a term by a sum of monomials.
#[derive(Clone)]
pub struct Ceiling {
    pub sum: Vec<Monomial>,
    pub dominance: Dominance,
}

/// The dominance of a monomial by a term.
#[derive(Clone)]
pub struct Floor {
    pub monomial: Monomial,
    pub dominance: Dominance,
}

pub struct Estimator {
    /// Has the statement's filters.
    pub context: Context,
    pub varying: Vec<Var>,
    /// The two sides of the statement. A subterm that they share may be kept whole, as an atom.
    sides: [Term; 2],
    /// For Õ, the factor of which any power is free.
    pub logarithm: Option<Term>,
    /// Monomials that the filters bound by a constant.
    pub bounded: Vec<Floor>,
    detours: Cell<usize>,
}

impl Estimator {
    pub fn new(context: Context, varying: &[Var], sides: [&Term; 2], logarithm: Option<Term>) -> Estimator {
        let (varying, sides) = (varying.to_vec(), sides.map(Term::clone));
        let mut estimator =
            Estimator { context, varying, sides, logarithm, bounded: Vec::new(), detours: Cell::new(0) };
        estimator.bounded = estimator.bounded_by_filters();
        estimator
    }

    /// Runs a search that goes on to terms that are not smaller, unless too many such are under way.
    pub fn nested<T>(&self, search: impl FnOnce() -> Vec<T>) -> Vec<T> {
        let outer = self.detours.replace(self.detours.get() + 1);
        let found = if outer < MOST_DETOURS { search() } else { Vec::new() };
        self.detours.set(outer);
        found
    }

    pub fn varies(&self, term: &Term) -> bool {
        self.varying.iter().any(|variable| term.has_var(variable))
    }

    pub fn is_shared(&self, term: &Term) -> bool {
        self.sides.iter().all(|side| side.contains(term))
    }

    pub fn in_rate(&self, term: &Term) -> bool {
        self.sides[1].contains(term)
    }

    pub fn prove(&self, goal: &Term) -> Option<Theorem> {
        let scope = self.context.scope();
        let thorough = || self.context.budget.within(CONDITION_WORK, || scope.prove(goal, Strength::Full));
        self.context.side_condition(goal).or_else(|| scope.plausible(goal).then(thorough)?)
    }

    pub fn is_positive(&self, term: &Term) -> bool {
        term.as_num().map_or_else(|| self.prove(&Term::num(0).less(term)).is_some(), |value| value.is_positive())
    }

    /// An instance of a lemma. Its variables are the size, constant and rate of each of `from`, and then `values`.
    /// Its first premises are `from`, and the prover must find the others.
    pub fn by(&self, lemma: Named, from: &[&Dominance], values: &[&Term]) -> Option<Dominance> {
        if !self.context.budget.spend(20) {
            return None;
        }
        let read = from.iter().flat_map(|dominance| [dominance.size(), dominance.constant(), dominance.rate()]);
        let values: Vec<Term> = read.chain(values.iter().copied()).cloned().collect();
        let mut theorem = self.context.library.named(lemma)?.instance(&values)?;
        for dominance in from {
            theorem = theorem.modus_ponens(&dominance.0).ok()?;
        }
        while let Some((premise, _)) = sides(theorem.conclusion(), Op::Implies) {
            theorem = theorem.modus_ponens(&self.prove(premise)?).ok()?;
        }
        let mut parts = theorem.conjuncts().ok()?;
        Some(Dominance(if parts[1].conclusion().is(Op::And) { parts.swap_remove(1) } else { theorem }))
    }

    /// Where the prover can show that `abs(size) <= rate`.
    pub fn directly(&self, size: &Term, rate: &Term) -> Option<Dominance> {
        self.by(Named::OrderDirectly, &[], &[size, &Term::num(1), rate])
    }

    /// The same, with room to spare.
    pub fn loosely(&self, size: &Term, rate: &Term) -> Option<Dominance> {
        self.by(Named::OrderDirectly, &[], &[size, &Term::num(GUESSED_CONSTANT), rate])
    }

    /// A non-negative term, by itself.
    pub fn itself(&self, term: &Term) -> Option<Dominance> {
        self.by(Named::OrderOfItself, &[], &[term])
    }

    pub fn chained(&self, first: &Dominance, second: &Dominance) -> Option<Dominance> {
        self.by(Named::OrderIsTransitive, &[first, second], &[])
    }

    /// The same dominance, of a size that the prover can show equal.
    pub fn of(&self, dominance: &Dominance, size: &Term) -> Option<Dominance> {
        if dominance.size() == size {
            return Some(dominance.clone());
        }
        self.of_equal(dominance, &self.prove(&size.equals(dominance.size()))?)
    }

    /// From the dominance of `b`, and `a = b`: that of `a`.
    pub fn of_equal(&self, dominance: &Dominance, equation: &Theorem) -> Option<Dominance> {
        dominance.exchanged(equation, |hole| [hole, dominance.rate()].map(Term::clone))
    }

    /// From a dominance by `b`, and `a = b`: the same by `a`.
    pub fn under_equal(&self, dominance: &Dominance, equation: &Theorem) -> Option<Dominance> {
        dominance.exchanged(equation, |hole| [dominance.size(), hole].map(Term::clone))
    }

    /// The same dominance, by a rate that is at least `1/factor` of the old one.
    pub fn under(&self, dominance: &Dominance, factor: usize, rate: &Term) -> Option<Dominance> {
        if dominance.rate() == rate {
            return Some(dominance.clone());
        }
        self.by(Named::OrderWithLargerRate, &[dominance], &[&Term::num(factor as i64), rate])
    }

    /// A dominance whose rate multiplies out to `monomials`, with repeats dropped.
    pub fn ceiling(&self, dominance: &Dominance, monomials: Vec<Monomial>) -> Option<Ceiling> {
        let mut sum = Vec::new();
        for monomial in &monomials {
            if !sum.contains(monomial) {
                sum.push(monomial.clone());
            }
        }
        if sum.len() > MOST_MONOMIALS {
            return None;
        }
        let dominance = self.under(dominance, monomials.len() - sum.len() + 1, &sum_term(&sum))?;
        Some(Ceiling { sum, dominance })
    }

    /// A dominance whose size equals `monomial` and whose rate equals `term`.
    pub fn floor(&self, dominance: &Dominance, monomial: Monomial, term: &Term) -> Option<Floor> {
        let dominance = self.under(&self.of(dominance, &monomial.term())?, 1, term)?;
        Some(Floor { monomial, dominance })
    }
}
