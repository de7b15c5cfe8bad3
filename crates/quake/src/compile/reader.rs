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
use super::{StandIn, lighting, meaning};

/// A plane's point this near the grid was meant to be on it.
const NEAR_GRID: f64 = 1e-3;

/// The most sides of one brush. Shaping it takes time that grows with their square.
pub(crate) const MAX_SIDES: usize = 1024;

pub(super) struct Reader {
    pub format: Format,
    pub lit_liquids: bool,
    pub world: Entity,
    pub paints: Paints,
    pub stand_in: Option<StandIn>,
    /// Warnings, and the faults for which the map is refused.
    pub found: Vec<Diagnostic>,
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
        self.found.push(Diagnostic::warning(code, message).on_line(line));
    }

    pub fn fault(&mut self, code: &'static str, message: impl std::fmt::Display, line: usize) {
        self.found.push(Diagnostic::error(code, message).on_line(line));
    }

    /// Notes a part of the map that stands for nothing, which `hlcsg` alone refuses.
    fn skip(&mut self, mut fault: Diagnostic) {
        if self.stand_in != Some(StandIn::Hlcsg) {
            fault = fault.into_warning();
            fault.message += ", so it is skipped";
        }
        self.found.push(fault);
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
                    Some(Marker::Region) => {
                        let message =
                            "region brushes are not supported, so the whole map is compiled";
                        self.warn("unsupported", message, brush.line);
                    }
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
        if brush.sides.len() > MAX_SIDES {
            self.fault(
                "limit",
                format!("the brush has over {MAX_SIDES} sides; split it"),
                brush.line,
            );
            return None;
        }
        let format = self.format;
        let specials: Vec<_> =
            brush.sides.iter().map(|side| Special::of(side.texture, format)).collect();
        let role = meaning::role(&specials, brush.line, owner.entity, format);
        if meaning::is_mixed(&specials, format) {
            let message = "the brush's textures ask for different contents";
            // Quake's maps rely on the order of sides. Half-Life's own compiler refuses to.
            if format == Format::Bsp30 && self.stand_in != Some(StandIn::Qbsp) {
                self.fault("mixed-contents", format!("{message}; give it one kind"), brush.line);
            } else if meaning::is_world(owner.entity) {
                self.warn(
                    "mixed-contents",
                    format!("{message}, and the first decides"),
                    brush.line,
                );
            }
        }
        let is_drawn = role.fill != Fill::Empty && !owner.entity.flag("zhlt_invisible");
        let is_all_bevels =
            brush.sides.iter().any(|side| special::is_bevel_brush(side.texture, format));
        let mut sides = Vec::with_capacity(brush.sides.len());
        for (side, special) in brush.sides.iter().zip(specials) {
            let Some((plane, outside)) = add_plane(&mut body.planes, side, owner.origin) else {
                let message = "the side's three points make no plane";
                self.skip(Diagnostic::error("bad-side", message).on_line(side.line));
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
        let shaped = body.shape(&sides, role);
        let reach =
            shaped.as_ref().map(|own| own.bounds.min.abs().max(own.bounds.max.abs()).max_element());
        if reach.is_some_and(|reach| reach <= Body::RANGE) {
            return shaped;
        }
        self.misshapen(brush, reach);
        None
    }

    /// Says why a brush is not built. It reaches so far from the origin, if it has a volume.
    fn misshapen(&mut self, brush: &map::Brush<'_>, reach: Option<f64>) {
        let mut points = brush
            .sides
            .iter()
            .flat_map(|side| side.points)
            .map(DVec3::from)
            .filter(|point| point.is_finite());
        let first = points.clone().next().map(|point| point.to_array());
        let placed = |mut diagnostic: Diagnostic| {
            diagnostic.position = first;
            diagnostic.on_line(brush.line)
        };
        // An open brush runs on to the horizon, and so may a closed one that is drawn out there.
        let is_vast = reach.is_some_and(|reach| reach < Body::HORIZON - 1.0)
            || points.any(|point| point.abs().max_element() > Body::RANGE);
        if is_vast {
            let message = format!(
                "the brush reaches over {} units from the origin; move it nearer",
                Body::RANGE
            );
            self.found.push(placed(Diagnostic::error("limit", message)));
        } else if reach.is_some() {
            self.skip(placed(Diagnostic::error("bad-brush", "the brush is open")));
        } else {
            let message = "the brush has no volume, so it is skipped";
            self.found.push(placed(Diagnostic::warning("bad-brush", message)));
        }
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
            fill.is_liquid() && meaning::lit_liquids(owner.entity).unwrap_or(self.lit_liquids)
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
