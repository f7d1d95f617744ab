//! Products of powers of non-negative atoms. The exponents do not vary, but need not be numbers.

use crate::kernel::{Op, Term};
use crate::prove::rewrite::tidy;
use std::collections::BTreeMap;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Monomial(BTreeMap<Term, Term>);

impl Monomial {
    pub fn atom(atom: &Term) -> Monomial {
        Monomial([(atom.clone(), Term::num(1))].into())
    }

    pub fn is_one(&self) -> bool {
        self.0.is_empty()
    }

    pub fn powers(&self) -> impl Iterator<Item = (&Term, &Term)> {
        self.0.iter()
    }

    pub fn exponent(&self, atom: &Term) -> Option<&Term> {
        self.0.get(atom)
    }

    pub fn times(&self, other: &Monomial) -> Monomial {
        let mut product = self.0.clone();
        for (atom, exponent) in &other.0 {
            product.entry(atom.clone()).and_modify(|sum| *sum = tidy(&(&*sum + exponent))).or_insert(exponent.clone());
        }
        product.retain(|_, exponent| *exponent != Term::num(0));
        Monomial(product)
    }

    pub fn over(&self, other: &Monomial) -> Monomial {
        self.times(&other.raised(&Term::num(-1)))
    }

    pub fn raised(&self, power: &Term) -> Monomial {
        Monomial(self.0.iter().map(|(atom, exponent)| (atom.clone(), tidy(&(exponent * power)))).collect())
    }

    pub fn term(&self) -> Term {
        let power = |(atom, exponent): (&Term, &Term)| {
            if *exponent == Term::num(1) { atom.clone() } else { atom.binary(Op::Pow, exponent) }
        };
        Term::join(Op::Mul, self.0.iter().map(power).collect())
    }
}

/// A sum, nested to the right, so that lemmas about two summands can walk along it.
pub fn sum_term(sum: &[Monomial]) -> Term {
    sum.iter().map(Monomial::term).rev().reduce(|rest, first| &first + &rest).unwrap_or(Term::num(0))
}
