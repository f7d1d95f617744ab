//! A report as the protocol's diagnostics.

use gen_lsp_types::{self as lsp, DiagnosticSeverity as Severity};

use super::Document;
use super::position::range;
use crate::check::{Finding, Outcome, Report, Verdict};
use crate::syntax::{Diagnostic, Source, Span};

/// One underline in the editor.
#[derive(Clone, PartialEq)]
pub struct Mark {
    pub span: Span,
    severity: Severity,
    code: &'static str,
    message: String,
}

impl Mark {
    pub fn of_finding(span: Span, finding: &Finding) -> Mark {
        let severity = match finding.verdict {
            Verdict::Refuted => Severity::Error,
            // It only waits for something that has a diagnostic of its own.
            _ if !finding.needs.is_empty() => Severity::Information,
            _ => Severity::Warning,
        };
        Mark { span, severity, code: word(finding), message: described(finding) }
    }

    pub fn of_error(document: &Document, error: &Diagnostic) -> Mark {
        Mark::of_input(document, error, Severity::Error, "input")
    }

    /// A mistake in another file is shown on the first line, with its own place in words.
    fn of_input(document: &Document, mistake: &Diagnostic, severity: Severity, code: &'static str) -> Mark {
        let (span, message) = match mistake.span.filter(|_| mistake.file() == Some(document.source.name())) {
            Some(span) => (span, mistake.message().to_string()),
            None => (document.source.line_span(1), mistake.to_string()),
        };
        let help = mistake.help().map_or(String::new(), |help| format!("\n{help}"));
        Mark { span, severity, code, message: message + &help }
    }

    pub fn is_error(&self) -> bool {
        self.code == "input"
    }

    pub fn diagnostic(&self, source: &Source) -> lsp::Diagnostic {
        lsp::Diagnostic {
            range: range(source, self.span),
            severity: Some(self.severity),
            code: Some(self.code.into()),
            code_description: None,
            source: Some("leq".into()),
            message: self.message.clone().into(),
            tags: None,
            related_information: None,
            data: None,
        }
    }
}

pub fn of_report(document: &Document, report: &Report) -> Vec<Mark> {
    let errors = report.errors.iter().map(|error| Mark::of_error(document, error));
    let failures = own(document, report).flat_map(marked);
    let warnings = report.warnings.iter().chain(own(document, report).flat_map(Outcome::warnings));
    let warnings = warnings.map(|warning| Mark::of_input(document, warning, Severity::Warning, "warning"));
    errors.chain(failures.map(|(span, finding)| Mark::of_finding(span, finding))).chain(warnings).collect()
}

/// The places to underline. In a paper those are the flags alone, since most of its steps are open.
pub fn marked(outcome: &Outcome) -> Vec<(Span, &Finding)> {
    let mut failures = outcome.failures();
    failures.retain(|(_, finding)| !outcome.is_passage() || finding.status().is_some_and(|status| status.is_flag()));
    failures
}

fn word(finding: &Finding) -> &'static str {
    finding.status().map_or(finding.verdict.word(), |status| status.word())
}

/// The results in this file, not in those that it takes in.
pub fn own<'r>(document: &Document, report: &'r Report) -> impl Iterator<Item = &'r Outcome> {
    report.outcomes.iter().filter(|outcome| outcome.file() == document.source.name())
}

/// The verdict and its evidence, a line for each.
pub fn described(finding: &Finding) -> String {
    let flagged = finding.annotation.as_ref().and_then(|annotation| Some(&annotation.flag.as_ref()?.values));
    let values = flagged
        .or(finding.counterexample.as_ref())
        .into_iter()
        .flatten()
        .map(|(name, value)| format!("{name} = {value}"));
    let point = values.collect::<Vec<_>>().join(", ");
    let mut first = word(finding).to_string();
    first.extend(finding.reason.iter().map(|reason| format!(": {reason}")));
    first.extend((!point.is_empty()).then(|| format!(" at {point}")));
    first.extend((!finding.used.is_empty()).then(|| format!(" by {}", finding.used.join(", "))));
    let read = finding
        .annotation
        .iter()
        .flat_map(|it| it.read_as.iter().map(|text| format!("read as {text}")).chain(it.remarks.clone()));
    let reading: Vec<String> = read.collect();
    let notes = finding.notes.iter().filter(|note| !first.ends_with(note.as_str()));
    [&first].into_iter().chain(&reading).chain(notes).chain(&finding.repairs).cloned().collect::<Vec<_>>().join("\n")
}
