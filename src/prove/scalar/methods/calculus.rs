//! Moves one unknown to an anchor, such as a bound on it or a tight point, along which the goal only shrinks.
//!
//! This file chooses the unknown, the anchor and the form to differentiate, by test points. `mean_value` proves the move.

use super::mean_value::Slide;
use crate::kernel::{Atom, Derivative, Kind, Op, Poly, Sort, Term, Var};
use crate::number::Rational;
use crate::prove::scalar::points::{Values, all_vanish, is_negative, zip};
use crate::prove::scalar::search::{Fuel, Goal, Move};
use crate::prove::scalar::state::State;
use crate::sample::{Estimate, simplest_near};

const MAX_UNKNOWNS: usize = 8;
const MAX_FORMS: usize = 5;
/// How far along the way from the anchor the goal is sampled.
const STOPS: [f64; 4] = [0.02, 0.3, 0.7, 0.98];

/// The goal over a positive divisor.
struct Form {
    divisor: Poly,
    poly: Poly,
}

pub fn moves(goal: &Goal) -> Vec<Move> {
    let poly = &goal.poly;
    if !goal.state.has_points() || poly.weight() > 2500 {
        return Vec::new();
    }
    let is_curved = |unknown: &&Atom| {
        poly.nests(unknown)
            || poly.collect(unknown).iter().any(|(exponent, _)| !exponent.is_zero() && !exponent.is_one())
    };
    poly.unknowns().iter().filter(is_curved).take(MAX_UNKNOWNS).flat_map(|unknown| along(goal, unknown)).collect()
}

fn along(goal: &Goal, unknown: &Atom) -> Vec<Move> {
    let state = &*goal.state;
    let forms = forms(goal, unknown);
    let var = Var::new(state.fresh_id(&goal.poly.term()), "t", Sort::Real);
    let here = state.values(&Poly::atom(unknown));
    let (mut moves, mut tried) = (Vec::new(), Vec::new());
    for (anchor, must_be_tight) in anchors(goal, unknown, &forms, &var) {
        if tried.contains(&anchor) || anchor.term().contains(unknown.term()) {
            continue;
        }
        let there = state.values(&anchor);
        let ends = state.values_with(&goal.poly, unknown, &there);
        let is_tight = all_vanish(&ends);
        let usable = ends.iter().filter(|end| end.error.is_finite()).count() * 2 > ends.len();
        if !usable
            || ends.iter().any(is_negative)
            || (must_be_tight && !is_tight)
            || all_vanish(&zip(Op::Add, &here, &state.values(&anchor.negated())))
        {
            continue;
        }
        tried.push(anchor.clone());
        for (rank, form) in
            forms.iter().filter(|form| rises(state, &form.poly, unknown, &there, &here)).take(2).enumerate()
        {
            let body = abstracted(&form.poly, unknown, &var);
            let slide = Slide {
                body,
                var: var.clone(),
                anchor: anchor.term(),
                target: unknown.term().clone(),
                divisor: form.divisor.clone(),
                is_tight,
            };
            let is_small = anchor.weight() <= 4 || is_tight;
            moves.extend(slide.into_move(
                goal,
                1 + rank as Fuel + Fuel::from(!is_tight) + Fuel::from(!is_small && anchor.weight() > 30),
            ));
        }
    }
    moves.extend(forms.iter().filter_map(|form| from_infinity(goal, form, unknown, &var)).take(1));
    moves
}

/// The term of `poly` with `var` for `unknown`, except inside other opaque atoms.
fn abstracted(poly: &Poly, unknown: &Atom, var: &Var) -> Term {
    let kept = poly
        .nested_atoms()
        .into_iter()
        .filter(|atom| atom.is_opaque() && atom != unknown && atom.term().contains(unknown.term()));
    let mut pairs: Vec<(Term, Term)> = kept.map(|atom| (atom.term().clone(), atom.term().clone())).collect();
    pairs.push((unknown.term().clone(), var.term()));
    poly.term().replace(&pairs)
}

/// The goal itself, and its quotients that make one part constant or one logarithm's derivative rational.
fn forms(goal: &Goal, unknown: &Atom) -> Vec<Form> {
    let (state, poly) = (&goal.state, &goal.poly);
    let logs = poly.group_by(|atom| atom.is_log() && atom.depends_on(unknown));
    let of_logs: Vec<Poly> = logs
        .into_iter()
        .filter(|(key, _)| !key.is_one())
        .map(|(_, coefficient)| coefficient)
        .filter(|coefficient| coefficient.depends_on(unknown))
        .collect();
    let exps = poly.group_by(|atom| (atom.is_exp() || atom.as_group().is_some()) && atom.depends_on(unknown));
    let of_exps =
        exps.iter().filter(|(key, _)| key.is_one() && exps.len() > 1).map(|(_, coefficient)| coefficient.clone());
    let parts = poly
        .group_by(|atom| !atom.is_log() && atom.depends_on(unknown))
        .into_iter()
        .map(|(key, _)| Poly::of_monomial(&key));
    let mut divisors: Vec<Poly> = Vec::new();
    let mut parts: Vec<Poly> = parts.collect();
    parts.sort_by_key(Poly::weight);
    for divisor in of_logs.into_iter().take(2).chain([Poly::constant(1)]).chain(parts).chain(of_exps) {
        let sign = state.guess_sign(&divisor).unwrap_or(0);
        let divisor = state.primitive_along(&divisor.directed(sign), unknown);
        if sign != 0 && divisors.len() < MAX_FORMS && !divisors.contains(&divisor) && state.could_hold(&divisor, true) {
            divisors.push(divisor);
        }
    }
    let form = |divisor: Poly| {
        let inverse = state.transparent(&(&Term::num(1) / &divisor.term()), poly)?;
        // Dividing each part by itself lets common factors cancel.
        let groups = poly.group_by(|atom| atom.is_log() && atom.depends_on(unknown)).into_iter();
        let part = |(key, coefficient): (_, Poly)| match divisor.len() {
            1 => coefficient.times(&inverse).times_monomial(&key),
            _ => state.poly(&(&coefficient.term() / &divisor.term())).times_monomial(&key),
        };
        Some(Form { poly: groups.map(part).fold(Poly::default(), |sum, part| sum.plus(&part)), divisor })
    };
    divisors.into_iter().filter_map(form).collect()
}

