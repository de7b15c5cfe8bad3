//! Colours, as `0x00RRGGBB`.

use drova_geom::{DVec2, DVec3, DVec4, centre};
use drova_scene::{Blend, Light, Material, Scene, Setting, Skin};
use drova_tree::Fragment;

use crate::texturing::{SurfaceLight, Texturing, UNIT_LIGHT};
use crate::tolerance::LEAF_PROBE;
use crate::viewport::{Gradient, Viewport};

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
pub(crate) enum Shading {
    Flat(u32, Blend),
    Textured(Texturing),
    Backdrop,
}

impl Shading {
    pub fn is_opaque(&self) -> bool {
        match self {
            Self::Flat(_, blend) => *blend == Blend::Solid,
            Self::Textured(own) => own.blend == Blend::Solid && !own.has_holes,
            Self::Backdrop => true,
        }
    }
}

/// The shading for a fragment that has this outline and nearness on the screen.
pub(crate) fn shading(
    scene: &Scene,
    fragment: &Fragment,
    on_screen: (&[DVec2], Gradient),
    viewport: &Viewport,
) -> Shading {
    let flat = |colour, blend| flat(colour, blend, light(scene.setting, fragment, viewport));
    match scene.materials.get(fragment.surface().material as usize) {
        Some(&Material::Matte(colour)) => flat(colour, Blend::Solid),
        Some(&Material::Translucent(colour, opacity)) => {
            flat(colour, Blend::Translucent(opacity.clamp(0.0, 1.0)))
        }
        Some(Material::Textured(skin)) if skin.texture < scene.textures.len() => {
            Shading::Textured(texturing(scene, fragment, skin, on_screen, viewport))
        }
        _ => Shading::Backdrop,
    }
}

/// A colour of its own for the leaf that a fragment faces.
pub(crate) fn leaf_shading(scene: &Scene, fragment: &Fragment, viewport: &Viewport) -> Shading {
    let corners = fragment.corners();
    let middle = centre(corners);
    let ahead = viewport.seen_normal(fragment.plane()) * middle.distance(corners[0]) * LEAF_PROBE;
    let leaf = scene.tree.leaf_at(middle + ahead).index() as u32;
    let [_, channels @ ..] = (leaf + 1).wrapping_mul(0x9E37_79B1).rotate_left(19).to_be_bytes();
    let colour = channels.map(|channel| 0.3 + f32::from(channel) / 365.0);
    flat(colour, Blend::Solid, light(scene.setting, fragment, viewport))
}

fn flat(colour: [f32; 3], blend: Blend, light: f32) -> Shading {
    Shading::Flat(pack(colour.map(|channel| channel * light)), blend)
}

fn texturing(
    scene: &Scene,
    fragment: &Fragment,
    skin: &Skin,
    (outline, nearness): (&[DVec2], Gradient),
    viewport: &Viewport,
) -> Texturing {
    let texture = &scene.textures[skin.texture];
    let size = texture.size().map(f64::from);
    // Whole textures are taken off, so that `f32` is enough anywhere in a level.
    let skipped =
        [0, 1].map(|at| (skin.axes[at].dot(fragment.corners()[0].extend(1.0)) / size[at]).floor());
    let gradients = viewport
        .gradients([0, 1].map(|at| skin.axes[at] / size[at] - DVec4::W * skipped[at]), nearness);
    let divisors = outline.iter().map(|&corner| gradients[2].at(corner) as f32);
    let normal = fragment.plane().normal.normalize();
    let density = skin.axes[0].truncate().cross(skin.axes[1].truncate()).dot(normal).abs();
    let has_luxel = |offset: usize| offset < scene.luxels.len();
    let baked = |offset, luxels: [usize; 2], axes: [[f64; 3]; 2]| SurfaceLight::Baked {
        offset,
        axes: axes.map(|[across, down, first]| {
            let [across, down] = [across * size[0], down * size[1]];
            [across, down, first + across * skipped[0] + down * skipped[1]].map(|it| it as f32)
        }),
        last: luxels.map(|count| count.saturating_sub(1) as f32),
    };
    let lighting = match skin.light {
        Light::Full => SurfaceLight::Even(UNIT_LIGHT as u32),
        Light::Sector(level) if viewport.eye().is_none() => {
            SurfaceLight::Even(level.clamp(32, 255) as u32 / 2)
        }
        // Each 16 of the level is four of the 32 shades, and the brightest level starts at the first.
        Light::Sector(level) => {
            SurfaceLight::Fading(1.0 - (15 - (level >> 4).clamp(0, 15)) as f32 / 8.0)
        }
        Light::Baked { offset, extent: [(left, width), (top, height)] } if has_luxel(offset) => {
            let axes = [[1.0 / 16.0, 0.0, -f64::from(left)], [0.0, 1.0 / 16.0, -f64::from(top)]];
            baked(offset, [width, height], axes)
        }
        Light::Decoupled { offset, size, axes } if has_luxel(offset) => {
            baked(offset, size.map(usize::from), axes.map(|axis| axis.map(f64::from)))
        }
        _ => SurfaceLight::Even((light(scene.setting, fragment, viewport) * UNIT_LIGHT) as u32),
    };
    Texturing {
        texture: skin.texture,
        gradients,
        divisors: [
            divisors.clone().fold(f32::MAX, f32::min).max(f32::MIN_POSITIVE),
            divisors.fold(0.0, f32::max),
        ],
        footprint: (viewport.footprint(fragment.plane()) * density) as f32,
        lighting,
        blend: skin.blend,
        has_holes: texture.has_holes(),
    }
}

/// How brightly a setting lights the side of a fragment that is seen.
pub(crate) fn light(setting: Setting, fragment: &Fragment, viewport: &Viewport) -> f32 {
    let normal = viewport.seen_normal(fragment.plane());
    let light = if setting == Setting::Studio {
        let normal = DVec3::from(viewport.axes.map(|axis| axis.dot(normal)));
        LAMPS.iter().fold(STUDIO_AMBIENT, |light, (lamp, strength)| {
            light + strength * lamp.dot(normal).max(0.0)
        })
    } else {
        // Light wraps all the way round, so nothing is black.
        0.8 + 0.27 * normal.dot(SUN)
    };
    light as f32
}

/// What is behind everything, in a row of pixels.
pub(crate) fn backdrop(setting: Setting, viewport: &Viewport, row: usize) -> u32 {
    let ([low, high], height) = match setting {
        Setting::Studio => (BACKCLOTH, 1.0 - row as f32 / viewport.size[1] as f32),
        _ => (SKY, (viewport.heading(row).z as f32 * 1.8).clamp(0.0, 1.0)),
    };
    pack(std::array::from_fn(|channel| low[channel] + (high[channel] - low[channel]) * height))
}

pub(crate) fn pack(colour: [f32; 3]) -> u32 {
    let [red, green, blue] = colour.map(|channel| (channel * 255.0 + 0.5) as u8);
    u32::from_be_bytes([0, red, green, blue])
}
