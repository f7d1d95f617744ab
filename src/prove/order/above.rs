//! Upper bounds by sums of monomials. A term may have several, as `min(a, b)` has.

use super::dominance::{Ceiling, Dominance, Estimator};
use super::monomial::{Monomial, sum_term};
use crate::kernel::{Op, Term, Theorem};
use crate::prove::rewrite::{literal, tidy};
use crate::prove::rule::Named;

pub(super) const MOST_ALTERNATIVES: usize = 12;
const LARGEST_WHOLE_POWER: i64 = 8;

impl Estimator {
    pub fn above(&self, term: &Term) -> Vec<Ceiling> {
        if !self.varies(term) {
            let constant = self.by(Named::OrderOfConstant, &[], &[term]);
            return constant
                .map(|dominance| Ceiling { sum: vec![Monomial::default()], dominance })
                .into_iter()
                .collect();
        }
        let mut found = self.above_by_structure(term);
        if found.is_empty() {
            found = self.above_by_facts(term);
            found.extend(self.as_atom(term));
        } else if self.in_rate(term) && !is_multiplicative(term) {
            found.splice(0..0, self.as_atom(term));
        }
        let mut distinct: Vec<Ceiling> = Vec::new();
        for ceiling in found {
            if distinct.len() < MOST_ALTERNATIVES && distinct.iter().all(|known| known.sum != ceiling.sum) {
                distinct.push(ceiling);
            }
        }
        distinct
    }

    fn as_atom(&self, term: &Term) -> Option<Ceiling> {
        let dominance = self.itself(term).or_else(|| self.directly(term, &term.unary(Op::Abs)))?;
        Some(Ceiling { sum: vec![Monomial::atom(dominance.rate())], dominance })
    }

    fn above_by_structure(&self, term: &Term) -> Vec<Ceiling> {
        if let Ok(unfolding) = Theorem::unfold(term) {
            let body = self.above(&term.unfolded().unwrap_or_else(|| term.clone()));
            return mapped(body, |dominance| self.of_equal(dominance, &unfolding));
        }
        let one = Term::num(1);
        let equal = |other: Term| self.above_equal(term, &other);
        let Some((op, parts)) = term.as_op() else { return Vec::new() };
        match (op, parts) {
            (Op::Add | Op::Mul, [first, rest @ ..]) if rest.len() > 1 => equal(first.binary(op, &Term::op(op, rest))),
            (Op::Add, [left, right]) => self.above_both(Named::OrderOfSum, left, right, &[]),
            (Op::Max, [left, right]) => self.above_both(Named::OrderOfMax, left, right, &[]),
            (Op::If, [test, left, right]) => self.above_both(Named::OrderOfBranches, left, right, &[test]),
            (Op::Min, [left, right]) => {
                let one_side = |(lemma, kept, other)| mapped(self.above(kept), |d| self.by(lemma, &[d], &[other]));
                let sides = [(Named::OrderOfMinLeft, left, right), (Named::OrderOfMinRight, right, left)];
                let found: Vec<Ceiling> = sides.into_iter().flat_map(one_side).collect();
                if found.is_empty() { self.above_both(Named::OrderOfMin, left, right, &[]) } else { found }
            }
            (Op::Mul, [left, right]) => self.pairs(left, right, |a, b| {
                let products = a.sum.iter().flat_map(|a| b.sum.iter().map(|b| a.times(b)));
                self.ceiling(&self.by(Named::OrderOfProduct, &[&a.dominance, &b.dominance], &[])?, products.collect())
            }),
            (Op::Neg, [inner]) => equal(&Term::num(-1) * inner),
            (Op::Abs, [inner]) => mapped(self.above(inner), |d| self.by(Named::OrderOfAbs, &[d], &[])),
            (Op::Ceil, [inner]) => self.above_plus_one(Named::OrderOfCeil, inner),
            (Op::Floor, [inner]) => self.above_plus_one(Named::OrderOfFloor, inner),
            (Op::Div, [above, below]) if *above == one => self.above_reciprocal(below),
            (Op::Div, [above, below]) => equal(above * &(&one / below)),
            (Op::Sqrt, [inner]) => equal(inner.binary(Op::Pow, &tidy(&(&one / &Term::num(2))))),
            (Op::Pow, [base, exponent]) if !self.varies(exponent) => self.above_power(term, base, exponent),
            (Op::Pow, [base, exponent]) => self.split_power(base, exponent).map_or_else(Vec::new, equal),
            (Op::Log2, [inner]) => equal(&inner.unary(Op::Log) / &Term::num(2).unary(Op::Log)),
            (Op::Log, [inner]) => self.above_logarithm(term, inner),
            _ => Vec::new(),
        }
    }

