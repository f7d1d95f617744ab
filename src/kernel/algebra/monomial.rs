//! Atoms, and products of their rational powers.

use super::Poly;
use crate::kernel::term::identified_by;
use crate::kernel::{Op, Term};
use crate::number::{Rational, work};
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub enum Kind {
    /// A variable, or a term that the normal form cannot look into.
    Opaque,
    /// An integer above 1: a prime, unless it was too large to factor.
    Prime(Rational),
    /// A polynomial that stands under a root, a logarithm or a fraction bar.
    Group(Poly),
    Exp(Monomial),
    Log(Atom),
    /// A sine or a cosine, by its argument.
    Wave(Poly),
}

/// A factor of a monomial, identified by its term.
#[derive(Clone)]
pub struct Atom(Arc<(Term, Kind)>);

impl Atom {
    pub(super) fn opaque(term: Term) -> Atom {
        Atom(Arc::new((term, Kind::Opaque)))
    }

    pub(super) fn prime(value: Rational) -> Atom {
        Atom(Arc::new((Term::num(value.clone()), Kind::Prime(value))))
    }

    pub(super) fn group(poly: Poly) -> Atom {
        Atom(Arc::new((poly.term(), Kind::Group(poly))))
    }

    pub(super) fn exp(argument: Monomial) -> Atom {
        let term = if argument.is_one() { Term::op(Op::Euler, []) } else { argument.term().unary(Op::Exp) };
        Atom(Arc::new((term, Kind::Exp(argument))))
    }

    pub(super) fn log(argument: Atom) -> Atom {
        Atom(Arc::new((argument.term().unary(Op::Log), Kind::Log(argument))))
    }

    pub(super) fn wave(op: Op, argument: Poly) -> Atom {
        Atom(Arc::new((argument.term().unary(op), Kind::Wave(argument))))
    }

    pub fn term(&self) -> &Term {
        &self.0.0
    }

    pub fn kind(&self) -> &Kind {
        &self.0.1
    }

    pub fn as_group(&self) -> Option<&Poly> {
        match self.kind() {
            Kind::Group(poly) => Some(poly),
            _ => None,
        }
    }
}

identified_by!(Atom, |a, b| a.term().cmp(b.term()), a.term());

/// A product of distinct atoms to non-zero powers, largest atom first.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Monomial(Arc<[(Atom, Rational)]>);

impl Monomial {
    pub fn power(atom: &Atom, exponent: Rational) -> Monomial {
        if exponent.is_zero() { Monomial::default() } else { Monomial([(atom.clone(), exponent)].into()) }
    }

    pub fn factors(&self) -> &[(Atom, Rational)] {
        &self.0
    }

    pub fn is_one(&self) -> bool {
        self.0.is_empty()
    }

    /// The atom, if this is one atom to the first power.
    pub fn as_atom(&self) -> Option<&Atom> {
        match self.factors() {
            [(atom, exponent)] if exponent.is_one() => Some(atom),
            _ => None,
        }
    }

    pub fn exponent(&self, wanted: &Atom) -> Rational {
        self.0.iter().find(|(atom, _)| atom == wanted).map_or(Rational::ZERO, |(_, exponent)| exponent.clone())
    }

    /// Each atom of either monomial, largest first, with its exponents in both.
    fn align<'a>(&'a self, other: &'a Monomial) -> impl Iterator<Item = (&'a Atom, &'a Rational, &'a Rational)> {
        static ZERO: Rational = Rational::ZERO;
        let (mut left, mut right) = (self.0.iter().peekable(), other.0.iter().peekable());
        std::iter::from_fn(move || {
            let order = match (left.peek(), right.peek()) {
                (Some(a), Some(b)) => a.0.cmp(&b.0),
                (a, b) => a.is_some().cmp(&b.is_some()),
            };
            let (a, b) = (left.next_if(|_| order.is_ge()), right.next_if(|_| order.is_le()));
            Some((&a.or(b)?.0, a.map_or(&ZERO, |a| &a.1), b.map_or(&ZERO, |b| &b.1)))
        })
    }

    fn combine(&self, other: &Monomial, exponent: impl Fn(&Rational, &Rational) -> Rational) -> Monomial {
        work::charge(work::NODE + 25 * (self.0.len() + other.0.len()) as u64);
        let factors = self.align(other).map(|(atom, a, b)| (atom, exponent(a, b)));
        Monomial(factors.filter(|(_, power)| !power.is_zero()).map(|(atom, power)| (atom.clone(), power)).collect())
    }

    pub fn times(&self, other: &Monomial) -> Monomial {
        match (self.is_one(), other.is_one()) {
            (true, _) => other.clone(),
            (_, true) => self.clone(),
            _ => self.combine(other, |a, b| a + b),
        }
    }

    /// The product of many, multiplied in halves so that the work is not quadratic.
    pub(super) fn product(mut factors: Vec<Monomial>) -> Monomial {
        match factors.len() {
            0 | 1 => factors.pop().unwrap_or_default(),
            count => Monomial::product(factors.split_off(count / 2)).times(&Monomial::product(factors)),
        }
    }

    pub fn over(&self, other: &Monomial) -> Monomial {
        if other.is_one() { self.clone() } else { self.combine(other, |a, b| a - b) }
    }

    /// Each atom to the smaller of its two exponents.
    pub fn common(&self, other: &Monomial) -> Monomial {
        self.combine(other, |a, b| a.min(b).clone())
    }

    pub fn pow(&self, power: &Rational) -> Monomial {
        self.combine(&Monomial::default(), |a, _| a * power)
    }

    pub fn filter(&self, keep: impl Fn(&Atom, &Rational) -> bool) -> Monomial {
        Monomial(self.0.iter().filter(|(atom, exponent)| keep(atom, exponent)).cloned().collect())
    }

    /// Whether each of this monomial's atoms has at least its exponent in `other`.
    pub fn divides(&self, other: &Monomial) -> bool {
        self.align(other).all(|(_, a, b)| a.is_zero() || a <= b)
    }

    pub fn term(&self) -> Term {
        self.scaled_term(&Rational::ONE)
    }

    pub fn scaled_term(&self, coefficient: &Rational) -> Term {
        let power = |(atom, exponent): &(Atom, Rational)| {
            if exponent.is_one() {
                atom.term().clone()
            } else {
                atom.term().binary(Op::Pow, &Term::num(exponent.clone()))
            }
        };
        let number = (!coefficient.is_one()).then(|| Term::num(coefficient.clone()));
        Term::join(Op::Mul, number.into_iter().chain(self.0.iter().rev().map(power)).collect())
    }
}

/// Lexicographic in the exponents, so multiplying both sides by a monomial keeps the order.
impl Ord for Monomial {
    fn cmp(&self, other: &Self) -> Ordering {
        self.align(other).map(|(_, a, b)| a.cmp(b)).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}

impl PartialOrd for Monomial {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
