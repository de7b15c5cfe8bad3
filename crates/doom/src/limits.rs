//! What each target's engines can index.

use drova_formats::doom::Level;
use drova_formats::doom::nodes::Nodes;
use drova_report::Limit;

use crate::Target;

const SIGNED: usize = i16::MAX as usize;
const UNSIGNED: usize = u16::MAX as usize;

impl Target {
    /// The most records of one kind that the original formats hold, as this target reads them.
    pub(crate) fn max_records(self) -> usize {
        if self == Self::Vanilla { SIGNED } else { UNSIGNED }
    }

    /// The limits on what the author made.
    pub(crate) fn level_limits(self, level: &Level) -> [Limit; 3] {
        [
            ("linedefs", level.linedefs.len()),
            ("sidedefs", level.sidedefs.len()),
            ("sectors", level.sectors.len()),
        ]
        .map(|(name, used)| Limit::new(name, used, self.max_records()))
    }

    /// The limits on nodes in the vanilla format.
    pub(crate) fn node_limits(self, nodes: &Nodes) -> [Limit; 4] {
        [
            Limit::new("segs", nodes.segs.len(), self.max_records()),
            Limit::new("vertices", nodes.vertices.len(), self.max_records()),
            // The top bit of a child tells these two apart.
            Limit::new("subsectors", nodes.subsectors.len(), SIGNED),
            Limit::new("nodes", nodes.nodes.len(), SIGNED),
        ]
    }

    /// The limit on a BLOCKMAP of so many 16-bit words.
    pub(crate) fn blockmap_limit(self, words: usize) -> Limit {
        Limit::new("BLOCKMAP words", words, self.max_records())
    }
}

pub(crate) fn first_broken(limits: impl IntoIterator<Item = Limit>) -> Option<Limit> {
    limits.into_iter().find(Limit::is_broken)
}
