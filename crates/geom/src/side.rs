use std::ops::{Index, IndexMut, Not};

/// One side of a line or plane. Side tests return `Option<Side>`, where `None` is exactly on it.
///
/// A side indexes any pair, front first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// Where a plane's normal points; the right of a line.
    Front,
    /// The other side.
    Back,
}

impl Side {
    /// Both sides, front first.
    pub const BOTH: [Self; 2] = [Self::Front, Self::Back];

    /// The side that a signed distance stands for.
    #[inline]
    pub fn of<T: PartialOrd + Default>(distance: T) -> Option<Self> {
        if distance > T::default() {
            Some(Self::Front)
        } else if distance < T::default() {
            Some(Self::Back)
        } else {
            None
        }
    }
}

/// Where a polygon is, against a plane.
pub enum Division<Parts> {
    /// All on one side, though it may touch.
    Wholly(Side),
    /// On it.
    On,
    /// Across it, in these parts: the front one and the back one.
    Cut(Parts),
}

impl Not for Side {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::Front => Self::Back,
            Self::Back => Self::Front,
        }
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}