    /// A quantity that the rate does not mention, through a filter or a fact that bounds it by larger terms.
    fn above_by_facts(&self, term: &Term) -> Vec<Ceiling> {
        let bound = |fact: &Theorem| match fact.conclusion().as_op()? {
            (Op::Le | Op::Lt | Op::Eq, [left, right])
                if left == term || left.arguments(Op::Abs) == Some(std::slice::from_ref(term)) =>
            {
                (right.size() > term.size() && !right.contains(term)).then(|| right.clone())
            }
            _ => None,
        };
        let bounds = self.context.facts().filter_map(bound).filter(|_| !self.in_rate(term));
        let through = |bound: Term| {
            let Some(link) = self.directly(term, &bound) else { return Vec::new() };
            mapped(self.nested(|| self.above(&bound)), |dominance| self.chained(&link, dominance))
        };
        bounds.flat_map(through).collect()
    }

    fn above_equal(&self, term: &Term, other: &Term) -> Vec<Ceiling> {
        let Some(equation) = self.prove(&term.equals(other)) else { return Vec::new() };
        mapped(self.above(other), |dominance| self.of_equal(dominance, &equation))
    }

    fn pairs(&self, left: &Term, right: &Term, join: impl Fn(&Ceiling, &Ceiling) -> Option<Ceiling>) -> Vec<Ceiling> {
        let (left, right) = (self.above(left), self.above(right));
        let pairs = left.iter().flat_map(|a| right.iter().map(move |b| (a, b)));
        pairs.filter_map(|(a, b)| join(a, b)).take(2 * MOST_ALTERNATIVES).collect()
    }

    /// By a lemma whose rate is the sum of the two rates.
    fn above_both(&self, lemma: Named, left: &Term, right: &Term, values: &[&Term]) -> Vec<Ceiling> {
        self.pairs(left, right, |a, b| {
            self.ceiling(&self.by(lemma, &[&a.dominance, &b.dominance], values)?, [a.sum.as_slice(), &b.sum].concat())
        })
    }

    fn above_plus_one(&self, lemma: Named, inner: &Term) -> Vec<Ceiling> {
        let rounded = |Ceiling { mut sum, dominance }| {
            sum.push(Monomial::default());
            self.ceiling(&self.by(lemma, &[&dominance], &[])?, sum)
        };
        self.above(inner).into_iter().filter_map(rounded).collect()
    }

    fn above_reciprocal(&self, divisor: &Term) -> Vec<Ceiling> {
        let floors = self.below(divisor).into_iter();
        let inverted = floors.filter_map(|floor| {
            let sum = vec![Monomial::default().over(&floor.monomial)];
            self.ceiling(&self.by(Named::OrderOfReciprocal, &[&floor.dominance], &[])?, sum)
        });
        inverted.collect()
    }

