//! Making a point satisfy the facts, by solving one broken fact at a time for one unknown.

use super::draw::Style;
use super::formula::{Atom, Formula, Holds, Test};
use super::tape::{Edge, Slot};
use super::{Estimate, Point, Random, Region};

/// A point, with the value of every slot there.
#[derive(Clone)]
pub(super) struct State {
    pub cells: Vec<Estimate>,
    /// The edges that the point was put on, each with the unknown that was moved to do so.
    pub pins: Vec<(Edge, usize)>,
}

/// Moves points about in a region.
pub(super) struct Walker<'a> {
    pub region: &'a Region,
    pub random: Random,
    /// The number of evaluations so far.
    pub work: u64,
    /// Unknowns that repairs leave alone.
    pub frozen: Vec<usize>,
}

/// The relative error given to an unknown that solves an equation only up to rounding.
const ROOT_ERROR: f64 = 1e-13;

impl<'a> Walker<'a> {
    pub fn new(region: &'a Region, seed: u64) -> Self {
        Self { region, random: Random::new(seed), work: 0, frozen: Vec::new() }
    }

    fn state(&mut self, mut value: impl FnMut(&mut Self, usize) -> Estimate) -> State {
        let tape = &self.region.tape;
        let mut cells = vec![Estimate::UNDEFINED; tape.steps.len()];
        for (index, unknown) in tape.unknowns.iter().enumerate() {
            cells[unknown.slot] = value(self, index);
        }
        tape.run(&mut cells);
        self.work += 1;
        State { cells, pins: Vec::new() }
    }

    fn draw(&mut self, unknown: usize, style: Style) -> f64 {
        self.region.tape.unknowns[unknown].draw(style, &mut self.random)
    }

    /// The state at a point, with random values for the unknowns that it lacks.
    pub fn resume(&mut self, point: &Point) -> State {
        self.state(|walker, unknown| {
            let known = point.entry(&walker.region.tape.unknowns[unknown].term).filter(|known| known.error.is_finite());
            known.unwrap_or_else(|| Estimate::exact(walker.draw(unknown, Style::Mixed(1.0))))
        })
    }

    pub fn value(&self, state: &State, unknown: usize) -> f64 {
        state.cells[self.region.tape.unknowns[unknown].slot].value
    }

    pub fn set(&mut self, state: &mut State, unknown: usize, value: f64) {
        let fitted = self.region.tape.unknowns[unknown].fit(value);
        self.store(state, unknown, Estimate::exact(fitted));
    }

    fn store(&mut self, state: &mut State, unknown: usize, value: Estimate) {
        let tape = &self.region.tape;
        state.cells[tape.unknowns[unknown].slot] = value;
        tape.update(unknown, tape.steps.len() - 1, &mut state.cells);
        self.work += 1;
    }

    /// A point of the region in the given style. If none is found afresh, one of `known` is varied.
    pub fn sample(&mut self, style: Style, known: &[State]) -> Option<State> {
        let tightness = match style {
            Style::Interior => 0.0,
            Style::Corner | Style::Boundary => 0.9,
            _ => 0.3,
        };
        let mut state = self.state(|walker, unknown| Estimate::exact(walker.draw(unknown, style)));
        if !self.repair(&mut state, tightness) {
            let count = self.region.tape.unknowns.len();
            state = known.get(self.random.below(known.len())).filter(|_| count > 0)?.clone();
            let unknown = self.random.below(count);
            let value = self.draw(unknown, style);
            self.set(&mut state, unknown, value);
            self.repair(&mut state, tightness).then_some(())?;
        }
        let presses = match style {
            Style::Corner => self.region.boundaries.len().min(4),
            Style::Boundary => 1 + self.random.below(2),
            Style::Mixed(_) => self.random.below(3),
            _ => 0,
        };
        for _ in 0..presses {
            let mut pressed = state.clone();
            if self.press(&mut pressed) && self.repair(&mut pressed, 1.0) {
                state = pressed;
            }
        }
        Some(state)
    }

    /// Moves the point onto a random boundary or crease.
    pub fn press(&mut self, state: &mut State) -> bool {
        let (boundaries, creases) = (&self.region.boundaries, &self.region.tape.creases);
        let index = self.random.below(boundaries.len() + creases.len());
        let Some(&edge) = boundaries.iter().chain(creases).nth(index) else {
            return false;
        };
        self.choose(state, edge.slot).is_some_and(|unknown| self.pin(state, edge, unknown))
    }

    /// Records the boundaries that the point is on, so that later moves can slide along them.
    pub fn notice_boundaries(&mut self, state: &mut State) {
        for &edge in &self.region.boundaries {
            if state.cells[edge.slot].sign().is_none_or(|sign| sign == 0)
                && let Some(unknown) = self.choose(state, edge.slot)
            {
                remember(state, edge, unknown);
            }
        }
    }

    /// Moves an unknown so that the point is on an edge, or for an integer next to it.
    pub fn pin(&mut self, state: &mut State, edge: Edge, unknown: usize) -> bool {
        let target = if edge.at_integers { state.cells[edge.slot].value.round() } else { 0.0 };
        let Some(root) = self.solve(state, edge.slot, target, unknown) else {
            return false;
        };
        self.set(state, unknown, root);
        remember(state, edge, unknown);
        true
    }

