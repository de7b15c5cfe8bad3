//! Colours, as `0x00RRGGBB`.

use drova_geom::DVec3;
use drova_scene::{Material, Setting};

use crate::project::Projection;

/// Towards the sun. It is off every axis and diagonal, so that no two walls of a corner match.
const SUN: DVec3 = DVec3::new(-0.48, -0.36, 0.8);

/// A studio's lamps, as directions right, down and ahead of the camera, and their strengths.
const LAMPS: [(DVec3, f64); 2] =
    [(DVec3::new(-0.44, -0.66, -0.61), 0.72), (DVec3::new(0.8, 0.1, -0.59), 0.22)];
const STUDIO_AMBIENT: f64 = 0.3;

/// The colours low down and high up.
const SKY: [[f32; 3]; 2] = [[0.96, 0.89, 0.78], [0.33, 0.55, 0.82]];
const BACKCLOTH: [[f32; 3]; 2] = [[0.11, 0.13, 0.17], [0.24, 0.28, 0.35]];

/// What a polygon does to the pixels that it covers.
#[derive(Clone, Copy)]
pub(crate) enum Paint {
    Opaque(u32),
    /// With an opacity out of 256.
    Translucent(u32, u32),
    Backdrop,
}

/// The paint for a surface whose seen side faces along the unit `normal`.
pub(crate) fn paint(
    material: Option<&Material>,
    normal: DVec3,
    setting: Setting,
    projection: &Projection,
) -> Paint {
    let light = if setting == Setting::Studio {
        let normal = DVec3::from(projection.axes.map(|axis| axis.dot(normal)));
        LAMPS.iter().fold(STUDIO_AMBIENT, |light, (lamp, strength)| {
            light + strength * lamp.dot(normal).max(0.0)
        })
    } else {
        // Light wraps all the way round, so nothing is black.
        0.8 + 0.27 * normal.dot(SUN)
    };
    let lit = |colour: [f32; 3]| pack(colour.map(|channel| channel * light as f32));
    match material {
        Some(&Material::Matte(colour)) => Paint::Opaque(lit(colour)),
        Some(&Material::Translucent(colour, opacity)) => {
            Paint::Translucent(lit(colour), (opacity.clamp(0.0, 1.0) * 256.0) as u32)
        }
        _ => Paint::Backdrop,
    }
}

/// What is behind everything, in one of so many rows of pixels.
pub(crate) fn backdrop(setting: Setting, projection: &Projection, row: usize, rows: u32) -> u32 {
    let ([low, high], height) = match setting {
        Setting::Studio => (BACKCLOTH, 1.0 - row as f32 / rows as f32),
        _ => (SKY, (projection.heading(row).z as f32 * 1.8).clamp(0.0, 1.0)),
    };
    pack(std::array::from_fn(|channel| low[channel] + (high[channel] - low[channel]) * height))
}

/// `over` on top of `under`, with an opacity out of 256.
#[inline]
pub(crate) fn blend(under: u32, over: u32, opacity: u32) -> u32 {
    // Red and blue are far enough apart to be mixed in one product.
    let mix =
        |mask: u32| (((under & mask) * (256 - opacity) + (over & mask) * opacity) >> 8) & mask;
    mix(0xFF00FF) | mix(0x00FF00)
}

fn pack(colour: [f32; 3]) -> u32 {
    let [red, green, blue] = colour.map(|channel| (channel * 255.0 + 0.5) as u8);
    u32::from_be_bytes([0, red, green, blue])
}
