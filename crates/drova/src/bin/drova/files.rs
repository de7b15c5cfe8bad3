//! Opening inputs, and replacing outputs so that the old file is whole until the new one is.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::failure::Failure;

/// Reads a file that `source` names, from one of `folders` or else from beside it.
pub fn search(folders: &[PathBuf], source: &Path, name: &str) -> io::Result<Vec<u8>> {
    let found = folders.iter().map(|folder| read_in(folder, name)).find(Result::is_ok);
    found.unwrap_or_else(|| read_in(&source.with_file_name(""), name))
}

/// The name may be spelt as on another system: with backslashes, in another letter case, or under a
/// folder that only its author had.
fn read_in(folder: &Path, name: &str) -> io::Result<Vec<u8>> {
    let named = folder.join(name.replace('\\', "/"));
    let in_any_case = |folder: &Path| {
        let mut entries = folder.join(".").read_dir().ok()?.flatten();
        let wanted = named.file_name()?;
        Some(entries.find(|entry| entry.file_name().eq_ignore_ascii_case(wanted))?.path())
    };
    let found = Some(named.clone())
        .filter(|path| path.exists())
        .or_else(|| in_any_case(named.parent()?))
        .or_else(|| in_any_case(folder));
    // A device could go on for ever.
    fs::read(
        found
            .filter(|path| path.is_file())
            .ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "there is no such file"))?,
    )
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Replaces `path` with what `fill` writes.
pub fn write(path: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> Result<(), Failure> {
    let output = Output::begin(path)?;
    fill(&output.file).map_err(|cause| Failure::cannot_write(path, &cause))?;
    output.commit(None)
}

/// Replaces `path` with a copy of `source`, which may be the same file.
pub fn copy(source: &Path, path: &Path) -> Result<(), Failure> {
    let bytes = fs::read(source).map_err(|cause| Failure::unreadable(source, &cause))?;
    let mut output = Output::begin(path)?;
    output.file.write_all(&bytes).map_err(|cause| Failure::cannot_write(path, &cause))?;
    output.commit(Some(source))
}

/// A file being written beside the one that it will replace. Dropping it leaves no trace.
pub struct Output<'a> {
    pub file: File,
    name: &'a Path,
    /// With links followed, so that they survive.
    destination: PathBuf,
    /// `None` for a device, which must be written to and not replaced.
    draft: Option<TempPath>,
}

impl<'a> Output<'a> {
    pub fn begin(name: &'a Path) -> Result<Self, Failure> {
        let destination = name.canonicalize().unwrap_or_else(|_| name.into());
        let opened = open_draft(&destination);
        let (file, draft) = opened.map_err(|cause| Failure::cannot_write(name, &cause))?;
        Ok(Self { file, name, destination, draft })
    }

    /// Puts the file in place. If that replaces `source`, the only copy of someone's work, it
    /// first waits for the disk.
    pub fn commit(self, source: Option<&Path>) -> Result<(), Failure> {
        let failed = |cause| Failure::cannot_write(self.name, &cause);
        if source.and_then(|source| source.canonicalize().ok()).as_ref() == Some(&self.destination)
        {
            self.file.sync_all().map_err(failed)?;
        }
        drop(self.file);
        let persisted = self.draft.map_or(Ok(()), |draft| draft.persist(&self.destination));
        persisted.map_err(|refusal| failed(refusal.error))
    }
}

fn open_draft(destination: &Path) -> io::Result<(File, Option<TempPath>)> {
    let old = fs::metadata(destination).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Ok((File::create(destination)?, None));
    }
    let folder = destination.parent().unwrap_or(destination);
    let draft =
        tempfile::Builder::new().prefix(".drova").make_in(folder, |path| File::create_new(path))?;
    let (file, draft) = draft.into_parts();
    if let Some(old) = old {
        file.set_permissions(old.permissions())?;
    }
    Ok((file, Some(draft)))
}
