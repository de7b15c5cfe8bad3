//! The command line. Only this program prints or touches files.

mod args;
mod brushes;
mod build;
mod check;
mod console;
mod demo;
mod explain;
mod failure;
mod files;
mod hints;
mod info;
mod level;
mod reference;
mod render;
mod tools;
#[cfg(feature = "window")]
mod view;
mod vis;

use std::process::ExitCode;

use clap::Parser;

use self::args::{Cli, Command};
use self::console::Console;
use self::failure::Failure;

fn main() -> ExitCode {
    let cli = match Cli::try_parse_from(tools::arguments()) {
        Ok(cli) => cli,
        Err(fault)
            if fault.use_stderr() && std::env::args_os().any(|argument| argument == "--json") =>
        {
            let text = fault.to_string();
            let summary =
                text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
            return Console::new(true, true).finish(Err(Failure::usage(
                summary.split_whitespace().collect::<Vec<_>>().join(" "),
            )));
        }
        Err(fault) => fault.exit(),
    };
    let mut console = Console::new(cli.quiet, cli.json);
    let result = start_threads(cli.threads).and_then(|()| match &cli.command {
        Command::Demo(args) => demo::run(args, &mut console),
        Command::Build(args) => build::run(args, &mut console),
        Command::Vis(args) => vis::run(args, &mut console),
        Command::Render(args) => render::run(args, &mut console),
        #[cfg(feature = "window")]
        Command::View(args) => view::run(args, &mut console),
        Command::Hints(args) => hints::run(args, &mut console),
        Command::Explain(args) => explain::run(args, &mut console),
        Command::Check(args) => check::run(args, &mut console),
        Command::Info(args) => info::run(args, &mut console),
        Command::As(args) => tools::run(args, &mut console),
        Command::Completions { shell } => reference::completions(*shell),
        Command::Manual { command } => reference::manual(command.as_deref()),
    });
    console.finish(result)
}

fn start_threads(count: Option<u16>) -> Result<(), Failure> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count.map_or(0, usize::from));
    pool.use_current_thread().build_global().map_err(Failure::no_threads)
}
