//! Brushes as convex solids.

use drova_geom::{Bounds, DVec3, Plane, Side};
use drova_tree::solids::{BoxPlanes, PlaneId, Planes, Winding};

use crate::map::role::Role;

/// The room that is left between the brushes and the outer planes.
const SIDE_SPACE: f64 = 24.0;

/// How a side of a brush shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SideKind {
    /// With this texinfo.
    Drawn(u32),
    Hidden,
    /// Hidden, and not moved out in the clipping hulls.
    Bevel,
    /// It only forces a split.
    Hint,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BrushSide {
    pub winding: Winding,
    /// The side of its plane that is outside the brush.
    pub outside: Side,
    pub kind: SideKind,
}

impl BrushSide {
    /// Its plane, facing out of the brush.
    pub fn plane(&self, planes: &Planes) -> Plane<DVec3> {
        planes.unit(self.winding.plane()).facing(self.outside)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Brush {
    pub sides: Vec<BrushSide>,
    pub bounds: Bounds<DVec3>,
    pub role: Role,
}

impl Brush {
    pub fn corners(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.sides.iter().flat_map(|side| side.winding.points()).copied()
    }

    /// How far a point is outside it, going by its planes.
    pub fn height(&self, planes: &Planes, point: DVec3) -> f64 {
        self.sides.iter().map(|side| side.plane(planes).height(point)).fold(f64::MIN, f64::max)
    }

    /// The share of a straight move after which it is first in the brush, if it ever is.
    pub fn entry(&self, planes: &Planes, ends: [DVec3; 2]) -> Option<f64> {
        if !self.bounds.touches(&Bounds::around(ends)) {
            return None;
        }
        let (mut entry, mut exit) = (0.0_f64, 1.0_f64);
        for side in &self.sides {
            let [start, end] = ends.map(|point| side.plane(planes).height(point));
            match [start > 0.0, end > 0.0] {
                [true, true] => return None,
                [true, false] => entry = entry.max(start / (start - end)),
                [false, true] => exit = exit.min(start / (start - end)),
                [false, false] => {}
            }
        }
        (entry <= exit).then_some(entry)
    }
}

/// The brushes of one hull of one model.
#[derive(Clone, Debug)]
pub(crate) struct BrushSet {
    pub planes: Planes,
    pub brushes: Vec<Brush>,
    /// Far outside any brush.
    pub outer_planes: BoxPlanes,
}

impl BrushSet {
    /// The largest coordinate of a brush. It leaves room for hulls, and for the slant of a plane.
    pub const RANGE: f64 = (Planes::RANGE / 2) as f64;

    /// Where an open brush ends.
    pub const FAR: f64 = (Planes::RANGE - 1) as f64;

    pub fn new() -> Self {
        let mut planes = Planes::default();
        let outer_planes =
            [0, 1, 2].map(|axis| [-1, 1].map(|end| planes.add_axial(axis, end * Self::FAR as i32)));
        Self { planes, brushes: Vec::new(), outer_planes }
    }

    /// The solid inside some planes, unless it has no volume. It may be open, and end at the outer planes.
    pub fn shape(&self, sides: &[(PlaneId, Side, SideKind)], role: Role) -> Option<Brush> {
        // Starting from the brush's own axial planes saves most of the cutting.
        let mut axial = self.outer_planes;
        for &(plane, outside, _) in sides {
            self.planes.narrow(&mut axial, plane, !outside);
        }
        let mut shaped = Vec::with_capacity(sides.len());
        for (index, &(plane, outside, kind)) in sides.iter().enumerate() {
            match sides[..index].iter().find(|earlier| earlier.0 == plane) {
                Some(earlier) if earlier.1 != outside => return None,
                Some(_) => continue,
                None => {}
            }
            let Some(mut winding) = Winding::within(&self.planes, plane, &axial) else { continue };
            let mut unmet =
                sides.iter().filter(|side| !axial.iter().any(|ends| ends[!side.1] == side.0));
            if unmet.all(|&(other, outside, _)| winding.trim(&self.planes, other, !outside)) {
                shaped.push(BrushSide { winding, outside, kind });
            }
        }
        let bounds = shaped.iter().map(|side| side.winding.bounds()).reduce(Bounds::union)?;
        Some(Brush { sides: shaped, bounds, role })
    }

    pub fn bounds(&self) -> Bounds<DVec3> {
        let all = self.brushes.iter().map(|brush| brush.bounds).reduce(Bounds::union);
        all.unwrap_or(Bounds::around([DVec3::ZERO]))
    }

    /// Draws the outer planes in to just clear of the brushes.
    pub fn close(&mut self) {
        let Bounds { min, max } = self.bounds().grown(SIDE_SPACE);
        let ends = |axis| [min, max].map(|end| self.planes.add_axial(axis, end[axis] as i32));
        self.outer_planes = [0, 1, 2].map(ends);
    }
}
