use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Input, Meaning, Origin, Paper, Randomness, Reading, Stance};
use crate::elaborate::Loader;
use crate::print;

const DECLARATIONS: &str = "% leq: for a, b, c, x, y, n, m, alpha, delta, epsilon : real, g : real -> real\n";

fn loaded(files: &[(&str, &str)]) -> Input {
    let loader = files.iter().fold(Loader::default(), |loader, (name, text)| loader.with_text(Path::new(name), *text));
    Input::load(loader, &[PathBuf::from(files[0].0)])
}

fn paper(text: &str) -> Paper {
    let Input { program, mut papers } = loaded(&[("paper.tex", text)]);
    assert!(program.errors.iter().all(|error| error.message().starts_with("nothing")), "{text}: {}", program.errors[0]);
    papers.remove(0)
}

fn shown(paper: &Paper, reading: &Reading) -> String {
    let mut randomness = Randomness::default();
    randomness.learn(reading.formulas(), true);
    let term = Meaning::new(randomness, paper.has_binary_logarithms, std::iter::empty()).statement(reading);
    term.map_or("ill-sorted".to_string(), |term| print::text(&term))
}

/// How each step is read, or why it is not.
fn readings(paper: &Paper) -> Vec<String> {
    let steps = paper.passages.iter().flat_map(|passage| &passage.steps).map(|at| &paper.steps[*at]);
    let read = |step: &super::Step| match &step.reading {
        Ok(reading) if step.stance == Stance::Given => format!("given: {}", shown(paper, reading)),
        Ok(reading) => shown(paper, reading) + if step.doubts.is_empty() { "" } else { " (in doubt)" },
        Err(reason) => format!("unread: {reason}"),
    };
    steps.map(read).collect()
}

fn display(formula: &str) -> Vec<String> {
    readings(&paper(&format!("{DECLARATIONS}\\begin{{align*}}{formula}\\end{{align*}}")))
}

/// Each line of a table, with what `read` makes of it.
fn table(lines: &str, read: impl Fn(&str) -> Vec<String>) -> String {
    let lines = lines.lines().map(str::trim).filter(|line| !line.is_empty());
    lines
        .map(|line| format!("{line}\n{}\n", read(line).iter().map(|it| format!("    {it}\n")).collect::<String>()))
        .collect()
}

#[test]
fn terms_are_read_as_they_are_drawn() {
    insta::assert_snapshot!(table(include_str!("../../tests/latex/tables/terms.txt"), |term| display(&format!(
        "0 < {term}"
    ))));
}

#[test]
fn rows_and_words_make_chains() {
    insta::assert_snapshot!(table(include_str!("../../tests/latex/tables/displays.txt"), display));
}

/// What is in force at the last step of a text. A `?` marks what the text may not mean there.
fn in_force(text: &str) -> Vec<String> {
    let paper = paper(&format!("{text} \\[ 1 < 2 \\]"));
    let described = |at: &usize| {
        let fact = &paper.facts[*at];
        let kind = match fact.origin {
            Origin::Definition(_) => "definition",
            Origin::Claim(_) => "claim",
            _ => "hypothesis",
        };
        format!("{kind}{}: {}", if fact.is_firm { "" } else { "?" }, shown(&paper, &fact.reading))
    };
    paper.steps.last().unwrap().scope.iter().map(described).collect()
}

#[test]
fn sentences_give_facts_and_scopes_end_them() {
    insta::assert_snapshot!(table(include_str!("../../tests/latex/tables/prose.txt"), in_force));
}

#[test]
fn files_are_found_where_tex_looks() {
    let Input { program, papers } = loaded(&[
        (
            "top/paper/main.tex",
            r"\usepackage[long]{own} \import{parts/}{a} \input{shared/c} \input absent \[ \version < 9 \]",
        ),
        ("top/paper/own.sty", r"\def\version{1} \DeclareOption{long}{\def\version{5}} \ProcessOptions \[ 7 < 0 \]"),
        ("top/paper/parts/a.tex", "\\input{b} \\endinput \\[ 1 < 2 \\]\n\\[ 8 < 0 \\]"),
        ("top/paper/parts/b.tex", r"\[ 0 < 1 \]"),
        ("top/paper/b.tex", r"\[ 9 < 0 \]"),
        ("top/shared/c.tex", r"\[ 2 < 3 \]"),
    ]);
    assert!(program.errors.is_empty());
    let absent = "unread: its file is not read: cannot read top/paper/absent.tex: no such file";
    assert_eq!(readings(&papers[0]), ["0 < 1", "1 < 2", "2 < 3", absent, "5 < 9"]);
    assert_eq!(loaded(&[("loop.tex", r"\input{loop}")]).program.errors[0].message(), "`loop.tex` inputs itself");
}

