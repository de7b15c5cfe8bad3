//! The brushes of a map, as convex solids.

use drova_formats::quake::Entity;
use drova_formats::quake::map::{self, MapEntity};
use drova_geom::{Bounds, DVec3, GridPlane, Side};
use drova_report::{Cancelled, Code, Diagnostic, Limit, Progress};
use drova_tree::solids::{PlaneId, Planes};

use super::texinfo::TexinfoTable;
use rayon::prelude::*;

use crate::BrushContents;
use crate::compile::{Brush, BrushSet, Options, SideKind, StandIn};
use crate::game::{Game, Marker, TextureKind};
use crate::light::LightKeys;
use crate::map::entities::{is_world, lit_liquids};
use crate::map::role::{Role, SideRole};
use crate::map::{MAX_SIDES, projection, role};
use crate::tolerance::NEAR_GRID;

pub(super) struct BrushReader<'a> {
    pub game: &'a Game,
    pub options: &'a Options,
    pub progress: Progress<'a>,
    pub world: Entity,
    pub texinfo: TexinfoTable,
    /// Warnings, and the faults for which the map is refused.
    pub found: Vec<Diagnostic>,
}

/// Shaping fewer brushes than this is not worth another thread.
const BATCH: usize = 64;

/// A brush whose sides have their planes and texinfos, and as yet no windings.
struct Unshaped<'a> {
    written: &'a map::Brush<'a>,
    sides: Vec<(PlaneId, Side, SideKind)>,
    role: Role,
}

/// The entity whose brushes are being read.
struct Owner<'a> {
    entity: &'a Entity,
    /// Where its model's coordinates start.
    origin: DVec3,
    /// Its light keys, as the texinfo table numbers them.
    keys: usize,
}

