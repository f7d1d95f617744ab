//! The operators and their sorts. Below, `A` is a set, `f` a function, `D` a distribution and `p` a proposition.

use super::Sort;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Op {
    /// Two or more summands; `a - b` is `Add(a, Neg(b))`.
    Add,
    Neg,
    /// Two or more factors.
    Mul,
    Div,
    Pow,
    Sqrt,
    Exp,
    Log,
    Log2,
    Abs,
    /// Exactly two arguments, as for `Max`.
    Min,
    Max,
    Floor,
    Ceil,
    Sin,
    Cos,
    Binom,
    Pi,
    Euler,
    Ind,
    /// `(p, a, b)`, at any sort.
    If,

    /// At any sort: on propositions it is `<=>`. `a != b` is `Not(Eq(a, b))`.
    Eq,
    Lt,
    Le,
    True,
    False,
    Not,
    /// Two or more parts, as for `Or`.
    And,
    Or,
    Implies,
    /// `(A)`: everything is in `A`. A filter is an implication in the body.
    Forall,
    /// `(A)`: something is in `A`. A filter is a conjunct of the body.
    Exists,

    /// The set of integers.
    Int,
    /// `(A)`
    Finite,
    /// `(A)`
    Card,
    /// `(A)`: some element of `A`, the same for equal sets.
    Choose,
    /// `(A, f)`, as for `Prod`, `Sup`, `Inf`, `Integral` and their convergence predicates.
    Sum,
    Prod,
    Sup,
    Inf,
    Integral,
    /// The sum converges absolutely.
    Summable,
    /// The integral converges absolutely.
    Integrable,
    /// `(D, f)`
    Expect,
    /// `(D, f)`: the expectation converges absolutely.
    HasMean,
    /// `(D, A)`
    Prob,
    /// `(D, m)`: functions that are independent draws from `D` on `1..m`, and a fixed value elsewhere.
    Sample,
    /// `(A)`: the uniform distribution on a finite non-empty set.
    Uniform,

    // The rest occur only in written terms: `plain` removes them.
    Gt,
    Ge,
    /// Two or more relations, as in `a < b < c`. Unlike `And`, all must be defined.
    Chain,
    /// The set of naturals, from 0.
    Nat,
    /// `(a, b)`: the integers from `a` to `b`.
    Range,
    /// `(a)`: the integers from `a` on.
    RangeFrom,
    /// `(a, b)`: the open interval.
    Between,
    /// `(a)`: the reals above `a`.
    Above,
    /// `(b)`: the reals below `b`.
    Below,
    /// `(p, t)`: `t`, undefined unless `p` holds. It puts a call's arguments in their sorts.
    Guard,
    /// `(p, t)`: `t`, which need be defined only if `p` holds. It is the domain of a function.
    Given,
    /// `(t)`: `t` is defined.
    Defined,
    /// `(p)`: `p`, which was written with O or Õ.
    Order,
}

impl Op {
    /// Whether `plain` removes this operator.
    pub fn is_written_only(self) -> bool {
        self >= Op::Gt
    }

    /// Whether the operator ranges over a set or a distribution.
    pub fn is_binder(self) -> bool {
        matches!(self, Op::Forall | Op::Exists) || (Op::Finite..=Op::Prob).contains(&self)
    }

    /// The sort of the result, or `None` if the arguments do not fit.
    pub(super) fn result(self, arguments: &[&Sort]) -> Option<Sort> {
        use Op::*;
        use Sort::{Prop, Real};
        let all = |sort: Sort| arguments.iter().all(|argument| **argument == sort);
        let real_valued = |from: Option<&Sort>, f: &Sort| from.is_some_and(|from| f.as_fun() == Some((from, &Real)));
        Some(match (self, arguments) {
            (Add | Mul, [_, _, ..]) if all(Real) => Real,
            (Div | Pow | Min | Max | Binom, [Real, Real]) => Real,
            (Neg | Sqrt | Exp | Log | Log2 | Abs | Floor | Ceil | Sin | Cos, [Real]) => Real,
            (Pi | Euler, []) | (Ind, [Prop]) => Real,
            (If, [Prop, a, b]) if a == b => (*a).clone(),
            (Eq, [a, b]) if a == b => Prop,
            (Lt | Le | Gt | Ge, [Real, Real]) => Prop,
            (True | False, []) | (Not | Order, [Prop]) | (Implies, [Prop, Prop]) => Prop,
            (And | Or | Chain, [_, _, ..]) if all(Prop) => Prop,
            (Forall | Exists | Finite, [set]) => set.as_set().map(|_| Prop)?,
            (Card, [set]) => set.as_set().map(|_| Real)?,
            (Choose, [set]) => set.as_set()?.clone(),
            (Uniform, [set]) => Sort::dist(set.as_set()?.clone()),
            (Sum | Prod | Sup | Inf, [set, f]) if real_valued(set.as_set(), f) => Real,
            (Summable, [set, f]) if real_valued(set.as_set(), f) => Prop,
            (Integral | Integrable, [set, f]) if set.as_set() == Some(&Real) && real_valued(Some(&Real), f) => {
                if self == Integral { Real } else { Prop }
            }
            (Expect, [dist, f]) if real_valued(dist.as_dist(), f) => Real,
            (HasMean, [dist, f]) if real_valued(dist.as_dist(), f) => Prop,
            (Prob, [dist, set]) if dist.as_dist()? == set.as_set()? => Real,
            (Sample, [dist, Real]) => Sort::dist(Sort::fun(Real, dist.as_dist()?.clone())),
            (Int | Nat, []) | (Range | Between, [Real, Real]) => Sort::set(Real),
            (RangeFrom | Above | Below, [Real]) => Sort::set(Real),
            (Guard | Given, [Prop, sort]) => (*sort).clone(),
            (Defined, [_]) => Prop,
            _ => return None,
        })
    }
}
