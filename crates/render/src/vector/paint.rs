//! The one colour that stands for a face.

use drova_geom::{DVec2, DVec3};
use drova_scene::{Blend, Material, Scene, Skin, Texture};
use drova_tree::Fragment;

use crate::shade::{self, Shading};
use crate::viewport::Viewport;

/// How closely a face's texture is sampled, and the most samples for one face.
const SAMPLES_A_TEXEL: f64 = 16.0;
const MAX_SAMPLES: f64 = 1024.0;

/// Steps that spread points evenly over a square and fall in with no pattern: Roberts's R2 sequence.
const SPREAD: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);

#[derive(Clone, Copy)]
pub(super) enum Paint {
    Backdrop,
    /// `0x00RRGGBB`, and its opacity.
    Colour(u32, f32),
}

impl Paint {
    /// For the `pieces` of one face, which all have this `shading`.
    pub fn of<'a>(
        scene: &Scene,
        pieces: impl Iterator<Item = &'a Fragment> + Clone,
        shading: Shading,
        viewport: &Viewport,
    ) -> Self {
        let first = pieces.clone().next().expect("a face has a piece");
        match (shading, scene.materials.get(first.surface().material as usize)) {
            (Shading::Flat(colour, blend), _) => Self::Colour(colour, opacity(blend)),
            (Shading::Textured(_), Some(Material::Textured(skin))) => {
                let (colour, solid) = mean_texel(&scene.textures[skin.texture], skin, pieces);
                let light = shade::light(scene.setting, first, viewport);
                Self::Colour(
                    shade::pack(colour.map(|own| own * light)),
                    opacity(skin.blend) * solid,
                )
            }
            _ => Self::Backdrop,
        }
    }

    pub fn opacity(self) -> f32 {
        if let Self::Colour(_, opacity) = self { opacity } else { 1.0 }
    }
}

fn opacity(blend: Blend) -> f32 {
    if let Blend::Translucent(opacity) | Blend::Additive(opacity) = blend { opacity } else { 1.0 }
}

/// The mean colour of the solid texels on some pieces, and their share of the area.
fn mean_texel<'a>(
    texture: &Texture,
    skin: &Skin,
    pieces: impl Iterator<Item = &'a Fragment> + Clone,
) -> ([f32; 3], f32) {
    let fans = pieces
        .map(Fragment::corners)
        .flat_map(|corners| corners[1..].windows(2).map(|edge| [corners[0], edge[0], edge[1]]));
    let in_texels = |at: DVec3| DVec2::from(skin.axes.map(|axis| axis.dot(at.extend(1.0))));
    let area = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).length().max(f64::MIN_POSITIVE);
    let whole: f64 = fans.clone().map(area).sum();

    let (size, picture) = (texture.size().map(i64::from), texture.picture());
    let (mut sum, mut solid, mut all, mut spot) = (DVec3::ZERO, 0.0, 0.0, DVec2::splat(0.3));
    for triangle in fans {
        let (share, [a, b, c]) = (area(triangle) / whole, triangle.map(in_texels));
        // A face may lie along a line of its texture, so its size there is taken from its edges.
        let texels = a.distance_squared(b).max(a.distance_squared(c));
        let count = (SAMPLES_A_TEXEL * texels).min(MAX_SAMPLES * share) as u32 + 1;
        let weight = share / f64::from(count);
        for _ in 0..count {
            spot = (spot + SPREAD).map(|own| own - f64::from(own >= 1.0));
            let folded = if spot.element_sum() > 1.0 { 1.0 - spot } else { spot };
            let at = (a + (b - a) * folded.x + (c - a) * folded.y).floor();
            let [x, y] = [0, 1].map(|axis| (at[axis] as i64).rem_euclid(size[axis]));
            all += weight;
            if let [1..=u8::MAX, channels @ ..] = picture[(y * size[0] + x) as usize].to_be_bytes()
            {
                sum += DVec3::from(channels.map(f64::from)) * weight;
                solid += weight;
            }
        }
    }
    ((sum / (255.0 * solid)).as_vec3().into(), (solid / all) as f32)
}
