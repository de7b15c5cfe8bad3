//! A steady colour for a texture, from its name alone.

use crate::Material;

/// Words that texture names are made of, and the colours they suggest. The first to match wins.
const HINTS: [(&[&str], [u8; 3]); 10] = [
    (&["WATER", "BLUE"], [70, 150, 200]),
    (&["NUKAGE", "SLIME0", "SFALL"], [110, 190, 60]),
    (&["LAVA", "FIRE", "BLOOD", "RED"], [205, 80, 50]),
    (&["GRASS", "VINE", "ZIMMER"], [112, 158, 82]),
    (&["LITE", "LIGHT"], [255, 230, 160]),
    (&["BRICK", "BRIK"], [196, 116, 84]),
    (&["WOOD", "PANEL", "CRAT", "BROWN"], [160, 120, 80]),
    (&["STUCCO", "TAN"], [238, 216, 176]),
    (&["MARB", "GST", "DEM1"], [140, 165, 145]),
    (&["METAL", "SUPPORT", "COMP", "TEK", "SHAWN", "SILVER"], [135, 145, 160]),
];

const STONE: [u8; 3] = [186, 178, 166];

impl Material {
    /// A steady colour that a texture's name suggests, under a light from 0 to 1.
    pub fn stand_in(texture: &str, light: f32) -> Self {
        let name = texture.to_ascii_uppercase();
        let hint = HINTS.iter().find(|(words, _)| words.iter().any(|word| name.contains(word)));
        // A little of the whole name goes into the shade, so that neighbours can be told apart.
        let hash = name
            .bytes()
            .fold(0_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x9E37_79B1));
        let [red, green, blue, shade] = hash.to_le_bytes().map(|byte| f32::from(byte) / 255.0);
        let brightness = (0.2 + 0.8 * light.clamp(0.0, 1.0)) * (1.0 - 0.14 * shade);
        let (base, tint) = (hint.map_or(STONE, |hint| hint.1), [red, green, blue]);
        Self::Matte(std::array::from_fn(|channel| {
            f32::from(base[channel]) / 255.0 * brightness * (1.0 - 0.05 * tint[channel])
        }))
    }
}
