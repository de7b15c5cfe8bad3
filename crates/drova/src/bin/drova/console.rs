//! Everything that is printed: results, diagnostics and the progress bar.

use std::collections::BTreeMap;
use std::fmt::{Display, Write as _};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use drova::{Diagnostic, Progress};
use drova_report::Code;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::{Map, Value, json};

use crate::{Failure, Result};

/// How many diagnostics of one kind are shown as text. JSON has them all.
const MAX_REPEATS: usize = 20;

/// Remedies name our own flags, which the command lines of other tools do not have.
const FLAGS_NOTE: &str = "note: the flags named above are those of `drova build`; \
    for WADs, qbsp has -wadpath and hlcsg has WADROOT\n";

const BAR_STEPS: f64 = 1e9;

/// Gathers what a command has to say, and prints it when the command ends.
#[derive(Default)]
pub struct Console {
    quiet: bool,
    pub wants_json: bool,
    /// The keys of the object to print, under `--json`.
    json: Map<String, Value>,
    /// Its `levels`.
    pub levels: Vec<Value>,
    text: String,
    pub diagnostics: Vec<Diagnostic>,
    /// What JSON adds to the diagnostic of a leak, by the name of its map.
    pub gaps: BTreeMap<String, Value>,
    /// The exit status of the worst failure so far.
    status: u8,
    /// Whether the command line was another tool's.
    pub is_other_tool: bool,
}

/// How long the results were at some moment.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    text: usize,
    levels: usize,
}

impl Console {
    pub fn new(quiet: bool, json: bool) -> Self {
        Self { quiet, wants_json: json, ..Self::default() }
    }

    /// Whether results are printed at all, and so are worth working out.
    pub fn wants_results(&self) -> bool {
        self.wants_json || !self.quiet
    }

    /// Adds a line to the text results.
    pub fn say(&mut self, line: impl Display) {
        self.text += &escape_controls(&format!("{line}\n"), char::escape_default);
    }

    /// Adds a key to the JSON results.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.json.insert(key.into(), value.into());
    }

    /// Adds to a count among the JSON results.
    pub fn add_to(&mut self, key: &str, count: usize) {
        self.set(key, self.json.get(key).and_then(Value::as_u64).unwrap_or(0) + count as u64);
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { text: self.text.len(), levels: self.levels.len() }
    }

    pub fn roll_back(&mut self, since: Checkpoint) {
        self.text.truncate(since.text);
        self.levels.truncate(since.levels);
    }

    /// Notes the failure of one source, where the command goes on to others.
    pub fn fail(&mut self, failure: Failure) {
        self.status = self.status.max(failure.status);
        self.diagnostics.push(*failure.diagnostic);
    }

    /// The diagnostics and results so far, for a log.
    pub fn transcript(&self) -> String {
        describe(&self.diagnostics) + &self.text
    }

    pub fn warn(&mut self, file: &Path, warnings: impl IntoIterator<Item = Diagnostic>) {
        self.diagnostics
            .extend(warnings.into_iter().map(|warning| warning.in_file(file.display())));
    }

    /// Prints the warnings so far, for a command that goes on running. JSON keeps them for the end.
    #[cfg(feature = "window")]
    pub fn flush_warnings(&mut self) {
        if !self.wants_json {
            let text = describe(&std::mem::take(&mut self.diagnostics));
            _ = io::stderr().write_all(mask_error_word(&text, |_| "*".into()).as_bytes());
        }
    }

    /// Runs `job`, with a progress bar on a terminal.
    pub fn with_progress<T>(&self, job: impl FnOnce(Progress<'_>) -> T) -> T {
        if self.quiet || !io::stderr().is_terminal() {
            return job(Progress::default());
        }
        let template = "Building {wide_bar:.cyan/blue} {percent}%, about {eta} left";
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::new(BAR_STEPS as u64).with_style(style);
        let result = job(Progress::new(&|share| bar.inc((share * BAR_STEPS) as u64)));
        bar.finish_and_clear();
        result
    }

    /// A status line for a job of unknown length. It is cleared when it is dropped.
    pub fn spinner(&self) -> ProgressBar {
        let spinner = if self.quiet { ProgressBar::hidden() } else { ProgressBar::new_spinner() };
        spinner.enable_steady_tick(Duration::from_millis(100));
        spinner.with_message("Building").with_finish(ProgressFinish::AndClear)
    }

    pub fn finish(mut self, result: Result) -> ExitCode {
        result.unwrap_or_else(|failure| self.fail(failure));
        let results = self.results();
        let mut out = io::stdout();
        let written = out.write_all(results.as_bytes()).and_then(|()| out.flush());
        printed(written).unwrap_or_else(|failure| self.fail(failure));

        let mut err = describe(&self.diagnostics);
        if self.is_other_tool && err.contains(" --") {
            err += FLAGS_NOTE;
        }
        if self.status == 0 {
            err = mask_error_word(&err, |_| "*".into());
        }
        _ = io::stderr().write_all(err.as_bytes());
        self.status.into()
    }

    fn results(&mut self) -> String {
        if !self.wants_json {
            return if self.quiet {
                String::new()
            } else {
                mask_error_word(&self.text, |_| "*".into())
            };
        }
        let mut object = std::mem::take(&mut self.json);
        if !self.levels.is_empty() {
            object.insert("levels".into(), std::mem::take(&mut self.levels).into());
        }
        let diagnostics = self.diagnostics.iter().map(|diagnostic| to_json(diagnostic, &self.gaps));
        object.insert("diagnostics".into(), diagnostics.collect());
        let escape = |letter: u32| format!("\\u{letter:04x}");
        let text = format!("{:#}\n", Value::from(object));
        let text = escape_controls(&text, |letter| escape(letter.into()));
        if self.status == 0 { mask_error_word(&text, |letter| escape(letter.into())) } else { text }
    }
}