impl BrushReader<'_> {
    pub fn warn(&mut self, code: Code, message: impl std::fmt::Display, line: usize) {
        self.found.push(Diagnostic::warning(code, message).on_line(line));
    }

    pub fn fault(&mut self, code: Code, message: impl std::fmt::Display, line: usize) {
        self.found.push(Diagnostic::error(code, message).on_line(line));
    }

    /// Notes a part of the map that stands for nothing, which `hlcsg` alone refuses.
    fn skip(&mut self, mut fault: Diagnostic) {
        if self.options.stand_in != Some(StandIn::Hlcsg) {
            fault = fault.into_warning();
            fault.message += ", so it is skipped";
        }
        self.found.push(fault);
    }

    /// The box around an entity's brushes of one marker.
    pub fn marked(&mut self, entity: &MapEntity<'_>, marker: Marker) -> Option<Bounds<DVec3>> {
        let (game, owner) =
            (self.game, Owner { entity: &entity.keys, origin: DVec3::ZERO, keys: 0 });
        let marks = entity.brushes.iter().filter(|brush| role::marker(brush, game) == Some(marker));
        let shapes = marks.filter_map(|brush| {
            let mut brush_set = BrushSet::new();
            let Unshaped { sides, role, .. } = self.sides(&mut brush_set, brush, &owner)?;
            self.checked(brush, brush_set.shape(&sides, role))
        });
        shapes.map(|shape| shape.bounds).reduce(Bounds::union)
    }

    pub fn brushes_of(
        &mut self,
        groups: &[&MapEntity<'_>],
        origin: DVec3,
    ) -> Result<BrushSet, Cancelled> {
        let (mut brush_set, mut unshaped) = (BrushSet::new(), Vec::new());
        let groups = || groups.iter().filter(|group| !group.keys.flag("_omitbrushes"));
        // Exact planes go in first, so that the others are welded to them.
        for side in groups().flat_map(|group| &group.brushes).flat_map(|brush| &brush.sides) {
            exact_plane(side, origin).map(|plane| brush_set.planes.add(plane));
        }
        for group @ MapEntity { keys: entity, brushes, .. } in groups() {
            let has_keys = self.game.entities.has_light_keys;
            let is_merged =
                crate::game::matches_any(entity.class(), &["func_group", "func_detail%"]);
            if has_keys && is_merged && self.options.light.is_some() {
                self.found.extend(LightKeys::warnings_of(group));
            }
            let keys =
                if has_keys { LightKeys::of(entity, &self.world) } else { Default::default() };
            let owner = Owner { entity, origin, keys: self.texinfo.add_keys(keys) };
            for brush in brushes {
                self.progress.check()?;
                match role::marker(brush, self.game) {
                    None => unshaped.extend(self.sides(&mut brush_set, brush, &owner)),
                    Some(Marker::Region) => {
                        let message =
                            "region brushes are not supported, so the whole map is compiled";
                        self.warn(Code::Unsupported, message, brush.line);
                    }
                    Some(_) if is_world(entity) => {
                        let message = "an origin or boundingbox brush means nothing in the world, so it is skipped";
                        self.warn(Code::BadBrush, message, brush.line);
                    }
                    Some(_) => {}
                }
            }
        }
        let shape =
            |it: &Unshaped<'_>| self.progress.check().map(|()| brush_set.shape(&it.sides, it.role));
        let shapes: Vec<_> =
            unshaped.par_iter().with_min_len(BATCH).map(shape).collect::<Result<_, _>>()?;
        let shapes = unshaped.iter().zip(shapes);
        brush_set.brushes =
            shapes.filter_map(|(it, shape)| self.checked(it.written, shape)).collect();
        Ok(brush_set)
    }

    fn sides<'b>(
        &mut self,
        brush_set: &mut BrushSet,
        brush: &'b map::Brush<'b>,
        owner: &Owner<'_>,
    ) -> Option<Unshaped<'b>> {
        if brush.sides.len() > MAX_SIDES {
            let limit = Limit::new("sides", brush.sides.len(), MAX_SIDES);
            let message = format!("the brush has {limit}; split it");
            self.fault(Code::Limit, message, brush.line);
            return None;
        }
        let (role, side_roles) = Role::of(brush, owner.entity, self.game);
        if role.is_mixed {
            let message = "the brush's textures ask for different contents";
            let is_qbsp = self.options.stand_in == Some(StandIn::Qbsp);
            if !self.game.textures.first_side_decides && !is_qbsp {
                self.fault(Code::MixedContents, format!("{message}; give it one kind"), brush.line);
            } else if is_world(owner.entity) {
                let message = format!("{message}, and the first decides");
                self.warn(Code::MixedContents, message, brush.line);
            }
        }
        let mut sides = Vec::with_capacity(brush.sides.len());
        for (side, SideRole { texture, is_drawn, is_bevel }) in brush.sides.iter().zip(side_roles) {
            let Some((plane, outside)) = add_plane(&mut brush_set.planes, side, owner.origin)
            else {
                let message = "the side's three points make no plane";
                self.skip(Diagnostic::error(Code::BadSide, message).on_line(side.line));
                continue;
            };
            let kind = if texture == TextureKind::Hint {
                SideKind::Hint
            } else if is_drawn {
                SideKind::Drawn(self.texinfo(
                    side,
                    texture,
                    brush_set.planes.unit(plane).normal,
                    owner,
                ))
            } else if is_bevel {
                SideKind::Bevel
            } else {
                SideKind::Hidden
            };
            sides.push((plane, outside, kind));
        }
        Some(Unshaped { written: brush, sides, role })
    }

    /// The shape of a brush, if it has one and that is within range.
    fn checked(&mut self, brush: &map::Brush<'_>, shaped: Option<Brush>) -> Option<Brush> {
        let reach =
            shaped.as_ref().map(|Brush { bounds, .. }| bounds.max.max(-bounds.min).max_element());
        if reach.is_some_and(|reach| reach <= BrushSet::RANGE) {
            return shaped;
        }
        self.misshapen(brush, reach);
        None
    }

    /// Says why a brush is not built. `reach` is its largest coordinate, if it has a volume.
    fn misshapen(&mut self, brush: &map::Brush<'_>, reach: Option<f64>) {
        let points = brush.sides.iter().flat_map(|side| side.points).map(DVec3::from);
        let mut points = points.filter(|point| point.is_finite());
        let first = points.clone().next().map(|point| point.to_array());
        let placed = |mut diagnostic: Diagnostic| {
            diagnostic.position = first;
            diagnostic.on_line(brush.line)
        };
        // An open brush runs on to the outer planes, and so may a closed one that is drawn out there.
        let is_vast = reach.is_some_and(|reach| reach < BrushSet::FAR - 1.0)
            || points.any(|point| point.abs().max_element() > BrushSet::RANGE);
        if is_vast {
            let range = BrushSet::RANGE;
            let message =
                format!("the brush reaches over {range} units from the origin; move it nearer");
            self.found.push(placed(Diagnostic::error(Code::Limit, message)));
        } else if reach.is_some() {
            self.skip(placed(Diagnostic::error(Code::BadBrush, "the brush is open")));
        } else {
            let message = "the brush has no volume, so it is skipped";
            self.found.push(placed(Diagnostic::warning(Code::BadBrush, message)));
        }
    }

    fn texinfo(
        &mut self,
        side: &map::Side<'_>,
        texture: TextureKind,
        normal: DVec3,
        owner: &Owner<'_>,
    ) -> u32 {
        let axes = projection::axes(side, normal, owner.origin).unwrap_or_else(|plain| {
            let message = "the side's texture axes make no sense, so they are reset";
            self.warn(Code::BadTextureAxes, message, side.line);
            plain
        });
        let mut keys = owner.keys;
        let excludes = |(key, name): &(Vec<u8>, Vec<u8>)| {
            key.starts_with(b"_minlight_exclude") && name.eq_ignore_ascii_case(&side.texture)
        };
        if owner.entity.pairs.iter().any(excludes) {
            let mut excluded = LightKeys::of(owner.entity, &self.world);
            excluded.no_minlight = Some(true);
            keys = self.texinfo.add_keys(excluded);
        }
        let is_lit = |contents: BrushContents| {
            contents.is_liquid() && lit_liquids(owner.entity).unwrap_or(self.options.lit_liquids)
        };
        let is_special = matches!(texture, TextureKind::Unlit(contents) if !is_lit(contents));
        self.texinfo.add(&side.texture.to_ascii_lowercase(), axes, is_special, keys)
    }
}

fn exact_plane(side: &map::Side<'_>, origin: DVec3) -> Option<GridPlane> {
    let points = projection::points(side, origin)
        .filter(|points| points.iter().all(|point| point.abs_diff_eq(point.round(), NEAR_GRID)))?;
    GridPlane::through(points.map(|point| point.round().as_ivec3()))
}

fn add_plane(planes: &mut Planes, side: &map::Side<'_>, origin: DVec3) -> Option<(PlaneId, Side)> {
    if let Some(plane) = exact_plane(side, origin) {
        return Some(planes.add(plane));
    }
    let [a, b, c] = projection::points(side, origin)?;
    Some(planes.add_near((a + b + c) / 3.0, (b - a).cross(c - a).try_normalize()?))
}
