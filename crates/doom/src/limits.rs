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
        let Level { linedefs, sidedefs, sectors, .. } = level;
        [("linedefs", linedefs.len()), ("sidedefs", sidedefs.len()), ("sectors", sectors.len())]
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
        let subsectors = Limit::new("subsectors", nodes.subsectors.len(), SIGNED);
        let inner = Limit::new("nodes", nodes.nodes.len(), SIGNED);
        let fractions = || {
            let lines = nodes.nodes.iter().map(|node| [node.origin, node.direction]);
            let count =
                lines.filter(|line| line.as_flattened().iter().any(|at| at % UNIT != 0)).count();
            Limit::new("fractional partitions", count, 0)
        };
        let (segs, vertices, listed) =
            (nodes.segs.len(), nodes.vertices.len(), nodes.listed_vertices);
        let record = |name, used| Limit::new(name, used, self.max_records());
        match format {
            Vanilla => {
                let own = [record("segs", segs), record("vertices", vertices)];
                [&own[..], &self.level_limits(level), &[subsectors, inner]].concat()
            }
            GlV2 => vec![
                Limit::new("GL segs", segs, UNSIGNED),
                Limit::new("vertices", listed, SIGNED),
                Limit::new("GL vertices", vertices - listed, SIGNED),
                subsectors,
                inner,
            ],
            Xnod | Znod | Xgln | Zgln => {
                vec![Limit::new("linedefs", level.linedefs.len(), UNSIGNED), fractions()]
            }
            Xgl2 | Zgl2 => vec![fractions()],
            _ => Vec::new(),
        }
    }

    /// The limit on a BLOCKMAP of so many 16-bit words.
    pub(crate) fn blockmap_limit(self, words: usize) -> Limit {
        Limit::new("BLOCKMAP words", words, self.max_records())
    }
}

/// Fails if a limit that holds for every target is broken.
pub(crate) fn enforce(limit: Limit) -> Result<(), MapFault> {
    if limit.is_broken() { Err(MapFault::Limit { limit, holder: None }) } else { Ok(()) }
}
