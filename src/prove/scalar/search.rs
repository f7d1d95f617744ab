//! Iterative deepening over the methods. Each move costs fuel, so short proofs of any kind come before long ones.

use super::methods::{METHODS, Stage};
use super::state::State;
use crate::kernel::{Inequality, Op, Poly, Relation, Term, Theorem};
use crate::prove::derived::suppose;
use crate::sample::Point;
use rustc_hash::FxHashMap;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

pub type Fuel = u32;

const MAX_FUEL: Fuel = 24;
/// With this much fuel left, a goal is worth a descent towards a point that would refute it.
const TIGHTEN_FUEL: Fuel = 2;
/// Larger goals get no moves.
const MAX_WEIGHT: usize = 12_000;
/// A limit on moves that cost nothing, and so on the stack.
const MAX_DEPTH: u32 = 60;

/// To show `0 <= poly`, or `0 < poly`.
pub struct Goal {
    pub state: Rc<State>,
    pub poly: Poly,
    pub strict: bool,
    /// The two sides as they were written, the smaller first.
    pub written: Option<(Term, Term)>,
}

impl Goal {
    fn term(&self) -> Term {
        let (low, high) = self.poly.sides();
        low.term().binary(if self.strict { Op::Lt } else { Op::Le }, &high.term())
    }
}

type Attempt = dyn Fn(&Search, &Goal, Fuel) -> Option<Inequality>;

/// One way to make progress on a goal.
pub struct Move {
    pub cost: Fuel,
    /// Among the moves of one method, those with a lighter remainder are cheaper.
    pub weight: usize,
    /// The goal follows this way if it follows at all, so nothing else need be tried.
    pub decisive: bool,
    attempt: Box<Attempt>,
}

impl Move {
    pub fn new(cost: Fuel, attempt: impl Fn(&Search, &Goal, Fuel) -> Option<Inequality> + 'static) -> Move {
        Move { cost, weight: 0, decisive: false, attempt: Box::new(attempt) }
    }

    /// A move that proves subgoals and then combines them. `None` if a test point refutes one.
    pub fn reduce(
        goal: &Goal,
        cost: Fuel,
        subgoals: Vec<(Poly, bool)>,
        finish: impl Fn(&State, &[Inequality]) -> Option<Inequality> + 'static,
    ) -> Option<Move> {
        subgoals
            .iter()
            .rev()
            .all(|(poly, strict)| *poly != goal.poly && goal.state.could_hold(poly, *strict))
            .then_some(())?;
        let weight: usize = subgoals.iter().map(|(poly, _)| poly.weight()).sum();
        let heaviest = subgoals.iter().map(|(poly, _)| poly.weight()).max().unwrap_or(0);
        let growth = (4 * heaviest / (3 * goal.poly.weight() + 40)).max(1).ilog2();
        let attempt = move |search: &Search, goal: &Goal, fuel| {
            let proofs = subgoals.iter().map(|(poly, strict)| search.bound(&goal.state, poly, *strict, fuel));
            finish(&goal.state, &proofs.collect::<Option<Vec<_>>>()?)
        };
        Some(Move { weight, ..Move::new(cost + growth, attempt) })
    }
}

/// How far a goal has been tried.
#[derive(Default)]
struct Progress {
    active: Cell<bool>,
    /// The most fuel with which it failed.
    failed: Cell<Option<Fuel>>,
    /// Whether more fuel could have helped then.
    starved: Cell<bool>,
}

struct Node {
    goal: Goal,
    difficulty: usize,
    /// The positive factor that clearing removes and what is left, unless that is the goal itself.
    cleared: OnceCell<Option<(Inequality, Poly)>>,
    proof: RefCell<Option<Inequality>>,
    progress: Progress,
    tightened: Cell<bool>,
    moves: Vec<OnceCell<Vec<Move>>>,
}

/// Values by the id of a state and a key.
type Memo<K, V> = RefCell<FxHashMap<(usize, K), Rc<V>>>;

#[derive(Default)]
pub struct Search {
    nodes: Memo<(Poly, bool), Node>,
    states: Memo<Vec<Term>, State>,
    /// Goals that are propositions, each with whether it is a case of a split.
    formulas: Memo<(Term, bool), (Progress, OnceCell<Theorem>)>,
    starved: Cell<bool>,
    depth: Cell<u32>,
    /// The difficulty of the last goal on the path that counted as progress.
    simplest: Cell<Option<usize>>,
}

