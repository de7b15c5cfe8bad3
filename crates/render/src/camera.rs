use drova_geom::DVec3;
use drova_scene::Scene;

/// Where a picture is taken from. The world is Z up, and angles are in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where the eye is.
    pub eye: DVec3,
    /// Anticlockwise from +X.
    pub yaw: f64,
    /// Upwards from level.
    pub pitch: f64,
    /// From the left edge of the picture to the right.
    pub field_of_view: f64,
}

impl Camera {
    /// A camera that sees a right angle from side to side.
    pub fn new(eye: DVec3, yaw: f64, pitch: f64) -> Self {
        Self { eye, yaw, pitch, field_of_view: 90.0 }
    }

    /// At the scene's start or, if it has none, in the middle of it.
    pub fn at_start(scene: &Scene) -> Self {
        let bounds = scene.tree.bounds(scene.tree.root());
        let middle = || if bounds.is_empty() { DVec3::ZERO } else { bounds.centre() };
        scene.start.map_or_else(
            || Self::new(middle(), 0.0, 0.0),
            |start| Self::new(start.eye, start.yaw, 0.0),
        )
    }

    /// The unit vectors that point right, down and ahead.
    pub(crate) fn axes(&self) -> [DVec3; 3] {
        let (yaw, pitch) = (self.yaw.to_radians(), self.pitch.to_radians());
        let level = DVec3::new(yaw.cos(), yaw.sin(), 0.0);
        let ahead = level * pitch.cos() + DVec3::Z * pitch.sin();
        let right = level.cross(DVec3::Z);
        [right, ahead.cross(right), ahead]
    }
}
