use drova_geom::{DVec2, DVec3};
use drova_scene::Scene;
// The systems' own differ in the last bit, and so would pictures.
use libm::{atan2, cos, hypot, sin, tan};

use crate::tolerance::MIN_WIDTH;

/// A framed scene fills this much of the picture, the tighter way.
const FILL: f64 = 0.9;

/// The axis that a camera holds upright.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Up {
    /// As in most meshes. A yaw of 90 looks along -Z.
    Y,
    /// As in game levels. A yaw of 90 looks along +Y.
    #[default]
    Z,
}

/// How the world is projected.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Lens {
    /// In perspective, with this many degrees from the left edge of the picture to the right.
    Perspective(f64),
    /// In parallel, with this many units from edge to edge. What is behind the eye shows too.
    Parallel(f64),
}

/// Where a picture is taken from. Angles are in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where the eye is.
    pub eye: DVec3,
    /// Anticlockwise from +X, seen from above.
    pub yaw: f64,
    /// Upwards from level.
    pub pitch: f64,
    /// Which way is up.
    pub up: Up,
    /// How the world is projected.
    pub lens: Lens,
}

impl Camera {
    /// A camera with Z up that sees a right angle from side to side.
    pub fn new(eye: DVec3, yaw: f64, pitch: f64) -> Self {
        Self { eye, yaw, pitch, up: Up::Z, lens: Lens::Perspective(90.0) }
    }

    /// At the scene's start or, if it has none, in the middle of it.
    pub fn at_start(scene: &Scene) -> Self {
        let (eye, yaw) = scene.start.map_or((scene.middle(), 0.0), |start| (start.eye, start.yaw));
        Self::new(eye, yaw, 0.0)
    }

    /// Turned towards `point`.
    #[must_use]
    pub fn facing(self, point: DVec3) -> Self {
        let [east, north, up] = self.world_axes().map(|axis| axis.dot(point - self.eye));
        let (yaw, pitch) = (atan2(north, east), atan2(up, hypot(east, north)));
        Self { yaw: yaw.to_degrees(), pitch: pitch.to_degrees(), ..self }
    }

    /// Moved, without turning, to just take in the whole scene in a picture of this size. A
    /// parallel lens gets the width for that.
    #[must_use]
    pub fn framing(self, scene: &Scene, [width, height]: [u32; 2]) -> Self {
        let (axes, middle) = (self.axes(), scene.middle());
        let shape = DVec2::new(1.0, f64::from(height) / f64::from(width)) * FILL;
        let spread = match self.lens {
            Lens::Perspective(angle) => shape * tan(angle.to_radians() / 2.0),
            Lens::Parallel(_) => DVec2::ZERO,
        };
        // Slide each side of the view in until it touches the scene.
        let (mut low, mut high, mut nearest) = (DVec2::ZERO, DVec2::ZERO, 0.0_f64);
        let corners = scene.tree.pieces().iter().flat_map(|piece| piece.corners());
        for (index, &corner) in corners.enumerate() {
            let at = DVec3::from(axes.map(|axis| axis.dot(corner - middle)));
            let (left, right) = (at.truncate() + spread * at.z, at.truncate() - spread * at.z);
            (low, high) = if index == 0 { (left, right) } else { (low.min(left), high.max(right)) };
            nearest = nearest.min(at.z);
        }
        let (centre, half) = ((low + high) / 2.0, (high - low) / 2.0);
        let (lens, back) = match self.lens {
            Lens::Perspective(_) => (self.lens, (half / spread).max_element().max(-nearest / FILL)),
            Lens::Parallel(_) => {
                (Lens::Parallel((2.0 * (half / shape).max_element()).max(MIN_WIDTH)), -nearest)
            }
        };
        let eye = middle + axes[0] * centre.x + axes[1] * centre.y - axes[2] * back;
        Self { eye, lens, ..self }
    }

    /// The unit vector that it looks along.
    pub fn ahead(&self) -> DVec3 {
        self.axes()[2]
    }

    /// The unit vector that it holds upright.
    pub fn upwards(&self) -> DVec3 {
        self.world_axes()[2]
    }

    /// The directions of yaw 0, of yaw 90 and of up.
    fn world_axes(&self) -> [DVec3; 3] {
        match self.up {
            Up::Y => [DVec3::X, -DVec3::Z, DVec3::Y],
            Up::Z => DVec3::AXES,
        }
    }

    /// The unit vectors that point right, down and ahead.
    pub(crate) fn axes(&self) -> [DVec3; 3] {
        let ([east, north, up], yaw, pitch) =
            (self.world_axes(), self.yaw.to_radians(), self.pitch.to_radians());
        let level = east * cos(yaw) + north * sin(yaw);
        let ahead = level * cos(pitch) + up * sin(pitch);
        let right = level.cross(up);
        [right, ahead.cross(right), ahead]
    }
}
