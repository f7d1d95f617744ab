//! Finding the value of one unknown at which a slot reaches a target.

use super::Estimate;
use super::repair::{State, Walker};
use super::tape::{Slot, Step, bit};
use crate::kernel::Op;

/// A value of the unknown, and by how much the slot misses its target there.
type Probe = (f64, f64);

/// What undoing one operator gives.
enum Undone {
    Target(Slot, f64),
    Impossible,
    /// The unknown occurs twice, or the operator has no inverse.
    Stuck,
}

/// Floats in their order, so that bisection takes at most 64 steps over any range.
fn halfway(a: f64, b: f64) -> f64 {
    let rank = |x: f64| i128::from(x.abs().to_bits()) * if x < 0.0 { -1 } else { 1 };
    let middle = (rank(a) + rank(b)) / 2;
    f64::from_bits(middle.unsigned_abs() as u64).copysign(middle as f64)
}

impl Walker<'_> {
    /// The state is left as it was.
    pub fn solve(&mut self, state: &mut State, mut slot: Slot, mut target: f64, unknown: usize) -> Option<f64> {
        while slot != self.region.tape.unknowns[unknown].slot {
            match self.undo(&state.cells, slot, target, unknown) {
                Undone::Target(inner, value) if value.is_finite() => (slot, target) = (inner, value),
                Undone::Stuck => return self.search(state, slot, target, unknown),
                _ => return None,
            }
        }
        Some(target + 0.0)
    }

    fn undo(&mut self, cells: &[Estimate], slot: Slot, target: f64, unknown: usize) -> Undone {
        let tape = &self.region.tape;
        let Step::Apply(op, a, b) = tape.steps[slot] else {
            return Undone::Stuck;
        };
        let moves = |slot: Slot| tape.masks[slot] & bit(unknown) != 0;
        let (x, y) = (cells[a].value, cells[b].value);
        let binary = matches!(op, Op::Add | Op::Mul | Op::Div | Op::Pow | Op::Min | Op::Max | Op::Binom);
        if binary && moves(a) && moves(b) {
            return match op {
                Op::Mul if target == 0.0 => Undone::Target(*self.random.pick(&[a, b]), 0.0),
                Op::Div if target == 0.0 => Undone::Target(a, 0.0),
                _ => Undone::Stuck,
            };
        }
        let (inner, other) = if moves(a) { (a, y) } else { (b, x) };
        // Of two roots, the one on the present side is usually meant.
        let mut side = || if self.random.chance(0.8) { x } else { -x };
        let value = match op {
            Op::Add => target - other,
            Op::Neg => -target,
            Op::Mul => target / other,
            Op::Div if inner == a => target * y,
            Op::Div => x / target,
            Op::Pow if inner == b => libm::log(target) / libm::log(x),
            Op::Pow if y.rem_euclid(2.0) == 1.0 => libm::pow(target.abs(), y.recip()).copysign(target),
            Op::Pow | Op::Sqrt | Op::Abs if target < 0.0 => return Undone::Impossible,
            Op::Pow if y.rem_euclid(2.0) == 0.0 => libm::pow(target, y.recip()).copysign(side()),
            Op::Pow => libm::pow(target, y.recip()),
            Op::Sqrt => target * target,
            Op::Exp => libm::log(target),
            Op::Log => libm::exp(target),
            Op::Log2 => libm::exp2(target),
            Op::Abs => target.copysign(side()),
            Op::Min if target <= other => target,
            Op::Max if target >= other => target,
            Op::Min | Op::Max => return Undone::Impossible,
            Op::Floor => target.ceil(),
            Op::Ceil => target.floor(),
            _ => return Undone::Stuck,
        };
        Undone::Target(inner, value)
    }

    /// Looks outward from the present value for a change of sign, and closes in on it.
    fn search(&mut self, state: &mut State, slot: Slot, target: f64, unknown: usize) -> Option<f64> {
        let tape = &self.region.tape;
        let moving = &tape.unknowns[unknown];
        let (saved, first_side) = (state.cells[moving.slot], self.random.sign());
        let start = (saved.value, state.cells[slot].value - target);
        let mut probe = |x: f64| {
            self.work += 1;
            state.cells[moving.slot] = Estimate::exact(x);
            tape.update(unknown, slot, &mut state.cells);
            let cell = state.cells[slot];
            (x, if cell.error.is_finite() { cell.value - target } else { f64::NAN })
        };
        let bounds = [moving.low, moving.high];
        let root = bracket(start, bounds, first_side, &mut probe).map(|(a, b)| close_in(a, b, &mut probe));
        state.cells[moving.slot] = saved;
        tape.update(unknown, slot, &mut state.cells);
        root
    }
}

fn bracket(
    start: Probe,
    bounds: [f64; 2],
    first_side: f64,
    probe: &mut impl FnMut(f64) -> Probe,
) -> Option<(Probe, Probe)> {
    if start.1 == 0.0 {
        return Some((start, start));
    }
    let mut ends = [start; 2];
    for growth in [0.02, 0.5, 1.0, 2.0, 5.0, 30.0, 1e3, 1e6, 1e15] {
        for side in [first_side, -first_side] {
            let index = usize::from(side > 0.0);
            let (last, bound) = (ends[index], bounds[index]);
            let x = match last.0 {
                x if x == bound => continue,
                x if bound.is_finite() && growth > 1e3 => bound + (x - bound) / growth,
                x if x * side < 0.0 && (bound * side <= 0.0 || growth < 2.0) => x / (1.0 + growth),
                x if x * side < 0.0 => -x,
                0.0 => side * growth,
                x => x * (1.0 + growth),
            };
            let next = probe(x.max(bounds[0]).min(bounds[1]));
            if next.1 == 0.0 || (last.1 < 0.0 && next.1 > 0.0) || (last.1 > 0.0 && next.1 < 0.0) {
                return Some((last, next));
            }
            ends[index] = next;
        }
    }
    None
}

/// Secant steps, with bisection wherever they leave the bracket or slow down.
fn close_in(mut a: Probe, mut b: Probe, probe: &mut impl FnMut(f64) -> Probe) -> f64 {
    let (mut older, mut newer) = (a, b);
    for turn in 1..=70 {
        let secant = newer.0 - newer.1 * (newer.0 - older.0) / (newer.1 - older.1);
        if newer.1 == 0.0 || (secant - newer.0).abs() <= 2e-16 * newer.0.abs() && turn > 2 {
            return newer.0;
        }
        let useful = a.0.min(b.0) < secant && secant < a.0.max(b.0) && (turn < 6 || turn % 2 == 0);
        let x = if useful { secant } else { halfway(a.0, b.0) };
        if x == a.0 || x == b.0 {
            break;
        }
        (older, newer) = (newer, probe(x));
        *if (newer.1 < 0.0) == (a.1 < 0.0) { &mut a } else { &mut b } = newer;
    }
    if a.1.abs() < b.1.abs() { a.0 } else { b.0 }
}
