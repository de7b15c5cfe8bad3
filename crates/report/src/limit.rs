use std::fmt;

/// How much of one of a format's limits a level uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limit {
    /// What is counted, in the plural.
    pub name: &'static str,
    /// How many the level has.
    pub used: usize,
    /// How many the format holds.
    pub max: usize,
}

impl Limit {
    /// `used` out of `max` of the things called `name`.
    pub fn new(name: &'static str, used: usize, max: usize) -> Self {
        Self { name, used, max }
    }

    /// Whether the level has too many.
    pub fn is_broken(&self) -> bool {
        self.used > self.max
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}, and the limit is {}", self.used, self.name, self.max)
    }
}
