//! Which terms are integers, and rounding the inequalities between them.

use super::state::State;
use crate::kernel::{Atom, Inequality, Node, Op, Poly, Relation, Sort, Term, Theorem, Var};
use crate::number::Rational;
use crate::prove::derived::symmetry;
use crate::prove::rule::Named;

impl State {
    /// Records `term in int`. If the term is a number, it must be a whole one.
    pub fn file_integer(&self, term: &Term, source: &Theorem) -> Option<Vec<Inequality>> {
        let poly = self.poly(term);
        self.knowledge.borrow_mut().integers.insert(poly.clone(), source.clone());
        let floor = Term::num(poly.as_constant().filter(|value| !value.is_integer())?.floor());
        Some(vec![Inequality::of(&self.apply(Named::IntegerGap, &[floor, term.clone()], &[])?, self).ok()?])
    }

    /// `term in int`.
    pub fn integer(&self, term: &Term) -> Option<Theorem> {
        self.integer_as_written(term).or_else(|| {
            let normal = self.normal(term);
            let known = self.knowledge.borrow().integers.get(normal.poly()).cloned();
            let other = known.or_else(|| self.integer_as_written(&normal.poly().term()))?;
            let equation = normal.equals(&self.normal(other.conclusion().as_in_int()?)).ok()?;
            let var = Var::new(0, "n", Sort::Real);
            symmetry(&equation)?.substitute(&Term::lambda(&var, &var.term().in_int()), &other).ok()
        })
    }

    fn integer_as_written(&self, term: &Term) -> Option<Theorem> {
        if term.as_num().is_some() {
            return Theorem::integer(term, &[]).ok();
        }
        self.literal(&term.in_int()).or_else(|| {
            let Node::Op(op, arguments) = term.node() else {
                return None;
            };
            let lemma = match op {
                Op::Add | Op::Mul | Op::Neg => {
                    let part = |part: &Term| {
                        if part.as_op().is_some() { self.integer_as_written(part) } else { self.integer_leaf(part) }
                    };
                    return Theorem::integer(term, &arguments.iter().map(part).collect::<Option<Vec<_>>>()?).ok();
                }
                Op::Floor => Named::FloorInteger,
                Op::Ceil => Named::CeilInteger,
                Op::Abs => Named::AbsInteger,
                Op::Min => Named::MinInteger,
                Op::Max => Named::MaxInteger,
                Op::Ind => Named::IndInteger,
                _ => return None,
            };
            let of_integers = matches!(op, Op::Floor | Op::Ceil | Op::Ind)
                || arguments.iter().all(|part| self.integer(part).is_some());
            self.apply(Some(lemma).filter(|_| of_integers)?, arguments, &[])
        })
    }

    /// A variable or call may be an integer by an equation, or under another spelling of its arguments.
    fn integer_leaf(&self, term: &Term) -> Option<Theorem> {
        if self.poly(term).term() == *term && !self.knowledge.borrow().integers.contains_key(&self.poly(term)) {
            return self.integer_as_written(term);
        }
        self.integer(term)
    }

    /// A cheap guess that `integer` will succeed on the atom.
    pub fn looks_whole(&self, atom: &Atom) -> bool {
        match atom.term().as_op() {
            Some((Op::Floor | Op::Ceil | Op::Ind, _)) => true,
            Some((Op::Abs | Op::Min | Op::Max | Op::Binom, _)) => self.integer_as_written(atom.term()).is_some(),
            _ => self.knowledge.borrow().integers.contains_key(&Poly::atom(atom)),
        }
    }

    /// `(p, c)` if the polynomial is a positive multiple of `p - c`, where `p` takes only whole values.
    pub fn whole_part(&self, poly: &Poly) -> Option<(Poly, Rational)> {
        let varying = poly.filter(|monomial, _| !monomial.is_one());
        let mut factors = varying.terms().iter().flat_map(|(monomial, _)| monomial.factors());
        let whole =
            factors.all(|(atom, exponent)| exponent.is_integer() && exponent.is_positive() && self.looks_whole(atom));
        let scale = varying.numeric_content().recip();
        (whole && !varying.is_zero()).then(|| (varying.scaled(&scale), -poly.constant_part() * scale))
    }

    /// From `c < p` for a whole `p`: `floor(c) + 1 <= p`. It is `None` where nothing is gained.
    pub fn rounded(&self, fact: &Inequality) -> Option<Inequality> {
        let (whole, limit) = self.whole_part(fact.poly())?;
        if fact.relation() != Relation::Positive && limit.is_integer() {
            return None;
        }
        let scaled = fact
            .scaled(&(&whole.terms()[0].1 / &fact.poly().filter(|monomial, _| !monomial.is_one()).terms()[0].1))
            .ok()?;
        let above_floor = scaled.plus(&Inequality::constant(&(&limit - limit.floor())).ok()?);
        Inequality::of(
            &self.apply(Named::IntegerGap, &[Term::num(limit.floor()), whole.term()], &[&above_floor])?,
            self,
        )
        .ok()
    }
}
