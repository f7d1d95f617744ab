//! Limits from above, through the lemmas of `proofs/std/limits.leq`.
//!
//! Everything here proves facts of one form, `just_above(c, P)`: `P(t)` holds for all `t` close enough above `c`.
//! If the limit of a statement were false, the statement would be false just above `c`, where it is known to hold.

mod continuity;
mod formula;
mod persist;
mod probability;

pub use formula::{Reading, unfold_events};

use super::Context;
use super::derived::{assemble, conjuncts, sides, split, suppose};
use crate::kernel::{Op, Sort, Term, Theorem, Var};
use crate::prove::rule::Named;

/// A variable on its way down to its target, and what is known on the way.
#[derive(Clone)]
pub struct Approach {
    variable: Var,
    /// Plain, and free of the variable.
    target: Term,
    /// Has `target < variable`, and whatever `known` says, as hypotheses.
    context: Context,
    known: Vec<Theorem>,
    reading: Reading,
    /// Above every variable in play.
    fresh_id: u32,
}

impl Approach {
    /// No fact of `context` may mention the variable, and `fresh_id` is above the variables of all that is to be asked.
    pub fn new(context: &Context, variable: &Var, target: &Term, fresh_id: u32) -> Approach {
        let context = context.supposing(&target.less(&variable.term()));
        let (variable, target) = (variable.clone(), target.clone());
        let fresh_id = fresh_id.max(context.fresh_id);
        Approach { variable, target, context, known: Vec::new(), reading: Reading::Literal, fresh_id }
    }

    pub fn reading(&self, reading: Reading) -> Approach {
        Approach { reading, ..self.clone() }
    }

    /// This approach and a fact that does not mention the variable.
    pub fn with(&self, fact: &Theorem) -> Approach {
        Approach { context: self.context.with(fact), ..self.clone() }
    }

    /// This approach and one more `just_above` fact.
    pub fn knowing(&self, fact: &Theorem) -> Approach {
        let mut next = self.supposing(&self.content(fact));
        next.known.push(fact.clone());
        next
    }

    /// Shows that a plain proposition holds just above the target.
    pub fn eventually(&self, p: &Term) -> Option<Theorem> {
        if let Some(direct) = self.context.side_condition(p) {
            return self.hold(&direct, &[]);
        }
        if p.is(Op::And) {
            let mut approach = self.clone();
            for part in conjuncts(p) {
                approach = approach.knowing(&approach.eventually(&part)?);
            }
            return approach.hold(&assemble(p, &mut |part| Some(suppose(part)))?, &[]);
        }
        let with_room = |reading| {
            let approach = self.reading(reading);
            let at_limit = self.context.attempt(&approach.open_limit(p)?)?;
            Some(approach.persist(p, true)?.cut(&at_limit))
        };
        let by_continuity = || with_room(Reading::Literal).or_else(|| with_room(Reading::Cleared));
        self.mentions(p).then(by_continuity).flatten().or_else(|| {
            let nearby = self.knowing(&self.within(&Term::num(1))?);
            nearby.hold(&nearby.prove(p)?, &[])
        })
    }

    /// The `just_above` fact for a theorem about the variable, whose hypotheses about it are known to hold there.
    pub fn conclude(&self, theorem: &Theorem) -> Option<Theorem> {
        self.hold(theorem, &[])
    }

    /// From `p` just above the target: the `closed_limit` of `p`.
    pub fn pass(&self, fact: &Theorem) -> Option<Theorem> {
        let p = self.content(fact);
        let limit = self.closed_limit(&p)?;
        let fails = self.persist(&p, false)?;
        let absurd = self.hold(&suppose(&p.negated()).contradicts(&suppose(&p)).ok()?, &[fails, fact.clone()])?;
        let lemma = self.lemma(Named::JustAboveIsSomewhere, std::slice::from_ref(&self.target))?;
        lemma.modus_ponens(&absurd).ok()?.by_contradiction(&limit).ok()
    }

    fn mentions(&self, term: &Term) -> bool {
        term.has_var(&self.variable)
    }

    fn at_target(&self, term: &Term) -> Term {
        term.replace(&[(self.variable.term(), self.target.clone())])
    }

    fn supposing(&self, p: &Term) -> Approach {
        Approach { context: self.context.supposing(p), ..self.clone() }
    }

