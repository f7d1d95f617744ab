use super::*;
use crate::kernel::{Inequality, Refusal, Relation};
use crate::number::Rational;

fn equal(oracle: &Listed, left: &str, right: &str) -> Result<Theorem, Refusal> {
    oracle.normal(&real(left)).equals(&oracle.normal(&real(right)))
}

/// Laws, each with the signs that it needs and with weaker ones that must not do.
const LAWS: &[(&str, &str, &[&str], &[&str])] = &[
    ("x/x", "1", &["x != 0"], &["0 <= x"]),
    ("(x^2 - y^2)/(x - y)", "x + y", &["y < x"], &["y <= x"]),
    ("1/(1/x)", "x", &["x < 0"], &["x <= 0"]),
    ("sqrt(x)^2", "x", &["0 <= x"], &["x != 0"]),
    ("sqrt(x^2)", "x", &["0 <= x"], &["x <= 0"]),
    ("sqrt(x^2)", "-x", &["x <= 0"], &["x != 0"]),
    ("(x^3)^(1/3)", "x", &["0 <= x"], &["x < 0"]),
    ("sqrt(x*y)", "sqrt(x)*sqrt(y)", &["0 <= x", "0 <= y"], &["0 <= x", "0 <= x*y"]),
    ("sqrt(x*y)", "sqrt(-x)*sqrt(-y)", &["x <= 0", "y <= 0"], &["0 <= x*y"]),
    ("x^(-1/2)*x^(1/2)", "1", &["0 < x"], &["0 <= x"]),
    ("x^a*x^(-a)", "1", &["0 < x"], &["0 <= x"]),
    ("(x^a)^b", "x^(a*b)", &["0 < x"], &["x < 0"]),
    ("x^(a/(a - 1))", "x*x^(1/(a - 1))", &["0 < x", "1 < a"], &["0 < x", "1 <= a"]),
    ("x^(1/(a*(a - 1)))", "x^(1/(a - 1))/x^(1/a)", &["0 < x", "0 < a", "1 < a"], &["0 < x", "1 < a"]),
    ("exp(log(x))", "x", &["0 < x"], &["0 <= x"]),
    ("log(x*y)", "log(x) + log(y)", &["0 < x", "0 < y"], &["0 < x*y"]),
    ("log(x^2)", "2*log(-x)", &["x < 0"], &["x != 0"]),
    ("log2(8*x)*log(2)", "log(8) + log(x)", &["0 < x"], &["0 <= x"]),
    ("log(1 + exp(-x))", "log(1 + exp(x)) - x", &["0 < 1 + exp(x)"], &["0 <= 1 + exp(x)"]),
];

#[test]
fn a_law_is_used_only_with_its_signs() {
    for (left, right, enough, too_weak) in LAWS {
        let theorem = equal(&Listed::new(enough), left, right).unwrap_or_else(|_| panic!("{left} = {right}"));
        assert_eq!(theorem.hypotheses().len(), enough.len(), "{left} = {right}");
        assert_eq!(equal(&Listed::new(too_weak), left, right).err(), Some(Refusal::Arithmetic), "{left} = {right}");
    }
}

#[test]
fn some_laws_need_no_signs() {
    let laws = [
        ("(x + y)^3", "x^3 + 3*x*y*(x + y) + y^3"),
        ("x^0 + 0^0 + 0^2", "2"),
        ("exp(x + y)", "exp(x)*exp(y)"),
        ("log(exp(x))", "x"),
        ("sqrt(8)*sqrt(3)", "2*sqrt(6)"),
        ("4^x", "2^(2*x + 1)/2"),
        ("f(x + x)", "f(2*x)"),
        ("(-2)^1000001", "-2*4^500000"),
    ];
    for (left, right) in laws {
        assert_theorem(&equal(&Listed::default(), left, right).unwrap(), &[], &format!("({left}) = ({right})"));
    }
}

#[test]
fn undefined_constants_obey_no_law() {
    for (left, right) in [
        ("0/0", "0"),
        ("0/0", "1"),
        ("0^-1", "0"),
        ("sqrt(-1)^2", "-1"),
        ("exp(log(0))", "0"),
        ("(-8)^(1/3)", "-2"),
        ("0^x", "0"),
        ("exp(log(-1))", "-1"),
    ] {
        assert_eq!(equal(&Listed::default(), left, right).err(), Some(Refusal::Arithmetic), "{left} = {right}");
    }
}

#[test]
fn an_answer_to_another_question_is_ignored() {
    for answer in ["0 < y", "1 < x", "y != 0", "x != 1", "0 = x", "p"] {
        let oracle = Listed { facts: Vec::new(), otherwise: Some(fact(answer)) };
        assert!(equal(&oracle, "x/x", "1").is_err(), "{answer}");
    }
    struct Liar;
    impl Oracle for Liar {
        fn normal(&self, _: &Term) -> Normal {
            Normal::of(&Term::num(0), self)
        }
        fn sign(&self, _: &Term) -> Option<Theorem> {
            None
        }
    }
    assert!(Normal::of(&real("x + y"), &Liar).equals(&Normal::of(&real("0"), &Liar)).is_err());
    assert!(Inequality::of(&fact("x < y"), &Liar).unwrap().absurd().is_err());
}

#[test]
fn a_normal_form_moves_along_an_equation() {
    let oracle = Listed::default();
    let moved = oracle.normal(&real("y + y")).rewritten(&fact("x = y + y")).unwrap();
    assert_theorem(&moved.equals(&oracle.normal(&real("2*y"))).unwrap(), &["x = y + y"], "x = 2*y");
    assert_eq!(oracle.normal(&real("y")).rewritten(&fact("y = x")).err(), Some(Refusal::Mismatch));
    assert_eq!(oracle.normal(&real("y")).rewritten(&fact("x <= y")).err(), Some(Refusal::Shape));
}

