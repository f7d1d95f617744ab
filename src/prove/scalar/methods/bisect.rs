//! Interval arithmetic on smaller and smaller boxes, for a goal with few unknowns and some slack.

use super::cases::splitting;
use crate::kernel::{Atom, Bounds, Inequality, Poly, Term, Theorem, range_of};
use crate::number::{End, Range, Rational};
use crate::prove::derived::suppose;
use crate::prove::scalar::polys::compared;
use crate::prove::scalar::search::{Goal, Move};
use crate::prove::scalar::state::State;
use crate::sample::{simplest_near, to_float};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

const MAX_UNKNOWNS: usize = 3;
const MAX_DEPTH: u32 = 40;

/// How to cut a box: not at all, or along one unknown at a value.
enum Cuts {
    Whole,
    At(usize, Rational, Box<[Cuts; 2]>),
}

struct Problem<'a> {
    state: &'a State,
    term: Term,
    strict: bool,
    unknowns: Vec<Atom>,
}

pub fn moves(goal: &Goal) -> Vec<Move> {
    let (state, unknowns) = (&goal.state, goal.poly.unknowns());
    let slack = state.slack(&goal.poly).into_iter().fold(2.0, f64::min);
    let mut moves = Vec::new();
    if (1..=MAX_UNKNOWNS).contains(&unknowns.len()) && slack > 1e-9 {
        // The number of boxes grows as the slack shrinks.
        for (cost, boxes) in
            [(2, 40), (4, 400), (7, 4000)].into_iter().filter(|(_, boxes)| slack * f64::from(*boxes) > 0.02)
        {
            let result = OnceCell::new();
            moves.push(Move::new(cost, move |_, goal, _| result.get_or_init(|| by_boxes(goal, boxes)).clone()));
        }
    }
    if let [unknown] = unknowns.as_slice() {
        moves.extend(turning_points(goal, unknown).into_iter().filter_map(|at| {
            Some(splitting(2, Theorem::excluded_middle(&unknown.term().at_most(&Term::num(at))).ok()?))
        }));
    }
    moves
}

/// Places that cut off an end of the range on which the goal moves away from zero, and so is a job for derivatives.
fn turning_points(goal: &Goal, unknown: &Atom) -> Vec<Rational> {
    let state = &goal.state;
    let (places, values) = (state.values(&Poly::atom(unknown)), state.values(&goal.poly));
    let mut curve: Vec<(f64, f64)> = places
        .iter()
        .zip(values.iter())
        .filter(|(_, value)| value.sign().is_some())
        .map(|(x, y)| (x.value, y.value))
        .collect();
    curve.sort_by(|a, b| a.0.total_cmp(&b.0));
    curve.dedup_by(|a, b| (a.0 - b.0).abs() <= 1e-6 * b.0.abs());
    let turns: Vec<&[(f64, f64)]> =
        curve.windows(3).filter(|part| (part[1].1 > part[0].1) != (part[2].1 > part[1].1)).collect();
    let range = state.atom_range(unknown);
    let inside = |at: &Rational| {
        range.contains(at)
            && [&range.low, &range.high].iter().all(|end| end.as_ref().is_none_or(|end| end.value != *at))
    };
    let before = turns
        .first()
        .filter(|_| range.low.is_none() || curve[0].1 < curve[1].1)
        .map(|part| (curve[0].0.max(part[0].0 - 1.0) + 2.0 * part[0].0) / 3.0);
    let after = turns.last().map(|part| {
        if range.high.is_none() {
            part[2].0 + 0.2 * part[2].0.abs()
        } else {
            (curve[curve.len() - 1].0 + 2.0 * part[2].0) / 3.0
        }
    });
    let mut found: Vec<Rational> =
        [before, after].into_iter().flatten().filter_map(|at| simplest_near(at, 0.1)).filter(inside).collect();
    if found.is_empty() && goal.poly.nests(unknown) {
        let step = |end: &Option<End>, by: i64| end.as_ref().map(|end| &end.value + Rational::from(by));
        found.extend(step(&range.low, 1).xor(step(&range.high, -1)).filter(|at| at.abs() <= Rational::ONE));
    }
    found.dedup();
    found
}

fn by_boxes(goal: &Goal, boxes: u32) -> Option<Inequality> {
    let state = &*goal.state;
    // As written, a formula often has each unknown fewer times than its normal form has.
    let written = goal
        .written
        .iter()
        .map(|(low, high)| high - low)
        .filter(|term| goal.poly.unknowns().iter().all(|atom| term.contains(atom.term())));
    written.chain([horner(&goal.poly)]).find_map(|term| {
        let problem = Problem { state, term, strict: goal.strict, unknowns: goal.poly.unknowns() };
        let whole: Vec<_> = problem.unknowns.iter().map(|atom| (atom.clone(), state.bounds(atom.term()))).collect();
        let ranges: Vec<Range> = whole.iter().map(|(_, bounds)| bounds.range().clone()).collect();
        let cuts = problem.plan(ranges, &mut boxes.clone(), 0)?;
        Inequality::of(&problem.replay(&cuts, whole)?, state).ok()
    })
}

