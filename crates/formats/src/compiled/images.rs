//! The textures of a `.drova` file, as each version keeps them.

use std::ops::Range;

use rayon::prelude::*;
use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::{Error, MAX_SIDE, MAX_TEXELS, Picture, each, range_of};

/// The size of a picture, and where it is kept.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub(super) struct Texture {
    pub size: [U32; 2],
    /// Where its image ends. It starts where that of the texture before it ends.
    pub image_end: U32,
}

/// The textures of a file, before they are decoded.
pub(super) struct Images<'a> {
    pub textures: &'a [Texture],
    pub bytes: &'a [u8],
    /// Version 2 has bare texels, and counts them. Version 3 has PNG files, and counts their bytes.
    pub is_bare: bool,
}

impl Images<'_> {
    /// How many bytes a count of one stands for.
    pub fn unit(is_bare: bool) -> usize {
        if is_bare { size_of::<U32>() } else { 1 }
    }

    /// `None` if it is not within the file.
    fn image(&self, index: usize) -> Option<&[u8]> {
        let Range { start, end } = range_of(self.textures, index, |texture| texture.image_end);
        let unit = Self::unit(self.is_bare);
        self.bytes.get(start.checked_mul(unit)?..end.checked_mul(unit)?)
    }

    pub fn check(&self) -> Result<(), Error> {
        let texels = |texture: &Texture| (texture.size[0].get() * texture.size[1].get()) as usize;
        each("texture", self.textures, "has a field out of range", |index, texture| {
            let fits = |image: &[u8]| !self.is_bare || image.len() == 4 * texels(texture);
            texture.size.iter().all(|side| (1..=MAX_SIDE).contains(&side.get()))
                && self.image(index).is_some_and(fits)
        })?;
        let mut total = 0;
        each("texture", self.textures, "is beyond the limit on texels", |_, texture| {
            total += texels(texture);
            total <= MAX_TEXELS
        })
    }

    pub fn decode(&self) -> Result<Vec<Picture<'static>>, Error> {
        let decode = |(index, texture): (usize, &Texture)| {
            let (image, size) = (self.image(index)?, texture.size.map(u32::from));
            if !self.is_bare {
                return Picture::from_png(image, size);
            }
            Picture::new(
                size,
                image.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect(),
            )
        };
        let pictures: Vec<_> = self.textures.par_iter().enumerate().map(decode).collect();
        let fault = "is not an image of its size whose texels are solid or holes";
        each("texture", &pictures, fault, |_, picture| picture.is_some())?;
        Ok(pictures.into_iter().flatten().collect())
    }
}
