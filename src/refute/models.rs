//! Local search among small models, evaluated exactly.
//!
//! A variable of the first hypothesis that fails is changed until all hold. After that, changes
//! are kept when they bring the sides of the conclusion closer.

use super::problem::{Found, Problem, is_scalar, number_in};
use super::structures::{Builder, number};
use super::{Effort, Evidence, counted};
use crate::kernel::{Datum, Evaluator, Model, Op, Real, Sort, SortVar, Term, Var, defined, plain};
use crate::number::Rational;
use crate::sample::{Point, Random, simplest_near, to_float};

/// The work of a thorough search at the default effort, of a quick one, and of one model.
const THOROUGH_WORK: u64 = 2_400_000;
const QUICK_WORK: u64 = 8000;
const MODEL_WORK: u64 = 120_000;

/// What drawing a model costs, beside evaluating it.
const DRAWING_WORK: u64 = 60;

/// The changes that are tried on one model before starting afresh.
const CHANGES: usize = 24;

/// How near a model is to being a counterexample. Greater is nearer.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Progress {
    /// This premise is the first that does not hold.
    Stuck(usize),
    /// The premises hold, and the conclusion is out of reach.
    Inside,
    /// The conclusion holds, with this ratio of closeness.
    Holds(f64),
    Fails,
}

struct Search<'a> {
    problem: &'a Problem<'a>,
    types: Vec<SortVar>,
    condition: Term,
    conclusion: Term,
    /// For each premise, the positions of its variables.
    mentions: Vec<Vec<usize>>,
    random: Random,
    work: u64,
    evidence: Evidence,
    /// The models that have been counted.
    seen: Vec<Vec<Datum>>,
    /// Whether some premise could not be evaluated in some model.
    met_undecided: bool,
}

pub fn search(problem: &Problem, effort: Effort) -> Result<Found, Evidence> {
    let work = match effort {
        Effort::Quick if problem.variables.is_empty() => MODEL_WORK,
        Effort::Quick => QUICK_WORK,
        Effort::Thorough(percent) => THOROUGH_WORK.saturating_mul(percent) / if problem.is_axiom { 250 } else { 100 },
    };
    let mut search = Search::new(problem, work);
    if let Some(found) = search.run(|_| false) {
        return Ok(shrunk(problem, found));
    }
    let mut evidence = search.finish();
    let is_finite = !problem.types().is_empty() || problem.variables.iter().any(|var| !is_scalar(&var.sort));
    if evidence.held > 0 && !problem.variables.is_empty() {
        let (place, noun) = if is_finite { ("in", "finite model") } else { ("at", "test point") };
        evidence.lines.push(format!("it held {place} {} that met the hypotheses", counted(evidence.held, noun)));
    }
    Err(evidence)
}

pub fn satisfiable(problem: &Problem) -> Option<bool> {
    let mut search = Search::new(problem, THOROUGH_WORK / 6);
    search.run(|evidence| evidence.satisfiable == Some(true));
    search.finish().satisfiable
}

/// Confirms values for the real and propositional variables, with any values for the others.
pub fn complete(problem: &Problem, scalars: &[Term], work: &mut u64) -> Option<Found> {
    let variables = problem.variables.iter().filter(|var| is_scalar(&var.sort)).cloned();
    let values: Vec<(Var, Datum)> = variables.zip(scalars.iter().cloned().map(Datum::Term)).collect();
    if values.len() == problem.variables.len() && problem.is_arithmetic {
        return problem.confirm(&Model { values, ..Model::default() }, work);
    }
    let mut search = Search::new(problem, *work / 2);
    let model = search.fresh(1, |var| values.iter().find(|(known, _)| known == var).map(|(_, datum)| datum.clone()));
    let found = search.climb(model).map(|found| shrunk(problem, found));
    *work = *work / 2 + search.work.min(*work / 2);
    found
}

