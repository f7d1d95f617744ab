//! Guesses where a polynomial vanishes, as a value for one unknown. Nothing here is proved.

use super::factor::factorise;
use super::state::State;
use crate::kernel::{Atom, Kind, Monomial, Op, Poly, Term};
use crate::number::Rational;

impl State {
    /// The normal form of a term, unless it has an opaque atom that is not in `known`: then a sign was missing.
    pub fn transparent(&self, term: &Term, known: &Poly) -> Option<Poly> {
        let poly = self.poly(term);
        let is_stuck = |atom: &Atom| {
            let op = atom.term().as_op().map(|(op, _)| op);
            atom.is_opaque() && matches!(op, Some(Op::Pow | Op::Log | Op::Sqrt | Op::Div)) && !known.depends_on(atom)
        };
        (!poly.nested_atoms().iter().any(is_stuck)).then_some(poly)
    }

    /// Values of `unknown`, free of it, at which `poly` is zero.
    pub fn zeros(&self, poly: &Poly, unknown: &Atom) -> Vec<Poly> {
        let direct = self.invert(poly, unknown, 4);
        if direct.is_some() || poly.len() > 40 {
            return direct.into_iter().collect();
        }
        let (_, factors) = factorise(poly);
        let roots = |factor: &Poly| {
            self.invert(factor, unknown, 4).map_or_else(|| self.quadratic_roots(factor, unknown), |root| vec![root])
        };
        factors.iter().flat_map(roots).collect()
    }

    /// Peels functions off the unknown, where it occurs in one place.
    fn invert(&self, poly: &Poly, unknown: &Atom, depth: u32) -> Option<Poly> {
        let groups = poly.group_by(|atom| atom.depends_on(unknown));
        let again = |term: Term| self.invert(&self.transparent(&term, poly)?, unknown, depth.checked_sub(1)?);
        let (_, slope) = groups.iter().find(|(key, _)| !key.is_one())?;
        if groups.iter().all(|(key, _)| key.is_one() || key.as_atom().is_some_and(Atom::is_log)) {
            let proportional =
                groups.iter().all(|(key, other)| key.is_one() || super::methods::ratio(other, slope).is_some());
            self.guess_sign(slope).filter(|_| proportional)?;
            return again(&(&poly.term() / &slope.term()).unary(Op::Exp) - &Term::num(1));
        }
        let (monomial, value) = match groups.as_slice() {
            [(key, _)] => return key.as_atom().filter(|atom| *atom == unknown).map(|_| Poly::default()),
            [(a, top), (b, bottom)] => (a.over(b), self.transparent(&(&bottom.negated().term() / &top.term()), poly)?),
            _ => return None,
        };
        let root = |exponent: &Rational| {
            let usable = exponent.abs().is_one() || self.guess_sign(&value) == Some(1);
            usable.then(|| value.term().binary(Op::Pow, &Term::num(exponent.recip())))
        };
        match monomial.factors() {
            [(atom, exponent)] if atom == unknown => {
                self.transparent(&root(exponent)?, poly).filter(|zero| !zero.term().contains(unknown.term()))
            }
            [(atom, exponent)] if matches!(atom.kind(), Kind::Group(_) | Kind::Log(_)) => {
                again(atom.term() - &root(exponent)?)
            }
            _ if self.guess_sign(&value) == Some(1) => {
                again(&monomial.term().unary(Op::Log) - &value.term().unary(Op::Log))
            }
            _ => None,
        }
    }

    fn quadratic_roots(&self, poly: &Poly, unknown: &Atom) -> Vec<Poly> {
        let Some((step, [a, b, c])) = quadratic(poly, unknown).filter(|_| !poly.nests(unknown) && poly.len() <= 8)
        else {
            return Vec::new();
        };
        let discriminant = b.times(&b).minus(&a.times(&c).scaled(&4.into()));
        if self.guess_sign(&discriminant) != Some(1) {
            return Vec::new();
        }
        let root = |direction: i64| {
            let top = &(&Term::num(direction) * &discriminant.term().unary(Op::Sqrt)) - &b.term();
            let value = self.transparent(&(&top / &a.scaled(&2.into()).term()), poly)?;
            self.invert(&Poly::of_monomial(&Monomial::power(unknown, step.clone())).minus(&value), unknown, 1)
        };
        [1, -1].into_iter().filter_map(root).collect()
    }
}

/// `(q, [a, b, c])` if `poly` is `a*y^2 + b*y + c` in `y = atom^q`, with `a` and `b` not zero.
pub fn quadratic(poly: &Poly, atom: &Atom) -> Option<(Rational, [Poly; 3])> {
    let mut powers = poly.collect(atom);
    let constant = powers.pop_if(|(exponent, _)| exponent.is_zero()).map_or(Poly::default(), |(_, c)| c);
    match powers.as_slice() {
        [(double, a), (step, b)] if step.is_positive() && *double == step + step => {
            Some((step.clone(), [a.clone(), b.clone(), constant]))
        }
        _ => None,
    }
}
