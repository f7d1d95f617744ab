//! An e-graph in which every union has a theorem, and the replay of its explanations.

use super::language::{Leaves, Math, structure};
use super::{Chain, Reason};
use crate::kernel::{Op, Term, Theorem, Var};
use crate::prove::derived::{congruence, sides, symmetry, transitivity};
use egg::{EGraph, Extractor, FlatTerm, Id};
use std::collections::BTreeMap;

pub struct Graph {
    pub egraph: EGraph<Math, ()>,
    pub leaves: Leaves,
    /// The reason that egg records for a union is a place in this list.
    equations: Vec<(Theorem, Reason)>,
}

impl Default for Graph {
    fn default() -> Graph {
        let egraph = EGraph::new(()).with_explanations_enabled().without_explanation_length_optimization();
        Graph { egraph, leaves: Leaves::default(), equations: Vec::new() }
    }
}

impl Graph {
    /// The id of exactly this term, not of its class: explanations are about terms.
    pub fn add(&mut self, term: &Term) -> Id {
        let node = match structure(term) {
            Some((head, children)) => Math { head, children: children.iter().map(|child| self.add(child)).collect() },
            None => Math { head: self.leaves.head(term), children: Vec::new() },
        };
        self.egraph.add_uncanonical(node)
    }

    pub fn are_equal(&mut self, left: &Term, right: &Term) -> bool {
        let (left, right) = (self.add(left), self.add(right));
        self.egraph.find(left) == self.egraph.find(right)
    }

    /// Merges the two sides of an equation, and says whether they were apart.
    pub fn merge(&mut self, equation: &Theorem, reason: Reason) -> bool {
        let Some((left, right)) = sides(equation.conclusion(), Op::Eq) else { return false };
        let (left, right) = (self.add(left), self.add(right));
        let is_new = self.egraph.union_trusted(left, right, self.equations.len().to_string());
        self.equations.push((equation.clone(), reason));
        is_new
    }

    /// Restores congruence. egg times this, and its real clock would spin for milliseconds to calibrate itself.
    pub fn rebuild(&mut self) {
        quanta::with_clock(&quanta::Clock::mock().0, || self.egraph.rebuild());
    }

    /// The cheapest term of each class.
    pub fn cheapest(&mut self) -> BTreeMap<Id, Term> {
        self.rebuild();
        let extractor = Extractor::new(&self.egraph, &self.leaves);
        let mut classes: Vec<Id> = self.egraph.classes().map(|class| class.id).collect();
        classes.sort_by_key(|class| extractor.find_best_cost(*class));
        let mut terms = BTreeMap::new();
        for class in classes {
            let term = self.term(extractor.find_best_node(class), &terms);
            terms.insert(class, term);
        }
        terms
    }

    /// A node, with the chosen term for each of its children.
    pub fn term(&self, node: &Math, chosen: &BTreeMap<Id, Term>) -> Term {
        let children = node.children.iter().map(|child| chosen[&self.egraph.find(*child)].clone());
        self.leaves.build(node.head, children.collect())
    }

    /// `left = right` and the rewrites that give it, if they are in one class.
    pub fn explain(&mut self, left: &Term, right: &Term) -> Option<(Theorem, Chain)> {
        if !self.are_equal(left, right) {
            return None;
        }
        let (from, to) = (self.add(left), self.add(right));
        let mut explanation = self.egraph.explain_id_equivalence(from, to);
        let mut result = Theorem::reflexivity(left).ok()?;
        let mut chain = Chain { start: left.clone(), links: Vec::new() };
        for step in explanation.make_flat_explanation().iter().skip(1) {
            let (equation, reason) = self.replay(step)?;
            result = transitivity(&result, &equation)?;
            if *reason == Reason::Arithmetic {
                chain.links.pop_if(|(_, last)| last == reason);
            }
            chain.links.push((sides(equation.conclusion(), Op::Eq)?.1.clone(), reason.clone()));
        }
        (*result.conclusion() == left.equals(right)).then_some((result, chain))
    }

    /// The equation from the term before `step` to `step`, in which egg marks the one subterm that changed.
    fn replay(&self, step: &FlatTerm<Math>) -> Option<(Theorem, &Reason)> {
        let union = |rule: egg::Symbol| self.equations.get(rule.as_str().parse::<usize>().ok()?);
        if let Some(rule) = step.forward_rule {
            return union(rule).map(|(equation, reason)| (equation.clone(), reason));
        }
        if let Some(rule) = step.backward_rule {
            return union(rule).and_then(|(equation, reason)| Some((symmetry(equation)?, reason)));
        }
        let (at, (inner, reason)) =
            step.children.iter().enumerate().find_map(|(at, child)| Some((at, self.replay(child)?)))?;
        let mut children: Vec<Term> = step.children.iter().map(|child| self.flat_term(child)).collect();
        let fresh_id = children.iter().map(Term::fresh_id).max()?;
        let hole = Var::new(fresh_id, "x", children[at].sort().clone());
        children[at] = hole.term();
        Some((congruence(&Term::lambda(&hole, &self.leaves.build(step.node.head, children)), &inner)?, reason))
    }

    fn flat_term(&self, flat: &FlatTerm<Math>) -> Term {
        self.leaves.build(flat.node.head, flat.children.iter().map(|child| self.flat_term(child)).collect())
    }
}