impl Search {
    /// Tries `attempt` with more and more fuel, until it succeeds, has nothing left to try, or the budget is spent.
    pub fn deepen<T>(&self, state: &State, attempt: impl Fn(&Search, &Rc<State>, Fuel) -> Option<T>) -> Option<T> {
        for fuel in 1..=MAX_FUEL {
            self.starved.set(false);
            let result = attempt(self, &state.handle(), fuel);
            if result.is_some() || !self.starved.get() || state.is_spent() {
                return result;
            }
        }
        None
    }

    /// The simplest few goals in `state` that were tried in earnest and still look true.
    pub fn left(&self, state: &State) -> Vec<(Poly, bool)> {
        let mut open: Vec<Rc<Node>> = self.nodes.borrow().values().cloned().collect();
        open.retain(|node| node.goal.state.id == state.id && node.tightened.get() && node.proof.borrow().is_none());
        open.sort_by(|a, b| {
            (a.difficulty, &a.goal.poly, a.goal.strict).cmp(&(b.difficulty, &b.goal.poly, b.goal.strict))
        });
        let goals = open.iter().map(|node| (node.goal.poly.clone(), node.goal.strict));
        goals.filter(|(poly, strict)| state.could_hold(poly, *strict)).take(3).collect()
    }

    pub fn starve(&self) {
        self.starved.set(true);
    }

    /// Runs `attempt` unless it is under way or has failed with this much fuel.
    fn once<T>(&self, progress: &Progress, fuel: Fuel, attempt: impl FnOnce() -> Option<T>) -> Option<T> {
        let hopeless = progress.failed.get().is_some_and(|failed| failed >= fuel || !progress.starved.get());
        if hopeless || progress.active.get() || self.depth.get() >= MAX_DEPTH {
            self.starved.set(self.starved.get() || progress.starved.get());
            return None;
        }
        let starved_before = self.starved.replace(false);
        progress.active.set(true);
        self.depth.set(self.depth.get() + 1);
        let result = attempt();
        self.depth.set(self.depth.get() - 1);
        progress.active.set(false);
        progress.failed.set(Some(fuel));
        progress.starved.set(self.starved.get());
        self.starved.set(starved_before || (result.is_none() && self.starved.get()));
        result
    }

    /// Remembers how `attempt` fares on a proposition.
    pub fn remembered(
        &self,
        state: &State,
        key: (Term, bool),
        fuel: Fuel,
        attempt: impl FnOnce() -> Option<Theorem>,
    ) -> Option<Theorem> {
        let memo = self.formulas.borrow_mut().entry((state.id, key)).or_default().clone();
        let (progress, proof) = &*memo;
        let found = proof.get().cloned().or_else(|| state.spend(1).then(|| self.once(progress, fuel, attempt))?)?;
        Some(proof.get_or_init(|| found).clone())
    }

    /// The state that `key` names among those made from `state`.
    pub fn derived(&self, state: &State, key: Vec<Term>, make: impl FnOnce() -> Rc<State>) -> Rc<State> {
        let key = (state.id, key);
        if let Some(known) = self.states.borrow().get(&key) {
            return known.clone();
        }
        let made = make();
        self.states.borrow_mut().insert(key, made.clone());
        made
    }

    /// `state` with one more hypothesis.
    pub fn assuming(&self, state: &State, hypothesis: &Term) -> Rc<State> {
        self.extended(state, &[suppose(hypothesis)], None)
    }

    /// `state` with more facts, and possibly its own points to start sampling from.
    pub fn extended(&self, state: &State, facts: &[Theorem], starts: Option<Vec<Point>>) -> Rc<State> {
        let key = facts.iter().map(|fact| fact.conclusion().clone()).collect();
        self.derived(state, key, || state.extended_from(facts, starts))
    }

    /// `0 <= poly`, or `0 < poly`. The result may be stronger than was asked.
    pub fn bound(&self, state: &Rc<State>, poly: &Poly, strict: bool, fuel: Fuel) -> Option<Inequality> {
        self.bound_written(state, poly, strict, None, fuel)
    }

