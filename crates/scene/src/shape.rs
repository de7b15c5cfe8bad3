//! What can be moved through a level.

use drova_geom::{Bounds, DVec3, edges};

use crate::Impact;
use crate::tolerance::TOUCH;

/// A sphere that has not met a solid after so many steps only grazes it.
const MAX_STEPS: usize = 32;

/// A mover, about the point that is traced. A vector stands for a box that reaches so far each way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// The point alone, as of a bullet.
    Point,
    /// A box that stays square to the axes.
    Box(Bounds<DVec3>),
    /// A sphere of this radius.
    Sphere(f64),
}

impl From<DVec3> for Shape {
    fn from(half: DVec3) -> Self {
        Self::Box(Bounds::around([-half, half]))
    }
}

impl From<Bounds<DVec3>> for Shape {
    fn from(bounds: Bounds<DVec3>) -> Self {
        Self::Box(bounds)
    }
}

impl Shape {
    /// The box round it.
    pub fn bounds(self) -> Bounds<DVec3> {
        match self {
            Self::Point => Bounds::around([DVec3::ZERO]),
            Self::Box(bounds) => bounds,
            Self::Sphere(radius) => Bounds::around([DVec3::ZERO]).grown(radius.max(0.0)),
        }
    }
}

/// Where a sphere meets a convex solid, which is known by its `nearest` point to any other.
///
/// Their distance is convex along the move, so Newton's method never steps past the first contact.
pub fn sweep_sphere(
    radius: f64,
    [from, to]: [DVec3; 2],
    nearest: impl Fn(DVec3) -> DVec3,
) -> Option<Impact> {
    let (touch, mut fraction) = (radius * TOUCH, 0.0);
    for _ in 0..MAX_STEPS {
        let centre = from.lerp(to, fraction);
        let (normal, distance) = (centre - nearest(centre)).normalize_and_length();
        // It may sink in a little, or it would catch on each seam of a floor that it rolls over.
        let (gap, closing) = (distance - radius + touch, normal.dot(from - to));
        if gap < -touch && fraction == 0.0 {
            return Some(Impact::new(0.0, None));
        } else if closing <= 0.0 {
            return None;
        } else if gap < touch / 2.0 {
            return Some(Impact::new(fraction, Some(normal)));
        }
        fraction = Some(fraction + gap / closing).filter(|&next| next <= 1.0)?;
    }
    None
}

/// The point of a convex polygon that is nearest another. Its corners may run either way.
pub fn nearest_on(corners: &[DVec3], normal: DVec3, point: DVec3) -> DVec3 {
    let turns = || edges(corners).map(|(from, to)| (to - from).cross(point - from).dot(normal));
    if turns().all(|turn| turn > 0.0) || turns().all(|turn| turn < 0.0) {
        return corners
            .first()
            .map_or(point, |&first| point - (point - first).project_onto(normal));
    }
    let foot = |(from, to): (DVec3, DVec3)| {
        let share =
            (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
        from.lerp(to, share.clamp(0.0, 1.0))
    };
    edges(corners).map(foot).min_by_key(|at| at.distance_squared(point).to_bits()).unwrap_or(point)
}
