//! The views that are too much for the original engine's fixed tables: how they are counted, how
//! they are found, and how a tree is fitted to them.

mod columns;
mod fit;
mod frame;
mod openings;
mod optics;
mod places;
mod search;
mod stage;
mod survey;

use std::fmt;
use std::ops::Index;

use drova_formats::doom::Level;
use drova_formats::doom::nodes::Nodes;
use drova_geom::{DVec3, IVec2};
use drova_report::{Diagnostic, Limit, Progress, Severity};

pub(crate) use self::fit::fit;
use self::frame::Frame;
use self::places::{Obstacles, Places};
use self::search::Search;
use self::stage::Stage;

/// Views that are nearer than this along both axes are taken for one place.
const APART: u32 = 192;

/// How a map's sectors stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// As the map starts.
    #[default]
    Start,
    /// With every door open, and every lift and lowering floor down.
    Moved,
}

impl State {
    const ALL: [Self; 2] = [Self::Start, Self::Moved];
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["start", "moved"][*self as usize])
    }
}

/// A view, and how much of one of the engine's tables it takes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Viewpoint {
    /// What is counted.
    pub limit: Limit,
    /// Where the eye is.
    pub eye: DVec3,
    /// Degrees anticlockwise from east.
    pub yaw: f64,
    /// How the sectors stand.
    pub state: State,
}

impl Viewpoint {
    /// The flags with which the command line shows this view.
    #[doc(hidden)]
    pub fn flags(&self) -> String {
        let (DVec3 { x, y, z }, yaw) = (self.eye, self.yaw);
        let moved = if self.state == State::Moved { " --moved" } else { "" };
        format!("--eye {x},{y},{z} --look {yaw},0{moved}")
    }
}

/// What the original engine must hold at once, wherever a player can be in a map. Each list of
/// views has those of visplanes, then of drawsegs, and then of solid segs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Survey {
    /// For each limit, the worst view as the map starts, and then other places that go over it. Any
    /// that are worse once doors and lifts have moved follow those.
    pub worst: Vec<Viewpoint>,
    /// For each limit, the worst view from each place that was tried, in either state. Places are
    /// about 96 units apart, and closer around the worst views.
    pub places: Vec<Viewpoint>,
    /// One for each of the worst views that is over its limit, or one that says why there are no views.
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Table {
    Visplanes,
    Drawsegs,
    SolidSegs,
}

impl Table {
    const ALL: [Self; 3] = [Self::Visplanes, Self::Drawsegs, Self::SolidSegs];
    /// Those that stop the engine when they overflow.
    const CRASHES: [Self; 2] = [Self::Visplanes, Self::SolidSegs];

    fn name(self) -> &'static str {
        ["visplanes", "drawsegs", "solid segs"][self as usize]
    }
}

/// A number for each [`Table`].
type Counts = [u32; 3];

impl Index<Table> for Counts {
    type Output = u32;

    fn index(&self, table: Table) -> &u32 {
        &self[table as usize]
    }
}

#[derive(Clone, Copy, PartialEq)]
struct View {
    place: IVec2,
    /// Of the eye.
    height: i32,
    /// In degrees.
    yaw: f64,
    state: State,
}

impl View {
    fn is_near(&self, other: &Self) -> bool {
        self.place.chebyshev_distance(other.place) < APART
    }
}

#[derive(Clone, Copy)]
struct Sample {
    view: View,
    counts: Counts,
}

/// `None` for a map that has nothing to draw, or far too much for any engine to load.
fn load<'a>(level: &'a Level, nodes: &Nodes) -> Option<(Stage<'a>, Obstacles)> {
    nodes.subsectors.first()?;
    Some((Stage::new(level, nodes), Obstacles::new(level)?))
}

/// `crash` is how grave a crash is as the map starts.
pub(crate) fn survey(level: &Level, nodes: &Nodes, crash: Severity) -> Survey {
    let Some((stage, obstacles)) = load(level, nodes) else {
        return Survey::empty("no engine could load it");
    };
    let places = Places::new(&stage, obstacles);
    let search = Search { stage: &stage, places: &places, progress: Progress::default() };
    Survey::new(&stage, &search.run(), crash)
}

/// The counts of one view, with the eye at `height` or else where a player has it. `None` if the
/// place is outside the walls.
pub(crate) fn survey_view(
    (level, nodes): (&Level, &Nodes),
    (place, height): (IVec2, Option<i32>),
    yaw: f64,
    state: State,
) -> Option<Survey> {
    let (stage, obstacles) = load(level, nodes).filter(|own| own.1.is_inside(&own.0, place))?;
    let height = height.unwrap_or_else(|| obstacles.eye(&stage, place, state).0);
    let view = View { place, height, yaw, state };
    let sample = Sample { view, counts: Frame::default().count(&stage, view) };
    Some(Survey::new(&stage, &[sample], Severity::Warning))
}
