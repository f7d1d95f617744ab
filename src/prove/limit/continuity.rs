//! A term converges to its value at the target, by the continuity lemma of each operation in it.

use super::Approach;
use crate::kernel::{Op, Sort, Term, Theorem, Var};
use crate::prove::derived::{assemble, suppose, symmetry};
use crate::prove::rewrite::literal;
use crate::prove::rule::Named;
use std::rc::Rc;

/// Whole powers up to this one are multiplied out, so that their base may have any sign.
const LARGEST_WHOLE_POWER: i64 = 64;

/// A term in the variable, and what its moving leaves tend to.
#[derive(Clone)]
pub(super) struct Moving {
    pub term: Term,
    pub limits: Rc<[(Term, Term)]>,
}

impl Moving {
    pub fn new(approach: &Approach, term: &Term) -> Moving {
        Moving { term: term.clone(), limits: [(approach.variable.term(), approach.target.clone())].into() }
    }

    pub fn limit(&self) -> Term {
        self.term.replace(&self.limits)
    }

    pub fn part(&self, term: &Term) -> Moving {
        Moving { term: term.clone(), limits: self.limits.clone() }
    }

    pub fn is_within(&self, radius: &Term) -> Term {
        near(&self.term, &self.limit(), radius)
    }
}

fn near(value: &Term, limit: &Term, radius: &Term) -> Term {
    (value - limit).unary(Op::Abs).less(radius)
}

impl Approach {
    /// `abs(term - limit) < radius` just above the target, for a positive radius.
    pub(super) fn converge(&self, moving: &Moving, radius: &Term) -> Option<Theorem> {
        let term = &moving.term;
        if !self.context.budget.spend(50) {
            return None;
        }
        if !self.mentions(term) {
            return self.follow(&moving.is_within(radius), &[]);
        }
        if term.as_var().is_some() {
            return self.within(radius);
        }
        if moving.limits.iter().any(|(leaf, _)| leaf == term) {
            return self.converge_probability(moving, radius);
        }
        if let Some(body) = term.unfolded() {
            let unfoldings = [Theorem::unfold(term).ok()?, Theorem::unfold(&moving.limit()).ok()?];
            return self.converge_as(moving, &moving.part(&body), &unfoldings, radius);
        }
        let by_lemma = |name, parts| self.converge_by(name, moving, parts, &[], radius);
        let rewritten = |other: Term, domain: &[Term]| self.converge_rewritten(moving, &other, domain, radius);
        let (zero, one) = (Term::num(0), Term::num(1));
        match term.as_op()? {
            (op @ (Op::Add | Op::Mul), [first, rest @ ..]) if rest.len() > 1 => {
                rewritten(first.binary(op, &Term::op(op, rest)), &[])
            }
            (Op::Add, parts) => by_lemma(Named::SumIsContinuous, parts),
            (Op::Mul, parts) => by_lemma(Named::ProductIsContinuous, parts),
            (Op::Neg, [inner]) => rewritten(&Term::num(-1) * inner, &[]),
            (Op::Div, [above, below]) if *above == one => {
                by_lemma(Named::ReciprocalIsContinuous, std::slice::from_ref(below))
            }
            (Op::Div, [above, below]) => rewritten(above * &(&one / below), &[below.equals(&zero).negated()]),
            (Op::Pow, [base, exponent]) => self.converge_power(moving, base, exponent, radius),
            (Op::Sqrt, parts) => by_lemma(Named::SqrtIsContinuous, parts),
            (Op::Exp, parts) => by_lemma(Named::ExpIsContinuous, parts),
            (Op::Log, parts) => by_lemma(Named::LogIsContinuous, parts),
            (Op::Log2, [inner]) => rewritten(&inner.unary(Op::Log) / &Term::num(2).unary(Op::Log), &[zero.less(inner)]),
            (Op::Abs, parts) => by_lemma(Named::AbsIsContinuous, parts),
            (Op::Min, parts) => by_lemma(Named::MinIsContinuous, parts),
            (Op::Max, parts) => by_lemma(Named::MaxIsContinuous, parts),
            (Op::Sin, parts) => by_lemma(Named::SinIsContinuous, parts),
            (Op::Cos, parts) => by_lemma(Named::CosIsContinuous, parts),
            (Op::If, [test, then, otherwise]) => self.converge_branches(moving, test, [then, otherwise], radius),
            (Op::Ind, [test]) => self.converge_branches(moving, test, [&one, &zero], radius),
            (Op::Sum, [set, function]) if !self.mentions(set) => self.converge_sum(moving, set, function, radius),
            _ => None,
        }
    }

    fn converge_power(&self, moving: &Moving, base: &Term, exponent: &Term, radius: &Term) -> Option<Theorem> {
        let rewritten = |other: Term, domain: &[Term]| self.converge_rewritten(moving, &other, domain, radius);
        let (zero, power) = (Term::num(0), |count: i64| base.binary(Op::Pow, &Term::num(count)));
        match literal(exponent).and_then(|value| value.to_i64()) {
            Some(0) => rewritten(Term::num(1), &[]),
            Some(count @ 1..=LARGEST_WHOLE_POWER) => {
                rewritten(Term::join(Op::Mul, vec![base.clone(); count as usize]), &[])
            }
            Some(count) if (-LARGEST_WHOLE_POWER..0).contains(&count) => {
                rewritten(&Term::num(1) / &power(-count), &[base.equals(&zero).negated()])
            }
            _ if self.mentions(exponent)
                || self.context.side_condition(&zero.less(&moving.part(base).limit())).is_some() =>
            {
                rewritten((exponent * &base.unary(Op::Log)).unary(Op::Exp), &[zero.less(base)])
            }
            _ => self.converge_by(
                Named::PowerIsContinuous,
                moving,
                std::slice::from_ref(base),
                std::slice::from_ref(exponent),
                radius,
            ),
        }
    }

