//! Gives each step of a paper its status.
//!
//! A step is judged when it is asked for, and asks in turn for the steps that its proof used. So a run on a few lines
//! gives what a whole run does.

mod conditions;
mod confirm;
mod edits;
mod finding;
pub mod import;
mod outcomes;
mod problem;
mod refutation;
mod select;
mod sites;
mod slips;
mod status;
mod trial;
mod witness;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use super::checker::Checker;
use super::fault::contained;
use super::outcome::Finding;
use super::testing::Stage;
use crate::kernel::{Source, plain};
use crate::latex::{Ambiguities, Origin, Paper, Reading, Stance, Step};
pub use outcomes::{Lines, stand_in};
use problem::Problem;
pub use status::{Annotation, Status};
use trial::Trial;

/// How often a step is tried again without facts that turn out to be flagged.
const RETRIES: usize = 3;

pub struct Judge<'a> {
    pub(super) paper: &'a Paper,
    checker: &'a Arc<Checker>,
    /// The declaration that stands for the paper among those of the checker.
    node: usize,
    judgements: Vec<OnceLock<Judgement>>,
}

#[derive(Clone, Default)]
pub struct Judgement {
    pub finding: Finding,
    /// The facts that it used, or that the edit of a suspect step would.
    facts: Vec<usize>,
    /// The hypotheses and definitions under a proved step, directly or not.
    grounds: BTreeSet<usize>,
    lemmas: Vec<Arc<Source>>,
}

