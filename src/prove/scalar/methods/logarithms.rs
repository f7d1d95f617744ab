//! Taking logarithms of both sides of goals and facts, and undoing them.

use crate::kernel::{Atom, Inequality, Monomial, Op, Poly, Relation, Term, comparison};
use crate::number::Rational;
use crate::prove::rule::Named;
use crate::prove::scalar::search::{Fuel, Goal, Move};
use crate::prove::scalar::state::{Entry, State};
use std::cell::OnceCell;

impl State {
    /// The logarithms of the facts that mention an unknown under one of these logarithms.
    pub fn log_facts(&self, atoms: &[Atom]) -> Vec<Inequality> {
        let logs = atoms.iter().filter(|atom| atom.is_log() && !atom.is_number());
        let unknowns: Vec<Atom> = logs.flat_map(|atom| Poly::atom(atom).unknowns()).collect();
        let is_related = |fact: &Inequality| unknowns.iter().any(|unknown| fact.poly().depends_on(unknown));
        let (mut entries, mut found) = (self.knowledge.borrow().entries.clone(), Vec::<Inequality>::new());
        entries.retain(|entry| !unknowns.is_empty() && entry.forms.last().is_some_and(is_related));
        for form in entries.iter().rev().flat_map(|entry| self.logarithms_of(entry)) {
            if !found.iter().any(|known| known.poly() == form.poly() && known.relation() == form.relation()) {
                found.push(form);
            }
        }
        found
    }

    /// The logarithms of one fact, both as written and with its terms sorted to the two sides.
    fn logarithms_of(&self, entry: &Entry) -> Vec<Inequality> {
        let (Some(first), Some(fact)) = (entry.forms.first(), entry.forms.last()) else {
            return Vec::new();
        };
        let key = (fact.poly().clone(), fact.relation());
        let settled = self.settled.borrow().logarithms.get(&key).cloned();
        if let Some(known) = settled.or_else(|| self.provisional.borrow().logarithms.get(&key).cloned()) {
            return known;
        }
        self.provisional.borrow_mut().logarithms.insert(key.clone(), Vec::new());
        let (low, high) = fact.poly().sides();
        let split =
            (!low.is_zero() && !high.is_zero() && fact.poly().len() <= 4).then(|| (fact, low.term(), high.term()));
        let written = comparison(entry.source.conclusion()).filter(|_| fact.poly().len() > 2);
        let written = written.map(|(low, high, _)| (first, low.clone(), high.clone()));
        let (found, settled) = self.watching(|| {
            let logarithms =
                split.into_iter().chain(written).flat_map(|(fact, low, high)| self.logarithms(fact, &low, &high));
            logarithms.flat_map(|logarithm| [self.cleared(&logarithm), Some(logarithm)]).flatten().collect::<Vec<_>>()
        });
        match settled {
            true => self.settled.borrow_mut().logarithms.insert(key, found.clone()),
            false => self.provisional.borrow_mut().logarithms.insert(key, found.clone()),
        };
        found
    }

    /// From `fact`, which compares `low` with `high`: the same for their logarithms.
    fn logarithms(&self, fact: &Inequality, low: &Term, high: &Term) -> Vec<Inequality> {
        let one_way = |fact: &Inequality, low: &Term, high: &Term| {
            let positive = self.sign(&self.poly(low)).filter(|sign| sign.is_strict() && !sign.negative)?.proof;
            let lemma = if fact.relation() == Relation::Positive { Named::LogIncreasing } else { Named::LogMonotone };
            Inequality::of(&self.apply(lemma, &[low.clone(), high.clone()], &[&positive, fact])?, self).ok()
        };
        let backwards = fact.scaled(&-Rational::ONE).ok().and_then(|opposite| one_way(&opposite, high, low));
        one_way(fact, low, high).into_iter().chain(backwards).collect()
    }
}

/// From `0 <= high - low`, or `<`: the same for `exp(high) - exp(low)`.
fn exponentials(state: &State, low: &Term, high: &Term, gap: &Inequality) -> Option<Inequality> {
    let lemma = if gap.relation() == Relation::Positive { Named::ExpIncreasing } else { Named::ExpMonotone };
    Inequality::of(&state.apply(lemma, &[low.clone(), high.clone()], &[gap])?, state).ok()
}

