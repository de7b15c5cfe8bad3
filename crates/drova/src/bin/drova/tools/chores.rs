//! What the brush tools have in common: their names of files, their threads and their logs.

use std::ffi::OsString;
use std::io::Write;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

use crate::console::Console;
use crate::failure::Failure;
use crate::files;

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
        console: &mut Console,
        job: impl FnOnce(&mut Console) -> Result<(), Failure> + Send,
    ) -> Result<(), Failure> {
        let result = if self.threads == 0 {
            job(console)
        } else {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads as usize).build();
            pool.map_err(Failure::no_threads)?.install(|| job(console))
        };
        if self.no_log {
            return result;
        }
        let mut text =
            if self.appends_log { std::fs::read(log).unwrap_or_default() } else { Vec::new() };
        text.extend(console.transcript().as_bytes());
        if let Err(failure) = &result {
            _ = writeln!(text, "{}", failure.diagnostic);
        }
        result.and(files::write(log, |mut file| file.write_all(&text)))
    }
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
