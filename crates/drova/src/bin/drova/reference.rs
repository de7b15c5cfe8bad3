//! `drova completions` and `drova manual`, which come from the definitions of the arguments.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::args::Cli;
use crate::console::printed;
use crate::{Failure, Result};

pub fn completions(shell: Shell) -> Result {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "drova", &mut script);
    printed(io::stdout().write_all(&script))
}

pub fn manual(command: Option<&str>) -> Result {
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    let subject = command.map_or(Some(&program), |name| program.find_subcommand(name));
    let subject = subject.ok_or_else(|| Failure::usage("name a command that --help lists"))?;
    printed(Man::new(subject.clone()).render(&mut io::stdout()))
}
