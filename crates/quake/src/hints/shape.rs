//! Convex solids in floating point. They steer the search, and decide nothing in a build.

use drova_geom::{Bounds, DVec3, Plane};

use crate::records::area_vector;
use crate::tolerance::LEAST_SIDE_AREA;

/// Further than any brush is from the origin.
const FAR: f64 = 262_144.0;

#[derive(Default)]
pub(super) struct Shape {
    /// They face inwards.
    planes: Vec<Plane<DVec3>>,
    /// The outline on each, anticlockwise seen from outside.
    pub sides: Vec<Vec<DVec3>>,
}

impl Shape {
    /// What is in front of all the planes.
    pub fn within(planes: &[Plane<DVec3>]) -> Self {
        let side = |(at, &plane): (usize, &Plane<DVec3>)| {
            // The last planes are the nearest, and cut away the most.
            let others = planes[..at].iter().chain(&planes[at + 1..]).rev();
            let mut outline = trim(whole(plane), others.copied())?;
            outline.reverse();
            Some((plane, outline))
        };
        let (planes, sides) = planes.iter().enumerate().filter_map(side).unzip();
        Self { planes, sides }
    }

    pub fn corners(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.sides.iter().flatten().copied()
    }

    pub fn bounds(&self) -> Bounds<DVec3> {
        Bounds::around(self.corners())
    }

    pub fn centre(&self) -> DVec3 {
        self.corners().sum::<DVec3>() / self.corners().count() as f64
    }

    /// How far a point is inside.
    pub fn depth(&self, point: DVec3) -> f64 {
        self.planes.iter().map(|plane| plane.height(point)).fold(FAR, f64::min)
    }

    /// The part of a polygon that is inside, or within `margin` of it.
    pub fn clip(&self, polygon: Vec<DVec3>, margin: f64) -> Option<Vec<DVec3>> {
        trim(
            polygon,
            self.planes.iter().map(|&plane| Plane { offset: plane.offset - margin, ..plane }),
        )
    }

    pub fn section(&self, plane: Plane<DVec3>) -> Option<Vec<DVec3>> {
        self.clip(whole(plane), 0.0)
    }
}

/// The part of a polygon that is in front of all the planes, if that has an area.
pub(super) fn trim(
    mut polygon: Vec<DVec3>,
    planes: impl IntoIterator<Item = Plane<DVec3>>,
) -> Option<Vec<DVec3>> {
    let mut spare = Vec::new();
    planes.into_iter().for_each(|plane| plane.trim(&mut polygon, &mut spare));
    (area_vector(&polygon).length() > LEAST_SIDE_AREA).then_some(polygon)
}

/// A square on a plane that is larger than any level, anticlockwise seen from the front.
fn whole(Plane { normal, offset }: Plane<DVec3>) -> Vec<DVec3> {
    let middle = normal * (offset / normal.length_squared());
    let (u, v) = normal.normalize().any_orthonormal_pair();
    [u + v, v - u, -u - v, u - v].map(|corner| middle + corner * FAR).into()
}
