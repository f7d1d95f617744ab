//! Interval arithmetic as a rule, and the closure of the integers.

use super::algebra::{Relation, comparison};
use super::logic::{ensure, ensure_proposition};
use super::theorem::Basis;
use super::{Node, Op, Refusal, Sort, Term, Theorem};
use crate::number::{End, Range, Rational};

/// The theorem that a real term lies in a range.
#[derive(Clone)]
pub struct Bounds {
    term: Term,
    range: Range,
    basis: Basis,
}

impl Bounds {
    /// Bounds the top of a term, given a way to bound its arguments.
    pub fn of(term: &Term, bounds_of: &mut dyn FnMut(&Term) -> Bounds) -> Bounds {
        let mut basis = Basis::default();
        let range = range_of(term, &mut |part| {
            let bounds = bounds_of(part);
            basis = basis.and(&bounds.basis);
            if bounds.term == *part { bounds.range } else { Range::ALL }
        });
        Bounds { term: term.clone(), range, basis }
    }

    pub fn range(&self) -> &Range {
        &self.range
    }

    /// Takes in a comparison of the term with a number.
    pub fn narrowed(&self, fact: &Theorem) -> Result<Bounds, Refusal> {
        let range = self.range.intersect(&self.stated_by(&fact.conclusion)?);
        let basis = if range == self.range { self.basis.clone() } else { self.basis.and(&fact.basis) };
        Ok(Bounds { term: self.term.clone(), range, basis })
    }

    /// A comparison of the term with a number that holds throughout the range.
    pub fn conclude(&self, literal: &Term) -> Result<Theorem, Refusal> {
        ensure_proposition(literal)?;
        ensure(self.range.is_within(&self.stated_by(literal)?), Refusal::Arithmetic)?;
        Ok(self.basis.clone().prove(literal.clone()))
    }

    /// From an empty range: `false`.
    pub fn absurd(&self) -> Result<Theorem, Refusal> {
        ensure(self.range.is_empty(), Refusal::Arithmetic)?;
        Ok(self.basis.clone().prove(Term::truth(false)))
    }

    /// The values of the term for which `literal` holds.
    fn stated_by(&self, literal: &Term) -> Result<Range, Refusal> {
        let (low, high, relation) = comparison(literal).ok_or(Refusal::Shape)?;
        let end = |value: &Rational| Some(End { value: value.clone(), strict: relation == Relation::Positive });
        let other_end = |value: &Rational| end(value).filter(|_| relation == Relation::Zero);
        match (low.as_num(), high.as_num()) {
            (Some(value), _) if *high == self.term => Ok(Range { low: end(value), high: other_end(value) }),
            (_, Some(value)) if *low == self.term => Ok(Range { low: other_end(value), high: end(value) }),
            _ => Err(Refusal::Mismatch),
        }
    }
}

/// The range of the top of a term, from those of its real arguments.
pub fn range_of(term: &Term, range: &mut dyn FnMut(&Term) -> Range) -> Range {
    let (op, arguments) = match term.node() {
        Node::Num(value) => return Range::point(value.clone()),
        Node::Op(op, arguments) if *term.sort() == Sort::Real => (*op, arguments.as_slice()),
        _ => return Range::ALL,
    };
    let number = |value: i64| Range::point(value.into());
    match (op, arguments) {
        (Op::Add, [first, rest @ ..]) => rest.iter().fold(range(first), |sum, part| sum.add(&range(part))),
        (Op::Mul, [first, rest @ ..]) => rest.iter().fold(range(first), |product, part| product.mul(&range(part))),
        (Op::Neg, [a]) => range(a).neg(),
        (Op::Div, [a, b]) => match range(b) {
            divisor if divisor.excludes_zero() => range(a).mul(&divisor.recip()),
            _ => Range::ALL,
        },
        (Op::Pow, [a, b]) => range(a).pow(&range(b)),
        (Op::Sqrt, [a]) => range(a).sqrt(),
        (Op::Exp, [a]) => range(a).exp(),
        (Op::Log, [a]) => range(a).log(),
        (Op::Log2, [a]) => range(a).log().mul(&number(2).log().recip()),
        (Op::Abs, [a]) => range(a).abs(),
        (Op::Min, [a, b]) => range(a).min(&range(b)),
        (Op::Max, [a, b]) => range(a).max(&range(b)),
        (Op::Floor, [a]) => range(a).floor(),
        (Op::Ceil, [a]) => range(a).ceil(),
        (Op::Sin, [a]) => range(a).sin(),
        (Op::Cos, [a]) => range(a).cos(),
        (Op::Pi, _) => Range::pi(),
        (Op::Euler, _) => number(1).exp(),
        (Op::Ind, _) => number(0).hull(&number(1)),
        (Op::If, [_, a, b]) => range(a).hull(&range(b)),
        _ => Range::ALL,
    }
}

impl Theorem {
    /// `term in int`, for a whole number, or for a sum, product or negation from `part in int` for each part.
    pub fn integer(term: &Term, parts: &[Theorem]) -> Result<Theorem, Refusal> {
        match term.node() {
            Node::Num(value) => ensure(value.is_integer(), Refusal::Arithmetic)?,
            Node::Op(Op::Add | Op::Mul | Op::Neg, arguments) => {
                let proved = parts.iter().map(|part| part.conclusion.as_in_int());
                ensure(proved.eq(arguments.iter().map(Some)), Refusal::Mismatch)?;
            }
            _ => return Err(Refusal::Shape),
        }
        Ok(Basis::of(parts).prove(term.in_int()))
    }
}
