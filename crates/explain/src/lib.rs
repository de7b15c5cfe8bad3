//! Shows how a level's tree works: as a page to explore, or as a still figure.
//!
//! Internal to `drova`, which alone is stable.

mod axes;
mod figure;
mod floors;
mod lights;
mod page;
mod tolerance;
mod usage;

use drova_geom::DVec3;
use drova_report::{Diagnostic, Limit};
use drova_scene::Scene;
use drova_tree::Figures;
use drova_tree::walls::Seg;

pub use self::figure::Figure;
pub use self::lights::{Lamp, Lights};
pub use self::usage::{Usage, Viewpoint};

/// A level, and all that there is to say about it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation<'a> {
    /// The level's name.
    pub name: String,
    /// Its kind, such as `BSP29`.
    pub kind: String,
    /// Its tree, materials and visible sets.
    pub scene: &'a Scene,
    /// The figures of the tree, where those of its file are not the scene's.
    pub figures: Option<Figures>,
    /// What the pieces are part of.
    pub sources: Sources,
    /// The limits of its target.
    pub limits: Vec<Usage>,
    /// What its compiler had to say.
    pub diagnostics: Vec<Diagnostic>,
    /// The way out, if it leaks.
    pub leak: Option<Leak>,
    /// Where the eye starts.
    pub eye: Eye,
    /// Whether the plan looks down Y, and not Z. North is then -Z.
    pub y_is_up: bool,
    /// The segs of each leaf of a Doom map, fronts first.
    #[doc(hidden)]
    pub subsectors: Vec<&'a [Seg]>,
    /// What fills each leaf of a brush level, fronts first: `solid`, `sky`, or any other word.
    #[doc(hidden)]
    pub contents: Vec<&'static str>,
    /// What made its lightmaps.
    #[doc(hidden)]
    pub lights: Lights,
}

impl<'a> Explanation<'a> {
    /// A scene of polygons with Z up, seen from its start.
    pub fn new(name: impl Into<String>, scene: &'a Scene) -> Self {
        let (position, yaw) = scene.start.map_or((scene.middle(), 0.0), |at| (at.eye, at.yaw));
        Self {
            name: name.into(),
            kind: "polygons".into(),
            scene,
            figures: None,
            sources: Sources::Polygons,
            limits: Vec::new(),
            diagnostics: Vec::new(),
            leak: None,
            eye: Eye::new(position, yaw),
            y_is_up: false,
            subsectors: Vec::new(),
            contents: Vec::new(),
            lights: Lights::default(),
        }
    }

    /// An HTML page that needs no other file.
    pub fn page(&self) -> Result<String, Error> {
        page::write(self)
    }

    /// An SVG picture of the plan beside the top of the tree.
    pub fn figure(&self, figure: &Figure) -> String {
        figure.draw(self)
    }

    fn figures(&self) -> Figures {
        self.figures.unwrap_or_else(|| self.scene.tree.figures())
    }
}

/// What the source of a piece numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sources {
    /// The polygon that it was cut from.
    Polygons,
    /// A face of a compiled level, which no longer knows what it was cut from.
    Faces,
    /// A linedef or, numbered on from the last of those, a sector.
    Linedefs {
        /// How many linedefs there are.
        count: usize,
    },
}

/// A way from inside a level to the void.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Leak {
    /// From an entity outwards.
    pub trail: Vec<DVec3>,
    /// The middle and the width of the hole, if there is one.
    pub gap: Option<(DVec3, f64)>,
}

/// An eye and its view cone, whose window is 16 across to 9 down. Angles are in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Eye {
    /// Where it is.
    pub position: DVec3,
    /// Anticlockwise from +X, seen from above.
    pub yaw: f64,
    /// Upwards from level.
    pub pitch: f64,
    /// From the left edge to the right. With 180 or more, it sees all round.
    pub width: f64,
}

impl Eye {
    /// One that looks level, and sees a right angle.
    pub fn new(position: DVec3, yaw: f64) -> Self {
        Self { position, yaw, pitch: 0.0, width: 90.0 }
    }
}

/// Why no page was made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No browser would load it.
    #[error("it has {0} for a page; an .svg figure has no limit")]
    TooLarge(Limit),
}
