//! Linearity of sums, expectations and integrals, in both directions.
//!
//! Each has five library lemmas, its `Laws`.

use super::linear::{Monomial, expand};
use crate::kernel::{Op, Term, Theorem, Var};
use crate::prove::derived::{conjuncts, replacement, sides, suppose, transitivity};
use crate::prove::logic::Context;
use crate::prove::logic::congruence::{conclude, restated};
use crate::prove::logic::lemmas::{about, atoms_in_focus, by_name, consequences, instantiate, with_bounds};
use crate::prove::logic::pass::Effort;
use crate::prove::rule::{Named, Tag};
use crate::prove::scalar::Strength;
use crate::prove::shape::{atoms, comparison};
use indexmap::{IndexMap, IndexSet};

/// The lemmas that make an operator linear and monotone.
struct Laws {
    zero: Named,
    constant: Named,
    combination: Named,
    mono: Named,
    congruence: Named,
}

/// A sum, expectation or integral without its body.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Operator {
    op: Op,
    /// The set or the distribution.
    domain: Term,
}

impl Operator {
    /// The operator and body of an atom. A probability counts as the expectation of an indicator.
    fn of(atom: &Term) -> Option<(Operator, Term)> {
        let (op, [domain, body]) = atom.as_op()? else { return None };
        let operator = |op| Operator { op, domain: domain.clone() };
        match op {
            Op::Sum | Op::Expect | Op::Integral => Some((operator(op), body.clone())),
            Op::Prob => {
                let var = body.parameter(body.fresh_id())?;
                Some((operator(Op::Expect), Term::lambda(&var, &body.apply(&var.term()).unary(Op::Ind))))
            }
            _ => None,
        }
    }

    fn laws(&self) -> Laws {
        match self.op {
            Op::Sum => Laws {
                zero: Named::SumZero,
                constant: Named::SumConstant,
                combination: Named::SumCombination,
                mono: Named::SumMono,
                congruence: Named::SumCongruence,
            },
            Op::Expect => Laws {
                zero: Named::ExpectationZero,
                constant: Named::ExpectationConstant,
                combination: Named::ExpectationCombination,
                mono: Named::ExpectationMono,
                congruence: Named::ExpectationCongruence,
            },
            _ => Laws {
                zero: Named::IntegralZero,
                constant: Named::IntegralConstant,
                combination: Named::IntegralCombination,
                mono: Named::IntegralMono,
                congruence: Named::IntegralCongruence,
            },
        }
    }

    fn applied(&self, var: &Var, body: &Term) -> Term {
        self.domain.binary(self.op, &Term::lambda(var, body))
    }

    /// What the operator multiplies a constant by, if that is not 1.
    fn size(&self, var: &Var) -> Option<Term> {
        let filter = conjuncts(&self.domain.try_apply(&var.term()).ok()?);
        let ends = match &filter[..] {
            [.., low, high] if filter.len() == 2 + usize::from(self.op == Op::Sum) => {
                comparison(low).zip(comparison(high))
            }
            _ => None,
        };
        let is_range = |low: &Term, high: &Term| !low.has_var(var) && !high.has_var(var);
        Some(match ends {
            Some(((_, low, _), (_, _, high))) if is_range(low, high) => match self.op {
                Op::Sum if *low == Term::num(1) => high.clone(),
                Op::Sum => &(high - low) + &Term::num(1),
                _ => high - low,
            },
            _ => self.domain.unary(Op::Card),
        })
    }
}

/// `coefficient*body + … + constant`, where the bodies mention the operator's variable.
struct Combination {
    terms: Vec<(Term, Term)>,
    constant: Option<Term>,
}

fn equation_named(context: &Context, name: Named, atom: &Term, effort: Effort) -> Option<(Theorem, Vec<Theorem>)> {
    let clauses = context.library.named(name)?.clauses().clone();
    let instance = clauses
        .iter()
        .filter(|clause| clause.is_stated)
        .find_map(|clause| about(context, clause, atom, true, effort))?;
    Some((instance.theorem, instance.beside))
}