    fn above_power(&self, term: &Term, base: &Term, exponent: &Term) -> Vec<Ceiling> {
        let opposite = tidy(&exponent.unary(Op::Neg));
        if self.is_positive(&opposite) {
            return self.above_equal(term, &(&Term::num(1) / &base.binary(Op::Pow, &opposite)));
        }
        let raised = |ceiling: Ceiling| {
            let power = self.by(Named::OrderOfPower, &[&ceiling.dominance], &[exponent])?;
            let sum = ceiling.sum.iter().map(|monomial| monomial.raised(exponent)).collect();
            self.ceiling(&self.chained(&power, &self.power_of_sum(&ceiling.sum, exponent)?)?, sum)
        };
        let found: Vec<Ceiling> = self.above(base).into_iter().filter_map(raised).collect();
        match literal(exponent).and_then(|value| value.to_i64()) {
            Some(count @ 0..=LARGEST_WHOLE_POWER) if found.is_empty() => {
                self.above_equal(term, &Term::join(Op::Mul, vec![base.clone(); count as usize]))
            }
            // With an exponent of unknown sign, a power of an atom is still a monomial.
            _ if found.is_empty() => {
                let monomial = Monomial::atom(base).raised(exponent);
                self.itself(term).and_then(|dominance| self.ceiling(&dominance, vec![monomial])).into_iter().collect()
            }
            _ => found,
        }
    }

    /// A power whose exponent varies, as a product of fixed powers of simpler ones: `x^(2*d + 2)` is `(x^d)^2*x^2`.
    pub(super) fn split_power(&self, base: &Term, exponent: &Term) -> Option<Term> {
        let power = |base: &Term, exponent: &Term| base.binary(Op::Pow, exponent);
        let product = |factors: Vec<Term>| Some(Term::join(Op::Mul, factors));
        match (base.as_op(), exponent.as_op()) {
            (Some((Op::Mul, factors)), _) => product(factors.iter().map(|factor| power(factor, exponent)).collect()),
            (Some((Op::Div, [above, below])), _) => Some(&power(above, exponent) / &power(below, exponent)),
            (_, Some((Op::Add, parts))) => product(parts.iter().map(|part| power(base, part)).collect()),
            (_, Some((Op::Neg, [inner]))) => Some(&Term::num(1) / &power(base, inner)),
            (_, Some((Op::Mul, factors))) if !factors.iter().all(|factor| self.varies(factor)) => {
                let (varying, fixed) = factors.iter().cloned().partition(|factor| self.varies(factor));
                Some(power(&power(base, &product(varying)?), &product(fixed)?))
            }
            _ => None,
        }
    }

    /// `(a + b + …)^p` by `a^p + b^p + …`.
    fn power_of_sum(&self, sum: &[Monomial], exponent: &Term) -> Option<Dominance> {
        let (first, rest) = sum.split_first()?;
        if rest.is_empty() {
            return self.itself(&first.term().binary(Op::Pow, exponent));
        }
        let split = self.by(Named::OrderOfPowerOfSum, &[], &[&first.term(), &sum_term(rest), exponent])?;
        let parts = [self.power_of_sum(&sum[..1], exponent)?, self.power_of_sum(rest, exponent)?];
        self.chained(&split, &self.by(Named::OrderOfSum, &[&parts[0], &parts[1]], &[])?)
    }

    fn above_logarithm(&self, term: &Term, inner: &Term) -> Vec<Ceiling> {
        let log = |term: &Term| term.unary(Op::Log);
        if inner.as_var().is_some() {
            let rate = self.logarithm.clone().unwrap_or_else(|| term.unary(Op::Abs));
            let found =
                self.directly(term, &rate).map(|dominance| Ceiling { sum: vec![Monomial::atom(&rate)], dominance });
            return found.into_iter().collect();
        }
        let split = match inner.as_op() {
            Some((Op::Mul, factors)) if factors.iter().all(|factor| self.is_positive(factor)) => {
                Some(Term::op(Op::Add, factors.iter().map(log).collect::<Vec<_>>()))
            }
            Some((Op::Div, [above, below])) if self.is_positive(above) => Some(&log(above) - &log(below)),
            Some((Op::Pow, [base, exponent])) if self.is_positive(base) => Some(exponent * &log(base)),
            Some((Op::Sqrt, [base])) => Some(&log(base) / &Term::num(2)),
            Some((Op::Exp, [exponent])) => Some(exponent.clone()),
            _ => None,
        };
        let found = split.map_or_else(Vec::new, |split| self.above_equal(term, &split));
        if found.is_empty() { self.nested(|| self.logarithm_between(inner)) } else { found }
    }

