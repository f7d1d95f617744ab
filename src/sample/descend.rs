//! Local search for the points where a goal is tightest, or fails.

use super::draw::Style;
use super::formula::{Formula, Holds};
use super::point::MAX_SIZE;
use super::repair::{State, Walker};
use super::{Point, Region};
use crate::kernel::{Term, plain};

/// How one unknown changes along a line: its distance from `anchor` is multiplied by `exp(t*rate)`.
/// Without an anchor, `t*rate` is added.
struct Drift {
    unknown: usize,
    anchor: Option<f64>,
    rate: f64,
}

/// A state that satisfies the facts, and how comfortably the goal holds there.
#[derive(Clone)]
struct Scored {
    state: State,
    margin: f64,
}

struct Descent<'a> {
    walker: Walker<'a>,
    goal: Formula,
    negation: Formula,
}

/// The margin of a point where the goal fails only by an equality: just below every margin that holds.
const FAILS_BY_TIE: f64 = -f64::MIN_POSITIVE;

/// What floats say about a goal at a point.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Reading {
    Holds,
    /// The two sides agree as far as floats can tell, and the goal allows that.
    Tied,
    Unsure,
    Fails,
}

impl Region {
    pub fn readings(&self, goal: &Term, points: &[Point]) -> Vec<Reading> {
        let mut region = self.clone();
        let (goal, negation) = (region.tape.formula(&plain(goal), true), region.tape.formula(&plain(goal), false));
        let mut walker = Walker::new(&region, 0);
        let read = |point| match walker.resume(point).cells {
            cells if negation.holds(&cells) >= Holds::Tie => Reading::Fails,
            cells => match goal.holds(&cells) {
                Holds::Yes => Reading::Holds,
                Holds::Tie => Reading::Tied,
                _ => Reading::Unsure,
            },
        };
        points.iter().map(read).collect()
    }

    /// Moves the starts, within the region, towards where the goal is tight or false. The result has
    /// the failing and the tightest first. `work` counts evaluations; 2,000 take about a millisecond.
    pub fn tighten(&self, goal: &Term, starts: &[Point], work: u64) -> Vec<Point> {
        if goal.size() > MAX_SIZE {
            return starts.to_vec();
        }
        let mut region = self.clone();
        let (goal, negation) = (region.tape.formula(&plain(goal), true), region.tape.formula(&plain(goal), false));
        let mut descent = Descent { walker: Walker::new(&region, work), goal, negation };
        let mut found: Vec<(Scored, &Point)> = Vec::new();
        for start in starts {
            let state = descent.walker.resume(start);
            found.extend(descent.score(state).map(|scored| (scored, start)));
        }
        found.sort_by(|a, b| a.0.margin.total_cmp(&b.0.margin));
        // A few long descents beat many short ones. The tightest starts alternate with any others,
        // because the tightest often lie where the goal is merely an equality.
        let runs = (work as usize / (150 + 60 * region.tape.unknowns.len())).clamp(1, found.len().max(1));
        for run in 0..runs.min(found.len()) {
            if found[..run.max(1)].iter().any(|(scored, _)| scored.margin < FAILS_BY_TIE) {
                break;
            }
            if run % 2 == 1 {
                let other = run + descent.walker.random.below(found.len() - run);
                found[run..=other].rotate_right(1);
            }
            descent.run(&mut found[run].0, work / runs as u64);
        }
        found.sort_by(|a, b| a.0.margin.total_cmp(&b.0.margin));
        found.iter().map(|(scored, start)| region.point(&scored.state, start)).collect()
    }
}

