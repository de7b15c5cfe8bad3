//! Brushes as convex solids.

use drova_geom::{Bounds, DVec3, Plane, Side};
use drova_tree::solids::{BoxPlanes, PlaneId, Planes, Winding};

use super::medium::{Fill, Layer};

/// How a side of a brush shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Finish {
    /// With this texinfo.
    Drawn(u32),
    Hidden,
    /// Hidden, and not moved out in the clipping hulls.
    Bevel,
    /// It only forces a split.
    Hint,
}

#[derive(Clone, Debug)]
pub(super) struct Facet {
    pub winding: Winding,
    /// The side of its plane that is outside the brush.
    pub outside: Side,
    pub finish: Finish,
}

impl Facet {
    /// Its plane, facing out of the brush.
    pub fn plane(&self, planes: &Planes) -> Plane<DVec3> {
        planes.unit(self.winding.plane()).facing(self.outside)
    }
}

/// What a brush does, apart from its shape.
#[derive(Clone, Copy, Debug)]
pub(super) struct Role {
    pub layer: Layer,
    /// What it puts in hull 0.
    pub fill: Fill,
    /// The clipping hulls that it is solid in, as bits by their numbers.
    pub blocks: u8,
    /// Whether its faces are seen from inside too.
    pub is_mirrored: bool,
    /// Whether it keeps its faces within other brushes of its kind.
    pub keeps_faces: bool,
    pub line: usize,
}

impl Role {
    pub fn is_rock(&self) -> bool {
        (self.layer, self.fill) == (Layer::Structure, Fill::Solid)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Brush {
    pub facets: Vec<Facet>,
    pub bounds: Bounds<DVec3>,
    pub role: Role,
}

impl Brush {
    pub fn corners(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.facets.iter().flat_map(|facet| facet.winding.points()).copied()
    }
}

/// The brushes of one hull of one model.
#[derive(Clone, Debug)]
pub(super) struct Body {
    pub planes: Planes,
    pub brushes: Vec<Brush>,
    /// Far outside any brush.
    horizon: BoxPlanes,
}

impl Body {
    /// The largest coordinate of a brush. It leaves room for hulls, and for the slant of a plane.
    pub const RANGE: f64 = (Planes::RANGE / 2) as f64;

    /// Where an open brush ends.
    pub const HORIZON: f64 = (Planes::RANGE - 1) as f64;

    pub fn new() -> Self {
        let mut planes = Planes::default();
        let horizon = [0, 1, 2]
            .map(|axis| [-1, 1].map(|end| planes.add_axial(axis, end * Self::HORIZON as i32)));
        Self { planes, brushes: Vec::new(), horizon }
    }

    /// The solid inside some planes, unless it has no volume. It may be open to the horizon.
    pub fn shape(&self, sides: &[(PlaneId, Side, Finish)], role: Role) -> Option<Brush> {
        // Starting from the brush's own axial planes saves most of the cutting.
        let mut fence = self.horizon;
        for &(plane, outside, _) in sides {
            self.planes.narrow(&mut fence, plane, !outside);
        }
        let mut facets = Vec::with_capacity(sides.len());
        for (index, &(plane, outside, finish)) in sides.iter().enumerate() {
            match sides[..index].iter().find(|earlier| earlier.0 == plane) {
                Some(earlier) if earlier.1 != outside => return None,
                Some(_) => continue,
                None => {}
            }
            let winding = Winding::within(&self.planes, plane, &fence).and_then(|mut rest| {
                let mut unmet =
                    sides.iter().filter(|side| !fence.iter().any(|ends| ends[!side.1] == side.0));
                unmet
                    .all(|&(other, outside, _)| rest.trim(&self.planes, other, !outside))
                    .then_some(rest)
            });
            facets.extend(winding.map(|winding| Facet { winding, outside, finish }));
        }
        let bounds = facets.iter().map(|facet| facet.winding.bounds()).reduce(Bounds::union)?;
        Some(Brush { facets, bounds, role })
    }

    pub fn bounds(&self) -> Bounds<DVec3> {
        let all = self.brushes.iter().map(|brush| brush.bounds).reduce(Bounds::union);
        all.unwrap_or(Bounds::around([DVec3::ZERO]))
    }

    /// Draws the horizon in to just clear of the brushes.
    pub fn close(&mut self) {
        let Bounds { min, max } = self.bounds();
        self.horizon = [0, 1, 2].map(|axis| {
            [min[axis] - 24.0, max[axis] + 24.0].map(|at| self.planes.add_axial(axis, at as i32))
        });
    }

    pub fn fence(&self) -> &BoxPlanes {
        &self.horizon
    }
}
