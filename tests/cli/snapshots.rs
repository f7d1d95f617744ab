//! The full terminal report for each file in `tests/diagnostics` and `tests/reports`.

use std::path::Path;

use crate::leq_in;

fn report(path: &Path) -> (String, i32) {
    let run = leq_in(path.parent().unwrap(), &["check", path.file_name().unwrap().to_str().unwrap()]);
    (run.stderr + &run.stdout, run.status)
}

#[test]
fn diagnostics() {
    insta::glob!("..", "diagnostics/*.leq", |path| {
        let (text, status) = report(path);
        assert_eq!(status, 2, "{text}");
        insta::assert_snapshot!(text);
    });
}

#[test]
fn reports() {
    insta::glob!("..", "reports/*.leq", |path| {
        let (text, status) = report(path);
        insta::assert_snapshot!(format!("{text}exit status {status}"));
    });
}
