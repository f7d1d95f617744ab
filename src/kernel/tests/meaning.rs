use super::*;
use crate::kernel::defined;

#[test]
fn definedness_follows_the_text() {
    let cases = [
        ("x/2 + exp(x) + x^2 + 2^x = 0", "true"),
        ("0*(1/x) = 0", "x != 0"),
        ("1/0 = 0", "0 != 0"),
        ("sqrt(log(x)) = 0", "0 < x and 0 <= log(x)"),
        ("log2(x) = sqrt(-1)", "0 < x and 0 <= -1"),
        ("log(0) = 0", "0 < 0"),
        ("x^-2 = 1", "x != 0"),
        ("x^(1/2) = y^(-1/3)", "0 <= x and 0 < y"),
        ("x^y = 1", "0 < x or 0 <= x and 0 <= y or y in int and (0 <= y or x != 0)"),
        ("0^y = 1", "0 < 0 or 0 <= 0 and 0 <= y or y in int and (0 <= y or 0 != 0)"),
        ("binom(x, 0.5) = 1", "x in int and 0 <= x and 0.5 in int"),
        ("p and 1/x = 0", "p => x != 0"),
        ("1/x = 0 and p", "x != 0"),
        ("p or q or 1/x = 0", "not p and not q => x != 0"),
        ("p => 1/x = 0", "p => x != 0"),
        ("p <=> 1/x = 0", "x != 0"),
        ("0 < x < 1/x", "x != 0"),
        ("(if p then 1/x else log(y)) = 0", "(p => x != 0) and (not p => 0 < y)"),
        ("ind(0 < x)*log(x) = 0", "0 < x"),
        ("forall[t in real, t < x : 1/t = 0]", "forall[t in real : t < x => t != 0]"),
        ("exists[t in real : 1/t = 1]", "forall[t in real : t != 0]"),
        ("sum[i in 1..x : 1/i] = 0", "forall[i in real : i in 1..x => i != 0]"),
        ("card(A) = prod[t in A : 1]", "finite(A)"),
        ("sup[t in A : f(t)] = 0", "exists[t in A : true] and exists[u in real : forall[t in A : f(t) <= u]]"),
        ("defined(1/x)", "true"),
    ];
    for (text, condition) in cases {
        let expected = prop(&condition.replace("exists[t in A : true]", "exists[t in real : t in A]"));
        assert_eq!(defined(&written(text)), expected, "{text}");
    }
}

#[test]
fn an_infimum_needs_a_lower_bound() {
    let expected = "exists[t in real : t in A] and exists[u in real : forall[t in A : u <= f(t)]]";
    assert_eq!(defined(&written("inf[t in A : f(t)] = 0")), prop(expected));
}

#[test]
fn series_integrals_and_expectations_must_converge() {
    use crate::kernel::Op;
    assert!(defined(&written("sum[i in 1..infinity : f(i)] = 0")).is(Op::Summable));
    assert!(defined(&written("sum[t in A : f(t)] = 0")).is(Op::Summable));
    assert!(defined(&written("integral[t in 0..1 : f(t)] = 0")).is(Op::Integrable));
    let mean = claim("lemma test for D : dist real show E[t ~ D : t] = 0");
    assert!(defined(&mean.conclusion).is(Op::HasMean));
}

#[test]
fn a_call_needs_its_argument_in_its_sort_and_its_body_defined() {
    let call = claim("def d(n : nat) = 1/n  lemma test for x : real show d(x) = 1");
    let condition = defined(&call.conclusion);
    let [whole, nonnegative, body] = condition.as_op().unwrap().1 else {
        panic!("{condition:?}");
    };
    let x = call.variables[0].term();
    assert_eq!((whole, nonnegative), (&x.in_int(), &Term::num(0).at_most(&x)));
    assert!(body.unfolded().unwrap().contains(&x.equals(&Term::num(0)).negated()));
}

#[test]
fn plain_terms_spell_out_ranges() {
    assert_eq!(prop("a > b >= c"), prop("b < a and c <= b"));
    assert_eq!(prop("x in nat"), prop("x in int and 0 <= x"));
    assert_eq!(prop("x in a..b"), prop("x in int and a <= x and x <= b"));
    assert_eq!(prop("defined(1/x)"), prop("x != 0"));
}
