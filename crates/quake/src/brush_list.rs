//! A model's brushes. Unlike a hull, they collide a shape of any size.

use std::cell;

use drova_formats::quake::{ContentsCode, bsp};
use drova_geom::{Bounds, BoxTree, DVec3, Plane};
use drova_scene::{Impact, Shape, nearest_on, sweep_sphere};

use crate::convex::{Cell, moved};
use crate::tolerance::{CORNER_ROUNDING, ON_PLANE};
use crate::{Contents, records};

/// The corners of a brush are found from no more of its planes, as the time goes with their square.
const MAX_SIDES: usize = 1024;

/// The brushes of one model, in its own coordinates.
#[derive(Clone, Debug)]
pub struct BrushList {
    brushes: Vec<ListedBrush>,
    near: BoxTree<DVec3>,
    /// If the brushes came from hull 0, and so may lack the clip brushes: each clipping hull's box and
    /// its solid leaves, the largest first.
    pub(crate) hulls: Vec<(Bounds<DVec3>, BrushList)>,
}

/// A convex solid of a [`BrushList`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListedBrush {
    /// Its box.
    pub bounds: Bounds<DVec3>,
    /// The planes that cut it from its box, facing out of it. Some only touch an edge: they are the
    /// bevels that keep a moving box from catching there.
    pub planes: Vec<Plane<DVec3>>,
    /// What a point finds in it. A clip brush is empty.
    pub contents: Contents,
    /// Whether it is a clip brush, which stops boxes and spheres, and not points.
    pub is_clip: bool,
    pub(crate) cell: Cell,
}

impl BrushList {
    pub(crate) fn new(brushes: Vec<ListedBrush>) -> Self {
        let near = BoxTree::new(brushes.iter().map(|brush| brush.bounds));
        Self { brushes, near, hulls: Vec::new() }
    }

    pub(crate) fn read(stored: &[bsp::Brush]) -> Self {
        Self::new(stored.iter().map(ListedBrush::read).collect())
    }

    /// The brushes. They may overlap, and may lie outside the sealed world.
    pub fn brushes(&self) -> &[ListedBrush] {
        &self.brushes
    }

    /// Where a shape first meets a brush that stops it, as it makes a straight move. Solid, sky and
    /// clip brushes stop a box or a sphere, and only solid ones a point. It allocates nothing.
    pub fn trace(&self, shape: impl Into<Shape>, from: DVec3, to: DVec3) -> Option<Impact> {
        let shape = shape.into();
        // A box is the box of a hull, grown by what is left over.
        let in_hull = self.hulls.iter().find_map(|(hull, solids)| {
            let Shape::Box(Bounds { min, max }) = shape else { return None };
            let rest = Bounds { min: min - hull.min, max: max - hull.max };
            (!rest.grown(CORNER_ROUNDING).is_empty()).then_some((solids, Shape::Box(rest)))
        });
        let (list, shape) = in_hull.unwrap_or((self, shape));
        list.first_impact(shape, from, to)
    }

    fn first_impact(&self, shape: Shape, from: DVec3, to: DVec3) -> Option<Impact> {
        let (mover, inverse) = (shape.bounds(), (to - from).recip());
        let (reach, limit) = (mover.grown(CORNER_ROUNDING), cell::Cell::new(1.0));
        let is_on_the_way = |&Bounds { min, max }: &Bounds<DVec3>| {
            let grown = Bounds { min: min - reach.max, max: max - reach.min };
            let (enter, leave) = grown.clip_ray(from, inverse);
            enter.max(0.0) <= leave.min(limit.get())
        };
        let near = self.near.find(is_on_the_way).map(|number| &self.brushes[number]);
        let impacts = near.filter(|brush| brush.stops(mover)).filter_map(|brush| match shape {
            Shape::Sphere(radius) if radius > 0.0 => brush.trace_sphere(radius, from, to),
            _ => brush.trace_box(mover, from, to),
        });
        impacts.inspect(|impact| limit.set(impact.fraction.min(limit.get()))).reduce(Impact::first)
    }

    pub(crate) fn touching(&self, region: Bounds<DVec3>) -> impl Iterator<Item = &ListedBrush> {
        self.near.touching(region).map(|number| &self.brushes[number])
    }
}

impl ListedBrush {
    pub(crate) fn read(bsp::Brush { bounds, contents, planes }: &bsp::Brush) -> Self {
        let planes: Vec<_> = planes.iter().copied().map(records::equation).collect();
        let cell = Cell::of_box(records::bounds(*bounds));
        Self {
            bounds: records::bounds(*bounds),
            cell: cell.within(planes.iter().copied().take(MAX_SIDES)).unwrap_or_default(),
            planes,
            contents: contents.kind(),
            is_clip: *contents == ContentsCode::CLIP,
        }
    }

    /// Each corner once. A physics engine takes their convex hull.
    pub fn corners(&self) -> Vec<DVec3> {
        let mut corners: Vec<DVec3> = Vec::new();
        for corner in self.cell.corners() {
            if !corners.iter().any(|known| known.abs_diff_eq(corner, ON_PLANE)) {
                corners.push(corner);
            }
        }
        corners
    }

    /// The six of its box, and then its own.
    pub(crate) fn all_planes(&self) -> impl Iterator<Item = Plane<DVec3>> {
        let Bounds { min, max } = self.bounds;
        let square =
            DVec3::AXES.map(|axis| [Plane::through(min, -axis), Plane::through(max, axis)]);
        square.into_iter().flatten().chain(self.planes.iter().copied())
    }

    fn stops(&self, mover: Bounds<DVec3>) -> bool {
        self.contents == Contents::Solid
            || mover.min != mover.max && (self.is_clip || self.contents == Contents::Sky)
    }

    fn trace_box(&self, mover: Bounds<DVec3>, from: DVec3, to: DVec3) -> Option<Impact> {
        let (mut entry, mut exit) = (Impact::new(0.0, None), 1.0_f64);
        for plane in self.all_planes() {
            let plane = moved(plane, -plane.normal.dot(mover.corner_towards(-plane.normal)));
            let [start, end] = [from, to].map(|point| plane.height(point));
            // Of two brushes that meet at a plane, just one holds the points on it, as in a hull.
            let holds_surface = plane.normal.to_array() < [0.0; 3];
            let fraction = start / (start - end);
            match [start, end].map(|height| height < 0.0 || height == 0.0 && holds_surface) {
                [false, false] => return None,
                [false, true] if fraction >= entry.fraction => {
                    entry = Impact::new(fraction, Some(plane.normal));
                }
                [true, false] => exit = exit.min(fraction),
                _ => {}
            }
        }
        (entry.normal.is_none() || entry.fraction < exit).then_some(entry)
    }

    fn trace_sphere(&self, radius: f64, from: DVec3, to: DVec3) -> Option<Impact> {
        let is_clear = |plane: Plane<DVec3>| plane.height(from).min(plane.height(to)) > radius;
        if self.cell.sides.is_empty() || self.cell.planes().any(is_clear) {
            return None;
        }
        sweep_sphere(radius, [from, to], |point| {
            let facing = self.cell.sides.iter().filter(|(plane, _)| plane.height(point) > 0.0);
            let feet = facing.map(|(plane, side)| nearest_on(&side.0, plane.normal, point));
            feet.min_by_key(|foot| foot.distance_squared(point).to_bits()).unwrap_or(point)
        })
    }
}
