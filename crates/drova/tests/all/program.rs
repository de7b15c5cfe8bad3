//! Runs the program in a folder of its own.

use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use serde_json::Value;

pub struct Folder(tempfile::TempDir);

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn within(parent: &str) -> Self {
        Self(tempfile::tempdir_in(parent).unwrap())
    }

    pub fn with(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, bytes);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn file_count(&self) -> usize {
        self.0.path().read_dir().unwrap().count()
    }

    pub fn run(&self, command: &mut Command) -> Run {
        Run::of(command.current_dir(self.0.path()))
    }

    pub fn drova(&self, arguments: &str) -> Run {
        self.run(Command::new(env!("CARGO_BIN_EXE_drova")).args(arguments.split_whitespace()))
    }

    /// The JSON of a run that must succeed.
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.drova(&format!("{arguments} --json")).succeeds().out).unwrap()
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|text| String::from_utf8_lossy(&text).into());
        Self { status: output.status.code().unwrap_or(-1), out, err }
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.status, 0, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn ends(&self, status: i32, words: &[&str]) {
        assert_eq!(self.status, status, "{}", self.err);
        assert!(words.iter().all(|word| self.err.contains(word)), "{words:?} not in: {}", self.err);
    }
}

/// Stops its program when a test ends, however it ends.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[track_caller]
pub fn wait_until(mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// A file of the corpus or the judges.
pub fn shared(name: &str) -> PathBuf {
    let default = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared");
    let path = PathBuf::from(std::env::var_os("DROVA_SHARED").unwrap_or(default.into())).join(name);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

/// All of some real levels or, where `$DROVA_SAMPLE` is N, every Nth from the first.
pub fn sample<T>(levels: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
    let step = std::env::var("DROVA_SAMPLE").map_or(1, |step| step.parse().unwrap());
    levels.into_iter().step_by(step)
}

/// The files with an extension in a folder of the corpus and those below it, in order.
pub fn corpus(folder: &str, extension: &str) -> Vec<PathBuf> {
    let (mut found, mut pending) = (Vec::new(), vec![shared("corpus").join(folder)]);
    while let Some(path) = pending.pop() {
        pending.extend(path.read_dir().into_iter().flatten().map(|own| own.unwrap().path()));
        found.extend(path.extension().is_some_and(|own| own == extension).then_some(path));
    }
    assert!(!found.is_empty(), "the corpus has no {folder}");
    found.sort();
    found
}
