//! Derivatives of elementary functions, and the mean value theorem.

use super::logic::ensure;
use super::theorem::Basis;
use super::{Op, Refusal, Sort, Term, Theorem, Var};
use crate::number::Rational;

/// The derivative of a term in one variable, and where the formula is right.
pub struct Derivative {
    pub slope: Term,
    /// The term is continuous on any interval throughout which these hold.
    pub continuous_if: Vec<Term>,
    /// The term has the derivative `slope` inside such an interval, wherever these hold too.
    pub smooth_if: Vec<Term>,
}

impl Derivative {
    /// Refuses a term in which `var` is under anything but an elementary function.
    pub fn of(term: &Term, var: &Var) -> Result<Derivative, Refusal> {
        ensure(*term.sort() == Sort::Real && var.sort == Sort::Real, Refusal::Sort)?;
        ensure(term.is_plain(), Refusal::Shape)?;
        let mut derivative = Derivative { slope: Term::num(0), continuous_if: Vec::new(), smooth_if: Vec::new() };
        if term.has_var(var) {
            derivative.slope = derivative.differentiate(term, var)?;
        }
        for conditions in [&mut derivative.continuous_if, &mut derivative.smooth_if] {
            conditions.sort();
            conditions.dedup();
        }
        Ok(derivative)
    }

    /// The slope of a term that mentions `var`.
    fn differentiate(&mut self, term: &Term, var: &Var) -> Result<Term, Refusal> {
        if term.as_var() == Some(var) {
            return Ok(Term::num(1));
        }
        let (op, arguments) = term.as_op().ok_or(Refusal::Shape)?;
        let mut summands = Vec::new();
        for (index, argument) in arguments.iter().enumerate().filter(|(_, argument)| argument.has_var(var)) {
            let outer = self.partial(term, op, arguments, index)?;
            summands.push(&outer * &self.differentiate(argument, var)?);
        }
        Ok(Term::join(Op::Add, summands))
    }

    /// The partial derivative of `term`, which is `op(arguments)`, in one argument.
    fn partial(&mut self, term: &Term, op: Op, arguments: &[Term], index: usize) -> Result<Term, Refusal> {
        let (zero, one) = (Term::num(0), Term::num(1));
        Ok(match (op, arguments, index) {
            (Op::Add, ..) => one,
            (Op::Neg, ..) => Term::num(-1),
            (Op::Mul, ..) => Term::join(Op::Mul, [&arguments[..index], &arguments[index + 1..]].concat()),
            (Op::Div, [_, b], _) => {
                self.continuous_if.push(b.equals(&zero).negated());
                if index == 0 { &one / b } else { &term.unary(Op::Neg) / b }
            }
            (Op::Exp, ..) => term.clone(),
            (Op::Log | Op::Log2, [a], _) => {
                self.continuous_if.push(zero.less(a));
                if op == Op::Log { &one / a } else { &one / &(a * &Term::num(2).unary(Op::Log)) }
            }
            (Op::Sin, [a], _) => a.unary(Op::Cos),
            (Op::Cos, [a], _) => a.unary(Op::Sin).unary(Op::Neg),
            (Op::Sqrt, [a], _) => self.power_rule(a, &Rational::new(1, 2)),
            (Op::Pow, [a, b], _) => match b.as_num() {
                Some(exponent) => self.power_rule(a, exponent),
                None => {
                    self.continuous_if.push(zero.less(a));
                    if index == 0 { &(b * term) / a } else { term * &a.unary(Op::Log) }
                }
            },
            _ => return Err(Refusal::Shape),
        })
    }

    fn power_rule(&mut self, base: &Term, exponent: &Rational) -> Term {
        let zero = Term::num(0);
        match (exponent.is_integer(), exponent.signum()) {
            (_, 0) => return zero,
            (true, 1) => {}
            (true, _) => self.continuous_if.push(base.equals(&zero).negated()),
            (false, 1) => {
                self.continuous_if.push(zero.at_most(base));
                self.smooth_if.push(zero.less(base));
            }
            (false, _) => self.continuous_if.push(zero.less(base)),
        }
        &Term::num(exponent.clone()) * &base.binary(Op::Pow, &Term::num(exponent - Rational::ONE))
    }
}

impl Theorem {
    /// The mean value theorem for `f`, the function that sends `var` to `term`:
    ///
    /// `a < b => (forall x, a <= x and x <= b => continuous_if) => (forall x, a < x and x < b => smooth_if) =>`
    /// `exists x, a < x and x < b and f(b) - f(a) = slope * (b - a)`.
    pub fn mean_value(term: &Term, var: &Var, a: &Term, b: &Term) -> Result<Theorem, Refusal> {
        let Derivative { slope, continuous_if, smooth_if } = Derivative::of(term, var)?;
        ensure(a.is_plain() && b.is_plain(), Refusal::Shape)?;
        ensure(!a.has_var(var) && !b.has_var(var), Refusal::FreeVariable)?;
        let (function, x) = (Term::lambda(var, term), var.term());
        let rise = &function.try_apply(b)? - &function.try_apply(a)?;
        let throughout = |op, conditions| {
            let inside = a.binary(op, &x).binary(Op::And, &x.binary(op, b));
            Term::forall(var, &inside.implies(&Term::join(Op::And, conditions)))
        };
        let mean = Term::op(Op::And, [a.less(&x), x.less(b), rise.equals(&(&slope * &(b - a)))]);
        let smooth = throughout(Op::Lt, smooth_if).implies(&Term::exists(var, &mean));
        Ok(Basis::default().prove(a.less(b).implies(&throughout(Op::Le, continuous_if).implies(&smooth))))
    }
}
