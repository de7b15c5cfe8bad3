//! The command line. Only this program prints or touches files.

mod args;
mod brushes;
mod build;
mod check;
mod console;
mod demo;
mod explain;
mod export;
mod failure;
mod files;
mod heap;
mod hints;
mod info;
mod level;
mod light;
mod reference;
mod render;
mod run;
mod tools;
#[cfg(feature = "window")]
mod view;
mod vis;
mod watch;

use std::process::ExitCode;

use clap::Parser;

use self::args::{Cli, Command};
use self::console::Console;
use self::failure::{Failure, Result};
use self::files::Files;
use self::run::Run;

fn main() -> ExitCode {
    heap::prepare();
    let cli = match Cli::try_parse_from(tools::arguments()) {
        Ok(cli) => cli,
        Err(fault) => return explain_usage(&fault),
    };
    let mut run = Run::new(Console::new(cli.quiet, cli.json));
    run.console.denied = cli.deny_warnings;
    let result = start_threads(cli.threads).and_then(|()| {
        run.commit(|run| match &cli.command {
            Command::Demo(args) => demo::run(args, run),
            Command::Build(args) => build::run(args, run),
            Command::Vis(args) => vis::run(args, run),
            Command::Light(args) => light::run(args, run),
            Command::Render(args) => render::run(args, run),
            #[cfg(feature = "window")]
            Command::View(args) => view::run(args, run),
            Command::Hints(args) => hints::run(args, run),
            Command::Explain(args) => explain::run(args, run),
            Command::Export(args) => export::run(args, run),
            Command::Check(args) => check::run(args, run),
            Command::Info(args) => info::run(args, run),
            Command::As(args) => tools::run(args, run),
            Command::Completions { shell } => reference::completions(*shell),
            Command::Manual { command } => reference::manual(command.as_deref()),
        })
    });
    run.console.finish(result)
}

/// Prints the help or the version that was asked for, or what is wrong with the arguments.
fn explain_usage(fault: &clap::Error) -> ExitCode {
    let words: Vec<_> = std::env::args_os().collect();
    let wants_json = words.iter().any(|word| word == "--json");
    // clap would echo these to the terminal.
    let has_controls = words.iter().any(|word| word.to_string_lossy().contains(char::is_control));
    if !fault.use_stderr() {
        return Console::default().finish(console::printed(fault.print()));
    } else if !wants_json && !has_controls {
        fault.exit();
    }
    let text = fault.to_string();
    let summary = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    let summary = summary.split_whitespace().collect::<Vec<_>>().join(" ");
    Console::new(true, wants_json).finish(Err(Failure::usage(summary)))
}

fn start_threads(count: Option<u16>) -> Result {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count.map_or(0, usize::from));
    pool.use_current_thread().build_global().map_err(Failure::no_threads)
}
