//! Points that are certainly in a region. One on a boundary may be just outside it, and make a true goal look false.

use super::formula::{Formula, Holds, Test};
use super::repair::{State, Walker};
use super::{Point, Region};

/// Beyond these sizes, floats stop telling neighbouring integers or ordinary products apart.
const LARGEST_INTEGER: f64 = 1e13;
const LARGEST: f64 = 1e40;

impl Region {
    /// The points, each moved a hair off the boundaries that it is on. Those that cannot be are left out.
    pub fn inside(&self, points: &[Point]) -> Vec<Point> {
        let mut walker = Walker::new(self, 0);
        let moved = |point: &Point| {
            let mut state = walker.resume(point);
            let is_moderate = |(index, unknown): (usize, &super::tape::Unknown)| {
                let size = walker.value(&state, index).abs();
                size == 0.0 || (1.0 / LARGEST..if unknown.integer { LARGEST_INTEGER } else { LARGEST }).contains(&size)
            };
            self.tape.unknowns.iter().enumerate().all(is_moderate).then_some(())?;
            while self.ties(&state)? > 0 {
                state = self.nudged(&mut walker, &state)?;
            }
            Some(self.point(&state, point))
        };
        points.iter().filter_map(moved).collect()
    }

    /// The number of inequalities that rounding leaves in doubt, unless some fact is worse off than that.
    fn ties(&self, state: &State) -> Option<usize> {
        let tie = |fact: &Formula| match fact.holds(&state.cells) {
            Holds::Yes => Some(0),
            Holds::Tie => Some(usize::from(matches!(fact, Formula::Atom(atom) if atom.test == Test::Nonnegative))),
            Holds::No | Holds::Unsure => None,
        };
        self.facts.iter().map(tie).sum()
    }

    fn nudged(&self, walker: &mut Walker, state: &State) -> Option<State> {
        let before = self.ties(state)?;
        let reals = (0..self.tape.unknowns.len()).filter(|&unknown| !self.tape.unknowns[unknown].integer);
        let mut steps =
            [1e-11, -1e-11, 1e-7, -1e-7].into_iter().flat_map(|step| reals.clone().map(move |unknown| (unknown, step)));
        steps.find_map(|(unknown, step)| {
            let (mut next, value) = (state.clone(), walker.value(state, unknown));
            walker.set(&mut next, unknown, value * (1.0 + step));
            (self.ties(&next)? < before).then_some(next)
        })
    }
}