    pub fn bound_written(
        &self,
        state: &Rc<State>,
        poly: &Poly,
        strict: bool,
        written: Option<(Term, Term)>,
        fuel: Fuel,
    ) -> Option<Inequality> {
        let node = self
            .nodes
            .borrow_mut()
            .entry((state.id, (poly.clone(), strict)))
            .or_insert_with(|| {
                let goal = Goal { state: state.clone(), poly: poly.clone(), strict, written };
                let moves = METHODS.iter().map(|_| OnceCell::new()).collect();
                Rc::new(Node {
                    goal,
                    difficulty: poly.difficulty(),
                    cleared: OnceCell::new(),
                    proof: RefCell::default(),
                    progress: Progress::default(),
                    tightened: Cell::new(false),
                    moves,
                })
            })
            .clone();
        if let Some(proof) = node.proof.borrow().clone() {
            return Some(proof);
        }
        state.spend(1).then_some(())?;
        // A goal much simpler than any before it on the path is cheap to explore, and a sign of progress.
        let (record, difficulty) = (self.simplest.get(), node.difficulty);
        let is_progress = record.is_some_and(|record| 3 * difficulty <= 2 * record);
        self.simplest.set(if is_progress || record.is_none() { Some(difficulty) } else { record });
        let fuel = fuel + Fuel::from(is_progress && difficulty > 0);
        let proof = self.once(&node.progress, fuel, || self.expand(&node, fuel));
        self.simplest.set(record);
        let proof = proof?;
        node.proof.replace(Some(proof.clone()));
        Some(proof)
    }

    fn expand(&self, node: &Node, fuel: Fuel) -> Option<Inequality> {
        let goal @ Goal { state, poly, strict, .. } = &node.goal;
        if fuel >= TIGHTEN_FUEL
            && poly.as_constant().is_none()
            && !node.tightened.replace(true)
            && state.could_hold(poly, *strict)
        {
            state.tighten(poly, if self.depth.get() <= 2 { 600 } else { 250 });
        }
        if !state.could_hold(poly, *strict) {
            return None;
        }
        if node.progress.failed.get().is_none()
            && let Some(proof) = state.quick(poly, *strict)
        {
            return accepted(goal, proof);
        }
        if fuel == 0 {
            self.starve();
            return None;
        }
        let cleared = node.cleared.get_or_init(|| {
            let ((monomial, number), rest) = state.primitive(poly);
            Some((state.monomial_sign(&monomial, &number).filter(|_| rest != *poly)?, rest))
        });
        let Some((factor, rest)) = cleared else {
            return self.try_moves(node, fuel, |_| true);
        };
        let through_rest =
            self.bound(state, rest, *strict, fuel).and_then(|proof| accepted(goal, proof.times(factor).ok()?));
        let differs = factor.poly().as_constant().is_none() || goal.written.is_some();
        through_rest.or_else(|| self.try_moves(node, fuel, |stage| differs && stage == Stage::Any))
    }

    fn try_moves(&self, node: &Node, fuel: Fuel, wanted: impl Fn(Stage) -> bool) -> Option<Inequality> {
        let goal = &node.goal;
        (goal.poly.weight() <= MAX_WEIGHT).then_some(())?;
        for (method, moves) in METHODS.iter().zip(&node.moves).filter(|(method, _)| wanted(method.stage)) {
            if method.least_fuel > fuel {
                self.starve();
                continue;
            }
            goal.state.spend(1).then_some(())?;
            for step in moves.get_or_init(|| ranked((method.moves)(goal))) {
                let proof = match fuel.checked_sub(step.cost) {
                    Some(left) => {
                        let attempt = || (step.attempt)(self, goal, left).and_then(|proof| accepted(goal, proof));
                        goal.state.shared.budget.traced(method.name, || goal.term(), attempt)
                    }
                    None => {
                        self.starve();
                        None
                    }
                };
                if proof.is_some() || step.decisive {
                    return proof;
                }
            }
        }
        None
    }
}

fn accepted(goal: &Goal, proof: Inequality) -> Option<Inequality> {
    let proof = goal.state.restated(proof, &goal.poly)?;
    if goal.strict && proof.relation() != Relation::Positive { goal.state.sharpened(&proof) } else { Some(proof) }
}

/// The moves of one method, best first, with a surcharge on the later ones.
fn ranked(mut moves: Vec<Move>) -> Vec<Move> {
    moves.sort_by_key(|step| (step.cost, step.weight));
    for (rank, step) in moves.iter_mut().enumerate() {
        step.cost += (rank / 2 + 1).ilog2();
    }
    moves
}
