//! Takes sums and expectations apart: each monomial of a body gets a binder of its own, without its constant factors.

use indexmap::IndexMap;

use super::Place;
use super::atoms::{binders, normal};
use crate::kernel::{Atom, Monomial, Normal, Op, Oracle, Poly, Term, Theorem, Var};
use crate::prove::derived::{children, congruence_of_children, conjuncts, sides, symmetry, transitivity};
use crate::prove::rule::Named;
use crate::prove::scalar::{Scope, Strength};

/// A body with more monomials than this stays whole.
const MOST_MONOMIALS: usize = 24;

/// Knows the signs that are evident.
struct Signs<'a>(&'a Scope);

impl Oracle for Signs<'_> {
    fn normal(&self, term: &Term) -> Normal {
        Normal::of(term, self)
    }

    fn sign(&self, term: &Term) -> Option<Theorem> {
        let zero = Term::num(0);
        [zero.less(term), zero.at_most(term), term.equals(&zero).negated()]
            .iter()
            .find_map(|sign| self.0.prove(sign, Strength::Light))
    }
}

/// Each part of a polynomial that mentions the variable, with the sum of what multiplies it.
fn parts(poly: &Poly, var: &Var) -> Vec<(Term, Term)> {
    let mut parts: IndexMap<Monomial, Poly> = IndexMap::new();
    for (monomial, coefficient) in poly.terms() {
        let varies = |atom: &Atom| atom.term().has_var(var);
        let factor = Poly::monomial(monomial.filter(|atom, _| !varies(atom)), coefficient.clone());
        let sum = parts.entry(monomial.filter(|atom, _| varies(atom))).or_insert_with(|| Poly::constant(0));
        *sum = sum.plus(&factor);
    }
    parts.iter().map(|(varying, factor)| (varying.term(), factor.term())).collect()
}

/// The ends of a range of integers.
pub fn ends(set: &Term, fresh_id: u32) -> Option<(Term, Term)> {
    let index = set.parameter(fresh_id)?.term();
    let [whole, low, high] = &conjuncts(&set.apply(&index))[..] else { return None };
    let ((first, above), (below, last)) = (sides(low, Op::Le)?, sides(high, Op::Le)?);
    (whole.as_in_int() == Some(&index) && *above == index && *below == index).then(|| (first.clone(), last.clone()))
}

impl Place {
    /// The equation of a sum or an expectation with its parts, unless it has only one.
    pub(super) fn split(&mut self, atom: &Term) -> Option<Theorem> {
        let (op @ (Op::Sum | Op::Expect), [set, f]) = atom.as_op()? else { return None };
        let guard = (op == Op::Sum).then_some(set);
        let (mut inner, var) = self.opening(f, guard)?;
        let (body, one) = (f.apply(&var.term()), Term::num(1));
        if body == one {
            return self.count(op, set);
        }
        if let Some([range, g]) = body.arguments(Op::Sum).filter(|parts| op == Op::Expect && !parts[0].has_var(&var)) {
            let index = g.parameter(var.id + 1)?;
            let turned = Term::lambda(&index, &Term::lambda(&var, &g.apply(&index.term())));
            return self.apply(Named::ExpectationOfSum, &[("D", set), ("A", range), ("f", &turned)], &[]);
        }
        let inside = inner.with_canonical_side(Theorem::reflexivity(&body).ok()?);
        let signs = Signs(&inner.scope);
        let form = Normal::of(sides(inside.conclusion(), Op::Eq)?.1, &signs);
        let parts = Some(parts(form.poly(), &var)).filter(|parts| parts.len() <= MOST_MONOMIALS)?;
        if matches!(&parts[..], [(varying, factor)] if *factor == one && *varying == body) {
            return None;
        }
        let function = |body: &Term| Term::lambda(&var, body);
        let mut rest = Term::num(0);
        let mut equation = match op {
            Op::Sum => self.apply(Named::SumZero, &[("A", set)], &[])?,
            _ => self.apply(Named::ExpectationConstant, &[("D", set), ("c", &rest)], &[])?,
        };
        for (varying, factor) in &parts {
            // A part that is the whole body in another form must not be taken apart for ever.
            let part = set.binary(op, &function(varying));
            if *varying != one && !(op == Op::Expect && varying.is(Op::Sum)) && part != *atom {
                self.settle(&part);
            }
            let name = if op == Op::Sum { Named::SumCombination } else { Named::ExpectationCombination };
            let values = [("A", set), ("D", set), ("f", &function(varying)), ("g", &function(&rest)), ("c", factor)];
            let step = self.apply(name, &values, &[])?;
            equation = transitivity(
                &step,
                &congruence_of_children(sides(step.conclusion(), Op::Eq)?.1, &[None, Some(equation)])?,
            )?;
            rest = &(factor * varying) + &rest;
        }
        let pointwise = transitivity(&inside, &form.equals(&Normal::of(&rest, &signs)).ok()?)?;
        let congruence = match guard {
            Some(set) => {
                let everywhere = pointwise.discharge(&set.apply(&var.term())).ok()?.generalise(&var).ok()?;
                self.apply(Named::SumCongruence, &[("A", set), ("f", f), ("g", &function(&rest))], &[everywhere])?
            }
            None => congruence_of_children(atom, &[None, Some(pointwise.extensionality(&var).ok()?)])?,
        };
        transitivity(&congruence, &equation)
    }

