//! `leq deps`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, ValueEnum};

use super::{Status, emit, load, named};
use crate::check::{Checker, Report};
use crate::report::deps::Graph;
use crate::syntax::Diagnostic;

const EXAMPLES: &str = "\
Examples:
  leq deps paper.leq main_bound
  leq deps paper.leq main_bound --format dot | dot -Tsvg > main_bound.svg";

/// Show the lemmas and cited axioms under a result
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The .leq file
    file: PathBuf,
    /// A lemma, theorem or corollary in it
    name: String,
    /// How to print them
    #[arg(long, value_enum, default_value_t = Format::Tree)]
    format: Format,
    /// Also show the library's routine lemmas and foundations, where a proof uses them directly
    #[arg(long)]
    library: bool,
    /// Give each step N times the default budget of work
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    effort: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Tree,
    /// Graphviz
    Dot,
}

impl Arguments {
    pub fn run(self) -> Status {
        let (program, module) = load(&self.file)?;
        let declaration = named(&module, &self.name)?;
        let checker = Arc::new(Checker::new(&program, self.effort, Arc::default()));
        let outcome = checker.outcome(&declaration).ok_or_else(|| {
            let elsewhere =
                || Diagnostic::unplaced(format!("`{}` is not checked in {}", self.name, self.file.display()));
            vec![checker.error(&declaration).unwrap_or_else(elsewhere)]
        })?;
        let graph = Graph::new(&checker, outcome, self.library);
        emit(&match self.format {
            Format::Tree => graph.tree() + &outcome.reason().map(|reason| format!("{reason}\n")).unwrap_or_default(),
            Format::Dot => graph.dot(),
        })?;
        Ok(Report { outcomes: vec![outcome.clone()], ..Report::default() }.exit_status())
    }
}