#[test]
fn a_part_gets_the_preamble_of_its_root() {
    let root = r"\def\two{2} \begin{document} \[ \two < 1 \] \end{document}";
    let input = loaded(&[("part.tex", "% !TEX root = main.tex\n\\[ \\two < 3 \\]"), ("main.tex", root)]);
    assert_eq!(readings(&input.papers[0]), ["2 < 3"]);
}

#[test]
fn displays_are_found_where_latex_would_set_them() {
    let found = readings(&paper(
        "\\newenvironment{eq}{\\begin{equation}}{\\end{equation}} \\newcommand\\hide[1]{} \\def\\be{\\[} \\def\\ee{\\]}
        \\begin{eq} 2 < 3 \\end{eq} \\hide{\\[ 2 < 1 \\]} \\be 3 < 4 \\ee $a$$b$ $$4<5$$\n<<>>=\nx$$y\n@
        \\begin{verbatim} \\[ 2 < 1 \\] \\end{verbatim} \\verb|\\[| \\footnote{See \\[ 5 < 6 \\]}",
    ));
    assert_eq!(found, ["2 < 3", "3 < 4", "4 < 5", "5 < 6"]);
}

#[test]
fn what_depends_on_an_unknown_state_is_not_read() {
    let doubted = ["unread: it depends on a conditional that leq cannot evaluate"];
    assert_eq!(readings(&paper(r"\ifdim\hsize>1pt \def\c{1}\else \def\c{2}\fi \[ \c < 2 \]")), doubted);
    assert_eq!(readings(&paper(r"\iftoggle{unset}{\[ 2 < 1 \]}{}")), doubted);
    assert_eq!(
        readings(&paper(r"\NewDocumentCommand\sqrt{v}{#1} \[ \sqrt4 = 2 \]")),
        [r"unread: the definition of `\sqrt` is not read"]
    );
}

#[test]
fn deep_and_long_displays_are_refused() {
    for unit in
        r"{ ( \sqrt \frac1 \hat x^{ | \log \sum_{i=1}^2 \tanh( \nabla - \lceil x' \mathbb{E} \sum_i \mathrm{op} x! x_{"
            .split(' ')
    {
        for count in [30, 500, 21_000] {
            assert!(display(&format!("{} x = 1", format!("{unit} ").repeat(count))).len() <= 2, "{unit}");
        }
    }
    for (open, close) in [(r"\tanh(", ")"), ("f(", r"\pm)"), ("f_{", r"\pm}"), (r"\Pr(", r"\pm>0)"), ("|", r"\pm|_2")] {
        assert_eq!(display(&format!("{}x{} < 1", open.repeat(30), close.repeat(30))).len(), 1, "{open}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_display_is_a_step_with_a_reading_or_a_reason(parts in prop::collection::vec(prop::sample::select(PARTS.split(' ').collect::<Vec<_>>()), 0..14)) {
        let input = loaded(&[("paper.tex", &format!("{DECLARATIONS}Let $u > 0$. \\[ {} \\le 1 \\] \n\n \\[ 0 < 1 \\]", parts.join(" ")))]);
        prop_assert!(!readings(&input.papers[0]).is_empty());
    }
}

const PARTS: &str = r"x y f g e E 1 2.5 + - / = < , . ' ^ _ { } {x} {} (x) (a+b) [x] ( ) | \| & \\ ! : \frac \sqrt \log \max \sum \int dx _{i=1} _i ^n \hat \mathbb{E} \Pr \mathbb{1} \mathrm{in} \mathrm{} \text{if} \text{é} \quad \left \right \implies \iff \ne := \forall \over \underbrace \overset \unknown \cal \vee α $ # \in \dots \infty \{ \} \% =: \text{$x$} \begin{array}{l} \end{array} \begin{cases} \end{cases} \tag \intertext \nabla \not \def \let \csname \expandafter \ifx \else \fi \num";