    /// Gives a binder over one monomial its form, with no further splitting.
    fn settle(&mut self, part: &Term) {
        if !self.forms.contains_key(part) {
            self.forms.insert(part.clone(), None);
            let form = self.representative(part);
            self.forms.insert(part.clone(), form);
        }
    }

    /// The sum or the mean of 1.
    fn count(&mut self, op: Op, set: &Term) -> Option<Theorem> {
        if op == Op::Expect {
            return self.apply(Named::ExpectationConstant, &[("D", set), ("c", &Term::num(1))], &[]);
        }
        let (first, last) = ends(set, self.fresh_id)?;
        let size = self.apply(Named::CardOfRange, &[("a", &first), ("b", &last)], &[])?;
        transitivity(&symmetry(&self.apply(Named::CardIsSum, &[("A", set)], &[])?)?, &size)
    }

    /// Adds the relation between two sums or products of the same terms, if one has one more at an end.
    pub(super) fn relate_ends(&mut self, a: &Term, b: &Term) -> Option<()> {
        let (Some((op @ (Op::Sum | Op::Prod), [set, f])), Some((_, [other, g]))) = (a.as_op(), b.as_op()) else {
            return None;
        };
        let ((first, last), (other_first, other_last)) = (ends(set, self.fresh_id)?, ends(other, self.fresh_id)?);
        let gap = |a: &Term, b: &Term| normal(&(a - b)).poly().as_constant()?.to_i64();
        let (name, is_longer) = match (op, gap(&first, &other_first).filter(|_| f == g)?, gap(&last, &other_last)?) {
            (Op::Sum, 0, more @ (1 | -1)) => (Named::SumLast, more == 1),
            (Op::Prod, 0, more @ (1 | -1)) => (Named::ProductLast, more == 1),
            (Op::Sum, later @ (1 | -1), 0) => (Named::SumFirst, later == -1),
            _ => return None,
        };
        let (shorter, (first, last)) = if is_longer { (b, (first, last)) } else { (a, (other_first, other_last)) };
        let peeled = self.apply(name, &[("a", &first), ("b", &last), ("f", f)], &[])?;
        let parts = sides(peeled.conclusion(), Op::Eq)?.1;
        let (at, rest) = children(parts).into_iter().enumerate().nth(usize::from(name == Named::SumFirst))?;
        let sets = self.show(&rest.as_op()?.1[0].equals(&shorter.as_op()?.1[0]), Strength::Light)?;
        let mut equations = [self.canonical(&children(parts)[1 - at]), congruence_of_children(&rest, &[Some(sets)])];
        equations.rotate_left(1 - at);
        self.scope = self.scope.with(&transitivity(&peeled, &congruence_of_children(parts, &equations)?)?);
        Some(())
    }

