//! `leq simplify`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::{Status, emit, load, named};
use crate::check::{Checker, Report, Verdict};
use crate::print::standalone_statement;
use crate::report::terminal::printable;
use crate::syntax::Source;

const EXAMPLES: &str = "\
Examples:
  leq simplify paper.leq main_bound
  leq simplify paper.leq main_bound --with \"alpha = 2\" --with \"tau -> 0\"";

/// Specialise and simplify a statement, and print the result as .leq text
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A .leq file
    file: PathBuf,
    /// A lemma, theorem, corollary or axiom in it
    name: String,
    /// A substitution such as "alpha = 2", or a limit from above such as "tau -> 0"; may be repeated
    #[arg(long, value_name = "CHANGE")]
    with: Vec<String>,
    /// Give each step N times the default budget of work
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    effort: u32,
}

impl Arguments {
    pub fn run(self) -> Status {
        let (program, module) = load(&self.file)?;
        let parent = named(&module, &self.name)?;
        let changes = Arc::new(Source::new("--with", self.with.join(", ")));
        let corollary = Arc::new(module.names.specialised(&parent, &changes).map_err(|error| vec![error])?);
        let checker = Checker::new(&program, self.effort, Arc::default()).adopting(&corollary, &module);
        let outcome = checker.outcome(&corollary).ok_or_else(|| Vec::from_iter(checker.error(&corollary)))?;
        // A statement that was derived is worth printing, even if the original is not proved.
        let is_derived = outcome.verdict() == Verdict::Proved || !outcome.finding.needs.is_empty();
        if is_derived {
            emit(&standalone_statement(&module, "corollary", &parent.name, &outcome.statement))?;
        }
        if let Some(reason) = outcome.reason() {
            let values =
                outcome.counterexample().into_iter().flatten().map(|(name, value)| format!("\n  {name} = {value}"));
            let message = format!("{}: {reason}{}", outcome.verdict().word(), values.collect::<String>());
            let _ = writeln!(anstream::stderr(), "{}", printable(&message));
        }
        Ok(Report { outcomes: vec![outcome.clone()], ..Report::default() }.exit_status())
    }
}
