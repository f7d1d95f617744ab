//! `leq completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Status, emit};

const EXAMPLES: &str = "\
Examples:
  leq completions bash > ~/.local/share/bash-completion/completions/leq
  leq completions fish > ~/.config/fish/completions/leq.fish";

/// Print a script that completes leq's commands in a shell
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The shell that will read it
    shell: Shell,
}

impl Arguments {
    pub fn run(self) -> Status {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "leq", &mut script);
        emit(&String::from_utf8_lossy(&script))?;
        Ok(0)
    }
}
