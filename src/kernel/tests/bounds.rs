use super::*;
use crate::kernel::{Bounds, Refusal};

fn bounds(term: &Term, facts: &[Theorem]) -> Bounds {
    let own = Bounds::of(term, &mut |part| bounds(part, facts));
    facts.iter().fold(own, |bounds, fact| bounds.narrowed(fact).unwrap_or(bounds))
}

fn follows(facts: &[&str], term: &str, relation: &str) -> Result<Theorem, Refusal> {
    let facts: Vec<Theorem> = facts.iter().map(|text| fact(text)).collect();
    bounds(&real(term), &facts).conclude(&prop(&format!("({term}) {relation}")))
}

#[test]
fn a_range_gives_its_ends_and_nothing_tighter() {
    let table: [(&[&str], _, _, _); 17] = [
        (&[], "x^2", ">= 0", "> 0"),
        (&[], "exp(x)", "> 0", ">= 0.001"),
        (&[], "abs(x)", ">= 0", "> 0"),
        (&[], "sin(x)", "<= 1", "< 1"),
        (&[], "ind(p)", "<= 1", "> 0"),
        (&[], "if p then 1 else 3", ">= 1", ">= 2"),
        (&[], "pi + e", "> 5.8598", "> 5.8599"),
        (&[], "log2(8)", "> 2.999", "> 3"),
        (&["0 <= x", "x < 2"], "1 - x", "> -1", "< 1"),
        (&["1 <= x", "y <= -2"], "x*y", "<= -2", "< -2"),
        (&["2 <= x"], "1/x", "<= 0.5", "< 0.5"),
        (&["4 < x"], "sqrt(x)", "> 2", "> 2.001"),
        (&["1 <= x"], "log(x)", ">= 0", "> 0"),
        (&["x <= 1"], "min(x, y)", "<= 1", ">= 0"),
        (&["1 <= x"], "max(x, y)", ">= 1", "<= 5"),
        (&["0.5 <= x"], "ceil(x) + floor(x)", ">= 1", ">= 2"),
        (&["x = 3"], "x", "= 3", "= 2"),
    ];
    for (facts, term, holds, fails) in table {
        assert_eq!(follows(facts, term, holds).unwrap().hypotheses().len(), facts.len(), "{term} {holds}");
        assert_eq!(follows(facts, term, fails).err(), Some(Refusal::Arithmetic), "{term} {fails}");
    }
}

#[test]
fn a_value_outside_the_domain_is_unbounded() {
    let table: [(&[&str], _); 6] = [
        (&[], "sqrt(x)"),
        (&["0 <= x"], "1/x"),
        (&[], "0/x"),
        (&["0 <= x", "x <= 1"], "-log(x)"),
        (&["0 <= x"], "x^y"),
        (&[], "x^(1/2)"),
    ];
    for (facts, term) in table {
        assert_eq!(follows(facts, term, ">= 0").err(), Some(Refusal::Arithmetic), "{term}");
    }
}

#[test]
fn bounds_are_about_one_term() {
    let square = bounds(&real("x^2"), &[]);
    assert_eq!(square.conclude(&prop("0 <= y")).err(), Some(Refusal::Mismatch));
    assert_eq!(square.narrowed(&fact("y <= 1")).err(), Some(Refusal::Mismatch));
    assert_eq!(square.narrowed(&fact("x^2 <= y")).err(), Some(Refusal::Mismatch));
    assert!(Bounds::of(&real("x + y"), &mut |_| square.clone()).conclude(&prop("0 <= x + y")).is_err());
    assert_theorem(&square.narrowed(&fact("x^2 < 0")).unwrap().absurd().unwrap(), &["x^2 < 0"], "false");
    assert_eq!(square.narrowed(&fact("x^2 <= 0")).unwrap().absurd().err(), Some(Refusal::Arithmetic));
}

#[test]
fn integers_are_closed_under_ring_operations_only() {
    let parts = [fact("x in int"), fact("y in int")];
    assert_theorem(&Theorem::integer(&real("x*y"), &parts).unwrap(), &["x in int", "y in int"], "x*y in int");
    assert_theorem(&Theorem::integer(&real("-3"), &[]).unwrap(), &[], "-3 in int");
    assert_eq!(Theorem::integer(&Term::num(crate::number::Rational::new(1, 2)), &[]).err(), Some(Refusal::Arithmetic));
    assert_eq!(Theorem::integer(&real("x/y"), &parts).err(), Some(Refusal::Shape));
    assert_eq!(Theorem::integer(&real("x^y"), &parts).err(), Some(Refusal::Shape));
    assert_eq!(Theorem::integer(&real("x + z"), &parts).err(), Some(Refusal::Mismatch));
    assert_eq!(Theorem::integer(&real("x + y"), &parts[..1]).err(), Some(Refusal::Mismatch));
}
