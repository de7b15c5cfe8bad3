//! Why a level is not sealed: which entity gets out, and how.

use std::fmt;

use drova_geom::DVec3;
use drova_report::Diagnostic;

use super::flood::Flood;
use super::gap;
use super::gap::Gap;
use crate::compile::job::Job;
use crate::compile::read::{MapSource, Occupant};

/// Why a level is not sealed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leak {
    /// A way from an entity to the void, through open air. Empty if no entity is in open air.
    pub trail: Vec<DVec3>,
    /// The hole, unless the entity is simply outside the level.
    pub gap: Option<Gap>,
    /// The class and the line of that entity.
    pub entity: Option<(String, usize)>,
}

impl fmt::Display for Leak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((class, line)) = &self.entity else {
            return f.write_str("no entity is in open air, so there is no telling inside from outside; put a player start clear of the brushes");
        };
        write!(f, "the {} on line {line} ", if class.is_empty() { "entity" } else { class })?;
        let Some(Gap { width, lines, cover, .. }) = &self.gap else {
            return f.write_str("is out in the void; move it inside, or close the level around it");
        };
        let lines: Vec<_> = lines.iter().map(usize::to_string).collect();
        write!(
            f,
            "leaks through a gap {width} units wide, between the brushes on lines {}",
            lines.join(", ")
        )?;
        cover.map_or(Ok(()), |line| write!(f, "; the brush on line {line} covers it, but detail, clip, liquids and entities do not seal"))
    }
}

impl From<&Leak> for Diagnostic {
    fn from(leak: &Leak) -> Self {
        let mut diagnostic = Self::error("leak", leak);
        diagnostic.position = leak
            .gap
            .as_ref()
            .map(|gap| gap.position)
            .or(leak.trail.first().copied())
            .map(Into::into);
        diagnostic.line = leak
            .gap
            .as_ref()
            .map_or(leak.entity.as_ref().map(|entity| entity.1), |gap| gap.lines.first().copied());
        diagnostic
    }
}

pub(super) fn explain(job: Job<'_>, flood: &Flood<'_>) -> Leak {
    let MapSource { occupants, models, .. } = job.source;
    let way_out = flood.spread([flood.void()], |portal, _| flood.is_wide(portal));
    let placed =
        occupants.iter().zip(&flood.seeds).filter_map(|(occupant, &leaf)| Some((occupant, leaf?)));
    let (mut leaking, sealed): (Vec<_>, Vec<_>) =
        placed.partition(|&(_, leaf)| way_out[leaf].is_some());
    leaking.sort_by_key(|(occupant, _)| !occupant.class.starts_with("info_player"));
    // Indoors, nearly every way that one looks ends at a wall, and none does if the rest is sealed.
    let most_escapes = if sealed.is_empty() { 2 } else { 0 };
    let (indoors, strays): (Vec<_>, Vec<_>) =
        leaking.into_iter().partition(|(occupant, _): &(&Occupant, usize)| {
            let ways = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            ways.filter(|&way| flood.tree.first_hit(occupant.origin, way).is_none()).count()
                <= most_escapes
        });
    let Some(&(occupant, leaf)) = indoors.first().or(strays.first()) else {
        return Leak { trail: Vec::new(), gap: None, entity: None };
    };

    let (mut path, mut here) = (Vec::new(), leaf);
    while let Some(portal) = way_out[here].filter(|_| here != flood.void()) {
        path.push(portal);
        here = flood.across(portal, here);
    }
    let trail: Vec<_> = [occupant.origin]
        .into_iter()
        .chain(path.iter().map(|&portal| flood.portals[portal].0.centre()))
        .collect();
    // From them all, or a narrow door between two of them would be blamed.
    let leaves: Vec<_> = indoors.iter().map(|&(_, leaf)| leaf).collect();
    let find = |leaves| gap::find(flood, leaves, &path, job.silent);
    let hole = find(&leaves).or_else(|| find(leaves.get(..1)?));
    let gap = hole.map(|hole| gap::measure(flood.set, &hole, &trail, models));
    Leak { trail, gap, entity: Some((occupant.class.clone(), occupant.line)) }
}
