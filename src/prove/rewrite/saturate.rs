//! Rounds of rewriting and regrouping, until nothing changes or a limit on work is reached.

use super::graph::Graph;
use super::language::cost;
use super::lemmas::{Match, Rewrite};
use super::regroup::regroupings;
use crate::kernel::{Op, Term, Theorem};
use crate::prove::budget::Budget;
use crate::prove::derived::{children, congruence_of_children, sides, transitivity};
use crate::prove::rule::Rule;
use egg::Id;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::sync::Arc;

const MOST_ROUNDS: usize = 24;
const MOST_NODES: usize = 2_000;
/// A lemma such as `f(x) = f(x*x)` doubles a term in each round.
const LARGEST_TERM: u32 = 2_000;

pub struct Saturation<'a> {
    pub rules: &'a [Arc<Rule>],
    /// Proves a lemma's premise, or a regrouping.
    pub condition: &'a dyn Fn(&Term) -> Option<Theorem>,
    /// The terms that are to stay as they are.
    pub frozen: &'a dyn Fn(&Term) -> bool,
    pub budget: &'a Budget,
}

#[derive(Default)]
struct Progress {
    answers: FxHashMap<Term, Option<Theorem>>,
    regrouped: FxHashSet<Term>,
    instances: Vec<Theorem>,
}

impl Saturation<'_> {
    /// Grows the graph, and gives the instances of lemmas that it used.
    pub fn run(&self, graph: &mut Graph) -> Vec<Theorem> {
        let rewrites: Vec<Rewrite> = self.rules.iter().filter_map(|rule| Rewrite::new(rule, graph)).collect();
        let mut progress = Progress::default();
        for _ in 0..MOST_ROUNDS {
            let size = graph.egraph.total_size();
            if size > MOST_NODES || !self.budget.spend((size * (4 + rewrites.len() / 8)) as u64) {
                break;
            }
            let chosen = graph.cheapest();
            let candidates = self.regroupings(graph, &chosen, &mut progress);
            let matches: Vec<Vec<Match>> = rewrites.iter().map(|rewrite| rewrite.matches(graph, &chosen)).collect();
            let mut changed = false;
            for (term, regrouped) in candidates {
                if !graph.are_equal(&term, &regrouped) {
                    changed |=
                        self.ask(&term.equals(&regrouped), &mut progress).is_some_and(|proof| graph.merge(&proof));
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
        graph.egraph.rebuild();
        progress.instances
    }

    fn ask(&self, goal: &Term, progress: &mut Progress) -> Option<Theorem> {
        progress.answers.entry(goal.clone()).or_insert_with(|| (self.condition)(goal)).clone()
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
        let instance = rewrite.instance(&found.values, &mut |premise| self.ask(premise, progress))?;
        if instance.conclusion().size() > LARGEST_TERM {
            return None;
        }
        let equation = match &found.among {
            Some((whole, places)) => self.in_place(&instance, whole, places, progress)?,
            None => instance.clone(),
        };
        let is_new = graph.merge(&equation);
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