    /// A double sum as one in the other order.
    pub(super) fn swapped(&mut self, sum: &Term, known: &Term) -> Option<Theorem> {
        let ([set, f], [other, _]) = (sum.arguments(Op::Sum)?, known.arguments(Op::Sum)?) else { return None };
        let outer = f.parameter(self.fresh_id)?;
        let body = f.apply(&outer.term());
        let [_, g] = body.arguments(Op::Sum).filter(|inner| inner[0] == *other)? else { return None };
        let swap = self.apply(Named::SumSwap, &[("A", set), ("B", other), ("f", &Term::lambda(&outer, g))], &[])?;
        let turned = sides(swap.conclusion(), Op::Eq)?.1;
        if turned == known { Some(swap) } else { transitivity(&swap, &self.equal_binders(turned, known)?) }
    }

    /// For each set, what the bodies show of all that the goal sums over it.
    pub(super) fn gathered(&mut self, goal: &Term) -> Vec<Theorem> {
        let Some((relation @ (Op::Eq | Op::Le | Op::Lt), [low, high])) = goal.as_op() else { return Vec::new() };
        let (difference, mut found) = (Normal::of(&(high - low), &Signs(&self.scope)), Vec::new());
        binders(goal, &mut found);
        let mut ranges: Vec<(Op, &Term)> =
            found.iter().filter_map(|atom| atom.as_op().map(|(op, parts)| (op, &parts[0]))).collect();
        ranges.retain(|(op, _)| matches!(op, Op::Sum | Op::Expect));
        ranges.sort();
        ranges.dedup();
        let relation = if relation == Op::Eq { Op::Eq } else { Op::Le };
        let choices = ranges.into_iter().flat_map(|range| [(range, false), (range, true)]);
        choices
            .filter_map(|((op, set), has_rest)| self.gather(difference.poly(), (op, set), relation, has_rest))
            .collect()
    }

    /// With `has_rest`, the terms outside the binders are spread over the set too.
    fn gather(&mut self, difference: &Poly, (op, set): (Op, &Term), relation: Op, has_rest: bool) -> Option<Theorem> {
        let var = Var::new(self.fresh_id, "i", crate::kernel::Sort::Real);
        let (mut bodies, mut rest) = (Vec::new(), Vec::new());
        for (monomial, coefficient) in difference.terms() {
            let is_over_set = |(atom, power): &&(Atom, _)| {
                atom.term().arguments(op).is_some_and(|it| it[0] == *set) && crate::number::Rational::is_one(power)
            };
            match monomial.factors().iter().find(is_over_set) {
                Some((atom, _)) => {
                    let factor = monomial.filter(|other, _| other != atom).scaled_term(coefficient);
                    bodies.push(&factor * &atom.term().arguments(op)?[1].apply(&var.term()));
                }
                None => rest.push(monomial.scaled_term(coefficient)),
            }
        }
        if bodies.is_empty() || has_rest && rest.is_empty() {
            return None;
        }
        if has_rest {
            let size = |(first, last): (Term, Term)| &(&last - &first) + &Term::num(1);
            let size = if op == Op::Sum { size(ends(set, self.fresh_id)?) } else { Term::num(1) };
            bodies.push(&Term::join(Op::Add, rest) / &size);
        }
        let (zero, f) = (Term::lambda(&var, &Term::num(0)), Term::lambda(&var, &Term::join(Op::Add, bodies)));
        let fact = self.compared(&set.binary(op, &zero), &set.binary(op, &f), relation)?;
        crate::prove::derived::forwards(&self.canonical(fact.conclusion())?, &fact)
    }
}