impl State {
    /// A positive polynomial without the positive common factors that are free of `unknown`.
    fn primitive_along(&self, poly: &Poly, unknown: &Atom) -> Poly {
        let ((monomial, _), rest) = self.primitive(poly);
        let kept = rest.times_monomial(&monomial.filter(|atom, _| atom.depends_on(unknown)));
        kept.directed(self.guess_sign(&kept).unwrap_or(1))
    }
}

/// Places to move the unknown to, each with whether it is worth trying only if the goal vanishes there.
fn anchors(goal: &Goal, unknown: &Atom, forms: &[Form], var: &Var) -> Vec<(Poly, bool)> {
    let (state, poly) = (&goal.state, &goal.poly);
    let facts = state.cleared_facts().into_iter().chain(state.atom_facts(unknown));
    let mut found: Vec<(Poly, bool)> = Vec::new();
    for fact in facts.filter(|fact| fact.poly().depends_on(unknown)).take(10) {
        found.extend(state.zeros(fact.poly(), unknown).into_iter().map(|zero| (zero, false)));
    }
    let range = state.atom_range(unknown);
    found.extend([range.low, range.high].into_iter().flatten().map(|end| (Poly::constant(end.value), false)));
    let tightest = state.at_tightest(poly, &Poly::atom(unknown)).and_then(|at| simplest_near(at, 0.02));
    found.extend(
        [Some(Rational::ZERO), Some(Rational::ONE), tightest]
            .into_iter()
            .flatten()
            .map(|at| (Poly::constant(at), true)),
    );
    found.extend(poly.unknowns().iter().map(|other| (Poly::atom(other), true)));
    for atom in poly.nested_atoms().iter().filter(|atom| *atom != unknown && atom.depends_on(unknown)).take(3) {
        if let Kind::Log(_) = atom.kind() {
            found.extend(state.zeros(&Poly::atom(atom), unknown).into_iter().map(|zero| (zero, true)));
        }
    }
    for form in forms.iter().take(2).filter(|form| form.poly.len() <= 12) {
        let slope = Derivative::of(&abstracted(&form.poly, unknown, var), var).map(|derivative| derivative.slope);
        let slope = slope.ok().map(|slope| state.poly(&slope.replace(&[(var.term(), unknown.term().clone())])));
        if let Some(slope) = slope.filter(|slope| state.guess_sign(slope).is_none()) {
            found.extend(state.zeros(&slope.split_content().1, unknown).into_iter().map(|zero| (zero, false)));
        }
    }
    found
}

/// Whether `poly` never falls as the unknown goes from `from` to `to`, at any test point.
fn rises(state: &State, poly: &Poly, unknown: &Atom, from: &Values, to: &Values) -> bool {
    let mut last = state.values_with(poly, unknown, from);
    if last.iter().filter(|value| value.error.is_finite()).count() * 2 <= last.len() {
        return false;
    }
    STOPS.iter().chain(&[1.0]).all(|&stop| {
        let between = |(a, b): (&Estimate, &Estimate)| Estimate {
            value: a.value + stop * (b.value - a.value),
            error: a.error + b.error,
        };
        let next = state.values_with(poly, unknown, &from.iter().zip(to.iter()).map(between).collect());
        let previous = std::mem::replace(&mut last, next);
        !last.iter().zip(previous.iter()).any(|(after, before)| is_negative(&after.minus(*before)))
    })
}

/// For a goal that falls to a limit as a positive unknown grows: the same move for its reciprocal, from 0.
fn from_infinity(goal: &Goal, form: &Form, unknown: &Atom, var: &Var) -> Option<Move> {
    let state = &goal.state;
    let range = state.atom_range(unknown);
    (range.high.is_none() && range.is_positive() && form.poly.nests(unknown)).then_some(())?;
    let here = state.values(&Poly::atom(unknown));
    let scaled = |factor: f64| here.iter().map(|value| Estimate::exact(value.value * factor)).collect::<Values>();
    let falls = [(1.3, 1.0), (30.0, 1.3)].iter().all(|&(far, near)| {
        let (far, near) = (
            state.values_with(&form.poly, unknown, &scaled(far)),
            state.values_with(&form.poly, unknown, &scaled(near)),
        );
        !near.iter().zip(far.iter()).any(|(near, far)| is_negative(&near.minus(*far)) || is_negative(far))
    });
    falls.then_some(())?;
    let inverted = abstracted(&form.poly, unknown, var).replace(&[(var.term(), &Term::num(1) / &var.term())]);
    let body = state
        .extended(&[crate::prove::derived::suppose(&Term::num(0).less(&var.term()))])
        .transparent(&inverted, &form.poly)?
        .term();
    let limit = state.transparent(&body.replace(&[(var.term(), Term::num(0))]), &form.poly)?;
    let target = &Term::num(1) / unknown.term();
    Slide {
        body,
        var: var.clone(),
        anchor: Term::num(0),
        target,
        divisor: form.divisor.clone(),
        is_tight: limit.is_zero(),
    }
    .into_move(goal, 2)
}
