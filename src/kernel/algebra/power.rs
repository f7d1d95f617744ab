//! The laws of powers, exponentials and logarithms, each used only with the signs that it needs.

use super::fractions::partial_fractions;
use super::normal::Product;
use super::{Atom, Kind, Monomial, Normal, Oracle, Poly};
use crate::kernel::theorem::Basis;
use crate::kernel::{Op, Term};
use crate::number::Rational;

#[derive(Clone, Copy, Default)]
struct Sign {
    nonnegative: bool,
    nonpositive: bool,
    nonzero: bool,
}

/// Asks the oracle, and collects the hypotheses of its answers.
pub(super) struct Signs<'a> {
    pub oracle: &'a dyn Oracle,
    pub basis: Basis,
}

impl Signs<'_> {
    fn of_term(&mut self, term: &Term) -> Sign {
        let Some(theorem) = self.oracle.sign(term) else {
            return Sign::default();
        };
        self.basis = self.basis.and(&theorem.basis);
        let is_zero = |side: &Term| side.as_num().is_some_and(Rational::is_zero);
        match theorem.conclusion.as_op() {
            Some((op @ (Op::Lt | Op::Le), [a, b])) => {
                let (nonnegative, nonpositive) = (is_zero(a) && b == term, a == term && is_zero(b));
                Sign { nonnegative, nonpositive, nonzero: op == Op::Lt && (nonnegative || nonpositive) }
            }
            Some((Op::Not, [equation])) => Sign { nonzero: *equation == term.equals(&Term::num(0)), ..Sign::default() },
            _ => Sign::default(),
        }
    }

    /// The sign of an atom, given that its power to `exponent` is defined.
    fn of_factor(&mut self, atom: &Atom, exponent: &Rational) -> Sign {
        let implied = Sign { nonnegative: !exponent.is_integer(), nonpositive: false, nonzero: exponent.is_negative() };
        if matches!(atom.kind(), Kind::Prime(_) | Kind::Exp(_)) || (implied.nonnegative && implied.nonzero) {
            return Sign { nonnegative: true, nonpositive: false, nonzero: true };
        }
        let told = self.of_term(atom.term());
        let nonnegative = implied.nonnegative || told.nonnegative;
        Sign { nonnegative, nonpositive: told.nonpositive && !nonnegative, nonzero: implied.nonzero || told.nonzero }
    }

    /// `base^exponent`, if it is known to be defined.
    pub fn power(&mut self, base: &Normal, exponent: &Rational) -> Option<Product> {
        let (monomial, number) = base.product();
        if exponent.is_zero() || number.is_zero() {
            return (!exponent.is_negative()).then(|| (Monomial::default(), i64::from(exponent.is_zero()).into()));
        }
        let (monomial, number) = match (exponent.is_integer(), exponent.is_negative()) {
            (true, false) => (monomial, number),
            (true, true) => self.nonzero_factors(base)?,
            (false, strict) => self.nonnegative_factors(base, strict)?,
        };
        let monomial = monomial.pow(exponent);
        Some(match exponent.to_i64().and_then(|power| number.checked_pow(power)) {
            Some(value) => (monomial, value),
            None if number.is_positive() => (monomial.times(&primes(&number).pow(exponent)), Rational::ONE),
            None => (monomial.times(&primes(&-number).pow(exponent)), minus_one_to(exponent)),
        })
    }

    /// `log(base)`, if the base is known to be positive.
    pub fn log(&mut self, base: &Normal) -> Option<Poly> {
        let (monomial, number) = self.nonnegative_factors(base, true)?;
        let all = monomial.times(&primes(&number));
        Some(Poly::sum(all.factors().iter().map(|(atom, exponent)| match atom.kind() {
            Kind::Exp(argument) => (argument.clone(), exponent.clone()),
            _ => (Monomial::power(&Atom::log(atom.clone()), Rational::ONE), exponent.clone()),
        })))
    }

    /// The base as a product of non-zero atoms. A group that is known to be negative is turned round.
    fn nonzero_factors(&mut self, base: &Normal) -> Option<Product> {
        let (mut product, mut nonzero) = (base.product(), true);
        for (atom, exponent) in product.0.clone().factors() {
            let sign = self.of_factor(atom, exponent);
            nonzero &= sign.nonzero;
            if sign.nonpositive && atom.as_group().is_some() {
                product = turned(product, atom, &opposite(atom));
            }
        }
        (nonzero || self.of_term(base.term()).nonzero).then_some(product)
    }

    /// The base as a positive number times a product of non-negative atoms, or if `strict` of positive ones.
    fn nonnegative_factors(&mut self, base: &Normal, strict: bool) -> Option<Product> {
        let mut product = base.product();
        let (mut positive, mut all_signed) = (Monomial::default(), true);
        for (atom, exponent) in product.0.clone().factors() {
            let sign = self.of_factor(atom, exponent);
            let signed = sign.nonnegative || sign.nonpositive;
            let upright = if sign.nonpositive { opposite(atom) } else { atom.clone() };
            if sign.nonpositive {
                product = turned(product, atom, &upright);
            }
            if signed && sign.nonzero {
                positive = positive.times(&Monomial::power(&upright, exponent.clone()));
            }
            all_signed &= signed && (sign.nonzero || !strict);
        }
        if all_signed && product.1.is_positive() {
            return Some(product);
        }
        // The other factors have the sign of the whole, taken together.
        let whole = self.of_term(base.term());
        let rest = Poly::monomial(product.0.over(&positive), i64::from(product.1.signum()).into());
        let usable = whole.nonnegative && (whole.nonzero || !strict) && rest.as_constant().is_none();
        usable.then(|| (positive.times(&Monomial::power(&Atom::group(rest), Rational::ONE)), product.1.abs()))
    }
}

/// `exp(argument)`, as one factor for each term of the argument.
pub(super) fn exp(argument: &Poly) -> Product {
    let factor = |(monomial, value): &Product| match monomial.as_atom().map(Atom::kind) {
        Some(Kind::Log(base)) => Monomial::power(base, value.clone()),
        _ => Monomial::power(&Atom::exp(monomial.clone()), value.clone()),
    };
    (Monomial::product(partial_fractions(argument).terms().iter().map(factor).collect()), Rational::ONE)
}

fn primes(positive: &Rational) -> Monomial {
    let factors =
        positive.factors().into_iter().map(|(prime, power)| Monomial::power(&Atom::prime(prime), power.into()));
    Monomial::product(factors.collect())
}

fn minus_one_to(integer: &Rational) -> Rational {
    if (integer / Rational::from(2)).is_integer() { Rational::ONE } else { -Rational::ONE }
}

fn opposite(atom: &Atom) -> Atom {
    Atom::group(atom.as_group().cloned().unwrap_or_else(|| Poly::atom(atom)).negated())
}

/// The same product with `opposite`, which is minus `atom`, in its place. The exponent must be an integer.
pub(super) fn turned((monomial, number): Product, atom: &Atom, opposite: &Atom) -> Product {
    let exponent = monomial.exponent(atom);
    if !exponent.is_integer() {
        return (monomial, number);
    }
    let without = monomial.over(&Monomial::power(atom, exponent.clone()));
    (without.times(&Monomial::power(opposite, exponent.clone())), number * minus_one_to(&exponent))
}
