//! Values for unknowns, and one-off evaluation at them.

use std::sync::Arc;

use super::Estimate;
use crate::kernel::{Node, Op, Sort, Term, plain};

/// Larger terms, which can only come from sharing, are not walked.
pub(super) const MAX_SIZE: u32 = 50_000;

/// A value for each of some unknowns. Cloning is cheap.
#[derive(Clone, Debug, Default)]
pub struct Point(pub(super) Arc<Vec<(Term, Estimate)>>);

impl Point {
    pub fn get(&self, unknown: &Term) -> Option<f64> {
        self.entry(unknown).map(|estimate| estimate.value)
    }

    /// The same point with one value set.
    pub fn with(&self, unknown: Term, value: f64) -> Point {
        let others = self.0.iter().filter(|(known, _)| *known != unknown).cloned();
        Point(Arc::new(others.chain([(unknown.clone(), Estimate::exact(value))]).collect()))
    }

    /// The unknowns and their values.
    pub fn values(&self) -> impl Iterator<Item = (&Term, f64)> {
        self.0.iter().map(|(unknown, estimate)| (unknown, estimate.value))
    }

    pub(super) fn entry(&self, unknown: &Term) -> Option<Estimate> {
        self.0.iter().find(|(known, _)| known == unknown).map(|(_, estimate)| *estimate)
    }

    fn real(&self, term: &Term) -> Estimate {
        let unused = Estimate::exact(0.0);
        match term.node() {
            Node::Num(number) => Estimate::of(number),
            Node::Op(Op::Ind, test) => {
                self.holds(&test[0]).map_or(Estimate { value: 0.5, error: 0.5 }, |yes| Estimate::exact(yes.into()))
            }
            Node::Op(Op::If, parts) => {
                self.holds(&parts[0]).map_or(Estimate::UNSURE, |yes| self.real(&parts[if yes { 1 } else { 2 }]))
            }
            Node::Op(op, arguments) if op.is_arithmetic() => match arguments.as_slice() {
                [] => Estimate::apply(*op, unused, unused),
                [only] => Estimate::apply(*op, self.real(only), unused),
                [first, rest @ ..] => {
                    rest.iter().fold(self.real(first), |so_far, next| Estimate::apply(*op, so_far, self.real(next)))
                }
            },
            _ => self.entry(term).unwrap_or(Estimate::UNDEFINED),
        }
    }

    fn holds(&self, term: &Term) -> Option<bool> {
        let order = |a, b| self.real(a).minus(self.real(b)).sign();
        if let Some(element) = term.as_in_int() {
            let element = self.real(element);
            return Some(element.minus(Estimate::exact(element.value.round())).sign()? == 0);
        }
        match term.as_op() {
            Some((op @ (Op::True | Op::False), _)) => Some(op == Op::True),
            Some((Op::Lt, [a, b])) => Some(order(a, b)? < 0),
            Some((Op::Le, [a, b])) => Some(order(a, b)? <= 0),
            Some((Op::Eq, [a, b])) if *a.sort() == Sort::Real => Some(order(a, b)? == 0),
            Some((Op::Eq, [a, b])) if *a.sort() == Sort::Prop => Some(self.holds(a)? == self.holds(b)?),
            Some((Op::Not, [inner])) => self.holds(inner).map(|yes| !yes),
            Some((Op::If, [test, a, b])) => self.holds(if self.holds(test)? { a } else { b }),
            Some((Op::Implies, [a, b])) => settled_by(true, [self.holds(a).map(|yes| !yes), self.holds(b)]),
            Some((op @ (Op::And | Op::Or), parts)) => settled_by(op == Op::Or, parts.iter().map(|p| self.holds(p))),
            _ => self.get(term).map(|value| value > 0.0),
        }
    }
}

/// A disjunction if `decisive` is true, and a conjunction otherwise.
fn settled_by(decisive: bool, parts: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(!decisive);
    for part in parts {
        match part {
            Some(value) if value == decisive => return part,
            Some(_) => {}
            None => result = None,
        }
    }
    result
}

/// The value of a real term.
pub fn estimate(term: &Term, point: &Point) -> Estimate {
    if term.size() > MAX_SIZE { Estimate::UNSURE } else { point.real(&plain(term)) }
}

/// The value of a proposition. `None` if it is undefined, or if rounding could have changed it.
pub fn truth(proposition: &Term, point: &Point) -> Option<bool> {
    if proposition.size() > MAX_SIZE { None } else { point.holds(&plain(proposition)) }
}
