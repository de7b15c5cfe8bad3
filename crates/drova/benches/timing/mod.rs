//! What the benchmarks share.

use std::process::{Command, Stdio};
use std::time::Instant;

/// How long a whole process takes.
pub fn milliseconds(command: &mut Command) -> f64 {
    let started = Instant::now();
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
    assert!(status.is_ok_and(|status| status.success()), "{command:?} failed");
    started.elapsed().as_secs_f64() * 1000.0
}

pub fn drova(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_drova"));
    command.args(arguments.split(' '));
    command
}

/// The files named on the command line.
pub fn files() -> impl Iterator<Item = String> {
    std::env::args().skip(1).filter(|argument| !argument.starts_with("--"))
}