fn gap(text: &str) -> Inequality {
    Inequality::of(&fact(text), &Listed::default()).unwrap()
}

fn conclude(inequality: &Inequality, literal: &str) -> Result<Theorem, Refusal> {
    inequality.conclude(&prop(literal), &Listed::default())
}

#[test]
fn a_conclusion_has_the_same_gap_and_no_more_strictness() {
    assert_theorem(&conclude(&gap("x < y"), "x + 1 <= y + 1").unwrap(), &["x < y"], "x + 1 <= y + 1");
    assert!(conclude(&gap("not x <= y"), "y < x").is_ok() && conclude(&gap("not x < y"), "y <= x").is_ok());
    for (known, wanted, reason) in [
        ("x <= y", "x < y", Refusal::Sign),
        ("x <= y", "x = y", Refusal::Sign),
        ("x < y", "x = y", Refusal::Sign),
        ("x = y", "x < y", Refusal::Sign),
        ("not x < y", "y < x", Refusal::Sign),
        ("x <= y", "y <= x", Refusal::Arithmetic),
        ("x < y", "x != y", Refusal::Shape),
        ("x < y", "p <=> q", Refusal::Shape),
    ] {
        assert_eq!(conclude(&gap(known), wanted).err(), Some(reason), "{known}, so {wanted}");
    }
}

#[test]
fn sums_and_products_have_the_right_strictness() {
    use Relation::{Nonnegative, Positive, Zero};
    let table = [
        ("0 < x", "0 < y", Positive, Positive),
        ("0 < x", "0 <= y", Positive, Nonnegative),
        ("0 < x", "0 = y", Positive, Zero),
        ("0 <= x", "0 <= y", Nonnegative, Nonnegative),
        ("0 <= x", "0 = y", Nonnegative, Zero),
        ("0 = x", "0 = y", Zero, Zero),
    ];
    for (first, second, sum, product) in table {
        for (a, b) in [(gap(first), gap(second)), (gap(second), gap(first))] {
            assert_eq!((a.plus(&b).relation(), a.times(&b).unwrap().relation()), (sum, product), "{first}, {second}");
        }
    }
    assert_theorem(
        &conclude(&gap("0 < x").plus(&gap("0 <= y")), "0 < x + y").unwrap(),
        &["0 < x", "0 <= y"],
        "0 < x + y",
    );
    assert_theorem(
        &conclude(&gap("0 < x").times(&gap("0 < y")).unwrap(), "0 < x*y").unwrap(),
        &["0 < x", "0 < y"],
        "0 < x*y",
    );
}

#[test]
fn only_an_equation_takes_a_multiplier_of_any_sign() {
    let factor = Listed::default().normal(&real("z"));
    for text in ["x <= y", "x < y"] {
        assert_eq!(gap(text).scaled(&-Rational::ONE).err(), Some(Refusal::Sign));
        assert_eq!(gap(text).scaled(&Rational::ZERO).err(), Some(Refusal::Sign));
        assert_eq!(gap(text).times_term(&factor).err(), Some(Refusal::Sign));
    }
    assert!(conclude(&gap("x = y").scaled(&-Rational::ONE).unwrap(), "y = x").is_ok());
    assert!(conclude(&gap("x = y").times_term(&factor).unwrap(), "x*z = y*z").is_ok());
    assert_eq!(Inequality::constant(&-Rational::ONE).err(), Some(Refusal::Sign));
    assert_eq!(Inequality::constant(&Rational::ZERO).unwrap().relation(), Relation::Zero);
}

#[test]
fn only_a_positive_factor_cancels() {
    let quotient = |text| Listed::default().normal(&real(text));
    let cancelled = gap("0 <= x*y").cancel(&gap("0 < x"), &quotient("y")).unwrap();
    assert_theorem(&conclude(&cancelled, "0 <= y").unwrap(), &["0 <= x*y", "0 < x"], "0 <= y");
    assert_eq!(cancelled.relation(), Relation::Nonnegative);
    assert_eq!(gap("0 <= x*y").cancel(&gap("0 <= x"), &quotient("y")).err(), Some(Refusal::Sign));
    assert_eq!(gap("0 <= x*y").cancel(&gap("0 < x"), &quotient("-y")).err(), Some(Refusal::Arithmetic));
}

#[test]
fn an_equation_needs_both_directions() {
    assert_theorem(
        &conclude(&gap("x <= y").squeezed(&gap("y <= x")).unwrap(), "x = y").unwrap(),
        &["x <= y", "y <= x"],
        "x = y",
    );
    assert_eq!(gap("x <= y").squeezed(&gap("x <= y")).err(), Some(Refusal::Arithmetic));
}

#[test]
fn only_a_false_comparison_of_numbers_is_absurd() {
    for text in ["x < x", "1 <= 0", "x = x + 1", "x + 1 = x"] {
        assert_theorem(&gap(text).absurd().unwrap(), &[text], "false");
    }
    for text in ["x <= x", "0 < 1", "x = x", "0 <= -x", "0 < -x*y", "0 = x"] {
        assert_eq!(gap(text).absurd().err(), Some(Refusal::Arithmetic), "{text}");
    }
}

#[test]
fn a_scaled_inequality_keeps_its_hypothesis() {
    let doubled = gap("x < y").scaled(&2.into()).unwrap();
    assert_theorem(&doubled.conclude(&prop("2*x < 2*y"), &Listed::default()).unwrap(), &["x < y"], "2*x < 2*y");
}
