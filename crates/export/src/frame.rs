//! From a level's axes and units to glTF's, which are metres with Y up.

use glam::{DQuat, DVec3, Vec3};

use crate::{Error, Options};

/// As in Godot's importers of brush maps. A player is then 1.75 m tall.
const GAME_UNITS_PER_METRE: f64 = 32.0;

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub units_per_metre: f64,
    is_z_up: bool,
}

impl Frame {
    pub fn new(options: &Options, is_mesh: bool) -> Result<Self, Error> {
        let usual = if is_mesh { 1.0 } else { GAME_UNITS_PER_METRE };
        let units_per_metre = options.units_per_metre.unwrap_or(usual);
        let frame = Self { units_per_metre, is_z_up: options.is_z_up.unwrap_or(!is_mesh) };
        Options::SCALES
            .contains(&units_per_metre)
            .then_some(frame)
            .ok_or(Error::Scale(units_per_metre))
    }

    fn turned(self, way @ DVec3 { x, y, z }: DVec3) -> DVec3 {
        (if self.is_z_up { DVec3::new(x, z, -y) } else { way }) + 0.0
    }

    pub fn point(self, point: DVec3) -> Vec3 {
        (self.turned(point) / self.units_per_metre).as_vec3()
    }

    pub fn normal(self, normal: DVec3) -> Vec3 {
        self.turned(normal.normalize_or(DVec3::Z)).as_vec3()
    }

    /// The quaternion for degrees of pitch downwards, yaw and roll, from facing along X.
    pub fn rotation(self, angles: DVec3) -> [f32; 4] {
        let about = |axis: DVec3, degrees: f64| {
            // The systems' own differ in the last bit.
            let (sin, cos) = libm::sincos(degrees.to_radians() / 2.0);
            DQuat::from_vec4((self.turned(axis) * sin).extend(cos))
        };
        let turn =
            about(DVec3::Z, angles.y) * about(DVec3::Y, angles.x) * about(DVec3::X, angles.z);
        turn.to_array().map(|part| part as f32 + 0.0)
    }
}