    /// The logarithm of a term that lies between a monomial and a sum of them.
    fn logarithm_between(&self, inner: &Term) -> Vec<Ceiling> {
        let whole = Monomial::atom(inner);
        let floors = self.below(inner);
        let Some(floor) =
            floors.iter().filter(|floor| floor.monomial != whole).min_by_key(|floor| floor.monomial.term())
        else {
            return Vec::new();
        };
        let between = |ceiling: Ceiling| {
            let dominance = self.by(Named::OrderOfLog, &[&ceiling.dominance, &floor.dominance], &[])?;
            let (upper, lower) =
                (self.log_of_sum(&ceiling.sum)?, self.log_of_sum(std::slice::from_ref(&floor.monomial))?);
            self.through_two_logarithms(&dominance, &upper, &lower)
        };
        self.above(inner).into_iter().filter(|ceiling| !ceiling.sum.contains(&whole)).filter_map(between).collect()
    }

    fn log_of_sum(&self, sum: &[Monomial]) -> Option<Ceiling> {
        let (first, rest) = sum.split_first()?;
        if !rest.is_empty() {
            let dominance = self.by(Named::OrderOfLogOfSum, &[], &[&first.term(), &sum_term(rest)])?;
            return self.through_two_logarithms(&dominance, &self.log_of_sum(&sum[..1])?, &self.log_of_sum(rest)?);
        }
        let parts = first.powers().map(|(atom, exponent)| exponent * &atom.unary(Op::Log));
        let expanded = Term::join(Op::Add, parts.collect());
        let small = |(atom, _): (&Term, &Term)| self.logarithm.as_ref() == Some(atom);
        if first.powers().count() == 1 && first.powers().all(small) {
            // The logarithm of the logarithm is covered by one more power of it.
            let logarithm = self.logarithm.as_ref()?;
            let dominance = self.by(Named::OrderOfLogOfLarge, &[], &[logarithm])?;
            let exponent = first.exponent(logarithm)?;
            let scaled = self.by(
                Named::OrderOfProduct,
                &[&self.by(Named::OrderOfConstant, &[], &[exponent])?, &dominance],
                &[],
            )?;
            let dominance = self.under(&self.of(&scaled, &first.term().unary(Op::Log))?, 1, logarithm)?;
            return Some(Ceiling { sum: vec![Monomial::atom(logarithm)], dominance });
        }
        self.above_equal(&first.term().unary(Op::Log), &expanded).into_iter().next()
    }

    /// Continues a dominance by `1 + abs(a) + abs(b)` with ceilings of `a` and `b`.
    fn through_two_logarithms(&self, dominance: &Dominance, a: &Ceiling, b: &Ceiling) -> Option<Ceiling> {
        let rest = self.by(Named::OrderOfOneAndTwo, &[&a.dominance, &b.dominance], &[])?;
        self.ceiling(&self.chained(dominance, &rest)?, [&[Monomial::default()], a.sum.as_slice(), &b.sum].concat())
    }
}

/// Such a term is a monomial in its parts, so nothing is lost by taking it apart.
pub(super) fn is_multiplicative(term: &Term) -> bool {
    matches!(term.as_op(), Some((Op::Mul | Op::Div | Op::Pow | Op::Sqrt, _)))
}

/// The same sums, for another size.
fn mapped(ceilings: Vec<Ceiling>, change: impl Fn(&Dominance) -> Option<Dominance>) -> Vec<Ceiling> {
    ceilings
        .into_iter()
        .filter_map(|Ceiling { sum, dominance }| Some(Ceiling { sum, dominance: change(&dominance)? }))
        .collect()
}
