//! What the prover does with quantifiers and binders, and the worked examples.

use crate::{leq, verdicts};

#[test]
fn routine_steps_with_binders_are_proved() {
    let run = leq(&["check", "tests/automation/proved.leq", "tests/automation/equations.leq"]);
    assert_eq!(run.status, 0, "{}", run.stdout);
}

#[test]
fn their_near_misses_are_not() {
    let report = leq(&["check", "--format", "json", "tests/automation/unproved.leq"]).json();
    assert_eq!(report["errors"], serde_json::json!([]));
    let proved: Vec<String> = verdicts(&report).into_iter().filter(|line| line.ends_with(" proved")).collect();
    assert_eq!((verdicts(&report).len(), proved), (14, Vec::new()));
}

#[test]
fn the_examples_are_proved_without_warnings() {
    let run = leq(&["check", "proofs/examples"]);
    assert!(run.status == 0 && !run.stdout.contains("warning"), "{}", run.stdout);
}

#[test]
fn a_hint_that_has_nothing_to_do_with_the_goal_only_warns() {
    let lemmas = "lemma roots  for a, b : real  assume a >= 0, b >= 0  show sqrt(a*b) = sqrt(a)*sqrt(b)
                  lemma unrelated  for u : real  assume u > 0  show u + 1 > 0 by roots";
    let run = crate::leq_with(&[("a.leq", lemmas)], &["check", "a.leq"]);
    assert!(run.status == 0 && run.stdout.contains("the hint `roots` does not apply"), "{}", run.stdout);
}
