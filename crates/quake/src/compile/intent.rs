//! What a map's names and keys ask for, with none of its geometry worked out. The checker shares
//! this vocabulary with the compiler, and nothing else.

use drova_formats::quake::Entity;
use drova_formats::quake::bsp::Format;
use drova_formats::quake::map::{self, Block};
use drova_geom::{Bounds, DVec3, Plane};

pub(crate) use super::meaning::is_borrower;
use super::medium::{Fill, Layer};
pub(crate) use super::names::stands_for;
pub(crate) use super::reader::MAX_SIDES;
use super::special::{self, Marker, Special};
pub(crate) use super::values::shipped;
use super::{Resolver, expand, layers, meaning, paint, place, reader};
use crate::{Contents, Error};

/// Welding a plane may change the parts of its normal by this much.
const TIE: f64 = 1e-3;

/// An entity of the map.
pub(crate) struct Part {
    pub entity: Entity,
    pub line: usize,
    pub is_world: bool,
    /// Whether it is to have a model of its own.
    pub is_model: bool,
    /// Whether the map gives that model a box, which need not hold it.
    pub has_own_box: bool,
    /// Where it stands, if the space there may not be filled.
    pub standpoint: Option<DVec3>,
    pub is_player: bool,
    pub brushes: Vec<Brush>,
    pub origin_brushes: Vec<Brush>,
}

pub(crate) struct Brush {
    pub sides: Vec<Side>,
    pub line: usize,
    /// What it puts in hull 0.
    pub contents: Contents,
    /// The clipping hulls that it is solid in, as bits by their numbers.
    pub blocks: u8,
    /// Its sides ask for different contents, which compilers settle differently.
    pub is_mixed: bool,
    /// Whether any compiler gives it faces that look inwards too.
    pub is_mirrored: bool,
}

pub(crate) struct Side {
    /// With a unit normal, out of the brush.
    pub plane: Plane<DVec3>,
    pub line: usize,
    pub texture: Vec<u8>,
    /// For across and for down, a direction and a shift, unless those written make no sense. A
    /// side at a [`TIE`] may be projected along either axis, so there is one for a lean towards each.
    pub axes: [Option<[[f32; 4]; 2]>; 3],
    pub is_drawn: bool,
    /// Whether it stays where it is in the clipping hulls.
    pub is_bevel: bool,
}

/// The box that a hull is for, about the mover's origin.
pub(crate) fn mover(format: Format, hull: usize) -> Bounds<DVec3> {
    match hull {
        0 => Bounds::around([DVec3::ZERO]),
        _ => Bounds::around(expand::mover(format, hull).map(DVec3::from)),
    }
}

/// The entities of a map, the worldspawn first. `pivot` gives the middle of some origin brushes.
pub(crate) fn read(
    bytes: &[u8],
    resolver: Resolver<'_>,
    (format, omit_layers): (Format, bool),
    pivot: fn(&[Brush]) -> Option<DVec3>,
) -> Result<Vec<Part>, Error> {
    let mut blocks = map::read(bytes)?;
    if omit_layers {
        layers::omit(&mut blocks);
    }
    let externals = place::read_externals(&blocks, resolver)?;
    place::import(&mut blocks, &externals, omit_layers)?;
    meaning::put_world_first(&mut blocks)?;
    for block in blocks.iter_mut().filter(|block| block.entity.get("zhlt_transform").is_some()) {
        let centre = pivot(&part(block, format).origin_brushes);
        place::transform(block, centre.unwrap_or_default());
    }
    Ok(blocks.iter().map(|block| part(block, format)).collect())
}

fn part(block: &Block<'_>, format: Format) -> Part {
    let Block { entity, line, .. } = block;
    let marked = |marker| {
        let own = block.brushes.iter().filter(move |own| meaning::marker(own, format) == marker);
        own.map(|own| brush(own, entity, format))
    };
    let is_world = meaning::is_world(entity);
    Part {
        entity: entity.clone(),
        line: *line,
        is_world,
        is_model: !(is_world
            || block.brushes.is_empty()
            || is_borrower(entity)
            || meaning::class(entity) == "info_hullshape"),
        has_own_box: entity.get("zhlt_minsmaxs").is_some()
            || marked(Some(Marker::Bounds)).next().is_some(),
        standpoint: meaning::standpoint(block),
        is_player: meaning::is_player(entity),
        brushes: marked(None).filter(|_| !entity.flag("_omitbrushes")).collect(),
        origin_brushes: marked(Some(Marker::Origin)).collect(),
    }
}

fn brush(brush: &map::Brush<'_>, entity: &Entity, format: Format) -> Brush {
    let specials: Vec<_> = brush.sides.iter().map(|own| Special::of(own.texture, format)).collect();
    let role = meaning::role(&specials, brush.line, entity, format);
    let is_drawn = role.fill != Fill::Empty && !entity.flag("zhlt_invisible");
    let is_all_bevels = brush.sides.iter().any(|own| special::is_bevel_brush(own.texture, format));
    let side = |(side, special): (&map::Side<'_>, &Special)| {
        let [a, b, c] = reader::points(side, DVec3::ZERO)?;
        let normal = (b - a).cross(c - a).try_normalize()?;
        Some(Side {
            plane: Plane::through(a, normal),
            line: side.line,
            texture: side.texture.into(),
            axes: DVec3::AXES
                .map(|lean| paint::axes(side, normal.abs() + lean * TIE, DVec3::ZERO).ok()),
            is_drawn: is_drawn && special.is_drawn(),
            is_bevel: is_all_bevels || special::is_bevel(side.texture, format),
        })
    };
    let is_mixed = meaning::is_mixed(&specials, format);
    let fill = if role.layer == Layer::Illusion { Fill::Empty } else { role.fill };
    Brush {
        sides: brush.sides.iter().zip(&specials).filter_map(side).collect(),
        line: brush.line,
        contents: Contents::of(fill.contents()),
        blocks: role.blocks,
        is_mixed,
        is_mirrored: role.is_mirrored || is_mixed || fill != role.fill || fill == Fill::Sky,
    }
}
