//! Replaces recurring subterms by variables. The goal is then smaller, and often still true.

use super::polys::compared;
use super::state::State;
use crate::kernel::{Node, Op, Sort, Term, Theorem, Var, comparison};
use crate::prove::derived::suppose;
use indexmap::{IndexMap, IndexSet};
use std::rc::Rc;

const MAX_TRIALS: usize = 5;

/// A goal and its facts, with variables in place of some terms.
pub struct General {
    pub state: Rc<State>,
    pub goal: Term,
    /// Each variable with the term that it stands for, in the order of replacement.
    names: Vec<(Var, Term)>,
    /// The hypotheses of `state`, each with the theorem that it generalises.
    facts: Vec<(Term, Theorem)>,
}

impl General {
    /// The most general form of the goal that test points do not refute, unless nothing can be replaced.
    pub fn of(state: &Rc<State>, goal: &Term) -> Option<General> {
        let facts = state.arithmetic_facts().into_iter().map(|fact| (fact.conclusion().clone(), fact)).collect();
        let mut best = General { state: state.clone(), goal: goal.clone(), names: Vec::new(), facts };
        let mut tried = Vec::new();
        while tried.len() < MAX_TRIALS && !state.is_spent() {
            let Some(term) = best.recurring().into_iter().find(|term| !tried.contains(term)) else {
                break;
            };
            best = best.naming(state, &term).unwrap_or(best);
            tried.push(term);
        }
        Some(best).filter(|best| !best.names.is_empty())
    }

    /// Compound terms that occur in several places, largest first.
    fn recurring(&self) -> Vec<Term> {
        let mut parents = IndexMap::<Term, IndexSet<Term>>::new();
        // A comparison with a number is usually there only to say that its term is defined.
        let is_condition = |fact: &Term| {
            fact.is(Op::Or)
                || fact.is(Op::Not) && comparison(fact).is_none()
                || comparison(fact)
                    .is_some_and(|(a, b, _)| a.as_num().or(b.as_num()).is_some_and(|number| number.is_zero()))
        };
        let facts = self.facts.iter().map(|(fact, _)| fact).filter(|fact| !is_condition(fact));
        for literal in facts.chain([&self.goal]) {
            literal.visit(|parent| {
                let Node::Op(op, parts) = parent.node() else {
                    return false;
                };
                for part in
                    parts.iter().filter(|part| *part.sort() == Sort::Real && part.fresh_id() > 0 && !op.is_binder())
                {
                    parents.entry(part.clone()).or_default().insert(parent.clone());
                }
                !op.is_binder()
            });
        }
        let is_compound = |term: &Term| term.as_op().is_some_and(|(op, _)| op != Op::Neg && !op.is_binder());
        let worthwhile = |term: &Term| {
            is_compound(term)
                && self.state.poly(term).len() + term.vars().len() > 3 - usize::from(self.hides_variable(term))
        };
        let mut found: Vec<Term> = parents
            .into_iter()
            .filter(|(term, parents)| parents.len() > 1 && worthwhile(term))
            .map(|(term, _)| term)
            .collect();
        found.sort_by_key(|term| (!self.hides_variable(term), std::cmp::Reverse(term.size())));
        found
    }

    /// Whether some variable of the goal occurs there only inside `term`.
    fn hides_variable(&self, term: &Term) -> bool {
        let rest = self.goal.replace(&[(term.clone(), Term::num(0))]);
        term.vars().iter().any(|var| !rest.has_var(var))
    }

    /// This problem with a variable for `term`, which keeps only its sign and range.
    fn naming(&self, original: &State, term: &Term) -> Option<General> {
        let var = Var::new(self.state.fresh_id(&self.goal).max(original.fresh_id(&self.goal)), "u", Sort::Real);
        let pairs = [(term.clone(), var.term())];
        let meant =
            self.names.iter().rfold(term.clone(), |term, (var, value)| term.replace(&[(var.term(), value.clone())]));
        original.sign_theorem(&meant);
        let bounds = original.bounds(&meant);
        let mut facts: Vec<(Term, Theorem)> =
            self.facts.iter().map(|(fact, proof)| (fact.replace(&pairs), proof.clone())).collect();
        for (end, is_lower) in [(&bounds.range().low, true), (&bounds.range().high, false)] {
            if let Some(end) = end {
                let number = Term::num(end.value.clone());
                let literal = |term: &Term| {
                    if is_lower { compared(&number, term, end.strict) } else { compared(term, &number, end.strict) }
                };
                facts.push((literal(&var.term()), bounds.conclude(&literal(&meant)).ok()?));
            }
        }
        facts.extend(original.integer(&meant).map(|proof| (var.term().in_int(), proof)));
        let goal = self.goal.replace(&pairs);
        let state = original.blank();
        let starts = self
            .state
            .points()
            .list()
            .iter()
            .map(|point| point.with(var.term(), crate::sample::estimate(term, point).value))
            .take(8)
            .collect();
        state.sampling.replace((vec![goal.clone()], starts));
        let state = state.filled(&facts.iter().map(|(fact, _)| suppose(fact)).collect::<Vec<_>>(), true);
        if let Some((low, high, _)) = comparison(&goal).filter(|_| state.plausible(&goal)) {
            state.tighten(&state.poly(high).minus(&state.poly(low)), 1200);
        }
        let names = [self.names.as_slice(), &[(var, term.clone())]].concat();
        state.plausible(&goal).then_some(General { state, goal, names, facts })
    }

    /// The original goal, from a proof of the general one.
    pub fn specialise(&self, proof: &Theorem) -> Option<Theorem> {
        let used: Vec<&(Term, Theorem)> = self.facts.iter().filter(|(fact, _)| proof.has_hypothesis(fact)).collect();
        let closed = used.iter().try_rfold(proof.clone(), |proof, (fact, _)| proof.discharge(fact).ok())?;
        let instance = self
            .names
            .iter()
            .try_rfold(closed, |proof, (var, term)| proof.generalise(var).ok()?.specialise(term).ok())?;
        used.iter().try_fold(instance, |proof, (_, fact)| proof.modus_ponens(fact).ok())
    }
}
