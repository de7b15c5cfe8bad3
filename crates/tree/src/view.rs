//! Where the eye is, and what it could see.

use drova_geom::{Bounds, DVec2, DVec3, Plane, Side, Vector};

use crate::Partition;

/// An eye, and the cone that it looks through.
#[derive(Clone, Debug)]
pub struct View<V> {
    eye: EyePlace<V>,
    /// The planes around the cone, facing in. None for a view all round.
    sides: Vec<Plane<V>>,
    /// The directions of the cone's edges.
    edges: Vec<V>,
    back_faces: bool,
}

#[derive(Clone, Copy, Debug)]
enum EyePlace<V> {
    At(V),
    /// Infinitely far away, looking this way.
    Along(V),
}

/// A bit for each side of the view that a box crosses, and that its children must be tested against.
pub(crate) type ClipFlags = u8;

impl View<DVec2> {
    /// Looks along `direction`, seeing `width` radians from edge to edge. Half a turn or more
    /// skips nothing.
    pub fn cone(eye: DVec2, direction: DVec2, width: f64) -> Self {
        if width >= std::f64::consts::PI {
            return Self::all_round(eye);
        }
        let [right, left] =
            [-0.5, 0.5].map(|turn| DVec2::from_angle(turn * width).rotate(direction));
        let sides = vec![Plane::through(eye, right.perp()), Plane::through(eye, -left.perp())];
        Self { sides, edges: vec![right, left], ..Self::all_round(eye) }
    }
}

impl View<DVec3> {
    /// Looks through a window whose corners lie in the directions `edges`, taken in turn.
    pub fn frustum(eye: DVec3, edges: [DVec3; 4]) -> Self {
        let sides = inward_normals(edges, |from, to| from.cross(to))
            .map(|normal| Plane::through(eye, normal));
        Self { sides: sides.into(), edges: edges.into(), ..Self::all_round(eye) }
    }

    /// Looks along `direction` from infinitely far away, through a window with these corners.
    pub fn prism(window: [DVec3; 4], direction: DVec3) -> Self {
        let corners = window.map(|corner| corner - window[0]);
        let normals = inward_normals(corners, |from, to| direction.cross(to - from));
        let sides = (0..4).map(|at| Plane::through(window[at], normals[at]));
        Self { sides: sides.collect(), ..Self::parallel(direction) }
    }
}

/// The normal of the side from each corner to the next, turned towards the other corners.
fn inward_normals(corners: [DVec3; 4], normal: impl Fn(DVec3, DVec3) -> DVec3) -> [DVec3; 4] {
    std::array::from_fn(|at| {
        let normal = normal(corners[at], corners[(at + 1) % 4]);
        normal * normal.dot(corners[(at + 2) % 4] - corners[at]).signum()
    })
}

impl<V: Vector> View<V> {
    /// Looks every way at once.
    pub fn all_round(eye: V) -> Self {
        Self { eye: EyePlace::At(eye), sides: Vec::new(), edges: Vec::new(), back_faces: false }
    }

    /// Sees everything from infinitely far away, looking along `direction`: a parallel projection.
    pub fn parallel(direction: V) -> Self {
        Self { eye: EyePlace::Along(direction), ..Self::all_round(direction) }
    }

    /// Keeps the faces that look away from the eye, which are otherwise dropped.
    #[must_use]
    pub fn with_back_faces(self) -> Self {
        Self { back_faces: true, ..self }
    }

    pub(crate) fn side_of_eye(&self, partition: &impl Partition<Vector = V>) -> Option<Side> {
        match self.eye {
            EyePlace::At(eye) => partition.side_of(eye),
            EyePlace::Along(direction) => Side::of(-partition.plane().normal.dot(direction)),
        }
    }

    pub(crate) fn shows(&self, face: Option<Plane<V>>) -> bool {
        self.back_faces || face.is_none_or(|face| self.side_of_eye(&face) == Some(Side::Front))
    }

    /// Whether any ray of the cone reaches `plane` from the eye's side. Every edge must be asked.
    pub(crate) fn looks_across(&self, plane: Plane<V>, from: Side) -> bool {
        let away = plane.facing(from).normal;
        self.edges.is_empty() || self.edges.iter().any(|&edge| edge.dot(away) < 0.0)
    }

    pub(crate) fn every_side(&self) -> ClipFlags {
        (1 << self.sides.len()) - 1
    }

    /// `None` if the box is out of sight. Sides that it is wholly inside need no more testing.
    pub(crate) fn clip_box(
        &self,
        bounds: &Bounds<V>,
        mut clip_flags: ClipFlags,
    ) -> Option<ClipFlags> {
        if bounds.is_empty() {
            return None;
        }
        for (index, side) in self.sides.iter().enumerate() {
            if clip_flags & 1 << index == 0 {
                continue;
            }
            if side.height(bounds.corner_towards(side.normal)) < 0.0 {
                return None;
            }
            if side.height(bounds.corner_towards(-side.normal)) >= 0.0 {
                clip_flags &= !(1 << index);
            }
        }
        Some(clip_flags)
    }
}
