//! What each format holds, and what each target's engines can index.

use drova_formats::doom::nodes::{NodeFormat, Nodes};
use drova_formats::doom::{Level, UNIT};
use drova_report::Limit;

use crate::{MapFault, Target};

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

    /// The limits on some nodes, were they in `format`.
    pub(crate) fn format_limits(
        self,
        format: NodeFormat,
        level: &Level,
        nodes: &Nodes,
    ) -> Vec<Limit> {
        use NodeFormat::{GlV2, Vanilla, Xgl2, Xgln, Xnod, Zgl2, Zgln, Znod};
        // The top bit of a child tells these two apart.
        let children = [
            Limit::new("subsectors", nodes.subsectors.len(), SIGNED),
            Limit::new("nodes", nodes.nodes.len(), SIGNED),
        ];
        let fractions = || {
            let lines = nodes.nodes.iter().map(|node| [node.origin, node.direction]);
            let count =
                lines.filter(|line| line.as_flattened().iter().any(|at| at % UNIT != 0)).count();
            Limit::new("fractional partitions", count, 0)
        };
        let own = match format {
            Vanilla => [
                Limit::new("segs", nodes.segs.len(), self.max_records()),
                Limit::new("vertices", nodes.vertices.len(), self.max_records()),
            ]
            .into_iter()
            .chain(self.level_limits(level))
            .collect::<Vec<_>>(),
            GlV2 => vec![
                Limit::new("GL segs", nodes.segs.len(), UNSIGNED),
                Limit::new("vertices", nodes.listed_vertices, SIGNED),
                Limit::new("GL vertices", nodes.vertices.len() - nodes.listed_vertices, SIGNED),
            ],
            Xnod | Znod | Xgln | Zgln => {
                return vec![Limit::new("linedefs", level.linedefs.len(), UNSIGNED), fractions()];
            }
            Xgl2 | Zgl2 => return vec![fractions()],
            _ => return Vec::new(),
        };
        [own, children.into()].concat()
    }

    /// The limit on a BLOCKMAP of so many 16-bit words.
    pub(crate) fn blockmap_limit(self, words: usize) -> Limit {
        Limit::new("BLOCKMAP words", words, self.max_records())
    }
}

pub(crate) fn first_broken(limits: impl IntoIterator<Item = Limit>) -> Option<Limit> {
    limits.into_iter().find(Limit::is_broken)
}

/// Fails if a limit that holds for every target is broken.
pub(crate) fn within(limit: Limit) -> Result<(), MapFault> {
    if limit.is_broken() { Err(MapFault::Limit { limit, holder: None }) } else { Ok(()) }
}
