//! O and Õ statements: finds the constant, and the power of the logarithm.
//!
//! The left side is bounded above by a sum of monomials, and the rate below by monomials. Each monomial of the sum must
//! then be at most a constant times one of those. Every step is a lemma of `proofs/std/order.leq`.

mod above;
mod below;
mod compare;
mod dominance;
mod monomial;

use super::Context;
use super::derived::{assemble, sides};
use super::rewrite::tidy;
use crate::kernel::{Op, Term, Theorem, Var};
use dominance::{Dominance, Estimator};
use monomial::Monomial;

/// `exists C, [exists k,] forall variables, filter => abs(size) <= right`, opened at variables.
struct Statement {
    /// `C`, then `k` if there is one.
    unknowns: Vec<Var>,
    varying: Vec<Var>,
    filters: Vec<Term>,
    size: Term,
    right: Term,
}

/// Proves the plain form of an O or Õ statement. Any other goal gives `None` at once.
pub fn prove(context: &Context, goal: &Term) -> Option<Theorem> {
    let statement = Statement::open(goal, context.fresh_id.max(goal.fresh_id()))?;
    let (rate, logarithm) = statement.rate()?;
    let inner = statement.filters.iter().fold(context.clone(), |context, filter| context.supposing(filter));
    let estimator = Estimator::new(inner, &statement.varying, [&statement.size, &rate], logarithm);
    let floors = estimator.below(&rate);
    let (dominance, power) = estimator.above(&statement.size).into_iter().find_map(|ceiling| {
        let power = estimator.logarithm.as_ref().map(|logarithm| power_of(&estimator, logarithm, &ceiling.sum));
        Some((estimator.fit(&ceiling, &floors, power.as_ref())?, power))
    })?;
    let witnesses: Vec<Term> = std::iter::once(dominance.constant().clone()).chain(power).collect();
    let inequality = statement.inequality(&estimator.context, &dominance, &witnesses)?;
    rebuild(context, goal, &witnesses, &statement.varying, &inequality)
}

/// The least natural power of the logarithm that covers every monomial.
fn power_of(estimator: &Estimator, logarithm: &Term, sum: &[Monomial]) -> Term {
    let larger = |most: Term, exponent: &Term| match tidy(&(exponent - &most)) {
        excess if estimator.is_nonnegative(&excess) => exponent.clone(),
        excess if estimator.is_nonnegative(&tidy(&excess.unary(Op::Neg))) => most,
        _ => most.binary(Op::Max, exponent),
    };
    let power = sum.iter().filter_map(|monomial| monomial.exponent(logarithm)).fold(Term::num(0), larger);
    if estimator.prove(&power.in_int()).is_some() { power } else { tidy(&power.unary(Op::Ceil)) }
}

impl Statement {
    fn open(goal: &Term, first_id: u32) -> Option<Statement> {
        let (mut unknowns, mut varying, mut filters) = (Vec::new(), Vec::new(), Vec::new());
        let mut current = goal.clone();
        for id in first_id.. {
            current = match current.as_op()? {
                (op @ (Op::Exists | Op::Forall), [set]) if op == Op::Forall || varying.is_empty() => {
                    let variable = set.parameter(id)?;
                    if op == Op::Exists { &mut unknowns } else { &mut varying }.push(variable.clone());
                    set.apply(&variable.term())
                }
                (Op::And, [.., last]) if varying.is_empty() && !unknowns.is_empty() => last.clone(),
                (Op::Implies, [filter, rest]) => {
                    filters.push(filter.clone());
                    rest.clone()
                }
                _ => break,
            };
        }
        let (left, right) = sides(&current, Op::Le)?;
        let size = left.arguments(Op::Abs)?[0].clone();
        let is_order = (1..=2).contains(&unknowns.len())
            && !filters.iter().chain([&size]).any(|term| unknowns.iter().any(|unknown| term.has_var(unknown)));
        is_order.then(|| Statement { unknowns, varying, filters, size, right: right.clone() })
    }

    /// The `g` and the `L` of `C*g*L^k`.
    fn rate(&self) -> Option<(Term, Option<Term>)> {
        let (mut rate, mut logarithm, mut pending) = (Vec::new(), None, vec![&self.right]);
        let is_unknown = |term: &Term, at: usize| self.unknowns.get(at).is_some_and(|var| term.as_var() == Some(var));
        while let Some(factor) = pending.pop() {
            match factor.as_op() {
                _ if !self.unknowns.iter().any(|unknown| factor.has_var(unknown)) => rate.push(factor.clone()),
                Some((Op::Mul, factors)) => pending.extend(factors.iter().rev()),
                Some((Op::Pow, [base, exponent])) if is_unknown(exponent, 1) => logarithm = Some(base.clone()),
                _ if is_unknown(factor, 0) => {}
                _ => return None,
            }
        }
        (self.unknowns.len() == 1 + usize::from(logarithm.is_some())).then(|| (Term::join(Op::Mul, rate), logarithm))
    }

    /// The inequality in the statement's own grouping. The constant is large, so it is regrouped as a variable.
    fn inequality(&self, context: &Context, dominance: &Dominance, witnesses: &[Term]) -> Option<Theorem> {
        let constant = &self.unknowns[0];
        let power: Vec<_> = self.unknowns.iter().map(Var::term).zip(witnesses.iter().cloned()).skip(1).collect();
        let regrouping = (&constant.term() * dominance.rate()).equals(&self.right.replace(&power));
        let regrouping =
            context.side_condition(&regrouping)?.generalise(constant).ok()?.specialise(&witnesses[0]).ok()?;
        let motive = Term::lambda(constant, &self.size.unary(Op::Abs).at_most(&constant.term()));
        regrouping.substitute(&motive, &dominance.inequality()).ok()
    }
}

/// Puts the quantifiers and filters of `goal` back around its inequality.
fn rebuild(
    context: &Context,
    goal: &Term,
    witnesses: &[Term],
    varying: &[Var],
    inequality: &Theorem,
) -> Option<Theorem> {
    let inner = |goal: &Term, witnesses, varying| rebuild(context, goal, witnesses, varying, inequality);
    match (goal.as_op()?, witnesses, varying) {
        ((Op::Exists, [set]), [value, rest @ ..], _) => {
            inner(&set.apply(value), rest, varying)?.witness(goal, value).ok()
        }
        ((Op::Forall, [set]), _, [variable, rest @ ..]) => {
            inner(&set.apply(&variable.term()), witnesses, rest)?.generalise(variable).ok()
        }
        ((Op::Implies, [filter, rest]), ..) => inner(rest, witnesses, varying)?.discharge(filter).ok(),
        ((Op::And, [.., last]), ..) => assemble(goal, &mut |part| {
            if part == last { inner(part, witnesses, varying) } else { context.side_condition(part) }
        }),
        _ => (inequality.conclusion() == goal).then(|| inequality.clone()),
    }
}
