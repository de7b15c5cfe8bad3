//! Where the eye is, and what it could see.

use drova_geom::{Bounds, DVec2, DVec3, Plane, Side, Vector};

use crate::Partition;

/// An eye, and the cone that it looks through.
#[derive(Clone, Debug)]
pub struct View<V> {
    eye: V,
    /// The planes around the cone, facing in. None for a view all round.
    sides: Vec<Plane<V>>,
    /// The directions of the cone's edges.
    edges: Vec<V>,
    back_faces: bool,
}

/// The sides of the cone that a box still pokes through, as bits.
pub(crate) type Unsettled = u8;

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
        let middle = edges.iter().sum();
        let side = |i: usize| {
            let normal = edges[i].cross(edges[(i + 1) % 4]);
            Plane::through(eye, normal * normal.dot(middle).signum())
        };
        Self { sides: (0..4).map(side).collect(), edges: edges.into(), ..Self::all_round(eye) }
    }
}

impl<V: Vector> View<V> {
    /// Looks every way at once.
    pub fn all_round(eye: V) -> Self {
        Self { eye, sides: Vec::new(), edges: Vec::new(), back_faces: false }
    }

    /// Keeps the faces that look away from the eye, which are otherwise dropped.
    #[must_use]
    pub fn with_back_faces(self) -> Self {
        Self { back_faces: true, ..self }
    }

    pub(crate) fn side_of_eye(&self, partition: &impl Partition<Vector = V>) -> Option<Side> {
        partition.side_of(self.eye)
    }

    pub(crate) fn shows(&self, face: Option<Plane<V>>) -> bool {
        self.back_faces || face.is_none_or(|face| self.side_of_eye(&face) == Some(Side::Front))
    }

    /// Whether any ray of the cone reaches `plane` from the eye's side. Every edge must be asked.
    pub(crate) fn looks_across(&self, plane: Plane<V>, from: Side) -> bool {
        let away = plane.facing(from).normal;
        self.edges.is_empty() || self.edges.iter().any(|&edge| edge.dot(away) < 0.0)
    }

    pub(crate) fn every_side(&self) -> Unsettled {
        (1 << self.sides.len()) - 1
    }

    /// `None` if the box is out of sight. Sides that it is wholly inside need no more testing.
    pub(crate) fn admit(&self, bounds: &Bounds<V>, mut unsettled: Unsettled) -> Option<Unsettled> {
        if bounds.is_empty() {
            return None;
        }
        for (index, side) in self.sides.iter().enumerate() {
            if unsettled & 1 << index == 0 {
                continue;
            }
            if side.height(bounds.corner_towards(side.normal)) < 0.0 {
                return None;
            }
            if side.height(bounds.corner_towards(-side.normal)) >= 0.0 {
                unsettled &= !(1 << index);
            }
        }
        Some(unsettled)
    }
}
