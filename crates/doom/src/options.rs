use std::fmt;

use drova_formats::doom::nodes::NodeFormat;
use drova_tree::Search;

/// The engines that a map is built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// The original engine. A map that outgrows its formats is refused.
    Vanilla,
    /// Ports that read the original formats without their signs, and XNOD beyond that.
    Boom,
    /// ZDoom and its kin, which always get XNOD, as it keeps the fractions of split vertices.
    Zdoom,
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Vanilla => "vanilla",
            Self::Boom => "boom",
            Self::Zdoom => "zdoom",
        })
    }
}

/// What to write as REJECT, the table of sectors that cannot see one another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reject {
    /// The map's own table. If that of a binary map is missing or has the wrong size, it is built.
    #[default]
    Keep,
    /// Zeros, which reject nothing.
    Zero,
    /// Every pair of sectors that walls hide from each other, however floors and doors move.
    Build,
}

/// How to build a WAD.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// With none, a map gets vanilla nodes if it fits them, and otherwise XNOD and a warning.
    pub target: Option<Target>,
    /// Overrules the target's format. GL v2 and v5 come beside normal nodes, and other GL formats alone.
    pub nodes: Option<NodeFormat>,
    /// Adds GL nodes, in the format that goes with the normal ones.
    pub gl: bool,
    /// Takes no tag or special of a line as a message to the builder.
    pub no_tricks: bool,
    /// What to write as REJECT.
    pub reject: Reject,
    /// How splitters are chosen. Its splitter order names linedefs, which forces partitions on them.
    pub search: Search,
    /// Build only the map of this name, and copy the others.
    pub only_map: Option<String>,
}
