//! Image files to pixels, and pixels to textures.

use std::io::Cursor;

use drova_scene::Texture;
use image::{ImageError, ImageFormat, ImageReader, ImageResult, Limits, RgbaImage};

use super::srgb;
use super::textures::Factors;
use crate::Error;
use crate::error::MAX_IMAGE_SIDE;

/// How KTX and Photoshop files start, which the `image` crate would take for damage.
const UNKNOWN_KINDS: [&[u8]; 2] = [b"\xABKTX", b"8BPS"];

/// The bytes of an image file, and its name without a folder.
pub(super) struct Encoded<'a> {
    pub name: &'a str,
    pub bytes: Vec<u8>,
}

impl Encoded<'_> {
    /// The size that its header gives, unless it is damaged.
    pub fn size(&self) -> Result<Option<[u32; 2]>, Error> {
        self.read(|reader| reader.into_dimensions().map(Into::into))
    }

    /// Its pixels, scaled down to fit a texture, unless it is damaged.
    pub fn decode(&self) -> Result<Option<RgbaImage>, Error> {
        self.read(|reader| {
            let image = reader.decode()?;
            let size = [image.width(), image.height()];
            let fitting @ [width, height] = fitted(size);
            Ok(if size == fitting { image } else { image.thumbnail_exact(width, height) }
                .into_rgba8())
        })
    }

    fn read<T>(
        &self,
        read: impl FnOnce(ImageReader<Cursor<&[u8]>>) -> ImageResult<T>,
    ) -> Result<Option<T>, Error> {
        let Self { name, ref bytes } = *self;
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
        let mut reader = ImageReader::with_format(Cursor::new(&bytes[..]), format);
        reader.limits(limits);
        match read(reader) {
            Err(ImageError::Limits(_) | ImageError::Unsupported(_)) => Err(refusal()),
            result => Ok(result.ok()),
        }
    }
}

/// The size of the texture that an image of this size makes.
pub(super) fn fitted(size: [u32; 2]) -> [u32; 2] {
    size.map(|side| side.min(Texture::MAX_SIDE))
}

/// An image with the alpha of a mask, or with the mask's grey level if that is opaque all over.
pub(super) fn masked(image: &RgbaImage, mask: &RgbaImage) -> RgbaImage {
    let channel = if mask.pixels().all(|pixel| pixel[3] == u8::MAX) { 0 } else { 3 };
    let (width, height) = (image.width().max(mask.width()), image.height().max(mask.height()));
    RgbaImage::from_fn(width, height, |x, y| {
        let sample = |own: &RgbaImage| own[(x * own.width() / width, y * own.height() / height)].0;
        let [red, green, blue, _] = sample(image);
        [red, green, blue, sample(mask)[channel]].into()
    })
}

/// The size of a texture that is followed by its mirror image along some axes, before it is fitted.
pub(super) fn doubled(size: [u32; 2], mirrors: [bool; 2]) -> [u32; 2] {
    [0, 1].map(|axis| size[axis] << u32::from(mirrors[axis]))
}

/// The pixels of such a texture.
pub(super) fn mirrored(texture: &Texture, mirrors: [bool; 2]) -> RgbaImage {
    let (old, texels) = (texture.size(), texture.picture());
    let whole = doubled(old, mirrors);
    let size = fitted(whole);
    RgbaImage::from_fn(size[0], size[1], |x, y| {
        let at = [x * whole[0] / size[0], y * whole[1] / size[1]];
        let [x, y] = [0, 1].map(|axis| at[axis].min(2 * old[axis] - 1 - at[axis]));
        texels[(y * old[0] + x) as usize].rotate_left(8).to_be_bytes().into()
    })
}

/// The texture and its opacity, unless the image has no pixels.
pub(super) fn to_texture(image: RgbaImage, factors: Factors) -> Option<(Texture, f32)> {
    let (size, pixels) = (image.dimensions().into(), image.as_raw().as_chunks::<4>().0);
    let peak = f32::from(pixels.iter().map(|pixel| pixel[3]).max()?) / 255.0;
    let (cutoff, opacity) = factors.cutoff.map_or((peak / 2.0, peak), |cutoff| (cutoff, 1.0));
    let tables = factors.tint.map(|factor| -> [u8; 256] {
        std::array::from_fn(|level| {
            (srgb::encode(srgb::decode(level as f32 / 255.0) * factor) * 255.0 + 0.5) as u8
        })
    });
    let texels = pixels.iter().map(|pixel| {
        let [red, green, blue] = [0, 1, 2].map(|at| tables[at][usize::from(pixel[at])]);
        if f32::from(pixel[3]) < cutoff * 255.0 {
            Texture::HOLE
        } else {
            Texture::SOLID | u32::from_be_bytes([0, red, green, blue])
        }
    });
    let texels = texels.collect();
    drop(image);
    Some((Texture::new(size, texels)?, opacity))
}
