//! The hints that the search can make: rectangles with whole-numbered corners, on planes that cross
//! an axis on the grid. An editor keeps those as they are.

use std::sync::LazyLock;

use drova_geom::{Bounds, DVec2, DVec3, IVec2, IVec3, Plane, Vec3, gcd};

use crate::convex::Polygon;
use crate::tolerance::LATTICE_ROUNDING;

pub(super) const DIRECTIONS: usize = 57;

/// Every direction with no step over 2, and finer horizontal ones, where most sight lines run.
static NORMALS: LazyLock<[IVec3; DIRECTIONS]> = LazyLock::new(|| {
    let coarse = (0..125).map(|at| IVec3::new(at % 5, at / 5 % 5, at / 25) - 2);
    let level = [[4, 1], [3, 2], [2, 3], [1, 4]].into_iter();
    let level = level.flat_map(|[x, y]| [IVec3::new(x, y, 0), IVec3::new(-x, y, 0)]);
    let normals = coarse.skip(125 / 2 + 1).filter(|&normal| lowest_terms(normal) == normal);
    let mut normals: Vec<_> = normals.chain(level).collect();
    // Of two that hide as much, the plainer is chosen.
    normals.sort_by_key(|normal| normal.length_squared());
    normals.try_into().expect("there are so many")
});

/// For each axis, its part in each direction's intercept.
static SLOPES: LazyLock<[[f32; DIRECTIONS]; 3]> =
    LazyLock::new(|| [0, 1, 2].map(|axis| NORMALS.map(|normal| scaled(normal)[axis] as f32)));

/// With 1 as its largest part.
fn scaled(normal: IVec3) -> DVec3 {
    normal.as_dvec3() / f64::from(normal[normal.abs().max_position()])
}

fn lowest_terms(vector: IVec3) -> IVec3 {
    vector
        / vector.to_array().into_iter().fold(0, |all, at| gcd(all, at.unsigned_abs().into())) as i32
}

/// For each direction, the intercept of the plane through a point.
#[inline]
pub(super) fn intercepts(point: Vec3) -> [f32; DIRECTIONS] {
    let [x, y, z] = &*SLOPES;
    std::array::from_fn(|at| x[at] * point.x + y[at] * point.y + z[at] * point.z)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct CutPlane {
    pub direction: usize,
    /// Where it crosses the axis that it faces most.
    pub intercept: i32,
}

impl CutPlane {
    pub fn plane(self) -> Plane<DVec3> {
        Plane { normal: scaled(NORMALS[self.direction]), offset: self.intercept.into() }
    }

    /// A whole-numbered point on it, and two such steps along it at right angles.
    fn lattice(self) -> (IVec3, [IVec3; 2]) {
        let normal = NORMALS[self.direction];
        let across =
            if normal == IVec3::Z { IVec3::X } else { lowest_terms(IVec3::Z.cross(normal)) };
        let origin = IVec3::AXES[normal.abs().max_position()] * self.intercept;
        (origin, [across, lowest_terms(normal.cross(across))])
    }

    /// The box around a polygon on it, in those steps.
    pub fn span(self, polygon: &[DVec3]) -> Bounds<DVec2> {
        let (origin, steps) = self.lattice();
        let steps = steps.map(|step| step.as_dvec3());
        let along =
            |at: DVec3| steps.map(|step| step.dot(at - origin.as_dvec3()) / step.length_squared());
        Bounds::around(polygon.iter().map(|&point| along(point).into()))
    }
}

/// The face of a hint brush.
#[derive(Clone, Copy)]
pub(super) struct Rectangle {
    cut_plane: CutPlane,
    low: IVec2,
    high: IVec2,
}

impl Rectangle {
    /// How thick its brush is, at least. That only makes it easy to pick in an editor.
    const DEPTH: f64 = 8.0;

    /// The largest within a span, if any fits.
    pub fn within(cut_plane: CutPlane, span: Bounds<DVec2>) -> Option<Self> {
        let Bounds { min, max } = span.grown(LATTICE_ROUNDING);
        let (low, high) = (min.ceil().as_ivec2(), max.floor().as_ivec2());
        low.cmplt(high).all().then_some(Self { cut_plane, low, high })
    }

    /// A corner of its brush, and the right-handed edges from there. The first two bound the rectangle.
    fn brush(self) -> (IVec3, [IVec3; 3]) {
        let ((origin, [u, v]), size) = (self.cut_plane.lattice(), self.high - self.low);
        let normal = NORMALS[self.cut_plane.direction];
        let depth = (Self::DEPTH / normal.as_dvec3().length()).ceil() as i32;
        (origin + u * self.low.x + v * self.low.y, [u * size.x, v * size.y, normal * depth])
    }

    /// Three points on each side of its brush, in a map's order. It is itself the first.
    pub fn sides(self) -> [[IVec3; 3]; 6] {
        let (near, edges) = self.brush();
        let far = near + edges.iter().sum::<IVec3>();
        std::array::from_fn(|side| {
            let (u, v) = (edges[side / 2], edges[(side / 2 + 1) % 3]);
            if side % 2 == 0 { [near, near + u, near + v] } else { [far, far - v, far - u] }
        })
    }

    /// Whether it covers some of a polygon on its plane.
    pub fn overlaps(self, polygon: &Polygon) -> bool {
        let (corner, [u, v, _]) = self.brush();
        let edges = [(corner, u), (corner, v), (corner + u, -u), (corner + v, -v)];
        let edges = edges.map(|(on, inwards)| Plane::through(on.as_dvec3(), -inwards.as_dvec3()));
        polygon.clone().within(edges).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rectangle_lies_on_its_plane_and_its_brush_is_right_handed_at_every_slant() {
        for direction in 0..DIRECTIONS {
            let cut_plane = CutPlane { direction, intercept: -40 };
            let span = Bounds { min: DVec2::new(-3.5, 2.0), max: DVec2::new(6.0, 9.9) };
            let (corner, [u, v, depth]) = Rectangle::within(cut_plane, span).unwrap().brush();
            let corners = [corner, corner + u, corner + v].map(|at| at.as_dvec3());
            let error = |at: &DVec3| (intercepts(at.as_vec3())[direction] + 40.0).abs();
            assert!(corners.iter().all(|at| error(at) < 1e-3));
            let whole = Bounds { min: span.min.ceil(), max: span.max.floor() };
            assert_eq!(cut_plane.span(&corners), whole);
            assert!(u.cross(v).dot(depth) > 0);
        }
    }
}
