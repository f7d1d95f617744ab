//! `@rewrite` lemmas as egg patterns, and their matches as kernel theorems.

use super::graph::Graph;
use super::language::{Head, Math, structure};
use super::regroup::literal;
use crate::kernel::{Op, Term, Theorem, plain};
use crate::prove::derived::sides;
use crate::prove::rule::Rule;
use egg::{ENodeOrVar, Id, Pattern, PatternAst, Searcher, Subst};
use std::collections::BTreeMap;

/// The most matches of one lemma that a round looks at.
const MOST_MATCHES: usize = 64;

pub struct Rewrite<'a> {
    rule: &'a Rule,
    left: Pattern<Math>,
    /// For a sum or a product, its parts: they match in any order, and among other parts.
    parts: Option<(Op, Vec<Pattern<Math>>)>,
}

/// A place where the left side of a lemma occurs.
pub struct Match {
    pub class: Id,
    pub values: Vec<Term>,
    /// The sum or product in which it occurs, and the places of its parts there.
    pub among: Option<(Term, Vec<usize>)>,
}

impl<'a> Rewrite<'a> {
    /// `None` unless the lemma is an equation whose left side, outside binders, fixes all its variables.
    pub fn new(rule: &'a Rule, graph: &mut Graph) -> Option<Rewrite<'a>> {
        let conclusion = plain(&rule.claim.conclusion);
        let (left, _) = sides(&conclusion, Op::Eq)?;
        let (head, children) = structure(left)?;
        let mut compile = |term: &Term| {
            let mut ast = PatternAst::default();
            add_pattern(term, rule, graph, &mut ast).map(|_| Pattern::new(ast))
        };
        let parts = match head {
            Head::Op(op @ (Op::Add | Op::Mul)) => Some((op, children.iter().map(&mut compile).collect::<Option<_>>()?)),
            _ => None,
        };
        let left = compile(left).filter(|left| left.vars().len() == rule.claim.variables.len())?;
        Some(Rewrite { rule, left, parts })
    }

    pub fn matches(&self, graph: &Graph, chosen: &BTreeMap<Id, Term>) -> Vec<Match> {
        let values = |subst: &Subst| {
            let places = 0..self.rule.claim.variables.len();
            places.map(|at| chosen[&graph.egraph.find(subst[variable(at)])].clone()).collect()
        };
        let mut found = Vec::new();
        for &class in chosen.keys() {
            let Some((op, parts)) = &self.parts else {
                let substs = search(&self.left, graph, class);
                found.extend(substs.iter().map(|subst| Match { class, values: values(subst), among: None }));
                continue;
            };
            for node in graph.egraph[class].iter().filter(|node| node.head == Head::Op(*op)) {
                for (subst, places) in match_parts(parts, &node.children, graph) {
                    found.push(Match {
                        class,
                        values: values(&subst),
                        among: Some((graph.term(node, chosen), places)),
                    });
                }
            }
        }
        found.truncate(MOST_MATCHES);
        found
    }

    /// The lemma's equation at these values, if `condition` proves its premises.
    pub fn instance(&self, values: &[Term], condition: &mut impl FnMut(&Term) -> Option<Theorem>) -> Option<Theorem> {
        let mut theorem = self.rule.instance(values)?;
        while let Some((premise, _)) = sides(theorem.conclusion(), Op::Implies) {
            theorem = theorem.modus_ponens(&condition(premise)?).ok()?;
        }
        theorem.conjuncts().map_or(Some(theorem), |mut parts| parts.pop())
    }
}

fn variable(place: usize) -> egg::Var {
    egg::Var::from_u32(place as u32)
}

fn add_pattern(term: &Term, rule: &Rule, graph: &mut Graph, ast: &mut PatternAst<Math>) -> Option<Id> {
    if let Some(place) = rule.claim.variables.iter().position(|var| term.as_var() == Some(var)) {
        return Some(ast.add(ENodeOrVar::Var(variable(place))));
    }
    let term = &literal(term).map_or_else(|| term.clone(), Term::num);
    let node = match structure(term) {
        Some((head, children)) => {
            let children = children.iter().map(|child| add_pattern(child, rule, graph, ast));
            Math { head, children: children.collect::<Option<_>>()? }
        }
        None if term.fresh_id() > 0 => return None,
        None => Math { head: graph.leaves.head(term), children: Vec::new() },
    };
    Some(ast.add(ENodeOrVar::ENode(node)))
}

fn search(pattern: &Pattern<Math>, graph: &Graph, class: Id) -> Vec<Subst> {
    pattern.search_eclass_with_limit(&graph.egraph, class, MOST_MATCHES).map_or_else(Vec::new, |found| found.substs)
}

/// The ways to match each part with a child of its own.
fn match_parts(parts: &[Pattern<Math>], children: &[Id], graph: &Graph) -> Vec<(Subst, Vec<usize>)> {
    let mut partial = vec![(Subst::default(), Vec::new())];
    for part in parts {
        let mut extended = Vec::new();
        for (place, child) in children.iter().enumerate() {
            for found in search(part, graph, *child) {
                for (subst, places) in partial.iter().filter(|(_, places)| !places.contains(&place)) {
                    let mut subst = subst.clone();
                    if part
                        .vars()
                        .iter()
                        .all(|var| subst.insert(*var, found[*var]).is_none_or(|old| old == found[*var]))
                    {
                        extended.push((subst, [places.as_slice(), &[place]].concat()));
                    }
                }
            }
        }
        extended.truncate(MOST_MATCHES);
        partial = extended;
    }
    partial
}