impl<'a> Search<'a> {
    fn new(problem: &'a Problem<'a>, work: u64) -> Self {
        let positions = |premise: &Term| {
            let variables = premise.vars();
            (0..problem.variables.len()).filter(|&at| variables.contains(&problem.variables[at])).collect()
        };
        Search {
            problem,
            types: problem.types(),
            condition: defined(&problem.conclusion),
            conclusion: plain(&problem.conclusion),
            mentions: problem.premises.iter().map(positions).collect(),
            random: Random::new(0),
            work,
            evidence: Evidence::default(),
            seen: Vec::new(),
            met_undecided: false,
        }
    }

    fn finish(mut self) -> Evidence {
        self.evidence.satisfiable = self.evidence.satisfiable.or((!self.met_undecided).then_some(false));
        self.evidence
    }

    fn run(&mut self, is_enough: impl Fn(&Evidence) -> bool) -> Option<Found> {
        let starts = self.problem.region.points(if self.work > QUICK_WORK { 40 } else { 6 }, &[]);
        for round in 0.. {
            let start = starts.get(round % starts.len().max(1)).cloned().unwrap_or_default();
            // Small models come first, because they are cheap to try and easy to read.
            let (problem, largest) = (self.problem, [1, 2, 2, 2, 2, 2].get(round).copied().unwrap_or(3));
            let model = self.fresh(largest, |var| rounded(problem, var, &start, round));
            if let Some(found) = self.climb(model) {
                return Some(found);
            }
            if self.work == 0
                || is_enough(&self.evidence)
                || (self.problem.variables.is_empty() && round >= 8 * self.types.len())
            {
                break;
            }
        }
        None
    }

    fn fresh(&mut self, largest: u32, given: impl Fn(&Var) -> Option<Datum>) -> Model {
        let mut size = || (*self.random.pick(&[1, 2, 2, 2, 2, 3, 3])).min(largest);
        let mut model =
            Model { sizes: self.types.iter().map(|var| (var.clone(), size())).collect(), ..Model::default() };
        let variables = &self.problem.variables;
        let known: Vec<Option<Datum>> = variables.iter().map(given).collect();
        model.values = variables
            .iter()
            .zip(&known)
            .map(|(var, datum)| (var.clone(), datum.clone().unwrap_or(number(1))))
            .collect();
        for (at, var) in variables.iter().enumerate().filter(|(at, _)| known[*at].is_none()) {
            model.values[at].1 = Builder::new(&model, &mut self.random).any(&var.sort);
        }
        model
    }

    fn climb(&mut self, mut model: Model) -> Option<Found> {
        let mut progress = self.assess(&model);
        let mut changes = 0;
        while progress != Progress::Fails && self.work > 0 && changes < CHANGES && !model.values.is_empty() {
            let next = self.changed(&model, progress);
            let reached = self.assess(&next);
            // Progress on the premises earns more time; closeness can creep up for ever.
            changes =
                if reached > progress && matches!(progress, Progress::Stuck(_)) { changes / 2 } else { changes + 1 };
            if reached >= progress || (matches!(progress, Progress::Stuck(_)) && self.random.chance(0.15)) {
                (model, progress) = (next, reached);
            }
        }
        let mut work = 4 * MODEL_WORK;
        let found = (progress == Progress::Fails).then(|| self.problem.confirm(&model, &mut work))?;
        self.work = self.work.saturating_sub(4 * MODEL_WORK - work);
        found
    }

    fn assess(&mut self, model: &Model) -> Progress {
        let allowed = if self.problem.variables.is_empty() { self.work } else { self.work.min(MODEL_WORK) };
        let Some(mut evaluator) = Evaluator::new(model, allowed) else {
            self.work = self.work.saturating_sub(MODEL_WORK);
            return Progress::Stuck(0);
        };
        let progress = self.progress(&mut evaluator);
        self.work = self.work.saturating_sub(allowed - evaluator.work_left() + DRAWING_WORK);
        if progress >= Progress::Inside {
            self.evidence.satisfiable = Some(true);
        }
        if matches!(progress, Progress::Holds(_)) {
            let values = model.values.iter().map(|(_, datum)| datum.clone()).collect();
            if !self.seen.contains(&values) {
                self.evidence.held += 1;
                self.seen.push(values);
            }
        }
        progress
    }

