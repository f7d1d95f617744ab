//! leq expands generated documents as pdflatex does.

use std::process::Command;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::leq_with;

const PREAMBLE: &str = r"\documentclass{article} \usepackage{ifthen} \usepackage[two]{own}
\def\A{1} \def\B{2} \def\C{3} \newif\ifS \newboolean{T}
\newcommand\Opt[2][4]{#1#2} \def\Pair#1,#2;{#2#1} \NewDocumentCommand\Star{s O{5} m}{\IfBooleanTF{#1}{#2}{#3}}
\newenvironment{wrap}[1]{\def\A{#1}}{}
\begin{document}
";
const PACKAGE: &str = r"\def\Own{6} \DeclareOption{one}{\def\Own{7}} \DeclareOption{two}{\def\Own{8}} \ProcessOptions";

fn name() -> impl Strategy<Value = &'static str> + Clone {
    prop::sample::select(vec![r"\A", r"\B", r"\C"])
}

/// Text that changes TeX's state, and shows it at each `SHOW`.
fn text() -> impl Strategy<Value = String> {
    let forms = vec![
        r"\def X{D}",
        r"\gdef X{D}",
        r"\global\let XY",
        r"\let X=Y",
        r"\renewcommand X{D}",
        r"\providecommand X{D}",
        r"\edef X{D Y}",
        r"\xdef X{\Own D}",
        r"\edef X{\ifS D\else Y\fi}",
        r"\edef X{\Pair D,Y;}",
        r"\expandafter\def\csname A\endcsname{D}",
        r"\expandafter\def\expandafter X\expandafter{Y D}",
        r"\Strue",
        r"\Sfalse",
        r"\global\Strue",
        r"\setboolean{T}{true}",
        r"\setboolean{T}{false}",
        r"\Opt{\relax}",
        r"\Star*[\def X{D}]{\def Y{D}}",
        r"\Star[\def X{D}]{\def Y{D}}",
        "SHOW",
        "SHOW",
        "SHOW",
    ];
    let fill = |form: &str, x: &str, y: &str, digit: u8| {
        form.replace("D ", "D")
            .replace(" X", "X")
            .replace('X', x)
            .replace('Y', &format!("{y} "))
            .replace('D', &digit.to_string())
    };
    let simple = (prop::sample::select(forms), name(), name(), 1..10u8)
        .prop_map(move |(form, x, y, digit)| fill(form, x, y, digit));
    simple.prop_recursive(4, 40, 6, move |inner| {
        let run = prop::collection::vec(inner, 1..5).prop_map(|parts| parts.join("\n") + " ");
        let forms = vec![
            "{P}",
            r"\begingroup P\endgroup",
            r"\begin{center}P\end{center}",
            r"\begin{wrap}{D}P\end{wrap}",
            r"\ifS P\else Q\fi",
            r"\unless\ifS P\fi",
            r"\iffalse P\else Q\fi",
            r"\ifx XY P\else Q\fi",
            r"\ifnum D<5 P\else Q\fi",
            r"\ifcase D \or P\or\or Q\else P\fi",
            r"\ifdefined\Nothing P\else Q\fi",
            r"\if0D{}P\else Q\fi",
            r"\ifthenelse{\boolean{T}}{P}{Q}",
            r"\ifthenelse{\not\equal{X}{D}}{P}{Q}",
        ];
        (prop::sample::select(forms), name(), name(), 0..6u8, run.clone(), run).prop_map(
            move |(form, x, y, digit, p, q)| {
                fill(form, x, y, digit).replace('Q', "\0").replace('P', &p).replace('\0', &q)
            },
        )
    })
}

#[test]
fn macros_have_the_values_that_pdflatex_gives_them() {
    let mut runner = TestRunner::deterministic();
    let mut parts: Vec<String> = (0..150).map(|_| text().new_tree(&mut runner).unwrap().current()).collect();
    // Values that feed on themselves would grow without end.
    parts.iter_mut().for_each(|part| *part += "\nSHOW \\gdef\\A{1} \\gdef\\B{2} \\gdef\\C{3}");
    let shown = r"\typeout{shown 1\A0\B0\C} \[ 0 < 1\A0\B0\C \]";
    let document = format!("{PREAMBLE}{}\n\\end{{document}}", parts.join("\n\n").replace("SHOW", shown));
    let files = [("paper.tex", document.as_str()), ("own.sty", PACKAGE)];

    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let arguments = ["-interaction=nonstopmode", "-draftmode", "-no-shell-escape", "paper.tex"];
    let Ok(latex) =
        Command::new("pdflatex").args(arguments).env("max_print_line", "9999").current_dir(&folder).output()
    else {
        return std::io::Write::write_all(&mut std::io::stderr(), b"skipped: pdflatex is not installed\n").unwrap();
    };
    let log = String::from_utf8_lossy(&latex.stdout);
    assert!(latex.status.success(), "{log}");
    let values = log.lines().filter_map(|line| line.strip_prefix("shown "));
    let expected: Vec<String> = values.map(|value| format!("0 < {}", value.replace(' ', ""))).collect();

    let report = leq_with(&files, &["check", "--format", "json", "paper.tex"]).json();
    let found: Vec<&str> =
        crate::reading_latex::steps(&report).map(|step| step["read_as"].as_str().unwrap_or("unread")).collect();
    assert!(expected.len() > 200);
    assert_eq!(found, expected);
}
