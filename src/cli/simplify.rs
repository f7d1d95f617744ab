//! `leq simplify`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::{Status, emit, load, named};
use crate::check::{Checker, Report, Verdict};
use crate::print::standalone_statement;
use crate::report::terminal::printable;
use crate::syntax::{Diagnostic, Source};

const EXAMPLES: &str = "\
Examples:
  leq simplify paper.leq main_bound
  leq simplify paper.leq main_bound --with \"alpha = 2\" --with \"tau -> 0\"
  leq simplify paper.leq main_bound --for \"n : nat\" --with \"m = 2*n\"";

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
    /// New variables for the changes to mention, such as "n : nat" or "a, b : real"; may be repeated
    #[arg(long = "for", value_name = "VARIABLES")]
    variables: Vec<String>,
    /// Give each step N times the default budget of work
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    effort: u32,
}

impl Arguments {
    pub fn run(self) -> Status {
        let (program, module) = load(&self.file)?;
        let parent = named(&module, &self.name)?;
        let changes = Arc::new(Source::new("--with", self.with.join(", ")));
        let variables = Arc::new(Source::new("--for", self.variables.join(", ")));
        let corollary = module.names.specialised(&parent, &variables, &changes);
        let corollary = Arc::new(corollary.map_err(|error| vec![for_the_command_line(error)])?);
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

/// Whatever else an unknown name may be a slip for, here it is most likely a new variable.
fn for_the_command_line(error: Diagnostic) -> Diagnostic {
    match error.message().strip_prefix('`').and_then(|rest| rest.strip_suffix("` is not declared")) {
        Some(name) if error.file() == Some("--with") => {
            let guess = error.help().filter(|help| !help.starts_with("declare")).map(|help| format!("{help}\n"));
            let help = format!("{}for a new variable, add --for \"{name} : real\"", guess.unwrap_or_default());
            error.with_help(help)
        }
        _ => error,
    }
}
