//! One try at one declaration: test its statement, check its proof, and have the kernel certify it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::checker::Checker;
use super::corollary::Inherited;
use super::fault::contained;
use super::judge::{Frame, Gap, Goal, Judge};
use super::outcome::{Finding, Outcome, Role, Verdict};
use super::repairs::with_repairs;
use super::testing::{Stage, Tested};
use crate::elaborate::Declaration;
use crate::kernel::{Claim, Term, Theorem};
use crate::prove::Context;
use crate::refute;
use crate::syntax::Diagnostic;
use crate::syntax::tree::Kind;

/// A result that stands if the declarations that it took on trust do.
#[derive(Clone)]
pub struct Tried {
    pub outcome: Outcome,
    pub trusted: BTreeSet<usize>,
}

/// `excluded` are the declarations that may not be used, and `wanted` those of them that an earlier try did use.
pub fn check(checker: &Arc<Checker>, node: usize, excluded: &BTreeSet<usize>, wanted: &[usize]) -> Option<Tried> {
    let (declaration, derived) = (checker.declaration(node), checker.derived(node).as_ref().ok()?);
    let (statement, claim) = (&derived.statement, derived.statement.claim());
    let mut judge = Judge::new(checker, declaration, excluded, wanted);
    let frame = judge.assuming(checker.context(node, excluded), statement);
    let is_axiom = declaration.kind == Kind::Axiom;
    // A limit that was not derived is only a guess at the statement.
    let is_guess =
        derived.inherited.as_ref().is_some_and(|with| with.has_limit && !with.is_shown && with.proof.is_err());
    let tested = |stage| match is_guess || checker.is_cancelled() {
        true => Tested::default(),
        false => checker.test(&statement.tested_claim(), is_axiom, stage),
    };

    let mut latest = tested(if is_axiom { Stage::Thorough } else { Stage::Quick });
    let is_refuted = latest.finding.verdict == Verdict::Refuted;
    let mut uses = Vec::new();
    let mut finding = match is_refuted && declaration.reason.proof.is_none() {
        true => latest.finding.clone(),
        false if is_axiom && checker.is_cancelled() => Finding::default(),
        false if is_axiom => {
            Finding { verdict: Verdict::Assumed, notes: latest.finding.notes.clone(), ..Finding::default() }
        }
        false => match contained(|| prove(&mut judge, frame.clone(), &claim, declaration, derived.inherited.as_ref()))
            .and_then(|result| result)
        {
            Ok((proof, certified)) => {
                uses = certified.sources()[0].uses.clone();
                judge.proved(&proof)
            }
            Err(finding) => *finding,
        },
    };
    if is_refuted || finding.verdict == Verdict::Unknown {
        if !is_refuted {
            latest = tested(Stage::Thorough);
        }
        finding = finding.after(latest.finding);
    }

    let finding = with_repairs(finding, &frame.context);
    let (steps, mut warnings, trusted) = judge.finish();
    if finding.verdict != Verdict::Refuted && !latest.is_satisfied && !checker.is_cancelled() {
        warnings.splice(0..0, vacuity(checker, &frame.context, &claim, declaration));
    }
    let (file, line) = (declaration.source.name().to_string(), declaration.line());
    let (declaration, statement) = (declaration.clone(), statement.clone());
    let outcome = Outcome {
        declaration,
        statement,
        file,
        line,
        finding,
        steps,
        uses,
        rests_on: Vec::new(),
        warnings,
        passage: None,
    };
    Some(Tried { outcome, trusted })
}

/// The proof of the goal and the kernel's certificate of the whole claim, or why there are none.
fn prove(
    judge: &mut Judge,
    mut frame: Frame,
    claim: &Claim,
    declaration: &Declaration,
    inherited: Option<&Inherited>,
) -> Result<(Theorem, Theorem), Box<Finding>> {
    let goal = Goal::written(&claim.conclusion);
    let given = inherited.map_or(Ok(None), |inherited| inherit(judge, &mut frame, inherited))?;
    let proof = match (&declaration.reason.proof, given) {
        (Some(block), _) => judge.block(frame, &goal, block, &declaration.reason.hints),
        (None, Some(given)) if *given.conclusion() == goal.plain => Some(given),
        (None, given) => Some(judge.search(&frame, &goal.plain, &declaration.reason.hints, given)?),
    };
    if let Some(finding) = unproved_steps(judge) {
        return Err(finding.into());
    }
    let refused = || Finding::unknown("the kernel did not accept the steps as a proof of the statement");
    let proof = proof.ok_or_else(refused)?;
    let certified = claim.certify(&proof, &declaration.name, &declaration.origin).map_err(|_| refused())?;
    Ok((proof, certified))
}

/// Adds what `with` derived to the frame. Without it, only a corollary that has its own `show` goes on.
fn inherit(judge: &mut Judge, frame: &mut Frame, inherited: &Inherited) -> Result<Option<Theorem>, Box<Finding>> {
    let lack = match &inherited.proof {
        Err(reason) => Finding::unknown(reason),
        Ok(proof) => {
            let missing = judge.excluded_sources(proof);
            if missing.is_empty() {
                frame.context = frame.context.with(proof);
                return Ok(Some(proof.clone()));
            }
            frame.gaps.push(Gap { fact: proof.conclusion().clone(), label: missing.join(" and ") });
            Finding::needing(missing)
        }
    };
    if !inherited.is_shown {
        return Err(lack.into());
    }
    judge.fallback_reason = lack.reason;
    Ok(None)
}

/// A proof with a bad step proves nothing, even if the goal did not need that step.
fn unproved_steps(judge: &Judge) -> Option<Finding> {
    let bad = || judge.steps.iter().filter(|step| step.finding.verdict != Verdict::Proved);
    let first = bad()
        .min_by_key(|step| (step.finding.verdict != Verdict::Refuted, !step.finding.needs.is_empty(), step.span))?;
    let subject = match first.role {
        Role::Closing => format!("the goal at line {}", first.line),
        Role::Coverage => format!("the coverage of the cases at line {}", first.line),
        Role::Fact | Role::Structure => format!("the step at line {}", first.line),
    };
    Some(match (first.finding.verdict, &first.finding.reason) {
        (Verdict::Refuted, _) => {
            Finding { needs: vec![subject.clone()], ..Finding::unknown(format!("{subject} is refuted")) }
        }
        (_, Some(reason)) if !first.finding.needs.is_empty() => {
            Finding { needs: first.finding.needs.clone(), ..Finding::unknown(format!("{subject} {reason}")) }
        }
        _ => Finding { needs: vec![subject.clone()], ..Finding::unknown(format!("{subject} is not proved")) },
    })
}

/// Warns of hypotheses under which the statement may say nothing. No test point has satisfied them so far.
fn vacuity(checker: &Checker, context: &Context, claim: &Claim, declaration: &Declaration) -> Option<Diagnostic> {
    if claim.hypotheses.is_empty() {
        return None;
    }
    let satisfiable = refute::satisfiable(claim);
    // Hypotheses that are only out of the models' reach are seldom contradictory.
    context.budget.renew(checker.step_budget() / if satisfiable.is_some() { 4 } else { 32 });
    let message = match satisfiable {
        Some(true) => return None,
        _ if context.attempt(&Term::truth(false)).is_some() => {
            "the hypotheses are contradictory, so the statement says nothing"
        }
        Some(false) => "no test point satisfies the hypotheses, which may be contradictory",
        None => return None,
    };
    Some(Diagnostic::new(declaration.name_span, message).within(&declaration.source))
}
