//! The textures of a mesh. All are planned from their images' headers before any is made, so a mesh
//! with too many texels is refused at no cost.

use std::collections::HashMap;

use drova_formats::compiled::MAX_TEXELS;
use drova_formats::wavefront::file_name;
use drova_scene::Texture;
use image::RgbaImage;
use rayon::prelude::*;

use super::images::{Encoded, doubled, fitted, masked, mirrored, to_texture};
use super::srgb;
use crate::Error;

/// Each tint from vertex colours takes a copy of the texture, so a channel has only this many steps.
const TINT_STEPS: u8 = 8;

/// How many images are decoded at once, if none must be scaled down. Each takes up to 200 MB meanwhile.
const BATCH: usize = 4;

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
pub(crate) struct ImageFile<'a> {
    path: String,
    fetch: Box<dyn Fn() -> Option<Vec<u8>> + 'a>,
}

impl<'a> ImageFile<'a> {
    pub fn new(path: String, fetch: impl Fn() -> Option<Vec<u8>> + 'a) -> Self {
        Self { path, fetch: Box::new(fetch) }
    }

    fn read(&self) -> Option<Encoded<'_>> {
        Some(Encoded { name: file_name(&self.path), bytes: (self.fetch)()? })
    }
}

/// An earlier texture, times a tint in steps, and followed by its mirror image along some axes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    original: usize,
    steps: [u8; 3],
    mirrors: [bool; 2],
}

enum Recipe<'a> {
    /// An image and a mask. With no image it is white.
    Files([Option<ImageFile<'a>>; 2], Factors),
    Variant(Variant),
}

/// The paths of an image and its mask, and the bits of its factors.
type Key = ([Option<String>; 2], [u32; 3], Option<u32>);

/// The textures that a mesh will have, each once.
#[derive(Default)]
pub(crate) struct TexturePlan<'a> {
    recipes: Vec<Recipe<'a>>,
    sizes: Vec<[u32; 2]>,
    planned: HashMap<Key, usize>,
    variants: HashMap<Variant, usize>,
    pub texels: usize,
    has_vast_image: bool,
}

/// The textures that it has.
#[derive(Default)]
pub(crate) struct Textures {
    /// Each with its opacity.
    pub list: Vec<(Texture, f32)>,
    /// The file names of the images that have placeholders.
    pub missing: Vec<String>,
    /// The paths of those images, by file name.
    namesakes: HashMap<String, Vec<String>>,
}

impl<'a> TexturePlan<'a> {
    /// The index of the texture that an image and a mask will make.
    pub fn plan(
        &mut self,
        files: [Option<ImageFile<'a>>; 2],
        factors: Factors,
    ) -> Result<usize, Error> {
        let paths = files.each_ref().map(|file| Some(file.as_ref()?.path.clone()));
        let key = (paths, factors.tint.map(f32::to_bits), factors.cutoff.map(f32::to_bits));
        if let Some(&known) = self.planned.get(&key) {
            return Ok(known);
        }
        let mut size = [1; 2];
        for file in files.iter().flatten() {
            let own = file.read().map_or(Ok(None), |image| image.size())?;
            let own = own.unwrap_or([Texture::PLACEHOLDER_SIDE; 2]);
            size = [0, 1].map(|axis| size[axis].max(own[axis]));
        }
        self.has_vast_image |= size != fitted(size);
        let index = self.push(Recipe::Files(files, factors), size)?;
        Ok(*self.planned.entry(key).or_insert(index))
    }

    /// A texture times a `tint` in linear light, and followed by its mirror image along some axes.
    pub fn variant(
        &mut self,
        original: usize,
        tint: [f32; 3],
        mirrors: [bool; 2],
    ) -> Result<usize, Error> {
        let steps =
            tint.map(|factor| (srgb::encode(factor.min(1.0)) * f32::from(TINT_STEPS) + 0.5) as u8);
        let variant = Variant { original, steps, mirrors };
        if steps == [TINT_STEPS; 3] && mirrors == [false; 2] {
            return Ok(original);
        } else if let Some(&known) = self.variants.get(&variant) {
            return Ok(known);
        }
        let index = self.push(Recipe::Variant(variant), doubled(self.sizes[original], mirrors))?;
        Ok(*self.variants.entry(variant).or_insert(index))
    }

    fn push(&mut self, recipe: Recipe<'a>, size: [u32; 2]) -> Result<usize, Error> {
        let size @ [width, height] = fitted(size);
        self.texels += (width * height) as usize;
        self.recipes.push(recipe);
        self.sizes.push(size);
        if self.texels > MAX_TEXELS { Err(Error::TooManyTexels) } else { Ok(self.sizes.len() - 1) }
    }

    /// Reads the files again, as together they might not have fitted in memory.
    pub fn make(self) -> Result<Textures, Error> {
        let mut textures = Textures::default();
        for batch in self.recipes.chunks(if self.has_vast_image { 1 } else { BATCH }) {
            let jobs = batch.iter().filter_map(|recipe| {
                let Recipe::Files(files, factors) = recipe else { return None };
                Some((files.each_ref().map(|file| file.as_ref().map(ImageFile::read)), *factors))
            });
            let baked: Vec<_> = Vec::from_iter(jobs).into_par_iter().map(bake).collect();
            let mut baked = baked.into_iter();
            for recipe in batch {
                let texture = match recipe {
                    Recipe::Files(files, _) => {
                        textures.or_placeholder(baked.next().expect("it had a job")?, files)
                    }
                    Recipe::Variant(variant) => textures.variant(*variant),
                };
                textures.list.push(texture);
            }
        }
        // A placeholder may be larger than the damaged image that was planned for.
        let texels: usize = textures.list.iter().map(|(texture, _)| texture.picture().len()).sum();
        if texels > MAX_TEXELS { Err(Error::TooManyTexels) } else { Ok(textures) }
    }
}

/// What came of an image and a mask.
struct Baked {
    texture: Option<(Texture, f32)>,
    lacks_mask: bool,
}

/// The image and the mask may each be absent, or be named and missing.
fn bake((files, factors): ([Option<Option<Encoded<'_>>>; 2], Factors)) -> Result<Baked, Error> {
    let [image, mask] = files.map(|file| Some(file?.map_or(Ok(None), |own| own.decode())));
    let image = image.unwrap_or_else(|| Ok(RgbaImage::from_raw(1, 1, vec![255; 4])))?;
    let (image, lacks_mask) = match mask.transpose()? {
        Some(Some(mask)) => (image.map(|image| masked(&image, &mask)), false),
        mask => (image, mask.is_some()),
    };
    Ok(Baked { texture: image.and_then(|image| to_texture(image, factors)), lacks_mask })
}

impl Textures {
    fn or_placeholder(
        &mut self,
        baked: Baked,
        files: &[Option<ImageFile<'_>>; 2],
    ) -> (Texture, f32) {
        let [image, mask] = files.each_ref().map(|file| file.as_ref().map_or("", |own| &own.path));
        if baked.lacks_mask {
            self.placeholder(mask);
        }
        baked.texture.unwrap_or_else(|| (self.placeholder(image), 1.0))
    }

    fn variant(&self, Variant { original, steps, mirrors }: Variant) -> (Texture, f32) {
        let (texture, opacity) = &self.list[original];
        let tint = steps.map(|step| srgb::decode(f32::from(step) / f32::from(TINT_STEPS)));
        let made = to_texture(mirrored(texture, mirrors), Factors { tint, cutoff: Some(0.5) });
        (made.expect("its size fits").0, *opacity)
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
