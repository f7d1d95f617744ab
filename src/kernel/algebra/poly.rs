//! Sums of monomials with rational coefficients.

use super::{Atom, Kind, Monomial};
use crate::kernel::{Op, Term};
use crate::number::{Rational, work};
use std::sync::Arc;

/// A product of groups that would have more terms than this stays a product.
const MAX_EXPANSION: i64 = 1500;
/// A group to a higher power than this stays a power.
const MAX_EXPANDED_POWER: i64 = 40;
/// So does one whose coefficients would get longer than this.
const MAX_EXPANDED_BITS: u64 = 2048;

/// Distinct monomials with non-zero coefficients, largest first. Whole powers of primes and groups are multiplied out.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Poly(Arc<[(Monomial, Rational)]>);

impl Poly {
    pub fn constant(value: impl Into<Rational>) -> Poly {
        Poly::monomial(Monomial::default(), value.into())
    }

    pub fn monomial(monomial: Monomial, coefficient: Rational) -> Poly {
        Poly::sum([(monomial, coefficient)])
    }

    pub fn atom(atom: &Atom) -> Poly {
        Poly::monomial(Monomial::power(atom, Rational::ONE), Rational::ONE)
    }

    pub fn sum(terms: impl IntoIterator<Item = (Monomial, Rational)>) -> Poly {
        let mut all = Vec::new();
        terms.into_iter().for_each(|(monomial, coefficient)| multiply_out(monomial, coefficient, &mut all));
        work::charge(work::NODE * all.len() as u64 * u64::from(all.len().max(2).ilog2()) / 2);
        all.sort_by(|a, b| b.0.cmp(&a.0));
        all.dedup_by(|later, first| {
            let same = later.0 == first.0;
            if same {
                first.1 = &first.1 + &later.1;
            }
            same
        });
        all.retain(|(_, coefficient)| !coefficient.is_zero());
        Poly(all.into())
    }

    pub fn terms(&self) -> &[(Monomial, Rational)] {
        &self.0
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn as_constant(&self) -> Option<Rational> {
        match self.terms() {
            [] => Some(Rational::ZERO),
            [(monomial, value)] if monomial.is_one() => Some(value.clone()),
            _ => None,
        }
    }

    pub fn plus(&self, other: &Poly) -> Poly {
        Poly::sum(self.0.iter().chain(other.terms()).cloned())
    }

    pub fn minus(&self, other: &Poly) -> Poly {
        Poly::sum(self.0.iter().cloned().chain(other.0.iter().map(|(monomial, value)| (monomial.clone(), -value))))
    }

    pub fn negated(&self) -> Poly {
        self.scaled(&-Rational::ONE)
    }

    pub fn scaled(&self, factor: &Rational) -> Poly {
        work::charge(work::NODE * self.0.len() as u64);
        let terms = self.0.iter().filter(|_| !factor.is_zero());
        Poly(terms.map(|(monomial, value)| (monomial.clone(), value * factor)).collect())
    }

    pub fn times_monomial(&self, factor: &Monomial) -> Poly {
        Poly::sum(self.0.iter().map(|(monomial, value)| (monomial.times(factor), value.clone())))
    }

    pub fn times(&self, other: &Poly) -> Poly {
        Poly::sum(self.0.iter().flat_map(|(a, x)| other.0.iter().map(move |(b, y)| (a.times(b), x * y))))
    }

    /// This polynomial as a monomial times one with no denominator and no common atom.
    pub fn split_content(&self) -> (Monomial, Poly) {
        let monomials = self.0.iter().map(|(monomial, _)| monomial.clone());
        let content = monomials.reduce(|a, b| a.common(&b)).unwrap_or_default();
        if content.is_one() {
            return (content, self.clone());
        }
        // Clearing a denominator multiplies groups out, which can leave new common atoms.
        let (inner, rest) = self.times_monomial(&Monomial::default().over(&content)).split_content();
        (content.times(&inner), rest)
    }

    /// The positive number that makes the coefficients coprime integers when divided out.
    pub fn numeric_content(&self) -> Rational {
        self.0.iter().map(|(_, value)| value.abs()).reduce(|a, b| a.gcd(&b)).unwrap_or(Rational::ONE)
    }

    /// This polynomial as one product, in which a sum is a group with a positive leading coefficient.
    pub fn factored(&self) -> (Monomial, Rational) {
        let (content, rest) = self.split_content();
        match rest.terms() {
            [] => (Monomial::default(), Rational::ZERO),
            [(monomial, value)] => (content.times(monomial), value.clone()),
            [(_, leading), ..] => {
                let number = rest.numeric_content() * Rational::from(i64::from(leading.signum()));
                let group = Atom::group(rest.scaled(&number.recip()));
                (content.times(&Monomial::power(&group, Rational::ONE)), number)
            }
        }
    }

    /// Whether the two are the same once denominators are cleared.
    pub fn agrees(&self, other: &Poly) -> bool {
        self == other || self.minus(other).split_content().1.is_zero()
    }

    pub fn term(&self) -> Term {
        Term::join(Op::Add, self.0.iter().map(|(monomial, value)| monomial.scaled_term(value)).collect())
    }
}

/// Appends the terms of one product, with whole powers of primes and groups multiplied out where that is affordable.
fn multiply_out(monomial: Monomial, mut coefficient: Rational, terms: &mut Vec<(Monomial, Rational)>) {
    let (mut whole, mut groups) = (Monomial::default(), Vec::new());
    for (atom, exponent) in monomial.factors() {
        if !matches!(atom.kind(), Kind::Prime(_) | Kind::Group(_)) {
            continue;
        }
        match (atom.kind(), exponent.floor().to_i64()) {
            (Kind::Prime(prime), Some(power)) if power != 0 => {
                if let Some(value) = prime.checked_pow(power) {
                    coefficient *= value;
                    whole = whole.times(&Monomial::power(atom, power.into()));
                }
            }
            (Kind::Group(poly), Some(power @ 1..=MAX_EXPANDED_POWER)) => {
                let bits = poly.0.iter().map(|(_, value)| value.bits()).max().unwrap_or(0);
                groups.extend(
                    (power == 1 || bits * power.unsigned_abs() <= MAX_EXPANDED_BITS).then_some((atom, poly, power)),
                );
            }
            _ => {}
        }
    }
    let count = |(_, poly, power): &(_, &Poly, i64)| {
        (1..=*power).fold(1i64, |count, k| count.saturating_mul(poly.0.len() as i64 + k - 1) / k)
    };
    if groups.is_empty() || groups.iter().map(count).fold(1, i64::saturating_mul) > MAX_EXPANSION {
        return terms.push((monomial.over(&whole), coefficient));
    }
    let mut product = Poly::constant(coefficient);
    for (atom, poly, power) in groups {
        whole = whole.times(&Monomial::power(atom, power.into()));
        product = (0..power).fold(product, |product, _| product.times(poly));
    }
    terms.extend_from_slice(product.times_monomial(&monomial.over(&whole)).terms());
}