/// The polynomial nested by its commonest atom, which interval arithmetic bounds more tightly.
fn horner(poly: &Poly) -> Term {
    let uses = |atom: &Atom| poly.terms().iter().filter(|(monomial, _)| monomial.exponent(atom).is_positive()).count();
    let Some(atom) = poly.atoms().into_iter().filter(|atom| !atom.is_number() && uses(atom) > 1).max_by_key(uses)
    else {
        return poly.term();
    };
    let with = poly.filter(|monomial, _| monomial.exponent(&atom).is_positive());
    let (least, _) = with.collect(&atom).pop().expect("the atom is in two terms");
    let factor = crate::kernel::Monomial::power(&atom, least);
    &horner(&poly.minus(&with)) + &(&factor.term() * &horner(&with.times_monomial(&factor.inverse())))
}

impl Problem<'_> {
    fn range(&self, term: &Term, ranges: &[Range], memo: &mut FxHashMap<Term, Range>) -> Range {
        if let Some(at) = self.unknowns.iter().position(|unknown| unknown.term() == term) {
            return ranges[at].clone();
        }
        if let Some(range) = memo.get(term) {
            return range.clone();
        }
        self.state.spend(1);
        let range = self.with_facts(term, range_of(term, &mut |part| self.range(part, ranges, memo)));
        memo.insert(term.clone(), range.clone());
        range
    }

    fn with_facts(&self, term: &Term, range: Range) -> Range {
        let limited = self.state.knowledge.borrow().limits.contains_key(term);
        Some(limited)
            .filter(|limited| *limited)
            .map(|_| range.intersect(self.state.bounds(term).range()))
            .filter(|both| !both.is_empty())
            .unwrap_or(range)
    }

    fn plan(&self, ranges: Vec<Range>, boxes: &mut u32, depth: u32) -> Option<Cuts> {
        let range = self.range(&self.term, &ranges, &mut FxHashMap::default());
        if range.is_positive() || (!self.strict && range.is_nonnegative()) {
            return Some(Cuts::Whole);
        }
        *boxes =
            boxes.checked_sub(1).filter(|_| depth < MAX_DEPTH && !range.is_negative() && !self.state.is_spent())?;
        let axis = depth as usize % ranges.len();
        let at = middle(&ranges[axis])?;
        let mut half = |bound: Range| {
            let mut ranges = ranges.clone();
            ranges[axis] = ranges[axis].intersect(&bound);
            self.plan(ranges, boxes, depth + 1)
        };
        let above = half(Range { low: Some(End::open(at.clone())), high: None })?;
        Some(Cuts::At(axis, at.clone(), Box::new([half(Range { low: None, high: Some(End::closed(at)) })?, above])))
    }

    fn replay(&self, cuts: &Cuts, unknowns: Vec<(Atom, Bounds)>) -> Option<Theorem> {
        let Cuts::At(axis, at, halves) = cuts else {
            let goal = compared(&Term::num(0), &self.term, self.strict);
            return self.state.bounds_given(&self.term, &unknowns, &mut FxHashMap::default()).conclude(&goal).ok();
        };
        let test = self.unknowns[*axis].term().at_most(&Term::num(at.clone()));
        let half = |case: Term, cuts| {
            let mut unknowns = unknowns.clone();
            unknowns[*axis].1 = unknowns[*axis].1.narrowed(&suppose(&case)).ok()?;
            self.replay(cuts, unknowns)
        };
        Theorem::excluded_middle(&test)
            .ok()?
            .cases(&[half(test.clone(), &halves[0])?, half(test.negated(), &halves[1])?])
            .ok()
    }
}

/// A simple number inside a range: geometrically central if the range spans several orders of magnitude.
fn middle(range: &Range) -> Option<Rational> {
    let end = |end: &Option<End>| end.as_ref().map(|end| to_float(&end.value));
    let (guess, width) = match (end(&range.low), end(&range.high)) {
        (Some(low), Some(high)) if low > 0.0 && high > 16.0 * low => ((low * high).sqrt(), low),
        (Some(low), Some(high)) => ((low + high) / 2.0, high - low),
        (Some(low), None) => (low + 1.0 + 3.0 * low.abs(), 1.0 + low.abs()),
        (None, Some(high)) => (high - 1.0 - 3.0 * high.abs(), 1.0 + high.abs()),
        (None, None) => (0.0, 1.0),
    };
    (width > 0.0 && guess.abs() < 1e12).then_some(())?;
    simplest_near(guess, (width / 16.0 / guess.abs()).min(0.1)).filter(|at| range.contains(at))
}
