//! Everything that is printed: results, diagnostics and the progress bar.

use std::fmt::{Display, Write as _};
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use drova::{Diagnostic, Progress};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::{Map, Value, json};

use crate::failure::Failure;

/// How many diagnostics of one kind are shown as text. JSON has them all.
const MAX_REPEATS: usize = 20;

/// Remedies name our own flags, which the command lines of other tools do not have.
const STAND_IN_NOTE: &str = "note: the flags named above are those of `drova build`; \
    for WADs, qbsp has -wadpath and hlcsg has WADROOT\n";

const BAR_STEPS: f64 = 1e9;

/// Gathers what a command has to say, and prints it when the command ends.
#[derive(Default)]
pub struct Console {
    quiet: bool,
    /// The keys of the object to print, under `--json`.
    json: Option<Map<String, Value>>,
    text: String,
    diagnostics: Vec<Diagnostic>,
    /// What JSON adds to the diagnostic of a leak.
    gap: Value,
    stands_in: bool,
}

impl Console {
    pub fn new(quiet: bool, json: bool) -> Self {
        Self { quiet, json: json.then(Map::new), ..Self::default() }
    }

    /// Notes that the command line was another tool's.
    pub fn stand_in(&mut self) {
        self.stands_in = true;
    }

    pub fn wants_json(&self) -> bool {
        self.json.is_some()
    }

    /// Adds a line to the text results.
    pub fn say(&mut self, line: impl Display) {
        _ = writeln!(self.text, "{line}");
    }

    /// Adds a key to the JSON results.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        if let Some(object) = &mut self.json {
            object.insert(key.into(), value.into());
        }
    }

    pub fn set_gap(&mut self, gap: Value) {
        self.gap = gap;
    }

    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// All that there is to say so far, for a log.
    pub fn transcript(&self) -> String {
        let mut text = String::new();
        describe(&self.diagnostics, &mut text);
        text + &self.text
    }

    pub fn warn(&mut self, file: &Path, warnings: impl IntoIterator<Item = Diagnostic>) {
        self.diagnostics
            .extend(warnings.into_iter().map(|warning| warning.in_file(file.display())));
    }

    /// Prints the warnings so far, for a command that goes on running. JSON keeps them for the end.
    #[cfg(feature = "window")]
    pub fn flush_warnings(&mut self) {
        if self.json.is_none() {
            let mut text = String::new();
            describe(&std::mem::take(&mut self.diagnostics), &mut text);
            _ = io::stderr().write_all(disguise(&text, |_| "*".into()).as_bytes());
        }
    }

    /// Runs `job`, with a bar if someone is watching.
    pub fn with_progress<T>(&self, job: impl FnOnce(Progress<'_>) -> T) -> T {
        if self.quiet || !io::stderr().is_terminal() {
            return job(Progress::default());
        }
        let style = ProgressStyle::with_template(
            "Building {wide_bar:.cyan/blue} {percent}%, about {eta} left",
        );
        let bar =
            ProgressBar::new(BAR_STEPS as u64).with_style(style.expect("the template is valid"));
        let result = job(Progress::new(&|share| bar.inc((share * BAR_STEPS) as u64)));
        bar.finish_and_clear();
        result
    }

    /// A line of news for someone who is watching a job of unknown length. It goes when it is dropped.
    pub fn spinner(&self) -> ProgressBar {
        let spinner = if self.quiet { ProgressBar::hidden() } else { ProgressBar::new_spinner() };
        spinner.enable_steady_tick(Duration::from_millis(100));
        spinner.with_message("Building").with_finish(ProgressFinish::AndClear)
    }

    pub fn finish(mut self, result: Result<(), Failure>) -> ExitCode {
        let status = result.as_ref().map_or_else(|failure| failure.status, |()| 0);
        self.diagnostics.extend(result.err().map(|failure| *failure.diagnostic));
        let (mut out, mut err) = (String::new(), String::new());
        if let Some(mut object) = self.json {
            object.insert(
                "diagnostics".into(),
                self.diagnostics.iter().map(|diagnostic| to_json(diagnostic, &self.gap)).collect(),
            );
            out = format!("{:#}\n", Value::from(object));
            if status == 0 {
                out = disguise(&out, |letter| format!("\\u{letter:04x}"));
            }
        } else if status == 0 && !self.quiet {
            out = disguise(&self.text, |_| "*".into());
        }
        describe(&self.diagnostics, &mut err);
        if self.stands_in && err.contains(" --") {
            err += STAND_IN_NOTE;
        }
        if status == 0 {
            err = disguise(&err, |_| "*".into());
        }
        // A reader that has gone away is no failure of the build.
        _ = io::stderr().write_all(err.as_bytes());
        _ = io::stdout().write_all(out.as_bytes());
        status.into()
    }
}

/// Ultimate Doom Builder takes the word "error" as failure, even in the name of a file or map.
/// This respells its "o".
fn disguise(text: &str, respell: impl Fn(u8) -> String) -> String {
    let (mut safe, mut copied) = (String::new(), 0);
    for (at, _) in text.to_ascii_lowercase().match_indices("error") {
        safe += &text[copied..at + 3];
        safe += &respell(text.as_bytes()[at + 3]);
        copied = at + 4;
    }
    safe + &text[copied..]
}

fn describe(diagnostics: &[Diagnostic], out: &mut String) {
    let mut counts = std::collections::BTreeMap::new();
    for diagnostic in diagnostics {
        let count = counts.entry(diagnostic.code).or_insert(0);
        *count += 1;
        if *count <= MAX_REPEATS {
            _ = writeln!(out, "{diagnostic}");
        }
    }
    for (code, count) in counts.into_iter().filter(|&(_, count)| count > MAX_REPEATS) {
        _ = writeln!(
            out,
            "... and {} more of [{code}]; --json lists them all",
            count - MAX_REPEATS
        );
    }
}

fn to_json(diagnostic: &Diagnostic, gap: &Value) -> Value {
    let fields = [
        ("severity", json!(diagnostic.severity.to_string())),
        ("code", json!(diagnostic.code)),
        ("message", json!(diagnostic.message)),
        ("file", json!(diagnostic.file)),
        ("line", json!(diagnostic.line)),
        ("position", json!(diagnostic.position)),
        ("gap", if diagnostic.code == "leak" { gap.clone() } else { Value::Null }),
    ];
    fields.into_iter().filter(|(_, value)| !value.is_null()).collect()
}
