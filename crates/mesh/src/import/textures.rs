//! Images to textures.

use std::collections::HashMap;
use std::io::Cursor;

use drova_formats::wavefront::file_name;
use drova_scene::Texture;
use image::{ImageError, ImageFormat, ImageReader, Limits, RgbaImage, imageops};

use super::srgb;
use crate::Error;
use crate::error::{MAX_IMAGE_SIDE, MAX_TEXELS};

/// How KTX and Photoshop files start, which the `image` crate would take for damage.
const UNKNOWN_KINDS: [&[u8]; 2] = [b"\xABKTX", b"8BPS"];

/// Each tint from vertex colours takes a copy of the texture, so a channel has only this many steps.
const TINT_STEPS: u8 = 8;

/// What a material does to the pixels of its image.
#[derive(Clone, Copy)]
pub(crate) struct Factors {
    /// Factors of red, green and blue, in linear light.
    pub tint: [f32; 3],
    /// A pixel whose alpha is below this is a hole. Without one the image is blended: it is as
    /// opaque as its most opaque pixel, and a pixel under half of that is a hole.
    pub cutoff: Option<f32>,
}

/// An image's path, and a function that reads its file.
pub(crate) type ImageFile<'a> = (&'a str, &'a dyn Fn() -> Option<Vec<u8>>);

/// The paths of an image and its mask, and the bits of its factors.
type Key = ([Option<String>; 2], [u32; 3], Option<u32>);

/// The textures of a mesh, each made once.
#[derive(Default)]
pub(crate) struct Textures {
    pub list: Vec<Texture>,
    /// The file names of the images that have placeholders.
    pub missing: Vec<String>,
    /// The paths of those images, by file name.
    namesakes: HashMap<String, Vec<String>>,
    loaded: HashMap<Key, (usize, f32)>,
    variants: HashMap<(usize, [u8; 3], [bool; 2]), usize>,
    texels: usize,
}

impl Textures {
    /// The index and the opacity of the texture that an image and a mask make. With no image it is white.
    pub fn load(
        &mut self,
        files: [Option<ImageFile<'_>>; 2],
        factors: Factors,
    ) -> Result<(usize, f32), Error> {
        let paths = files.map(|file| Some(file?.0.to_owned()));
        let key = (paths, factors.tint.map(f32::to_bits), factors.cutoff.map(f32::to_bits));
        if let Some(&known) = self.loaded.get(&key) {
            return Ok(known);
        }
        let mut image = files[0].map_or(Ok(RgbaImage::from_raw(1, 1, vec![255; 4])), decode)?;
        if let Some(file) = files[1] {
            match decode(file)? {
                Some(mask) => image = image.map(|image| masked(&image, &mask)),
                None => _ = self.placeholder(file.0),
            }
        }
        let placeholder = || (self.placeholder(files[0].map_or("", |file| file.0)), 1.0);
        let (texture, opacity) =
            image.and_then(|image| to_texture(&image, factors)).unwrap_or_else(placeholder);
        let index = self.push(texture)?;
        Ok(*self.loaded.entry(key).or_insert((index, opacity)))
    }

    /// A texture times a `tint` in linear light, and followed by its mirror image along some axes.
    pub fn variant(
        &mut self,
        index: usize,
        tint: [f32; 3],
        mirrors: [bool; 2],
    ) -> Result<usize, Error> {
        let steps =
            tint.map(|factor| (srgb::encode(factor.min(1.0)) * f32::from(TINT_STEPS) + 0.5) as u8);
        if steps == [TINT_STEPS; 3] && mirrors == [false; 2] {
            return Ok(index);
        } else if let Some(&known) = self.variants.get(&(index, steps, mirrors)) {
            return Ok(known);
        }
        let (old, texels) = (self.list[index].size(), self.list[index].picture());
        let whole = [0, 1].map(|axis| old[axis] << u32::from(mirrors[axis]));
        let size = whole.map(|side| side.min(Texture::MAX_SIDE));
        let image = RgbaImage::from_fn(size[0], size[1], |x, y| {
            let at = [x * whole[0] / size[0], y * whole[1] / size[1]];
            let [x, y] = [0, 1].map(|axis| at[axis].min(2 * old[axis] - 1 - at[axis]));
            texels[(y * old[0] + x) as usize].rotate_left(8).to_be_bytes().into()
        });
        let tint = steps.map(|step| srgb::decode(f32::from(step) / f32::from(TINT_STEPS)));
        let (texture, _) =
            to_texture(&image, Factors { tint, cutoff: Some(0.5) }).expect("its size fits");
        let new = self.push(texture)?;
        Ok(*self.variants.entry((index, steps, mirrors)).or_insert(new))
    }

    fn push(&mut self, texture: Texture) -> Result<usize, Error> {
        self.texels += texture.picture().len();
        self.list.push(texture);
        if self.texels > MAX_TEXELS { Err(Error::TooManyTexels) } else { Ok(self.list.len() - 1) }
    }

    /// Neither its name nor its pixels tell of the author's folders.
    fn placeholder(&mut self, path: &str) -> Texture {
        // In a `.drova` file a zero ends a name.
        let name = file_name(path).replace('\0', " ");
        let paths = self.namesakes.entry(name.to_ascii_uppercase()).or_default();
        let earlier = paths.iter().position(|own| own == path).unwrap_or_else(|| {
            paths.push(path.into());
            self.missing.push(name.clone());
            paths.len() - 1
        });
        Texture::placeholder(&if earlier == 0 { name } else { format!("{name} {earlier}") })
    }
}

/// An image, scaled down to fit a texture, unless it is missing or damaged.
fn decode((path, fetch): ImageFile<'_>) -> Result<Option<RgbaImage>, Error> {
    let (Some(bytes), name) = (fetch(), file_name(path)) else { return Ok(None) };
    let refusal = || Error::Image { name: name.into() };
    if UNKNOWN_KINDS.iter().any(|magic| bytes.starts_with(magic)) {
        return Err(refusal());
    }
    // Only its name tells a TGA file.
    let by_name = ImageFormat::from_path(name).ok().filter(|&kind| kind == ImageFormat::Tga);
    let by_content = image::guess_format(&bytes).ok();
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

/// An image with the alpha of a mask, or with the mask's grey level if that is opaque all over.
fn masked(image: &RgbaImage, mask: &RgbaImage) -> RgbaImage {
    let channel = if mask.pixels().all(|pixel| pixel[3] == u8::MAX) { 0 } else { 3 };
    let (width, height) = (image.width().max(mask.width()), image.height().max(mask.height()));
    RgbaImage::from_fn(width, height, |x, y| {
        let sample = |own: &RgbaImage| own[(x * own.width() / width, y * own.height() / height)].0;
        let [red, green, blue, _] = sample(image);
        [red, green, blue, sample(mask)[channel]].into()
    })
}

fn to_texture(image: &RgbaImage, Factors { tint, cutoff }: Factors) -> Option<(Texture, f32)> {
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
