//! Tests a step in worlds where its premises hold. That decides nothing: it chooses the premises, and what to try.

use super::problem::{Basis, Premise, Problem, Routine};
use super::sites::supposed;
use crate::kernel::{Op, Term, plain};
use crate::latex::{Kind, Role};
use crate::prove::derived::conjuncts;
use crate::sample::world::{Behaviour, Compiled, Search, Signature, World};

pub struct Trial {
    pub signature: Signature,
    /// The parts of each premise that worlds can test. The last entry is for the step's own conditions.
    tests: Vec<Vec<Compiled>>,
    /// The routine conditions and the bounds on single symbols, as far as they hold together, and a world of them.
    base: Vec<usize>,
    world: Option<World>,
    /// The other facts, the likeliest to be needed first.
    facts: Vec<usize>,
    /// The premises that were left out, since no world was found for them and the others.
    pub dropped: Vec<usize>,
}

pub enum Finding {
    /// No world of these premises was found in which it fails.
    Holds(Vec<usize>),
    /// All the premises hold in this world, and it does not.
    Fails(World),
}

impl Trial {
    pub fn new(problem: &Problem) -> Trial {
        let mut signature = signature(problem);
        let compile =
            |premise: &Premise| conjuncts(&premise.term).iter().filter_map(|part| signature.compile(part)).collect();
        let mut tests: Vec<Vec<Compiled>> = problem.premises.iter().map(compile).collect();
        // Worlds in which the step's own conditions fail say nothing of it.
        tests.push(supposed(&plain(&problem.goal)).0.iter().filter_map(|premise| signature.compile(premise)).collect());
        let is_fact = |at: &usize| {
            problem
                .premises
                .get(*at)
                .is_some_and(|it| matches!(it.basis, Basis::Fact { .. }) && !is_bound_on_atom(&it.term))
        };
        let (mut facts, mut base): (Vec<usize>, Vec<usize>) = (0..tests.len()).partition(is_fact);
        let own = problem.goal.vars();
        facts.sort_by_cached_key(|at| {
            problem.premises[*at].term.vars().iter().filter(|var| !own.contains(var)).count().min(3)
        });
        base.sort_by_key(|at| rank(problem, *at));
        let mut trial = Trial { signature, tests, base, world: None, facts, dropped: Vec::new() };
        trial.world = trial.find(&trial.base, &[], None);
        if trial.world.is_none() {
            for at in std::mem::take(&mut trial.base) {
                trial.base.push(at);
                match trial.find(&trial.base, &[], trial.world.as_ref()) {
                    Some(world) => trial.world = Some(world),
                    None => trial.dropped.extend(trial.base.pop()),
                }
            }
        }
        trial
    }

    /// A world of these premises in which each of `more` has the truth beside it.
    fn find(&self, premises: &[usize], more: &[(&Compiled, bool)], near: Option<&World>) -> Option<World> {
        let tests = premises.iter().flat_map(|at| &self.tests[*at]).map(|test| (test, true));
        let wanted: Vec<(&Compiled, bool)> = tests.chain(more.iter().copied()).collect();
        let warm = near.and_then(|world| Search::from(world.clone(), &self.signature, &wanted));
        warm.or_else(|| {
            (0..3).find_map(|seed| Search::find(&self.signature, &wanted, seed + 3 * u64::from(near.is_some())))
        })
    }

    /// A world of all the premises, near this one, in which each of `more` has the truth beside it.
    pub fn moved(&self, world: &World, more: &[(&Compiled, bool)]) -> Option<World> {
        let tests = self.base.iter().chain(&self.facts).flat_map(|at| &self.tests[*at]).map(|test| (test, true));
        Search::from(world.clone(), &self.signature, &tests.chain(more.iter().copied()).collect::<Vec<_>>())
    }

    /// Whether the worlds are outside what the text surely gives or cites for the step.
    pub fn has_dropped_sure_fact(&self, problem: &Problem) -> bool {
        let is_cited = |at: usize| matches!(problem.premises.get(at), Some(Premise { basis: Basis::Fact { fact, .. }, .. }) if problem.step.cited.contains(fact));
        self.dropped.iter().any(|at| rank(problem, *at) <= 1 || is_cited(*at))
    }

    pub fn premises(&self) -> Vec<usize> {
        [&self.base[..], &self.facts].concat()
    }

