//! What brushes fill space with.

use drova_formats::quake::bsp::Format;

/// What one brush holds. Where two overlap, the later in this list wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Fill {
    #[default]
    Empty,
    /// Air that is not seen into or out of.
    Mist,
    Translucent,
    Water,
    /// Water that flows one of the engine's six ways.
    Current(u8),
    Slime,
    Lava,
    /// Solid, but what is behind it shows through.
    Fence,
    Sky,
    Solid,
}

impl Fill {
    pub fn is_opaque(self) -> bool {
        self >= Self::Sky
    }

    pub fn is_liquid(self) -> bool {
        (Self::Mist..=Self::Lava).contains(&self)
    }

    /// Whether it is stored apart from the rock. Quake's `light` must be able to tell a fence from that.
    pub fn has_leaf(self, format: Format) -> bool {
        self != Self::Solid && (self != Self::Fence || format != Format::Bsp30)
    }

    /// The engine's number for it.
    pub fn contents(self) -> i32 {
        match self {
            Self::Empty | Self::Mist => -1,
            Self::Solid | Self::Fence => -2,
            Self::Water => -3,
            Self::Slime => -4,
            Self::Lava => -5,
            Self::Sky => -6,
            Self::Current(way) => -9 - i32::from(way),
            Self::Translucent => -15,
        }
    }
}

/// What a brush takes part in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Layer {
    /// Drawn, and no more.
    Illusion,
    /// Drawn and felt.
    Detail,
    /// Seals the level and makes portals as well.
    Structure,
}

/// What fills a place, layer by layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Medium([Fill; 3]);

impl Medium {
    pub const ROCK: Self = Self([Fill::Empty, Fill::Empty, Fill::Solid]);

    /// Nothing counts inside an opaque brush of a higher layer.
    pub fn of(brushes: impl Iterator<Item = (Layer, Fill)>) -> Self {
        let mut fills = [Fill::Empty; 3];
        brushes.for_each(|(layer, fill)| fills[layer as usize] = fill.max(fills[layer as usize]));
        if let Some(top) = fills.iter().rposition(|fill| fill.is_opaque()) {
            fills[..top].fill(Fill::Empty);
        }
        Self(fills)
    }

    pub fn layer(self, layer: Layer) -> Fill {
        self.0[layer as usize]
    }

    /// What the game finds there.
    pub fn fill(self) -> Fill {
        self.layer(Layer::Structure).max(self.layer(Layer::Detail))
    }

    pub fn seals(self) -> bool {
        self.layer(Layer::Structure).is_opaque()
    }
}
