//! What the stages of a brush compile share: file names, threads, logs and the `.err` file.

use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

use drova::Diagnostic;
use drova_report::Code;

use crate::files::{self, Files};
use crate::{Failure, Result, Run};

pub const MAX_THREADS: u32 = 1024;

/// The flags that say how a stage runs, and do not change its output.
#[derive(Default)]
pub struct RunFlags {
    /// With 0, drova's own default.
    pub threads: u32,
    pub no_log: bool,
    pub appends_log: bool,
}

impl RunFlags {
    /// Runs `job`, and copies its messages to `log`.
    pub fn run(
        &self,
        log: &Path,
        run: &mut Run,
        job: impl FnOnce(&mut Run) -> Result + Send,
    ) -> Result {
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
pub fn write_err_file(beside: &Path, reason: &Diagnostic) {
    let files = Files::default();
    let written = files.write(&beside.with_extension("err"), format!("{reason:#}\n"));
    // If this cannot be written, nor can the later stages write anything.
    _ = written.and_then(|()| files.commit());
}

/// Whether the map has been found to leak, as a warning or as the failure of this run.
pub fn has_leaked(result: &Result, run: &Run) -> bool {
    let failure = result.as_ref().err().map(|failure| &*failure.diagnostic);
    run.console.diagnostics.iter().chain(failure).any(|diagnostic| diagnostic.is(Code::Leak))
}

/// Fails if an earlier stage did, as the level is then an old one, which must not pass for the new.
pub fn check_no_err_file(level: &Path, first_stage: &str) -> Result {
    let marker = level.with_extension("err");
    if !marker.exists() {
        return Ok(());
    }
    let message = format!(
        "an earlier stage failed, as this file says; fix that, and start again from {first_stage}"
    );
    Err(Failure::level_fault(&marker, Code::EarlierStage, message))
}

/// The file of this kind for a name that is the map's, the level's, or has no extension. Any other
/// dot is part of the name.
pub fn file_of(name: &Path, extension: &str) -> PathBuf {
    // Editors write backslashes even under Wine.
    let native = name.to_str().map(|text| PathBuf::from(text.replace('\\', MAIN_SEPARATOR_STR)));
    let name = native.unwrap_or(name.into());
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

/// The log of one of ericw-tools' later stages, such as `M-vis.log`.
pub fn log_of(level: &Path, stage: &str) -> PathBuf {
    let mut log = level.with_extension("").into_os_string();
    log.push(format!("-{stage}.log"));
    log.into()
}

/// Where WADs are looked for: in `first`, beside the map, and in the working folder.
pub fn wad_folders(first: impl IntoIterator<Item = PathBuf>, map: &Path) -> Vec<PathBuf> {
    first.into_iter().chain([map.with_file_name(""), PathBuf::new()]).collect()
}

/// The words of a file of settings, which may hold quotes and comments.
pub fn words_of(bytes: &[u8]) -> Vec<OsString> {
    let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(bytes);
    let is_comment = |word: &str| word.starts_with("//") || word.starts_with([';', '#']);
    let mut words = Vec::new();
    for line in text.lines() {
        for (at, part) in line.split('"').enumerate() {
            if at % 2 == 1 {
                words.push(part.into());
                continue;
            }
            let bare = part.split_whitespace();
            words.extend(bare.clone().take_while(|word| !is_comment(word)).map(OsString::from));
            if bare.clone().any(is_comment) {
                break;
            }
        }
    }
    words
}
