//! A peer that an environment variable names.

use std::path::Path;
use std::process::Command;

use crate::timing::milliseconds;

/// How long its command lines take on a file. They are parted by `;`. With none, it is NaN.
pub fn peer(variable: &str, name: &Path) -> f64 {
    let Ok(lines) = std::env::var(variable) else { return f64::NAN };
    let run = |line: &str| {
        let mut words = line.split_whitespace();
        milliseconds(Command::new(words.next().expect("a program")).args(words).arg(name))
    };
    lines.split(';').map(run).sum()
}
