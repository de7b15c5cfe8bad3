//! The one way to and from the disk. A run reads through a [`Files`], drafts its outputs there, and
//! commits them together.

mod commit;
mod mesh_files;
mod names;
mod rad;
mod resources;
mod search;
mod watch;

use std::collections::HashMap;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::SystemTime;

use self::commit::Change;
pub use self::names::{check_name, has_extension, is_same};
pub use self::watch::Watcher;
use crate::failure::Failure;

/// What one run has read, and what it means to write. Clones share both.
#[derive(Clone, Default)]
pub struct Files {
    state: Arc<Mutex<State>>,
    watcher: Option<Watcher>,
}

#[derive(Default)]
struct State {
    /// By their real paths.
    inputs: HashMap<PathBuf, Input>,
    /// The main output comes first.
    changes: Vec<Change>,
}

#[derive(Clone, Copy)]
pub enum Input {
    /// The run may update it, if it is still as it was.
    Source(Stamp),
    /// A texture, a prefab or the like, which is never an output.
    Resource,
}

/// Tells one version of a file from another.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    #[cfg(unix)]
    inode: u64,
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(metadata),
        }
    }
}

impl Files {
    /// Opens a source. If it is opened twice, the first version is the one that may be updated.
    pub fn open(&self, path: &Path) -> Result<File, Failure> {
        self.watch(path);
        let open = || {
            let file = File::open(path)?;
            let source = Input::Source(Stamp::of(&file.metadata()?));
            self.state().inputs.entry(names::real_path(path)?).or_insert(source);
            Ok(file)
        };
        open().map_err(|cause| Failure::unreadable(path, &cause))
    }

    pub fn read(&self, path: &Path) -> Result<Vec<u8>, Failure> {
        let mut bytes = Vec::new();
        let read = self.open(path)?.read_to_end(&mut bytes);
        read.map(|_| bytes).map_err(|cause| Failure::unreadable(path, &cause))
    }

    /// Fails if a source that was read bit by bit has been saved meanwhile.
    pub fn check_unchanged(&self, path: &Path) -> Result<(), Failure> {
        let checked = names::real_path(path).and_then(|real_path| {
            commit::check_unchanged(&real_path, self.state().inputs.get(&real_path))
        });
        checked.map_err(|cause| Failure::unreadable(path, &cause))
    }

    pub fn read_if_there(&self, path: &Path) -> Result<Option<Vec<u8>>, Failure> {
        self.watch(path);
        path.exists().then(|| self.read(path)).transpose()
    }

    pub fn read_resource(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.watch(path);
        let bytes = fs::read(path)?;
        self.note_resource(path).map(|()| bytes)
    }

    fn watch(&self, path: &Path) {
        self.watcher.iter().for_each(|watcher| watcher.add(path));
    }

    fn note_resource(&self, path: &Path) -> io::Result<()> {
        self.state().inputs.insert(names::real_path(path)?, Input::Resource);
        Ok(())
    }

    /// Drafts an output, which may be none of the run's inputs.
    pub fn write(&self, path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
        self.write_with(path, |mut file| file.write_all(bytes.as_ref()))
    }

    pub fn write_with(
        &self,
        path: &Path,
        fill: impl FnOnce(&File) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let written = self.draft(path, false).and_then(|file| fill(&file));
        written.map_err(|cause| Failure::cannot_write(path, &cause))
    }

    /// Drafts an output that may replace a source of the run.
    pub fn update(&self, path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
        let written = self.begin_update(path)?.write_all(bytes.as_ref());
        written.map_err(|cause| Failure::cannot_write(path, &cause))
    }

    /// The same, for the caller to fill and drop before the commit.
    pub fn begin_update(&self, path: &Path) -> Result<File, Failure> {
        self.draft(path, true).map_err(|cause| Failure::cannot_write(path, &cause))
    }

    /// Has the commit delete a side file that would describe an older output.
    pub fn remove(&self, path: &Path) -> Result<(), Failure> {
        if !path.is_file() {
            return Ok(());
        }
        let remove = || {
            let mut state = self.state();
            state.check_output(&names::real_path(path)?, false)?;
            state.changes.push(Change::removal(path));
            Ok(())
        };
        remove().map_err(|cause| Failure::cannot_write(path, &cause))
    }

    /// Writes a log at once, as it tells of the commit and other runs may be adding to it.
    pub fn log(&self, path: &Path, text: &str, appends: bool) -> Result<(), Failure> {
        let log = || {
            self.state().check_output(&names::real_path(path)?, false)?;
            let mut options = File::options();
            options.create(true).write(true).append(appends).truncate(!appends);
            options.open(path)?.write_all(text.as_bytes())
        };
        log().map_err(|cause| Failure::cannot_write(path, &cause))
    }

    /// Puts every draft in its place, or none.
    pub fn commit(&self) -> Result<(), Failure> {
        let State { inputs, changes } = &mut *self.state();
        commit::apply(std::mem::take(changes), inputs)
    }

    /// Drops the drafts of a run that has failed, so that it can still leave word of that.
    pub fn discard(&self) {
        self.state().changes.clear();
    }

    fn draft(&self, path: &Path, may_replace_source: bool) -> io::Result<File> {
        // A device must be written to, not replaced.
        if fs::metadata(path).is_ok_and(|old| !old.is_file()) {
            return File::create(path);
        }
        let (real_path, mut state) = (names::real_path(path)?, self.state());
        state.changes.retain(|change| !change.removes(path));
        state.check_output(&real_path, may_replace_source)?;
        let (change, file) = Change::replacement(path, real_path)?;
        state.changes.push(change);
        Ok(file)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder panics")
    }
}

impl State {
    fn check_output(&self, real_path: &Path, may_replace_source: bool) -> io::Result<()> {
        let reason = match self.inputs.get(real_path) {
            Some(Input::Resource) => "the level itself uses this file; choose another output",
            Some(Input::Source(_)) if !may_replace_source => {
                "it is an input of this run; choose another output"
            }
            _ if self.changes.iter().any(|change| change.replaces(real_path)) => {
                "another output of this run is the same file"
            }
            _ if fs::metadata(real_path).is_ok_and(|old| old.permissions().readonly()) => {
                "it is read-only"
            }
            _ => return Ok(()),
        };
        Err(io::Error::new(ErrorKind::PermissionDenied, reason))
    }
}
