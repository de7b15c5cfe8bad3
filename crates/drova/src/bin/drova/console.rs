//! Everything that is printed: results, diagnostics and the progress bar.

use std::collections::BTreeMap;
use std::fmt::{Display, Write as _};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use drova::{Diagnostic, Progress, Severity, quake};
use drova_report::Code;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::{Map, Value, json};

use crate::{Failure, Result};

/// How many faults of one kind are shown as text, and how many warnings. JSON has them all.
const MAX_FAULTS: usize = 20;
const MAX_WARNINGS: usize = 5;

/// More than so many that differ only in their places share a line, which lists a few of them.
const MAX_ALIKE: usize = 3;
const LISTED_LINES: usize = 8;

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
    /// How much of that a failure does not take back.
    lasting: usize,
    pub diagnostics: Vec<Diagnostic>,
    /// What JSON adds to the diagnostic of a leak, by the name of its map.
    pub gaps: BTreeMap<String, Value>,
    /// The name and the text of the `.map` file being read, to number its entities and brushes by.
    pub map: Option<(String, Vec<u8>)>,
    /// The codes of the warnings that are faults. If it is empty, all are.
    pub denied: Option<Vec<String>>,
    /// The exit status of the worst failure so far.
    status: u8,
    /// Whether the command line was another tool's.
    pub is_other_tool: bool,
    /// Once it is set, a job that is given a [`Progress`] stops.
    cancel: Arc<AtomicBool>,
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

    /// A new one with the same settings, for work that may be cancelled.
    pub fn cancelled_by(&self, cancel: Arc<AtomicBool>) -> Self {
        Self { denied: self.denied.clone(), cancel, ..Self::new(self.quiet, self.wants_json) }
    }

    /// Whether results are printed at all, and so are worth working out.
    pub fn wants_results(&self) -> bool {
        self.wants_json || !self.quiet
    }

    /// Adds a line to the text results.
    pub fn say(&mut self, line: impl Display) {
        self.text += &escape_controls(&format!("{line}\n"), char::escape_default);
    }

    /// The same, for a line that is printed even if the run fails.
    pub fn say_in_any_case(&mut self, line: impl Display) {
        self.say(line);
        self.lasting = self.text.len();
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
        self.text.truncate(since.text.max(self.lasting));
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
        let mut warnings =
            Vec::from_iter(warnings.into_iter().map(|it| it.in_file(file.display())));
        self.number(&mut warnings);
        self.diagnostics.append(&mut warnings);
    }

    /// Adds the entity and the brush to those that are about a line of the map.
    pub fn number(&self, diagnostics: &mut [Diagnostic]) {
        if let Some((name, text)) = &self.map {
            let own = diagnostics.iter_mut().filter(|it| it.file.as_ref() == Some(name));
            quake::number_diagnostics(text, own);
        }
    }

    /// Makes faults of the warnings that are denied, and fails if there are any.
    pub fn deny_warnings(&mut self) -> Result {
        let Some(codes) = &self.denied else { return Ok(()) };
        let is_denied = |code| codes.is_empty() || codes.iter().any(|denied| denied == code);
        let denied = self.diagnostics.iter_mut().filter(|it| !it.is_fault() && is_denied(it.code));
        let mut count = 0;
        for warning in denied {
            (warning.severity, count) = (Severity::Error, count + 1);
        }
        if count == 0 { Ok(()) } else { Err(Failure::denied_warnings(count)) }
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
            return job(self.silent_progress());
        }
        let template = "Building {wide_bar:.cyan/blue} {percent}%, about {eta} left";
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::new(BAR_STEPS as u64).with_style(style);
        let advance = |share| bar.inc((share * BAR_STEPS) as u64);
        let result = job(Progress::new(&advance).cancelled_by(&self.cancel));
        bar.finish_and_clear();
        result
    }

    /// For a job that shows no bar, but can be cancelled.
    pub fn silent_progress(&self) -> Progress<'_> {
        Progress::default().cancelled_by(&self.cancel)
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
    let (mut out, mut counts) = (String::new(), BTreeMap::<_, [usize; 2]>::new());
    for group in grouped(diagnostics) {
        let [shown, hidden] = counts.entry(group[0].code).or_default();
        if *shown >= if group[0].is_fault() { MAX_FAULTS } else { MAX_WARNINGS } {
            *hidden += group.len();
        } else {
            *shown += 1;
            _ = writeln!(out, "{:#}{}", group[0], describe_others(&group[1..]));
        }
    }
    for (code, [_, hidden]) in counts.into_iter().filter(|&(_, [_, hidden])| hidden > 0) {
        _ = writeln!(out, "... and {hidden} more of [{code}]; --json lists them all");
    }
    out
}

/// The diagnostics that share each line of text, in order.
fn grouped(diagnostics: &[Diagnostic]) -> Vec<Vec<&Diagnostic>> {
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for (at, it) in diagnostics.iter().enumerate() {
        alike.entry((it.code, it.is_fault(), &it.file, &it.message)).or_default().push(at);
    }
    let mut groups = Vec::new();
    for all in alike.values() {
        groups.extend(all.chunks(if all.len() > MAX_ALIKE { all.len() } else { 1 }));
    }
    groups.sort_unstable();
    groups.iter().map(|group| group.iter().map(|&at| &diagnostics[at]).collect()).collect()
}

fn describe_others(others: &[&Diagnostic]) -> String {
    let lines = others.iter().filter_map(|other| Some(other.line?.to_string()));
    let listed = lines.take(LISTED_LINES).collect::<Vec<_>>().join(", ");
    match others.len() {
        0 => String::new(),
        count if listed.is_empty() => format!("; and {count} more like it"),
        count @ ..=LISTED_LINES => format!("; and {count} more like it, on lines {listed}"),
        count => format!("; and {count} more like it, on lines {listed}, ..."),
    }
}

fn to_json(diagnostic: &Diagnostic, gaps: &BTreeMap<String, Value>) -> Value {
    let leaking_map = diagnostic.file.as_ref().filter(|_| diagnostic.is(Code::Leak));
    let fields = [
        ("severity", json!(diagnostic.severity.to_string())),
        ("code", json!(diagnostic.code)),
        ("message", json!(diagnostic.message)),
        ("notes", json!(Some(&diagnostic.notes).filter(|notes| !notes.is_empty()))),
        ("file", json!(diagnostic.file)),
        ("line", json!(diagnostic.line)),
        ("entity", json!(diagnostic.entity)),
        ("brush", json!(diagnostic.brush)),
        ("position", json!(diagnostic.position)),
        ("gap", json!(leaking_map.and_then(|map| gaps.get(map)))),
    ];
    fields.into_iter().filter(|(_, value)| !value.is_null()).collect()
}
