//! Tries from earlier runs, so that an editor checks again only what an edit can have changed.
//!
//! A success is used again while its declaration, and the statements that it took on trust, are term for term the
//! same. A failure might be mended by any earlier statement, so it needs them all to be the same.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, Mutex};

use super::checker::Checker;
use super::declaration::{self, Tried};
use super::outcome::Outcome;
use crate::elaborate::{Block, Declaration, Hint, Reason, Statement, StepKind, Target};
use crate::kernel::{Claim, Name, Term};
use crate::syntax::Span;

/// Typing a name leaves a try behind for each prefix of it, so the memory is emptied when it holds this many.
const MOST_TRIES: usize = 10_000;

type Identity = (Name, Name);
/// A declaration, and those that the try could not use.
type Key = (Identity, Vec<Identity>);

#[derive(Default)]
pub struct Memory {
    tries: Mutex<BTreeMap<Key, Arc<Remembered>>>,
}

impl std::fmt::Debug for Memory {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("Memory")
    }
}

struct Remembered {
    outcome: Outcome,
    terms: Vec<Term>,
    trusted: Vec<(Identity, Claim)>,
    /// For a failure, a hash of all the statements before it.
    context: Option<u64>,
}

fn identity(declaration: &Declaration) -> Identity {
    (declaration.origin.clone(), declaration.name.clone())
}

impl Memory {
    /// As `declaration::check`.
    pub(super) fn check(
        &self,
        checker: &Arc<Checker>,
        node: usize,
        excluded: &BTreeSet<usize>,
        wanted: &[usize],
    ) -> Option<Tried> {
        let (declaration, statement) = (checker.declaration(node), &checker.derived(node).as_ref().ok()?.statement);
        let left_out = excluded.iter().chain(wanted).map(|node| identity(checker.declaration(*node))).collect();
        let key = (identity(declaration), left_out);
        let terms = terms_of(declaration, statement);
        let known = self.tries.lock().expect("no holder panics").get(&key).cloned();
        if let Some(tried) =
            known.filter(|known| known.terms == terms).and_then(|known| known.recalled(checker, node, statement))
        {
            return Some(tried);
        }
        let tried = declaration::check(checker, node, excluded, wanted)?;
        if !checker.is_cancelled() {
            let trusted = tried
                .trusted
                .iter()
                .filter_map(|node| Some((identity(checker.declaration(*node)), claim_of(checker, *node)?)));
            let context = (!tried.outcome.verdict().holds()).then(|| context(checker, node));
            let remembered = Remembered { outcome: tried.outcome.clone(), terms, trusted: trusted.collect(), context };
            let mut tries = self.tries.lock().expect("no holder panics");
            if tries.len() >= MOST_TRIES {
                tries.clear();
            }
            tries.insert(key, Arc::new(remembered));
        }
        Some(tried)
    }
}

impl Remembered {
    fn recalled(&self, checker: &Arc<Checker>, node: usize, statement: &Arc<Statement>) -> Option<Tried> {
        let (old, new) = (&self.outcome.declaration, checker.declaration(node));
        // The words of a failure name lines, so it cannot move.
        let is_in_place = |hash| hash == context(checker, node) && old.line() == new.line();
        if old.source.slice(old.span) != new.source.slice(new.span) || !self.context.is_none_or(is_in_place) {
            return None;
        }
        let still_earlier = |((origin, name), claim): &(Identity, Claim)| {
            let used = checker.node_of(origin, name).filter(|used| checker.earlier(node).contains(used))?;
            (claim_of(checker, used)? == *claim).then_some(used)
        };
        let trusted = self.trusted.iter().map(still_earlier).collect::<Option<_>>()?;
        Some(Tried { outcome: moved(&self.outcome, new, statement)?, trusted })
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

fn claim_of(checker: &Arc<Checker>, node: usize) -> Option<Claim> {
    Some(checker.derived(node).as_ref().ok()?.statement.claim())
}

fn context(checker: &Arc<Checker>, node: usize) -> u64 {
    let earlier = checker.earlier(node).iter().map(|node| (&checker.declaration(*node).tags, claim_of(checker, *node)));
    hashed(earlier.collect::<Vec<_>>())
}

fn hashed(value: impl Hash) -> u64 {
    rustc_hash::FxBuildHasher.hash_one(value)
}

/// What the text means, which its sections and definitions have a say in.
fn terms_of(declaration: &Declaration, statement: &Statement) -> Vec<Term> {
    let claim = statement.claim();
    let mut terms: Vec<Term> = claim.variables.iter().map(|var| var.term()).chain(claim.hypotheses).collect();
    terms.push(claim.conclusion);
    reason_terms(&declaration.reason, &mut terms);
    terms
}

fn reason_terms(reason: &Reason, terms: &mut Vec<Term>) {
    hint_terms(&reason.hints, terms);
    reason.proof.iter().for_each(|block| block_terms(block, terms));
}

fn hint_terms(hints: &[Hint], terms: &mut Vec<Term>) {
    for hint in hints {
        match &hint.target {
            Target::Fact(values) => {
                terms.extend([Term::truth(true)].into_iter().chain(values.iter().map(|it| it.1.clone())))
            }
            Target::Def(def) => terms.extend(def.definition.written().cloned()),
            Target::Lemma(_, values) => {
                terms.extend([Term::truth(false)].into_iter().chain(values.iter().map(|it| it.1.clone())))
            }
        }
    }
}

fn block_terms(block: &Block, terms: &mut Vec<Term>) {
    for step in &block.steps {
        match &step.kind {
            StepKind::Have(fact, reason) => {
                terms.push(fact.term.clone());
                reason_terms(reason, terms);
            }
            StepKind::Let(_, value) => terms.push(value.clone()),
            StepKind::Calc(links) => links.iter().for_each(|link| {
                terms.push(link.term.clone());
                reason_terms(&link.reason, terms);
            }),
            StepKind::Cases(hints, cases) => {
                hint_terms(hints, terms);
                for (fact, block) in cases {
                    terms.push(fact.term.clone());
                    block_terms(block, terms);
                }
            }
            StepKind::Introduce(_, facts) => terms.extend(facts.iter().map(|fact| fact.term.clone())),
            StepKind::Obtain(_, facts, reason) => {
                terms.extend(facts.iter().map(|fact| fact.term.clone()));
                reason_terms(reason, terms);
            }
            StepKind::Induction { from, base, step, .. } => {
                terms.push(from.clone());
                [base, step].into_iter().for_each(|block| block_terms(block, terms));
            }
        }
    }
}
