//! Goals for arithmetic that mention binders or calls. Each stage tells arithmetic more about those atoms.

use super::Context;
use super::cases::has_conditional;
use super::search::Effort;
use super::shape::{Head, atoms, choices, comparison, head, is_folded, is_scalar};
use crate::kernel::{Op, Sort, Term, Theorem};
use crate::prove::derived::backwards;
use crate::prove::rule::Tag;
use crate::prove::scalar::Strength;

impl Context {
    pub(super) fn compare(&self, goal: &Term, effort: Effort) -> Option<Theorem> {
        let seen = self.shared.seen(goal);
        if self.is_scalar && is_scalar(&seen) {
            return self.patient_arithmetic(goal, effort).or_else(|| self.note_missing(goal, effort));
        }
        if let Some(theorem) = self.arithmetic(goal, Strength::Light).or_else(|| self.equal_objects(goal, effort)) {
            return Some(theorem);
        }
        if let Some(theorem) = self.by_known_condition(&seen, effort) {
            return self.folded_again(goal, &theorem);
        }
        if effort.deep
            && let Some(theorem) = self.try_way(|| self.by_hinted_unfolding(&seen, effort)).or_else(|| {
                self.budget
                    .within((effort.patience * 4).min(self.budget.left() / 3), || self.by_one_change(&seen, effort))
            })
        {
            return self.folded_again(goal, &theorem);
        }
        let wanted = if effort.deep { self.atoms_in_focus(&seen) } else { atoms(&seen) };
        let bounded = if self.is_frugal() { self.atoms_behind(&seen) } else { wanted.clone() };
        let with_bounds = |context: &Context| context.with_bounds(bounded.iter().chain(&choices(&seen)), effort);
        let context = if self.is_frugal() {
            // An instance is cheaper than a bound, and often the very goal.
            let context = self.with_instances(goal, effort);
            if let Some(theorem) = context.known(goal) {
                return Some(theorem);
            }
            with_bounds(&context)
        } else {
            with_bounds(self).with_instances(goal, effort)
        };
        let equations = context.merging_equations(&wanted, &seen, effort);
        let theorem = context.restated(&seen, &equations, |context, goal| {
            let has_grown = context.len() > self.len();
            let light = has_grown.then(|| context.arithmetic(goal, Strength::Light)).flatten();
            light.or_else(|| {
                if effort.deep { context.compare_deeply(goal, effort) } else { context.compare_quickly(goal, effort) }
            })
        })?;
        self.folded_again(goal, &theorem)
    }

    /// The goal, from the same with its abbreviations unfolded.
    pub(super) fn folded_again(&self, goal: &Term, theorem: &Theorem) -> Option<Theorem> {
        self.shared.without_abbreviations(goal).map_or(Some(theorem.clone()), |equation| backwards(&equation, theorem))
    }

    fn compare_quickly(&self, goal: &Term, effort: Effort) -> Option<Theorem> {
        let is_predicate = matches!(head(goal), Head::Var(_));
        let backward = is_predicate.then(|| self.by_facts(goal, effort)).flatten();
        backward.or_else(|| (effort.patience > 0).then(|| self.patient_arithmetic(goal, effort))?).or_else(|| {
            // A call and its own body meet only when it is unfolded.
            let (_, left, right) = comparison(goal).filter(|(op, ..)| *op == Op::Eq)?;
            self.shared.prints.agree(left, right).then(|| self.by_unfolding(goal, effort))?
        })
    }

    fn compare_deeply(&self, goal: &Term, effort: Effort) -> Option<Theorem> {
        let is_new = |fact: &Theorem| fact.conclusion().is(Op::Exists);
        if self.facts().take(self.len() - self.opened).any(is_new)
            && goal.is(Op::False)
            && let Some(effort) = effort.less()
        {
            return self.solve(goal, effort);
        }
        // Splitting on a conditional loses nothing.
        if self.is_frugal() && has_conditional(goal) {
            return self.by_condition(goal, effort.less()?);
        }
        let context = self.with_equal_calls(goal, effort);
        context
            .by_arithmetic_or_binders(goal, effort)
            .or_else(|| context.try_way(|| context.by_both_signs(goal, effort)))
            .or_else(|| context.by_facts(goal, effort))
            .or_else(|| context.by_rules_about_calls(goal, effort))
            .or_else(|| context.try_way(|| context.by_expanding(goal, effort)))
            .or_else(|| context.try_way(|| context.by_unfolding(goal, effort)))
            .or_else(|| context.try_way(|| context.by_both_directions(goal, effort)))
            .or_else(|| context.by_cases(goal, effort))
            .or_else(|| context.absurd(goal, effort).filter(|_| goal.is(Op::False)))
            .or_else(|| self.note_missing(goal, effort))
    }

