//! Colours.

use drova_geom::DVec3;

/// Towards the sun. It is off every axis and diagonal, so that no two walls of a corner match.
const SUN: DVec3 = DVec3::new(-0.48, -0.36, 0.8);

const HORIZON: [f32; 3] = [0.96, 0.89, 0.78];
const ZENITH: [f32; 3] = [0.33, 0.55, 0.82];

/// A matte surface that faces along `normal`. Light wraps all the way round, so nothing is black.
pub(crate) fn matte(colour: [f32; 3], normal: DVec3) -> u32 {
    let light = 0.8 + 0.27 * normal.normalize().dot(SUN) as f32;
    pack(colour.map(|channel| channel * light))
}

/// The sky, by the sine of the angle above the horizon.
pub(crate) fn sky(elevation: f64) -> u32 {
    let height = (elevation as f32 * 1.8).clamp(0.0, 1.0);
    pack(std::array::from_fn(|channel| {
        HORIZON[channel] + (ZENITH[channel] - HORIZON[channel]) * height
    }))
}

fn pack(colour: [f32; 3]) -> u32 {
    let [red, green, blue] = colour.map(|channel| (channel * 255.0 + 0.5) as u8);
    u32::from_be_bytes([0, red, green, blue])
}