impl Descent<'_> {
    fn score(&mut self, mut state: State) -> Option<Scored> {
        self.walker.repair(&mut state, 1.0).then_some(())?;
        let margin = self.goal.margin(&state.cells);
        let fails = self.negation.holds(&state.cells) >= Holds::Tie;
        Some(Scored { margin: if fails { margin.min(FAILS_BY_TIE) } else { margin }, state })
    }

    /// Replaces `best` by the repaired state, if that is tighter.
    fn offer(&mut self, best: &mut Scored, state: State) -> bool {
        let better = self.score(state).filter(|scored| scored.margin < best.margin);
        better.map(|scored| *best = scored).is_some()
    }

    fn run(&mut self, best: &mut Scored, work: u64) {
        if self.walker.region.tape.unknowns.is_empty() {
            return;
        }
        self.walker.notice_boundaries(&mut best.state);
        let limit = self.walker.work + work;
        let (mut earlier, mut stride) = (best.state.clone(), 0.5);
        while self.walker.work < limit && best.margin >= FAILS_BY_TIE {
            self.walker.work += 1;
            match self.walker.random.below(12) {
                0..4 => self.jump(best),
                4 => {
                    let line = self.line_through(&earlier, &best.state);
                    if !self.follow(best, &line) {
                        earlier = best.state.clone();
                    }
                }
                5 | 6 => {
                    let stride = self.walker.random.scale(-3.0, 1.0);
                    let line = self.random_line(&best.state, stride);
                    self.follow(best, &line);
                }
                _ => {
                    let line = self.random_line(&best.state, stride);
                    stride = f64::clamp(stride * if self.follow(best, &line) { 1.6 } else { 0.6 }, 1e-9, 3.0);
                }
            }
        }
    }

    /// Tries one discrete change: a new value, an edge, or solving for the goal to fail.
    fn jump(&mut self, best: &mut Scored) {
        let walker = &mut self.walker;
        let unknowns = &walker.region.tape.unknowns;
        let (mut state, unknown) = (best.state.clone(), walker.random.below(unknowns.len()));
        let kind = walker.random.below(10);
        if kind < 3 {
            let moved = if kind == 0 { walker.mend(&mut state, &self.negation, 0.5) } else { walker.press(&mut state) };
            if moved {
                self.offer(best, state);
            }
            return;
        }
        let value = match kind {
            3 => {
                let other = walker.random.below(unknowns.len());
                walker.value(&state, other)
            }
            4 | 5 if unknowns[unknown].integer => {
                walker.value(&state, unknown) + walker.random.sign() * (1 + walker.random.below(4)) as f64
            }
            _ => {
                let styles = [Style::Corner, Style::Corner, Style::Simple, Style::Mixed(3.0), Style::Spread(12.0)];
                unknowns[unknown].draw(*walker.random.pick(&styles), &mut walker.random)
            }
        };
        walker.set(&mut state, unknown, value);
        self.slide(&mut state, |moved| moved == unknown);
        self.offer(best, state);
    }

    /// Puts the point back on the edges that it was on, apart from those whose unknown was moved on purpose.
    fn slide(&mut self, state: &mut State, moved: impl Fn(usize) -> bool) {
        for (edge, unknown) in std::mem::take(&mut state.pins) {
            if !moved(unknown) {
                self.walker.pin(state, edge, unknown);
            }
        }
    }

    fn random_line(&mut self, state: &State, stride: f64) -> Vec<Drift> {
        let (unknowns, random) = (&self.walker.region.tape.unknowns, &mut self.walker.random);
        let count = *random.pick(&[1, 1, 1, 2, 2, 3, unknowns.len().min(12)]);
        let in_step = random.chance(0.5);
        let mut line: Vec<Drift> = Vec::new();
        for _ in 0..count {
            let index = random.below(unknowns.len());
            let (unknown, mut rate) = (&unknowns[index], stride * random.sign());
            let value = state.cells[unknown.slot].value;
            // Rates in simple ratios follow the scaling symmetries that formulas tend to have.
            rate *= if in_step { *random.pick(&[1.0, 1.0, 2.0]) } else { random.between(0.2, 1.5) };
            let anchor = *random.pick(&[0.0, 0.0, 0.0, unknown.low, unknown.high]);
            let anchor = Some(if anchor.is_finite() { anchor } else { 0.0 });
            let anchor = anchor.filter(|anchor| *anchor != value && (unknown.low >= 0.0 || random.chance(0.7)));
            if anchor.is_none() && unknown.integer {
                rate = rate.signum();
            }
            if line.iter().all(|drift| drift.unknown != index) {
                line.push(Drift { unknown: index, anchor, rate });
            }
        }
        line
    }

    /// The line of recent progress, which follows a narrow valley that random lines cannot.
    fn line_through(&self, earlier: &State, later: &State) -> Vec<Drift> {
        let drift = |unknown| {
            let (from, to) = (self.walker.value(earlier, unknown), self.walker.value(later, unknown));
            let anchor = (to / from > 0.0 && from != 0.0).then_some(0.0);
            let rate = if anchor.is_some() { libm::log(to / from) } else { to - from };
            let free = later.pins.iter().all(|(_, pinned)| *pinned != unknown);
            (from != to && free).then_some(Drift { unknown, anchor, rate })
        };
        (0..self.walker.region.tape.unknowns.len()).filter_map(drift).collect()
    }

    /// Steps along a line in whichever direction helps, doubling the step while it does.
    fn follow(&mut self, best: &mut Scored, line: &[Drift]) -> bool {
        let Some(mut step) = [1.0, -1.0].into_iter().find(|&step| !line.is_empty() && self.advance(best, line, step))
        else {
            return false;
        };
        for _ in 0..12 {
            step *= 2.0;
            if best.margin < FAILS_BY_TIE || !self.advance(best, line, step) {
                break;
            }
        }
        true
    }

    fn advance(&mut self, best: &mut Scored, line: &[Drift], step: f64) -> bool {
        let mut state = best.state.clone();
        for drift in line {
            let value = self.walker.value(&state, drift.unknown);
            let moved = match drift.anchor {
                Some(anchor) => anchor + (value - anchor) * libm::exp(step * drift.rate),
                None => value + step * drift.rate,
            };
            let stuck = self.walker.region.tape.unknowns[drift.unknown].integer && moved.round() == value;
            self.walker.set(&mut state, drift.unknown, if stuck { value + (moved - value).signum() } else { moved });
        }
        self.slide(&mut state, |unknown| line.iter().any(|drift| drift.unknown == unknown));
        self.offer(best, state)
    }
}
