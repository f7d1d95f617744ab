//! `leq check --report`: one page for a co-author or a referee. It has no script and fetches nothing.

mod entry;
mod graph;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use html_escape::encode_text;

use crate::check::{Outcome, Report, Verdict};
use crate::elaborate::{Module, Program, Symbol};
use crate::print::{escape, paper};

/// The width of the page's text in ems, less room for a step's reason and verdict.
const ROOM: f32 = 42.0;

pub fn render(program: &Program, report: &Report, only: &[String]) -> String {
    let names: Vec<&str> = program.roots.iter().map(|module| module.source.name()).collect();
    let title = match names.as_slice() {
        [name] => encode_text(name).into_owned(),
        _ => format!("{} files", names.len()),
    };
    let mut body = format!("<h1>{title}</h1>\n{}{}", summary(report), errors(report));
    body += &problems(program, report);
    body += &axioms(program, report);
    body += &graph::section(program, report);
    body.extend(program.roots.iter().map(|module| file(program, module, report, only)));
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>leq: {title}</title>\n<style>\n{}</style>\n</head>\n<body>\n{body}</body>\n</html>\n",
        include_str!("page.css")
    )
}

/// The `id` of a name in one of the files, which may each use it.
fn anchor(program: &Program, file: &str, name: &str) -> String {
    let place = program.roots.iter().position(|module| module.source.name() == file).unwrap_or_default();
    format!("f{place}-{}", escape::label(name))
}

fn anchor_of(program: &Program, outcome: &Outcome) -> String {
    anchor(program, outcome.declaration.source.name(), outcome.name())
}

fn link(program: &Program, outcome: &Outcome) -> String {
    format!("<a href=\"#{}\">{}</a>", anchor_of(program, outcome), encode_text(outcome.name()))
}

fn badge(verdict: Verdict) -> String {
    format!("<span class=\"badge {0}\">{0}</span>", verdict.word())
}

fn summary(report: &Report) -> String {
    let counted = |verdicts: Vec<Verdict>| {
        let kinds = [Verdict::Proved, Verdict::Assumed, Verdict::Refuted, Verdict::Unknown].into_iter();
        let counts = kinds.map(|kind| (kind, verdicts.iter().filter(|verdict| **verdict == kind).count()));
        let parts: Vec<String> =
            counts.filter(|(_, count)| *count > 0).map(|(kind, count)| format!("{count} {}", badge(kind))).collect();
        if parts.is_empty() { "none".to_string() } else { parts.join(" &ensp;") }
    };
    format!(
        "<table class=\"plain\"><tr><th>Statements</th><td>{}</td></tr><tr><th>Steps</th><td>{}</td></tr></table>\n\
         <p class=\"aside\">Checked by leq {}. <em>Proved</em>: its kernel built the theorem. <em>Refuted</em>: its kernel \
         confirmed a counterexample. <em>Assumed</em>: cited, and only tested. <em>Unknown</em>: neither proved nor refuted.</p>\n",
        counted(report.outcomes.iter().map(Outcome::verdict).collect()),
        counted(report.outcomes.iter().flat_map(Outcome::steps).map(|(_, verdict)| verdict).collect()),
        env!("CARGO_PKG_VERSION")
    )
}

fn errors(report: &Report) -> String {
    let listed = |heading: &str, all: &[crate::syntax::Diagnostic]| {
        let items: String = all.iter().map(|error| format!("<li>{}</li>\n", encode_text(&error.to_string()))).collect();
        if all.is_empty() { items } else { format!("<h2>{heading}</h2>\n<ul>\n{items}</ul>\n") }
    };
    listed("Errors in the input", &report.errors) + &listed("Warnings", &report.warnings)
}

fn problems(program: &Program, report: &Report) -> String {
    let mut rows = String::new();
    for outcome in report.outcomes.iter().filter(|outcome| !outcome.verdict().holds()) {
        let reason = encode_text(outcome.reason().unwrap_or_default());
        let _ = writeln!(
            rows,
            "<tr><td>{}</td><td>{}</td><td>{reason}</td></tr>",
            badge(outcome.verdict()),
            link(program, outcome)
        );
    }
    if rows.is_empty() { rows } else { format!("<h2>Not proved</h2>\n<table class=\"plain\">\n{rows}</table>\n") }
}

/// Each cited axiom that is declared here or that a result rests on, with the results that do.
fn axioms(program: &Program, report: &Report) -> String {
    let mut axioms: BTreeMap<(String, String), (String, usize)> = BTreeMap::new();
    for outcome in &report.outcomes {
        let is_axiom = outcome.verdict() == Verdict::Assumed;
        let own = is_axiom.then(|| outcome.name().to_string());
        for name in outcome.rests_on().iter().chain(&own) {
            let citation = citation_of(program, outcome, name).unwrap_or_default();
            let (shown, users) =
                axioms.entry((name.clone(), citation)).or_insert_with(|| (encode_text(name).into(), 0));
            if is_axiom { *shown = link(program, outcome) } else { *users += 1 }
        }
    }
    let row = |((_, citation), (name, users)): (&(String, String), &(String, usize))| {
        format!("<tr><td>{name}</td><td>{}</td><td>{users}</td></tr>\n", encode_text(citation))
    };
    let table = match axioms.is_empty() {
        true => "<p>No cited axiom is used.</p>\n".to_string(),
        false => format!(
            "<table class=\"plain\">\n<tr><th>Axiom</th><th>Source</th><th>Results on it</th></tr>\n{}</table>\n",
            axioms.iter().map(row).collect::<String>()
        ),
    };
    format!(
        "<h2>Axioms trusted</h2>\n{table}<p class=\"aside\">Every proof may also use the library's foundations, the textbook \
         properties of its functions, sums and expectations. Measurability is not checked.</p>\n"
    )
}

fn citation_of(program: &Program, user: &Outcome, axiom: &str) -> Option<String> {
    let module = program.roots.iter().find(|module| module.origin == user.declaration.origin)?;
    let in_library = || Some(program.standard.symbol(program.standard.find(axiom, program.standard.end())?).clone());
    match module.symbol(axiom).or_else(in_library)? {
        Symbol::Claim(claim) => claim.citation.clone(),
        _ => None,
    }
}

fn file(program: &Program, module: &Arc<Module>, report: &Report, only: &[String]) -> String {
    if let Some(paper) = program.papers.iter().find(|paper| Arc::ptr_eq(&paper.module, module)) {
        let is_own = |outcome: &&Outcome| paper.translation.files.iter().any(|file| file.name() == outcome.file());
        let displays = report
            .outcomes
            .iter()
            .filter(is_own)
            .map(|outcome| entry::read_display(&anchor_of(program, outcome), outcome));
        return format!("<h2>{}</h2>\n{}", encode_text(module.source.name()), displays.collect::<String>());
    }
    let options = paper::Options {
        names: only,
        room: ROOM,
        with_definitions: program.roots.len() == 1,
        with_proofs: true,
        with_annotations: false,
    };
    let entries = paper::entries(module, &options, &|claim| Some(report.outcome_of(claim)?.statement.clone()));
    if entries.is_empty() {
        return String::new();
    }
    let mut page = entry::Page::new(anchor(program, module.source.name(), ""), &entries);
    let articles: String = entries
        .iter()
        .map(|entry| page.article(entry, entry.claim.as_ref().and_then(|claim| report.outcome_of(claim))))
        .collect();
    format!("<h2>{}</h2>\n{articles}", encode_text(module.source.name()))
}