impl<'a> Judge<'a> {
    /// `node` is that of the paper's [`stand_in`].
    pub(super) fn new(paper: &'a Paper, checker: &'a Arc<Checker>, node: usize) -> Judge<'a> {
        Judge { paper, checker, node, judgements: paper.steps.iter().map(|_| OnceLock::new()).collect() }
    }

    pub fn judgement(&self, step: usize) -> &Judgement {
        self.judgements[step]
            .get_or_init(|| contained(|| self.judge(step)).unwrap_or_else(|fault| Judgement::of(Status::Open, *fault)))
    }

    fn steps_of(&self, fact: usize) -> &[usize] {
        if let Origin::Claim(steps) = &self.paper.facts[fact].origin { steps } else { &[] }
    }

    /// Whether a fact is given, or all its steps are proved.
    fn is_established(&self, fact: usize) -> bool {
        self.steps_of(fact).iter().all(|step| self.judgement(*step).status() == Status::Proved)
    }

    fn judge(&self, at: usize) -> Judgement {
        let step = &self.paper.steps[at];
        let reading = match &step.reading {
            Ok(reading) => reading,
            Err(reason) => return Judgement::unread(reason),
        };
        let mut excluded = BTreeSet::new();
        for round in 0.. {
            let judgement = self.attempt(step, reading, &excluded);
            let is_unusable = |fact: &&usize| {
                let is_bad = |used: &usize| {
                    self.judgement(*used).status().is_flag() || *used > at && !self.is_established(**fact)
                };
                self.steps_of(**fact).iter().any(is_bad)
            };
            let unusable: Vec<usize> = judgement.facts.iter().filter(is_unusable).copied().collect();
            if unusable.is_empty() {
                return judgement;
            }
            excluded.extend(unusable);
            if round == RETRIES {
                excluded
                    .extend(step.scope.iter().chain(&step.cited).filter(|fact| !self.paper.facts[**fact].is_given()));
            }
        }
        unreachable!("each round excludes a fact")
    }

    fn attempt(&self, step: &'a Step, reading: &Reading, excluded: &BTreeSet<usize>) -> Judgement {
        let Some(problem) = Problem::new(self.paper, step, reading.clone(), Ambiguities::default(), excluded) else {
            return Judgement::unread("a number stands where a proposition should, or the reverse");
        };
        if step.stance == Stance::Given || self.checker.statements.is_cancelled() {
            return Judgement::plain(&problem, if step.stance == Stance::Given { Status::Given } else { Status::Open });
        }
        let mut problem = problem.with_premises();
        let declared = problem.declared_claim();
        let refuted = |stage| self.refute(declared.as_ref()?, stage);
        let mut refutation = refuted(Stage::Quick);
        let has_directives = problem.facts.iter().any(|(fact, _)| self.paper.facts[*fact].origin == Origin::Directive);
        if refutation.is_none() && (declared.is_some() || has_directives || !step.lemmas.is_empty()) {
            match self.derive_firmly(&problem) {
                Some(derivation) => return self.confirmed(&problem, derivation),
                None => refutation = refuted(Stage::Thorough),
            }
        }
        let others: Vec<Problem> = self.other_readings(&problem, excluded).collect();
        if let Some(finding) = &refutation
            && problem.doubts(finding).is_empty()
            && others.iter().all(|other| {
                other.declared_claim().is_some_and(|claim| self.refute(&claim, Stage::Thorough).is_some())
                    || !other.matters()
            })
        {
            return self.refuted(&problem, finding.clone());
        }
        // That such a term is defined as leq has it is no routine condition.
        if refutation.is_some() && reading.has_narrow_domain {
            return self.open(&problem, "no proof was found", refutation);
        }
        let mut trial = Trial::new(&problem);
        let failure = match trial.test(&plain(&problem.goal), None) {
            trial::Finding::Fails(world) => world,
            trial::Finding::Holds(needed) => {
                return self.confirm(&problem, &mut trial, &problem.goal, &needed, true).map_or_else(
                    || self.open(&problem, "no proof was found", refutation),
                    |found| self.confirmed(&problem, found),
                );
            }
        };
        let mut fails_always = true;
        for other in others.iter().map(|other| other.clone().with_premises()) {
            let mut trial = Trial::new(&other);
            if let trial::Finding::Holds(needed) = trial.test(&plain(&other.goal), None) {
                fails_always = false;
                if let Some(derivation) =
                    other.may_confirm().then(|| self.confirm(&other, &mut trial, &other.goal, &needed, true)).flatten()
                {
                    return self.confirmed(&other, derivation);
                }
            }
        }
        match fails_always {
            true => self.after_failure(&mut problem, &mut trial, &failure, refutation),
            false => self.open(&problem, "it may hold under another reading", refutation),
        }
    }

    /// The step with each ambiguity that it has read the other way.
    fn other_readings(&self, problem: &Problem<'a>, excluded: &BTreeSet<usize>) -> impl Iterator<Item = Problem<'a>> {
        problem.reading.ambiguities.iter().filter_map(move |ambiguity| {
            let flipped = Ambiguities::of(ambiguity);
            let other =
                Problem::new(self.paper, problem.step, self.paper.reread(problem.step, flipped)?, flipped, excluded)?;
            Some(other)
        })
    }

    /// A step fails at a point where its facts hold. Mostly that shows only that it needs more.
    fn after_failure(
        &self,
        problem: &mut Problem,
        trial: &mut Trial,
        world: &crate::sample::world::World,
        refutation: Option<Finding>,
    ) -> Judgement {
        let step = problem.step;
        let may_flag = step.stance != Stance::Mentioned && !step.is_qualified && !problem.is_rounded();
        let bound = self.missing_bound(problem, trial, world);
        if may_flag
            && bound.is_none()
            && let Some(suspicion) = self.find_slip(problem, trial, world)
        {
            return self.suspect(problem, suspicion);
        }
        let stated = problem.stated_claim().filter(|_| may_flag && step.doubts.is_empty());
        if let Some(finding) = stated.and_then(|claim| self.refute(&claim, Stage::Thorough)) {
            return self.false_statement(problem, finding);
        }
        let judgement = self.open(problem, "it does not follow from what was read", refutation);
        judgement.unlocked_by(bound.filter(|(_, is_proved)| *is_proved).map(|(bound, _)| bound))
    }
}

impl Problem<'_> {
    fn may_confirm(&self) -> bool {
        self.flipped.iter().all(|ambiguity| ambiguity.may_confirm())
    }

    /// Whether this other reading could keep a step with declared symbols from being refuted.
    fn matters(&self) -> bool {
        !self.flipped.has(crate::latex::Ambiguity::Tail)
    }
}
