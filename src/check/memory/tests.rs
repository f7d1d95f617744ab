//! However a file is edited, what is remembered proves nothing that a fresh run would not.

use std::path::PathBuf;
use std::sync::Arc;

use super::Memory;
use crate::check::{Options, Report, Verdict, on_large_stack, run};
use crate::elaborate::{Kept, Loader};
use crate::sample::Random;

const LINEAR: &str = "lin for Z : type, D : dist Z, f : Z -> real show E[z ~ D : 2*f(z)] = 2*E[z ~ D : f(z)]";
const INTEGRABLE: &str = "for Z : type, D : dist Z, f : Z -> real show defined(E[z ~ D : f(z)])";

/// The versions that each line of the two files can have. The first few lines are the imported file.
fn versions() -> Vec<Vec<String>> {
    let owned = |texts: &[&str]| texts.iter().map(|text| text.to_string()).collect();
    vec![
        owned(&["constant c : real", "def c = 2", "def c = -1"]),
        owned(&["def g(x : real) = x^2", "def g(x : real) = x^3", "def g(x : real) = 1/x^2"]),
        owned(&[
            "axiom base show c > 0 cite \"a\"",
            "lemma base show c > 0",
            "axiom base show c > -5 cite \"a\"",
            "@bound axiom base show c > 0 cite \"b\"",
            "",
        ]),
        owned(&[
            "lemma sign for x : real show g(x) >= 0",
            "axiom sign for x : real show g(x) >= 0 cite \"a\"",
            "lemma sign for x : real assume x > 0 show g(x) >= 0",
        ]),
        vec![format!("lemma {LINEAR}"), format!("axiom {LINEAR} cite \"a\"")],
        owned(&["lemma uses show c + 1 > 1 by base", "lemma uses show c + 1 > 1", "axiom uses show c > 1 cite \"c\""]),
        owned(&["corollary at = sign with x = 0", "corollary at = sign with x = -1", "corollary at = sign with x = c"]),
        vec![
            format!("lemma all {INTEGRABLE} by lin"),
            format!("lemma all {INTEGRABLE} proof have defined(E[z ~ D : f(z)]) by lin qed"),
        ],
        owned(&[
            "lemma last for y : real show g(y) + c > 0 proof have g(y) >= 0 by sign\n have c > 0 by uses\n qed",
            "lemma last for y : real assume y > 0 show g(y) + c > 0 proof have g(y) >= 0 by sign\n have c > 0 by uses\n qed",
        ]),
    ]
}

const IMPORTED: usize = 3;

fn checked(lines: &[&str], loader: Loader, options: &Options) -> Report {
    let [main, imported] = ["main.leq", "imported.leq"].map(PathBuf::from);
    let text = format!("import \"imported.leq\"\n{}", lines[IMPORTED..].join("\n"));
    let loader = loader.with_text(&imported, lines[..IMPORTED].join("\n")).with_text(&main, text);
    on_large_stack(|| run(&loader.load(&[main]), options, &|_, _| {}))
}

/// Each proved statement with its axioms, and each proved step.
fn proved(report: &Report) -> Vec<String> {
    let mut found = Vec::new();
    for outcome in report.outcomes() {
        let steps = outcome.steps().filter(|(_, verdict)| *verdict == Verdict::Proved);
        found.extend(steps.map(|(line, _)| format!("{} line {line}", outcome.name())));
        found.extend(
            (outcome.verdict() == Verdict::Proved).then(|| format!("{} {:?}", outcome.name(), outcome.rests_on())),
        );
    }
    found
}

/// Makes each edit, a line and its new version, and says how many verdicts were compared.
fn compare_after(edits: impl IntoIterator<Item = (usize, usize)>) -> usize {
    let versions = versions();
    let mut lines: Vec<&str> = versions.iter().map(|line| line[0].as_str()).collect();
    let (kept, editor) =
        (Arc::<Kept>::default(), Options { effort: 0, memory: Some(Arc::<Memory>::default()), ..Options::default() });
    let mut compared = 0;
    for (line, version) in edits {
        lines[line] = &versions[line][version];
        let remembered = proved(&checked(&lines, Loader::default().keeping(&kept), &editor));
        let is_confirmed = |effort| {
            let fresh = proved(&checked(&lines, Loader::default(), &Options { effort, ..Options::default() }));
            remembered.iter().all(|verdict| fresh.contains(verdict))
        };
        assert!(is_confirmed(0) || is_confirmed(10), "{remembered:?} in {lines:#?}");
        compared += remembered.len();
    }
    compared
}

#[test]
fn a_proof_does_not_outlive_its_lemma_becoming_an_axiom() {
    assert!(compare_after([(4, 0), (4, 1), (7, 1), (4, 0), (4, 1)]) > 0);
}

#[test]
fn after_any_edits_nothing_is_proved_that_a_fresh_run_rejects() {
    let (versions, mut random) = (versions(), Random::new(1));
    let edit = |_| {
        let line = random.below(versions.len());
        (line, random.below(versions[line].len()))
    };
    assert!(compare_after((0..80).map(edit)) > 100);
}
