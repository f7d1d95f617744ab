//! Looks for evidence that a step which fails is a slip, and does not merely lack its context.

use super::Judge;
use super::confirm::Derivation;
use super::edits::{Candidate, Slip, candidates};
use super::problem::Problem;
use super::status::{Edit, Evidence, Flag};
use super::trial::{Finding, Trial};
use crate::kernel::{Op, Term, plain};
use crate::latex::{Expr, Kind, Reading};
use crate::sample::world::World;

/// Of the edits that pass the test points, no more than this many are put to the prover.
const MOST_PROOFS: usize = 3;
/// A longer step is not searched for slips.
const LARGEST: usize = 400;

pub struct Suspicion {
    pub flag: Flag,
    pub derivation: Derivation,
}

impl Judge<'_> {
    pub(super) fn find_slip(&self, problem: &mut Problem, trial: &mut Trial, failure: &World) -> Option<Suspicion> {
        let claim = problem.reading.claim.clone();
        claim.sides().filter(|_| claim.nodes().len() <= LARGEST)?;
        let mut proofs = 0;
        for candidate in candidates(self.paper, &claim, &[]) {
            if !claim.is(Op::Eq) && candidate.slip != Slip::Relation {
                continue;
            }
            let edited = Reading { claim: candidate.applied(&claim), ..problem.reading.clone() };
            let known = problem.meaning.unknowns.len();
            let Some(written) = problem.meaning.statement(&edited).filter(|_| problem.meaning.unknowns.len() == known)
            else {
                continue;
            };
            let goal = plain(&written);
            let Some(compiled) = trial.signature.compile(&goal) else { continue };
            if ![failure]
                .into_iter()
                .chain(&trial.worlds)
                .all(|world| world.truth(&compiled, &trial.signature) == Some(true))
            {
                continue;
            }
            if !matches!(trial.test(&goal, None), Finding::Holds) {
                continue;
            }
            proofs += 1;
            if let Some(derivation) = self.confirm(problem, trial, &written, false) {
                let evidence = Evidence::Algebra;
                let flag = Flag {
                    evidence,
                    values: values(problem, trial, failure),
                    edit: Some(self.edit(problem, &candidate)),
                };
                if std::env::var("LEQ_SLIP").is_ok() {
                    eprintln!("SLIP {:?} facts {}", candidate.slip, derivation.facts().count());
                }
                return Some(Suspicion { flag, derivation });
            }
            if proofs == MOST_PROOFS {
                break;
            }
        }
        None
    }

    fn edit(&self, problem: &Problem, candidate: &Candidate) -> Edit {
        let span = (candidate.place.file == problem.step.place.file).then(|| self.paper.span(candidate.place));
        Edit { span, old: self.paper.quote(candidate.place), new: candidate.text.clone() }
    }
}

fn values(problem: &Problem, trial: &mut Trial, failure: &World) -> Vec<(String, String)> {
    Vec::new()
}
