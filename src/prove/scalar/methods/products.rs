//! Linear arithmetic on products of facts, their multiples by monomials, and squares, with the goal denied.

use super::polynomial::square;
use crate::kernel::{Inequality, Monomial, Poly, Relation};
use crate::number::Rational;
use crate::prove::derived::suppose;
use crate::prove::scalar::linear::{Monomials, Row, monomials};
use crate::prove::scalar::search::{Goal, Move};
use crate::prove::scalar::state::State;
use crate::sample::simplest_near;
use rustc_hash::FxHashSet;
use std::cell::OnceCell;
use std::rc::Rc;

const MAX_FACTS: usize = 20;

pub fn moves(goal: &Goal) -> Vec<Move> {
    let attempt = |(cost, rounds, limit)| {
        let result = OnceCell::new();
        Move::new(cost, move |_, goal, _| result.get_or_init(|| refute_denial(goal, rounds, limit)).clone())
    };
    let levels = [(2, 1, 120), (4, 2, 350), (7, 3, 900)];
    levels.into_iter().filter(|_| goal.poly.len() <= 60).map(attempt).collect()
}

struct Pool<'a> {
    goal: &'a Goal,
    rows: Vec<Row>,
    seen: FxHashSet<Poly>,
    columns: Monomials,
    limit: usize,
}

fn refute_denial(goal: &Goal, rounds: usize, limit: usize) -> Option<Inequality> {
    let (state, literal) = (&*goal.state, goal.poly.literal(goal.strict));
    let denial = Inequality::of(&suppose(&literal.negated()), state).ok()?;
    let facts: Vec<Row> = [denial].iter().chain(&related_facts(goal)).map(Row::of).collect();
    let mut pool = Pool { goal, rows: Vec::new(), seen: FxHashSet::default(), columns: Monomials::default(), limit };
    facts.iter().for_each(|fact| pool.add(fact.clone()));
    let mut done = 0;
    for round in 0..rounds {
        let targets: Vec<Monomial> = pool.columns[done..].iter().cloned().collect();
        done = pool.columns.len();
        pool.add_products(&facts, round);
        targets.iter().for_each(|target| pool.add_multiples(&facts, target));
    }
    pool.limit += limit / 2;
    pool.add_squares();
    let mut rows = pool.rows;
    rows.extend(pool.columns.iter().filter_map(|monomial| sign_row(state, monomial)));
    let absurd = state.combine(&rows, &Poly::default(), true)?.absurd().ok()?;
    Inequality::of(&absurd.by_contradiction(&literal).ok()?, state).ok()
}

/// The facts and ranges that share atoms with the goal, then those that share atoms with these.
fn related_facts(goal: &Goal) -> Vec<Inequality> {
    let (state, mut atoms) = (&goal.state, goal.poly.atoms());
    let mut waiting = state.cleared_facts();
    waiting.extend(state.log_facts(&atoms).into_iter().filter(|fact| fact.poly().split_content().0.is_one()));
    let mut found: Vec<Inequality> = Vec::new();
    for _ in 0..2 {
        let near = |fact: &mut Inequality| {
            atoms.is_empty() || fact.poly().atoms().iter().any(|atom| !atom.is_number() && atoms.contains(atom))
        };
        found.extend(waiting.extract_if(.., near).collect::<Vec<_>>());
        atoms.extend(found.iter().flat_map(|fact| fact.poly().atoms()));
        atoms.sort();
        atoms.dedup();
    }
    found.retain(|fact| fact.poly().len() > 1);
    found.truncate(MAX_FACTS);
    for atom in atoms.iter().rev().take(MAX_FACTS) {
        let is_root = atom.as_group().is_some() || matches!(atom.kind(), crate::kernel::Kind::Prime(_));
        let unit = if is_root { Rational::new(1, 2) } else { Rational::ONE };
        let bounds = state.atom_facts(atom).into_iter().chain(state.range_facts(&Poly::power_of(atom, &unit)));
        let new: Vec<_> = bounds
            .filter(|bound| bound.poly().len() > 1 && found.iter().all(|known| known.poly() != bound.poly()))
            .collect();
        found.extend(new);
    }
    found
}

/// The sign of a monomial, turned to be non-negative, if its range has one.
fn sign_row(state: &State, monomial: &Monomial) -> Option<Row> {
    let poly = Poly::of_monomial(monomial);
    let range = state.range(&poly);
    let poly = poly.directed(if range.is_nonnegative() { 1 } else { range.is_nonpositive().then_some(-1)? });
    let relation = if range.excludes_zero() { Relation::Positive } else { Relation::Nonnegative };
    Some(Row { poly: poly.clone(), relation, prove: Rc::new(move |state| state.by_range(&poly)) })
}