    /// Tries the main methods, in the order that the goal's shape suggests.
    fn by_arithmetic_or_binders(&self, goal: &Term, effort: Effort) -> Option<Theorem> {
        let numbers: Vec<Term> = atoms(goal).into_iter().filter(|atom| *atom.sort() == Sort::Real).collect();
        // An atom inside another is a constant there, which linearity takes out.
        let is_nested =
            || numbers.iter().any(|outer| numbers.iter().any(|inner| outer != inner && outer.contains(inner)));
        if self.is_frugal()
            && goal.is(Op::Eq)
            && is_nested()
            && let Some(theorem) = self.try_way(|| self.by_expanding(goal, effort))
        {
            return Some(theorem);
        }
        // Arithmetic can do little with a binder that only the goal's one side and its own bounds mention.
        let is_bare =
            comparison(goal).is_some_and(|(_, left, right)| numbers.contains(left) && numbers.contains(right));
        let by_monotonicity = || self.try_way(|| self.by_monotonicity(goal, effort));
        let by_merging = || self.try_way(|| self.by_merging(goal, effort));
        let by_binders = || {
            let compares_first = is_bare || (numbers.len() == 1 && self.is_frugal());
            if compares_first { by_monotonicity().or_else(by_merging) } else { by_merging().or_else(by_monotonicity) }
                .or_else(|| self.try_way(|| self.by_union_bound(goal, effort)))
                .or_else(|| self.try_way(|| self.by_isolating(goal, effort)))
        };
        let by_arithmetic = || self.patient_arithmetic(goal, effort);
        if is_bare && goal.has_binder() {
            by_binders().or_else(by_arithmetic)
        } else {
            by_arithmetic().or_else(by_binders)
        }
    }

    /// Records the first goal that the search could not reduce further.
    fn note_missing(&self, goal: &Term, effort: Effort) -> Option<Theorem> {
        let mut step = self.shared.step.borrow_mut();
        if effort.deep && step.pending.len() > 1 && !goal.has_binder() && !goal.is(Op::False) {
            step.missing_pointwise.get_or_insert(goal.clone());
        }
        None
    }

    /// The user's `@rule` lemmas about the definitions that the goal calls.
    fn by_rules_about_calls(&self, goal: &Term, effort: Effort) -> Option<Theorem> {
        let calls = atoms(goal).into_iter().filter(is_folded);
        calls.into_iter().find_map(|call| self.backward(goal, &self.shared.tagged(Tag::Rule, &head(&call)), effort))
    }

    /// Unfolds one layer of the definitions in the goal and in the facts that bear on it.
    fn by_unfolding(&self, goal: &Term, effort: Effort) -> Option<Theorem> {
        let heeds_focus = effort.deep && !(self.is_frugal() && is_scalar(goal));
        let mut calls = if heeds_focus { self.atoms_in_focus(goal) } else { atoms(goal) };
        calls.retain(|call| is_folded(call) && (goal.contains(call) || self.known_unfolding(call).is_none()));
        let equations: Vec<Theorem> = calls.iter().filter_map(|call| Theorem::unfold(call).ok()).collect();
        let effort = effort.less().filter(|_| !equations.is_empty())?;
        self.restated(goal, &equations, |context, goal| context.solve(goal, effort))
    }

    /// A bound on the absolute value of a combination of binders, as two bounds.
    fn by_both_signs(&self, goal: &Term, effort: Effort) -> Option<Theorem> {
        let (op, left, right) = comparison(goal).filter(|(op, ..)| *op != Op::Eq)?;
        let inner = left.arguments(Op::Abs).map(|parts| &parts[0]).filter(|inner| inner.has_binder())?;
        let both = inner.binary(op, right).binary(Op::And, &inner.unary(Op::Neg).binary(op, right));
        self.with(&self.solve(&both, effort.less()?)?).patient_arithmetic(goal, effort)
    }

    /// An equation about a supremum or an infimum, as two inequalities.
    fn by_both_directions(&self, goal: &Term, effort: Effort) -> Option<Theorem> {
        let (_, left, right) = comparison(goal).filter(|(op, ..)| *op == Op::Eq)?;
        let is_extreme = |atom: &Term| matches!(atom.as_op(), Some((Op::Sup | Op::Inf | Op::Prob | Op::Card, _)));
        let effort = effort.less().filter(|_| atoms(goal).iter().any(is_extreme))?;
        let both = self.solve(&left.at_most(right).binary(Op::And, &right.at_most(left)), effort)?;
        self.with(&both).arithmetic(goal, Strength::Light)
    }
}