/// Compares the logarithms of two positive sides.
pub fn take(goal: &Goal) -> Vec<Move> {
    let (state, poly) = (&goal.state, &goal.poly);
    let has_power = |poly: &Poly| {
        let mut factors = poly.terms().iter().flat_map(|(monomial, _)| monomial.factors());
        factors.any(|(atom, exponent)| {
            !atom.is_number()
                && (atom.is_exp() || exponent.denominator() > Rational::from(2) || exponent.abs() > Rational::from(12))
        })
    };
    let facts_help = || {
        state.cleared_facts().iter().any(|fact| {
            has_power(fact.poly()) || fact.poly().atoms().iter().any(|atom| atom.is_log() && !atom.is_number())
        })
    };
    let is_binomial = poly.len() == 2;
    if !(has_power(poly) || is_binomial || (poly.len() <= 4 && facts_help())) {
        return Vec::new();
    }
    let mut pairs = Vec::new();
    let parts = poly.group_by(|atom| atom.is_exp() && !atom.is_number());
    for (key, coefficient) in parts.iter().filter(|(key, _)| !key.is_one()).take(if parts.len() == 2 { 1 } else { 3 }) {
        let (part, sign) = (coefficient.times_monomial(key), state.guess_sign(coefficient).unwrap_or(0));
        let rest = part.minus(poly).directed(sign);
        pairs.extend(
            (sign != 0)
                .then(|| if sign > 0 { (rest.term(), part.term()) } else { (part.negated().term(), rest.term()) }),
        );
    }
    let (low, high) = poly.sides();
    pairs.extend(goal.written.clone().into_iter().chain([(low.term(), high.term())]));
    let base_cost = if has_power(poly) || is_binomial { 1 } else { 2 };
    let mut seen = Vec::new();
    let by_pair = |(low, high): (Term, Term)| {
        let sides = [&low, &high].map(|side| state.poly(side));
        // A logarithm around a sum of exponentials only buries them.
        let buried = [&low, &high].iter().filter(|side| buries(&state.normal(side).product().0)).count() as Fuel;
        let usable = buried < 2
            && !seen.contains(&sides)
            && sides.iter().all(|side| !side.is_zero() && state.could_hold(side, true));
        seen.push(sides.clone());
        let unsigned =
            sides.iter().filter(|side| usable && !state.sign(side).is_some_and(|sign| sign.is_strict())).count()
                as Fuel;
        let sums = sides.iter().filter(|side| side.split_content().1.len() > 1).count() as Fuel;
        let cost = base_cost + 3 * buried + unsigned + sums / 2;
        let (low, high, gap) = (low.unary(Op::Log), high.unary(Op::Log), OnceCell::new());
        usable.then(|| {
            Move::new(cost, move |search, goal, fuel| {
                let gap = gap.get_or_init(|| goal.state.transparent(&(&high - &low), &goal.poly)).as_ref()?;
                exponentials(&goal.state, &low, &high, &search.bound(&goal.state, gap, goal.strict, fuel)?)
            })
        })
    };
    pairs.into_iter().filter_map(by_pair).collect()
}

fn buries(product: &Monomial) -> bool {
    let mut sums = product.factors().iter().filter_map(|(atom, _)| atom.as_group());
    sums.any(|sum| sum.atoms().iter().any(|atom| atom.is_exp() && !atom.is_number()))
}

/// For a goal that is a multiple of a sum of logarithms: compares the product of their arguments with 1.
pub fn exponentiate(goal: &Goal) -> Vec<Move> {
    let (state, poly) = (&goal.state, &goal.poly);
    let found = || {
        let groups = poly.group_by(|atom: &Atom| atom.is_log() && !atom.is_number());
        let (_, slope) = groups.iter().find(|(key, _)| !key.is_one())?;
        let small = |factor: Rational| factor.bits() <= 8;
        groups
            .iter()
            .all(|(key, other)| {
                key.is_one() || (key.as_atom().is_some() && super::ratio(other, slope).is_some_and(small))
            })
            .then_some(())?;
        let scale = slope.scaled(&slope.numeric_content().recip()).directed(state.guess_sign(slope)?);
        let exponent = &poly.term() / &scale.term();
        let exponent = state
            .transparent(&exponent, poly)
            .filter(|sum| sum.terms().iter().all(|(_, value)| value.bits() <= 16))?
            .term();
        let power = state.transparent(&exponent.unary(Op::Exp), poly)?;
        let cost = if power.atoms().iter().any(|atom| atom.is_exp() && !atom.is_number()) { 3 } else { 1 };
        let subgoals = vec![(scale, true), (power.minus(&Poly::constant(1)), goal.strict)];
        Move::reduce(goal, cost, subgoals, move |state, proofs| {
            let lemma =
                if proofs[1].relation() == Relation::Positive { Named::LogIncreasing } else { Named::LogMonotone };
            let logarithms = state.apply(lemma, &[Term::num(1), exponent.unary(Op::Exp)], &[&proofs[1]])?;
            Inequality::of(&logarithms, state).ok()?.times(&proofs[0]).ok()
        })
    };
    found().into_iter().collect()
}
