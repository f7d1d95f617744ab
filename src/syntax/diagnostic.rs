//! Bad input, as data. `report::terminal` draws it.

use std::fmt;
use std::sync::Arc;

use super::{Source, Span};

/// A mistake in the input: its place, its cause and, where one is likely, a repair.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub(crate) message: String,
    /// Absent for a mistake that has no text, such as a missing file.
    pub(crate) source: Option<Arc<Source>>,
    pub(crate) span: Option<Span>,
    pub(crate) help: Option<String>,
    /// Another place in the same source that bears on the mistake.
    pub(crate) related: Option<Box<(Span, String)>>,
}

impl Diagnostic {
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { span: Some(span), ..Diagnostic::unplaced(message) }
    }

    pub(crate) fn unplaced(message: impl Into<String>) -> Diagnostic {
        Diagnostic { message: message.into(), source: None, span: None, help: None, related: None }
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Diagnostic {
        Diagnostic { help: Some(help.into()), ..self }
    }

    pub(crate) fn with_related(self, span: Span, label: impl Into<String>) -> Diagnostic {
        Diagnostic { related: Some(Box::new((span, label.into()))), ..self }
    }

    /// Says which text the span refers to, unless that is known already.
    pub(crate) fn within(mut self, source: &Arc<Source>) -> Diagnostic {
        self.source.get_or_insert_with(|| source.clone());
        self
    }

    /// The cause.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The likely repair.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The file that holds the mistake.
    pub fn file(&self) -> Option<&str> {
        Some(self.source.as_ref()?.name())
    }

    /// The line of the mistake, from 1.
    pub fn line(&self) -> Option<usize> {
        Some(self.source.as_ref()?.line(self.span?.start))
    }

    /// The column of the mistake, in characters from 1.
    pub fn column(&self) -> Option<usize> {
        Some(self.source.as_ref()?.column(self.span?.start))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let (Some(file), Some(line)) = (self.file(), self.line()) {
            write!(out, "{file}:{line}: ")?;
        }
        out.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// The candidate nearest in spelling to `word`, if one is near enough to be what was meant.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = word.chars().count();
    let lower = word.to_lowercase();
    candidates
        .into_iter()
        .filter(|candidate| *candidate != word && candidate.len().abs_diff(word.len()) <= 3)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= (length / 3).min(3))
        .min()
        .map(|(_, candidate)| candidate)
}
