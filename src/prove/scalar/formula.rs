//! Propositions: takes a goal apart until comparisons are left.

use super::search::{Fuel, Search};
use super::state::State;
use crate::kernel::{Inequality, Op, Poly, Relation, Sort, Term, Theorem, comparison};
use crate::prove::derived::{backwards, suppose};
use std::rc::Rc;

impl State {
    /// A proof that needs no search.
    pub fn evident(&self, goal: &Term) -> Option<Theorem> {
        self.literal(goal).or_else(|| Search::default().decompose(&self.handle(), goal, None))
    }
}

/// `None` allows only what is evident.
type Effort = Option<Fuel>;

impl Search {
    pub fn show(&self, state: &Rc<State>, goal: &Term, fuel: Fuel) -> Option<Theorem> {
        state.literal(goal).or_else(|| {
            self.remembered(state, (goal.clone(), false), fuel, || {
                // A state without points is probably contradictory.
                let absurd = || self.contradiction(state, fuel)?.by_contradiction(goal).ok();
                state.plausible(goal).then_some(())?;
                self.decompose(state, goal, Some(fuel)).or_else(|| if state.has_points() { None } else { absurd() })
            })
        })
    }

    fn part(&self, state: &Rc<State>, goal: &Term, effort: Effort) -> Option<Theorem> {
        effort.map_or_else(|| state.evident(goal), |fuel| self.show(state, goal, fuel))
    }

    /// `false`.
    pub fn contradiction(&self, state: &Rc<State>, fuel: Fuel) -> Option<Theorem> {
        state.absurdity().or_else(|| self.bound(state, &Poly::default(), true, fuel)?.absurd().ok())
    }

    fn absurd(&self, state: &Rc<State>, effort: Effort) -> Option<Theorem> {
        match effort {
            Some(fuel) => self.contradiction(state, fuel),
            None => state.absurdity().or_else(|| state.linear(&Poly::default(), true)?.absurd().ok()),
        }
    }

    /// Shows `goal` by refuting `denial`, which is its negation or what it negates.
    fn indirectly(&self, state: &Rc<State>, goal: &Term, denial: &Term, effort: Effort) -> Option<Theorem> {
        self.absurd(&self.assuming(state, denial), effort)?.by_contradiction(goal).ok()
    }

    fn decompose(&self, state: &Rc<State>, goal: &Term, effort: Effort) -> Option<Theorem> {
        if let Some(absurd) = state.absurdity() {
            return absurd.by_contradiction(goal).ok();
        }
        if comparison(goal).is_some() {
            return self.compare(state, goal, effort);
        }
        if let Some(term) = goal.as_in_int() {
            return state.integer(term).or_else(|| self.by_splitting(state, goal, effort?));
        }
        match goal.as_op() {
            Some((Op::True, _)) => Some(Theorem::conjoin(&[])),
            Some((Op::False, _)) => self.absurd(state, effort),
            Some((Op::And, parts)) => self.conjunction(state, parts, effort),
            Some((Op::Or, cases)) => self.disjunction(state, goal, cases, effort),
            Some((Op::Implies, [p, q])) => self.implication(state, p, q, effort),
            Some((Op::Eq, [a, b])) if a == b => Theorem::reflexivity(a).ok(),
            Some((Op::Eq, [p, q])) if *p.sort() == Sort::Prop => {
                self.implication(state, p, q, effort)?.equivalence(&self.implication(state, q, p, effort)?).ok()
            }
            Some((Op::If, [test, then, otherwise])) => {
                let branch = |case: Term, value| {
                    backwards(
                        &suppose(&case).select(goal).ok()?,
                        &self.part(&self.assuming(state, &case), value, effort)?,
                    )
                };
                Theorem::excluded_middle(test)
                    .ok()?
                    .cases(&[branch(test.clone(), then)?, branch(test.negated(), otherwise)?])
                    .ok()
            }
            Some((Op::Not, [inner])) => self.negation(state, goal, inner, effort),
            _ => self.indirectly(state, goal, &goal.negated(), Some(effort?)),
        }
    }

