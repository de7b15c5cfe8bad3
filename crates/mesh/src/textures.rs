//! Images to textures.

use std::collections::HashMap;
use std::io::Cursor;

use drova_formats::wavefront::file_name;
use drova_scene::Texture;
use image::{ImageError, ImageFormat, ImageReader, Limits, RgbaImage, imageops};

use crate::{Error, Mesh, srgb};

/// The most pixels each way in an image, before it is scaled down.
pub(crate) const MAX_IMAGE_SIDE: u32 = 16_384;

/// How KTX and Photoshop files start, which the `image` crate would take for damage.
const UNKNOWN_KINDS: [&[u8]; 2] = [b"\xABKTX", b"8BPS"];

/// What a material does to the pixels of its image.
#[derive(Clone, Copy)]
pub(crate) struct Dye {
    /// Factors of red, green and blue, in linear light.
    pub tint: [f32; 3],
    /// A pixel whose alpha is below this is a hole. Without one the image is blended: it is as
    /// opaque as its most opaque pixel, and a pixel under half of that is a hole.
    pub cutoff: Option<f32>,
}

/// The path of an image, and the bits of its dye.
type Key = (String, [u32; 3], Option<u32>);

/// The textures of a mesh, each made once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Textures {
    pub list: Vec<Texture>,
    /// The file names of the images that have stand-ins.
    pub missing: Vec<String>,
    /// The paths of those images, by file name.
    namesakes: HashMap<String, Vec<String>>,
    places: HashMap<Key, (usize, f32)>,
    texels: usize,
}

impl Textures {
    /// The place of an image's texture, and its opacity. `fetch` gives its file, and is called only
    /// if it is new.
    pub fn place(
        &mut self,
        path: &str,
        dye: Dye,
        fetch: impl FnOnce() -> Option<Vec<u8>>,
    ) -> Result<(usize, f32), Error> {
        let key = (path.to_owned(), dye.tint.map(f32::to_bits), dye.cutoff.map(f32::to_bits));
        if let Some(&place) = self.places.get(&key) {
            return Ok(place);
        }
        let image = fetch().map_or(Ok(None), |bytes| decode(&bytes, file_name(path)))?;
        let (texture, opacity) =
            image.and_then(|image| dyed(&image, dye)).unwrap_or_else(|| (self.stand_in(path), 1.0));
        self.texels += texture.picture().len();
        if self.texels > Mesh::MAX_TEXELS {
            return Err(Error::TooManyTexels);
        }
        self.list.push(texture);
        Ok(*self.places.entry(key).or_insert((self.list.len() - 1, opacity)))
    }

    /// Neither its name nor its pixels tell of the author's folders.
    fn stand_in(&mut self, path: &str) -> Texture {
        // In a `.drova` file a zero ends a name.
        let name = file_name(path).replace('\0', " ");
        let paths = self.namesakes.entry(name.to_ascii_uppercase()).or_default();
        let earlier = paths.iter().position(|own| own == path).unwrap_or_else(|| {
            paths.push(path.into());
            self.missing.push(name.clone());
            paths.len() - 1
        });
        Texture::stand_in(&if earlier == 0 { name } else { format!("{name} {earlier}") })
    }
}

/// An image, scaled down to fit a texture, unless it is damaged.
fn decode(bytes: &[u8], name: &str) -> Result<Option<RgbaImage>, Error> {
    let refusal = || Error::Image { name: name.into() };
    if UNKNOWN_KINDS.iter().any(|magic| bytes.starts_with(magic)) {
        return Err(refusal());
    }
    // Only its name tells a TGA file.
    let by_name = ImageFormat::from_path(name).ok().filter(|&kind| kind == ImageFormat::Tga);
    let by_content = image::guess_format(bytes).ok();
    let readable = by_content.filter(ImageFormat::reading_enabled);
    let Some(format) = readable.or(by_name).or(by_content) else { return Ok(None) };
    let mut limits = Limits::default();
    limits.max_image_width = Some(MAX_IMAGE_SIDE);
    limits.max_image_height = Some(MAX_IMAGE_SIDE);
    limits.max_alloc = Some(4 * u64::from(MAX_IMAGE_SIDE).pow(2));
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    let image = match reader.decode() {
        Ok(image) => image.into_rgba8(),
        Err(ImageError::Limits(_) | ImageError::Unsupported(_)) => return Err(refusal()),
        Err(_) => return Ok(None),
    };
    let [width, height] = [image.width(), image.height()].map(|side| side.min(Texture::MAX_SIDE));
    let fits = (width, height) == image.dimensions();
    Ok(Some(if fits { image } else { imageops::thumbnail(&image, width, height) }))
}

fn dyed(image: &RgbaImage, Dye { tint, cutoff }: Dye) -> Option<(Texture, f32)> {
    let peak = f32::from(image.pixels().map(|pixel| pixel[3]).max()?) / 255.0;
    let (cutoff, opacity) = cutoff.map_or((peak / 2.0, peak), |cutoff| (cutoff, 1.0));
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
    Some((Texture::new(image.dimensions().into(), texels.collect())?, opacity))
}