    fn with_variable(&self, name: &str, sort: &Sort) -> (Approach, Var) {
        (Approach { fresh_id: self.fresh_id + 1, ..self.clone() }, Var::new(self.fresh_id, name, sort.clone()))
    }

    /// No one attempt may use up the budget, since several are expected to fail.
    fn prove(&self, goal: &Term) -> Option<Theorem> {
        let (context, budget) = (&self.context, &self.context.budget);
        context
            .side_condition(goal)
            .or_else(|| budget.within(budget.left() / 4, || context.prove(goal, &[]).result.ok()))
    }

    fn lemma(&self, name: Named, values: &[Term]) -> Option<Theorem> {
        self.context.library.named(name)?.instance(values)
    }

    /// The conclusion of an instance of a lemma, without its definedness, once its premises are proved.
    fn discharged(&self, mut instance: Theorem) -> Option<Theorem> {
        while let Some((premise, _)) = sides(instance.conclusion(), Op::Implies) {
            instance = instance.modus_ponens(&self.prove(premise)?).ok()?;
        }
        instance.conjuncts().map_or(Some(instance), |mut parts| parts.pop())
    }

    /// The `P(t)` of `just_above(c, P)`.
    fn content(&self, fact: &Theorem) -> Term {
        fact.conclusion().spine().1[1].apply(&self.variable.term())
    }

    /// `abs(t - c) < radius`, just above `c`.
    fn within(&self, radius: &Term) -> Option<Theorem> {
        self.discharged(self.lemma(Named::JustAboveWithin, &[self.target.clone(), radius.clone()])?)
    }

    /// Turns a theorem about the variable into a `just_above` fact, given one for each such hypothesis.
    fn hold(&self, theorem: &Theorem, facts: &[Theorem]) -> Option<Theorem> {
        let above = self.target.less(&self.variable.term());
        let (mut theorem, mut used) = (theorem.clone(), Vec::new());
        for hypothesis in theorem.hypotheses().to_vec().iter().filter(|hypothesis| **hypothesis != above) {
            let known = if self.mentions(hypothesis) { self.known.as_slice() } else { &[] };
            let mut candidates = facts.iter().chain(known).map(|fact| (fact, self.content(fact)));
            // A part of a known conjunction may have been assumed by itself.
            let gives = |content: &Term| content == hypothesis || conjuncts(content).contains(hypothesis);
            if let Some((fact, content)) = candidates.find(|(_, content)| gives(content)) {
                theorem = split(&suppose(&content)).iter().fold(theorem, |theorem, part| theorem.cut(part));
                used.push((fact, content));
            }
        }
        let set = |p: &Term| Term::lambda(&self.variable, p);
        let mut chain = used.iter().try_fold(theorem, |theorem, (_, content)| theorem.discharge(content).ok())?;
        let always = self.lemma(Named::JustAboveEverywhere, &[self.target.clone(), set(chain.conclusion())])?;
        chain = always.modus_ponens(&chain.discharge(&above).ok()?.generalise(&self.variable).ok()?).ok()?;
        for (fact, _) in used.iter().rev() {
            let content = self.content(&chain);
            let (p, q) = sides(&content, Op::Implies)?;
            let step = self.lemma(Named::JustAboveImplies, &[self.target.clone(), set(p), set(q)])?;
            chain = step.modus_ponens(&chain).ok()?.modus_ponens(fact).ok()?;
        }
        Some(chain)
    }

    /// `goal` just above the target, where the prover can get it from these facts.
    fn follow(&self, goal: &Term, facts: &[Theorem]) -> Option<Theorem> {
        let approach = facts.iter().fold(self.clone(), |approach, fact| approach.supposing(&self.content(fact)));
        self.hold(&approach.prove(goal)?, facts)
    }

    /// From a way to show `P` just above the target where `condition` holds: `condition => P` there.
    fn provided(&self, condition: &Term, show: impl FnOnce(&Approach) -> Option<Theorem>) -> Option<Theorem> {
        let fact = show(&self.supposing(condition))?;
        let content = self.content(&fact);
        let holds = self.hold(&suppose(&content).discharge(condition).ok()?, &[fact])?;
        let absurd = suppose(&condition.negated()).contradicts(&suppose(condition)).ok()?;
        let vacuous = self.hold(&absurd.by_contradiction(&content).ok()?.discharge(condition).ok()?, &[])?;
        Theorem::excluded_middle(condition).ok()?.cases(&[holds, vacuous]).ok()
    }
}
