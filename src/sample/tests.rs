use super::{Point, Region, estimate, simplest_near, to_float, truth};
use crate::kernel::{Op, Sort, Term, Var};
use crate::number::Rational;

fn variables() -> [Term; 3] {
    [0, 1, 2].map(|id| Var::new(id, "x", Sort::Real).term())
}

fn num(value: i64) -> Term {
    Term::num(value)
}

#[test]
fn rounding_is_never_mistaken_for_a_sign() {
    let [x, ..] = variables();
    let at = |value| Point::default().with(x.clone(), value);
    let root = (&(&x * &x) + &num(1)).unary(Op::Sqrt);
    assert_eq!(truth(&x.less(&root), &at(3.0)), Some(true));
    assert_eq!(truth(&x.less(&root), &at(1e20)), None);
    assert_eq!(truth(&x.less(&(&x * &x)), &at(1.0)), Some(false));
    assert_eq!(truth(&num(0).less(&x.unary(Op::Exp)), &at(-1e4)), None);
    assert!(estimate(&x.unary(Op::Log), &at(0.0)).value.is_nan());
    assert!(estimate(&x, &Point::default()).value.is_nan());
}

#[test]
fn points_satisfy_the_facts_and_reach_their_boundary() {
    let [x, y, n] = variables();
    let ceiling = &y + &(&n * &x.unary(Op::Sqrt));
    let facts = [Term::op(Op::Nat, []).apply(&n), num(0).less(&x), num(0).at_most(&y), x.at_most(&ceiling)];
    let points = Region::new(&facts, &[]).points(24, &[]);
    assert_eq!(points.len(), 24);
    assert!(points.iter().all(|point| facts.iter().all(|fact| truth(fact, point) != Some(false))));
    let slack = |point: &Point| estimate(&(&ceiling / &x), point).value - 1.0;
    assert!(points.iter().any(|point| slack(point) < 1e-9));
    assert!(points.iter().any(|point| slack(point) > 0.5));
}

#[test]
fn equations_are_solved() {
    let [x, y, z] = variables();
    let total = &(&x * &x.unary(Op::Exp)) + &(&y * &y);
    let points = Region::new(&[total.equals(&num(5)), z.equals(&(&x * &y))], &[]).points(12, &[]);
    assert_eq!(points.len(), 12);
    for point in &points {
        assert!((estimate(&total, point).value - 5.0).abs() < 1e-9);
        assert_eq!(point.get(&z), Some(estimate(&(&x * &y), point).value));
    }
}

#[test]
fn good_starts_are_kept_and_contradictions_have_no_points() {
    let [x, y, _] = variables();
    let starts = [7.0, -7.0].map(|value| Point::default().with(x.clone(), value));
    let points = Region::new(&[num(0).less(&x)], std::slice::from_ref(&y)).points(2, &starts);
    assert_eq!(points[0].get(&x), Some(7.0));
    assert!(points[1].get(&x) > Some(0.0) && points[1].get(&y).is_some());
    assert!(Region::new(&[x.less(&y), y.less(&x)], &[]).points(5, &starts).is_empty());
}

#[test]
fn descent_slides_along_a_hypothesis_to_the_tight_point() {
    let [x, y, _] = variables();
    let region = Region::new(&[num(0).less(&x), num(0).less(&y), num(6).at_most(&(&x * &y))], &[]);
    let goal = num(12).at_most(&(&(&num(2) * &x) + &(&num(3) * &y)));
    let tightest = &region.tighten(&goal, &region.points(8, &[]), 4000)[0];
    assert!((tightest.get(&x).unwrap() - 3.0).abs() < 1e-2, "{tightest:?}");
}

#[test]
fn floats_become_simple_fractions() {
    assert_eq!(simplest_near(-0.333_333_4, 1e-5), Some(Rational::new(-1, 3)));
    assert_eq!(simplest_near(0.0, 0.0), Some(Rational::ZERO));
    assert_eq!(simplest_near(3e40, 1e-9), Rational::parse("3e40"));
    assert_eq!(simplest_near(f64::NAN, 1e-9), None);
    assert_eq!(to_float(&Rational::parse("1e-30").unwrap()), 1e-30);
}