    fn progress(&mut self, evaluator: &mut Evaluator) -> Progress {
        for (index, premise) in self.problem.premises.iter().enumerate() {
            let truth = evaluator.truth(premise);
            self.met_undecided |= truth.is_none();
            if truth != Some(true) {
                return Progress::Stuck(index);
            }
        }
        match (evaluator.truth(&self.condition), self.problem.is_axiom) {
            (Some(false), false) => return Progress::Fails,
            (Some(false) | None, true) => return Progress::Inside,
            _ => {}
        }
        match evaluator.truth(&self.conclusion) {
            Some(true) => Progress::Holds(closeness(evaluator, &self.conclusion).unwrap_or(-3.0)),
            Some(false) => Progress::Fails,
            None => Progress::Inside,
        }
    }

    fn changed(&mut self, model: &Model, progress: Progress) -> Model {
        let mut next = model.clone();
        let (premise, at) = match progress {
            Progress::Stuck(index) if self.mentions.get(index).is_some_and(|found| !found.is_empty()) => {
                (self.problem.premises.get(index), *self.random.pick(&self.mentions[index]))
            }
            _ => (
                self.problem.premises.get(self.random.below(2 * self.mentions.len())),
                self.random.below(model.values.len()),
            ),
        };
        if let Some((at, value)) =
            premise.filter(|_| self.random.chance(0.7)).and_then(|premise| self.boundary(model, premise))
        {
            next.values[at].1 = value;
            return next;
        }
        let (var, datum) = &model.values[at];
        next.values[at].1 = match number_in(datum) {
            Some(value) if self.problem.is_integer(var) => {
                let steps = [Rational::ONE, -Rational::ONE, Rational::ONE - value, value.clone().min(100.into())];
                number(value + self.random.pick(&steps))
            }
            Some(value) if value.bits() < 10 && self.random.chance(0.6) => {
                let (above, below) =
                    *self.random.pick(&[(2, 1), (1, 2), (3, 2), (2, 3), (3, 4), (9, 10), (11, 10), (1, 10), (10, 1)]);
                number(value * Rational::new(above, below))
            }
            _ => Builder::new(model, &mut self.random).varied(datum, &var.sort),
        };
        next
    }

    /// For a premise that compares a variable with something else: that variable, moved to the other side's value.
    fn boundary(&mut self, model: &Model, premise: &Term) -> Option<(usize, Datum)> {
        let (op @ (Op::Eq | Op::Le | Op::Lt), [a, b]) = premise.as_op()? else { return None };
        let position = |side: &Term| self.problem.variables.iter().position(|var| side.as_var() == Some(var));
        let sides = [(position(a), b, -1), (position(b), a, 1)].into_iter();
        let options: Vec<_> = sides.filter_map(|(at, other, inward)| Some((at?, other, inward))).collect();
        let &(at, other, inward) = options.get(self.random.below(options.len()))?;
        if let Some(copied) = position(other).filter(|_| op != Op::Lt) {
            return Some((at, model.values[copied].1.clone()));
        }
        let allowed = self.work.min(MODEL_WORK);
        let mut evaluator = Evaluator::new(model, allowed)?;
        let value = evaluator.real(other);
        let near = value.as_ref().and_then(|value| approximate(&mut evaluator, value));
        self.work -= allowed - evaluator.work_left();
        let value = value?;
        let is_integer = self.problem.is_integer(&self.problem.variables[at]);
        if op == Op::Eq || (op == Op::Le && value.exact().is_some_and(|exact| exact.is_integer() || !is_integer)) {
            return Some((at, Datum::Term(value.term())));
        }
        let unit =
            Rational::from(if is_integer { 1 } else { *self.random.pick(&[1, 4, 10, 100]) }) * Rational::from(inward);
        Some((at, number(((near? * &unit).floor() + Rational::ONE) / unit)))
    }
}

