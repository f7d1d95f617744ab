//! Proves `f(anchor) <= f(target)` from the sign of the derivative between them.

use crate::kernel::{Derivative, Inequality, Op, Poly, Term, Theorem, Var};
use crate::prove::derived::{congruence, split, suppose};
use crate::prove::scalar::polys::compared;
use crate::prove::scalar::search::{Fuel, Goal, Move, Search};
use crate::prove::scalar::state::State;
use crate::sample::{Point, estimate};
use std::rc::Rc;

/// The goal is `divisor*f(target)`, where `f` sends `var` to `body`.
pub struct Slide {
    pub body: Term,
    pub var: Var,
    pub anchor: Term,
    pub target: Term,
    pub divisor: Poly,
    /// Whether `f(anchor)` seems to be zero, so that a strict goal needs a strict slope.
    pub is_tight: bool,
}

impl Slide {
    pub fn into_move(self, goal: &Goal, cost: Fuel) -> Option<Move> {
        let derivative = Derivative::of(&self.body, &self.var).ok()?;
        let weight = if self.is_tight { 0 } else { goal.poly.weight() * self.anchor.size() as usize };
        let mut step = Move::new(cost, move |search, goal, fuel| self.prove(search, goal, &derivative, fuel));
        step.weight = weight;
        Some(step)
    }

    fn at(&self, value: &Term) -> Term {
        Term::lambda(&self.var, &self.body).apply(value)
    }

    fn prove(&self, search: &Search, goal: &Goal, derivative: &Derivative, fuel: Fuel) -> Option<Inequality> {
        let state = &goal.state;
        let start = state.transparent(&self.at(&self.anchor), &goal.poly)?;
        let offset = state.poly(&self.target).minus(&state.poly(&self.anchor));
        let side = state.guess_sign(&offset).filter(|&side| side != 0);
        // Strictness comes from the start, or else from a strict slope over a way of some length.
        let from_start = goal.strict && !self.is_tight && state.could_hold(&start, true);
        let order = side.map(|side| search.bound(state, &offset.directed(side), false, fuel));
        let order = order.map_or(Some(None), |order| order.map(Some))?;
        let apart = || search.show(state, &self.anchor.equals(&self.target).negated(), fuel);
        let strict_slope = goal.strict && !from_start;
        let apart = if strict_slope { Some(apart()?) } else { None };
        let start = search.bound(state, &start, from_start, fuel)?;
        let divisor = search.bound(state, &self.divisor, true, fuel)?;
        let claim = compared(&self.at(&self.anchor), &self.at(&self.target), strict_slope);
        let (upward, downward) = (self.anchor.less(&self.target), self.target.less(&self.anchor));
        let case = |hypothesis: &Term, direction: i32| match &order {
            Some(order) if side == Some(-direction) => Inequality::of(&suppose(hypothesis), &**state)
                .ok()?
                .plus(order)
                .absurd()
                .ok()?
                .by_contradiction(&claim)
                .ok(),
            _ => self.one_way(search, state, derivative, &claim, direction, fuel),
        };
        let (rising, falling) = (case(&upward, 1)?, case(&downward, -1)?);
        let gap = |hypothesis: &Term| Inequality::of(&suppose(&hypothesis.negated()), &**state).ok();
        let equal = gap(&downward)?
            .squeezed(&gap(&upward)?)
            .ok()?
            .conclude(&self.anchor.equals(&self.target), &**state)
            .ok()?;
        let still = match apart {
            Some(apart) => apart.contradicts(&equal).ok()?.by_contradiction(&claim).ok()?,
            None => Inequality::of(&congruence(&Term::lambda(&self.var, &self.body), &equal)?, &**state)
                .ok()?
                .conclude(&claim, &**state)
                .ok()?,
        };
        let not_upward = Theorem::excluded_middle(&downward).ok()?.cases(&[falling, still]).ok()?;
        let rise = Theorem::excluded_middle(&upward).ok()?.cases(&[rising, not_upward]).ok()?;
        Inequality::of(&rise, &**state).ok()?.plus(&start).times(&divisor).ok()
    }

