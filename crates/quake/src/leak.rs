//! Why a level is not sealed: which entity gets out, and how.

use std::fmt;

use drova_geom::DVec3;
use drova_report::{Code, Diagnostic};

/// A hole in a level's structure.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gap {
    /// Its middle or, if it bends, a place in it.
    pub position: DVec3,
    /// Its width, the narrow way.
    pub width: f64,
    /// The lines of the brushes around it.
    pub lines: Vec<usize>,
    /// The line of a brush that covers it, but is detail, clip, liquid or an entity's.
    pub cover: Option<usize>,
}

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
        let lines = lines.join(", ");
        write!(f, "leaks through a gap {width} units wide, between the brushes on lines {lines}")?;
        cover.map_or(Ok(()), |line| write!(f, "; the brush on line {line} covers it, but detail, clip, liquids and entities do not seal"))
    }
}

impl From<&Leak> for Diagnostic {
    fn from(leak: &Leak) -> Self {
        let (position, line) = match &leak.gap {
            Some(gap) => (Some(&gap.position), gap.lines.first()),
            None => (leak.trail.first(), leak.entity.as_ref().map(|(_, line)| line)),
        };
        let mut diagnostic = Self::error(Code::Leak, leak);
        (diagnostic.position, diagnostic.line) = (position.map(DVec3::to_array), line.copied());
        diagnostic
    }
}
