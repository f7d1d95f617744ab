//! Signs of polynomials, and their non-negative combinations.

use super::{Normal, Oracle, Poly};
use crate::kernel::logic::{ensure, ensure_proposition};
use crate::kernel::theorem::Basis;
use crate::kernel::{Op, Refusal, Sort, Term, Theorem};
use crate::number::Rational;

/// A product of more pairs of terms than this is refused.
const MAX_PRODUCT: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Zero,
    Nonnegative,
    Positive,
}

impl Relation {
    pub fn implies(self, other: Relation) -> bool {
        self == other || other == Relation::Nonnegative
    }
}

/// Reads `a < b`, `a <= b`, their negations and a real `a = b` as a relation that `high - low` has: `(low, high, relation)`.
pub fn comparison(literal: &Term) -> Option<(&Term, &Term, Relation)> {
    match literal.as_op()? {
        (Op::Lt, [a, b]) => Some((a, b, Relation::Positive)),
        (Op::Le, [a, b]) => Some((a, b, Relation::Nonnegative)),
        (Op::Eq, [a, b]) if *a.sort() == Sort::Real => Some((a, b, Relation::Zero)),
        (Op::Not, [inner]) => match inner.as_op()? {
            (Op::Lt, [a, b]) => Some((b, a, Relation::Nonnegative)),
            (Op::Le, [a, b]) => Some((b, a, Relation::Positive)),
            _ => None,
        },
        _ => None,
    }
}

/// The theorem that a polynomial is zero, non-negative or positive.
#[derive(Clone)]
pub struct Inequality {
    poly: Poly,
    relation: Relation,
    basis: Basis,
}

/// What a literal says, with only the hypotheses of its normal forms.
fn read(literal: &Term, oracle: &dyn Oracle) -> Result<Inequality, Refusal> {
    ensure_proposition(literal)?;
    let (low, high, relation) = comparison(literal).ok_or(Refusal::Shape)?;
    let (low, high) = (Normal::ask(low, oracle), Normal::ask(high, oracle));
    Ok(Inequality { poly: high.poly().minus(low.poly()), relation, basis: low.basis.and(&high.basis) })
}

impl Inequality {
    /// From a comparison: the sign of its gap.
    pub fn of(theorem: &Theorem, oracle: &dyn Oracle) -> Result<Inequality, Refusal> {
        let gap = read(&theorem.conclusion, oracle)?;
        Ok(Inequality { basis: gap.basis.and(&theorem.basis), ..gap })
    }

    /// The sign of a number that is not negative.
    pub fn constant(value: &Rational) -> Result<Inequality, Refusal> {
        ensure(!value.is_negative(), Refusal::Sign)?;
        let relation = if value.is_zero() { Relation::Zero } else { Relation::Positive };
        Ok(Inequality { poly: Poly::constant(value.clone()), relation, basis: Basis::default() })
    }

    pub fn poly(&self) -> &Poly {
        &self.poly
    }

    pub fn relation(&self) -> Relation {
        self.relation
    }

    pub fn plus(&self, other: &Inequality) -> Inequality {
        let relation = match (self.relation, other.relation) {
            (Relation::Positive, _) | (_, Relation::Positive) => Relation::Positive,
            (Relation::Zero, Relation::Zero) => Relation::Zero,
            _ => Relation::Nonnegative,
        };
        Inequality { poly: self.poly.plus(&other.poly), relation, basis: self.basis.and(&other.basis) }
    }

    /// Multiplies by a positive number, or an equation by any number.
    pub fn scaled(&self, factor: &Rational) -> Result<Inequality, Refusal> {
        ensure(factor.is_positive() || self.relation == Relation::Zero, Refusal::Sign)?;
        Ok(Inequality { poly: self.poly.scaled(factor), ..self.clone() })
    }

    pub fn times(&self, other: &Inequality) -> Result<Inequality, Refusal> {
        let relation = match (self.relation, other.relation) {
            (Relation::Zero, _) | (_, Relation::Zero) => Relation::Zero,
            (Relation::Positive, Relation::Positive) => Relation::Positive,
            _ => Relation::Nonnegative,
        };
        Ok(Inequality { poly: product(&self.poly, &other.poly)?, relation, basis: self.basis.and(&other.basis) })
    }

    /// Multiplies an equation by any term.
    pub fn times_term(&self, factor: &Normal) -> Result<Inequality, Refusal> {
        ensure(self.relation == Relation::Zero, Refusal::Sign)?;
        let poly = product(&self.poly, factor.poly())?;
        Ok(Inequality { poly, relation: Relation::Zero, basis: self.basis.and(&factor.basis) })
    }

    /// From the sign of `divisor * quotient`, with a positive divisor: the same sign for the quotient.
    pub fn cancel(&self, divisor: &Inequality, quotient: &Normal) -> Result<Inequality, Refusal> {
        ensure(divisor.relation == Relation::Positive, Refusal::Sign)?;
        ensure(self.poly.agrees(&product(&divisor.poly, quotient.poly())?), Refusal::Arithmetic)?;
        let basis = self.basis.and(&divisor.basis).and(&quotient.basis);
        Ok(Inequality { poly: quotient.poly().clone(), relation: self.relation, basis })
    }

    /// From `0 <= p` and `0 <= -p`: `p = 0`.
    pub fn squeezed(&self, opposite: &Inequality) -> Result<Inequality, Refusal> {
        ensure(self.poly.agrees(&opposite.poly.negated()), Refusal::Arithmetic)?;
        Ok(Inequality { poly: self.poly.clone(), relation: Relation::Zero, basis: self.basis.and(&opposite.basis) })
    }

    /// A comparison whose gap is this polynomial.
    pub fn conclude(&self, literal: &Term, oracle: &dyn Oracle) -> Result<Theorem, Refusal> {
        let gap = read(literal, oracle)?;
        ensure(self.relation.implies(gap.relation), Refusal::Sign)?;
        ensure(self.poly.agrees(&gap.poly), Refusal::Arithmetic)?;
        Ok(self.basis.and(&gap.basis).prove(literal.clone()))
    }

    /// From a number that does not have the sign claimed for it: `false`.
    pub fn absurd(&self) -> Result<Theorem, Refusal> {
        let (content, numerator) = self.poly.split_content();
        let value = numerator.as_constant().filter(|value| value.is_zero() || content.is_one());
        let holds = match (value.ok_or(Refusal::Arithmetic)?, self.relation) {
            (value, Relation::Zero) => value.is_zero(),
            (value, Relation::Nonnegative) => !value.is_negative(),
            (value, Relation::Positive) => value.is_positive(),
        };
        ensure(!holds, Refusal::Arithmetic)?;
        Ok(self.basis.clone().prove(Term::truth(false)))
    }
}

pub(super) fn product(a: &Poly, b: &Poly) -> Result<Poly, Refusal> {
    ensure(a.terms().len() * b.terms().len() <= MAX_PRODUCT, Refusal::TooLarge)?;
    Ok(a.times(b))
}
