//! Brushes that are drawn in one place and used in another: those of external maps, and of
//! `zhlt_transform`.

use std::collections::BTreeMap;

use drova_formats::quake::map::{self, Brush, MapEntity, Projection};
use drova_geom::DVec3;

use super::entities::{class, is_world};
use super::{layers, projection};
use crate::{Error, Resolver};

/// The most brushes that a map may take from others, counting each use.
const MAX_IMPORTED: usize = 1 << 20;

/// Gives each `misc_external_map` the world's brushes of its map, and the class that it asks for.
pub(super) fn import(
    entities: &mut [MapEntity<'_>],
    resolver: Resolver<'_>,
    omit_layers: bool,
) -> Result<(), Error> {
    let (mut maps, mut imported) = (BTreeMap::<String, Vec<_>>::new(), 0);
    let importers = entities.iter_mut().filter(|each| class(&each.keys) == "misc_external_map");
    for MapEntity { keys: entity, brushes, line, .. } in importers {
        let name = String::from_utf8_lossy(entity.get("_external_map").unwrap_or_default());
        let fault = |cause| Error::External { line: *line, name: name.to_string(), cause };
        if !maps.contains_key(&*name) {
            maps.insert(name.to_string(), world_of(&name, resolver, omit_layers).map_err(fault)?);
        }
        let world = &maps[&*name];
        imported += world.len();
        if imported > MAX_IMPORTED {
            return Err(fault(format!("over {MAX_IMPORTED} brushes are imported")));
        }
        let class = entity.get("_external_map_classname").map(Vec::from);
        let class = class.ok_or_else(|| fault("give it an _external_map_classname".into()))?;
        brushes.clone_from(world);
        let yaw = entity.number("_external_map_angle").unwrap_or(0.0);
        let angles = entity.numbers("_external_map_angles").filter(|angles| *angles != [0.0; 3]);
        let [pitch, yaw, roll] = angles.unwrap_or([0.0, yaw, 0.0]);
        let uniform = entity.number("_external_map_scale").map(|scale| [scale; 3]);
        let scale = entity.numbers("_external_map_scale").or(uniform);
        let scale = scale.filter(|scale| !scale.contains(&0.0)).unwrap_or([1.0; 3]);
        let turns = [(0, roll), (1, pitch), (2, yaw)];
        let axis = |at: usize| turns.into_iter().fold(DVec3::AXES[at] * scale[at], turned);
        let shift = entity.origin().unwrap_or_default();
        for brush in brushes {
            move_brush(brush, [0, 1, 2].map(axis), shift);
            // Messages name lines of the map that is being compiled.
            brush.line = *line;
            brush.sides.iter_mut().for_each(|side| side.line = *line);
        }
        entity.set(b"classname", &class);
        entity.set(b"origin", b"0 0 0");
    }
    Ok(())
}

/// The brushes of another map's world.
fn world_of(
    name: &str,
    resolver: Resolver<'_>,
    omit_layers: bool,
) -> Result<Vec<Brush<'static>>, String> {
    let text = resolver(name).map_err(|cause| cause.to_string())?;
    let mut all = super::read(&text).map_err(|cause| match cause {
        Error::Map(cause) => format!("on its line {}, {cause}", cause.line),
        cause => cause.to_string(),
    })?;
    if omit_layers {
        layers::omit(&mut all);
    }
    let owned = |side: map::Side<'_>| {
        let map::Side { points, texture, projection, has_flags, line } = side;
        map::Side { points, texture: texture.into_owned().into(), projection, has_flags, line }
    };
    let brush = |Brush { sides, is_primitive, line }| Brush {
        sides: sides.into_iter().map(owned).collect(),
        is_primitive,
        line,
    };
    let groups = all.into_iter().filter(|entity| is_world(&entity.keys));
    Ok(groups.flat_map(|group| group.brushes).map(brush).collect())
}

/// Applies each `zhlt_transform`: a scale about the entity's `pivot`, a shift, or both.
pub(crate) fn transform(
    entities: &mut [MapEntity<'_>],
    mut pivot: impl FnMut(&MapEntity<'_>) -> Option<DVec3>,
) {
    const KEY: &str = "zhlt_transform";
    for entity in entities.iter_mut().filter(|entity| entity.keys.get(KEY).is_some()) {
        let [scale, x, y, z] = (entity.keys.numbers(KEY))
            .or(entity.keys.numbers(KEY).map(|[x, y, z]| [1.0, x, y, z]))
            .or(entity.keys.numbers(KEY).map(|[scale]| [scale, 0.0, 0.0, 0.0]))
            .unwrap_or([1.0, 0.0, 0.0, 0.0]);
        let shift = DVec3::new(x, y, z) + pivot(entity).unwrap_or_default() * (1.0 - scale);
        let axes = DVec3::AXES.map(|axis| axis * scale);
        entity.brushes.iter_mut().for_each(|brush| move_brush(brush, axes, shift));
        entity.keys.pairs.retain(|(key, _)| key != KEY.as_bytes());
    }
}

fn turned(point: DVec3, (axis, degrees): (usize, f64)) -> DVec3 {
    let ((sin, cos), axis) = (projection::sin_cos(degrees), DVec3::AXES[axis]);
    let along = axis * axis.dot(point);
    along + (point - along) * cos + axis.cross(point) * sin
}

/// Moves a brush, with its textures, so that the unit vectors become `axes`, which are square to
/// each other.
fn move_brush(brush: &mut Brush<'_>, axes: [DVec3; 3], shift: DVec3) {
    let along = |axes: [DVec3; 3], at: DVec3| axes[0] * at.x + axes[1] * at.y + axes[2] * at.z;
    let is_mirror = axes[0].cross(axes[1]).dot(axes[2]) < 0.0;
    for side in &mut brush.sides {
        let [a, b, c] = side.points.map(DVec3::from);
        let (directions, offsets) = projection::directions(side, projection::own_normal(side));
        let directions = directions.map(|old| along(axes.map(|at| at / at.length_squared()), old));
        side.projection = Projection::Valve {
            axes: directions.map(Into::into),
            shift: [0, 1].map(|at| offsets[at] - directions[at].dot(shift)),
            scale: [1.0; 2],
        };
        let points = if is_mirror { [a, c, b] } else { [a, b, c] };
        side.points = points.map(|point| (along(axes, point) + shift).into());
    }
}
