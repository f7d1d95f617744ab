//! Tests a step in worlds where its premises hold. That decides nothing: it chooses the premises, and what to try.

use super::problem::{Basis, Premise, Problem, Routine};
use crate::kernel::{Op, Term, plain};
use crate::latex::{Kind, Role};
use crate::prove::derived::conjuncts;
use crate::sample::world::{Behaviour, Compiled, Search, Signature, World};

/// How many worlds are looked for, and from how many seeds.
const WORLDS: usize = 5;
const SEEDS: u64 = 9;

pub struct Trial {
    pub signature: Signature,
    /// The parts of each premise that worlds can test.
    tests: Vec<Vec<Compiled>>,
    /// The premises that hold together in `worlds`.
    pub kept: Vec<usize>,
    /// Whether a fact was left out, since no world was found for it and the others.
    pub has_dropped_fact: bool,
    pub worlds: Vec<World>,
}

pub enum Finding {
    Holds,
    Fails(World),
    /// Worlds cannot evaluate it.
    Untested,
}

impl Trial {
    pub fn new(problem: &Problem) -> Trial {
        let mut signature = Signature::default();
        for unknown in problem.meaning.unknowns.values() {
            signature.declare(&unknown.var, behaviour(unknown.kind));
        }
        for Premise { term, basis } in &problem.premises {
            match (basis, conjuncts(term).iter().find_map(|part| part.as_in_int()?.spine().0.as_var().cloned())) {
                (_, Some(var)) => signature.declare(&var, Behaviour::Count),
                (Basis::Routine(Routine::Positive(var)), _) if !signature.is(var, Behaviour::Count) => {
                    signature.declare(var, Behaviour::Positive)
                }
                _ => {}
            }
        }
        let compile =
            |premise: &Premise| conjuncts(&premise.term).iter().filter_map(|part| signature.compile(part)).collect();
        let tests = problem.premises.iter().map(compile).collect();
        let mut trial = Trial {
            signature,
            tests,
            kept: (0..problem.premises.len()).collect(),
            has_dropped_fact: false,
            worlds: Vec::new(),
        };
        let mut claim = plain(&problem.goal);
        let mut supposed = Vec::new();
        while let Some([premise, rest]) = claim.arguments(Op::Implies) {
            supposed.extend(trial.signature.compile(premise));
            claim = rest.clone();
        }
        // Worlds in which the step's own conditions fail say nothing of it.
        trial.tests.push(supposed);
        trial.kept.insert(0, problem.premises.len());
        trial.worlds = trial.find(&trial.kept, None, WORLDS, 4);
        if trial.worlds.is_empty() {
            trial.keep_consistent(problem);
        }
        trial
    }

    fn wanted(&self, premises: &[usize]) -> Vec<(&Compiled, bool)> {
        premises.iter().flat_map(|at| &self.tests[*at]).map(|test| (test, true)).collect()
    }

    /// Up to `count` worlds of these premises and one more proposition. It gives up after `patience` failures in a row.
    fn find(&self, premises: &[usize], more: Option<(&Compiled, bool)>, count: usize, patience: u64) -> Vec<World> {
        let wanted = [self.wanted(premises), Vec::from_iter(more)].concat();
        let mut worlds = Vec::new();
        for seed in 0..SEEDS {
            worlds.extend(Search::find(&self.signature, &wanted, seed));
            if worlds.len() == count || worlds.is_empty() && seed + 1 == patience {
                break;
            }
        }
        worlds
    }

    /// Keeps each premise that holds together with the surer ones.
    fn keep_consistent(&mut self, problem: &Problem) {
        let rank = |at: &usize| match problem.premises.get(*at).map(|premise| &premise.basis) {
            None => 0,
            Some(Basis::Fact { fact, is_sure: true })
                if problem.paper.facts[*fact].is_firm && problem.paper.facts[*fact].is_given() =>
            {
                1
            }
            Some(Basis::Routine(Routine::Defined | Routine::Whole) | Basis::Notation) => 2,
            Some(Basis::Fact { is_sure: true, .. }) => 3,
            Some(Basis::Routine(Routine::Positive(_))) => 4,
            Some(_) => 5,
        };
        let mut order = std::mem::take(&mut self.kept);
        order.sort_by_key(rank);
        let mut world: Option<World> = None;
        for at in order {
            self.kept.push(at);
            let wanted = self.wanted(&self.kept);
            let near = world.clone().and_then(|world| Search::from(world, &self.signature, &wanted));
            match near.or_else(|| (0..2).find_map(|seed| Search::find(&self.signature, &wanted, seed))) {
                Some(found) => world = Some(found),
                None => {
                    self.kept.pop();
                    self.has_dropped_fact |= rank(&at) <= 3;
                }
            }
        }
        self.kept.sort();
        self.worlds = self.find(&self.kept, None, WORLDS - 1, 4);
        self.worlds.extend(world);
    }