    /// A test that does not move is split on. One that moves must have the same answer at the target as just above it.
    fn converge_branches(&self, moving: &Moving, test: &Term, branches: [&Term; 2], radius: &Term) -> Option<Theorem> {
        let cases = [test.clone(), test.negated()];
        if self.mentions(test) {
            let branch = |at: usize| self.converge_rewritten(moving, branches[at], &cases[at..=at], radius);
            return branch(0).or_else(|| branch(1));
        }
        let branch = |at: usize| self.supposing(&cases[at]).converge_rewritten(moving, branches[at], &[], radius);
        Theorem::excluded_middle(test).ok()?.cases(&[branch(0)?, branch(1)?]).ok()
    }

    fn converge_sum(&self, moving: &Moving, set: &Term, function: &Term, radius: &Term) -> Option<Theorem> {
        let (inner, index) = self.element_of(function)?;
        let (inner, tolerance) = inner.with_variable("r", &Sort::Real);
        let (member, positive) = (set.apply(&index.term()), Term::num(0).less(&tolerance.term()));
        let summand = moving.part(&function.apply(&index.term()));
        let each = inner.supposing(&member).supposing(&positive).converge(&summand, &tolerance.term())?;
        let each = each
            .discharge(&positive)
            .ok()?
            .generalise(&tolerance)
            .ok()?
            .discharge(&member)
            .ok()?
            .generalise(&index)
            .ok()?;
        let family = Term::lambda(&self.variable, function);
        let values = [self.target.clone(), set.clone(), family, moving.part(function).limit(), radius.clone()];
        let instance = self.lemma_at(Named::FiniteSumIsContinuous, &index.sort, &values)?;
        self.discharged(instance.modus_ponens(&each).ok()?)
    }

    /// Through `other`, which equals the term wherever `domain` holds.
    fn converge_rewritten(&self, moving: &Moving, other: &Term, domain: &[Term], radius: &Term) -> Option<Theorem> {
        let mut approach = self.clone();
        for condition in domain {
            approach = approach.with(&self.prove(&moving.part(condition).limit())?);
            approach = approach.knowing(&approach.eventually(condition)?);
        }
        let equation = moving.part(&moving.term.equals(other));
        let equations = [approach.prove(&equation.term)?, approach.prove(&equation.limit())?];
        approach.converge_as(moving, &moving.part(other), &equations, radius)
    }

    /// `equations` say that the term is `other`, and that its limit is the limit of `other`.
    fn converge_as(&self, moving: &Moving, other: &Moving, equations: &[Theorem; 2], radius: &Term) -> Option<Theorem> {
        let fact = self.converge(other, radius)?;
        let hole = Var::new(self.fresh_id, "x", Sort::Real);
        let motives = [near(&hole.term(), &other.limit(), radius), near(&moving.term, &hole.term(), radius)];
        let mut theorem = suppose(&other.is_within(radius));
        for (equation, motive) in equations.iter().zip(&motives) {
            theorem = symmetry(equation)?.substitute(&Term::lambda(&hole, motive), &theorem).ok()?;
        }
        self.hold(&theorem, &[fact])
    }

    /// The lemma's variables are the limits of `parts`, then `fixed`, then the radius. It gives some `r > 0` such that
    /// values within `r` of those limits, and in the operation's domain, are good enough.
    fn converge_by(
        &self,
        name: Named,
        moving: &Moving,
        parts: &[Term],
        fixed: &[Term],
        radius: &Term,
    ) -> Option<Theorem> {
        let parts: Vec<Moving> = parts.iter().map(|part| moving.part(part)).collect();
        let values: Vec<Term> = parts.iter().map(Moving::limit).chain(fixed.iter().chain([radius]).cloned()).collect();
        let existence = self.discharged(self.lemma(name, &values)?)?;
        let (approach, r) = self.with_variable("r", &Sort::Real);
        let obtained = suppose(&existence.conclusion().arguments(Op::Exists)?[0].apply(&r.term())).conjuncts().ok()?;
        let approach = approach.with(obtained.first()?);
        let mut theorem = obtained.last()?.clone();
        let (mut unused, mut facts) = (parts.iter(), Vec::new());
        loop {
            theorem = match theorem.conclusion().as_op()? {
                (Op::Forall, _) => theorem.specialise(&unused.next()?.term).ok()?,
                (Op::Implies, [premise, _]) => {
                    let premise = assemble(premise, &mut |condition| {
                        facts.push(match parts.iter().find(|part| part.is_within(&r.term()) == *condition) {
                            Some(part) => approach.converge(part, &r.term())?,
                            None => approach.eventually(condition)?,
                        });
                        Some(suppose(condition))
                    })?;
                    theorem.modus_ponens(&premise).ok()?
                }
                _ => return existence.obtain(&r, &self.hold(&theorem, &facts)?).ok(),
            };
        }
    }
}
