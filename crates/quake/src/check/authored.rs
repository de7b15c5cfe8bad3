//! What a map asks for, in the checker's terms.

use drova_formats::quake::Entity;
use drova_formats::quake::map::{self, MapEntity};
use drova_geom::{DVec3, Plane};

use crate::game::{Game, Marker};
use crate::map::entities::{self, class, used_model};
use crate::map::projection;
use crate::map::role::{self, Role, SideRole};
use crate::tolerance::WELDED_NORMAL;
use crate::{BrushContents, Contents, DetailLevel};

pub(super) struct Brush {
    pub sides: Vec<Side>,
    pub role: Role,
    /// What the game finds in it, in hull 0.
    pub contents: Contents,
    /// Whether any compiler gives it faces that look inwards too.
    pub is_mirrored: bool,
}

pub(super) struct Side {
    /// With a unit normal, out of the brush.
    pub plane: Plane<DVec3>,
    pub line: usize,
    pub texture: Vec<u8>,
    /// For across and for down, a direction and a shift, unless those written make no sense. A side
    /// that faces two axes alike may be projected along either, so there is one for a lean to each.
    pub axes: [Option<[[f32; 4]; 2]>; 3],
    pub role: SideRole,
}

/// Whether an entity is to have a model of its own.
pub(super) fn is_model(MapEntity { keys, brushes, .. }: &MapEntity<'_>) -> bool {
    let is_drawn = used_model(keys).is_none() && class(keys) != "info_hullshape";
    is_drawn && !entities::is_world(keys) && !brushes.is_empty()
}

/// An entity's brushes with a marker or, for `None`, those that are built.
pub(super) fn brushes(entity: &MapEntity<'_>, marker: Option<Marker>, game: &Game) -> Vec<Brush> {
    let is_omitted = marker.is_none() && entity.keys.flag("_omitbrushes");
    let marked = entity.brushes.iter().filter(|brush| role::marker(brush, game) == marker);
    marked.filter(|_| !is_omitted).map(|each| brush(each, &entity.keys, game)).collect()
}

fn brush(brush: &map::Brush<'_>, entity: &Entity, game: &Game) -> Brush {
    let (role, side_roles) = Role::of(brush, entity, game);
    let side = |(side, role): (&map::Side<'_>, SideRole)| {
        let [a, b, c] = projection::points(side, DVec3::ZERO)?;
        let normal = (b - a).cross(c - a).try_normalize()?;
        let leans = DVec3::AXES.map(|lean| normal.abs() + lean * WELDED_NORMAL);
        let axes = leans.map(|lean| projection::axes(side, lean, DVec3::ZERO).ok());
        let (plane, texture) = (Plane::through(a, normal), side.texture.to_vec());
        Some(Side { plane, line: side.line, texture, axes, role })
    };
    let is_illusion = role.detail == DetailLevel::Illusionary;
    let contents = if is_illusion { BrushContents::Empty } else { role.contents };
    let is_mirrored = role.is_mirrored
        || role.is_mixed
        || contents != role.contents
        || contents == BrushContents::Sky;
    let sides = brush.sides.iter().zip(side_roles).filter_map(side).collect();
    Brush { sides, role, contents: contents.code().kind(), is_mirrored }
}
