//! Spares the geometry of a map in which only entities have changed.

use rustc_hash::FxHashSet;

use super::fill::around;
use super::read::{Model, Occupant};
use super::{Brush, Geometry, MapSource, WORLD};
use crate::map::role::Role;
use crate::{Contents, Error, Hull};

pub(crate) struct KeptGeometry {
    source: MapSource,
    geometry: Geometry,
}

/// The geometry that the cache holds, if `make` would give the same.
pub(super) fn kept_or(
    source: &MapSource,
    make: impl FnOnce() -> Result<Geometry, Error>,
) -> Result<Geometry, Error> {
    let Some(cache) = &source.options.cache else { return make() };
    let kept = &mut cache.lock().geometry;
    if let Some(old) = kept.as_ref().filter(|old| old.fits(source)) {
        return Ok(old.geometry.clone());
    }
    *kept = None;
    let geometry = make()?;
    // Leaks and shut gaps are told by the lines of their brushes, which any edit may move.
    if geometry.leak.is_none() && geometry.shut_gaps.is_empty() {
        let mut source = source.clone();
        source.options.cache = None;
        *kept = Some(KeptGeometry { source, geometry: geometry.clone() });
    }
    Ok(geometry)
}

impl KeptGeometry {
    fn fits(&self, new: &MapSource) -> bool {
        let old = &self.source;
        old.format == new.format
            && old.textures.stored == new.textures.stored
            && old.textures.long_names == new.textures.long_names
            && old.texinfo.light_keys == new.texinfo.light_keys
            && old.texinfo.records == new.texinfo.records
            && all_pairs(&old.models, &new.models, is_same_model)
            && self.adds_no_room(&old.occupants, &new.occupants)
            && self.adds_no_room(&new.occupants, &old.occupants)
    }

    /// Whether a flood from `some` occupants stays within that from `others`. It does if each is in a
    /// wall, or in plain sight of one of the others.
    fn adds_no_room(&self, some: &[Occupant], others: &[Occupant]) -> bool {
        let hull = Hull::new(&self.geometry.bsp, WORLD, 0).expect("the world has a tree");
        let world = &self.source.models[WORLD].brush_set;
        let is_in_wall = |point| {
            let mut walls = world.brushes.iter().filter(|brush| brush.role.is_wall_to_all());
            walls.any(|it| it.bounds.contains(point) && it.height(&world.planes, point) <= 0.0)
        };
        let is_in_sight = |point| {
            others.iter().any(|it| hull.first_leaf(point, it.origin, Contents::is_opaque).is_none())
        };
        // On the outer face of a wall, only a player makes a leak.
        let key = |it: &Occupant| (it.origin.to_array().map(f64::to_bits), it.is_player());
        let known: FxHashSet<_> = others.iter().map(key).collect();
        let new = some.iter().filter(|occupant| !known.contains(&key(occupant)));
        new.flat_map(|it| around(it.origin)).all(|point| is_in_wall(point) || is_in_sight(point))
    }
}

fn is_same_model(old: &Model, new: &Model) -> bool {
    let is_same_brush = |old: &Brush, new: &Brush| {
        old.sides == new.sides && Role { line: new.role.line, ..old.role } == new.role
    };
    (old.origin, old.bounds) == (new.origin, new.bounds)
        && old.brush_set.planes == new.brush_set.planes
        && all_pairs(&old.brush_set.brushes, &new.brush_set.brushes, is_same_brush)
}

fn all_pairs<T>(old: &[T], new: &[T], is_same: impl Fn(&T, &T) -> bool) -> bool {
    old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_same(old, new))
}
