//! Offers a change to a refuted claim, but only one that the prover proves.

use super::outcome::Finding;
use crate::kernel::meaning;
use crate::prove::Context;
use crate::refute::{Repair, repairs};

/// The prover's work on one change, and the number of changes that it is given.
const WORK: u64 = 10_000;
const ATTEMPTS: usize = 3;

/// The finding with a repair, if it is a refutation and one is found. `context` holds the claim's hypotheses.
pub fn with_repairs(mut finding: Finding, context: &Context) -> Finding {
    let is_proved = |repair: &Repair| {
        context.budget.renew(WORK);
        let context = repair.hypothesis.iter().fold(context.clone(), |context, fact| context.supposing(&meaning(fact)));
        let goal = meaning(&repair.conclusion);
        context.prove(&goal, &[]).result.is_ok_and(|proof| *proof.conclusion() == goal)
    };
    let proved = finding.refutation.as_ref().and_then(|refutation| repairs(refutation, ATTEMPTS, is_proved));
    finding.repairs.extend(proved.map(|repair| repair.message));
    finding
}
