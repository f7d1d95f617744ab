//! A report as the protocol's diagnostics.

use serde_json::{Value, json};

use super::Document;
use super::position::range;
use crate::check::{Finding, Outcome, Reading, Report, Verdict};
use crate::syntax::{Diagnostic, Span};

const ERROR: u8 = 1;
const WARNING: u8 = 2;
const INFORMATION: u8 = 3;

pub fn of_report(document: &Document, report: &Report) -> Vec<Value> {
    let errors = report.errors.iter().map(|error| of_input(document, error, ERROR));
    let warnings = report.warnings.iter().chain(own(document, report).flat_map(Outcome::warnings));
    let findings = own(document, report).flat_map(Outcome::failures).map(|(span, finding)| {
        let severity = match finding.verdict {
            Verdict::Refuted => ERROR,
            // It only waits for something that has a diagnostic of its own, or is not a claim that leq can judge.
            _ if !finding.needs.is_empty() || finding.is_unread() => INFORMATION,
            _ => WARNING,
        };
        diagnostic(document, span, severity, finding.verdict.word(), &described(finding))
    });
    errors.chain(findings).chain(warnings.map(|warning| of_input(document, warning, WARNING))).collect()
}

/// The results in this file, not in those that it takes in.
pub fn own<'r>(document: &Document, report: &'r Report) -> impl Iterator<Item = &'r Outcome> {
    report.outcomes.iter().filter(|outcome| outcome.file() == document.source.name())
}

/// The verdict and its evidence, a line for each.
pub fn described(finding: &Finding) -> String {
    let values = finding.counterexample.iter().flatten().map(|(name, value)| format!("{name} = {value}"));
    let point = values.collect::<Vec<_>>().join(", ");
    let mut first = finding.verdict.word().to_string();
    first.extend(finding.reason.iter().map(|reason| format!(": {reason}")));
    first.extend((!point.is_empty()).then(|| format!(" at {point}")));
    first.extend((!finding.used.is_empty()).then(|| format!(" by {}", finding.used.join(", "))));
    let reading = match &finding.reading {
        Some(Reading::As { text, remarks }) => [&[format!("read as {text}")], remarks.as_slice()].concat(),
        _ => Vec::new(),
    };
    [first].iter().chain(&reading).chain(&finding.notes).chain(&finding.repairs).cloned().collect::<Vec<_>>().join("\n")
}

/// A mistake in another file is shown on the first line, with its own place in words.
fn of_input(document: &Document, mistake: &Diagnostic, severity: u8) -> Value {
    let (span, message) = match mistake.span.filter(|_| mistake.file() == Some(document.source.name())) {
        Some(span) => (span, mistake.message().to_string()),
        None => (document.source.line_span(1), mistake.to_string()),
    };
    let help = mistake.help().map_or(String::new(), |help| format!("\n{help}"));
    diagnostic(document, span, severity, if severity == ERROR { "input" } else { "warning" }, &(message + &help))
}

fn diagnostic(document: &Document, span: Span, severity: u8, code: &str, message: &str) -> Value {
    json!({"range": range(&document.source, span), "severity": severity, "code": code, "source": "leq", "message": message})
}
