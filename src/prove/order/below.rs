//! Lower bounds of a non-negative term by monomials. A sum has one for each of its summands.

use super::above::{MOST_ALTERNATIVES, is_multiplicative};
use super::dominance::{Dominance, Estimator, Floor};
use super::monomial::Monomial;
use crate::kernel::{Op, Term, Theorem};
use crate::prove::rewrite::tidy;
use crate::prove::rule::Named;

impl Estimator {
    pub fn below(&self, term: &Term) -> Vec<Floor> {
        if !self.varies(term) {
            let constant = self.by(Named::OrderOfOne, &[], &[term]);
            return constant.map(|dominance| Floor { monomial: Monomial::default(), dominance }).into_iter().collect();
        }
        let mut found = self.below_by_structure(term);
        if found.is_empty() || self.is_shared(term) && !is_multiplicative(term) || term.is(Op::Log) {
            found.extend(self.itself(term).map(|dominance| Floor { monomial: Monomial::atom(term), dominance }));
        }
        found.truncate(2 * MOST_ALTERNATIVES);
        found
    }

    fn below_by_structure(&self, term: &Term) -> Vec<Floor> {
        if let Some(body) = term.unfolded() {
            let folded = |floor: Floor| {
                let dominance = self.under_equal(&floor.dominance, &Theorem::unfold(term).ok()?)?;
                Some(Floor { dominance, ..floor })
            };
            return self.below(&body).into_iter().filter_map(folded).collect();
        }
        let one = Term::num(1);
        let equal = |other: Term| self.below_through(&other, self.itself(term).and_then(|link| self.of(&link, &other)));
        let smaller = |part: &Term| self.below_through(part, self.loosely(part, term));
        let Some((op, parts)) = term.as_op() else { return Vec::new() };
        match (op, parts) {
            (Op::Mul, [first, rest @ ..]) if rest.len() > 1 => equal(first * &Term::op(op, rest)),
            (Op::Mul, [left, right]) => {
                let (left, right) = (self.below(left), self.below(right));
                let product = |(a, b): (&Floor, &Floor)| {
                    let dominance = self.by(Named::OrderOfProduct, &[&a.dominance, &b.dominance], &[])?;
                    self.floor(&dominance, a.monomial.times(&b.monomial), term)
                };
                left.iter().flat_map(|a| right.iter().map(move |b| (a, b))).filter_map(product).collect()
            }
            (Op::Add | Op::Max | Op::Min | Op::Ceil | Op::Floor | Op::Abs, _) => {
                parts.iter().flat_map(smaller).collect()
            }
            (Op::Div, [above, below]) if *above == one => self.below_reciprocal(term, below),
            (Op::Div, [above, below]) => equal(above * &(&one / below)),
            (Op::Sqrt, [inner]) => equal(inner.binary(Op::Pow, &tidy(&(&one / &Term::num(2))))),
            (Op::Pow, [base, exponent]) if !self.varies(exponent) => self.below_power(term, base, exponent),
            (Op::Pow, [base, exponent]) => self.split_power(base, exponent).map_or_else(Vec::new, equal),
            (Op::Log2, [inner]) => equal(&inner.unary(Op::Log) / &Term::num(2).unary(Op::Log)),
            (Op::Log, [inner]) => {
                let logarithms = inner.vars().into_iter().filter(|variable| self.varying.contains(variable));
                let floor =
                    |atom: Term| Some(Floor { dominance: self.loosely(&atom, term)?, monomial: Monomial::atom(&atom) });
                logarithms.filter_map(|variable| floor(variable.term().unary(Op::Log).unary(Op::Abs))).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The floors of `part`, continued by the dominance of `part` by a larger term.
    fn below_through(&self, part: &Term, link: Option<Dominance>) -> Vec<Floor> {
        let Some(link) = link else { return Vec::new() };
        let continued = |floor: Floor| Some(Floor { dominance: self.chained(&floor.dominance, &link)?, ..floor });
        self.below(part).into_iter().filter_map(continued).collect()
    }

    fn below_reciprocal(&self, term: &Term, divisor: &Term) -> Vec<Floor> {
        let inverted = |ceiling| {
            let (monomial, dominance) = self.leading(&ceiling)?;
            self.floor(
                &self.by(Named::OrderOfReciprocal, &[&dominance], &[])?,
                Monomial::default().over(&monomial),
                term,
            )
        };
        self.above(divisor).into_iter().filter_map(inverted).collect()
    }

    fn below_power(&self, term: &Term, base: &Term, exponent: &Term) -> Vec<Floor> {
        let opposite = tidy(&exponent.unary(Op::Neg));
        if self.is_positive(&opposite) {
            let other = &Term::num(1) / &base.binary(Op::Pow, &opposite);
            return self.below_through(&other, self.itself(term).and_then(|link| self.of(&link, &other)));
        }
        if !self.is_nonnegative(exponent) {
            let monomial = Monomial::atom(base).raised(exponent);
            return self
                .itself(term)
                .and_then(|dominance| self.floor(&dominance, monomial, term))
                .into_iter()
                .collect();
        }
        let raised = |floor: Floor| {
            self.floor(
                &self.by(Named::OrderOfPower, &[&floor.dominance], &[exponent])?,
                floor.monomial.raised(exponent),
                term,
            )
        };
        self.below(base).into_iter().filter_map(raised).collect()
    }
}