    /// Whether worlds see all that a premise says. That a mean is finite, or a supremum exists, is true in each.
    pub fn is_testable(&mut self, premise: &Term) -> bool {
        conjuncts(premise)
            .iter()
            .all(|part| part.has_op(Op::HasMean) || part.is(Op::Exists) || self.signature.compile(part).is_some())
    }

    /// Whether a world is found in which these premises hold.
    pub fn are_consistent(&self, premises: &[usize]) -> bool {
        premises.iter().all(|at| self.kept.contains(at)) && !self.worlds.is_empty()
            || !self.find(premises, None, 1, 6).is_empty()
    }

    /// Looks for a world of the kept premises, and of `also`, in which a plain proposition fails.
    pub fn test(&mut self, goal: &Term, also: Option<&Term>) -> Finding {
        let Some(compiled) = self.signature.compile(goal) else { return Finding::Untested };
        let also = also.and_then(|term| self.signature.compile(term));
        let fits = |world: &&World| also.as_ref().is_none_or(|also| world.truth(also, &self.signature) == Some(true));
        let truths: Vec<_> =
            self.worlds.iter().filter(fits).map(|world| (world, world.truth(&compiled, &self.signature))).collect();
        if let Some((world, _)) = truths.iter().find(|(_, truth)| *truth == Some(false)) {
            return Finding::Fails((*world).clone());
        }
        if also.is_none() && truths.iter().all(|(_, truth)| truth.is_none()) {
            return Finding::Untested;
        }
        let wanted =
            [self.wanted(&self.kept), also.iter().map(|also| (also, true)).collect(), vec![(&compiled, false)]]
                .concat();
        let turns = if goal.is(Op::Eq) && also.is_none() { 1 } else { 3 };
        let found =
            self.worlds.iter().take(turns).find_map(|world| Search::from(world.clone(), &self.signature, &wanted));
        found.map_or(Finding::Holds, Finding::Fails)
    }

    /// Whether no world of these premises is found in which the goal fails.
    pub fn gives(&self, premises: &[usize], goal: &Compiled) -> bool {
        let wanted = [self.wanted(premises), vec![(goal, false)]].concat();
        (0..3).all(|seed| Search::find(&self.signature, &wanted, seed).is_none())
    }

    /// The kept premises without the facts that the goal does not seem to need.
    pub fn needed(&mut self, problem: &Problem, goal: &Term) -> Vec<usize> {
        let Some(goal) = self.signature.compile(goal) else { return self.kept.clone() };
        let is_spare = |at: &usize| {
            problem
                .premises
                .get(*at)
                .is_some_and(|it| matches!(it.basis, Basis::Fact { .. }) && !is_bound_on_atom(&it.term))
        };
        let (spare, mut needed): (Vec<usize>, Vec<usize>) = self.kept.iter().partition(|at| is_spare(at));
        if !spare.is_empty() && !self.gives(&needed, &goal) {
            needed = self.kept.clone();
            for at in spare.iter().rev() {
                let others: Vec<usize> = needed.iter().copied().filter(|other| other != at).collect();
                if self.gives(&others, &goal) {
                    needed = others;
                }
            }
        }
        needed
    }
}

/// Such a fact costs a proof little, and may be needed for a law that worlds follow without it.
fn is_bound_on_atom(term: &Term) -> bool {
    conjuncts(term).iter().all(|part| match part.as_op() {
        Some((Op::Le | Op::Lt, [a, b])) => {
            a.fresh_id() == 0 && b.as_op().is_none() || b.fresh_id() == 0 && a.as_op().is_none()
        }
        other => other.is_none() || part.is(Op::True),
    })
}

fn behaviour(kind: Kind) -> Behaviour {
    match kind {
        Kind::Opaque(Role::Norm) => Behaviour::Magnitude,
        Kind::Opaque(Role::Product) => Behaviour::Product,
        Kind::Opaque(Role::Power) => Behaviour::Power,
        Kind::Opaque(Role::Identity) => Behaviour::Identity,
        Kind::Outcome => Behaviour::Outcome,
        _ => Behaviour::Signed,
    }
}
