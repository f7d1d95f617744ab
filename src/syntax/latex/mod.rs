//! Reads the displays of a LaTeX document, and translates them to `.leq` text.
//!
//! | stage | module |
//! |---|---|
//! | source to tokens, macros, files and environments | `tokens`, `macros`, `document` |
//! | a display to what it draws, by `grammar/latex.pest` | `clean`, `layout` |
//! | that to chains and steps, given the `% leq:` lines | `chains`, `directive`, `scope`, `reading`, `steps` |
//! | steps to lemmas | `translate`, `emit` |

mod chains;
mod clean;
mod directive;
mod document;
mod emit;
mod layout;
mod macros;
mod reading;
mod scope;
mod steps;
#[cfg(test)]
mod tests;
mod tokens;
mod translate;

pub use tokens::Place;
pub use translate::translate;

use super::{Diagnostic, Source};
use std::sync::Arc;

/// A document as `.leq` text. Checking that text checks the document.
pub struct Translation {
    pub text: String,
    /// For each line of the text, where it came from.
    pub origins: Vec<Place>,
    /// The main file, then those that it inputs.
    pub files: Vec<Arc<Source>>,
    pub displays: Vec<Display>,
    pub errors: Vec<Diagnostic>,
}

pub struct Display {
    /// Its label, or `display_` and its line.
    pub name: String,
    pub place: Place,
    pub steps: Vec<Relation>,
}

/// One relation of a display, or a whole display that is not read.
pub struct Relation {
    pub place: Place,
    /// How it was read, or why it was not.
    pub reading: Result<Understood, String>,
}

pub struct Understood {
    pub text: String,
    /// Its line in the translation, from 1.
    pub line: usize,
    /// What the opaque quantities in `text` stand for, and any choice between readings.
    pub remarks: Vec<String>,
    /// Why a counterexample to `text` might not be one to the author's claim, and what would settle that.
    pub doubts: Vec<String>,
}
