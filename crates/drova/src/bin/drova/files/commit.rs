//! Moves a run's drafts into place together.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::{flag, low_level};
use tempfile::{Builder, NamedTempFile, TempPath};

use super::{Input, Stamp};
use crate::failure::Failure;

/// A file to replace or to delete. Dropping it leaves no trace.
pub struct Change {
    /// As the user knows it.
    name: PathBuf,
    destination: PathBuf,
    draft: Option<NamedTempFile>,
}

impl Change {
    pub fn replacement(name: &Path, destination: PathBuf) -> io::Result<(Self, File)> {
        let draft = temporary_beside(&destination)?;
        if let Ok(old) = fs::metadata(&destination) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        let file = draft.as_file().try_clone()?;
        Ok((Self { name: name.into(), destination, draft: Some(draft) }, file))
    }

    pub fn removal(name: &Path) -> Self {
        Self { name: name.into(), destination: name.into(), draft: None }
    }

    pub fn removes(&self, name: &Path) -> bool {
        self.draft.is_none() && self.name == name
    }

    pub fn replaces(&self, real_path: &Path) -> bool {
        self.draft.is_some() && self.destination == real_path
    }

    fn failed(&self, cause: &io::Error) -> Failure {
        Failure::cannot_write(&self.name, cause)
    }

    /// Waits for the disk if the draft will be the only copy of someone's work.
    fn flush(&self, input: Option<&Input>) -> io::Result<()> {
        input.and(self.draft.as_ref()).map_or(Ok(()), |draft| draft.as_file().sync_all())
    }

    fn move_old_aside(&self) -> io::Result<Option<TempPath>> {
        if !self.destination.exists() {
            return Ok(None);
        }
        let aside = temporary_beside(&self.destination)?.into_temp_path();
        fs::rename(&self.destination, &aside).map(|()| Some(aside))
    }

    /// Notes the new file as a source, so that a later commit of this run spares an edit of it.
    fn make(&mut self, inputs: &mut HashMap<PathBuf, Input>) -> io::Result<()> {
        let Some(draft) = self.draft.take() else { return fs::remove_file(&self.destination) };
        let stamp = Stamp::of(&draft.persist(&self.destination)?.metadata()?);
        inputs.insert(self.destination.clone(), Input::Source(stamp));
        Ok(())
    }
}

/// The old side files are moved aside, the main file is replaced in one step, and the new side files
/// follow. So even a kill or a power cut leaves no side file beside a main file of another run.
pub fn apply(
    mut changes: Vec<Change>,
    inputs: &mut HashMap<PathBuf, Input>,
) -> Result<(), Failure> {
    let on_each = |step: fn(&Change, Option<&Input>) -> io::Result<()>| {
        changes.iter().try_for_each(|change| {
            step(change, inputs.get(&change.destination)).map_err(|cause| change.failed(&cause))
        })
    };
    on_each(Change::flush)?;
    let _lock = changes.first().map(|main| lock_out_other_runs(&main.destination));
    on_each(|change, input| check_unchanged(&change.destination, input))?;

    let Some((main, sides)) = changes.split_first_mut() else { return Ok(()) };
    let _signals = (!sides.is_empty()).then(HeldSignals::hold);
    let mut old_sides = Vec::new();
    let moved = sides.iter().try_for_each(|side| {
        let aside = side.move_old_aside().map_err(|cause| side.failed(&cause))?;
        old_sides.extend(aside.map(|aside| (aside, side.destination.clone())));
        Ok(())
    });
    if let Err(failure) =
        moved.and_then(|()| main.make(inputs).map_err(|cause| main.failed(&cause)))
    {
        old_sides.into_iter().for_each(|(aside, place)| _ = aside.persist(place));
        return Err(failure);
    }
    let mut new_sides = sides.iter_mut().filter(|side| side.draft.is_some());
    new_sides.try_for_each(|side| side.make(inputs).map_err(|cause| side.failed(&cause)))
}

pub fn check_unchanged(path: &Path, input: Option<&Input>) -> io::Result<()> {
    let now = || fs::metadata(path).ok().map(|metadata| Stamp::of(&metadata));
    match input {
        Some(&Input::Source(stamp)) if now() != Some(stamp) => Err(io::Error::other(
            "it was saved during this run, and is left as it is; run this again",
        )),
        _ => Ok(()),
    }
}

fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    Builder::new().prefix(".drova").make_in(path.with_file_name(""), |path| File::create_new(path))
}

/// The lock ends when the file is dropped. A file system that has no locks is still written to.
fn lock_out_other_runs(output: &Path) -> io::Result<File> {
    // Windows cannot lock a folder.
    let file = if cfg!(windows) {
        File::create(std::env::temp_dir().join("drova.lock"))
    } else {
        File::open(output.with_file_name("."))
    }?;
    file.lock().map(|()| file)
}

/// While this lives, an interrupt waits.
struct HeldSignals(&'static SignalFlags);

struct SignalFlags {
    may_stop: Arc<AtomicBool>,
    received: Arc<AtomicUsize>,
}

impl HeldSignals {
    fn hold() -> Self {
        static FLAGS: LazyLock<SignalFlags> = LazyLock::new(|| {
            let flags = SignalFlags { may_stop: Arc::default(), received: Arc::default() };
            for &signal in TERM_SIGNALS {
                _ = flag::register_usize(signal, flags.received.clone(), signal as usize);
                _ = flag::register_conditional_default(signal, flags.may_stop.clone());
            }
            flags
        });
        FLAGS.may_stop.store(false, SeqCst);
        Self(&FLAGS)
    }
}

impl Drop for HeldSignals {
    fn drop(&mut self) {
        self.0.may_stop.store(true, SeqCst);
        if let signal @ 1.. = self.0.received.load(SeqCst) {
            _ = low_level::emulate_default_handler(signal as i32);
        }
    }
}