    /// Each part may use those before it: they say that it is defined.
    fn conjunction(&self, state: &Rc<State>, parts: &[Term], effort: Effort) -> Option<Theorem> {
        let (mut state, mut proofs) = (state.clone(), Vec::new());
        for part in parts {
            let evident = state.evident(part);
            let proof = evident.clone().or_else(|| self.show(&state, part, effort?))?;
            if evident.is_none() && proofs.len() + 1 < parts.len() {
                state = self.extended(&state, std::slice::from_ref(&proof), None);
            }
            proofs.push(proof);
        }
        Some(Theorem::conjoin(&proofs))
    }

    fn implication(&self, state: &Rc<State>, p: &Term, q: &Term, effort: Effort) -> Option<Theorem> {
        let vacuous = || state.evident(&p.negated())?.contradicts(&suppose(p)).ok()?.by_contradiction(q).ok();
        // A new state looks at its clauses, which must not make states in turn.
        let may_assume = (effort.is_some() || !state.shared.in_clauses.get()) && !state.is_spent();
        let proof = state
            .evident(q)
            .or_else(|| if may_assume { self.part(&self.assuming(state, p), q, effort) } else { vacuous() })?;
        proof.discharge(p).ok()
    }

    fn disjunction(&self, state: &Rc<State>, goal: &Term, cases: &[Term], effort: Effort) -> Option<Theorem> {
        if let Some(proof) = cases.iter().find_map(|case| state.evident(case)) {
            return proof.disjoin(goal).ok();
        }
        let fuel = effort?;
        let alone = cases.iter().find_map(|case| self.show(state, case, fuel)?.disjoin(goal).ok());
        alone.or_else(|| (0..cases.len()).rev().take(2).find_map(|last| self.last_case(state, goal, cases, last, fuel)))
    }

    /// Shows one case of a disjunction, given that the others fail.
    fn last_case(&self, state: &Rc<State>, goal: &Term, cases: &[Term], last: usize, fuel: Fuel) -> Option<Theorem> {
        let others: Vec<&Term> = cases.iter().filter(|case| **case != cases[last]).collect();
        let denials: Vec<Theorem> = others.iter().map(|case| suppose(&case.negated())).collect();
        let proof = self.show(&self.extended(state, &denials, None), &cases[last], fuel)?.disjoin(goal).ok()?;
        others.into_iter().try_fold(proof, |proof, case| {
            Theorem::excluded_middle(case).ok()?.cases(&[suppose(case).disjoin(goal).ok()?, proof]).ok()
        })
    }

    fn negation(&self, state: &Rc<State>, goal: &Term, inner: &Term, effort: Effort) -> Option<Theorem> {
        let refuted_by = |denial: Theorem, fact: &Theorem| denial.contradicts(fact).ok()?.by_contradiction(goal).ok();
        match inner.as_op() {
            Some((Op::False, _)) => suppose(inner).by_contradiction(goal).ok(),
            Some((Op::Not, [p])) => refuted_by(suppose(inner), &self.part(state, p, effort)?),
            Some((Op::Eq, [a, b])) if *a.sort() == Sort::Real => {
                self.distinct(state, a, b, effort).or_else(|| self.indirectly(state, goal, inner, Some(effort?)))
            }
            Some((Op::And, _)) => {
                let parts = suppose(inner).conjuncts().ok()?;
                let one = parts.iter().find_map(|part| refuted_by(state.evident(&part.conclusion().negated())?, part));
                one.or_else(|| self.indirectly(state, goal, inner, Some(effort?)))
            }
            Some((Op::Or, cases)) => {
                let absurd = |case: &Term| self.part(state, &case.negated(), effort)?.contradicts(&suppose(case)).ok();
                suppose(inner)
                    .cases(&cases.iter().map(absurd).collect::<Option<Vec<_>>>()?)
                    .ok()?
                    .by_contradiction(goal)
                    .ok()
            }
            _ => self.indirectly(state, goal, inner, Some(effort?)),
        }
    }

