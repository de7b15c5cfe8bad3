//! The pictures of a level's textures: from the level itself, its WADs or loose images.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;
use std::sync::Arc;

use drova_formats::quake::{Bsp, Entity, Miptex, TextureWad, WadKind};
use drova_scene::Texture;
#[cfg(feature = "build")]
use rayon::prelude::*;

use super::palette::standard_palette;
use super::text_of;
use crate::game::{TextureKind, matches_any};
use crate::texture_names::{cut, is_sky};
use crate::{Game, Level, Resolver};

/// Quake's colours from here on glow in the dark.
const FIRST_GLOWING: u8 = 224;

/// The colour that is a hole in a texture whose name starts with `{`.
const HOLE: u8 = 255;

/// The width and height that a missing texture is taken to have.
pub(crate) const PLACEHOLDER_SIZE: [u32; 2] = [64; 2];

/// What a level needs from outside to look as it does in its game.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Assets<'a> {
    /// Gives the WADs that hold the textures which it only names.
    pub resolver: Resolver<'a>,
    /// Asks the resolver for `textures/NAME.png`, `.jpg` or `.tga` too, for each texture that neither
    /// the level nor a WAD holds. A `*` in the name becomes `#`. An image may be 4,096 pixels across.
    #[cfg(feature = "loose-images")]
    pub loose_images: bool,
    /// Quake's colours.
    pub palette: [u8; 768],
}

impl Default for Assets<'_> {
    fn default() -> Self {
        Self {
            resolver: &|_: &str| Err(std::io::ErrorKind::NotFound.into()),
            #[cfg(feature = "loose-images")]
            loose_images: false,
            palette: standard_palette(),
        }
    }
}

/// A texture of a level, and what its name asks for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Its name. One of over 15 letters is whole if drova compiled the level.
    pub name: String,
    /// The texels across and down that its coordinates count as one texture.
    pub size: [u32; 2],
    /// How it is meant to be drawn.
    pub kind: MaterialKind,
    /// Its picture, unless that was not found.
    pub texture: Option<Texture>,
}

/// How a texture is meant to be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MaterialKind {
    /// It hides what is behind it.
    Solid,
    /// It does, but for its holes.
    Fence,
    /// As the surface of water, slime or lava.
    Liquid,
    /// The sky shows through it.
    Sky,
    /// Not at all, as on a trigger.
    Tool,
}

/// Turns a stored texture into a picture, with Quake's palette or else its own.
type Decoder = fn(&Miptex, Option<&[u8; 768]>) -> Option<Texture>;

impl Level {
    /// Each texture that it holds or names, in the order that faces and meshes number them.
    pub fn materials(&self, assets: &Assets<'_>) -> Vec<Material> {
        let (bsp, pictures) = (&self.bsp, self.pictures(assets, |_| true, decode));
        let has_stray = bsp.texinfo.iter().any(|info| info.texture >= bsp.textures.len());
        let names = bsp.whole_texture_names().chain(has_stray.then_some(&b""[..]));
        let material = |(number, (name, texture)): (usize, (&[u8], Option<Texture>))| Material {
            name: text_of(name),
            size: size_of(bsp, number),
            kind: kind_of(name, texture.as_ref(), self.game()),
            texture,
        };
        names.zip(pictures).enumerate().map(material).collect()
    }

    /// Those that are wanted and can be found, as they are seen. There is one more, for a texture
    /// that it lacks.
    pub(crate) fn load_textures(
        &self,
        assets: &Assets<'_>,
        is_wanted: impl Fn(&[u8]) -> bool + Sync,
    ) -> Vec<Option<Texture>> {
        self.pictures(assets, is_wanted, decode_as_seen)
    }

    fn pictures(
        &self,
        assets: &Assets<'_>,
        is_wanted: impl Fn(&[u8]) -> bool + Sync,
        decode: Decoder,
    ) -> Vec<Option<Texture>> {
        let bsp = &self.bsp;
        let lacking =
            bsp.textures.iter().filter(|it| it.pixels().is_none() && is_wanted(it.name()));
        // Its `wad` key has lost the folders that its compile found them in.
        let offered =
            self.left_out.clone().unwrap_or_else(|| Arc::new(from_wads(bsp, lacking, assets)));
        let palette = Some(&assets.palette).filter(|_| self.game().wads.kind == WadKind::Wad2);
        let from_wad = |name: &[u8]| decode(offered.get(&name.to_ascii_lowercase())?, palette);
        let load = |stored: &Miptex| decode(stored, palette).or_else(|| from_wad(stored.name()));
        let wanted = |stored: &Miptex| load(Some(stored).filter(|it| is_wanted(it.name()))?);
        #[cfg(feature = "build")]
        let mut all: Vec<_> = bsp.textures.par_iter().map(wanted).collect();
        #[cfg(not(feature = "build"))]
        let mut all: Vec<_> = bsp.textures.iter().map(wanted).collect();
        #[cfg(feature = "loose-images")]
        for ((own, stored), name) in
            all.iter_mut().zip(&*bsp.textures).zip(bsp.whole_texture_names())
        {
            if assets.loose_images
                && is_wanted(stored.name())
                && (own.is_none() || stored.is_chequer())
            {
                *own = super::loose_images::load(name, assets.resolver).or(own.take());
            }
        }
        all.push(None);
        all
    }
}

