//! The embedded library is taken on trust in every run, so it is proved here from its source.

use std::sync::LazyLock;

use serde_json::Value;

use crate::{files_in, leq, leq_with, root, verdicts};

static CHECKED: LazyLock<Value> = LazyLock::new(|| leq(&["check", "--format", "json", "proofs/std"]).json());

fn results() -> impl Iterator<Item = &'static Value> {
    CHECKED["results"].as_array().unwrap().iter()
}

#[test]
fn every_lemma_is_proved_from_what_comes_before_it() {
    assert_eq!(CHECKED["errors"], serde_json::json!([]));
    let failed: Vec<String> = verdicts(&CHECKED)
        .into_iter()
        .filter(|line| !line.ends_with(" proved") && !line.ends_with(" assumed"))
        .collect();
    assert!(failed.is_empty(), "{failed:#?}");
}

#[test]
fn no_name_is_declared_twice() {
    let mut names: Vec<&str> = results().map(|result| result["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    let repeated: Vec<&str> = names.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
    assert!(repeated.is_empty(), "{repeated:?}");
}

#[test]
fn every_file_is_embedded() {
    let imports: String = files_in("proofs/std")
        .iter()
        .map(|path| format!("import std.{}\n", path.file_stem().unwrap().display()))
        .collect();
    let run = leq_with(&[("a.leq", imports)], &["check", "a.leq"]);
    assert_eq!(run.status, 0, "{}", run.stdout);
}

/// A statement that the lazy reader could not read would have no variables to complain of.
#[test]
fn every_statement_can_be_read_from_the_embedded_copy() {
    let last = results().last().unwrap()["file"].as_str().unwrap();
    let mut text = format!("import std.{}\n", std::path::Path::new(last).file_stem().unwrap().display());
    text.extend(results().enumerate().map(|(at, result)| {
        format!("corollary c{at} = {} with no_such_variable = 0\n", result["name"].as_str().unwrap())
    }));
    let report = crate::check(text).json();
    let errors = report["errors"].as_array().unwrap();
    assert_eq!(
        errors.iter().filter(|error| error["message"].as_str().unwrap().contains("has no variable")).count(),
        results().count()
    );
}

#[test]
fn the_list_of_cited_axioms_under_each_lemma_is_true() {
    let line = |result: &Value| {
        let axioms: Vec<&str> = result["rests_on"].as_array()?.iter().filter_map(Value::as_str).collect();
        (!axioms.is_empty()).then(|| format!("{}: {}\n", result["name"].as_str().unwrap(), axioms.join(" ")))
    };
    let found: String = results().filter_map(line).collect();
    let listed = std::fs::read_to_string(root().join("proofs/std/rests_on.txt")).unwrap();
    assert!(listed == found, "proofs/std/rests_on.txt should read:\n{found}");
}

#[test]
fn an_edited_library_is_not_taken_on_trust() {
    let files = [
        ("proofs/std/foundations.leq", "constant c : real  lemma guess  show c > 1"),
        ("proofs/std/real.leq", "lemma hopeful  show c > 0  by guess"),
    ];
    let report = leq_with(&files, &["check", "--format", "json", "proofs/std/real.leq"]).json();
    assert_eq!(verdicts(&report), ["hopeful unknown"]);
    assert_eq!(report["results"][0]["needs"][0], "`guess`");
}

#[test]
fn namesakes_in_two_folders_like_the_librarys_are_told_apart() {
    let files = [("a/proofs/std/real.leq", "lemma foo show 1 = 0"), ("b/proofs/std/real.leq", "lemma foo show 1 = 1")];
    assert_eq!(verdicts(&leq_with(&files, &["check", "--format", "json", "."]).json()), ["foo refuted", "foo proved"]);
}

#[cfg(target_os = "linux")]
#[test]
fn namesakes_in_files_whose_names_are_not_utf8_are_told_apart() {
    use std::os::unix::ffi::OsStrExt;
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [(b"\xfe.leq", "lemma foo show 1 = 0"), (b"\xff.leq", "lemma foo show 1 = 1")] {
        std::fs::write(folder.path().join(std::ffi::OsStr::from_bytes(name)), text).unwrap();
    }
    let report = crate::leq_in(folder.path(), &["check", "--format", "json", "."]).json();
    assert_eq!(verdicts(&report), ["foo refuted", "foo proved"]);
}

#[test]
fn only_the_embedded_foundations_are_left_out_of_what_a_result_rests_on() {
    let files = [
        (
            "proofs/std/foundations.leq",
            "constant c : real  axiom mine show c = 1 cite \"me\"  lemma own show c > 0 by mine",
        ),
        ("main.leq", "import \"proofs/std/foundations.leq\"  theorem t show c > 0 by mine"),
    ];
    for path in ["main.leq", ".", "proofs/std"] {
        let report = leq_with(&files, &["check", "--format", "json", path]).json();
        let mut proved = report["results"].as_array().unwrap().iter().filter(|it| it["verdict"] == "proved").peekable();
        assert!(proved.peek().is_some() && proved.all(|it| it["rests_on"] == serde_json::json!(["mine"])), "{report}");
    }
}
