//! Gives calls and binders that can be shown equal one form.

use super::Place;
use crate::kernel::{Node, Normal, Op, Oracle, Sort, Term, Theorem};
use crate::prove::derived::{Visit, children, congruence_of_children, rewrite, transitivity};
use crate::prove::rule::Named;
use crate::prove::scalar::Strength;

/// A new atom is compared with no more than this many that are like it.
const MOST_COMPARED: usize = 6;

/// Knows no sign.
struct Unsigned;

impl Oracle for Unsigned {
    fn normal(&self, term: &Term) -> Normal {
        Normal::of(term, self)
    }

    fn sign(&self, _: &Term) -> Option<Theorem> {
        None
    }
}

pub fn normal(term: &Term) -> Normal {
    Normal::of(term, &Unsigned)
}

/// An equal plain term with its short sums in normal form, so that `x(t + 1 - 1)` is `x(t)`.
pub fn tidied(term: &Term) -> Term {
    fn within(term: &Term, is_argument: bool, fresh_id: u32) -> Term {
        let is_call = matches!(term.node(), Node::App(..));
        let term = term.map(fresh_id, |part| within(part, is_call, fresh_id));
        if is_argument && term.is(Op::Add) && term.size() < 12 { normal(&term).poly().term() } else { term }
    }
    within(term, true, term.fresh_id())
}

pub fn is_binder(term: &Term) -> bool {
    matches!(term.as_op(), Some((Op::Sum | Op::Prod | Op::Sup | Op::Inf | Op::Expect | Op::Prob, _)))
}

pub fn has_binder(term: &Term) -> bool {
    [Op::Sum, Op::Prod, Op::Sup, Op::Inf, Op::Expect, Op::Prob].into_iter().any(|op| term.has_op(op))
}

/// The binders that arithmetic sees in a term.
pub fn binders(term: &Term, found: &mut Vec<Term>) {
    match term.as_op() {
        _ if is_binder(term) => found.extend((!found.contains(term)).then(|| term.clone())),
        Some((op, parts)) if !op.is_binder() && has_binder(term) => parts.iter().for_each(|part| binders(part, found)),
        _ => {}
    }
}

/// The functions in a term. Two atoms that are compared have much the same.
fn heads(term: &Term) -> Vec<u32> {
    term.vars().iter().filter(|var| var.sort != Sort::Real).map(|var| var.id).collect()
}

pub fn are_alike(a: &Term, b: &Term) -> bool {
    match (a.as_op(), b.as_op()) {
        (Some((first, _)), Some((second, _))) => {
            let (own, other) = (heads(a), heads(b));
            first == second && (own.is_empty() || other.is_empty() || own.iter().any(|head| other.contains(head)))
        }
        (None, None) => a.spine().0 == b.spine().0 && a.spine().1.len() == b.spine().1.len(),
        _ => false,
    }
}

impl Place {
    /// The equation of a term with its canonical form, unless it is canonical.
    pub(super) fn canonical(&mut self, term: &Term) -> Option<Theorem> {
        rewrite(term, self.fresh_id, &mut |part| {
            let is_call = matches!(part.node(), Node::App(..))
                && part.as_in_int().is_none()
                && matches!(part.sort(), Sort::Real | Sort::Prop);
            match part.as_op() {
                _ if is_call || is_binder(part) => self.form(part).map_or(Visit::Keep, Visit::Replace),
                Some((op, _)) if op.is_binder() => Visit::Keep,
                _ if matches!(part.node(), Node::Lambda(_)) => Visit::Keep,
                _ => Visit::Descend,
            }
        })
    }

    fn form(&mut self, atom: &Term) -> Option<Theorem> {
        if let Some(known) = self.forms.get(atom) {
            return known.clone();
        }
        self.forms.insert(atom.clone(), None);
        let split = self.is_linear.then(|| self.split(atom)).flatten();
        let form = match split {
            Some(split) => Some(self.with_canonical_side(split)),
            None => self.representative(atom),
        };
        self.forms.insert(atom.clone(), form.clone());
        form
    }

