//! Images to textures.

use std::collections::HashMap;
use std::io::Cursor;

use drova_scene::Texture;
use image::{ImageReader, Limits, RgbaImage, imageops};

use crate::{Error, Mesh, srgb};

/// The most pixels each way in an image, before it is scaled down.
const MAX_IMAGE_SIDE: u32 = 16_384;

/// What a material does to the pixels of its image.
#[derive(Clone, Copy)]
pub(crate) struct Dye {
    /// Factors of red, green and blue, in linear light.
    pub tint: [f32; 3],
    /// A pixel whose alpha is below this is a hole.
    pub cutoff: f32,
}

/// The textures of a mesh, each made once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Textures {
    pub list: Vec<Texture>,
    /// The names of the images that have stand-ins.
    pub missing: Vec<String>,
    /// By the name of the image and the bits of the dye.
    places: HashMap<(String, [u32; 3], u32), usize>,
    texels: usize,
}

impl Textures {
    /// The place of an image's texture. `fetch` gives its file, and is called only if it is new.
    pub fn place(
        &mut self,
        name: &str,
        dye: Dye,
        fetch: impl FnOnce() -> Option<Vec<u8>>,
    ) -> Result<usize, Error> {
        let key = (name.to_owned(), dye.tint.map(f32::to_bits), dye.cutoff.to_bits());
        if let Some(&place) = self.places.get(&key) {
            return Ok(place);
        }
        let texture = fetch().and_then(|bytes| dyed(&decode(&bytes)?, dye)).unwrap_or_else(|| {
            // In a `.drova` file a zero ends a name.
            let name = name.replace('\0', " ");
            let texture = Texture::stand_in(&name);
            if !self.missing.contains(&name) {
                self.missing.push(name);
            }
            texture
        });
        self.texels += texture.picture().len();
        if self.texels > Mesh::MAX_TEXELS {
            return Err(Error::TooManyTexels);
        }
        self.places.insert(key, self.list.len());
        self.list.push(texture);
        Ok(self.list.len() - 1)
    }
}

/// A PNG or JPEG file, scaled down to fit a texture.
fn decode(bytes: &[u8]) -> Option<RgbaImage> {
    let mut limits = Limits::default();
    limits.max_image_width = Some(MAX_IMAGE_SIDE);
    limits.max_image_height = Some(MAX_IMAGE_SIDE);
    limits.max_alloc = Some(4 * u64::from(MAX_IMAGE_SIDE).pow(2));
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?;
    reader.limits(limits);
    let image = reader.decode().ok()?.into_rgba8();
    let [width, height] = [image.width(), image.height()].map(|side| side.min(Texture::MAX_SIDE));
    let fits = (width, height) == image.dimensions();
    Some(if fits { image } else { imageops::thumbnail(&image, width, height) })
}

fn dyed(image: &RgbaImage, Dye { tint, cutoff }: Dye) -> Option<Texture> {
    let tables = tint.map(|factor| -> [u8; 256] {
        std::array::from_fn(|level| {
            (srgb::encode(srgb::decode(level as f32 / 255.0) * factor) * 255.0 + 0.5) as u8
        })
    });
    let texels = image.pixels().map(|&image::Rgba(pixel)| {
        let [red, green, blue] = [0, 1, 2].map(|at| tables[at][usize::from(pixel[at])]);
        if f32::from(pixel[3]) < cutoff * 255.0 {
            Texture::HOLE
        } else {
            Texture::SOLID | u32::from_be_bytes([0, red, green, blue])
        }
    });
    Texture::new(image.dimensions().into(), texels.collect())
}
