//! What a strategy is, and how a table of them is run.

use super::Context;
use super::pass::Effort;
use crate::kernel::{Term, Theorem};

type Attempt = fn(&Context, &Term, Effort) -> Option<Theorem>;
type Condition = fn(&Context, &Term, Effort) -> bool;

/// The part of the remaining budget that a strategy may spend, so that some is left for those after it.
#[derive(Clone, Copy)]
pub enum Share {
    All,
    /// So many parts in so many.
    Part(u64, u64),
    /// So many times what arithmetic may spend on one goal, and at most a third.
    Patience(u64),
    /// So many units, and at most a third.
    Units(u64),
}

/// One way to prove a goal.
pub struct Strategy {
    name: &'static str,
    attempt: Attempt,
    condition: Condition,
    share: Share,
    takes_fuel: bool,
    is_decisive: bool,
    sees_through_abbreviations: bool,
}

pub const fn strategy(name: &'static str, attempt: Attempt) -> Strategy {
    let condition = |_: &Context, _: &Term, _| true;
    Strategy {
        name,
        attempt,
        condition,
        share: Share::All,
        takes_fuel: false,
        is_decisive: false,
        sees_through_abbreviations: false,
    }
}

impl Strategy {
    pub const fn when(self, condition: Condition) -> Strategy {
        Strategy { condition, ..self }
    }

    pub const fn within(self, share: Share) -> Strategy {
        Strategy { share, ..self }
    }

    /// It does not make the goal smaller, so it costs one unit of fuel.
    pub const fn taking_fuel(self) -> Strategy {
        Strategy { takes_fuel: true, ..self }
    }

    /// Where its condition holds, nothing after it is tried.
    pub const fn decisive(self) -> Strategy {
        Strategy { is_decisive: true, ..self }
    }

    /// It is given the goal with its abbreviations unfolded.
    pub const fn unabbreviated(self) -> Strategy {
        Strategy { sees_through_abbreviations: true, ..self }
    }

    fn prove(&self, context: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
        if !self.sees_through_abbreviations {
            return (self.attempt)(context, goal, effort);
        }
        context.folded_again(goal, &(self.attempt)(context, &context.shared.seen(goal), effort)?)
    }
}

/// Every strategy of a table failed.
pub struct Stopped {
    /// Whether one of them ran out of its share.
    pub exhausted: bool,
}

/// Tries the strategies in order, until one proves the goal.
pub fn run(table: &[Strategy], context: &Context, goal: &Term, effort: Effort) -> Result<Theorem, Stopped> {
    let (budget, mut exhausted) = (&context.budget, false);
    for strategy in table.iter().filter(|strategy| (strategy.condition)(context, goal, effort)) {
        let units = match strategy.share {
            Share::All => None,
            Share::Part(parts, whole) => Some(budget.left() / whole * parts),
            Share::Patience(times) => Some((effort.patience * times).min(budget.left() / 3)),
            Share::Units(units) => Some(units.min(budget.left() / 3)),
        };
        match if strategy.takes_fuel { effort.less() } else { Some(effort) } {
            Some(effort) => {
                let found = budget.within_any(units, || {
                    let found = budget.traced(strategy.name, || goal.clone(), || strategy.prove(context, goal, effort));
                    exhausted |= budget.is_spent() && !matches!(strategy.share, Share::Units(_));
                    found
                });
                if let Some(theorem) = found {
                    return Ok(theorem);
                }
            }
            None => budget.trace_out_of_fuel(strategy.name, goal),
        }
        if strategy.is_decisive {
            break;
        }
    }
    Err(Stopped { exhausted })
}
