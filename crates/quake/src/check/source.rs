//! The brushes of the map as solids, model by model.

use drova_formats::quake::{Bsp, MapEntity};
use drova_geom::{Bounds, BoxTree, DVec3};
use drova_report::Diagnostic;

use super::authored::{self, Brush, Side};
use super::{CheckOptions, entities};
use crate::convex::{Cell, moved};
use crate::game::{Game, Marker};
use crate::map::entities::{flood_origin, is_player, is_world, rotation_target, trim_keys};
use crate::map::{MAX_SIDES, Map, placement, projection};
use crate::texture_names::stands_for;
use crate::tolerance::{FACE_ON_SIDE, SLACK};
use crate::{Error, Options};
use rayon::prelude::*;

/// A brush that reaches further than this from the origin is taken to be open, and left out.
const RANGE: f64 = 65536.0;

pub(super) struct Solid {
    pub brush: Brush,
    pub cell: Cell,
}

/// An entity whose surroundings may not be filled.
pub(super) struct Occupant {
    pub origin: DVec3,
    pub line: usize,
    pub is_player: bool,
}

/// The brushes of one model, in its own coordinates.
pub(super) struct ModelSource {
    pub solids: Vec<Solid>,
    pub bounds: Bounds<DVec3>,
    /// Where those coordinates start.
    pub origin: DVec3,
    pub occupants: Vec<Occupant>,
    pub has_own_box: bool,
    /// The width of the gaps between them that may have been shut.
    pub seal: f64,
    near: BoxTree<DVec3>,
}

impl ModelSource {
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
        let near = BoxTree::new(boxes);
        Self { solids, bounds, origin, occupants: Vec::new(), has_own_box: false, seal: 0.0, near }
    }

    /// The sides that a point lies on, which run about the same way as a plane with this normal.
    pub fn sides_at(&self, point: DVec3, normal: DVec3) -> impl Iterator<Item = (&Brush, &Side)> {
        let solids = self.near.holding(point).map(|number| &self.solids[number]);
        let holds = move |side: &Side| side.plane.height(point) <= SLACK;
        let brushes = solids.map(|solid| &solid.brush).filter(move |it| it.sides.iter().all(holds));
        let sides = brushes.flat_map(|brush| brush.sides.iter().map(move |side| (brush, side)));
        sides.filter(move |(_, Side { plane, .. })| {
            plane.height(point) >= -SLACK && plane.normal.dot(normal).abs() > FACE_ON_SIDE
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

/// The middle of an entity's origin brushes.
pub(super) fn pivot(entity: &MapEntity<'_>, game: &Game) -> Option<DVec3> {
    let brushes = authored::brushes(entity, Some(Marker::Origin), game);
    Some(brushes.iter().filter_map(shape).map(|cell| cell.bounds()).reduce(Bounds::union)?.centre())
}

pub(super) fn parse<'a>(
    text: &'a [u8],
    bsp: &Bsp,
    options: &CheckOptions<'_>,
) -> Result<Vec<MapEntity<'a>>, Error> {
    let resolver = options.resolver.unwrap_or(&|_| Err(std::io::ErrorKind::NotFound.into()));
    let mut map = Map::parse(text, resolver, options.omit_layers)?.entities;
    let game = Game::of(bsp.format);
    trim_keys(&mut map, game);
    let size_of = |name: &[u8]| bsp.textures.iter().find(|it| stands_for(it.name(), name))?.size();
    projection::scale_primitives(&mut map, size_of);
    placement::transform(&mut map, |entity| pivot(entity, game));
    Ok(map)
}

/// Compares a map's entities with the level's, and gives the source of each model that matches.
pub(super) fn models(
    map: &[MapEntity<'_>],
    bsp: &Bsp,
    seal: f64,
    found: &mut Vec<Diagnostic>,
) -> Vec<ModelSource> {
    let game = Game::of(bsp.format);
    let origin =
        |entity: &MapEntity<'_>| pivot(entity, game).or(rotation_target(&entity.keys, map));
    let origins = entities::compare(map, origin, bsp, found);
    let occupant = |entity: &MapEntity<'_>| {
        let (line, is_player) = (entity.line, is_player(&entity.keys));
        Some(Occupant { origin: flood_origin(entity)?, line, is_player })
    };
    let groups = map.iter().filter(|entity| is_world(&entity.keys));
    let world = groups.flat_map(|group| authored::brushes(group, None, game)).collect();
    let occupants = map.iter().filter_map(occupant).collect();
    let models = map.iter().filter(|entity| authored::is_model(entity)).zip(origins);
    let models = models.map(|(entity, origin)| ModelSource {
        has_own_box: entity.keys.get("zhlt_minsmaxs").is_some()
            || !authored::brushes(entity, Some(Marker::Bounds), game).is_empty(),
        ..ModelSource::new(authored::brushes(entity, None, game), origin)
    });
    let world = ModelSource {
        occupants,
        seal: seal.min(Options::MAX_SEAL),
        ..ModelSource::new(world, DVec3::ZERO)
    };
    [world].into_iter().chain(models).collect()
}
