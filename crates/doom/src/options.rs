use std::fmt;

use drova_formats::doom::nodes::NodeFormat;
use drova_tree::Search;

/// The engines that a map is built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// The original engine. A map that outgrows its formats is refused, and its tree is fitted to what
    /// the engine can hold in one view.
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
    /// The map's own table. If that of a binary map is missing or has the wrong size, it is built,
    /// but an empty one stays beside extended nodes.
    Keep,
    /// Zeros, which reject nothing.
    Zero,
    /// Every pair of sectors that walls hide from each other, however floors and doors move.
    Build,
    /// A lump of no bytes, which ports take for zeros.
    Empty,
    /// The map's own table. If that of a binary map is missing or has the wrong size, no bytes.
    KeepOrEmpty,
    /// Like [`Self::Keep`], but a table that hides what is in sight is built anew, unless it holds
    /// effects or the map's old nodes show that its lines are unchanged.
    #[default]
    Auto,
}

/// What to write as BLOCKMAP, the lines in each square of the map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blockmap {
    /// A new one, in which blocks with the same lines share a list.
    Build,
    /// A new one, with a list for each block.
    Unshared,
    /// The map's own. One is built if a binary map has none, or an empty one and is for vanilla.
    Keep,
    /// A lump of no bytes, which tells ports to make their own.
    Empty,
    /// A new one that is as short as can be found, and gives the same collisions.
    Small,
    /// Like [`Self::Build`], but a WAD that holds demos keeps each one that still fits its map.
    #[default]
    Auto,
}

/// How to build a WAD.
// The hidden fields are other compilers' habits, which only `drova as` needs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// With none, a map keeps its extended, compressed or DeePBSP format. Any other gets vanilla
    /// nodes if it fits them, and otherwise XNOD and a warning.
    pub target: Option<Target>,
    /// Overrules the target's format. GL v2 and v5 come beside normal nodes, and other GL formats alone.
    pub nodes: Option<NodeFormat>,
    /// Adds GL nodes, in the format that goes with the normal ones.
    pub gl: bool,
    /// Overrules all those for a binary map, unless it is empty. Each entry is one set of nodes, as
    /// the formats to try in turn. Normal nodes come first, and no two sets may need the same lump.
    #[doc(hidden)]
    pub binary_formats: Vec<Vec<NodeFormat>>,
    /// Likewise for the one set of a UDMF map.
    #[doc(hidden)]
    pub udmf_formats: Vec<NodeFormat>,
    /// Copies each map's nodes and vertices, and makes only its tables.
    pub keep_nodes: bool,
    /// Takes ordinary tags and specials as messages to the builder too, and not only the specials
    /// that no game uses.
    pub tricks: bool,
    /// Takes no tag or special of a line as a message to the builder, whatever `tricks` says.
    pub no_tricks: bool,
    /// Avoids splitting lines that are tagged 900 or more, even with no other tricks.
    #[doc(hidden)]
    pub precious_tags: bool,
    /// Takes no care over the rooms of polyobjects.
    pub no_polyobjects: bool,
    /// Gives no seg to a side with no middle texture whose line has one sector on both sides.
    #[doc(hidden)]
    pub skip_unseen_sides: bool,
    /// Fits vanilla nodes to the original engine's views, whatever the target.
    #[doc(hidden)]
    pub always_fit_views: bool,
    /// What to write as REJECT.
    pub reject: Reject,
    /// Overrules that for a UDMF map.
    #[doc(hidden)]
    pub udmf_reject: Option<Reject>,
    /// Keeps a REJECT that was made for its effects: one that has sight go only one way, or blinds
    /// a sector to itself.
    #[doc(hidden)]
    pub keep_reject_effects: bool,
    /// What to write as BLOCKMAP.
    pub blockmap: Blockmap,
    /// How splitters are chosen. Its splitter order names linedefs, which forces partitions on them.
    pub search: Search,
    /// Unless it is empty, builds only these maps, and copies the others. Each entry is a name, a range
    /// such as `MAP04-MAP07`, or several with commas between.
    pub only_maps: Vec<String>,
}

impl Options {
    pub(crate) fn fits_views(&self) -> bool {
        self.always_fit_views || self.target == Some(Target::Vanilla)
    }
}
