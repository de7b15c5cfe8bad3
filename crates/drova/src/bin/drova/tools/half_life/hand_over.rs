//! The `.csg` file, in which `hlcsg` leaves its arguments for `hlbsp`.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::failure::Failure;
use crate::files;

#[derive(Default)]
pub struct HandOver {
    pub words: Vec<OsString>,
    /// Whether the level is sealed, and as those arguments made it.
    pub is_done: bool,
}

impl HandOver {
    /// With no such file, `hlbsp` has all the work to do.
    pub fn read(level: &Path) -> Result<Self, Failure> {
        let path = level.with_extension("csg");
        let parse =
            |bytes: Vec<u8>| io::Result::Ok(serde_json::from_slice::<(bool, Vec<String>)>(&bytes)?);
        match std::fs::read(&path).and_then(parse) {
            Ok((is_done, words)) => {
                Ok(Self { words: words.into_iter().map(OsString::from).collect(), is_done })
            }
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Self::default()),
            Err(cause) => Err(Failure::unreadable(&path, &cause)),
        }
    }

    pub fn write(&self, level: &Path) -> Result<(), Failure> {
        let words: Vec<_> = self.words.iter().map(|word| word.to_string_lossy()).collect();
        files::write(&level.with_extension("csg"), |file| {
            Ok(serde_json::to_writer(file, &(self.is_done, words))?)
        })
    }
}
