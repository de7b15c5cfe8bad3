//! The state that every command is given.

use crate::{Console, Files, Result};

/// One run's access to the terminal and the disk.
pub struct Run {
    pub console: Console,
    pub files: Files,
}

impl Run {
    pub fn new(console: Console) -> Self {
        Self { console, files: Files::default() }
    }

    /// Does the work of one source, and commits the files that it drafts. If either fails, or a
    /// warning is denied, nothing is written, and none of its results is printed.
    pub fn commit(&mut self, work: impl FnOnce(&mut Self) -> Result) -> Result {
        let checkpoint = self.console.checkpoint();
        let done = work(self).and(self.console.deny_warnings());
        done.and_then(|()| self.files.commit()).map_err(|mut failure| {
            self.files.discard();
            self.console.roll_back(checkpoint);
            self.console.number(std::slice::from_mut(&mut failure.diagnostic));
            failure
        })
    }
}
