//! How polygons look.

use drova_geom::DVec4;

/// How a polygon looks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Material {
    /// One colour: red, green and blue in sRGB, from 0 to 1.
    Matte([f32; 3]),
    /// Such a colour, blended over what is behind with an opacity from 0 to 1.
    Translucent([f32; 3], f32),
    /// The sky shows through it, and nothing of the level does.
    Sky,
    /// A picture that repeats.
    Textured(Skin),
}

/// A texture, as it lies on a polygon.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Skin {
    /// Its place among the scene's textures.
    pub texture: usize,
    /// The texel across, and the texel down, as factors of x, y and z and a constant.
    pub axes: [DVec4; 2],
    /// What lights it.
    pub light: Light,
    /// What it does to what is behind it.
    pub blend: Blend,
}

impl Skin {
    /// One that is solid.
    pub fn new(texture: usize, axes: [DVec4; 2], light: Light) -> Self {
        Self { texture, axes, light, blend: Blend::Solid }
    }
}

/// What lights a texture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Light {
    /// The scene's setting, by the way that the polygon faces.
    Setting,
    /// Nothing: it shows as it is.
    Full,
    /// A level from 0 to 255, which dims with distance as in Doom.
    Sector(i32),
    /// A lightmap, with a luxel at every 16th texel.
    Baked {
        /// Where it starts among the scene's luxels.
        offset: usize,
        /// Across and down, the number of its first luxel and how many it has.
        extent: [(i32, usize); 2],
    },
    /// A lightmap that lies in a way of its own.
    Decoupled {
        /// Where it starts among the scene's luxels.
        offset: usize,
        /// How many luxels it has across and down.
        size: [u16; 2],
        /// The luxel across, and the luxel down, as factors of the texel's two numbers and a constant.
        axes: [[f32; 3]; 2],
    },
}

/// What a texture does to what is behind it, apart from its holes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Blend {
    /// Hides it.
    Solid,
    /// Covers it with an opacity from 0 to 1.
    Translucent(f32),
    /// Adds its light, with a strength from 0 to 1.
    Additive(f32),
}

/// A texture that stands for the sky, by its place among the scene's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sky {
    /// Wrapped round the horizon, 1,024 texels to the turn, as in Doom.
    Cylinder(usize),
    /// Spread over a flattened dome, as in Quake.
    Dome(usize),
}

impl Sky {
    /// The place of its texture.
    pub fn texture(self) -> usize {
        let (Self::Cylinder(texture) | Self::Dome(texture)) = self;
        texture
    }
}
