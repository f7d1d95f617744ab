//! What a search did, as lines for `--trace` and `--explain`.

use crate::kernel::Term;
use crate::print;
use crate::prove::rewrite::{Chain, Reason};
use crate::prove::trace::{End, Event};

/// One line for each event, with its goal unless that is the goal of the event around it.
pub fn trace(events: &[Event]) -> Vec<String> {
    let mut around: Vec<&Term> = Vec::new();
    let mut lines = Vec::new();
    for Event { depth, name, goal, end, units } in events {
        around.truncate(*depth);
        let subject = if around.last() == Some(&goal) { String::new() } else { format!(" on {}", print::text(goal)) };
        around.push(goal);
        let end = match end {
            End::Proved => format!("proved, {units} units"),
            End::Failed => format!("failed, {units} units"),
            End::Exhausted => format!("out of budget, {units} units"),
            End::OutOfFuel => "out of fuel".to_string(),
        };
        lines.push(format!("{}{name}{subject}: {end}", "  ".repeat(*depth)));
    }
    lines
}

/// The left side, and one line for each rewrite. `label` is what reports call a fact.
pub fn chain(chain: &Chain, label: impl Fn(&Term) -> Option<String>) -> Vec<String> {
    let link = |(term, reason): &(Term, Reason)| {
        let reason = match reason {
            Reason::Lemma(name) => format!("`{name}`"),
            Reason::Definition(name) => format!("the definition of `{name}`"),
            Reason::Fact(fact) => label(fact).unwrap_or_else(|| format!("`{}`", print::text(fact))),
            Reason::Arithmetic => "arithmetic".to_string(),
        };
        format!("= {}  by {reason}", print::text(term))
    };
    std::iter::once(print::text(&chain.start)).chain(chain.links.iter().map(link)).collect()
}
