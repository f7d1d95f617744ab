use super::*;
use crate::kernel::{Datum, Evidence, Ledger, Model, Origin, Outcome, Ruling, Trial};

const CITED: Option<&str> = Some("a book");

fn stated(text: &str) -> Claim {
    claim(&format!("lemma test {text}"))
}

fn file() -> Origin {
    "file".into()
}

fn library() -> Origin {
    Origin::Embedded("real")
}

/// A ledger in which `a`, `b` and `c` all claim `0 < pi`, and their statements as theorems.
fn ledger(citations: [Option<&str>; 3]) -> (Ledger, [Theorem; 3]) {
    let mut ledger = Ledger::default();
    ["a", "b", "c"].into_iter().for_each(|name| ledger.enter(&file(), &name.into()));
    let theorems = [0, 1, 2].map(|place| ledger.state(place, &positive(), citations[place]).unwrap());
    (ledger, theorems)
}

fn positive() -> Claim {
    stated("show 0 < pi")
}

fn by(theorem: &Theorem) -> Evidence {
    Evidence::Proof(theorem.clone())
}

fn outright() -> Evidence {
    Evidence::Proof(Theorem::evaluate(&positive().goal()).unwrap())
}

fn resting_on(axioms: &[&Theorem]) -> Ruling {
    Ruling::Proved(axioms.iter().map(|axiom| axiom.sources()[0].clone()).collect())
}

#[test]
fn a_proof_inherits_the_axioms_under_what_it_used() {
    let (ledger, [a, b, _]) = ledger([CITED, None, None]);
    assert_eq!(*ledger.settle(0, &Evidence::Tested(positive())), Ruling::Assumed);
    assert_eq!(*ledger.settle(1, &by(&a)), resting_on(&[&a]));
    assert_eq!(*ledger.settle(2, &by(&b)), resting_on(&[&a]));
}

#[test]
fn no_proof_rests_on_itself_or_on_what_is_unsettled_or_unproved() {
    let (ledger, [a, _, c]) = ledger([None; 3]);
    assert_eq!(*ledger.settle(0, &by(&a)), Ruling::Unknown);
    assert_eq!(*ledger.settle(1, &by(&c)), Ruling::Unknown);
    assert_eq!(*ledger.settle(2, &by(&a)), Ruling::Unknown);
}

#[test]
fn a_statement_and_a_ruling_are_final() {
    let (ledger, _) = ledger([None; 3]);
    assert!(ledger.state(0, &stated("show 1 = 0"), None).is_none());
    ledger.settle(0, &Evidence::Nothing);
    assert_eq!(*ledger.settle(0, &outright()), Ruling::Unknown);
    assert_eq!(*ledger.settle(1, &outright()), resting_on(&[]));
}

#[test]
fn a_proof_of_something_else_settles_nothing() {
    let (ledger, _) = ledger([None; 3]);
    assert_eq!(*ledger.settle(0, &by(&fact("0 < pi"))), Ruling::Unknown);
    assert_eq!(*ledger.settle(1, &by(&Theorem::conjoin(&[]))), Ruling::Unknown);
}

#[test]
fn only_an_axiom_is_assumed_and_only_as_it_was_tested() {
    let (ledger, _) = ledger([None, CITED, CITED]);
    assert_eq!(*ledger.settle(0, &Evidence::Tested(positive())), Ruling::Unknown);
    assert_eq!(*ledger.settle(1, &Evidence::Tested(stated("assume 1 < 0 show 0 < pi"))), Ruling::Unknown);
    assert_eq!(*ledger.settle(2, &outright()), Ruling::Unknown);
}

#[test]
fn a_source_from_another_ledger_must_be_word_for_word_one_of_this() {
    let minted = |name: &str, claim: &Claim, citation| {
        let mut other = Ledger::default();
        other.enter(&file(), &name.into());
        other.state(0, claim, citation).unwrap()
    };
    let (ledger, [a, ..]) = ledger([None; 3]);
    ledger.settle(0, &outright());
    let stands = |theorem: &Theorem| ledger.support(theorem.sources()).is_some();
    assert!(stands(&minted("a", &positive(), None)));
    assert!(!stands(&minted("stranger", &positive(), None)));
    assert!(!stands(&minted("a", &positive(), CITED)));
    let absurd = minted("a", &stated("show 1 = 0"), None);
    assert!(!stands(&absurd));
    // A namesake does not hide it.
    assert!(!stands(&Theorem::conjoin(&[a.clone(), absurd.clone()])) && !stands(&Theorem::conjoin(&[absurd, a])));
}

#[test]
fn a_library_lemma_stands_only_where_it_was_admitted_and_has_no_place() {
    let (mut ledger, _) = ledger([None; 3]);
    let admit = |ledger: &Ledger, name: &str, citation, under: &[&Theorem]| {
        let axioms = under.iter().map(|axiom| axiom.sources()[0].clone()).collect();
        ledger.admit((&library(), &name.into()), &positive(), citation, axioms).unwrap()
    };
    let axiom = admit(&ledger, "axiom", CITED, &[]);
    let lemma = admit(&ledger, "lemma", None, &[&axiom]);
    assert_eq!(*ledger.settle(0, &by(&lemma)), resting_on(&[&axiom]));
    assert_eq!(*ledger.settle(1, &by(&admit(&Ledger::default(), "stranger", None, &[]))), Ruling::Unknown);
    let draft = ledger.admit((&Origin::Draft("real"), &"lemma".into()), &positive(), None, Vec::new()).unwrap();
    assert_eq!(ledger.support(draft.sources()), None);
    ledger.enter(&library(), &"lemma".into());
    assert_eq!(*ledger.settle(2, &by(&lemma)), Ruling::Unknown);
}

#[test]
fn a_counterexample_must_be_to_this_statement() {
    let ruling = |statement: &str, citation, refuted: &str| {
        let refuted = stated(refuted);
        let values = refuted.variables.iter().map(|var| (var.clone(), Datum::Term(Term::num(0)))).collect();
        let found = Trial::new(&refuted, false).check(&Model { values, ..Model::default() }, &mut 100_000);
        let Outcome::Refuted(refutation) = found else { panic!("{found:?}") };
        let mut ledger = Ledger::default();
        ledger.enter(&file(), &"a".into());
        ledger.state(0, &stated(statement), citation);
        ledger.settle(0, &Evidence::Counterexample(refutation)).clone()
    };
    let (loose, narrow) = ("for x : real show x > 0", "for x : real assume x >= 0 show x > 0");
    assert_eq!(ruling(loose, None, loose), Ruling::Refuted);
    assert_eq!(ruling(loose, CITED, narrow), Ruling::Refuted);
    assert_eq!(ruling(narrow, None, loose), Ruling::Unknown);
    assert_eq!(ruling("for x : real show x >= 0", None, loose), Ruling::Unknown);
    let cancel = "for x : real show x/x = 1";
    assert_eq!((ruling(cancel, None, cancel), ruling(cancel, CITED, cancel)), (Ruling::Refuted, Ruling::Unknown));
}

#[test]
fn only_the_librarys_files_have_a_name_in_it() {
    let lookalike = Origin::File(Path::new("std.real").into());
    assert_eq!(
        [library(), Origin::Draft("real"), lookalike].map(|it| it.library_file()),
        [Some("real"), Some("real"), None]
    );
}