/// The combination as one body, and the equation that takes the operator inside it.
/// The context gains the fact that the operator converges on that body.
fn combine(
    context: &mut Context,
    operator: &Operator,
    var: &Var,
    combination: &Combination,
    effort: Effort,
) -> Option<(Term, Theorem)> {
    let mut body = combination.constant.clone().unwrap_or(Term::num(0));
    let name = if combination.constant.is_some() { operator.laws().constant } else { operator.laws().zero };
    let (mut equation, beside) = equation_named(context, name, &operator.applied(var, &body), effort)?;
    beside.iter().for_each(|fact| context.add(fact, false));
    let clauses = context.library.named(operator.laws().combination)?.clauses().clone();
    let clause = clauses.iter().find(|clause| clause.is_stated && clause.conclusion.is(Op::Eq))?;
    for (coefficient, part) in combination.terms.iter().rev() {
        let values = [operator.domain.clone(), Term::lambda(var, part), Term::lambda(var, &body), coefficient.clone()];
        let binding = clause
            .unknowns
            .iter()
            .zip(&values)
            .try_fold(clause.blank(), |binding, (unknown, value)| binding.with(unknown, value))?;
        let instance = instantiate(context, clause, &binding, effort)?;
        instance.beside.iter().for_each(|fact| context.add(fact, false));
        let (_, outside) = sides(instance.theorem.conclusion(), Op::Eq)?;
        equation = transitivity(&instance.theorem, &replacement(outside, &equation)?)?;
        body = &(coefficient * part) + &body;
    }
    Some((body, equation))
}

/// Proves a comparison between combinations of atoms with one domain from the same comparison of their bodies.
pub fn by_merging(context: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let (op, left, right) = comparison(goal).filter(|(op, ..)| *op != Op::Lt)?;
    let operators: IndexSet<Operator> = atoms(goal).iter().filter_map(|atom| Some(Operator::of(atom)?.0)).collect();
    operators.iter().find_map(|operator| context.try_way(|| merge(context, operator, op, [left, right], effort)))
}

fn merge(outer: &Context, operator: &Operator, op: Op, ends: [&Term; 2], effort: Effort) -> Option<Theorem> {
    let goal = ends[0].binary(op, ends[1]);
    let body_of = |atom: &Term| Operator::of(atom).filter(|(found, _)| found == operator).map(|(_, body)| body);
    let (mut context, var) = outer.fresh_for(&atoms(&goal).iter().find_map(body_of)?, &goal)?;
    let size = operator.size(&var);
    let (mut terms, mut constants, mut pointwise) = (Vec::new(), Vec::new(), Vec::new());
    for (end, negate) in ends.into_iter().zip([false, true]) {
        let mut parts = Vec::new();
        for mut monomial in expand(end, &|term| atoms(term).iter().any(|atom| body_of(atom).is_some())) {
            if let [atom] = &monomial.varying[..]
                && let Some(body) = body_of(atom)
            {
                let body = body.apply(&var.term());
                if atom.is(Op::Prob) {
                    context.add(&equation_named(outer, Named::ProbabilityIsExpectation, atom, effort.side())?.0, false);
                }
                parts.push(monomial.scaling(Some(&body)));
                terms.push((monomial.negated_if(negate).coefficient(), body));
            } else {
                let varying = std::mem::take(&mut monomial.varying);
                monomial.factors.extend(varying);
                let monomial = size.iter().fold(monomial, Monomial::divided_by);
                parts.push(monomial.coefficient());
                constants.push(monomial.negated_if(negate).coefficient());
            }
        }
        pointwise.push(Term::join(Op::Add, parts));
    }
    (!terms.is_empty()).then_some(())?;
    let combination = Combination { terms, constant: (!constants.is_empty()).then(|| Term::join(Op::Add, constants)) };
    let (body, equation) = combine(&mut context, operator, &var, &combination, effort.side())?;

    let filter = operator.domain.try_apply(&var.term()).ok();
    let inside = filter.iter().fold(context.clone(), |context, filter| context.with_focus(&suppose(filter)));
    let held = inside.solve(&pointwise[0].binary(op, &pointwise[1]), effort)?;
    let zero = Term::num(0);
    let held = inside.with_focus(&held).solve(&body.binary(op, &zero), effort.side())?;
    let held = filter.iter().try_fold(held, |held, filter| held.discharge(filter).ok())?;
    outer.shared.remember(&held.generalise(&var).ok()?);

    let nothing = operator.applied(&var, &zero);
    let (vanishes, beside) = equation_named(&context, operator.laws().zero, &nothing, effort.side())?;
    beside.iter().for_each(|fact| context.add(fact, false));
    let name = if op == Op::Eq { operator.laws().congruence } else { operator.laws().mono };
    let compared = by_name(&context, name, &operator.applied(&var, &body).binary(op, &nothing), effort.side())?;
    let compared = [vanishes, equation].iter().try_fold(compared, |fact, equation| {
        crate::prove::derived::forwards(&replacement(fact.conclusion(), equation)?, &fact)
    })?;
    let context = with_bounds(&context, atoms(compared.conclusion()).iter().filter(|atom| atom.is(Op::Card)), effort);
    let context = context.with_focus(&compared);
    context.arithmetic(&goal, Strength::Light).or_else(|| context.patient_arithmetic(&goal, effort))
}