    /// An unknown to solve for. Those that would disturb few other facts are preferred.
    fn choose(&mut self, state: &State, slot: Slot) -> Option<usize> {
        let region = self.region;
        let mut best: Option<(f64, usize)> = None;
        for index in region.tape.unknowns_of(slot).filter(|index| !self.frozen.contains(index)) {
            let unknown = &region.tape.unknowns[index];
            let pinned = state.pins.iter().any(|(edge, pinned)| *pinned == index && edge.slot != slot);
            let burden = region.load.get(index).map_or(1, |load| 1 + load) + 3 * usize::from(pinned);
            let cost = (burden + usize::from(unknown.integer)) as f64 * self.random.between(0.05, 1.0);
            if unknown.low < unknown.high && best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, index));
            }
        }
        best.map(|(_, index)| index)
    }

    /// Mends broken facts until all hold. `tightness` is the chance of stopping at a fact's boundary.
    pub fn repair(&mut self, state: &mut State, tightness: f64) -> bool {
        let facts = &self.region.facts;
        let mut next = 0;
        for _ in 0..8 + facts.len().min(24) {
            let mut order = (next..facts.len()).chain(0..next);
            let Some(broken) = order.find(|&index| facts[index].holds(&state.cells) < Holds::Tie) else {
                return true;
            };
            if !self.mend(state, &facts[broken], tightness) {
                return false;
            }
            next = broken + 1;
        }
        self.region.holds(state) >= Holds::Tie
    }

    /// One move towards making a formula hold. False if nothing can move.
    pub fn mend(&mut self, state: &mut State, formula: &Formula, tightness: f64) -> bool {
        match formula {
            Formula::Atom(atom) => self.mend_atom(state, atom, tightness),
            Formula::All(parts) => {
                parts.iter().all(|part| part.holds(&state.cells) >= Holds::Tie || self.mend(state, part, tightness))
            }
            Formula::Any(parts) => {
                let first = self.random.below(parts.len());
                parts[first..].iter().chain(&parts[..first]).any(|part| self.mend(state, part, tightness))
            }
        }
    }

    fn mend_atom(&mut self, state: &mut State, atom: &Atom, tightness: f64) -> bool {
        let Some(unknown) = self.choose(state, atom.slot) else {
            return false;
        };
        let (from, cell) = (self.value(state, unknown), state.cells[atom.slot]);
        let root = match atom.test {
            Test::Nonzero | Test::Fractional => None,
            Test::Integer => self.solve(state, atom.slot, cell.value.round(), unknown),
            _ => self.solve(state, atom.slot, 0.0, unknown),
        };
        match (root, atom.test) {
            (Some(root), Test::Zero | Test::Integer) => self.settle_equation(state, atom, unknown, root),
            (Some(root), _) => {
                let tight = self.random.chance(tightness);
                self.cross(state, atom, unknown, (from, root), tight);
            }
            (None, _) => {
                let style = *self.random.pick(&[Style::Interior, Style::Mixed(2.0), Style::Spread(4.0)]);
                let value = self.draw(unknown, style);
                self.set(state, unknown, value);
            }
        }
        true
    }

    fn settle_equation(&mut self, state: &mut State, atom: &Atom, unknown: usize, root: f64) {
        self.set(state, unknown, root);
        remember(state, atom.edge(), unknown);
        let moved = &self.region.tape.unknowns[unknown];
        if atom.holds(&state.cells) != Holds::Yes && !moved.integer && moved.low < root && root < moved.high {
            self.store(state, unknown, Estimate { value: root, error: ROOT_ERROR * root.abs() });
        }
    }

    /// Moves an unknown to the root of an inequality, and on until it holds: barely, if `tight`.
    fn cross(&mut self, state: &mut State, atom: &Atom, unknown: usize, (from, root): (f64, f64), tight: bool) {
        let moved = &self.region.tape.unknowns[unknown];
        let size = if root == 0.0 { 1.0 } else { root.abs() };
        let barely = (from - root).abs() <= 1e-12 * size;
        let onward = if root > from { 1.0 } else { -1.0 };
        let least = if atom.test == Test::Positive && !moved.integer { self.random.scale(-9.0, -3.0) } else { 0.0 };
        let wanted = if tight { least } else { self.random.scale(-1.3, 0.7) };
        for step in [wanted, if moved.integer { 1.0 / size } else { 1e-13 }, 1e-9] {
            for side in [onward, -onward].into_iter().take(if barely { 2 } else { 1 }) {
                let room = if side > 0.0 { moved.high - root } else { root - moved.low };
                // Staying short of a bound leaves room in case it is strict.
                let distance = if step == 0.0 { 0.0 } else { (step * size).min(room.max(0.0) * step / (1.0 + step)) };
                self.set(state, unknown, root + side * if moved.integer { step * size } else { distance });
                if atom.holds(&state.cells) >= Holds::Tie {
                    if tight {
                        remember(state, atom.edge(), unknown);
                    }
                    return;
                }
            }
        }
    }
}

fn remember(state: &mut State, edge: Edge, unknown: usize) {
    state.pins.retain(|(old, pinned)| *old != edge && *pinned != unknown);
    state.pins.push((edge, unknown));
}
