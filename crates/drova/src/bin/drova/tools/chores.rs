//! What the brush tools have in common: their names of files, their threads and their logs.

use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

use drova::Diagnostic;

use crate::failure::Failure;
use crate::files::{self, Files};
use crate::run::Run;

pub const MAX_THREADS: u32 = 1024;

/// How a job is run, as against what it makes.
#[derive(Default)]
pub struct Chores {
    /// With 0, drova's own default.
    pub threads: u32,
    pub no_log: bool,
    pub appends_log: bool,
}

impl Chores {
    /// Runs `job`, and copies what it has to say to `log`.
    pub fn run(
        &self,
        log: &Path,
        run: &mut Run,
        job: impl FnOnce(&mut Run) -> Result<(), Failure> + Send,
    ) -> Result<(), Failure> {
        if !self.no_log {
            files::check_name(log, "log")?;
        }
        let result = if self.threads == 0 {
            job(run)
        } else {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads as usize).build();
            pool.map_err(Failure::no_threads)?.install(|| job(run))
        };
        if self.no_log {
            return result;
        }
        let mut text = run.console.transcript();
        text.extend(result.as_ref().err().map(|failure| format!("{}\n", failure.diagnostic)));
        result.and(run.files.log(log, &text, self.appends_log))
    }
}

/// Editors run every stage whatever happens, so one that fails leaves an `.err` file to stop the rest.
pub fn halt(beside: &Path, reason: &Diagnostic) {
    let files = Files::default();
    // If this cannot be written, nor can the later stages write anything.
    _ = files
        .write(&beside.with_extension("err"), format!("{reason}\n"))
        .and_then(|()| files.commit());
}

/// Fails if an earlier stage did, as the level is then an old one, which must not pass for the new.
pub fn check_not_halted(level: &Path, first_stage: &str) -> Result<(), Failure> {
    let marker = level.with_extension("err");
    if !marker.exists() {
        return Ok(());
    }
    let message = format!(
        "an earlier stage failed, as this file says; mend that, and start again from {first_stage}"
    );
    Err(Failure::about(&marker, Diagnostic::error("earlier-stage", message), true))
}

/// The file of this kind for a name that is the map's, the level's, or has no extension. Any other
/// dot is part of the name.
pub fn file_of(name: &Path, extension: &str) -> PathBuf {
    // Editors write backslashes even under Wine.
    let name = name
        .to_str()
        .map_or(name.into(), |text| PathBuf::from(text.replace('\\', MAIN_SEPARATOR_STR)));
    if files::has_extension(&name, extension) {
        name
    } else if ["map", "bsp", "prt"].iter().any(|kind| files::has_extension(&name, kind)) {
        name.with_extension(extension)
    } else {
        let mut whole = OsString::from(name);
        whole.extend([".", extension].map(OsString::from));
        whole.into()
    }
}

/// Where WADs are looked for: in `first`, beside the map, and in the working folder.
pub fn wad_folders(first: impl IntoIterator<Item = PathBuf>, map: &Path) -> Vec<PathBuf> {
    first.into_iter().chain([map.with_file_name(""), PathBuf::new()]).collect()
}
