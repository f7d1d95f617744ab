use super::*;
use crate::kernel::{Definition, Op, Refusal, Sort, Standing};

fn stated(text: &str) -> Claim {
    claim(&format!("lemma test {VARIABLES} {text}"))
}

#[test]
fn a_proof_must_answer_the_statement() {
    let claim = stated("assume x > 0 show x > 0");
    let theorem = claim.certify(&fact("0 < x"), "test", &"file".into()).unwrap();
    assert!(theorem.hypotheses().is_empty());
    assert_eq!(theorem.sources()[0].standing, Standing::Proved);
    assert_eq!(claim.certify(&fact("0 <= x"), "test", &"file".into()).err(), Some(Refusal::Mismatch));
    assert_eq!(
        stated("assume x >= 0 show x > 0").certify(&fact("0 < x"), "test", &"file".into()).err(),
        Some(Refusal::Hypothesis)
    );
}

#[test]
fn a_proof_must_show_definedness() {
    let total = Theorem::reflexivity(&real("1/x")).unwrap();
    assert_eq!(stated("show 1/x = 1/x").certify(&total, "test", &"file".into()).err(), Some(Refusal::Mismatch));
}

#[test]
fn a_statement_binds_all_its_variables() {
    let open = Claim { variables: Vec::new(), hypotheses: Vec::new(), conclusion: prop("0 < x") };
    assert_eq!(open.axiom("test", &"file".into(), "nobody").err(), Some(Refusal::FreeVariable));
    let number = Claim { conclusion: Term::num(1), ..open };
    assert_eq!(number.admit("test", &"file".into(), Vec::new()).err(), Some(Refusal::Sort));
}

#[test]
fn an_axiom_applies_only_where_it_is_defined_and_is_remembered() {
    let axiom = claim("lemma test for x : real show x/x = 1").axiom("cancel", &"file".into(), "a book").unwrap();
    let instance = axiom.specialise(&real("y")).unwrap();
    assert_theorem(&instance, &[], "y != 0 => y/y = 1");
    let used = instance.modus_ponens(&fact("y != 0")).unwrap();
    assert_eq!(used.sources()[0].standing, Standing::Axiom("a book".into()));
}

#[test]
fn a_definition_is_closed_and_unfolds_to_its_body() {
    let define = |parameters: &[&str], body: &str| {
        Definition::new("d", &"file".into(), parameters.iter().map(|name| var(name)).collect(), real(body))
    };
    assert_eq!(define(&["x"], "x + y").err(), Some(Refusal::FreeVariable));
    assert_eq!(define(&["x", "x"], "x").err(), Some(Refusal::FreeVariable));
    let call = |body| {
        Term::constant(&define(&["x", "y"], body).unwrap(), Vec::new()).unwrap().apply_all(&[real("y"), real("x")])
    };
    assert_eq!(Theorem::unfold(&call("x - y")).unwrap().conclusion(), &call("x - y").equals(&real("y - x")));
    assert_ne!(call("x - y"), call("x + y"));
    let constant = Term::constant(&Definition::constant("c", &"file".into()), Vec::new()).unwrap();
    assert_eq!(Theorem::unfold(&constant).err(), Some(Refusal::Shape));
}

#[test]
fn a_sort_that_only_the_body_mentions_tells_instances_apart() {
    let sort = Sort::Var(crate::kernel::SortVar { id: 0, name: "T".into() });
    let is_finite = Term::lambda(&Var::new(0, "t", sort), &Term::truth(true)).unary(Op::Finite);
    let definition = Definition::new("small", &"file".into(), Vec::new(), is_finite).unwrap();
    assert_eq!(Term::constant(&definition, Vec::new()), Err(Refusal::Sort));
    assert_ne!(Term::constant(&definition, vec![Sort::Real]), Term::constant(&definition, vec![Sort::Prop]));
}
