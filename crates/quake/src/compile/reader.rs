//! The brushes of a map, as solids with roles and finishes.

use drova_formats::quake::Entity;
use drova_formats::quake::bsp::Format;
use drova_formats::quake::map::{self, Block};
use drova_geom::{Bounds, DVec3, GridPlane, Side};
use drova_report::Diagnostic;
use drova_tree::solids::{PlaneId, Planes};

use super::brush::{Body, Brush, Finish};
use super::medium::Fill;
use super::paint::{self, Paints};
use super::special::{self, Marker, Special};
use super::{lighting, meaning};

/// A plane's point this near the grid was meant to be on it.
const NEAR_GRID: f64 = 1e-3;

/// The most sides of one brush. Shaping it takes time that grows with their square.
pub(crate) const MAX_SIDES: usize = 1024;

pub(super) struct Reader {
    pub format: Format,
    pub lit_liquids: bool,
    pub world: Entity,
    pub paints: Paints,
    pub warnings: Vec<Diagnostic>,
}

/// The entity whose brushes are being read.
struct Owner<'a> {
    entity: &'a Entity,
    /// Where its model's coordinates start.
    origin: DVec3,
    /// Its lighting keys, among the paints.
    keys: usize,
}

impl Reader {
    pub fn warn(&mut self, code: &'static str, message: impl std::fmt::Display, line: usize) {
        self.warnings.push(Diagnostic::warning(code, message).on_line(line));
    }

    pub fn warn_unsupported(&mut self, name: &str, line: usize) {
        let message = format!("{name} is not supported, here or later in the map");
        if self.warnings.iter().all(|warning| warning.message != message) {
            self.warn("unsupported", message, line);
        }
    }

    /// The box around an entity's brushes of one marker.
    pub fn marked(&mut self, block: &Block<'_>, marker: Marker) -> Option<Bounds<DVec3>> {
        let (format, owner) =
            (self.format, Owner { entity: &block.entity, origin: DVec3::ZERO, keys: 0 });
        let marks =
            block.brushes.iter().filter(|brush| meaning::marker(brush, format) == Some(marker));
        let boxes =
            marks.filter_map(|brush| Some(self.brush(&mut Body::new(), brush, &owner)?.bounds));
        boxes.reduce(Bounds::union)
    }

