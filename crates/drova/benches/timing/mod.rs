//! What the benchmarks share.

use std::io::ErrorKind;
use std::process::{Command, Stdio};
use std::time::Instant;

/// How long a whole process takes. A program that is not installed takes NaN.
pub fn milliseconds(command: &mut Command) -> f64 {
    let started = Instant::now();
    match command.stdout(Stdio::null()).stderr(Stdio::null()).status() {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return f64::NAN,
        status => assert!(status.is_ok_and(|status| status.success()), "{command:?} failed"),
    }
    started.elapsed().as_secs_f64() * 1000.0
}

pub fn drova(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_drova"));
    command.args(arguments.split(' '));
    command
}

/// The files named on the command line that end in one of these.
pub fn files(endings: &[&str]) -> impl Iterator<Item = String> {
    std::env::args().filter(|argument| endings.iter().any(|ending| argument.ends_with(ending)))
}
