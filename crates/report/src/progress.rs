/// A share of a job, and someone to tell as it gets done. The default tells nobody.
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    listener: &'a (dyn Fn(f64) + Sync),
    share: f64,
}

impl<'a> Progress<'a> {
    /// A whole job. `listener` is called, from any thread, with fractions that add up to 1.
    pub fn new(listener: &'a (dyn Fn(f64) + Sync)) -> Self {
        Self { listener, share: 1.0 }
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
