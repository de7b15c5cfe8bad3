//! The brushes of the map as solids, model by model.

use drova_formats::quake::bsp::{Bsp, Format};
use drova_geom::{Bounds, BoxTree, DVec3};
use drova_report::Diagnostic;
use rayon::prelude::*;

use super::cell::{Cell, moved};
use super::{CheckOptions, SLACK, entities};
use crate::Error;
use crate::compile::intent::{self, Brush, MAX_SIDES, Part, Side};

/// A brush that reaches further than this from the origin is taken to be open, and left out.
const RANGE: f64 = 65536.0;

pub(super) struct Solid {
    pub brush: Brush,
    pub cell: Cell,
}

impl Solid {
    fn holds(&self, point: DVec3) -> bool {
        self.brush.sides.iter().all(|side| side.plane.height(point) <= SLACK)
    }
}

/// An entity whose surroundings may not be filled.
pub(super) struct Occupant {
    pub origin: DVec3,
    pub line: usize,
    pub is_player: bool,
}

/// The brushes of one model, in its own coordinates.
pub(super) struct Body {
    pub solids: Vec<Solid>,
    pub bounds: Bounds<DVec3>,
    /// Where those coordinates start.
    pub origin: DVec3,
    pub occupants: Vec<Occupant>,
    pub has_own_box: bool,
    near: BoxTree<DVec3>,
}

impl Body {
    fn new(brushes: Vec<Brush>, origin: DVec3) -> Self {
        let solid = |mut brush: Brush| {
            for side in &mut brush.sides {
                side.plane = moved(side.plane, -side.plane.normal.dot(origin));
            }
            Some(Solid { cell: shape(&brush)?, brush })
        };
        let solids: Vec<_> = brushes.into_par_iter().filter_map(solid).collect();
        let boxes = solids.iter().map(|solid| solid.cell.bounds().grown(SLACK));
        let bounds = boxes.clone().fold(Bounds::empty(), Bounds::union);
        Self {
            near: BoxTree::new(boxes),
            solids,
            bounds,
            origin,
            occupants: Vec::new(),
            has_own_box: false,
        }
    }

    /// The sides that a point lies on, which run about the same way as a plane with this normal.
    pub fn sides_at(&self, point: DVec3, normal: DVec3) -> impl Iterator<Item = (&Brush, &Side)> {
        let solids = self.near.holding(point).map(|number| &self.solids[number]);
        let sides = solids
            .filter(move |solid| solid.holds(point))
            .flat_map(|Solid { brush, .. }| brush.sides.iter().map(move |side| (brush, side)));
        sides.filter(move |(_, Side { plane, .. })| {
            plane.height(point) >= -SLACK && plane.normal.dot(normal).abs() > 0.99
        })
    }
}

fn shape(brush: &Brush) -> Option<Cell> {
    let space = Bounds::around([DVec3::ZERO]).grown(RANGE + SLACK);
    let planes = brush.sides.iter().map(|side| side.plane);
    if brush.sides.len() > MAX_SIDES {
        return None;
    }
    let cell = Cell::of_box(space.grown(1.0)).within(planes)?;
    let is_closed = cell.corners().all(|corner| space.contains(corner));
    is_closed.then_some(cell)
}

/// The middle of some origin brushes.
pub(super) fn pivot(brushes: &[Brush]) -> Option<DVec3> {
    let boxes = brushes.iter().filter_map(shape).map(|cell| cell.bounds());
    Some(boxes.reduce(Bounds::union)?.centre())
}

/// The entities of the map, the worldspawn first.
pub(super) struct Source(Vec<Part>);

impl Source {
    pub fn read(map: &[u8], format: Format, options: &CheckOptions<'_>) -> Result<Self, Error> {
        let resolver = options.resolver.unwrap_or(&|_| Err(std::io::ErrorKind::NotFound.into()));
        Ok(Self(intent::read(map, resolver, (format, options.omit_layers), pivot)?))
    }

    /// Compares the entities with the level's, and gives the body of each model that can be told.
    pub fn match_up(self, bsp: &Bsp, found: &mut Vec<Diagnostic>) -> Vec<Body> {
        let origins = entities::compare(&self.0, bsp, found);
        let occupant = |&Part { standpoint, line, is_player, .. }: &Part| {
            Some(Occupant { origin: standpoint?, line, is_player })
        };
        let occupants = self.0.iter().filter_map(occupant).collect();
        let (world, others): (Vec<_>, _) = self.0.into_iter().partition(|part| part.is_world);
        let world = world.into_iter().flat_map(|part| part.brushes).collect();
        let models = others.into_iter().filter(|part| part.is_model).zip(origins);
        let models = models.map(|(part, origin)| Body {
            has_own_box: part.has_own_box,
            ..Body::new(part.brushes, origin)
        });
        [Body { occupants, ..Body::new(world, DVec3::ZERO) }].into_iter().chain(models).collect()
    }
}
