//! The set of points that satisfy some facts.

use std::sync::Arc;

use super::draw::Style;
use super::formula::{Atom, Formula, Holds, Test};
use super::point::MAX_SIZE;
use super::repair::{State, Walker};
use super::tape::{Edge, Step, Tape, is_unknown};
use super::{Estimate, Point};
use crate::kernel::{Op, Sort, Term, plain};

/// Facts compiled for repeated evaluation.
#[derive(Clone, Default)]
pub struct Region {
    pub(super) tape: Tape,
    pub(super) facts: Vec<Formula>,
    /// Where an inequality among the facts turns into an equality, other than a constant bound.
    pub(super) boundaries: Vec<Edge>,
    /// For each unknown, the number of those boundaries and of equations that it moves.
    pub(super) load: Vec<usize>,
}

/// The search for one more point is given up after this many failures in a row.
const PATIENCE: usize = 24;

/// Appends the parts of a conjunction that `found` lacks.
pub fn conjuncts(fact: &Term, found: &mut Vec<Term>) {
    match fact.arguments(Op::And) {
        Some(parts) => parts.iter().for_each(|part| conjuncts(part, found)),
        None if found.contains(fact) => {}
        None => found.push(fact.clone()),
    }
}

impl Region {
    /// The terms in `also` only contribute unknowns.
    pub fn new(facts: &[Term], also: &[Term]) -> Region {
        let mut parts = Vec::new();
        facts.iter().filter(|fact| fact.size() <= MAX_SIZE).for_each(|fact| conjuncts(&plain(fact), &mut parts));
        let integers: Vec<Term> = parts.iter().filter_map(Term::as_in_int).cloned().collect();
        let mut region = Region::default();
        parts.retain(|fact| !region.define(fact, &integers));
        region.facts = parts.iter().map(|fact| region.tape.formula(fact, true)).collect();
        for (defined, _) in region.tape.definitions.clone() {
            region.tape.real(&defined);
        }
        for term in also.iter().filter(|term| term.size() <= MAX_SIZE).map(plain) {
            match term.sort() {
                Sort::Real => drop(region.tape.real(&term)),
                Sort::Prop => drop(region.tape.formula(&term, true)),
                _ => {}
            }
        }
        region.survey();
        region
    }

    /// Unknowns that an equation among the facts gives in terms of others, with their values.
    pub fn definitions(&self) -> &[(Term, Term)] {
        &self.tape.definitions
    }

    /// Uses a fact `unknown = value` as a definition, if that makes no cycle and keeps integers whole.
    fn define(&mut self, fact: &Term, integers: &[Term]) -> bool {
        let Some([a, b]) = fact.arguments(Op::Eq).filter(|sides| *sides[0].sort() == Sort::Real) else {
            return false;
        };
        let usable = |(unknown, value): &(&Term, &Term)| {
            is_unknown(unknown)
                && (!integers.contains(unknown) || is_whole(value, integers))
                && self.tape.definitions.iter().all(|(defined, _)| defined != *unknown)
                && !self.leads_to(value, unknown)
        };
        let found = [(a, b), (b, a)].into_iter().find(usable);
        self.tape.definitions.extend(found.map(|(unknown, value)| (unknown.clone(), value.clone())));
        found.is_some()
    }

    /// Whether `unknown` occurs in `term`, directly or through definitions.
    fn leads_to(&self, term: &Term, unknown: &Term) -> bool {
        let mut unused: Vec<_> = self.tape.definitions.iter().collect();
        let mut pending = vec![term];
        while let Some(term) = pending.pop() {
            if term.contains(unknown) {
                return true;
            }
            pending.extend(unused.extract_if(.., |(defined, _)| term.contains(defined)).map(|(_, value)| value));
        }
        false
    }

    /// Reads off constant bounds and integrality, and lists the other boundaries.
    pub(super) fn survey(&mut self) {
        let facts = std::mem::take(&mut self.facts);
        self.load = vec![0; self.tape.unknowns.len()];
        self.boundaries.clear();
        for fact in &facts {
            if matches!(fact, Formula::Atom(atom) if self.confine(atom)) {
                continue;
            }
            fact.for_each_atom(&mut |atom| {
                self.tape.unknowns_of(atom.slot).for_each(|unknown| self.load[unknown] += 1);
                if matches!(atom.test, Test::Positive | Test::Nonnegative) && self.tape.masks[atom.slot] != 0 {
                    self.boundaries.push(atom.edge());
                }
            });
        }
        for unknown in self.tape.unknowns.iter_mut().filter(|unknown| unknown.integer) {
            (unknown.low, unknown.high) = (unknown.low.ceil(), unknown.high.floor());
        }
        self.facts = facts;
    }

