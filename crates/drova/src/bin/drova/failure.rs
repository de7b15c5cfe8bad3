//! Why a command stopped, and its exit status.

use std::fmt::Display;
use std::io;
use std::path::Path;

use drova::{Diagnostic, doom, mesh, quake, render};
use drova_report::Code;

const LEVEL_FAULT: u8 = 1;
const BAD_INPUT: u8 = 2;

pub type Result<T = (), E = Failure> = std::result::Result<T, E>;

#[derive(Debug)]
pub struct Failure {
    pub diagnostic: Box<Diagnostic>,
    pub status: u8,
}

impl Failure {
    pub fn usage(message: impl Display) -> Self {
        Self { diagnostic: Diagnostic::error(Code::Usage, message).into(), status: BAD_INPUT }
    }

    pub fn denied_warnings(count: usize) -> Self {
        let noun = if count == 1 { "warning" } else { "warnings" };
        let message = format!("stopped by {count} denied {noun}");
        Self {
            diagnostic: Diagnostic::error(Code::DeniedWarnings, message).into(),
            status: LEVEL_FAULT,
        }
    }

    pub fn no_threads(cause: rayon::ThreadPoolBuildError) -> Self {
        Self::usage(format!("cannot start the threads: {cause}"))
    }

    pub fn unreadable(file: &Path, cause: &io::Error) -> Self {
        Self::bad_input(file, Code::Unreadable, format!("cannot read it: {cause}"))
    }

    pub fn cannot_write(file: &Path, cause: &io::Error) -> Self {
        Self::bad_input(file, Code::CannotWrite, format!("cannot write it: {cause}"))
    }

    pub fn bad_input(file: &Path, code: Code, message: impl Display) -> Self {
        Self::about(file, Diagnostic::error(code, message), false)
    }

    pub fn level_fault(file: &Path, code: Code, message: impl Display) -> Self {
        Self::about(file, Diagnostic::error(code, message), true)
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
        let status = if is_level_fault { LEVEL_FAULT } else { BAD_INPUT };
        Self { diagnostic: diagnostic.in_file(file.display()).into(), status }
    }
}

impl From<render::Error> for Failure {
    fn from(error: render::Error) -> Self {
        Self::usage(error)
    }
}
