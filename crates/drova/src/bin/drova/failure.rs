//! Why a command stopped, and its exit status.

use std::fmt::Display;
use std::io;
use std::path::Path;

use drova::{Diagnostic, doom, mesh, quake, render};

const LEVEL_FAULT: u8 = 1;
const BAD_INPUT: u8 = 2;

#[derive(Debug)]
pub struct Failure {
    pub diagnostic: Box<Diagnostic>,
    pub status: u8,
}

impl Failure {
    pub fn usage(message: impl Display) -> Self {
        Self { diagnostic: Diagnostic::error("usage", message).into(), status: BAD_INPUT }
    }

    pub fn no_threads(cause: rayon::ThreadPoolBuildError) -> Self {
        Self::usage(format!("cannot start the threads: {cause}"))
    }

    pub fn unreadable(file: &Path, cause: &io::Error) -> Self {
        let diagnostic = Diagnostic::error("unreadable", format!("cannot read it: {cause}"));
        Self::about(file, diagnostic, false)
    }

    pub fn cannot_write(file: &Path, cause: &io::Error) -> Self {
        let diagnostic = Diagnostic::error("cannot-write", format!("cannot write it: {cause}"));
        Self::about(file, diagnostic, false)
    }

    pub fn doom(file: &Path, error: &doom::Error) -> Self {
        Self::about(file, error.into(), error.is_level_fault())
    }

    pub fn mesh(file: &Path, error: &mesh::Error) -> Self {
        Self::about(file, error.into(), error.is_level_fault())
    }

    pub fn quake(file: &Path, error: &quake::Error) -> Self {
        Self::about(file, error.into(), error.is_level_fault())
    }

    pub fn about(file: &Path, diagnostic: Diagnostic, is_level_fault: bool) -> Self {
        Self {
            diagnostic: diagnostic.in_file(file.display()).into(),
            status: if is_level_fault { LEVEL_FAULT } else { BAD_INPUT },
        }
    }
}

impl From<render::Error> for Failure {
    fn from(error: render::Error) -> Self {
        Self::usage(error)
    }
}
