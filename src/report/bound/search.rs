//! Evaluating a formula, minimising it, and solving for a target. Floats only choose where to look.

use super::{Formula, Span};
use crate::kernel::{Datum, Evaluator, Model, Real, Term, Var};
use crate::number::Rational;
use crate::print::Decimal;
use crate::sample::to_float;

/// The work allowed at one point.
const WORK: u64 = 4_000_000;

/// A minimum is looked for on a grid of this many steps, and then by halving the step this many times.
const GRID: u32 = 16;
const HALVINGS: u32 = 10;

/// A formula with its values put in, apart from those that vary.
pub struct Study {
    pub formula: Formula,
    /// A parameter that is chosen afresh at each point, to make the bound as good as can be found.
    pub tuned: Option<Span>,
    pub digits: usize,
}

/// A formula at one point.
#[derive(Clone)]
pub struct Reading {
    /// The value that was chosen for the tuned parameter.
    pub tuned: Option<Rational>,
    /// The bound, or why there is none here.
    pub value: Result<Real, String>,
    /// For each hypothesis, whether it is known to hold.
    pub checked: Vec<bool>,
    model: Model,
}

impl Reading {
    fn evaluator(&self) -> Option<Evaluator<'_>> {
        Evaluator::new(&self.model, WORK)
    }

    /// The certain digits of a term here, with `mark` after them if more follow.
    pub fn digits_of(&self, term: &Term, count: usize, mark: &str) -> Option<String> {
        let mut evaluator = self.evaluator()?;
        let number = evaluator.real(term)?;
        Some(Decimal::new(&mut evaluator, &number, count)?.text(mark))
    }

    /// The certain digits of the bound, or why there are none.
    pub fn digits(&self, count: usize, mark: &str) -> Result<String, String> {
        let value = self.value.clone()?;
        self.digits_of(&value.term(), count, mark).ok_or_else(|| "its digits cannot be settled".into())
    }

    /// The bound's sign, and the logarithm to base 10 of its size, which no bound overflows.
    pub fn magnitude(&self) -> Option<(f64, f64)> {
        let (mut evaluator, value) = (self.evaluator()?, self.value.as_ref().ok()?);
        let sign = f64::from(evaluator.sign(value)? as i8);
        let enclosure = evaluator.enclose(value, 128)?;
        let size = match enclosure.abs().log(64) {
            Some(log) => to_float(&log.bounds()?.0) / std::f64::consts::LN_10,
            None => f64::NEG_INFINITY,
        };
        Some((sign, size))
    }
}

impl Study {
    /// The formula where the varying variable, if any, has this value.
    pub fn at(&self, varying: Option<(&Var, &Rational)>) -> Reading {
        let Some(span) = &self.tuned else {
            return self.read(varying, None);
        };
        let badness = |reading: &Reading| {
            let (sign, size) = reading.magnitude()?;
            let sign = if self.formula.is_lower { -sign } else { sign };
            Some((sign, if sign == 0.0 { 0.0 } else { sign * size }))
        };
        let try_at = |fraction: f64| {
            let reading = self.read(varying, Some(span.at(fraction, 4)));
            (badness(&reading).unwrap_or((f64::INFINITY, 0.0)), fraction, reading)
        };
        let mut step = 1.0 / f64::from(GRID);
        let mut best = try_at(0.0);
        let mut fractions: Vec<f64> = (1..=GRID).map(|at| f64::from(at) * step).collect();
        for _ in 0..=HALVINGS {
            best = fractions.into_iter().map(try_at).fold(best, |best, next| if next.0 < best.0 { next } else { best });
            step /= 2.0;
            fractions = [best.1 - step, best.1 + step].into_iter().filter(|at| (0.0..=1.0).contains(at)).collect();
        }
        best.2
    }

    fn read(&self, varying: Option<(&Var, &Rational)>, tuned: Option<Rational>) -> Reading {
        let settings = varying.into_iter().chain(self.tuned.as_ref().map(|span| &span.var).zip(tuned.as_ref()));
        let values = settings.map(|(var, value)| (var.clone(), Datum::Term(Term::num(value.clone())))).collect();
        let model = Model { values, ..Model::default() };
        let mut evaluator = Evaluator::new(&model, WORK).expect("numbers are proper values");
        let value = evaluator.real(&self.formula.bound).ok_or("it is undefined, or cannot be worked out".to_string());
        let conditions = &self.formula.conditions;
        let truths: Vec<Option<bool>> = conditions.iter().map(|condition| evaluator.truth(&condition.term)).collect();
        let value = match truths.iter().position(|truth| *truth == Some(false)) {
            Some(at) => Err(format!("`{}` is false", conditions[at].text)),
            None => value,
        };
        Reading { tuned, value, checked: truths.iter().map(Option::is_some).collect(), model: model.clone() }
    }

    /// Whether it is certain that the bound is at least as good as the target.
    pub fn reaches(&self, reading: &Reading, target: &Term) -> bool {
        let Ok(bound) = reading.value.as_ref().map(Real::term) else { return false };
        let goal = if self.formula.is_lower { target.at_most(&bound) } else { bound.at_most(target) };
        reading.evaluator().and_then(|mut evaluator| evaluator.truth(&goal)) == Some(true)
    }

    /// A value that reaches the target, and if there is one, a neighbour that does not.
    /// For an integer it is the first found from below. A real may also be one that must be small enough.
    pub fn solve(&self, span: &Span, target: &Term) -> Option<(Rational, Option<Rational>)> {
        let reaches = |value: &Rational| self.reaches(&self.at(Some((&span.var, value))), target);
        let grid = span.values(2 * span.natural_count() + 40);
        let first = grid.iter().position(reaches)?;
        let (mut good, mut bad) = match first {
            0 => match grid.iter().position(|value| !span.is_integer && !reaches(value)) {
                Some(miss) => (grid[miss - 1].clone(), grid[miss].clone()),
                None => return Some((grid[0].clone(), None)),
            },
            _ => (grid[first].clone(), grid[first - 1].clone()),
        };
        // Bisection runs on the multiples of a unit: 1, or the last digit to be printed.
        let size = libm::log10(to_float(&good.abs().max(bad.abs()))).floor() as i64;
        let places = if span.is_integer { 0 } else { size + 1 - self.digits as i64 };
        let unit = Rational::from(10).checked_pow(places)?;
        loop {
            let middle = ((&good + &bad) / Rational::from(2) / &unit).floor() * &unit;
            if middle <= good.clone().min(bad.clone()) {
                return Some((good, Some(bad)));
            }
            (good, bad) = if reaches(&middle) { (middle, bad) } else { (good, middle) };
        }
    }
}
