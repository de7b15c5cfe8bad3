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

    /// Does the work of one source, and commits the files that it drafts. If either fails, nothing
    /// is written, and none of its results is printed.
    pub fn commit(&mut self, work: impl FnOnce(&mut Self) -> Result) -> Result {
        let checkpoint = self.console.checkpoint();
        work(self).and_then(|()| self.files.commit()).inspect_err(|_| {
            self.files.discard();
            self.console.roll_back(checkpoint);
        })
    }
}
