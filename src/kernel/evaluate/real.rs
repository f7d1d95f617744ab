//! Arithmetic on single real numbers: exact where rational, and otherwise kept as a term.

use std::cmp::Ordering::{Equal, Greater, Less};

use super::Evaluator;
use crate::kernel::{Op, Term};
use crate::number::Rational;

/// Longer rational results are kept as terms, because exact arithmetic on them is slow.
const EXACT_BITS: u64 = 1 << 14;

/// Deeper terms are given up, to save the stack.
const MAX_NESTING: u32 = 200;

#[derive(Clone, Debug)]
pub enum Real {
    Exact(Rational),
    Inexact(Expression),
}

/// An arithmetic term without variables, in which every operation is inside its domain.
#[derive(Clone, Debug)]
pub struct Expression {
    term: Term,
    nesting: u32,
}

impl Real {
    pub fn term(&self) -> Term {
        match self {
            Real::Exact(number) => Term::num(number.clone()),
            Real::Inexact(expression) => expression.term.clone(),
        }
    }

    pub fn exact(&self) -> Option<&Rational> {
        match self {
            Real::Exact(number) => Some(number),
            Real::Inexact(_) => None,
        }
    }

    pub(super) fn is_exactly(&self, value: i64) -> bool {
        self.exact().and_then(Rational::to_i64) == Some(value)
    }

    fn integer(value: i64) -> Real {
        Real::Exact(value.into())
    }

    /// The caller has checked the operator's domain.
    fn symbolic(op: Op, arguments: &[Real]) -> Option<Real> {
        let nesting = |part: &Real| if let Real::Inexact(inner) = part { inner.nesting } else { 0 };
        let nesting = 1 + arguments.iter().map(nesting).max().unwrap_or(0);
        let term = Term::op(op, arguments.iter().map(Real::term).collect::<Vec<_>>());
        (nesting <= MAX_NESTING).then_some(Real::Inexact(Expression { term, nesting }))
    }

    fn negated(&self) -> Option<Real> {
        self.exact().map(|number| Real::Exact(-number)).or_else(|| Real::symbolic(Op::Neg, std::slice::from_ref(self)))
    }
}

