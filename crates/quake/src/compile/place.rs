//! Brushes that are drawn in one place and used in another: those of external maps, and of
//! `zhlt_transform`.

use std::collections::btree_map::{BTreeMap, Entry};

use drova_formats::quake::map::{self, Block, Brush, Projection};
use drova_geom::DVec3;

use super::{Resolver, layers, meaning, paint};
use crate::Error;

/// The most brushes that a map may take from others, counting each use.
const MAX_IMPORTED: usize = 1 << 20;

/// The bytes of each map that is imported, by name.
pub(super) type Externals = BTreeMap<String, Vec<u8>>;

fn external_name(block: &Block<'_>) -> Option<String> {
    let name = block.entity.get("_external_map").unwrap_or_default();
    (meaning::class(&block.entity) == "misc_external_map")
        .then(|| String::from_utf8_lossy(name).into())
}

fn fault(block: &Block<'_>, name: &str, cause: impl ToString) -> Error {
    Error::External { line: block.line, name: name.into(), cause: cause.to_string() }
}

pub(super) fn read_externals(
    blocks: &[Block<'_>],
    resolver: Resolver<'_>,
) -> Result<Externals, Error> {
    let mut externals = Externals::new();
    for (block, name) in blocks.iter().filter_map(|block| Some((block, external_name(block)?))) {
        if let Entry::Vacant(slot) = externals.entry(name.clone()) {
            slot.insert(resolver(&name).map_err(|cause| fault(block, &name, cause))?);
        }
    }
    Ok(externals)
}

/// Gives each `misc_external_map` the world's brushes of its map, and the class that it asks for.
pub(super) fn import<'a>(
    blocks: &mut [Block<'a>],
    externals: &'a Externals,
    omit_layers: bool,
) -> Result<(), Error> {
    let mut imported = 0;
    for block in blocks {
        let Some(name) = external_name(block) else { continue };
        let mut parts = map::read(&externals[&name])
            .map_err(|cause| fault(block, &name, format!("on its line {}, {cause}", cause.line)))?;
        if omit_layers {
            layers::omit(&mut parts);
        }
        let parts = parts.into_iter().filter(|part| meaning::is_world(&part.entity));
        block.brushes = parts.flat_map(|part| part.brushes).collect();
        imported += block.brushes.len();
        if imported > MAX_IMPORTED {
            return Err(fault(block, &name, format!("over {MAX_IMPORTED} brushes are imported")));
        }
        let entity = &block.entity;
        let Some(class) = entity.get("_external_map_classname").map(Vec::from) else {
            return Err(fault(block, &name, "give it an _external_map_classname"));
        };
        let yaw = entity.numbers("_external_map_angle").map_or(0.0, |[yaw]| yaw);
        let [pitch, yaw, roll] = entity
            .numbers("_external_map_angles")
            .filter(|angles| *angles != [0.0; 3])
            .unwrap_or([0.0, yaw, 0.0]);
        let scale = entity
            .numbers("_external_map_scale")
            .or(entity.numbers("_external_map_scale").map(|[scale]| [scale; 3]))
            .filter(|scale| !scale.contains(&0.0))
            .unwrap_or([1.0; 3]);
        let axis = |at: usize| {
            let turns = [(0, roll), (1, pitch), (2, yaw)];
            turns.into_iter().fold(DVec3::AXES[at] * scale[at], turned)
        };
        let shift = entity.numbers("origin").unwrap_or_default().into();
        for brush in &mut block.brushes {
            carry(brush, [0, 1, 2].map(axis), shift);
            // Messages name lines of the map that is being compiled.
            brush.line = block.line;
            brush.sides.iter_mut().for_each(|side| side.line = block.line);
        }
        block.entity.set(b"classname", &class);
        block.entity.set(b"origin", b"0 0 0");
    }
    Ok(())
}

/// Applies `zhlt_transform`: a scale about `centre`, a shift, or both.
pub(super) fn transform(block: &mut Block<'_>, centre: DVec3) {
    const KEY: &str = "zhlt_transform";
    let [scale, x, y, z] = (block.entity.numbers(KEY))
        .or(block.entity.numbers(KEY).map(|[x, y, z]| [1.0, x, y, z]))
        .or(block.entity.numbers(KEY).map(|[scale]| [scale, 0.0, 0.0, 0.0]))
        .unwrap_or([1.0, 0.0, 0.0, 0.0]);
    let shift = DVec3::new(x, y, z) + centre * (1.0 - scale);
    let axes = DVec3::AXES.map(|axis| axis * scale);
    block.brushes.iter_mut().for_each(|brush| carry(brush, axes, shift));
    block.entity.pairs.retain(|(key, _)| key != KEY.as_bytes());
}

fn turned(point: DVec3, (axis, degrees): (usize, f64)) -> DVec3 {
    let ((sin, cos), axis) = (paint::sin_cos(degrees), DVec3::AXES[axis]);
    let along = axis * axis.dot(point);
    along + (point - along) * cos + axis.cross(point) * sin
}

/// Moves a brush, with its textures, so that the unit vectors become `axes`, which are square to
/// each other.
fn carry(brush: &mut Brush<'_>, axes: [DVec3; 3], shift: DVec3) {
    let along = |axes: [DVec3; 3], at: DVec3| axes[0] * at.x + axes[1] * at.y + axes[2] * at.z;
    let is_mirror = axes[0].cross(axes[1]).dot(axes[2]) < 0.0;
    for side in &mut brush.sides {
        let [a, b, c] = side.points.map(DVec3::from);
        let (directions, offsets) = paint::directions(side, (c - a).cross(b - a).normalize());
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
