//! What a statement becomes in the limit. These functions work alike on written and on plain terms.

use super::Approach;
use crate::kernel::{Node, Op, Sort, Term, Theorem, Var, plain};
use crate::prove::derived::{Visit, rewrite, sides, transitivity};

/// How to read a comparison with a quotient whose divisor moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Literal,
    /// `a/b > c` is `a > c*b`, for a positive `b` that may tend to 0.
    Cleared,
    /// Cleared in the events of probabilities, and literal outside them.
    ClearedInEvents,
}

impl Approach {
    /// What is true at the target if `p` is true just above it: strict inequalities weaken.
    pub fn closed_limit(&self, p: &Term) -> Option<Term> {
        self.limit(p, false)
    }

    /// What must be true at the target for `p` to be true just above it.
    pub(super) fn open_limit(&self, p: &Term) -> Option<Term> {
        self.limit(p, true)
    }

    pub(super) fn limit(&self, p: &Term, open: bool) -> Option<Term> {
        if !self.mentions(p) {
            return Some(p.clone());
        }
        let (op, parts) = p.as_op()?;
        let all = |open| parts.iter().map(|part| self.limit(part, open)).collect::<Option<Vec<_>>>();
        Some(match (op, parts) {
            (Op::And | Op::Or | Op::Chain, _) => Term::op(op, all(open)?),
            (Op::Not, _) => Term::op(op, all(!open)?),
            (Op::Implies, [premise, rest]) => self.limit(premise, !open)?.implies(&self.limit(rest, open)?),
            (Op::Guard | Op::Given, [guard, rest]) => self.at_target(guard).binary(op, &self.limit(rest, open)?),
            (Op::Exists | Op::Forall, [set]) if open == (op == Op::Exists) => self.set_limit(set, open)?.unary(op),
            (Op::Eq, [left, _]) if !open && *left.sort() == Sort::Real => self.at_target(p),
            (Op::Lt | Op::Le | Op::Gt | Op::Ge, [left, right]) => {
                let (left, right) = self.cleared(left, right);
                let rises = matches!(op, Op::Lt | Op::Le);
                let op = [[Op::Ge, Op::Gt], [Op::Le, Op::Lt]][usize::from(rises)][usize::from(open)];
                self.value_limit(&left, rises != open)?.binary(op, &self.value_limit(&right, rises == open)?)
            }
            _ => return None,
        })
    }

    pub(super) fn set_limit(&self, set: &Term, open: bool) -> Option<Term> {
        let (inner, element) = self.element_of(set)?;
        Some(Term::lambda(&element, &inner.limit(&set.apply(&element.term()), open)?))
    }

    pub(super) fn element_of(&self, set: &Term) -> Option<(Approach, Var)> {
        let like = set.parameter(0)?;
        Some(self.with_variable(&like.name, &like.sort))
    }

    pub(super) fn in_event(&self) -> Approach {
        self.reading(if self.reading == Reading::Literal { Reading::Literal } else { Reading::Cleared })
    }

    /// The two sides of a comparison, as this approach reads them.
    pub(super) fn cleared(&self, left: &Term, right: &Term) -> (Term, Term) {
        let quotient =
            |side| sides(side, Op::Div).filter(|(_, by)| self.reading == Reading::Cleared && self.mentions(by));
        match (quotient(left), quotient(right)) {
            (Some((above, below)), _) => (above.clone(), right * below),
            (_, Some((above, below))) => (left * below, above.clone()),
            _ => (left.clone(), right.clone()),
        }
    }

    /// The value at the target. A probability may jump there, so the `low` value is taken, or the high one.
    fn value_limit(&self, term: &Term, low: bool) -> Option<Term> {
        let mut pairs = vec![(self.variable.term(), self.target.clone())];
        for (probability, low) in self.probabilities(term, low) {
            let (distribution, event) = sides(&probability, Op::Prob)?;
            let limit = distribution.binary(Op::Prob, &self.in_event().set_limit(event, low)?);
            pairs.push((probability, self.at_target(&limit)));
        }
        Some(term.replace(&pairs))
    }

    /// The probabilities that move, each with the direction that makes `term` low. Factors are taken to be positive.
    pub(super) fn probabilities(&self, term: &Term, low: bool) -> Vec<(Term, bool)> {
        match term.as_op() {
            _ if !term.has_op(Op::Prob) || !self.mentions(term) => Vec::new(),
            Some((Op::Prob, _)) => vec![(term.clone(), low)],
            Some((Op::Guard | Op::Given, [_, inner])) => self.probabilities(inner, low),
            Some((op, parts)) if !op.is_binder() => {
                let flips = |at| op == Op::Neg || (op, at) == (Op::Div, 1);
                parts.iter().enumerate().flat_map(|(at, part)| self.probabilities(part, low != flips(at))).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Unfolds the calls that hide an inequality in `variable`, since it may weaken. Gives the written result, and the
/// equation between the plain forms.
pub fn unfold_events(written: &Term, variable: &Var, fresh_id: u32) -> Option<(Term, Theorem)> {
    let result = unfold_written(written, variable, fresh_id);
    let (mut equation, wanted) = (Theorem::reflexivity(&plain(written)).ok()?, plain(&result));
    loop {
        let (_, current) = sides(equation.conclusion(), Op::Eq)?;
        if *current == wanted {
            return Some((result, equation));
        }
        let mut visit = |term: &Term| match hides_event(term, variable).then(|| Theorem::unfold(term)) {
            Some(Ok(unfolding)) => Visit::Replace(unfolding),
            _ => Visit::Descend,
        };
        equation = transitivity(&equation, &rewrite(current, fresh_id, &mut visit)?)?;
    }
}

fn unfold_written(term: &Term, variable: &Var, fresh_id: u32) -> Term {
    if !term.has_var(variable) {
        return term.clone();
    }
    let (head, arguments) = term.spine();
    if let Node::Const(definition, sorts) = head.node()
        && let Some(body) = definition.written().filter(|_| hides_event(term, variable))
    {
        let function = definition.parameters().iter().rfold(body.clone(), |body, var| Term::lambda(var, &body));
        let sorts: Vec<_> = definition.sort_vars().iter().cloned().zip(sorts.iter().cloned()).collect();
        return unfold_written(&function.instantiate_sorts(&sorts).apply_all(arguments), variable, fresh_id);
    }
    term.map(fresh_id, |part| unfold_written(part, variable, fresh_id))
}

fn hides_event(call: &Term, variable: &Var) -> bool {
    let mut result = call.sort();
    while let Some((_, to)) = result.as_fun() {
        result = to;
    }
    call.head_definition().is_some()
        && call.has_var(variable)
        && (*result == Sort::Prop || has_probability(call.spine().0))
}

fn has_probability(term: &Term) -> bool {
    let mut found = term.has_op(Op::Prob);
    term.visit(|part| {
        if let Node::Const(definition, _) = part.node() {
            found = found || definition.written().is_some_and(has_probability);
        }
        !found && part.has_definition()
    });
    found
}