/// The texels across and down a texture, by its number.
pub(crate) fn size_of(bsp: &Bsp, texture: usize) -> [u32; 2] {
    let stored = bsp.textures.get(texture).and_then(Miptex::size);
    stored.filter(|size| !size.contains(&0)).unwrap_or(PLACEHOLDER_SIZE)
}

fn kind_of(name: &[u8], picture: Option<&Texture>, Game { textures, .. }: &Game) -> MaterialKind {
    match textures.kind(name) {
        _ if is_sky(name) => MaterialKind::Sky,
        _ if matches_any(name, &["trigger"]) || matches_any(name, textures.unmarked) => {
            MaterialKind::Tool
        }
        TextureKind::Plain(contents) | TextureKind::Unlit(contents) if contents.is_liquid() => {
            MaterialKind::Liquid
        }
        kind if !kind.is_drawn() => MaterialKind::Tool,
        _ if name.starts_with(b"{") || picture.is_some_and(Texture::has_holes) => {
            MaterialKind::Fence
        }
        _ => MaterialKind::Solid,
    }
}

/// Some textures that a level only names, by those names in lower case.
fn from_wads<'a>(
    bsp: &Bsp,
    lacking: impl Iterator<Item = &'a Miptex>,
    assets: &Assets<'_>,
) -> BTreeMap<Vec<u8>, Miptex> {
    let key = |name: &[u8]| cut(name, Miptex::MAX_NAME).to_ascii_lowercase();
    let wanted = BTreeSet::from_iter(lacking.map(|texture| key(texture.name())));
    let world = bsp.entities.first().filter(|_| !wanted.is_empty());
    let (rules, mut names) = (&Game::of(bsp.format).wads, world.map_or(Vec::new(), Entity::wads));
    if !rules.last_wins {
        names.reverse();
    }
    let open = |name: &String| {
        let file = Cursor::new((assets.resolver)(name).ok()?);
        TextureWad::read(file, |name| wanted.contains(&key(name))).ok()?
    };
    let wads = names.iter().filter_map(open).filter(|wad| wad.kind == rules.kind);
    wads.flat_map(|wad| wad.textures).collect()
}

fn decode(miptex: &Miptex, palette: Option<&[u8; 768]>) -> Option<Texture> {
    let ((size, pixels), texel) = (miptex.pixels()?, texels_of(miptex, palette)?);
    Texture::new(size, pixels.iter().copied().map(texel).collect())
}

/// The left half of a sky is clouds, with colour 0 for the gaps, and the right half is behind them.
fn decode_as_seen(miptex: &Miptex, palette: Option<&[u8; 768]>) -> Option<Texture> {
    let ((size, pixels), texel) = (miptex.pixels()?, texels_of(miptex, palette)?);
    if !is_sky(miptex.name()) || size[0] < 2 {
        return decode(miptex, palette);
    }
    let rows = pixels.chunks(size[0] as usize).map(|row| row.split_at(row.len() / 2));
    let layers = rows.flat_map(|(near, far)| near.iter().zip(far));
    let texels = layers.map(|(&near, &far)| texel(if near == 0 { far } else { near }));
    Texture::new([size[0] / 2, size[1]], texels.collect())
}

/// The texel that each of a texture's colours stands for.
fn texels_of<'a>(miptex: &'a Miptex, palette: Option<&'a [u8; 768]>) -> Option<impl Fn(u8) -> u32> {
    let (colours, has_holes) = (palette.or(miptex.palette())?, miptex.name().starts_with(b"{"));
    Some(move |index: u8| {
        let [red, green, blue] = colours.as_chunks().0[usize::from(index)];
        let kind = match index {
            HOLE if has_holes => Texture::HOLE,
            FIRST_GLOWING.. if palette.is_some() => Texture::GLOW,
            _ => Texture::SOLID,
        };
        kind | u32::from_be_bytes([0, red, green, blue])
    })
}
