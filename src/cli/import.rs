//! `leq import`.

use std::path::PathBuf;

use clap::Args;

use super::{Status, emit};
use crate::elaborate::Loader;
use crate::syntax::Diagnostic;

const EXAMPLES: &str = "\
Examples:
  leq import paper.tex > paper.leq";

/// Print the displays of a LaTeX file as a .leq file to go on from
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A .tex file
    file: PathBuf,
}

impl Arguments {
    pub fn run(self) -> Status {
        if !Loader::is_latex(&self.file) {
            return Err(vec![Diagnostic::unplaced(format!("{} is not a .tex file", self.file.display()))]);
        }
        let program = Loader::default().load(&[self.file]);
        match program.papers.first() {
            Some(paper) if program.errors.is_empty() => emit(paper.module.source.text()).map(|()| 0),
            _ => Err(program.errors),
        }
    }
}
