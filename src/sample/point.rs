//! Values for unknowns, and evaluation at them.

use std::sync::Arc;

use super::Estimate;
use super::formula::{Formula, Holds};
use super::tape::{Slot, Tape};
use crate::kernel::{Sort, Term, plain};

/// Larger terms, which can only come from sharing, are not walked.
pub(super) const MAX_SIZE: u32 = 50_000;

/// A value for each of some unknowns. Cloning is cheap.
#[derive(Clone, Debug, Default)]
pub struct Point(pub(super) Arc<Vec<(Term, Estimate)>>);

impl Point {
    pub fn get(&self, unknown: &Term) -> Option<f64> {
        self.entry(unknown).map(|estimate| estimate.value)
    }

    /// The same point with one value set.
    pub fn with(&self, unknown: Term, value: f64) -> Point {
        let others = self.0.iter().filter(|(known, _)| *known != unknown).cloned();
        Point(Arc::new(others.chain([(unknown.clone(), Estimate::exact(value))]).collect()))
    }

    /// The unknowns and their values.
    pub fn values(&self) -> impl Iterator<Item = (&Term, f64)> {
        self.0.iter().map(|(unknown, estimate)| (unknown, estimate.value))
    }

    pub(super) fn entry(&self, unknown: &Term) -> Option<Estimate> {
        self.0.iter().find(|(known, _)| known == unknown).map(|(_, estimate)| *estimate)
    }
}

/// A term made ready for evaluating at many points.
pub struct Compiled {
    tape: Tape,
    /// Nothing, for a term that is too large.
    result: Option<Output>,
}

enum Output {
    Number(Slot),
    Proposition(Formula),
}

impl Compiled {
    pub fn new(term: &Term) -> Compiled {
        let mut tape = Tape::default();
        let result = (term.size() <= MAX_SIZE).then(|| match term.sort() {
            Sort::Prop => Output::Proposition(tape.formula(&plain(term), true)),
            _ => Output::Number(tape.real(&plain(term))),
        });
        Compiled { tape, result }
    }

    fn cells(&self, point: &Point) -> Vec<Estimate> {
        let mut cells = vec![Estimate::UNDEFINED; self.tape.steps.len()];
        for unknown in &self.tape.unknowns {
            cells[unknown.slot] = point.entry(&unknown.term).unwrap_or(Estimate::UNDEFINED);
        }
        self.tape.run(&mut cells);
        cells
    }

    /// The value of a real term.
    pub fn estimate(&self, point: &Point) -> Estimate {
        match &self.result {
            Some(Output::Number(slot)) => self.cells(point)[*slot],
            _ => Estimate::UNSURE,
        }
    }

    /// The value of a proposition. `None` if it is undefined, or if rounding could have changed it.
    pub fn truth(&self, point: &Point) -> Option<bool> {
        let Some(Output::Proposition(formula)) = &self.result else { return None };
        match formula.holds(&self.cells(point)) {
            Holds::Yes => Some(true),
            Holds::No => Some(false),
            Holds::Tie | Holds::Unsure => None,
        }
    }
}

pub fn estimate(term: &Term, point: &Point) -> Estimate {
    Compiled::new(term).estimate(point)
}

pub fn truth(proposition: &Term, point: &Point) -> Option<bool> {
    Compiled::new(proposition).truth(point)
}