    /// `claim`, under the hypothesis that the target is above the anchor, or for a negative `direction` below it.
    fn one_way(
        &self,
        search: &Search,
        state: &Rc<State>,
        derivative: &Derivative,
        claim: &Term,
        direction: i32,
        fuel: Fuel,
    ) -> Option<Theorem> {
        let (low, high) = if direction > 0 { (&self.anchor, &self.target) } else { (&self.target, &self.anchor) };
        let t = self.var.term();
        let between = |op| low.binary(op, &t).binary(Op::And, &t.binary(op, high));
        let inside = self.state_between(search, state, &between(Op::Lt), low, high);
        let slope = inside.poly(&derivative.slope).directed(direction);
        let slope = search.bound(&inside, &slope, claim.is(Op::Lt), fuel)?;
        let throughout = |op, conditions: &[Term]| {
            let all = Term::join(Op::And, conditions.to_vec());
            let proof = state.evident(&all).or_else(|| {
                search.show(&self.state_between(search, state, &between(op), low, high), &all, fuel.max(2))
            })?;
            proof.discharge(&between(op)).ok()?.generalise(&self.var).ok()
        };
        let mean_value =
            Theorem::mean_value(&self.body, &self.var, low, high).ok()?.modus_ponens(&suppose(&low.less(high))).ok()?;
        let mean_value = mean_value.modus_ponens(&throughout(Op::Le, &derivative.continuous_if)?).ok()?;
        let existence = mean_value.modus_ponens(&throughout(Op::Lt, &derivative.smooth_if)?).ok()?;
        let parts = split(&suppose(&existence.conclusion().arguments(Op::Exists)?[0].apply(&t)));
        let length = Inequality::of(&suppose(&low.less(high)), &*inside).ok()?;
        let rise = Inequality::of(&parts[2], &*inside).ok()?.scaled(&i64::from(-direction).into()).ok()?;
        let proof = slope.times(&length).ok()?.plus(&rise).conclude(claim, &*inside).ok()?;
        existence.obtain(&self.var, &proof.cut(&Theorem::conjoin(&parts[..2]))).ok()
    }

    /// The state in which the variable lies between the ends, and inherits the bounds on the target.
    fn state_between(&self, search: &Search, state: &Rc<State>, between: &Term, low: &Term, high: &Term) -> Rc<State> {
        search.derived(state, vec![between.clone(), self.target.clone()], || {
            let place = |(index, point): (usize, &Point)| {
                let (low, high) = (estimate(low, point).value, estimate(high, point).value);
                point.with(self.var.term(), low + [0.5, 0.02, 0.97, 0.25][index % 4] * (high - low))
            };
            let starts = state.points().list().iter().enumerate().map(place).collect();
            let hypothesis = suppose(between);
            let mut facts = vec![hypothesis.clone()];
            facts.extend(split(&hypothesis).iter().flat_map(|side| self.inherited(state, side)));
            state.extended_from(&facts, Some(starts))
        })
    }

    /// The facts that are linear in the target, with the variable in its place, where `side` makes that follow.
    fn inherited(&self, state: &State, side: &Theorem) -> Vec<Theorem> {
        let target = state.poly(&self.target);
        let found = || {
            let (atom, step) = (target.terms().first()?.0.as_atom()?, Inequality::of(side, state).ok()?);
            let direction = step.poly().linear_in(atom)?.0.as_constant()?.signum();
            let moved = |fact: &Inequality| {
                let (slope, _) = fact
                    .poly()
                    .linear_in(atom)
                    .filter(|_| fact.poly().atoms().len() > 1 && !fact.poly().nests(atom))?;
                state.theorem(&fact.plus(&step.times(&state.by_range(&slope.directed(-direction))?).ok()?))
            };
            Some(state.cleared_facts().iter().filter_map(moved).collect())
        };
        found().unwrap_or_default()
    }
}
