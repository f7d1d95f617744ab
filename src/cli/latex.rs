//! `leq latex`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::check::with_progress;
use super::{Status, emit, load, output};
use crate::check::{self, Checker, Options, no_such_declaration};
use crate::elaborate::{Declaration, Module, Symbol};
use crate::print::paper;
use crate::report::latex;
use crate::syntax::{Diagnostic, canonical_name};

const EXAMPLES: &str = "\
Examples:
  leq latex paper.leq main_bound
  leq latex paper.leq --standalone --output paper.tex && pdflatex paper.tex
  leq latex paper.leq --standalone --annotate --output paper.tex && leq check paper.tex

The statements are checked first, and any that is not proved is marked. The exit status is that of `leq check`.";

/// Typeset statements and proofs as LaTeX
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The .leq file
    file: PathBuf,
    /// Claims and definitions in it [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Make a whole document for pdflatex, not fragments to paste
    #[arg(long)]
    standalone: bool,
    /// Add the `% leq:` comments with which `leq check` reads the numerical displays back
    #[arg(long)]
    annotate: bool,
    /// Skip the checking; every statement is then marked as not checked
    #[arg(long)]
    draft: bool,
    /// Leave the proofs out
    #[arg(long)]
    no_proofs: bool,
    /// Break formulas to fit a line of this many ems [default: 33, or 41 with --standalone]
    #[arg(long, value_name = "EM", value_parser = clap::value_parser!(u16).range(15..=200))]
    width: Option<u16>,
    /// Write to this file, not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Give each step N times the default budget of work
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    effort: u32,
}

impl Arguments {
    pub fn run(self) -> Status {
        let (program, module) = load(&self.file)?;
        if !program.papers.is_empty() {
            let error = Diagnostic::unplaced(format!("{} is LaTeX already", self.file.display()));
            return Err(vec![error.with_help("`leq check` checks it, and `leq import` turns it into a .leq file")]);
        }
        let names: Vec<String> = self.names.iter().map(|name| canonical_name(name)).collect();
        let mut errors: Vec<Diagnostic> =
            program.modules.iter().flat_map(|module| paper::latex_errors(module)).collect();
        errors.extend(names.iter().filter_map(|name| unknown_name(&module, name)));
        self.output.iter().try_for_each(|path| output::ensure_not_input(path, &program))?;
        if !errors.is_empty() {
            return Err(errors);
        }

        // Naming the claims leaves the imported results that they do not use unchecked.
        let claims = module.declarations().map(|claim| claim.name.to_string());
        let only: Vec<String> = claims.filter(|name| names.is_empty() || names.contains(name)).collect();
        let report = match self.draft || only.is_empty() {
            true => check::Report::default(),
            false => with_progress(&program, &Options { effort: self.effort, only, ..Options::default() }),
        };
        if !report.errors.is_empty() {
            return Err(report.errors);
        }

        let default_width = if self.standalone { latex::DOCUMENT_WIDTH } else { latex::FRAGMENT_WIDTH };
        let options = paper::Options {
            names: &names,
            room: self.width.map_or(default_width, f32::from),
            with_definitions: self.standalone,
            with_proofs: !self.no_proofs,
            with_annotations: self.annotate,
        };
        let outcome = |claim: &Arc<Declaration>| report.outcome_of(claim);
        let unchecked = Arc::new(Checker::new(&program, self.effort, Arc::default()));
        let statement = |claim: &Arc<Declaration>| match outcome(claim) {
            Some(outcome) => Some(outcome.statement.clone()),
            None => unchecked.statement(claim).ok(),
        };
        let entries = paper::entries(&module, &options, &statement);
        let checked: Vec<latex::Checked> =
            entries.iter().map(|entry| (entry, entry.claim.as_ref().and_then(outcome))).collect();
        let text =
            if self.standalone { latex::document(module.source.name(), &checked) } else { latex::fragments(&checked) };
        match &self.output {
            Some(path) => output::write(path, &text, &program)?,
            None => emit(&text)?,
        }
        Ok(report.exit_status())
    }
}

fn unknown_name(module: &Module, name: &str) -> Option<Diagnostic> {
    match module.symbol(name).as_ref().and_then(Symbol::place) {
        Some((source, _)) if Arc::ptr_eq(source, &module.source) => None,
        Some((source, _)) => {
            let message = format!("`{name}` is declared in {}, not in {}", source.name(), module.source.name());
            Some(Diagnostic::unplaced(message).with_help("name that file instead"))
        }
        None => Some(no_such_declaration(name, module.declarations().map(|declaration| &*declaration.name))),
    }
}
