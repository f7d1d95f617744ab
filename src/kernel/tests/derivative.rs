use super::*;
use crate::kernel::{Derivative, Refusal};

#[test]
fn slopes_come_with_their_conditions() {
    let table: [(_, _, &[&str], &[&str]); 11] = [
        ("a*x^3 - x + 1/y", "3*a*x^2 - 1", &[], &[]),
        ("exp(2*x)", "2*exp(2*x)", &[], &[]),
        ("sin(x)*cos(x)", "cos(x)^2 - sin(x)^2", &[], &[]),
        ("a/x", "-a/x^2", &["x != 0"], &[]),
        ("x^-2", "-2/x^3", &["x != 0"], &[]),
        ("log(x) + log2(x)", "1/x + 1/(x*log(2))", &["0 < x"], &[]),
        ("sqrt(x)", "1/(2*sqrt(x))", &["0 <= x"], &["0 < x"]),
        ("x^-0.5", "-x^-1.5/2", &["0 < x"], &[]),
        ("x^a", "a*x^(a - 1)", &["0 < x"], &[]),
        ("x^x", "x^x*(1 + log(x))", &["0 < x"], &[]),
        ("x^0", "0", &[], &[]),
    ];
    let oracle = Listed::new(&["0 < x"]);
    let props = |texts: &[&str]| texts.iter().map(|text| prop(text)).collect::<Vec<_>>();
    for (term, slope, continuous_if, smooth_if) in table {
        let derivative = Derivative::of(&real(term), &var("x")).unwrap();
        assert!(oracle.normal(&derivative.slope).equals(&oracle.normal(&real(slope))).is_ok(), "{term}");
        assert_eq!(
            (derivative.continuous_if, derivative.smooth_if),
            (props(continuous_if), props(smooth_if)),
            "{term}"
        );
    }
}

#[test]
fn corners_jumps_and_unknown_functions_have_no_derivative() {
    for term in [
        "abs(x)",
        "min(x, 1)",
        "floor(x)",
        "ind(x < 0)",
        "if x < 0 then 0 else 1",
        "f(x)",
        "sum[i in 1..x : 1]",
        "binom(x, 2)",
    ] {
        assert_eq!(Derivative::of(&real(term), &var("x")).err(), Some(Refusal::Shape), "{term}");
    }
}

#[test]
fn the_mean_value_theorem_asks_for_continuity_at_the_ends() {
    let theorem = Theorem::mean_value(&real("sqrt(x)"), &var("x"), &real("a"), &real("b")).unwrap();
    let premises =
        ["a < b", "forall[t in real : a <= t and t <= b => 0 <= t]", "forall[t in real : a < t and t < b => 0 < t]"];
    let existence = premises.iter().fold(theorem, |theorem, premise| theorem.modus_ponens(&fact(premise)).unwrap());
    let mean = existence.conclusion().as_op().unwrap().1[0].apply(&real("x"));
    let [above, below, equation] = mean.as_op().unwrap().1 else {
        panic!("{mean:?}");
    };
    assert_eq!((above, below), (&prop("a < x"), &prop("x < b")));
    let (oracle, sides) = (Listed::new(&["0 < x"]), equation.as_op().unwrap().1);
    assert_eq!(sides[0], real("sqrt(b) - sqrt(a)"));
    assert!(oracle.normal(&sides[1]).equals(&oracle.normal(&real("(b - a)/(2*sqrt(x))"))).is_ok());
}

#[test]
fn the_ends_are_free_of_the_variable() {
    let attempt = |a, b| Theorem::mean_value(&real("x^2"), &var("x"), &real(a), &real(b)).err();
    assert_eq!((attempt("x", "b"), attempt("a", "x + 1")), (Some(Refusal::FreeVariable), Some(Refusal::FreeVariable)));
}
