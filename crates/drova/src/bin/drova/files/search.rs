//! Finds the files that a source names.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::Files;

impl Files {
    /// Reads a WAD or a prefab from one of `folders`, or else from beside the level.
    pub fn search(&self, folders: &[PathBuf], level: &Path, name: &str) -> io::Result<Vec<u8>> {
        let beside = level.with_file_name("");
        let found = folders.iter().chain([&beside]).flat_map(|folder| matches(folder, name)).next();
        self.read_resource(&found.ok_or_else(not_found)?)
    }
}

pub fn not_found() -> io::Error {
    io::Error::new(ErrorKind::NotFound, "there is no such file")
}

/// The files that a name may mean, best first. It may be spelt as on another system: with
/// backslashes, in another letter case, or under a folder that only its author had.
pub fn matches(folder: &Path, name: &str) -> impl Iterator<Item = PathBuf> {
    let bare = name.rsplit(['/', '\\']).take(1).filter_map(|bare| as_written(folder, bare));
    let found = as_written(folder, name).into_iter().chain(bare);
    // A device could go on for ever.
    found.filter(|path| path.is_file())
}

/// In any letter case.
pub fn as_written(folder: &Path, name: &str) -> Option<PathBuf> {
    Path::new(&name.replace('\\', "/")).iter().try_fold(folder.join("."), |folder, part| {
        Some(folder.join(part)).filter(|exact| exact.exists()).or_else(|| {
            let entries = folder.read_dir().ok()?.flatten();
            let alike = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(part));
            alike.map(|entry| entry.path()).min()
        })
    })
}
