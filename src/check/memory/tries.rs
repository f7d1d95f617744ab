//! Whole tries at declarations whose text has not changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::terms::terms_of;
use super::{Memory, is_current};
use crate::check::declaration::{self, Tried};
use crate::check::order::{Identity, identity};
use crate::check::outcome::Outcome;
use crate::check::statements::Statements;
use crate::elaborate::{Declaration, Statement};
use crate::kernel::Term;
use crate::syntax::Span;

/// A declaration, and those that the try could not use.
pub type Key = (Identity, Vec<Identity>);

pub struct Remembered {
    tried: Tried,
    terms: Vec<Term>,
    /// For a failure, a hash of all the statements before it.
    context: Option<u64>,
}

impl Memory {
    /// As `declaration::check`.
    pub(in crate::check) fn check(
        &self,
        statements: &Arc<Statements>,
        node: usize,
        excluded: &BTreeSet<usize>,
        wanted: &[usize],
    ) -> Option<Tried> {
        let (declaration, statement) =
            (statements.order.declaration(node), &statements.derived(node).as_ref().ok()?.statement);
        let left_out =
            excluded.iter().chain(wanted).map(|node| identity(statements.order.declaration(*node))).collect();
        let (key, terms) = ((identity(declaration), left_out), terms_of(declaration, statement));
        let known = self.tries.get(&key).filter(|known| known.terms == terms);
        let tried = match known.and_then(|known| known.recalled(statements, node, statement)) {
            Some(tried) => tried,
            None if statements.is_cancelled() => return None,
            None => {
                let tried = declaration::check(statements, Some(self), node, excluded, wanted)
                    .filter(|_| !statements.is_cancelled())?;
                let context = (!tried.outcome.verdict().holds()).then(|| statements.order.stated_before(node));
                self.tries.put(key, Arc::new(Remembered { tried: tried.clone(), terms, context }));
                tried
            }
        };
        let places = tried.outcome.steps.iter().map(|step| step.span).chain([declaration.claim_span]);
        places.for_each(|span| self.announce(declaration, span, None));
        for (span, finding) in tried.outcome.failures() {
            self.announce(declaration, span, Some(finding));
        }
        Some(tried)
    }
}

impl Remembered {
    fn recalled(&self, statements: &Arc<Statements>, node: usize, statement: &Arc<Statement>) -> Option<Tried> {
        let (old, new) = (&self.tried.outcome.declaration, statements.order.declaration(node));
        // The words of a failure name lines, so it cannot move.
        let is_in_place = |hash| old.line() == new.line() && hash == statements.order.stated_before(node);
        if old.source.slice(old.span) != new.source.slice(new.span) || !self.context.is_none_or(is_in_place) {
            return None;
        }
        let Tried { outcome, trusted, evidence } = &self.tried;
        is_current(trusted, statements, node).then_some(())?;
        Some(Tried { outcome: moved(outcome, new, statement)?, trusted: trusted.clone(), evidence: evidence.clone() })
    }
}

/// An outcome for the same text at its new place.
fn moved(outcome: &Outcome, to: &Arc<Declaration>, statement: &Arc<Statement>) -> Option<Outcome> {
    let from = outcome.declaration.span;
    let shift = |offset: usize| (from.start..=from.end).contains(&offset).then(|| offset - from.start + to.span.start);
    let shifted = |span: Span| Some(Span::new(shift(span.start)?, shift(span.end)?));
    let mut outcome =
        Outcome { declaration: to.clone(), statement: statement.clone(), line: to.line(), ..outcome.clone() };
    for step in &mut outcome.steps {
        step.span = shifted(step.span)?;
        step.line = to.source.line(step.span.start);
    }
    for warning in &mut outcome.warnings {
        (warning.span, warning.source, warning.related) =
            (Some(shifted(warning.span?)?), Some(to.source.clone()), None);
    }
    Some(outcome)
}