    /// Records an atom that compares one unknown with a constant, or makes it an integer.
    fn confine(&mut self, atom: &Atom) -> bool {
        let (mut constant, mut moving) = (0.0, Vec::new());
        for &(slot, sign) in &atom.summands {
            match self.tape.steps[slot] {
                Step::Constant(estimate) => constant += sign * estimate.value,
                _ => moving.push((slot, sign)),
            }
        }
        let [(slot, sign)] = moving[..] else { return false };
        let Some(unknown) = self.tape.unknowns.iter_mut().find(|unknown| unknown.slot == slot) else {
            return false;
        };
        // An integer cannot come arbitrarily near a strict bound, so the bound moves a little.
        let inward = if unknown.integer && atom.test == Test::Positive { 1e-9 } else { 0.0 };
        match atom.test {
            Test::Integer => unknown.integer = true,
            Test::Positive | Test::Nonnegative if sign > 0.0 => unknown.low = unknown.low.max(inward - constant),
            Test::Positive | Test::Nonnegative => unknown.high = unknown.high.min(constant - inward),
            Test::Zero => (unknown.low, unknown.high) = (0.0 - constant * sign, 0.0 - constant * sign),
            Test::Nonzero | Test::Fractional => return false,
        }
        true
    }

    /// Up to `count` points that satisfy the facts. Starts that do are kept, and the others are
    /// completed or repaired. New points are interior, on boundaries, small integers or extreme.
    pub fn points(&self, count: usize, starts: &[Point]) -> Vec<Point> {
        let mut walker = Walker::new(self, starts.len() as u64);
        let (mut states, mut points, mut broken) = (Vec::<State>::new(), Vec::new(), Vec::new());
        for start in starts.iter().take(count) {
            let state = walker.resume(start);
            if self.holds(&state) >= Holds::Tie {
                points.push(self.point(&state, start));
                states.push(state);
            } else {
                broken.push((state, start));
            }
        }
        let (mut failures, origin) = (0, Point::default());
        for turn in 0.. {
            if points.len() >= count || failures >= PATIENCE * if points.is_empty() { 3 } else { 1 } {
                break;
            }
            let (found, start) = match broken.pop() {
                Some((mut state, start)) => (walker.repair(&mut state, 0.3).then_some(state), start),
                None => (walker.sample(Style::for_proofs(turn), &states), &origin),
            };
            failures += 1;
            if let Some(state) = found.filter(|state| states.iter().all(|old| !self.coincide(old, state))) {
                points.push(self.point(&state, start));
                states.push(state);
                failures = 0;
            }
        }
        points
    }

    /// Points from `attempts` tries, over all the scales that floats reach. Each seed gives others.
    pub fn explore(&self, attempts: usize, seed: u64) -> Vec<Point> {
        let (mut walker, mut states) = (Walker::new(self, seed), Vec::<State>::new());
        for turn in 0..attempts {
            let found = walker.sample(Style::for_counterexamples(turn), &states);
            states.extend(found.filter(|state| states.iter().all(|old| !self.coincide(old, state))));
        }
        states.iter().map(|state| self.point(state, &Point::default())).collect()
    }

    fn coincide(&self, a: &State, b: &State) -> bool {
        self.tape.unknowns.iter().all(|unknown| a.cells[unknown.slot].value == b.cells[unknown.slot].value)
    }

    pub(super) fn holds(&self, state: &State) -> Holds {
        self.facts.iter().map(|fact| fact.holds(&state.cells)).min().unwrap_or(Holds::Yes)
    }

    /// The state's values, and those of `start` for unknowns that the region does not mention.
    pub(super) fn point(&self, state: &State, start: &Point) -> Point {
        let free = self.tape.unknowns.iter().map(|unknown| (unknown.term.clone(), state.cells[unknown.slot]));
        let value = |term: &Term| self.tape.slot(term).map_or(Estimate::UNDEFINED, |slot| state.cells[slot]);
        let defined = self.tape.definitions.iter().map(|(term, _)| (term.clone(), value(term)));
        let others = start.0.iter().filter(|(term, _)| self.tape.slot(term).is_none()).cloned();
        Point(Arc::new(free.chain(defined).chain(others).collect()))
    }
}

/// Whether a term is an integer by its form.
fn is_whole(term: &Term, integers: &[Term]) -> bool {
    match term.as_op() {
        Some((Op::Floor | Op::Ceil | Op::Ind | Op::Binom, _)) => true,
        Some((Op::Add | Op::Neg | Op::Mul | Op::Pow | Op::Abs | Op::Min | Op::Max, parts)) => {
            parts.iter().all(|part| is_whole(part, integers))
        }
        _ => integers.contains(term) || term.as_num().is_some_and(|number| number.is_integer()),
    }
}