impl Evaluator<'_> {
    /// `None` outside the operator's domain.
    pub(super) fn arithmetic(&mut self, op: Op, arguments: &[Real]) -> Option<Real> {
        match (op, arguments) {
            (Op::Add | Op::Mul, _) => self.combine(op, arguments),
            (Op::Neg, [a]) => a.negated(),
            (Op::Div, [a, b]) => {
                let reciprocal = self.power(b, &Real::integer(-1))?;
                match reciprocal {
                    Real::Inexact(_) if !a.is_exactly(0) => Real::symbolic(op, arguments),
                    _ => self.combine(Op::Mul, &[a.clone(), reciprocal]),
                }
            }
            (Op::Pow, [base, exponent]) => self.power(base, exponent),
            (Op::Sqrt, [a]) => self.power(a, &Real::Exact(Rational::new(1, 2))),
            (Op::Exp | Op::Cos, [a]) if a.is_exactly(0) => Some(Real::integer(1)),
            (Op::Sin, [a]) if a.is_exactly(0) => Some(Real::integer(0)),
            (Op::Log | Op::Log2, [a]) => self.logarithm(op, a),
            (Op::Abs, [a]) => match self.sign(a) {
                Some(Less) => a.negated(),
                Some(_) => Some(a.clone()),
                None => Real::symbolic(op, arguments),
            },
            (Op::Min | Op::Max, [a, b]) => match self.compare(a, b) {
                Some(order) => Some(if order.is_lt() == (op == Op::Min) { a } else { b }.clone()),
                None => Real::symbolic(op, arguments),
            },
            (Op::Floor, [a]) => self.floor(a).map(Real::Exact).or_else(|| Real::symbolic(op, arguments)),
            (Op::Ceil, [a]) => self.arithmetic(Op::Floor, &[a.negated()?])?.negated(),
            (Op::Sin | Op::Cos, [a]) => self.special_angle(op, a).or_else(|| Real::symbolic(op, arguments)),
            (Op::Binom, [n, k]) => {
                let count = self.rational(n)?.binomial(&self.rational(k)?)?;
                self.spend(count.bits() + count.bits().pow(2) / 2000)?;
                Some(Real::Exact(count))
            }
            (Op::Exp | Op::Pi | Op::Euler, _) => Real::symbolic(op, arguments),
            _ => None,
        }
    }

    /// Charges for an exact operation on a number of this size.
    fn spend_on(&mut self, number: &Rational) -> Option<()> {
        let words = number.bits() / 64;
        self.spend(1 + 30 * words + words * words)
    }

    /// A sum or a product, with its rational parts folded.
    fn combine(&mut self, op: Op, parts: &[Real]) -> Option<Real> {
        let neutral = Rational::from(i64::from(op == Op::Mul));
        let (mut folded, mut rest) = (neutral.clone(), Vec::new());
        for part in parts {
            match part.exact() {
                Some(number) if folded == neutral => folded = number.clone(),
                Some(number) if folded.bits().max(number.bits()) <= 4 * EXACT_BITS => {
                    folded = if op == Op::Mul { folded * number } else { folded + number };
                    self.spend_on(&folded)?;
                }
                _ => rest.push(part.clone()),
            }
        }
        if rest.is_empty() || (op == Op::Mul && folded.is_zero()) {
            return Some(Real::Exact(folded));
        }
        if folded != neutral {
            rest.insert(0, Real::Exact(folded));
        }
        if rest.len() == 1 { rest.pop() } else { Real::symbolic(op, &rest) }
    }

    fn power(&mut self, base: &Real, exponent: &Real) -> Option<Real> {
        if let (Some(base), Some(exponent)) = (base.exact(), exponent.exact())
            && exponent.small().is_some_and(|(n, _)| base.bits().saturating_mul(n.unsigned_abs()) <= EXACT_BITS)
            && let Some(power) = base.exact_pow(exponent)
        {
            self.spend(4 + power.bits() / 8)?;
            return Some(Real::Exact(power));
        }
        if exponent.is_exactly(0) || base.is_exactly(1) {
            return Some(Real::integer(1));
        }
        if exponent.is_exactly(1) {
            return Some(base.clone());
        }
        let parts = [base.clone(), exponent.clone()];
        if exponent.exact().and_then(Rational::to_i64).is_some_and(|power| power > 0) && base.exact().is_none() {
            return Real::symbolic(Op::Pow, &parts);
        }
        match self.sign(base)? {
            Greater if exponent.exact() == Some(&Rational::new(1, 2)) => Real::symbolic(Op::Sqrt, &parts[..1]),
            Greater => Real::symbolic(Op::Pow, &parts),
            Equal => match self.sign(exponent)? {
                Less => None,
                sign => Some(Real::integer(sign.is_eq().into())),
            },
            Less => {
                let whole = self.rational(exponent).filter(Rational::is_integer)?;
                let size = self.power(&base.negated()?, &Real::Exact(whole.clone()))?;
                if (whole / Rational::from(2)).is_integer() { Some(size) } else { size.negated() }
            }
        }
    }

    fn logarithm(&mut self, op: Op, argument: &Real) -> Option<Real> {
        self.sign(argument).filter(|sign| sign.is_gt())?;
        if let Some(number) = argument.exact() {
            let exponent = number.numerator().bits() as i64 - number.denominator().bits() as i64;
            if number.is_one() || (op == Op::Log2 && Rational::from(2).checked_pow(exponent).as_ref() == Some(number)) {
                return Some(Real::integer(exponent));
            }
        }
        Real::symbolic(op, std::slice::from_ref(argument))
    }

    /// sin or cos at a multiple of 30 or 45 degrees.
    fn special_angle(&mut self, op: Op, angle: &Real) -> Option<Real> {
        angle.term().has_op(Op::Pi).then_some(())?;
        let half_turns = self.arithmetic(Op::Div, &[angle.clone(), Real::symbolic(Op::Pi, &[])?])?;
        let degrees = (self.rational(&half_turns)? * Rational::from(180)).to_i64()?.rem_euclid(360);
        let degrees = (degrees + if op == Op::Cos { 90 } else { 0 }) % 360;
        // The sines of these angles are the roots of 0, 1/4, 2/4, 3/4 and 4/4.
        let quarters = [0, 30, 45, 60, 90].iter().position(|acute| *acute == 90 - (degrees % 180 - 90).abs())?;
        let size = self.arithmetic(Op::Sqrt, &[Real::Exact(Rational::new(quarters as i64, 4))])?;
        if degrees < 180 { Some(size) } else { size.negated() }
    }

    pub(super) fn difference(&mut self, a: &Real, b: &Real) -> Option<Real> {
        self.combine(Op::Add, &[a.clone(), b.negated()?])
    }
}