/// Rewrites atoms by `@linear` lemmas, and takes sums and constant factors out of them.
pub fn by_expanding(outer: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let mut wanted = atoms_in_focus(outer, goal);
    let is_rewritten = |atom: &Term| {
        outer.facts().any(|fact| {
            sides(fact.conclusion(), Op::Eq).is_some_and(|(from, _)| from == atom)
                && !outer.focus.contains(fact.conclusion())
        })
    };
    let own = atoms(goal);
    wanted.retain(|atom| own.contains(atom) || !is_rewritten(atom));
    let has_expectation = wanted.iter().any(|atom| atom.is(Op::Expect));
    let by_lemma = |atom: &Term| match atom.is(Op::Prob) && has_expectation {
        true => Some(equation_named(outer, Named::ProbabilityIsExpectation, atom, effort.side())?.0),
        false => consequences(outer, Tag::Linear, atom, effort.side()).into_iter().next(),
    };
    let equations: Vec<Theorem> =
        wanted.iter().filter_map(|atom| by_lemma(atom).or_else(|| expanded(outer, atom, effort.side()))).collect();
    (!equations.is_empty()).then_some(())?;
    restated(outer, goal, &equations, |context, goal| context.solve(goal, effort))
}

/// The atom as a combination of atoms whose bodies have no sum or constant factor.
fn expanded(outer: &Context, atom: &Term, effort: Effort) -> Option<Theorem> {
    let (operator, function) = Operator::of(atom).filter(|_| !atom.is(Op::Prob))?;
    let (mut context, var) = outer.fresh_for(&function, atom)?;
    let (body, equation) = combine(&mut context, &operator, &var, &combination(outer, &function, &var)?, effort)?;
    let same = atom.equals(&operator.applied(&var, &body));
    transitivity(&by_name(&context, operator.laws().congruence, &same, effort)?, &equation)
}

/// The function's value at `var` as a combination, unless that would be the value itself.
fn combination(context: &Context, function: &Term, var: &Var) -> Option<Combination> {
    let mut coefficients: IndexMap<Term, Vec<Term>> = IndexMap::new();
    for monomial in expand(&context.shared.seen(&function.apply(&var.term())), &|term| term.has_var(var)) {
        coefficients.entry(monomial.product()).or_default().push(monomial.coefficient());
    }
    let constant = coefficients.shift_remove(&Term::num(1)).map(|parts| Term::join(Op::Add, parts));
    let terms: Vec<(Term, Term)> =
        coefficients.into_iter().map(|(body, parts)| (Term::join(Op::Add, parts), body)).collect();
    let is_itself = constant.is_none() && matches!(&terms[..], [(coefficient, _)] if *coefficient == Term::num(1));
    (!is_itself).then_some(Combination { terms, constant })
}

/// Shows that something converges because the parts of its multiplied-out body do.
pub fn by_convergent_parts(outer: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let (converges, [domain, function]) = goal.as_op()? else { return None };
    let op = match converges {
        Op::HasMean => Op::Expect,
        Op::Summable => Op::Sum,
        Op::Integrable => Op::Integral,
        _ => return None,
    };
    let (mut context, var) = outer.fresh_for(function, goal)?;
    let operator = Operator { op, domain: domain.clone() };
    let (body, _) = combine(&mut context, &operator, &var, &combination(outer, function, &var)?, effort.side())?;
    let parts_converge = context.recall(&domain.binary(converges, &Term::lambda(&var, &body)))?;
    conclude(outer, &parts_converge, goal)
}
