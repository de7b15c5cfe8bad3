//! Why a command stopped, and its exit status.

use std::fmt::Display;
use std::io;
use std::path::Path;

use drova::{Diagnostic, doom, render};

const LEVEL_FAULT: u8 = 1;
const BAD_INPUT: u8 = 2;

pub struct Failure {
    pub diagnostic: Diagnostic,
    pub status: u8,
}

impl Failure {
    pub fn usage(message: impl Display) -> Self {
        Self { diagnostic: Diagnostic::error("usage", message), status: BAD_INPUT }
    }

    pub fn unreadable(file: &Path, cause: &io::Error) -> Self {
        let diagnostic = Diagnostic::error("unreadable", format!("cannot read it: {cause}"));
        Self { diagnostic: diagnostic.in_file(file.display()), status: BAD_INPUT }
    }

    pub fn cannot_write(file: &Path, cause: &io::Error) -> Self {
        let diagnostic = Diagnostic::error("cannot-write", format!("cannot write it: {cause}"));
        Self { diagnostic: diagnostic.in_file(file.display()), status: BAD_INPUT }
    }

    pub fn doom(file: &Path, error: &doom::Error) -> Self {
        let status = if error.is_level_fault() { LEVEL_FAULT } else { BAD_INPUT };
        Self { diagnostic: Diagnostic::from(error).in_file(file.display()), status }
    }
}

impl From<render::Error> for Failure {
    fn from(error: render::Error) -> Self {
        Self::usage(error)
    }
}
