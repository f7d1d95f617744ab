//! Compares binders by their bodies.

use super::Place;
use super::atoms::{are_alike, binders, is_binder};
use super::linear::ends;
use crate::kernel::{Op, Term, Theorem};
use crate::prove::rule::Named;

/// A goal's binders are compared with no more than this many others in all.
const MOST_PAIRS: usize = 8;

impl Place {
    /// That each probability in a goal is between 0 and 1, and how small a binder can be over what is not negative.
    pub(super) fn bounds(&mut self, goal: &Term) -> Vec<Theorem> {
        let mut found = Vec::new();
        binders(goal, &mut found);
        found.iter().take(MOST_PAIRS).filter_map(|atom| self.bound(atom)).collect()
    }

    fn bound(&mut self, atom: &Term) -> Option<Theorem> {
        let (op, [set, f]) = atom.as_op()? else { return None };
        let values = [("A", set), ("D", set), ("f", f), ("p", f)];
        let zero = Term::lambda(&f.parameter(self.fresh_id)?, &Term::num(0));
        let name = match op {
            Op::Prob => return self.instance(Named::ProbabilityRange, &values, &[]),
            Op::Sum => Named::SumNonnegative,
            Op::Prod => Named::ProductNonnegative,
            Op::Sup => Named::SupNonnegative,
            Op::Inf => Named::InfNonnegative,
            _ => Named::ExpectationNonnegative,
        };
        let budget = self.blank.budget.clone();
        let pointwise = budget.within(budget.left() / 8, || self.pointwise(op, set, &zero, f, Op::Le))?;
        let known = [pointwise];
        let mut bounds = vec![self.apply(name, &values, &known)?];
        match op {
            Op::Sum => {
                let members = ends(set, self.fresh_id).into_iter().flat_map(|(first, last)| [first, last]);
                let member = |a: Term| self.apply(Named::MemberAtMostSum, &[("A", set), ("f", f), ("a", &a)], &known);
                bounds.extend(budget.within(budget.left() / 8, || members.filter_map(member).collect::<Vec<_>>()));
            }
            Op::Prod => {
                bounds.extend(budget.within(budget.left() / 8, || self.apply(Named::ProductAtLeastOne, &values, &[])))
            }
            _ => {}
        }
        Some(Theorem::conjoin(&bounds))
    }

    /// How the binders of an inequality compare with those on its other side, and with those of the facts.
    pub(super) fn comparisons(&mut self, goal: &Term) -> Vec<Theorem> {
        let Some((Op::Le | Op::Lt, [low, high])) = goal.as_op() else { return Vec::new() };
        let (mut lower, mut higher) = (Vec::new(), Vec::new());
        binders(low, &mut lower);
        binders(high, &mut higher);
        let changed =
            |own: &[Term], other: &[Term]| own.iter().filter(|atom| !other.contains(atom)).cloned().collect::<Vec<_>>();
        let known: Vec<Term> =
            self.atoms.iter().rev().filter(|atom| is_binder(atom) && !goal.contains(atom)).cloned().collect();
        let (lower, higher) = (changed(&lower, &higher), changed(&higher, &lower));
        let pairs = [(&lower, &higher), (&lower, &known), (&known, &higher)].into_iter();
        let pairs =
            pairs.flat_map(|(first, second)| first.iter().flat_map(move |a| second.iter().map(move |b| (a, b))));
        let pairs = pairs.filter(|(a, b)| are_alike(a, b)).take(MOST_PAIRS);
        pairs.filter_map(|(a, b)| self.compared(a, b, Op::Le).or_else(|| self.compared(b, a, Op::Le))).collect()
    }

    /// `a <= b` or `a = b`, for two binders of one kind.
    pub(super) fn compared(&mut self, a: &Term, b: &Term, relation: Op) -> Option<Theorem> {
        let (Some((op, [set, f])), Some((_, [other, g]))) = (a.as_op(), b.as_op()) else { return None };
        if relation == Op::Eq {
            return self.equal_binders(a, b);
        }
        let values = [("A", set), ("D", set), ("B", other), ("f", f), ("g", g), ("p", f), ("q", g)];
        let budget = self.blank.budget.clone();
        let name = match op {
            Op::Sum if set != other => Named::SumOverSubset,
            Op::Sup => Named::SupMono,
            Op::Inf => Named::InfMono,
            _ if set != other => return None,
            Op::Sum => Named::SumMono,
            Op::Prod => Named::ProductMono,
            Op::Expect => Named::ExpectationMono,
            _ => Named::ProbabilityMono,
        };
        budget.within(budget.left() / 2, || self.apply(name, &values, &[]))
    }
}