impl Pool<'_> {
    fn add(&mut self, row: Row) {
        self.goal.state.spend(2 + row.poly.len() as u64);
        if !self.is_full() && self.seen.insert(row.poly.clone()) {
            self.columns.extend(monomials(&row.poly).cloned());
            self.rows.push(row);
        }
    }

    fn is_full(&self) -> bool {
        self.rows.len() >= self.limit
    }

    /// Products of two facts that bring few new monomials.
    fn add_products(&mut self, facts: &[Row], round: usize) {
        let known = self.columns.clone();
        for (at, first) in facts.iter().enumerate() {
            for second in facts[at..].iter().filter(|second| first.poly.len() * second.poly.len() <= 24) {
                let leading = first
                    .poly
                    .terms()
                    .iter()
                    .flat_map(|(a, _)| second.poly.terms().iter().map(move |(b, _)| a.times(b)));
                let new = leading.filter(|monomial| !monomial.is_one() && !known.contains(monomial)).count();
                self.goal.state.spend(2);
                if new <= round + 1 && 2 * self.rows.len() < self.limit + facts.len() {
                    self.add(first.times(second));
                }
            }
        }
    }

    /// The multiples of facts by a signed monomial that have `target` among their terms.
    fn add_multiples(&mut self, facts: &[Row], target: &Monomial) {
        let state = &self.goal.state;
        for fact in facts {
            for (monomial, _) in fact.poly.terms() {
                let factor = target.over(monomial);
                let has_root = |(atom, exponent): &(crate::kernel::Atom, Rational)| {
                    exponent.is_positive() || (!atom.is_opaque() && state.atom_range(atom).is_positive())
                };
                let overlaps =
                    factor.factors().len() < target.factors().len() + monomial.factors().len() || monomial.is_one();
                if self.is_full() || factor.is_one() || !overlaps || !factor.factors().iter().all(has_root) {
                    continue;
                }
                if fact.relation == Relation::Zero {
                    let (prove, term) = (fact.prove.clone(), factor.term());
                    let prove = Rc::new(move |state: &State| prove(state)?.times_term(&state.normal(&term)).ok());
                    self.add(Row { poly: fact.poly.times_monomial(&factor), relation: Relation::Zero, prove });
                } else if let Some(sign) = sign_row(state, &factor) {
                    self.add(fact.times(&sign));
                }
            }
        }
    }

    /// `g*(a - w*b)^2`, wherever `g*a^2`, `g*b^2` and `g*a*b` are all among the monomials.
    fn add_squares(&mut self) {
        let (state, half) = (&*self.goal.state, Rational::new(1, 2));
        let columns: Vec<Monomial> = [Monomial::default()].iter().chain(&self.columns).take(70).cloned().collect();
        state.spend((columns.len() * columns.len()) as u64 / 6);
        for (at, first) in columns.iter().enumerate() {
            for second in &columns[..at] {
                let middle = first.times(second).pow(&half);
                let common = first.common(second);
                if self.is_full() || !(middle.is_one() || self.columns.contains(&middle)) {
                    continue;
                }
                let Some(factor) = sign_row(state, &common) else {
                    continue;
                };
                let [a, b] = [first, second].map(|end| Poly::of_monomial(&end.over(&common).pow(&half)));
                for weight in self.weights(&a, &b, first, second) {
                    let base = a.minus(&b.scaled(&weight));
                    let poly = base.times(&base);
                    self.add(factor.times(&Row {
                        poly,
                        relation: Relation::Nonnegative,
                        prove: Rc::new(move |state| square(state, &base)),
                    }));
                }
            }
        }
    }

    /// Likely values of `a/b` where the goal is tight.
    fn weights(&self, a: &Poly, b: &Poly, first: &Monomial, second: &Monomial) -> Vec<Rational> {
        let (state, goal) = (&self.goal.state, &self.goal.poly);
        let coefficient =
            |wanted: &Monomial| goal.terms().iter().find(|(monomial, _)| monomial == wanted).map(|(_, value)| value);
        let balanced =
            coefficient(second).zip(coefficient(first)).and_then(|(top, bottom)| (top / bottom).abs().root(2));
        let tight = || {
            simplest_near(state.at_tightest(goal, a)? / state.at_tightest(goal, b)?, 0.02)
                .filter(|weight| weight.bits() <= 10)
        };
        let mut weights: Vec<Rational> = [Some(Rational::ONE), balanced, tight()].into_iter().flatten().collect();
        if !state.range(&a.times(b)).is_nonnegative() {
            weights.extend(weights.clone().into_iter().map(|weight| -weight));
        }
        weights
    }
}
