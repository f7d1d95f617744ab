//! Rounds of rewriting and regrouping, until nothing changes or a limit on work is reached.

use super::Reason;
use super::graph::Graph;
use super::language::{Head, cost};
use super::lemmas::{Law, Match, Rewrite};
use super::regroup::regroupings;
use crate::kernel::{Op, Sort, Term, Theorem};
use crate::prove::budget::Budget;
use crate::prove::derived::{children, congruence_of_children, sides, transitivity};
use egg::Id;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

const MOST_ROUNDS: usize = 24;
const MOST_NODES: usize = 2_000;
/// A lemma such as `f(x) = f(x*x)` doubles a term in each round.
const LARGEST_TERM: u32 = 2_000;
/// How many pairs of arguments are put to arithmetic in one round.
const MOST_PAIRS: usize = 12;

pub struct Saturation<'a> {
    pub laws: &'a [Law],
    /// Proves a lemma's premise, or a regrouping.
    pub condition: &'a dyn Fn(&Term) -> Option<Theorem>,
    /// The terms that are to stay as they are.
    pub frozen: &'a dyn Fn(&Term) -> bool,
    /// With a goal to prove, calls are unfolded and compared too, and the rounds end once its sides meet.
    pub goal: Option<&'a Term>,
    pub budget: &'a Budget,
}

#[derive(Default)]
struct Progress {
    answers: FxHashMap<Term, Option<Theorem>>,
    regrouped: FxHashSet<Term>,
    unfolded: FxHashSet<Term>,
    instances: Vec<Theorem>,
}

impl Saturation<'_> {
    /// Grows the graph, and gives the instances of lemmas that it used.
    pub fn run(&self, graph: &mut Graph) -> Vec<Theorem> {
        let rewrites: Vec<Rewrite> = self.laws.iter().filter_map(|law| Rewrite::new(law, graph)).collect();
        let mut progress = Progress::default();
        for _ in 0..MOST_ROUNDS {
            let size = graph.egraph.total_size();
            if size > MOST_NODES || !self.budget.spend((size * (4 + rewrites.len() / 8)) as u64) {
                break;
            }
            let chosen = graph.cheapest();
            if self.goal.is_some_and(|goal| self.sides_meet(goal, graph, &chosen, &mut progress)) {
                break;
            }
            let mut candidates = self.regroupings(graph, &chosen, &mut progress);
            let mut unfoldings = Vec::new();
            if self.goal.is_some() {
                candidates.extend(rival_arguments(graph, &chosen));
                unfoldings = calls(graph, &chosen);
            }
            let matches: Vec<Vec<Match>> = rewrites.iter().map(|rewrite| rewrite.matches(graph, &chosen)).collect();
            let mut changed = false;
            for call in unfoldings {
                changed |= self.unfold(&call, graph, &mut progress).unwrap_or(false);
            }
            for (term, regrouped) in candidates {
                if !graph.are_equal(&term, &regrouped) {
                    changed |= self
                        .ask(&term.equals(&regrouped), &mut progress)
                        .is_some_and(|proof| graph.merge(&proof, Reason::Arithmetic));
                }
            }
            for (rewrite, matches) in rewrites.iter().zip(matches) {
                for found in matches.iter().filter(|found| !(self.frozen)(&chosen[&found.class])) {
                    changed |= self.apply(rewrite, found, graph, &mut progress).unwrap_or(false);
                }
            }
            if !changed {
                break;
            }
        }
        graph.rebuild();
        progress.instances
    }

    fn ask(&self, goal: &Term, progress: &mut Progress) -> Option<Theorem> {
        progress.answers.entry(goal.clone()).or_insert_with(|| (self.condition)(goal)).clone()
    }

    /// Whether the sides of an equation are in one class, once arithmetic has compared their cheapest forms.
    fn sides_meet(&self, goal: &Term, graph: &mut Graph, chosen: &BTreeMap<Id, Term>, progress: &mut Progress) -> bool {
        let Some(ends) = sides(goal, Op::Eq) else { return false };
        let [left, right] = [ends.0, ends.1].map(|end| {
            let id = graph.add(end);
            &chosen[&graph.egraph.find(id)]
        });
        let is_rewritten = (left, right) != ends;
        let proof = || self.ask(&left.equals(right), progress);
        left == right || is_rewritten.then(proof).flatten().is_some_and(|proof| graph.merge(&proof, Reason::Arithmetic))
    }

    fn unfold(&self, call: &Term, graph: &mut Graph, progress: &mut Progress) -> Option<bool> {
        progress.unfolded.insert(call.clone()).then_some(())?;
        let equation = Theorem::unfold(call).ok()?;
        let size = equation.conclusion().size();
        (size <= LARGEST_TERM && self.budget.spend(size.into())).then_some(())?;
        progress.instances.push(equation.clone());
        Some(graph.merge(&equation, Reason::Definition(call.head_definition()?.name().clone())))
    }

    /// Each node, over the cheapest terms of its children, with its cheaper regroupings.
    fn regroupings(&self, graph: &Graph, chosen: &BTreeMap<Id, Term>, progress: &mut Progress) -> Vec<(Term, Term)> {
        let mut found = Vec::new();
        for (class, _) in chosen.iter().filter(|(_, term)| !(self.frozen)(term)) {
            for node in graph.egraph[*class].iter() {
                let term = graph.term(node, chosen);
                if progress.regrouped.insert(term.clone()) {
                    let cheaper = regroupings(&term).into_iter().filter(|other| cost(other) < cost(&term));
                    found.extend(cheaper.map(|other| (term.clone(), other)));
                }
            }
        }
        found
    }

    fn apply(&self, rewrite: &Rewrite, found: &Match, graph: &mut Graph, progress: &mut Progress) -> Option<bool> {
        if !self.budget.spend(10) {
            return None;
        }
        let instance = rewrite.law.instance(&found.values, &mut |premise| self.ask(premise, progress))?;
        if instance.conclusion().size() > LARGEST_TERM {
            return None;
        }
        let equation = match &found.among {
            Some((whole, places)) => self.in_place(&instance, whole, places, progress)?,
            None => instance.clone(),
        };
        let is_new = graph.merge(&equation, rewrite.law.reason.clone());
        if is_new {
            progress.instances.push(instance);
        }
        Some(is_new)
    }

    /// Gathers the matched parts of a sum or product where the first of them stands, and rewrites them there.
    fn in_place(&self, instance: &Theorem, whole: &Term, places: &[usize], progress: &mut Progress) -> Option<Theorem> {
        let (left, _) = sides(instance.conclusion(), Op::Eq)?;
        let first = *places.iter().min()?;
        let others = children(whole).into_iter().enumerate().filter(|(at, _)| !places.contains(at));
        let mut parts: Vec<Term> = others.map(|(_, part)| part).collect();
        parts.insert(first, left.clone());
        let gathered = Term::join(whole.as_op()?.0, parts);
        let regrouping = self.ask(&whole.equals(&gathered), progress)?;
        if gathered == *left {
            return transitivity(&regrouping, instance);
        }
        let mut equations = vec![None; first];
        equations.push(Some(instance.clone()));
        transitivity(&regrouping, &congruence_of_children(&gathered, &equations)?)
    }
}

