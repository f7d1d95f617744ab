//! Applies the library's lemmas about binders, and shows that binders are defined.

use super::Place;
use crate::kernel::{Op, Sort, Term, Theorem};
use crate::prove::derived::{assemble, split};
use crate::prove::rule::Named;
use crate::prove::scalar::Strength;

/// What the general search may spend on showing that one binder is defined.
const SIDE_CONDITION: u64 = 6_000;

impl Place {
    /// What a lemma shows at these values, without that it is defined. Its premises are among `known`, or are shown.
    pub(super) fn apply(&mut self, name: Named, values: &[(&str, &Term)], known: &[Theorem]) -> Option<Theorem> {
        split(&self.instance(name, values, known)?).pop()
    }

    pub(super) fn instance(&mut self, name: Named, values: &[(&str, &Term)], known: &[Theorem]) -> Option<Theorem> {
        let rule = self.blank.library.named(name)?;
        let sorts: Vec<_> = rule.theorem.conclusion().sort_vars().into_iter().map(|sort| (sort, Sort::Real)).collect();
        let value = |name: &str| values.iter().find(|(known, _)| *known == name).map(|(_, value)| (*value).clone());
        let values: Vec<Term> = rule.claim.variables.iter().map(|var| value(&var.name)).collect::<Option<_>>()?;
        let mut theorem = rule.theorem.instantiate_sorts(&sorts).ok()?.specialise_all(&values).ok()?;
        while let Some([premise, _]) = theorem.conclusion().arguments(Op::Implies) {
            let given = |part: &Term| known.iter().find(|fact| fact.conclusion() == part).cloned();
            let proof = assemble(premise, &mut |part| given(part).or_else(|| self.show(part, Strength::Full)))?;
            theorem = theorem.modus_ponens(&proof).ok()?;
        }
        Some(theorem)
    }

    pub(super) fn regularity(&mut self, goal: &Term) -> Option<Theorem> {
        if let Some(known) = self.regular.iter().find(|fact| fact.conclusion() == goal) {
            return Some(known.clone());
        }
        let found = match goal.as_op()? {
            (Op::Summable, [set, f]) => self.apply(Named::FiniteSumConverges, &[("A", set), ("f", f)], &[]),
            (Op::HasMean, [_, f]) => {
                let every = self.general.iter().filter(|fact| fact.conclusion().has_op(Op::HasMean));
                every.filter_map(|fact| fact.specialise(f).ok()).find(|fact| fact.conclusion() == goal)
            }
            (Op::Finite, _) => self.finite(goal),
            _ => self.searched(goal, &self.regular),
        }?;
        self.regular.push(found.clone());
        Some(found)
    }

    fn finite(&self, goal: &Term) -> Option<Theorem> {
        let known = self.shown.borrow().get(goal).cloned();
        known.unwrap_or_else(|| {
            let found = self.searched(goal, &[]);
            self.shown.borrow_mut().insert(goal.clone(), found.clone());
            found
        })
    }

    fn searched(&self, goal: &Term, facts: &[Theorem]) -> Option<Theorem> {
        let mut context = facts.iter().fold(self.blank.clone(), |context, fact| context.with(fact));
        context.fresh_id = context.fresh_id.max(self.fresh_id);
        self.blank.budget.within(SIDE_CONDITION, || context.side_condition(goal).or_else(|| context.attempt(goal)))
    }
}
