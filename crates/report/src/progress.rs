use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A share of a job, someone to tell as it gets done, and a way to cancel it. The default tells
/// nobody, and is never cancelled.
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    listener: &'a (dyn Fn(f64) + Sync),
    share: f64,
    cancel: Option<&'a AtomicBool>,
}

/// The caller cancelled the job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

impl<'a> Progress<'a> {
    /// A whole job. `listener` is called, from any thread, with fractions that add up to 1.
    pub fn new(listener: &'a (dyn Fn(f64) + Sync)) -> Self {
        Self { listener, share: 1.0, cancel: None }
    }

    /// Makes the job stop soon after `flag` is set, from any thread. The flag must then stay set
    /// until the job has returned.
    #[must_use]
    pub fn cancelled_by(self, flag: &'a AtomicBool) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Whether the job is to stop.
    #[inline]
    #[doc(hidden)]
    pub fn is_cancelled(self) -> bool {
        self.cancel.is_some_and(|flag| flag.load(Relaxed))
    }

    /// The same, for use with `?`.
    #[inline]
    #[doc(hidden)]
    pub fn check(self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    /// For an inner pass that reports nothing, but is cancelled with the job.
    #[must_use]
    #[doc(hidden)]
    pub fn silent(self) -> Self {
        Self { cancel: self.cancel, share: 0.0, ..Self::default() }
    }

    /// The part of this share that `size` out of `total` makes up.
    #[must_use]
    #[doc(hidden)]
    pub fn part(self, size: usize, total: usize) -> Self {
        Self { share: self.share * size as f64 / total.max(1) as f64, ..self }
    }

    /// Reports this share as done.
    #[doc(hidden)]
    pub fn finish(self) {
        (self.listener)(self.share);
    }
}

impl Default for Progress<'_> {
    fn default() -> Self {
        Self::new(&|_| ())
    }
}
