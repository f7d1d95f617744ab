//! The parts of the terminal report that are only for the displays of a `.tex` file.

use std::fmt::Write;

use super::terminal::{badge, printable};
use crate::check::{Outcome, Reading, Report, Verdict};

/// How each step was read, with its verdict. What an opaque quantity stands for is said once.
pub fn readings(outcome: &Outcome) -> String {
    let (mut text, mut said) = (String::new(), Vec::new());
    for step in &outcome.steps {
        let Some(Reading::As { text: reading, remarks }) = &step.finding.reading else { continue };
        let _ = writeln!(text, "  line {}  {}  {}", step.line, badge(step.finding.verdict), printable(reading));
        for remark in remarks {
            if !said.contains(&remark) {
                let _ = writeln!(text, "    {}", printable(remark));
                said.push(remark);
            }
        }
    }
    text
}

/// The totals of steps, if there are displays.
pub fn totals(report: &Report) -> Option<String> {
    let displays = report.outcomes.iter().filter(|outcome| outcome.is_display());
    let findings: Vec<_> = displays.flat_map(|outcome| &outcome.steps).map(|step| &step.finding).collect();
    let read: Vec<Verdict> =
        findings.iter().filter(|finding| !finding.is_unread()).map(|finding| finding.verdict).collect();
    let count = |verdict| read.iter().filter(|found| **found == verdict).count();
    let [proved, refuted, unknown] = [Verdict::Proved, Verdict::Refuted, Verdict::Unknown].map(count);
    let unread = findings.len() - read.len();
    (!findings.is_empty())
        .then(|| format!("steps: {proved} proved, {refuted} refuted, {unknown} unknown, {unread} unread"))
}