/// Whether standard output took what was written. A reader that has gone away is no failure.
pub fn printed(result: io::Result<()>) -> Result {
    let cause = result.err().filter(|cause| cause.kind() != ErrorKind::BrokenPipe);
    cause.map_or(Ok(()), |cause| Err(Failure::cannot_write("standard output".as_ref(), &cause)))
}

/// A file's name could hold commands for the terminal.
fn escape_controls<T: Display>(text: &str, escape: impl Fn(char) -> T) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            _ if letter.is_control() && letter != '\n' => _ = write!(safe, "{}", escape(letter)),
            _ => safe.push(letter),
        }
    }
    safe
}

/// Ultimate Doom Builder takes the word "error" as failure, even in the name of a file or map.
/// This replaces its "o".
fn mask_error_word(text: &str, replace: impl Fn(u8) -> String) -> String {
    let (mut safe, mut copied) = (String::new(), 0);
    for (at, _) in text.to_ascii_lowercase().match_indices("error") {
        safe += &text[copied..at + 3];
        safe += &replace(text.as_bytes()[at + 3]);
        copied = at + 4;
    }
    safe + &text[copied..]
}

fn describe(diagnostics: &[Diagnostic]) -> String {
    let (mut out, mut counts) = (String::new(), BTreeMap::new());
    for diagnostic in diagnostics {
        let count = counts.entry(diagnostic.code).or_insert(0);
        *count += 1;
        if *count <= MAX_REPEATS {
            _ = writeln!(out, "{diagnostic}");
        }
    }
    for (code, count) in counts.into_iter().filter(|&(_, count)| count > MAX_REPEATS) {
        let rest = count - MAX_REPEATS;
        _ = writeln!(out, "... and {rest} more of [{code}]; --json lists them all");
    }
    out
}

fn to_json(diagnostic: &Diagnostic, gaps: &BTreeMap<String, Value>) -> Value {
    let leaking_map = diagnostic.file.as_ref().filter(|_| diagnostic.is(Code::Leak));
    let fields = [
        ("severity", json!(diagnostic.severity.to_string())),
        ("code", json!(diagnostic.code)),
        ("message", json!(diagnostic.message)),
        ("file", json!(diagnostic.file)),
        ("line", json!(diagnostic.line)),
        ("position", json!(diagnostic.position)),
        ("gap", json!(leaking_map.and_then(|map| gaps.get(map)))),
    ];
    fields.into_iter().filter(|(_, value)| !value.is_null()).collect()
}