    pub fn body(&mut self, blocks: &[&Block<'_>], origin: DVec3) -> Body {
        let mut body = Body::new();
        let blocks = || blocks.iter().filter(|block| !block.entity.flag("_omitbrushes"));
        // Exact planes go in first, so that the others are welded to them.
        for side in blocks().flat_map(|block| &block.brushes).flat_map(|brush| &brush.sides) {
            exact_plane(side, origin).map(|plane| body.planes.add(plane));
        }
        for Block { entity, brushes, .. } in blocks() {
            let keys = match self.format {
                Format::Bsp30 => Default::default(),
                _ => lighting::keys(entity, &self.world),
            };
            let owner = Owner { entity, origin, keys: self.paints.add_keys(keys) };
            for brush in brushes {
                match meaning::marker(brush, self.format) {
                    None => {
                        let shaped = self.brush(&mut body, brush, &owner);
                        body.brushes.extend(shaped);
                    }
                    Some(Marker::Region) => self.warn_unsupported("a region brush", brush.line),
                    Some(_) if meaning::is_world(entity) => {
                        let message = "an origin or boundingbox brush means nothing in the world, so it is skipped";
                        self.warn("bad-brush", message, brush.line);
                    }
                    Some(_) => {}
                }
            }
        }
        body
    }

    fn brush(
        &mut self,
        body: &mut Body,
        brush: &map::Brush<'_>,
        owner: &Owner<'_>,
    ) -> Option<Brush> {
        let format = self.format;
        let specials: Vec<_> =
            brush.sides.iter().map(|side| Special::of(side.texture, format)).collect();
        let role = meaning::role(&specials, brush.line, owner.entity, format);
        if meaning::is_world(owner.entity) && meaning::is_mixed(&specials, format) {
            let message = "the brush's textures ask for different contents, and the first decides";
            self.warn("mixed-contents", message, brush.line);
        }
        let is_drawn = role.fill != Fill::Empty && !owner.entity.flag("zhlt_invisible");
        let is_all_bevels =
            brush.sides.iter().any(|side| special::is_bevel_brush(side.texture, format));
        let mut sides = Vec::with_capacity(brush.sides.len());
        for (side, special) in
            brush.sides.iter().zip(specials).filter(|_| brush.sides.len() <= MAX_SIDES)
        {
            let Some((plane, outside)) = add_plane(&mut body.planes, side, owner.origin) else {
                self.warn(
                    "bad-side",
                    "the side's three points make no plane, so it is skipped",
                    side.line,
                );
                continue;
            };
            let finish = if special == Special::Hint {
                Finish::Hint
            } else if is_drawn && special.is_drawn() {
                Finish::Drawn(self.texinfo(side, special, body.planes.unit(plane).normal, owner))
            } else if is_all_bevels || special::is_bevel(side.texture, format) {
                Finish::Bevel
            } else {
                Finish::Hidden
            };
            sides.push((plane, outside, finish));
        }
        let is_closed = |brush: &Brush| {
            brush.bounds.min.abs().max(brush.bounds.max.abs()).max_element() <= Body::RANGE
        };
        let shaped = body.shape(&sides, role).filter(is_closed);
        if shaped.is_none() {
            let message = format!(
                "the brush is open, has no volume, has over {MAX_SIDES} sides or reaches beyond {}, so it is skipped",
                Body::RANGE
            );
            let mut warning = Diagnostic::warning("bad-brush", message).on_line(brush.line);
            warning.position = brush
                .sides
                .first()
                .map(|side| side.points[0])
                .filter(|point| DVec3::from(*point).is_finite());
            self.warnings.push(warning);
        }
        shaped
    }

    fn texinfo(
        &mut self,
        side: &map::Side<'_>,
        special: Special,
        normal: DVec3,
        owner: &Owner<'_>,
    ) -> u32 {
        let axes = paint::axes(side, normal, owner.origin).unwrap_or_else(|plain| {
            let message = "the side's texture axes make no sense, so they are reset";
            self.warn("bad-texture-axes", message, side.line);
            plain
        });
        let mut keys = owner.keys;
        if lighting::unlit_textures(owner.entity)
            .any(|name| name.eq_ignore_ascii_case(side.texture))
        {
            let mut own = lighting::keys(owner.entity, &self.world);
            own.insert("no_minlight".into(), true.into());
            keys = self.paints.add_keys(own);
        }
        let is_lit = |fill: Fill| {
            self.lit_liquids && fill.is_liquid() && !meaning::shuns_light(owner.entity)
        };
        let is_special = matches!(special, Special::Unlit(fill) if !is_lit(fill));
        self.paints.add(&side.texture.to_ascii_lowercase(), axes, is_special, keys)
    }
}

/// A side's points, anticlockwise, if they are in range.
pub(super) fn points(side: &map::Side<'_>, origin: DVec3) -> Option<[DVec3; 3]> {
    let points = [0, 2, 1].map(|at| DVec3::from(side.points[at]) - origin);
    points.iter().all(|point| point.abs().cmple(DVec3::splat(1e6)).all()).then_some(points)
}

fn exact_plane(side: &map::Side<'_>, origin: DVec3) -> Option<GridPlane> {
    let points = points(side, origin)
        .filter(|points| points.iter().all(|point| point.abs_diff_eq(point.round(), NEAR_GRID)))?;
    GridPlane::through(points.map(|point| point.round().as_ivec3()))
}

fn add_plane(planes: &mut Planes, side: &map::Side<'_>, origin: DVec3) -> Option<(PlaneId, Side)> {
    if let Some(plane) = exact_plane(side, origin) {
        return Some(planes.add(plane));
    }
    let [a, b, c] = points(side, origin)?;
    Some(planes.add_near((a + b + c) / 3.0, (b - a).cross(c - a).try_normalize()?))
}
