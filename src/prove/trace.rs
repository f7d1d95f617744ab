//! What a search tried, for `leq check --trace`.

use crate::kernel::Term;

/// What happened inside a failure that cost less than this is left out, and so is the inside of a cheaper success.
const TELLING_FAILURE: u64 = 5_000;
const TELLING_SUCCESS: u64 = 100;
/// Down to this depth, the inside of every failure is kept.
const SHALLOW: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Proved,
    /// It tried all that it could.
    Failed,
    /// Its share of the budget is spent.
    Exhausted,
    /// The path had too many steps that do not make the goal smaller.
    OutOfFuel,
}

/// One use of a pass, a strategy or a method.
pub struct Event {
    pub depth: usize,
    pub name: &'static str,
    pub goal: Term,
    pub end: End,
    pub units: u64,
}

/// The events in the order in which they began.
#[derive(Default)]
pub struct Trace {
    events: Vec<Event>,
    depth: usize,
}

impl Trace {
    pub(super) fn begin(&mut self, name: &'static str, goal: Term) -> usize {
        self.events.push(Event { depth: self.depth, name, goal, end: End::Failed, units: 0 });
        self.depth += 1;
        self.events.len() - 1
    }

    pub(super) fn end(&mut self, event: usize, end: End, units: u64) {
        self.depth -= 1;
        let is_telling = match end {
            End::Proved => units >= TELLING_SUCCESS || self.depth < 2,
            _ => units >= TELLING_FAILURE || self.depth < SHALLOW,
        };
        if !is_telling {
            self.events.truncate(event + 1);
        }
        (self.events[event].end, self.events[event].units) = (end, units);
    }

    pub(super) fn take(&mut self) -> Vec<Event> {
        std::mem::take(self).events
    }
}
