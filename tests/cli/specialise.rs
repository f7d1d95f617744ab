//! `with`, limits, `leq simplify`, rewriting, and O statements.

use crate::{check, leq, leq_with, verdicts};

/// Each corollary of a file, as `leq simplify` prints it. One with a `for` of its own is printed by its name.
fn simplified(path: &str, text: &str) -> String {
    let print = |line: &str| {
        let (name, rest) = line.strip_prefix("corollary ")?.split_once(" = ")?;
        let (parent, changes) = rest.split_once(" with ")?;
        let run = if parent.contains(' ') {
            leq(&["simplify", path, name])
        } else {
            leq(&["simplify", path, parent, "--with", changes])
        };
        assert_eq!(run.status, 0, "{line}: {}", run.stderr);
        // Under `--only` the statement is read, and no time goes on a proof of it.
        let file = [("a.leq", format!("{}\nlemma evident show 1 < 2", run.stdout))];
        let reread = leq_with(&file, &["check", "--only", "evident", "a.leq"]);
        assert_eq!(reread.status, 0, "it does not stand alone:\n{}", reread.stdout);
        Some(format!("# {rest}\n{}\n", run.stdout))
    };
    text.lines().filter_map(print).collect()
}

#[test]
fn simplified_statements() {
    insta::glob!("../specialised", "*.leq", |path| {
        let run = leq(&["check", path.to_str().unwrap()]);
        assert_eq!(run.status, 0, "{}", run.stdout);
        insta::assert_snapshot!(simplified(path.to_str().unwrap(), &std::fs::read_to_string(path).unwrap()));
    });
}

/// The exit status for `corollary c = a …`.
fn status(parent: &str, corollary: &str) -> i32 {
    check(format!("lemma a {parent}\ncorollary c = a {corollary}")).status
}

#[test]
fn a_change_that_falsifies_a_hypothesis_or_a_sort_is_bad_input() {
    let at_least_one = "for t : real assume t >= 1 show t > 0";
    let whole = "for n : nat show n^2 >= n";
    for (parent, corollary) in [
        (at_least_one, "with t = 1/2"),
        (at_least_one, "with t = log(2)"),
        (at_least_one, "with t = 1/0"),
        (at_least_one, "with t -> 0"),
        (whole, "with n = 1/2"),
        (whole, "with n = -1"),
        (whole, "with n -> 0"),
        (whole, "for x : real with n = x"),
        (whole, "for k : nat with n = k - 1"),
        ("for x, y : real assume x < y show x <= y", "with x = y"),
        ("for f : real -> real assume forall[u in real : f(u) >= 0] show f(1) >= 0", "with f = fun[u in real : u]"),
    ] {
        assert_eq!(status(parent, corollary), 2, "{corollary}");
    }
}

#[test]
fn a_function_with_too_small_a_domain_is_bad_input() {
    let parent = "lemma p for f : real -> real show f(5) = f(5)";
    let status = |value: &str| crate::check(format!("{parent} corollary c = p with f = {value}")).status;
    assert_eq!(["fun[i in 1..3 : i]", "fun[x in real : 1/x]", "fun[x in real : x]"].map(status), [2, 2, 0]);
}

#[test]
fn a_change_adds_no_hypothesis() {
    assert_eq!(status("for x : real show x^2 >= 0", "for y : real with x = 1/y"), 1);
    let slack = "for x, y, t : real assume t > 0, x <= y + t show x - t <= y";
    assert_eq!(status(slack, "with t -> 0"), 3);
    assert_eq!(status(slack, "with t -> 0 show x <= y"), 1);
}

#[test]
fn a_limit_is_never_a_substitution() {
    for conclusion in [
        "1/t > 0",
        "t/t = 1",
        "t*log(t) < 0",
        "ceil(t) = 1",
        "ind(t > 0) = 1",
        "0^t = 0",
        "t != 0",
        "exists[y in real : 0 < y < t]",
    ] {
        let run =
            check(format!("lemma a for t : real assume 0 < t < 1 show {conclusion}\ncorollary c = a with t -> 0"));
        assert_eq!(verdicts(&run.json()), ["a proved", "c unknown"], "{conclusion}");
    }
    assert_eq!(status("for t : real assume t > 0 show 1 < 1 + t", "with t -> 0 show 1 < 1"), 1);
}

#[test]
fn simplify_says_when_its_result_is_not_proved() {
    let file =
        [("a.leq", "lemma a for x, t : real assume t > 0 show x < t\nlemma b for t : real assume t > 0 show 1/t > 0")];
    let of_false = leq_with(&file, &["simplify", "a.leq", "a", "--with", "t = 1"]);
    assert_ne!(of_false.status, 0);
    let undefined = leq_with(&file, &["simplify", "a.leq", "b", "--with", "t -> 0"]);
    assert_eq!((undefined.status, undefined.stdout.as_str()), (3, ""));
    assert_eq!(leq_with(&file, &["simplify", "a.leq", "b", "--with", "s = 1"]).status, 2);
}

#[test]
fn a_tagged_axiom_rewrites_only_where_its_conditions_hold() {
    let run = check(
        r#"constant k : real
        @rewrite axiom fold for x : real assume x > 0 show max(k*x, 0)*exp(x) = 0 cite "for this test"
        lemma inside for y : real assume y > 1 show exp(y)*3*max(k*y, 0) + y = y
        lemma outside for y : real show max(k*y, 0)*exp(y) = 0"#,
    );
    assert_eq!(verdicts(&run.json())[1..], ["inside proved", "outside unknown"]);
}

#[test]
fn rates_are_proved_with_what_their_constants_depend_on() {
    let run = leq(&["check", "--format", "json", "tests/rates/proved.leq"]);
    assert_eq!(run.status, 0, "{}", run.stdout);
    let results = run.json()["results"].as_array().unwrap().clone();
    let linear = results.iter().find(|result| result["name"] == "linear_rate").unwrap();
    assert_eq!(linear["constant_depends_on"], serde_json::json!(["R", "delta"]));
}

#[test]
fn wrong_rates_are_not_proved() {
    let found = verdicts(&leq(&["check", "--format", "json", "tests/rates/wrong.leq"]).json());
    assert_eq!(found.iter().filter(|verdict| verdict.ends_with(" unknown")).count(), 6, "{found:?}");
}
