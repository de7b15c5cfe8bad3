//! Finds the files that a source names.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use drova::Diagnostic;

use super::Files;
use crate::failure::Failure;

impl Files {
    /// Reads a WAD or a prefab from one of `folders`, or else from beside the level.
    pub fn search(&self, folders: &[PathBuf], level: &Path, name: &str) -> io::Result<Vec<u8>> {
        let beside = level.with_file_name("");
        let found = folders.iter().chain([&beside]).flat_map(|folder| matches(folder, name)).next();
        self.read_resource(&found.ok_or_else(not_found)?)
    }

    /// Gives `read` a resolver for the files of a mesh. Meshes are downloaded, and what they name is
    /// embedded, so it reads only under the mesh's folder, the working folder and `folders`.
    pub fn confined<T>(
        &self,
        folders: &[PathBuf],
        mesh: &Path,
        read: impl FnOnce(&(dyn Fn(&str) -> io::Result<Vec<u8>> + Sync)) -> T,
    ) -> Result<T, Failure> {
        let folders = [&[mesh.with_file_name(".")], folders].concat();
        let roots = folders.iter().map(PathBuf::as_path).chain([Path::new(".")]);
        let roots: Vec<_> = roots.flat_map(Path::canonicalize).collect();
        let outside = OnceLock::new();
        // Two images of one name, from two folders that are gone, are not the same image.
        let claims = Mutex::new(HashMap::new());
        let is_free = |path: &PathBuf, name: &str| {
            let mut claims = claims.lock().expect("no holder panics");
            let is_moved = folders.iter().all(|folder| as_written(folder, name).is_none());
            !is_moved
                || *claims.entry(path.to_path_buf()).or_insert(name.to_lowercase())
                    == name.to_lowercase()
        };
        let result = read(&|name| {
            let found = folders.iter().flat_map(|folder| matches(folder, name));
            let found: Vec<_> = found.flat_map(|path| path.canonicalize()).collect();
            match found.iter().find(|path| roots.iter().any(|root| path.starts_with(root))) {
                Some(path) if is_free(path, name) => self.read_resource(path),
                Some(_) => Err(not_found()),
                None => {
                    found.first().inspect(|_| _ = outside.set(name.to_owned()));
                    Err(not_found())
                }
            }
        });
        let Some(name) = outside.into_inner() else { return Ok(result) };
        let message = format!(
            "it names `{name}`, which is outside its own folder and the working folder; \
             to use that file, give its folder with --texture-path"
        );
        Err(Failure::about(mesh, Diagnostic::error("outside-file", message), false))
    }
}

fn not_found() -> io::Error {
    io::Error::new(ErrorKind::NotFound, "there is no such file")
}

/// The files that a name may mean, best first. It may be spelt as on another system: with
/// backslashes, in another letter case, or under a folder that only its author had.
fn matches(folder: &Path, name: &str) -> impl Iterator<Item = PathBuf> {
    let bare = name.rsplit(['/', '\\']).take(1).filter_map(|bare| as_written(folder, bare));
    let found = as_written(folder, name).into_iter().chain(bare);
    // A device could go on for ever.
    found.filter(|path| path.is_file())
}

/// In any letter case.
fn as_written(folder: &Path, name: &str) -> Option<PathBuf> {
    Path::new(&name.replace('\\', "/")).iter().try_fold(folder.join("."), |folder, part| {
        Some(folder.join(part)).filter(|exact| exact.exists()).or_else(|| {
            let entries = folder.read_dir().ok()?.flatten();
            let alike = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(part));
            alike.map(|entry| entry.path()).min()
        })
    })
}