    /// Whether worlds see all that a premise says. That a mean is finite, or a supremum exists, is true in each.
    pub fn is_testable(&mut self, premise: &Term) -> bool {
        conjuncts(premise)
            .iter()
            .all(|part| part.has_op(Op::HasMean) || part.is(Op::Exists) || self.signature.compile(part).is_some())
    }

    /// Whether a world is found in which these premises hold, with the step's own conditions.
    pub fn are_consistent(&self, premises: &[usize]) -> bool {
        self.find(&[premises, &[self.tests.len() - 1]].concat(), &[], self.world.as_ref()).is_some()
    }

    /// Looks for a world of the premises and of `also` in which a plain proposition fails. A fact is taken in only when
    /// such a world breaks it, so that few are left to the prover if there is none.
    pub fn test(&mut self, goal: &Term, also: Option<&Compiled>) -> Finding {
        let compiled = self.signature.compile(goal);
        let is_decided =
            |goal: &Compiled| self.world.as_ref().is_some_and(|world| world.truth(goal, &self.signature).is_some());
        let Some(goal) = compiled.filter(is_decided) else { return Finding::Holds(self.premises()) };
        let more: Vec<(&Compiled, bool)> = also.map(|also| (also, true)).into_iter().chain([(&goal, false)]).collect();
        let (mut active, mut latest) = (self.base.clone(), self.world.clone());
        loop {
            match self.find(&active, &more, latest.as_ref()) {
                Some(world) => latest = Some(world),
                None if active.len() == self.base.len()
                    || self.find(&active, &more[..more.len() - 1], latest.as_ref()).is_some() =>
                {
                    return Finding::Holds(active);
                }
                None if also.is_some() => return Finding::Fails(latest.expect("a fact was taken in")),
                None => {
                    let dropped = active.pop();
                    self.facts.retain(|fact| Some(*fact) != dropped);
                    self.dropped.extend(dropped);
                }
            }
            let world = latest.as_ref().expect("the base has one");
            let is_broken =
                |at: &&usize| self.tests[**at].iter().any(|test| world.truth(test, &self.signature) != Some(true));
            match self.facts.iter().filter(|at| !active.contains(at)).find(is_broken) {
                Some(fact) => active.push(*fact),
                None => return Finding::Fails(world.clone()),
            }
        }
    }
}

/// Where premises conflict, that of lower rank stays.
fn rank(problem: &Problem, premise: usize) -> u8 {
    match problem.premises.get(premise).map(|premise| &premise.basis) {
        None => 0,
        Some(Basis::Fact { fact, is_sure: true })
            if problem.paper.facts[*fact].is_firm && problem.paper.facts[*fact].is_given() =>
        {
            1
        }
        Some(Basis::Routine(Routine::Defined | Routine::Whole) | Basis::Notation) => 2,
        Some(Basis::Fact { .. }) => 3,
        Some(Basis::Routine(_)) => 4,
    }
}

/// Such a fact costs a proof little, and may be needed for a law that worlds follow without it.
fn is_bound_on_atom(term: &Term) -> bool {
    conjuncts(term).iter().all(|part| match part.as_op() {
        Some((Op::Le | Op::Lt, [a, b])) => {
            a.fresh_id() == 0 && b.as_op().is_none() || b.fresh_id() == 0 && a.as_op().is_none()
        }
        _ => part.as_in_int().is_some() || part.is(Op::True),
    })
}

fn signature(problem: &Problem) -> Signature {
    let mut signature = Signature::default();
    for unknown in problem.meaning.unknowns.values() {
        let behaviour = match unknown.kind {
            Kind::Opaque(Role::Norm) => Behaviour::Magnitude,
            Kind::Opaque(Role::Product) => Behaviour::Product,
            Kind::Opaque(Role::Power) => Behaviour::Power,
            Kind::Opaque(Role::Identity) => Behaviour::Identity,
            Kind::Outcome => Behaviour::Outcome,
            _ => Behaviour::Signed,
        };
        signature.declare(&unknown.var, behaviour);
    }
    for premise in &problem.premises {
        if let Basis::Routine(Routine::Positive(var)) = &premise.basis {
            signature.declare(var, Behaviour::Positive);
        }
    }
    for part in problem.premises.iter().flat_map(|premise| conjuncts(&premise.term)) {
        part.as_in_int().and_then(|it| it.spine().0.as_var()).inspect(|var| signature.declare(var, Behaviour::Count));
    }
    signature
}