/// A simple value near the one that a variable has at a point. Integers stay small in most rounds.
fn rounded(problem: &Problem, var: &Var, point: &Point, round: usize) -> Option<Datum> {
    let value = point.get(&var.term()).filter(|_| var.sort == Sort::Real)?;
    if problem.is_integer(var) {
        let cap = if round % 8 == 7 { 200.0 } else { 4.0 };
        return simplest_near(if value > cap { 1.0 + value % cap } else { value }, 0.0).map(number);
    }
    simplest_near(value, 0.2).map(number)
}

fn approximate(evaluator: &mut Evaluator, value: &Real) -> Option<Rational> {
    value.exact().cloned().or_else(|| Some(evaluator.enclose(value, 64)?.bounds()?.0))
}

/// From -1 when the sides of a true inequality are far apart, to 0 when they are equal.
fn closeness(evaluator: &mut Evaluator, conclusion: &Term) -> Option<f64> {
    match conclusion.as_op()? {
        (Op::Lt | Op::Le, [a, b]) => {
            let mut side = |term| {
                evaluator.real(term).and_then(|value| approximate(evaluator, &value)).map(|value| to_float(&value))
            };
            let (a, b) = (side(a)?, side(b)?);
            // Equal sides are a plateau, on which the search would otherwise stay.
            Some(if a == b { -0.5 } else { (a - b) / (a.abs() + b.abs()) }).filter(|ratio| ratio.is_finite())
        }
        (Op::Implies, [filter, body]) => evaluator.truth(filter)?.then(|| closeness(evaluator, body))?,
        (Op::And, parts) => parts.iter().filter_map(|part| closeness(evaluator, part)).reduce(f64::max),
        _ => None,
    }
}

/// The counterexample with each value made as simple as one change can make it.
pub fn shrunk(problem: &Problem, mut found: Found) -> Found {
    let mut work = 4 * MODEL_WORK;
    for at in 0..found.model.values.len() {
        let mut options = simpler(&found.model.values[at].1);
        while let Some(option) = options.pop().filter(|_| work > 0) {
            let mut model = found.model.clone();
            model.values[at].1 = option;
            if let Some(smaller) = problem.confirm(&model, &mut work) {
                found = smaller;
                options = simpler(&found.model.values[at].1);
            }
        }
    }
    found
}

/// Strictly simpler values, the simplest last.
fn simpler(datum: &Datum) -> Vec<Datum> {
    match datum {
        Datum::Term(term) if *term.sort() == Sort::Real => {
            let ladder = [(0, 1), (1, 1), (2, 1), (-1, 1), (1, 2), (3, 1), (1, 4), (3, 4), (4, 1), (1, 10)];
            let ladder =
                ladder.into_iter().map(|(n, d)| number(Rational::new(n, d))).take_while(|simple| simple != datum);
            ladder.collect::<Vec<_>>().into_iter().rev().collect()
        }
        Datum::Table(entries, otherwise) => {
            let mut options: Vec<Datum> = Vec::new();
            for (at, (key, value)) in entries.iter().enumerate() {
                let with = |middle: Option<Datum>| {
                    let middle: Vec<_> = middle.map(|value| (key.clone(), value)).into_iter().collect();
                    Datum::Table([&entries[..at], &middle, &entries[at + 1..]].concat(), otherwise.clone())
                };
                options.extend(simpler(value).into_iter().map(Some).map(with));
                options.extend((!matches!(key, Datum::Element(_))).then(|| with(None)));
            }
            options.extend(simpler(otherwise).into_iter().map(|value| Datum::Table(entries.clone(), Box::new(value))));
            options
        }
        Datum::Weights(weights) if weights.iter().any(|(_, weight)| *weight != weights[0].1) => {
            let uniform = Rational::new(1, weights.len() as i64);
            vec![Datum::Weights(weights.iter().map(|(outcome, _)| (outcome.clone(), uniform.clone())).collect())]
        }
        _ => Vec::new(),
    }
}
