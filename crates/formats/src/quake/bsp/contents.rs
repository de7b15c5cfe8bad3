//! What fills a leaf.

/// What fills a part of a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Contents {
    /// Air.
    Empty,
    /// Nothing can enter.
    Solid,
    /// Water, with or without a current.
    Water,
    /// Slime.
    Slime,
    /// Lava.
    Lava,
    /// The inside of a sky brush.
    Sky,
}

impl Contents {
    /// Whether it is solid or sky, which sight does not enter.
    #[doc(hidden)]
    pub fn is_opaque(self) -> bool {
        matches!(self, Self::Solid | Self::Sky)
    }
}

/// Contents as a file numbers them. A clipping hull has these in place of leaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd)]
pub struct ContentsCode(pub i32);

#[expect(missing_docs, reason = "they are the engines' `CONTENTS_` constants")]
impl ContentsCode {
    pub const EMPTY: Self = Self(-1);
    pub const SOLID: Self = Self(-2);
    pub const WATER: Self = Self(-3);
    pub const SLIME: Self = Self(-4);
    pub const LAVA: Self = Self(-5);
    pub const SKY: Self = Self(-6);
    /// Only a brush list has it.
    pub const CLIP: Self = Self(-8);
    /// The last that any engine knows.
    pub const TRANSLUCENT: Self = Self(-15);

    /// Water that flows one of six ways.
    pub fn current(way: u8) -> Self {
        Self(-9 - i32::from(way))
    }

    /// What the game takes it for.
    pub fn kind(self) -> Contents {
        match self {
            Self::SOLID => Contents::Solid,
            Self::WATER => Contents::Water,
            Self::SLIME => Contents::Slime,
            Self::LAVA => Contents::Lava,
            Self::SKY => Contents::Sky,
            _ if (Self::current(5)..=Self::current(0)).contains(&self) => Contents::Water,
            _ => Contents::Empty,
        }
    }

    /// Whether sight enters it.
    pub fn is_open(self) -> bool {
        !self.kind().is_opaque()
    }
}