    /// From `a = b`: `a` equals the canonical form of `b`.
    pub(super) fn with_canonical_side(&mut self, equation: Theorem) -> Theorem {
        let rest = equation.conclusion().arguments(Op::Eq).and_then(|sides| self.canonical(&sides[1]));
        rest.and_then(|rest| transitivity(&equation, &rest)).unwrap_or(equation)
    }

    /// The equation of an atom with a canonical one. If there is none, it becomes canonical itself.
    pub(super) fn representative(&mut self, atom: &Term) -> Option<Theorem> {
        let alike = self.atoms.iter().rev().filter(|known| are_alike(atom, known)).take(MOST_COMPARED);
        let alike: Vec<Term> = alike.cloned().collect();
        let found = alike.iter().find_map(|known| {
            if is_binder(atom) { self.equal_binders(atom, known) } else { self.equal_calls(atom, known) }
        });
        if found.is_none() {
            self.atoms.push(atom.clone());
        }
        found
    }

    /// Two calls of one function are equal if their arguments are.
    pub(super) fn equal_calls(&mut self, a: &Term, b: &Term) -> Option<Theorem> {
        if !are_alike(a, b) || self.depth >= super::DEEPEST {
            return None;
        }
        self.depth += 1;
        let mut equation = |(from, to): (&Term, &Term)| match from == to {
            true => Some(None),
            false if from.as_num().is_some() && to.as_num().is_some() => None,
            false => self
                .show(&from.equals(to), if from.size() + to.size() < 10 { Strength::Light } else { Strength::Full })
                .map(Some),
        };
        let equations: Option<Vec<Option<Theorem>>> = children(a).iter().zip(&children(b)).map(&mut equation).collect();
        self.depth -= 1;
        congruence_of_children(a, &equations?)
    }

    pub(super) fn equal_binders(&mut self, a: &Term, b: &Term) -> Option<Theorem> {
        let (Some((op, [set, f])), Some((_, [other_set, g]))) = (a.as_op(), b.as_op()) else { return None };
        if set != other_set {
            let Some(sets) = self.show(&set.equals(other_set), Strength::Light) else {
                self.relate_ends(a, b);
                return self.swapped(a, b);
            };
            let moved = congruence_of_children(a, &[Some(sets)])?;
            return if f == g {
                Some(moved)
            } else {
                transitivity(&moved, &self.equal_binders(&other_set.binary(op, f), b)?)
            };
        }
        if matches!(op, Op::Expect | Op::Prob) {
            return congruence_of_children(a, &[None, Some(self.show(&f.equals(g), Strength::Full)?)]);
        }
        let pointwise = self.pointwise(op, set, f, g, Op::Eq)?;
        let lemma = match op {
            Op::Sum => Named::SumCongruence,
            Op::Prod => Named::ProductCongruence,
            Op::Sup => Named::SupCongruence,
            _ => Named::InfCongruence,
        };
        self.apply(lemma, &[("A", set), ("f", f), ("g", g)], &[pointwise])
    }

    /// That two functions are related wherever a binder looks at them.
    pub(super) fn pointwise(&self, op: Op, set: &Term, f: &Term, g: &Term, relation: Op) -> Option<Theorem> {
        let guard = (!matches!(op, Op::Expect | Op::Prob)).then_some(set);
        let both = Term::lambda(&f.parameter(self.fresh_id)?, &self.related(f, g, relation)?);
        let (mut place, var) = self.opening(&both, guard)?;
        let budget = &self.blank.budget;
        let proof = budget.within(budget.left() / 2, || place.show(&both.apply(&var.term()), Strength::Full))?;
        let guarded = guard.map_or(Ok(proof.clone()), |set| proof.discharge(&set.apply(&var.term())));
        guarded.ok()?.generalise(&var).ok()
    }

    fn related(&self, f: &Term, g: &Term, relation: Op) -> Option<Term> {
        let var = f.parameter(self.fresh_id)?.term();
        Term::try_op(relation, vec![f.apply(&var), g.apply(&var)]).ok()
    }
}
