//! Why a level is not sealed: which entity gets out, and how.

use std::fmt;

use drova_geom::DVec3;
use drova_report::{Code, Diagnostic};

/// A message lists so many of the brushes around a gap.
const MAX_LINES: usize = 8;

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

/// A brush that is in the way of a leak, but does not seal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cover {
    /// Why it does not.
    pub kind: CoverKind,
    /// Its line.
    pub line: usize,
    /// Where the leak meets it.
    pub position: DVec3,
}

/// The brushes that do not seal, the likeliest to be taken for a wall first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum CoverKind {
    /// Any kind of `func_detail`.
    Detail,
    /// Part of an entity of this class.
    Entity(String),
    /// A clip brush.
    Clip,
    /// Water, slime or lava.
    Liquid,
}

impl fmt::Display for CoverKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Detail => "detail",
            Self::Entity(class) => class,
            Self::Clip => "clip",
            Self::Liquid => "liquid",
        })
    }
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
    /// What covers the hole, or is all that parts the entity from the void.
    pub cover: Option<Cover>,
}

impl Leak {
    fn summary(&self) -> String {
        let Some((class, line)) = &self.entity else {
            return "no entity is in open air, so there is no telling inside from outside; put a player start clear of the brushes".into();
        };
        let how = match (&self.gap, &self.cover) {
            (Some(Gap { width, .. }), _) => &format!("leaks through a gap {width} units wide"),
            (None, Some(_)) => "leaks through an open side of the level",
            (None, None) => "is out in the void; move it inside, or close the level around it",
        };
        format!("the {} on line {line} {how}", if class.is_empty() { "entity" } else { class })
    }

    fn notes(&self) -> impl Iterator<Item = String> {
        let around =
            self.gap.iter().filter(|gap| !gap.lines.is_empty()).map(|Gap { lines, .. }| {
                let listed: Vec<_> = lines.iter().take(MAX_LINES).map(usize::to_string).collect();
                let rest = match lines.len() - listed.len() {
                    0 => String::new(),
                    count => format!(" and {count} more"),
                };
                format!("the gap is between the brushes on lines {}{rest}", listed.join(", "))
            });
        around.chain(self.cover.iter().map(|Cover { kind, line, .. }| {
            format!("the {kind} brush on line {line} covers it, but only solid and sky world brushes seal")
        }))
    }
}

impl fmt::Display for Leak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary())?;
        self.notes().try_for_each(|note| write!(f, "; {note}"))
    }
}

impl From<&Leak> for Diagnostic {
    fn from(leak: &Leak) -> Self {
        let mut diagnostic = Self::error(Code::Leak, leak.summary());
        diagnostic.notes.extend(leak.notes());
        (diagnostic.position, diagnostic.line) = match (&leak.gap, &leak.cover) {
            (Some(gap), _) => (Some(gap.position.into()), gap.cover.or(gap.lines.first().copied())),
            (None, Some(cover)) => return diagnostic.near(cover.position).on_line(cover.line),
            (None, None) => (
                leak.trail.first().map(DVec3::to_array),
                leak.entity.as_ref().map(|entity| entity.1),
            ),
        };
        diagnostic
    }
}
