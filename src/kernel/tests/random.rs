//! Seeded random terms: whatever the arithmetic rules say about one must hold at a point.

use super::*;
use crate::kernel::{Bounds, Derivative, Op, Sort};
use crate::number::Rational;
use crate::sample::{Point, estimate, to_float, truth};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

fn variable(id: u32) -> Var {
    Var::new(id, ["x", "y", "z"][id as usize], Sort::Real)
}

fn numbers() -> impl Strategy<Value = Rational> {
    (-4i64..=4, prop_oneof![Just(1), Just(1), Just(2), Just(4)]).prop_map(|(top, bottom)| Rational::new(top, bottom))
}

fn terms() -> impl Strategy<Value = Term> {
    use Op::*;
    let leaf = prop_oneof![
        (0..3u32).prop_map(|id| variable(id).term()),
        (0..2u32).prop_map(|id| variable(id).term()),
        numbers().prop_map(Term::num)
    ];
    leaf.prop_recursive(4, 14, 2, |inner| {
        let unary = proptest::sample::select(vec![Neg, Sqrt, Exp, Log, Log2, Abs, Sin, Cos, Floor]);
        let binary = proptest::sample::select(vec![Add, Add, Mul, Mul, Div, Div, Pow, Min]);
        prop_oneof![
            1 => (unary, inner.clone()).prop_map(|(op, a)| a.unary(op)),
            3 => (binary, inner.clone(), inner.clone()).prop_map(|(op, a, b)| a.binary(op, &b)),
            1 => (inner, numbers()).prop_map(|(a, power)| a.binary(Pow, &Term::num(power))),
        ]
    })
}

/// Runs `check` on terms at points, and requires that it had something to check on a good share of them.
fn at_points(check: impl Fn(&Term, &Point, &[Rational], u8) -> Option<bool>) {
    let config = Config { cases: 4000, failure_persistence: None, ..Config::default() };
    let checked = std::cell::Cell::new(0);
    let inputs = (terms(), [numbers(), numbers(), numbers()], any::<u8>());
    let result = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha)).run(
        &inputs,
        |(term, values, noise)| {
            let point = (0..3)
                .fold(Point::default(), |point, id| point.with(variable(id).term(), to_float(&values[id as usize])));
            let verdict = check(&term, &point, &values, noise);
            checked.set(checked.get() + u32::from(verdict.is_some()));
            prop_assert_ne!(verdict, Some(false));
            Ok(())
        },
    );
    result.unwrap();
    assert!(checked.get() > 800, "only {} cases were decided", checked.get());
}

/// Tells true signs at a point, weakening or withholding some.
struct Truthful<'a>(&'a Point, u8);

impl Oracle for Truthful<'_> {
    fn normal(&self, term: &Term) -> Normal {
        Normal::of(term, self)
    }

    fn sign(&self, term: &Term) -> Option<Theorem> {
        let zero = Term::num(0);
        let answers =
            [zero.less(term), term.less(&zero), zero.at_most(term), term.at_most(&zero), term.equals(&zero).negated()];
        let skipped = (u32::from(self.1) + term.size()) % 12;
        let true_one = answers
            .iter()
            .skip(if skipped < 6 { 0 } else { skipped as usize - 6 })
            .find(|answer| truth(answer, self.0) == Some(true))?;
        Theorem::assume(true_one).ok()
    }
}

#[test]
fn a_normal_form_keeps_its_value() {
    at_points(|term, point, _, noise| {
        let normal = Truthful(point, noise).normal(term);
        let (monomial, number) = normal.product();
        let value = Some(estimate(term, point)).filter(|value| value.error < 1e-6)?;
        let forms = [normal.poly().term(), monomial.scaled_term(&number)].map(|form| estimate(&form, point));
        Some(forms.iter().all(|form| !form.value.is_nan() && form.minus(value).sign().unwrap_or(0) == 0))
    });
}

#[test]
fn a_range_contains_the_value() {
    fn bounds(term: &Term, values: &[Rational], noise: u8) -> Bounds {
        let own = Bounds::of(term, &mut |part| bounds(part, values, noise));
        let Some(var) = term.as_var() else {
            return own;
        };
        let end = |shift: u8, direction: i64| {
            Term::num(&values[var.id as usize] + Rational::new(direction * i64::from((noise >> shift) % 4), 2))
        };
        let facts = [end(0, -1).at_most(term), term.at_most(&end(2, 1))];
        facts.iter().fold(own, |bounds, fact| bounds.narrowed(&Theorem::assume(fact).unwrap()).unwrap())
    }
    at_points(|term, point, values, noise| {
        let range = bounds(term, values, noise).range().clone();
        let below = |a: &Term, b: &Term, strict| truth(&if strict { a.less(b) } else { a.at_most(b) }, point);
        let low = range.low.and_then(|end| below(&Term::num(end.value), term, end.strict));
        let high = range.high.and_then(|end| below(term, &Term::num(end.value), end.strict));
        low.or(high).map(|_| low != Some(false) && high != Some(false))
    });
}

#[test]
fn a_derivative_matches_a_difference_quotient() {
    at_points(|term, point, values, _| {
        let (x, step) = (variable(0), 1e-6);
        let derivative = Derivative::of(term, &x).ok().filter(|_| term.has_var(&x))?;
        let [before, after] = [-step, step].map(|shift| point.with(x.term(), to_float(&values[0]) + shift));
        let conditions = derivative.continuous_if.iter().chain(&derivative.smooth_if);
        conditions
            .flat_map(|condition| [&before, point, &after].map(|at| truth(condition, at)))
            .all(|holds| holds == Some(true))
            .then_some(())?;
        let slope = Some(estimate(&derivative.slope, point))
            .filter(|slope| slope.error < 1e-9 && slope.value.abs() < 1e3)?
            .value;
        let rise = Some(estimate(term, &after).minus(estimate(term, &before))).filter(|rise| rise.error < 1e-11)?.value;
        Some((rise / (2.0 * step) - slope).abs() < 1e-3 * (1.0 + slope.abs()))
    });
}
