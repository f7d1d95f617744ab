//! Has the kernel derive a step from its premises, and notes which of them it used.

use super::Judge;
use super::problem::{Basis, Premise, Problem, Routine};
use super::trial::Trial;
use crate::check::fault::contained;
use crate::kernel::{Op, Term, Theorem, defined, plain};
use crate::prove::derived::{conjuncts, suppose};
use crate::prove::{Context, Hint, sides};

/// Shares of a step's budget, in hundredths.
const USUAL: u64 = 25;
pub const BRIEF: u64 = 6;

#[derive(Default)]
pub struct Derivation {
    pub used: Vec<Premise>,
    pub lemmas: Vec<std::sync::Arc<crate::kernel::Source>>,
}

impl Derivation {
    pub fn facts(&self) -> impl Iterator<Item = usize> {
        self.used
            .iter()
            .filter_map(|premise| if let Basis::Fact { fact, .. } = premise.basis { Some(fact) } else { None })
    }

    fn include(&mut self, theorem: &Theorem, premises: &[&Premise]) {
        let is_new = |premise: &&&Premise| {
            theorem.has_hypothesis(&premise.term) && self.used.iter().all(|known| known.term != premise.term)
        };
        let new: Vec<Premise> = premises.iter().filter(is_new).map(|premise| (*premise).clone()).collect();
        self.used.extend(new);
        self.lemmas.extend_from_slice(theorem.sources());
    }
}

impl Judge<'_> {
    /// A theorem that concludes exactly the goal, from the premises alone.
    pub(super) fn derive(&self, problem: &Problem, premises: &[&Premise], goal: &Term, share: u64) -> Option<Theorem> {
        let lemmas = problem.step.lemmas.iter().filter_map(|lemma| self.checker.statements.cited(lemma));
        let hints: Vec<Hint> = lemmas.map(|rule| Hint::Lemma(rule, Vec::new())).collect();
        let facts: Vec<Theorem> = premises.iter().rev().map(|premise| suppose(&premise.term)).collect();
        let search = || {
            let mut blank: Context = self.checker.statements.context(self.node, &Default::default());
            blank.fresh_id = goal.fresh_id();
            let budget = self.checker.statements.step_budget() * share / 100;
            blank.budget.renew(budget);
            sides::prove(&blank, &facts, goal).or_else(|| {
                // The general search knows more lemmas, but a little work gets nowhere with it.
                Some(()).filter(|()| share >= USUAL)?;
                blank.budget.renew(if share < 100 { budget / 3 } else { budget });
                facts.iter().fold(blank.clone(), |context, fact| context.with(fact)).prove(goal, &hints).result.ok()
            })
        };
        let is_granted = |used: &Term| premises.iter().any(|premise| premise.term == *used);
        let is_sound = |theorem: &Theorem| {
            theorem.conclusion() == goal && theorem.hypotheses().iter().all(is_granted) && self.checker.stands(theorem)
        };
        contained(search).ok().flatten().filter(is_sound)
    }

    /// Whether a premise could leave a step `proved`.
    fn is_firm(problem: &Problem, premise: &Premise) -> bool {
        match premise.basis {
            Basis::Fact { fact, is_sure } => is_sure && problem.paper.facts[fact].is_firm,
            Basis::Routine(_) => false,
            Basis::Notation => true,
        }
    }

    /// Derives the step with its definedness from the firm premises, with a whole step's budget.
    pub(super) fn derive_firmly(&self, problem: &Problem) -> Option<Derivation> {
        let firm: Vec<&Premise> = problem.premises.iter().filter(|premise| Judge::is_firm(problem, premise)).collect();
        let is_given =
            |premise: &&Premise| !matches!(premise.basis, Basis::Fact { fact, .. } if !self.is_established(fact));
        let firm: Vec<&Premise> = firm.into_iter().filter(is_given).collect();
        let theorem = self.derive(problem, &firm, &crate::kernel::meaning(&problem.goal), 100)?;
        let mut derivation = Derivation::default();
        derivation.include(&theorem, &firm);
        // Hypotheses that contradict each other give every step.
        let used: Vec<&Premise> = derivation.used.iter().collect();
        (used.is_empty() || self.derive(problem, &used, &Term::truth(false), BRIEF).is_none()).then_some(derivation)
    }

    /// Derives a written proposition that no world of the `needed` premises has refuted. With `is_final`, it tries
    /// harder, and does without what it can.
    pub(super) fn confirm(
        &self,
        problem: &Problem,
        trial: &mut Trial,
        written: &Term,
        needed: &[usize],
        is_final: bool,
    ) -> Option<Derivation> {
        let goal = plain(written);
        let listed = |chosen: &[usize]| chosen.iter().filter_map(|at| problem.premises.get(*at)).collect::<Vec<_>>();
        let mut premises = relevant(listed(needed), &goal);
        let mut theorem = self.derive(problem, &premises, &goal, if is_final { USUAL } else { USUAL / 2 });
        if theorem.is_none() && is_final && needed.len() < trial.premises().len() {
            premises = listed(&trial.premises());
            theorem = self.derive(problem, &premises, &goal, BRIEF);
        }
        let mut theorem = theorem?;
        let mut derivation = Derivation::default();
        if is_final {
            let firm: Vec<&Premise> = listed(needed).into_iter().filter(|it| Judge::is_firm(problem, it)).collect();
            if premises.iter().any(|it| theorem.has_hypothesis(&it.term) && !Judge::is_firm(problem, it))
                && let Some(firmer) = self.derive(problem, &firm, &goal, BRIEF)
            {
                (theorem, premises) = (firmer, firm.clone());
            }
            for condition in conjuncts(&defined(written)).into_iter().filter(|condition| !condition.is(Op::True)) {
                match self.derive(problem, &firm, &condition, 2) {
                    Some(proof) => derivation.include(&proof, &firm),
                    None => derivation.used.push(Premise { term: condition, basis: Basis::Routine(Routine::Defined) }),
                }
            }
        }
        derivation.include(&theorem, &premises);
        let is_used = |at: &usize| derivation.used.iter().any(|used| used.term == problem.premises[*at].term);
        let used: Vec<usize> = (0..problem.premises.len()).filter(is_used).collect();
        let untested: Vec<&Premise> = derivation.used.iter().filter(|it| !trial.is_testable(&it.term)).collect();
        let is_absurd = || {
            !untested.is_empty()
                && self.derive(problem, &derivation.used.iter().collect::<Vec<_>>(), &Term::truth(false), 2).is_some()
        };
        (trial.are_consistent(&used) && !is_absurd()).then_some(derivation)
    }
}

/// Leaves out the conditions and bounds on symbols that neither the goal nor a longer fact has.
fn relevant<'p>(mut premises: Vec<&'p Premise>, goal: &Term) -> Vec<&'p Premise> {
    let is_main = |premise: &Premise| matches!(premise.basis, Basis::Fact { .. }) && premise.term.vars().len() > 1;
    let mut vars = goal.vars();
    vars.extend(premises.iter().filter(|premise| is_main(premise)).flat_map(|premise| premise.term.vars()));
    premises.retain(|premise| premise.term.vars().iter().all(|var| vars.contains(var)));
    premises
}
