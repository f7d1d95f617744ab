//! What the prover does with quantifiers and binders, and the worked examples.

use crate::{leq, verdicts};

#[test]
fn routine_steps_with_binders_are_proved() {
    let run = leq(&["check", "tests/automation/proved.leq"]);
    assert_eq!(run.status, 0, "{}", run.stdout);
}

#[test]
fn their_near_misses_are_not() {
    let report = leq(&["check", "--format", "json", "tests/automation/unproved.leq"]).json();
    assert_eq!(report["errors"], serde_json::json!([]));
    let proved: Vec<String> = verdicts(&report).into_iter().filter(|line| line.ends_with(" proved")).collect();
    assert_eq!((verdicts(&report).len(), proved), (10, Vec::new()));
}

#[test]
fn the_examples_are_proved_without_warnings() {
    let run = leq(&["check", "proofs/examples"]);
    assert!(run.status == 0 && !run.stdout.contains("warning"), "{}", run.stdout);
}
