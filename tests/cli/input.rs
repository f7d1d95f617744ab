//! Files as people save them, and input past the limits.

use crate::{Run, check, leq_with, verdicts};

const CLEAN: &str = "\
## Hölder's case.
def résidu(x : real) = x - 1e-2
lemma shifted
  for x, y : real
  assume x != 0, y <= -1
  show résidu(x) - y > x
lemma wrong  for x : real  assume x >= 0  show x - 1 > -1
";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_report() {
    let clean = check(CLEAN);
    assert_eq!(verdicts(&clean.json()), ["shifted proved", "wrong refuted"]);
    let variants: [(&str, Vec<u8>); 10] = [
        ("CRLF", CLEAN.replace('\n', "\r\n").into()),
        ("CR", CLEAN.replace('\n', "\r").into()),
        ("byte-order mark", format!("\u{FEFF}{CLEAN}").into()),
        ("UTF-16LE", utf16(CLEAN, u16::to_le_bytes)),
        ("UTF-16BE", utf16(CLEAN, u16::to_be_bytes)),
        ("tabs", CLEAN.replace(' ', "\t").into()),
        ("no-break spaces", CLEAN.replace(' ', "\u{A0}").into()),
        ("minus signs", CLEAN.replace('-', "−").into()),
        ("decomposed", CLEAN.replacen('é', "e\u{301}", 1).replace("!=", "=\u{338}").into()),
        ("no final line break", CLEAN.trim_end().into()),
    ];
    for (name, bytes) in variants {
        assert_eq!(check(bytes).stdout, clean.stdout, "{name}");
    }
}

fn assert_refused(run: Run, cause: &str) {
    let message = run.json()["errors"][0]["message"].to_string();
    assert!(run.status == 2 && message.contains(cause), "wanted {cause:?}, got {message}");
}

#[test]
fn a_file_with_nothing_to_check_says_so() {
    let folder = |path| leq_with(&[("notes/a.txt", "x")], &["check", "--format", "json", path]);
    assert_refused(folder("missing.leq"), "no such file");
    assert_refused(folder("notes"), "has no .leq file");
    assert_refused(check(""), "is empty");
    assert_refused(check("# a comment\n"), "is empty");
    assert_refused(check(b"%PDF\0\x01\x02"), "binary file");
    assert_refused(check(b"lemma caf\xe9  show true"), "not UTF-8");
}

fn claim(formula: String) -> Run {
    check(format!("lemma a  for x : real  for f : real -> real  show {formula}"))
}

#[test]
fn deep_nesting_is_refused() {
    let many = |text: &str| text.repeat(20_000);
    let formulas = [
        format!("{}x{} = x", "(".repeat(50_000), ")".repeat(50_000)),
        format!("{}x > 0", many("x^")),
        format!("{}x > 0", many("x^-")),
        format!("{}x > 0", many("-")),
        format!("{}x > 0", many("−")),
        format!("{}x > 0", many("√")),
        format!("x{} > 0", many("² ")),
        format!("x{} > 0", many("/x")),
        format!("f{} > 0", many("(x)")),
        format!("{}true", many("not ")),
        format!("{}true", many("x > 0 => ")),
        format!("{}true", many("not x = ")),
        format!("x in {}real", many("real −> ")),
        format!("x in {}real", many("set ")),
        format!("{}0 = 0", many("if x > 0 then 1 else ")),
        format!("true proof {}", many("have true proof ")),
        format!("true proof {} qed", many("assume true ")),
    ];
    for formula in formulas {
        assert_refused(claim(formula), "past the limit of 200 levels");
    }
    assert_refused(check(many("section ")), "past the limit of 200 levels");
}

#[test]
fn nesting_within_the_limit_is_read() {
    assert_eq!(claim(format!("{}x{} = x", "(".repeat(190), ")".repeat(190))).status, 0);
    assert_eq!(claim(format!("{}0 = 2000*x", "x + ".repeat(2000))).status, 0);
}

#[test]
fn huge_numbers_and_files_are_refused() {
    assert_refused(claim("1e999999999999 > 0".into()), "digits");
    assert_refused(claim(format!("{} > 0", "9".repeat(100_000))), "digits");
    assert_refused(claim(format!("{}0 > 0", "x + ".repeat(100_000))), "symbols");
    assert_refused(check(" ".repeat(17 << 20)), "16 MiB");
}

#[test]
fn statements_with_too_many_parts_are_refused() {
    let variables: String = (0..600).map(|n| format!("for x{n} : real ")).collect();
    assert_refused(check(format!("lemma a {variables} show true")), "500 variables");
    assert_refused(check(format!("lemma a {} show true", "assume 1 > 0 ".repeat(600))), "500 hypotheses");
    assert_refused(claim(format!("{}true", "1/x > 0 and ".repeat(600))), "500 parts");
    assert_refused(claim(format!("true proof cases {} end qed", "case true ".repeat(600))), "500 cases");
}

#[test]
fn abbreviations_that_double_are_refused() {
    let lines = |line: fn(usize, usize) -> String| (0..60).map(|n| line(n + 1, n)).collect::<String>();
    let definitions = lines(|n, m| format!("def f{n}(x : real) = f{m}(x) + f{m}(x + 1)\n"));
    assert_refused(check(format!("def f0(x : real) = x\n{definitions}lemma a  show f60(0) > 0")), "written out");
    let compositions = lines(|n, m| format!("def f{n}(x : real) = f{m}(f{m}(x))\n"));
    assert_refused(check(format!("def f0(x : real) = x*x\n{compositions}")), "written out");
    let lets = lines(|n, m| format!("let y{n} = y{m}*y{m}\n"));
    assert_refused(claim(format!("true proof let y0 = x {lets} qed")), "written out");
    let functions = lines(|n, m| format!("let g{n}(y : real) = g{m}(g{m}(y))\n"));
    assert_refused(claim(format!("true proof let g0(y : real) = y*y {functions} qed")), "written out");
}

#[test]
fn a_long_line_of_imports_is_refused() {
    let files: Vec<(String, String)> =
        (0..210).map(|n| (format!("f{n}.leq"), format!("import \"f{}.leq\"", n + 1))).collect();
    let files: Vec<(&str, &String)> = files.iter().map(|(name, text)| (name.as_str(), text)).collect();
    assert_refused(leq_with(&files, &["check", "--format", "json", "f0.leq"]), "imports are past the limit");
}

#[test]
fn a_step_far_back_in_a_long_proof_is_still_available() {
    let links: String = (1..=200).map(|n| format!("<= x + {n}\n")).collect();
    let text = format!(
        "constant c : real\naxiom first  show c > 0  cite \"test\"\n\
         lemma long  for x : real  show x < x + 200 + c\nproof\nhave c > 0 by first\ncalc x {links}qed"
    );
    assert_eq!(verdicts(&check(text).json()), ["first assumed", "long proved"]);
}
