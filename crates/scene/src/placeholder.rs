//! A steady picture for a texture that is missing, from its name alone.

use crate::Texture;

const SIDE: u32 = 64;

#[derive(Clone, Copy)]
enum Pattern {
    Mottled,
    /// Blocks of this width and height, with every other row shifted by so much.
    Blocks([u32; 2], u32),
}

const BRICKS: Pattern = Pattern::Blocks([32, 16], 16);
const PLANKS: Pattern = Pattern::Blocks([16, 64], 0);
const SLABS: Pattern = Pattern::Blocks([64, 32], 32);
const TILES: Pattern = Pattern::Blocks([32, 32], 0);

/// Words that texture names are made of, and what they suggest. The first to match wins.
const NAME_WORDS: [(&[&str], [u8; 3], Pattern); 10] = [
    (&["WATER", "BLUE"], [70, 150, 200], Pattern::Mottled),
    (&["NUKAGE", "SLIME0", "SFALL"], [110, 190, 60], Pattern::Mottled),
    (&["LAVA", "FIRE", "BLOOD", "RED"], [205, 80, 50], Pattern::Mottled),
    (&["GRASS", "VINE", "ZIMMER"], [112, 158, 82], Pattern::Mottled),
    (&["LITE", "LIGHT"], [255, 230, 160], TILES),
    (&["BRICK", "BRIK"], [196, 116, 84], BRICKS),
    (&["WOOD", "PANEL", "CRAT", "BROWN"], [160, 120, 80], PLANKS),
    (&["STUCCO", "TAN"], [238, 216, 176], SLABS),
    (&["MARB", "GST", "DEM1"], [140, 165, 145], SLABS),
    (&["METAL", "SUPPORT", "COMP", "TEK", "SHAWN", "SILVER"], [135, 145, 160], PLANKS),
];

const STONE: [u8; 3] = [186, 178, 166];

fn mix_hash(hash: u32, more: u32) -> u32 {
    let mixed = (hash ^ more).wrapping_mul(0x9E37_79B1);
    mixed ^ mixed >> 15
}

impl Texture {
    /// The width and the height of a placeholder.
    #[doc(hidden)]
    pub const PLACEHOLDER_SIDE: u32 = SIDE;

    /// The picture that a texture's name suggests.
    #[doc(hidden)]
    pub fn placeholder(name: &str) -> Self {
        let name = name.to_ascii_uppercase();
        let found =
            NAME_WORDS.iter().find(|(words, ..)| words.iter().any(|word| name.contains(word)));
        let (base, pattern) = found.map_or((STONE, TILES), |&(_, base, pattern)| (base, pattern));
        // A little of the whole name goes into the shade, so that neighbours can be told apart.
        let seed = name.bytes().map(u32::from).fold(0, mix_hash);
        let noise = |x: u32, y: u32, layer: u32| {
            ([x, y, layer].into_iter().fold(seed, mix_hash) % 256) as f32 / 255.0
        };
        let clouds = |x: u32, y: u32| {
            let at = |right: u32, down: u32| noise((x / 8 + right) % 8, (y / 8 + down) % 8, 1);
            let mix = |a: f32, b: f32, step: u32| a + (b - a) * (step % 8) as f32 / 8.0;
            mix(mix(at(0, 0), at(1, 0), x), mix(at(0, 1), at(1, 1), x), y)
        };
        let texel = |x: u32, y: u32| {
            let dark = match pattern {
                Pattern::Mottled => 0.2 * clouds(x, y) + 0.1 * noise(x, y, 0),
                Pattern::Blocks([width, height], shift) => {
                    let along = (x + y / height % 2 * shift) % SIDE;
                    let joint = f32::from(along.is_multiple_of(width) || y.is_multiple_of(height));
                    0.22 * joint
                        + 0.1 * noise(along / width, y / height, 2)
                        + 0.06 * clouds(x, y)
                        + 0.04 * noise(x, y, 0)
                }
            };
            let shade = 1.04 - dark - 0.1 * noise(0, 0, 3);
            let [red, green, blue] = base.map(|channel| (f32::from(channel) * shade) as u8);
            u32::from_be_bytes([u8::MAX, red, green, blue])
        };
        Self::new([SIDE; 2], (0..SIDE * SIDE).map(|at| texel(at % SIDE, at / SIDE)).collect())
            .expect("the size is right")
    }
}
