//! What the language means, by the files in `tests/contract`.
//!
//! Every declaration and step there is proved, unless a comment on its line says otherwise: `# refuted`, `# unknown` or
//! `# assumed`. `needs NAME` after the verdict must be in its reason, and `warns` on a
//! declaration's line says that it has a warning.

use std::path::Path;

use serde_json::Value;

use crate::{check, files_in, leq, root};

#[test]
fn every_verdict_is_the_one_in_its_comment() {
    let misses: Vec<String> = files_in("tests/contract").iter().flat_map(|path| misses(path)).collect();
    assert!(misses.is_empty(), "\n{}", misses.join("\n"));
}

fn misses(path: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(path).unwrap();
    let report = leq(&["check", "--format", "json", path.to_str().unwrap()]).json();
    let name = path.file_name().unwrap().display();
    let mut misses: Vec<String> =
        report["errors"].as_array().unwrap().iter().map(|error| format!("{name}: {error}")).collect();
    let mut unmet: Vec<usize> =
        (1..).zip(text.lines()).filter(|(_, line)| remark(line).is_some()).map(|(at, _)| at).collect();
    for result in report["results"].as_array().unwrap() {
        for found in std::iter::once(result).chain(result["steps"].as_array().unwrap()) {
            let line = found["line"].as_u64().unwrap() as usize;
            let wanted = remark(text.lines().nth(line - 1).unwrap()).unwrap_or("proved");
            unmet.retain(|at| *at != line);
            if !agrees(found, wanted) {
                misses.push(format!(
                    "{name}:{line}: wanted {wanted}, got {} {} {}",
                    found["verdict"], found["reason"], found["warnings"]
                ));
            }
        }
    }
    misses.extend(unmet.iter().map(|line| format!("{name}:{line}: nothing is reported at this line")));
    misses
}

/// The comment after the code on a line.
fn remark(line: &str) -> Option<&str> {
    line.split_once("# ").filter(|(code, _)| !code.trim_matches([' ', '#']).is_empty()).map(|(_, remark)| remark)
}

fn agrees(found: &Value, remark: &str) -> bool {
    let (verdict, needed) = remark.split_once(" needs ").unwrap_or((remark, ""));
    let warns = found["warnings"].as_array().is_some_and(|warnings| !warnings.is_empty());
    found["verdict"] == verdict.trim_end_matches(" warns")
        && found["reason"].as_str().unwrap_or_default().contains(needed)
        && warns == verdict.ends_with("warns")
}

#[test]
fn the_examples_in_the_language_reference_are_proved() {
    let page = std::fs::read_to_string(root().join("docs/language.md")).unwrap();
    let examples: Vec<&str> = page.split("```leq\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(!examples.is_empty());
    for example in examples {
        let run = check(example);
        assert_eq!(run.status, 0, "{example}{}", run.stdout);
    }
}
