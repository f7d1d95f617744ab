//! `@rewrite` lemmas and quantified equations as egg patterns, and their matches as kernel theorems.

use super::graph::Graph;
use super::language::{Head, Math, structure};
use super::regroup::literal;
use super::{Reason, is_equation};
use crate::kernel::{Op, Term, Theorem, Var};
use crate::prove::derived::sides;
use crate::prove::rule::Rule;
use egg::{ENodeOrVar, Id, Pattern, PatternAst, Searcher, Subst};
use std::collections::BTreeMap;

/// The most matches of one lemma that a round looks at.
const MOST_MATCHES: usize = 64;

/// An equation that may have variables and conditions.
pub struct Law {
    theorem: Theorem,
    variables: Vec<Var>,
    equation: Term,
    pub reason: Reason,
}

impl Law {
    pub fn of_rule(rule: &Rule) -> Law {
        let (theorem, variables, equation) =
            (rule.theorem.clone(), rule.claim.variables.clone(), rule.conclusion.clone());
        Law { theorem, variables, equation, reason: Reason::Lemma(rule.name.clone()) }
    }

    /// The equation under a fact's quantifiers and premises, if there is one. Ids from `fresh_id` on are free to use.
    pub fn of_fact(fact: &Theorem, fresh_id: u32) -> Option<Law> {
        let (mut equation, mut variables) = (fact.conclusion().clone(), Vec::new());
        while !equation.is(Op::Eq) {
            equation = match equation.as_op()? {
                (Op::Forall, [body]) => {
                    variables.push(body.parameter(fresh_id + variables.len() as u32)?);
                    body.apply(&variables.last()?.term())
                }
                (Op::Implies | Op::And, [.., last]) => last.clone(),
                _ => return None,
            };
        }
        let reason = Reason::Fact(fact.conclusion().clone());
        is_equation(&equation).then(|| Law { theorem: fact.clone(), variables, equation, reason })
    }

    /// The equation, if it has no variable and no condition.
    pub fn as_ground(&self) -> Option<&Theorem> {
        (*self.theorem.conclusion() == self.equation).then_some(&self.theorem)
    }

    /// The equation at these values, if `condition` proves its premises.
    pub fn instance(&self, values: &[Term], condition: &mut impl FnMut(&Term) -> Option<Theorem>) -> Option<Theorem> {
        let (mut theorem, mut values) = (self.theorem.clone(), values.iter());
        loop {
            theorem = match theorem.conclusion().as_op()? {
                (Op::Forall, _) => theorem.specialise(values.next()?).ok()?,
                (Op::Implies, [premise, _]) => theorem.modus_ponens(&condition(premise)?).ok()?,
                (Op::And, _) => theorem.conjuncts().ok()?.pop()?,
                _ => return Some(theorem),
            };
        }
    }
}

pub struct Rewrite<'a> {
    pub law: &'a Law,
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
    pub fn new(law: &'a Law, graph: &mut Graph) -> Option<Rewrite<'a>> {
        let (left, _) = sides(&law.equation, Op::Eq)?;
        let (head, children) = structure(left)?;
        let mut compile = |term: &Term| {
            let mut ast = PatternAst::default();
            add_pattern(term, law, graph, &mut ast).map(|_| Pattern::new(ast))
        };
        let parts = match head {
            Head::Op(op @ (Op::Add | Op::Mul)) => Some((op, children.iter().map(&mut compile).collect::<Option<_>>()?)),
            _ => None,
        };
        let left = compile(left).filter(|left| left.vars().len() == law.variables.len())?;
        Some(Rewrite { law, left, parts })
    }

    pub fn matches(&self, graph: &Graph, chosen: &BTreeMap<Id, Term>) -> Vec<Match> {
        let values = |subst: &Subst| {
            let places = 0..self.law.variables.len();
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
}

fn variable(place: usize) -> egg::Var {
    egg::Var::from_u32(place as u32)
}

fn add_pattern(term: &Term, law: &Law, graph: &mut Graph, ast: &mut PatternAst<Math>) -> Option<Id> {
    if let Some(place) = law.variables.iter().position(|var| term.as_var() == Some(var)) {
        return Some(ast.add(ENodeOrVar::Var(variable(place))));
    }
    let term = &literal(term).map_or_else(|| term.clone(), Term::num);
    let node = match structure(term) {
        Some((head, children)) => {
            let children = children.iter().map(|child| add_pattern(child, law, graph, ast));
            Math { head, children: children.collect::<Option<_>>()? }
        }
        None if law.variables.iter().any(|var| term.has_var(var)) => return None,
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
