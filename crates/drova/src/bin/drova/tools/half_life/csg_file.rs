//! The `.csg` file, in which `hlcsg` leaves its arguments for `hlbsp`.

use std::ffi::OsString;
use std::path::Path;

use serde_json::json;

use crate::{Failure, Files, Result};

#[derive(Default)]
pub struct CsgFile {
    pub words: Vec<OsString>,
    /// Whether the level is sealed, and as those arguments made it.
    pub is_done: bool,
}

impl CsgFile {
    /// With no such file, `hlbsp` has all the work to do.
    pub fn read(level: &Path, files: &Files) -> Result<Self> {
        let path = level.with_extension("csg");
        let Some(bytes) = files.read_if_there(&path)? else { return Ok(Self::default()) };
        let (is_done, words) = serde_json::from_slice::<(bool, Vec<String>)>(&bytes)
            .map_err(|cause| Failure::unreadable(&path, &cause.into()))?;
        Ok(Self { words: words.into_iter().map(OsString::from).collect(), is_done })
    }

    pub fn write(&self, level: &Path, files: &Files) -> Result {
        let words: Vec<_> = self.words.iter().map(|word| word.to_string_lossy()).collect();
        files.update(&level.with_extension("csg"), json!([self.is_done, words]).to_string())
    }
}
