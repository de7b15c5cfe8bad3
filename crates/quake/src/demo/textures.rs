//! The demo's textures: the patterns of placeholders, in the ramps of Quake's palette.

use drova_formats::quake::{Miptex, TextureWad, WadKind};
use drova_scene::Texture;

/// Each name, with the colours of its darkest and its lightest texel.
const RAMPS: [(&str, u8, u8); 8] = [
    ("tiles", 166, 162),
    ("stucco", 163, 160),
    ("bricks", 120, 125),
    ("wood", 116, 120),
    ("marble", 11, 14),
    ("grass", 180, 176),
    ("*water", 39, 43),
    ("sky1", 45, 47),
];

/// The bytes of its texture WAD.
pub fn demo_textures() -> Vec<u8> {
    let texture = |(name, dark, light): (&str, u8, u8)| {
        let is_sky = name.starts_with("sky");
        let pattern = Texture::placeholder(if is_sky { "water" } else { name });
        let [width, height] = pattern.size();
        let greens: Vec<_> =
            pattern.picture().iter().map(|texel| f32::from(texel.to_be_bytes()[2])).collect();
        let (least, most) = greens
            .iter()
            .fold((f32::MAX, 0f32), |(least, most), &it| (least.min(it), most.max(it)));
        let colour = |x: u32, y: u32| {
            let share =
                (greens[(y % height * width + x % width) as usize] - least) / (most - least);
            (f32::from(dark) + (f32::from(light) - f32::from(dark)) * share).round() as u8
        };
        // Engines take a sky's halves for two layers, in which colour 0 is clear.
        let miptex =
            match is_sky {
                true => Miptex::from_fn(name.as_bytes(), [256, 128], |x, y| {
                    if x < 128 { 0 } else { colour(x, y) }
                }),
                false => Miptex::from_fn(name.as_bytes(), [2 * width, 2 * height], |x, y| {
                    colour(x / 2, y / 2)
                }),
            };
        (name.into(), miptex)
    };
    TextureWad { kind: WadKind::Wad2, textures: RAMPS.into_iter().map(texture).collect() }
        .to_bytes()
}
