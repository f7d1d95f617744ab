//! Single steps, so that an edit inside a proof costs only the steps that it touches.

use std::sync::Arc;

use super::terms::hint_terms;
use super::{Memory, Trust, is_current};
use crate::check::judge::{Frame, Goal, Judge, StepMemory};
use crate::check::order::{hashed, identity};
use crate::check::outcome::{Finding, Role, Verdict};
use crate::elaborate::Hint;
use crate::kernel::{Claim, Term, Theorem};
use crate::syntax::{Diagnostic, Span};

/// One goal may stand in several proofs, or be tried with and without a lemma.
const MOST_FOR_GOAL: usize = 8;

/// The goal, plain and as written, and the names and terms of its hints.
pub type Key = (Term, Option<Term>, Vec<String>, Vec<Term>);

pub struct Remembered {
    result: Result<Theorem, (Finding, u64)>,
    trust: Trust,
    /// Each warning, with the place of its hint in the list.
    warnings: Vec<(usize, String)>,
}

impl StepMemory for Memory {
    fn step(
        &self,
        judge: &mut Judge,
        frame: &Frame,
        goal: &Goal,
        hints: &[Hint],
        (span, role): (Span, Role),
    ) -> Option<Theorem> {
        let (statements, declaration) = (judge.statements, judge.declaration);
        let node = statements.order.node(declaration)?;
        let mut key: Key = (
            goal.plain.clone(),
            goal.written.clone(),
            hints.iter().map(|hint| hint.name.clone()).collect(),
            Vec::new(),
        );
        hint_terms(hints, &mut key.3);
        let mut known = self.steps.get(&key).unwrap_or_default();
        let proof = match known.iter().find_map(|known| known.recalled(judge, node, frame, goal, hints)) {
            Some((proof, finding)) => {
                judge.record(span, role, finding);
                proof
            }
            None => {
                let (trusted, warned) = (std::mem::take(&mut judge.trusted), judge.warnings.len());
                let proof = judge.fresh_step(frame, goal, (hints, None), span, role);
                let trust = judge.trusted.clone();
                judge.trusted.extend(trusted);
                let finding = judge.steps.last().filter(|_| !statements.is_cancelled())?.finding.clone();
                let result = proof.clone().ok_or_else(|| {
                    let situation = situation(judge, node, frame, &finding);
                    (finding, situation)
                });
                let of_hint = |warning: &Diagnostic| {
                    Some((
                        hints.iter().position(|hint| Some(hint.span) == warning.span)?,
                        warning.message().to_string(),
                    ))
                };
                let warnings = judge.warnings[warned..].iter().filter_map(of_hint).collect();
                known.insert(0, Arc::new(Remembered { result, trust, warnings }));
                known.truncate(MOST_FOR_GOAL);
                self.steps.put(key, known);
                proof
            }
        };
        // A goal that fails with its statement is reported as the statement, which is known only later.
        if role != Role::Closing || proof.is_some() {
            self.announce(statements.order.declaration(node), span, judge.steps.last().map(|step| &step.finding));
        }
        proof
    }
}

impl Remembered {
    fn recalled(
        &self,
        judge: &mut Judge,
        node: usize,
        frame: &Frame,
        goal: &Goal,
        hints: &[Hint],
    ) -> Option<(Option<Theorem>, Finding)> {
        let applies = match &self.result {
            Ok(proof) => proof.hypotheses().iter().all(|used| judge.granted.contains(used)),
            Err((finding, before)) => {
                let is_tested = |tested: &Claim| {
                    tested.variables == frame.variables
                        && tested.hypotheses == frame.hypotheses
                        && Some(&tested.conclusion) == goal.written.as_ref()
                };
                finding.refutation.as_ref().is_none_or(|refutation| is_tested(refutation.claim()))
                    && *before == situation(judge, node, frame, finding)
            }
        };
        let mut used = self.trust.iter().filter_map(|source| judge.statements.node_of(source));
        if !applies || !is_current(&self.trust, judge.statements, node) || used.any(|it| judge.excluded.contains(&it)) {
            return None;
        }
        judge.trusted.extend(self.trust.iter().cloned());
        self.warnings.iter().for_each(|(hint, message)| judge.warn(hints[*hint].span, message.clone()));
        Some(match &self.result {
            Ok(proof) => (Some(proof.clone()), judge.proved(proof)),
            Err((finding, _)) => (None, finding.clone()),
        })
    }
}

/// A hash of all that a failure to prove may depend on. A counterexample depends only on its claim.
fn situation(judge: &Judge, node: usize, frame: &Frame, finding: &Finding) -> u64 {
    if finding.verdict == Verdict::Refuted {
        return 0;
    }
    let order = &judge.statements.order;
    let facts: Vec<&Term> = frame.context.facts().chain(&judge.dormant).map(Theorem::conclusion).collect();
    // The labels name lines, which matter only if the finding repeats them.
    let gaps: Vec<_> = frame.gaps.iter().map(|gap| (&gap.fact, finding.needs.first().and(Some(&gap.label)))).collect();
    let left_out: Vec<_> =
        judge.excluded.iter().chain(judge.wanted).map(|node| identity(order.declaration(*node))).collect();
    let own = (&frame.variables, &frame.hypotheses, facts, gaps, &judge.fallback_reason);
    hashed((own, left_out, order.stated_before(node)))
}