    /// `not a = b`.
    fn distinct(&self, state: &Rc<State>, a: &Term, b: &Term, effort: Effort) -> Option<Theorem> {
        let equation = a.equals(b);
        let vanishing = Inequality::of(&suppose(&equation), &**state).ok()?;
        // The normal form of `1/gap` cancels the gap only if each factor is known not to be zero.
        let gap = if b.as_num().is_some_and(|value| value.is_zero()) { a.clone() } else { b - a };
        let by_factors = || vanishing.times_term(&state.normal(&(&Term::num(1) / &gap))).ok()?.absurd().ok();
        let by_sign = |direction: i32| {
            let strict = self.bound(state, &vanishing.poly().directed(direction), true, effort?)?;
            strict.plus(&vanishing.scaled(&i64::from(-direction).into()).ok()?).absurd().ok()
        };
        let absurd = by_factors().or_else(|| by_sign(1)).or_else(|| by_sign(-1));
        absurd
            .and_then(|absurd| absurd.by_contradiction(&equation.negated()).ok())
            .or_else(|| state.known_nonzero(a, b))
    }

    fn compare(&self, state: &Rc<State>, goal: &Term, effort: Effort) -> Option<Theorem> {
        let (low, high, relation) = comparison(goal)?;
        let strict = relation == Relation::Positive;
        for side in [low, high].into_iter().filter(|_| low.as_num().is_some() || high.as_num().is_some()) {
            if let Ok(proof) = state.bounds(side).conclude(goal) {
                return Some(proof);
            }
        }
        if goal.fresh_id() == 0
            && effort.is_some()
            && let Ok(proof) = Theorem::evaluate(goal)
        {
            return Some(proof);
        }
        let gap = state.poly(high).minus(&state.poly(low));
        let at_most = |low: &Term, high: &Term, gap: &Poly| match effort {
            None => state.quick(gap, strict),
            Some(fuel) => self
                .bound_written(state, gap, strict, Some((low.clone(), high.clone())), fuel - u32::from(fuel > 0))
                .or_else(|| self.by_shape(state, low, high, strict, fuel))
                .or_else(|| self.bound(state, gap, strict, fuel)),
        };
        if relation != Relation::Zero {
            return at_most(low, high, &gap)?.conclude(goal, &**state).ok();
        }
        state.normal(low).equals(&state.normal(high)).ok().or_else(|| {
            let (below, above) = (at_most(low, high, &gap)?, at_most(high, low, &gap.negated())?);
            below.squeezed(&above).ok()?.conclude(goal, &**state).ok()
        })
    }

    /// Shows `goal` in each case of the disjunction that `split` proves.
    pub fn by_cases(&self, state: &Rc<State>, split: &Theorem, goal: &Term, fuel: Fuel) -> Option<Theorem> {
        let cases = split.conclusion().arguments(Op::Or)?;
        let branches = cases.iter().map(|case| self.in_case(&self.assuming(state, case), goal, fuel));
        split.cases(&branches.collect::<Option<Vec<_>>>()?).ok()
    }

    /// Splits on while the goal has pieces. That needs no test points, as the goal was plausible before the split.
    fn in_case(&self, state: &Rc<State>, goal: &Term, fuel: Fuel) -> Option<Theorem> {
        self.remembered(state, (goal.clone(), true), fuel, || {
            state.evident(goal).or_else(|| match super::methods::cases::forced_split(state, goal) {
                Some(split) => self.by_cases(state, &split, goal, fuel),
                None => self.show(state, goal, fuel),
            })
        })
    }

    /// Shows a goal that is no comparison in each case of the first open disjunction.
    fn by_splitting(&self, state: &Rc<State>, goal: &Term, fuel: Fuel) -> Option<Theorem> {
        let clause = state.knowledge.borrow().clauses.last().cloned();
        let term = goal.as_in_int().map(|term| state.poly(term));
        let split = term.and_then(|poly| super::methods::cases::piecewise_split(state, &poly)).or(clause)?;
        self.starve();
        self.by_cases(state, &split, goal, fuel.checked_sub(1)?)
    }
}
