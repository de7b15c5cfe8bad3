//! The ways to store nodes.

use NodeFormat::{Xgl2, Xgl3, Xgln, Xnod, Zgl2, Zgl3, Zgln, Znod};

use super::disk::DEEP_MAGIC;

/// A way to store nodes. Each whose name starts with Z is the one with X, compressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NodeFormat {
    /// The original: 16-bit indices and whole-number vertices.
    Vanilla,
    /// DeePBSP's: 32-bit indices and whole-number vertices.
    Deep,
    /// ZDoom's: 32-bit indices and fractional vertices.
    Xnod,
    /// XNOD, compressed.
    Znod,
    /// ZDoom's GL nodes, which have closed subsectors.
    Xgln,
    /// XGLN, compressed.
    Zgln,
    /// XGLN with 32-bit linedef numbers.
    Xgl2,
    /// XGL2, compressed.
    Zgl2,
    /// XGL2 with fractional partitions.
    Xgl3,
    /// XGL3, compressed.
    Zgl3,
    /// glBSP's version 2, in lumps of its own, with 16-bit indices.
    GlV2,
    /// glBSP's version 5, with 32-bit indices.
    GlV5,
}

impl NodeFormat {
    /// ZDoom's, whose lump starts with the format's name.
    pub(super) const EXTENDED: [Self; 8] = [Xnod, Znod, Xgln, Zgln, Xgl2, Zgl2, Xgl3, Zgl3];

    /// Whether its segs have angles and offsets, and its vertices no fractions.
    #[doc(hidden)]
    pub fn has_angles(self) -> bool {
        matches!(self, Self::Vanilla | Self::Deep)
    }

    /// Whether its subsectors are closed.
    pub fn is_gl(self) -> bool {
        !matches!(self, Self::Vanilla | Self::Deep | Self::Xnod | Self::Znod)
    }

    /// Whether it is one of ZDoom's, which alone a UDMF map can have.
    #[doc(hidden)]
    pub fn is_extended(self) -> bool {
        Self::EXTENDED.contains(&self)
    }

    /// Whether it is packed with zlib.
    #[doc(hidden)]
    pub fn is_compressed(self) -> bool {
        self.name().starts_with('Z')
    }

    /// Whether a port would take a NODES lump that begins with these bytes for another format's.
    #[doc(hidden)]
    pub fn is_mark(start: &[u8]) -> bool {
        let mut marks = Self::EXTENDED.iter().map(|format| format.name().as_bytes());
        marks.any(|mark| start.starts_with(mark)) || start.starts_with(&DEEP_MAGIC[..4])
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Vanilla => "vanilla",
            Self::Deep => "DeePBSP",
            Self::Xnod => "XNOD",
            Self::Znod => "ZNOD",
            Self::Xgln => "XGLN",
            Self::Zgln => "ZGLN",
            Self::Xgl2 => "XGL2",
            Self::Zgl2 => "ZGL2",
            Self::Xgl3 => "XGL3",
            Self::Zgl3 => "ZGL3",
            Self::GlV2 => "GL v2",
            Self::GlV5 => "GL v5",
        }
    }
}

impl std::fmt::Display for NodeFormat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}
