//! What brushes fill space with.

use drova_formats::quake::ContentsCode;

/// What one brush holds. Where two overlap, the later in this list wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum BrushContents {
    #[default]
    Empty,
    /// Air that is not seen into or out of.
    VisBlocker,
    Translucent,
    Water,
    /// Water that flows one of the engine's six ways.
    Current(u8),
    Slime,
    Lava,
    /// A `func_detail_fence`: solid, but what is behind it shows through.
    Fence,
    Sky,
    Solid,
}

impl BrushContents {
    pub fn is_opaque(self) -> bool {
        self >= Self::Sky
    }

    /// Whether it would keep the void out, if it were structure.
    pub fn is_barrier(self) -> bool {
        self >= Self::Fence
    }

    pub fn is_liquid(self) -> bool {
        (Self::VisBlocker..=Self::Lava).contains(&self)
    }

    /// The engine's number for it.
    pub fn code(self) -> ContentsCode {
        match self {
            Self::Empty | Self::VisBlocker => ContentsCode::EMPTY,
            Self::Solid | Self::Fence => ContentsCode::SOLID,
            Self::Water => ContentsCode::WATER,
            Self::Slime => ContentsCode::SLIME,
            Self::Lava => ContentsCode::LAVA,
            Self::Sky => ContentsCode::SKY,
            Self::Current(way) => ContentsCode::current(way),
            Self::Translucent => ContentsCode::TRANSLUCENT,
        }
    }
}

/// What a brush takes part in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum DetailLevel {
    /// Drawn, and no more.
    Illusionary,
    /// Drawn, and collided with.
    Detail,
    /// Seals the level and makes portals as well.
    #[default]
    Structural,
}

/// What fills a place, at each level of detail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LeafContents([BrushContents; 3]);

impl LeafContents {
    pub const SOLID: Self =
        Self([BrushContents::Empty, BrushContents::Empty, BrushContents::Solid]);

    /// Nothing counts inside an opaque brush of a higher level.
    pub fn of(brushes: impl Iterator<Item = (DetailLevel, BrushContents)>) -> Self {
        let mut all = [BrushContents::Empty; 3];
        brushes.for_each(|(level, new)| all[level as usize] = new.max(all[level as usize]));
        if let Some(top) = all.iter().rposition(|contents| contents.is_opaque()) {
            all[..top].fill(BrushContents::Empty);
        }
        Self(all)
    }

    pub fn at(self, level: DetailLevel) -> BrushContents {
        self.0[level as usize]
    }

    /// What the game finds there.
    pub fn visible(self) -> BrushContents {
        self.at(DetailLevel::Structural).max(self.at(DetailLevel::Detail))
    }

    pub fn seals(self) -> bool {
        self.at(DetailLevel::Structural).is_opaque()
    }

    /// Whether it would seal, if all from this level up were structure.
    pub fn seals_at(self, level: DetailLevel) -> bool {
        self.0[level as usize..].iter().any(|contents| contents.is_barrier())
    }

    pub fn with_solid_detail(self) -> Self {
        Self([BrushContents::Empty, BrushContents::Solid, self.at(DetailLevel::Structural)])
    }
}
