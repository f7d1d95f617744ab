//! Statements and proofs as HTML, with a verdict on each step.

use std::collections::BTreeMap;
use std::fmt::Write;

use html_escape::encode_text;

use super::badge;
use crate::check::{Finding, Outcome, Reading, Role, Verdict};
use crate::print::escape;
use crate::print::math::{Math, Style};
use crate::print::paper::{Display, Entry, Piece};
use crate::syntax::Span;

/// The entries of one file.
pub struct Page<'a> {
    /// What each `id` starts with.
    prefix: String,
    /// The numbers of entries and of displays, by name and by label.
    numbers: BTreeMap<&'a str, usize>,
    outcome: Option<&'a Outcome>,
}

impl<'a> Page<'a> {
    pub fn new(prefix: String, entries: &'a [Entry]) -> Page<'a> {
        let pieces = entries.iter().flat_map(|entry| entry.statement.iter().chain(&entry.proof));
        let labels = pieces
            .filter_map(|piece| if let Piece::Display(display) = piece { display.label.as_deref() } else { None });
        let numbers = entries.iter().map(|entry| entry.name.as_str()).zip(1..).chain(labels.zip(1..)).collect();
        Page { prefix, numbers, outcome: None }
    }

    pub fn article(&mut self, entry: &Entry, outcome: Option<&'a Outcome>) -> String {
        self.outcome = outcome;
        let mut out = if entry.prose.is_empty() {
            String::new()
        } else {
            format!("<div class=\"prose\">{}</div>\n", self.pieces(&entry.prose))
        };
        let class = outcome.map_or("", |outcome| outcome.verdict().word());
        let _ = write!(
            out,
            "<article id=\"{}\" class=\"{class}\">\n<h3>{} {}",
            self.id(&entry.name),
            entry.heading,
            self.number(&entry.name)
        );
        out.extend(entry.title.iter().map(|title| format!(" <span class=\"title\">({})</span>", encode_text(title))));
        out.extend(outcome.map(|outcome| {
            format!(" {} <span class=\"place\">line {}</span>", badge(outcome.verdict()), outcome.line())
        }));
        let _ = writeln!(out, "</h3>\n<div>{}</div>", self.pieces(&entry.statement));
        out.extend(outcome.map(findings));
        if !entry.proof.is_empty() {
            let open = if outcome.is_some_and(|outcome| outcome.verdict().holds()) { "" } else { " open" };
            let steps = outcome.map_or(0, |outcome| outcome.steps.len());
            let count = if steps > 1 { format!(", in {steps} steps") } else { String::new() };
            let _ = writeln!(
                out,
                "<details{open}><summary>Proof{count}</summary>\n{}</details>",
                self.pieces(&entry.proof)
            );
        }
        out + "</article>\n"
    }

    fn id(&self, name: &str) -> String {
        format!("{}{}", self.prefix, escape::label(name))
    }

    fn number(&self, name: &str) -> usize {
        self.numbers.get(name).copied().unwrap_or_default()
    }

    fn pieces(&self, pieces: &[Piece]) -> String {
        pieces.iter().map(|piece| self.piece(piece)).collect()
    }

    fn piece(&self, piece: &Piece) -> String {
        match piece {
            Piece::Text(words) => encode_text(words).into_owned(),
            Piece::Emphasis(words) => format!("<em>{}</em>", encode_text(words)),
            Piece::Code(name) => format!("<code>{}</code>", encode_text(name)),
            Piece::Math(math) => math.mathml(Style::Inline),
            Piece::Entry(name, heading) => {
                format!("<a href=\"#{}\">{heading}&nbsp;{}</a>", self.id(name), self.number(name))
            }
            Piece::Equation(label) => format!("<a href=\"#{}\">({})</a>", self.id(label), self.number(label)),
            Piece::Display(display) => self.display(display),
            Piece::Paragraph => "<span class=\"paragraph\"></span>\n".to_string(),
            Piece::Verdict(step) => self.mark(Some(*step)),
            Piece::Annotation(..) => String::new(),
        }
    }

    fn mark(&self, step: Option<Span>) -> String {
        match step.and_then(|step| self.outcome?.step_at(step)) {
            Some(step) if step.role == Role::Closing && step.finding.verdict.holds() => {
                format!("<span class=\"tick\" title=\"line {}: proved\">goal&nbsp;✓</span>", step.line)
            }
            Some(step) if step.finding.verdict.holds() => {
                format!("<span class=\"tick\" title=\"line {}: proved\">✓</span>", step.line)
            }
            Some(step) => format!(" {}", badge(step.finding.verdict)),
            None => String::new(),
        }
    }

    fn display(&self, display: &Display) -> String {
        let id = display.label.as_ref().map_or(String::new(), |label| format!(" id=\"{}\"", self.id(label)));
        let number = display.label.as_ref().map_or(String::new(), |label| format!("({})", self.number(label)));
        let mut rows = String::new();
        for row in &display.rows {
            for (at, line) in row.lines.iter().enumerate() {
                let is_last = at + 1 == row.lines.len();
                let aside = if is_last {
                    format!("{}{number}{}", self.pieces(&row.reason), self.mark(row.step))
                } else {
                    String::new()
                };
                // The empty group keeps the space before a leading operator.
                let right = Math::row([Math::Group(Box::new(Math::Row(Vec::new()))), line.right.clone()]);
                let [left, right] = [&line.left, &right].map(|side| side.mathml(Style::Display));
                let _ = writeln!(rows, "<tr><td>{left}</td><td>{right}</td><td>{aside}</td></tr>");
            }
        }
        format!("\n<div class=\"display\"{id}><table>\n{rows}</table></div>\n")
    }
}

/// A display of a `.tex` file: how each of its steps was read, and its verdict.
pub fn read_display(id: &str, outcome: &Outcome) -> String {
    let mut rows = String::new();
    for step in &outcome.steps {
        let reading = match &step.finding.reading {
            Some(Reading::As { text, remarks }) => {
                let remarks: String =
                    remarks.iter().map(|remark| format!("<pre>{}</pre>", encode_text(remark))).collect();
                format!("<code>{}</code>{remarks}", encode_text(text))
            }
            _ => "not read".to_string(),
        };
        let _ = writeln!(
            rows,
            "<tr><td>line&nbsp;{}</td><td>{}</td><td>{reading}</td></tr>",
            step.line,
            badge(step.finding.verdict)
        );
    }
    let (verdict, name) = (outcome.verdict(), encode_text(outcome.name()));
    let heading =
        format!("<h3>{name} {} <span class=\"place\">{}</span></h3>", badge(verdict), encode_text(outcome.file()));
    let table = format!("<table class=\"plain\">\n{rows}</table>");
    format!("<article id=\"{id}\" class=\"{}\">\n{heading}\n{table}\n{}</article>\n", verdict.word(), findings(outcome))
}

/// Counterexamples, the reasons for what is unknown, warnings, and the axioms under a proof.
fn findings(outcome: &Outcome) -> String {
    let failure = |(span, found): (Span, &Finding)| match outcome.step_at(span) {
        Some(step) => finding(&format!("The step at line {}", step.line), found),
        None => finding("The statement", found),
    };
    let mut out: String = outcome.failures().into_iter().map(failure).collect();
    let warnings = outcome.warnings().iter();
    out.extend(
        warnings.map(|warning| {
            format!("<div class=\"finding unknown\">Warning: {}</div>\n", encode_text(warning.message()))
        }),
    );
    if !outcome.rests_on().is_empty() {
        let _ = writeln!(out, "<p class=\"aside\">Rests on {}.</p>", encode_text(&outcome.rests_on().join(", ")));
    }
    out
}

fn finding(subject: &str, finding: &Finding) -> String {
    let reason = encode_text(finding.reason.as_deref().unwrap_or("false"));
    let values = finding.counterexample.iter().flatten();
    let point: Vec<String> =
        values.map(|(name, value)| format!("<code>{} = {}</code>", encode_text(name), encode_text(value))).collect();
    let sentence = match finding.verdict {
        Verdict::Refuted if point.is_empty() => format!("{subject} is {reason}."),
        Verdict::Refuted => format!("{subject} is {reason} at {}.", point.join(", ")),
        _ => format!("{subject} is not proved: {reason}."),
    };
    let notes: String =
        finding.notes.iter().chain(&finding.repairs).map(|note| format!("<pre>{}</pre>", encode_text(note))).collect();
    format!("<div class=\"finding {}\">{sentence}{notes}</div>\n", finding.verdict.word())
}