/// The calls of definitions that have all their arguments.
fn calls(graph: &Graph, chosen: &BTreeMap<Id, Term>) -> Vec<Term> {
    let nodes = chosen.keys().flat_map(|class| graph.egraph[*class].iter());
    let terms = nodes.filter(|node| !matches!(node.head, Head::Op(_))).map(|node| graph.term(node, chosen));
    terms.filter(|term| term.head_definition().is_some() && term.sort().as_fun().is_none()).collect()
}

/// Numbers at which one function is called. If arithmetic finds two equal, egg merges the calls.
fn rival_arguments(graph: &Graph, chosen: &BTreeMap<Id, Term>) -> Vec<(Term, Term)> {
    let mut arguments: BTreeMap<Id, Vec<&Term>> = BTreeMap::new();
    for node in chosen.keys().flat_map(|class| graph.egraph[*class].iter()).filter(|node| node.head == Head::App) {
        let [function, argument] = [0, 1].map(|at| graph.egraph.find(node.children[at]));
        if *chosen[&argument].sort() == Sort::Real && !chosen[&function].is(Op::Int) {
            arguments.entry(function).or_default().push(&chosen[&argument]);
        }
    }
    let pairs = arguments
        .values()
        .flat_map(|all| (0..all.len()).flat_map(move |at| all[..at].iter().map(move |other| (*other, all[at]))));
    let open = pairs.filter(|(a, b)| a.as_num().is_none() || b.as_num().is_none());
    open.take(MOST_PAIRS).map(|(a, b)| (a.clone(), b.clone())).collect()
}
