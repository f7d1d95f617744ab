//! What holds with room to spare at the target still holds just above it.

use super::Approach;
use super::continuity::Moving;
use crate::kernel::{Op, Term, Theorem};
use crate::prove::derived::{sides, suppose};
use crate::prove::rule::Named;

/// `p`, or its negation.
pub(super) fn literal(p: &Term, truth: bool) -> Term {
    if truth { p.clone() } else { p.negated() }
}

impl Approach {
    /// `p` just above the target, under the hypothesis that its open limit is true;
    /// or, without `truth`, `not p` there, under the hypothesis that its closed limit is false.
    pub(super) fn persist(&self, p: &Term, truth: bool) -> Option<Theorem> {
        let limit = self.limit(p, truth)?;
        let (premise, goal) = (literal(&limit, truth), literal(p, truth));
        let approach = self.supposing(&premise);
        if !self.mentions(p) {
            return self.hold(&suppose(&premise), &[]);
        }
        match p.as_op()? {
            (Op::Exists | Op::Forall, [set]) => approach.persist_somewhere(set, truth, &premise, &goal),
            (Op::Lt | Op::Le | Op::Eq, [left, right]) => {
                let fact = if p.is(Op::Eq) {
                    approach.persist_apart(left, right)?
                } else {
                    let (left, right) = self.cleared(left, right);
                    if truth { approach.persist_less(&left, &right) } else { approach.persist_less(&right, &left) }?
                };
                approach.follow(&goal, &[fact])
            }
            (op, parts) => {
                let (mut guards, mut facts) = (Vec::new(), Vec::new());
                for (at, part) in parts.iter().enumerate() {
                    let truth = truth != (op == Op::Not || (op, at) == (Op::Implies, 0));
                    let limit = self.limit(part, truth)?;
                    if self.mentions(part) {
                        facts.push(approach.persist_part(part, truth, &guards, &literal(&limit, truth))?);
                    }
                    guards.push(literal(&limit, op != Op::Or));
                }
                approach.follow(&goal, &facts)
            }
        }
    }

    /// `guard => … => premise => part`. A part need be defined only where the earlier ones guard it.
    fn persist_part(&self, part: &Term, truth: bool, guards: &[Term], premise: &Term) -> Option<Theorem> {
        match guards {
            [] => self.provided(premise, |approach| approach.persist(part, truth)),
            [guard, rest @ ..] => self.provided(guard, |approach| approach.persist_part(part, truth, rest, premise)),
        }
    }

    /// A witness of `exists`, or a counterexample to `forall`, remains one.
    fn persist_somewhere(&self, set: &Term, truth: bool, premise: &Term, goal: &Term) -> Option<Theorem> {
        let (inner, element) = self.element_of(set)?;
        let body = set.apply(&element.term());
        let fact = inner.persist(&body, truth)?;
        if truth {
            let fact = self.hold(&suppose(&body).witness(goal, &element.term()).ok()?, &[fact])?;
            return suppose(premise).obtain(&element, &fact).ok();
        }
        let instance = suppose(&set.unary(Op::Forall)).specialise(&element.term()).ok()?;
        let absurd = suppose(&body.negated()).contradicts(&instance).ok()?;
        let fact = self.hold(&absurd.by_contradiction(goal).ok()?, &[fact])?;
        // If the result failed, no element could be a counterexample at the target.
        let absurd = suppose(&fact.conclusion().negated()).contradicts(&fact).ok()?;
        let everywhere = absurd.by_contradiction(&inner.closed_limit(&body)?).ok()?.generalise(&element).ok()?;
        suppose(premise).contradicts(&everywhere).ok()?.by_contradiction(fact.conclusion()).ok()
    }

    /// `low < high`, with each probability held to the side on which it cannot jump.
    fn persist_less(&self, low: &Term, high: &Term) -> Option<Theorem> {
        let (low, high) = (self.moving(low, false)?, self.moving(high, true)?);
        self.keep_apart(Named::OrderPersists, &low, &high)
    }

    fn persist_apart(&self, left: &Term, right: &Term) -> Option<Theorem> {
        self.keep_apart(Named::DifferencePersists, &Moving::new(self, left), &Moving::new(self, right))
    }

    /// The lemma's premises are a relation between the limits, and how near to its limit each side must be.
    fn keep_apart(&self, lemma: Named, left: &Moving, right: &Moving) -> Option<Theorem> {
        let values = [left.limit(), right.limit(), left.term.clone(), right.term.clone()];
        let mut theorem = self.lemma(lemma, &values)?;
        theorem = theorem.modus_ponens(&self.prove(sides(theorem.conclusion(), Op::Implies)?.0)?).ok()?;
        let mut facts = Vec::new();
        for side in [left, right] {
            let (near, _) = sides(theorem.conclusion(), Op::Implies)?;
            facts.push(self.converge(side, sides(near, Op::Lt)?.1)?);
            theorem = theorem.modus_ponens(&suppose(near)).ok()?;
        }
        self.hold(&theorem, &facts)
    }
}
