//! What a hull holds, against what the brushes put there.

use std::borrow::Borrow;
use std::collections::BTreeMap;

use drova_geom::{Bounds, BoxTree, DVec3, Plane, edges};
use drova_report::{Code, Diagnostic};
use rustc_hash::FxHashMap;

use super::authored::Brush;
use super::fault::fault;
use super::hulls::{Border, OpenCell, borders};
use super::source::{ModelSource, Occupant, Solid};
use crate::convex::{Polygon, heights, moved};
use crate::tolerance::{ON_PLANE, SAME_NORMAL, SLACK, SLIVER};
use crate::{Contents, Game, Hull};

/// The places where a mover's origin cannot be without its box meeting a brush.
struct Volume<'a> {
    brush: &'a Brush,
    contents: Contents,
    bounds: Bounds<DVec3>,
    /// One for each side and six for the box, which all compilers use; then those along edges.
    planes: Vec<Plane<DVec3>>,
    /// Those of the sides that need not move.
    bevels: Vec<Plane<DVec3>>,
}

impl<'a> Volume<'a> {
    /// Two convex solids are apart only if a plane along a face of one, or an edge of each, parts them.
    fn new(Solid { brush, cell }: &'a Solid, contents: Contents, mover: Bounds<DVec3>) -> Self {
        let grown = |plane: Plane<DVec3>| {
            moved(plane, -plane.normal.dot(mover.corner_towards(-plane.normal)))
        };
        let Bounds { min, max } = cell.bounds();
        let square =
            DVec3::AXES.map(|axis| [Plane::through(min, -axis), Plane::through(max, axis)]);
        let sides = brush.sides.iter().map(|side| side.plane);
        let mut planes: Vec<_> = sides.chain(square.into_iter().flatten()).map(grown).collect();
        let outlines = cell.sides.iter().filter(|_| mover.min != mover.max);
        for (from, to) in outlines.flat_map(|side| edges(&side.1.0)) {
            // The neighbouring side runs along an edge the other way, and gives the opposite normal.
            let normals = DVec3::AXES.map(|axis| (to - from).cross(axis).try_normalize());
            for normal in normals.into_iter().flatten() {
                let plane = Plane::through(from, normal);
                if planes.iter().all(|known| !known.normal.abs_diff_eq(normal, SAME_NORMAL))
                    && cell.corners().all(|corner| plane.height(corner) < ON_PLANE)
                {
                    planes.push(grown(plane));
                }
            }
        }
        let bevels =
            brush.sides.iter().filter(|side| side.role.is_bevel).map(|side| side.plane).collect();
        let bounds = Bounds { min: min - mover.max, max: max - mover.min };
        Self { brush, contents, bounds, planes, bevels }
    }

    /// The planes round what must be filled.
    fn core(&self) -> impl Iterator<Item = Plane<DVec3>> {
        self.planes.iter().chain(&self.bevels).map(|&plane| moved(plane, -SLACK))
    }

    /// The planes round what may be filled, by a compiler that bevels edges or by one that does not.
    fn surface(&self, has_bevels: bool, slack: f64) -> impl Iterator<Item = Plane<DVec3>> {
        let count = if has_bevels { self.planes.len() } else { self.brush.sides.len() + 6 };
        self.planes[..count].iter().map(move |&plane| moved(plane, slack))
    }
}

/// The brushes of one model, as one of its hulls should have them.
pub(super) struct Volumes<'a> {
    source: &'a ModelSource,
    hull: Hull<'a>,
    number: usize,
    all: Vec<Volume<'a>>,
    near: BoxTree<DVec3>,
    /// How far solid may reach beyond them.
    slack: f64,
}

