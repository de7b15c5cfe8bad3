//! What every command works through.

use crate::console::Console;
use crate::failure::Failure;
use crate::files::Files;

/// One run's ways out: to the terminal, and to the disk.
pub struct Run {
    pub console: Console,
    pub files: Files,
}

impl Run {
    pub fn new(console: Console) -> Self {
        Self { console, files: Files::default() }
    }

    /// For work that shows no progress and has no results to print.
    #[cfg(feature = "window")]
    pub fn quiet() -> Self {
        Self::new(Console::new(true, false))
    }

    /// Does the work of one source, and commits the files that it drafts. If either fails, nothing
    /// is written, and nothing that it said of its results is printed.
    pub fn commit(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let said = self.console.results_so_far();
        work(self).and_then(|()| self.files.commit()).inspect_err(|_| {
            self.files.discard();
            self.console.take_back(said);
        })
    }

    /// Forgets what was read, as each of several sources is a run of its own.
    pub fn next_source(&mut self) {
        self.files = Files::default();
    }
}