impl<'a> Volumes<'a> {
    pub fn new(source: &'a ModelSource, hull: Hull<'a>, number: usize) -> Self {
        let volume = |solid: &'a Solid| {
            let Brush { contents, role, .. } = solid.brush;
            let contents = match number {
                0 => contents,
                _ if role.clip_hulls >> number & 1 == 1 => Contents::Solid,
                _ => Contents::Empty,
            };
            (contents != Contents::Empty || role.is_mixed)
                .then(|| Volume::new(solid, contents, Game::of(hull.bsp.format).mover(number)))
        };
        let all: Vec<_> = source.solids.iter().filter_map(volume).collect();
        let slack = if number == 0 { SLACK.max(source.seal) } else { SLACK };
        let near = BoxTree::new(all.iter().map(|volume| volume.bounds.grown(slack)));
        Self { source, hull, number, all, near, slack }
    }

    /// Space that no entity can reach may be filled, in whole or in part, so solid is held to the
    /// brushes only where it meets the rest, and where entities stand.
    pub fn check(&self, cells: impl IntoIterator<Item = impl Borrow<OpenCell>>) -> Vec<Diagnostic> {
        let (mut found, mut scratch) = (Vec::new(), Vec::new());
        let mut is_reported = vec![false; self.all.len()];
        for open in cells {
            let open = open.borrow();
            for at in self.near.touching(open.cell.bounds()) {
                if !is_reported[at]
                    && let Some(fault) = self.unfilled(&self.all[at], open)
                {
                    is_reported[at] = true;
                    found.push(fault);
                }
            }
            let walls = borders(self.hull, open, &mut scratch)
                .filter(|wall| wall.beyond.is_opaque() && !open.is_pocket);
            let strays = walls.filter_map(|wall| self.invisible_wall(wall));
            found.extend(strays.min_by_key(|stray| !stray.is_fault()));
            found.extend(self.stray_liquid(open));
        }
        // A light may stand in a nook that no mover can enter, which a clipping hull need not keep.
        let occupants =
            self.source.occupants.iter().filter(|who| who.is_player || self.number == 0);
        found.extend(occupants.filter_map(|occupant| self.buried(occupant)));
        found
    }

    fn unfilled(&self, volume: &Volume<'_>, open: &OpenCell) -> Option<Diagnostic> {
        // Liquids may overlap, and then compilers differ on which wins.
        if volume.brush.role.is_mixed
            || !volume.contents.is_opaque() && open.contents != Contents::Empty
            || volume.core().any(|plane| heights(plane, open.cell.corners())[0] > -SLIVER)
        {
            return None;
        }
        let within = open.cell.clone().within(volume.core()).filter(|cell| !cell.is_sliver())?;
        let (code, what) = match volume.contents {
            Contents::Solid | Contents::Sky => (Code::NotSolid, "open"),
            _ => (Code::Contents, "dry"),
        };
        let message = format!("hull {} is {what} inside this brush", self.number);
        Some(fault(code, within.centre(), message).on_line(volume.brush.role.line))
    }

    /// A point of a polygon that is near no brush of the contents wanted.
    fn bare_point(
        &self,
        outline: Polygon,
        has_bevels: bool,
        is_wanted: impl Fn(Contents) -> bool,
    ) -> Option<DVec3> {
        outline.bare_point(|point| {
            let near = self.near.holding(point).map(|at| &self.all[at]);
            let mut wanted =
                near.filter(|volume| is_wanted(volume.contents) || volume.brush.role.is_mixed);
            let holds = |volume: &&Volume<'_>| {
                volume.surface(has_bevels, self.slack).all(|plane| plane.height(point) < 0.0)
            };
            Some(wanted.find(holds)?.surface(has_bevels, self.slack))
        })
    }

    fn invisible_wall(&self, Border { outline, .. }: Border) -> Option<Diagnostic> {
        let number = self.number;
        // A gap is shut a little beyond the brushes that it is between.
        if number == 0 && !outline.is_wider_than(self.source.seal) {
            return None;
        }
        let snag = self.bare_point(outline.clone(), true, Contents::is_opaque)?;
        let Some(point) = self.bare_point(outline, false, Contents::is_opaque) else {
            let message = format!("hull {number} lacks a bevel, so an edge juts out");
            return Some(fault(Code::Snag, snag, message).into_warning());
        };
        Some(fault(Code::InvisibleWall, point, format!("hull {number} is solid where no brush is")))
    }

    fn stray_liquid(&self, open: &OpenCell) -> Option<Diagnostic> {
        let liquid = Some(open.contents).filter(|&it| self.number == 0 && it != Contents::Empty)?;
        let bare = |side: &Polygon| self.bare_point(side.clone(), false, |other| other == liquid);
        let point = open.cell.sides.iter().find_map(|(_, side)| bare(side))?;
        let (leaf, liquid) = (open.leaf(), format!("{liquid:?}").to_lowercase());
        Some(fault(
            Code::Contents,
            point,
            format!("leaf {leaf} holds {liquid} where no brush does"),
        ))
    }

    /// Whether the mover is clear of all brushes there.
    fn fits(&self, place: DVec3) -> bool {
        let is_near =
            |at: usize| self.all[at].surface(false, SLACK).all(|plane| plane.height(place) < 0.0);
        !self.near.holding(place).any(is_near)
    }

    /// The rooms of hull 0 that this clipping hull has filled, though the mover fits in them. Many
    /// compilers fill a nook that cannot be walked into, which matters only if a teleporter leads there.
    pub fn filled_rooms(&self, drawn: Hull<'_>, cells: &[OpenCell]) -> Vec<Diagnostic> {
        let mover = Game::of(drawn.bsp.format).mover(self.number);
        let rooms: FxHashMap<_, _> =
            cells.iter().filter_map(|open| Some((open.child, open.room?))).collect();
        let room_at = |place| rooms.get(&drawn.leaf_at(place)).copied();
        let is_solid = |place| self.hull.contents_at(place) == Contents::Solid;
        // For each room, a place that is wrongly solid, until one is found that is open.
        let mut filled = BTreeMap::new();
        filled.extend(cells.iter().filter(|open| open.is_outside).map(|open| (open.room, None)));
        for OpenCell { cell, room, .. } in cells.iter().filter(|open| open.room.is_some()) {
            let against = cell.sides.iter().map(|(Plane { normal, .. }, outline)| {
                outline.centre() - normal * (normal.dot(mover.corner_towards(*normal)) + 1.0)
            });
            for place in [cell.centre()].into_iter().chain(against) {
                if filled.get(room) != Some(&None) && room_at(place) == *room && self.fits(place) {
                    filled.insert(*room, is_solid(place).then_some(place));
                }
            }
        }
        let arrivals = drawn.bsp.entities.iter().filter_map(|entity| {
            let origin =
                entity.origin().filter(|_| entity.class() == b"info_teleport_destination")?;
            let place = origin + DVec3::Z * (1.0 - mover.min.z);
            let is_known = filled.get(&room_at(place)).is_some_and(Option::is_some);
            (room_at(place).is_some() && !is_known && self.fits(place) && is_solid(place))
                .then_some(place)
        });
        let message = format!("hull {} is solid in a room that holds an entity", self.number);
        let places = filled.values().flatten().copied().chain(arrivals);
        places.map(|place| fault(Code::InvisibleWall, place, &message)).collect()
    }

    fn buried(&self, &Occupant { origin, line, is_player }: &Occupant) -> Option<Diagnostic> {
        let is_buried = self.hull.contents_at(origin) == Contents::Solid && self.fits(origin);
        let who = if is_player { "player starts" } else { "entity stands" };
        let message = format_args!("hull {} is solid where this {who}", self.number);
        is_buried.then(|| fault(Code::InvisibleWall, origin, message).on_line(line))
    }
}
