//! The pictures of a level's textures, from the level itself or from its WADs.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use drova_formats::quake::{Bsp, Entity, Miptex, WadKind};
use drova_scene::Texture;
use rayon::prelude::*;

use super::Assets;
use crate::map::texture_names::is_sky;
use crate::{Game, Level, UsedTextures};

/// Quake's colours from here on glow in the dark.
const FIRST_GLOWING: u8 = 224;

/// The colour that is a hole in a texture whose name starts with `{`.
const HOLE: u8 = 255;

impl Level {
    /// Those that are wanted and can be found. There is one more, for a texture that it lacks.
    pub(crate) fn load_textures(
        &self,
        assets: &Assets<'_>,
        is_wanted: impl Fn(&[u8]) -> bool + Sync,
    ) -> Vec<Option<Texture>> {
        let bsp = &self.bsp;
        let is_lacking = |stored: &Miptex| stored.pixels().is_none() && is_wanted(stored.name());
        // Its `wad` key has lost the folders that its compile found them in.
        let offered = self.left_out.clone().unwrap_or_else(|| {
            if bsp.textures.iter().any(is_lacking) {
                from_wads(bsp, assets).into()
            } else {
                Arc::default()
            }
        });
        let palette = Some(&assets.palette).filter(|_| self.game().wads.kind == WadKind::Wad2);
        let from_wad = |name: &[u8]| decode(offered.get(&name.to_ascii_lowercase())?, palette);
        let load = |stored: &Miptex| decode(stored, palette).or_else(|| from_wad(stored.name()));
        let wanted = |stored: &Miptex| load(Some(stored).filter(|it| is_wanted(it.name()))?);
        bsp.textures.par_iter().map(wanted).chain([None]).collect()
    }
}

/// The textures that a level only names, by those names in lower case.
fn from_wads(bsp: &Bsp, assets: &Assets<'_>) -> BTreeMap<Vec<u8>, Miptex> {
    let (rules, used) = (&Game::of(bsp.format).wads, UsedTextures::left_out_of(bsp));
    let mut names = bsp.entities.first().map_or(Vec::new(), Entity::wads);
    if !rules.last_wins {
        names.reverse();
    }
    let open = |name: &String| used.read_from(Cursor::new((assets.resolver)(name).ok()?)).ok()?;
    let wads = names.iter().filter_map(open).filter(|wad| wad.kind == rules.kind);
    wads.flat_map(|wad| wad.textures).collect()
}

/// With no palette, the texture has its own.
fn decode(miptex: &Miptex, palette: Option<&[u8; 768]>) -> Option<Texture> {
    let ((size, pixels), colours) = (miptex.pixels()?, palette.or(miptex.palette())?);
    let has_holes = miptex.name().starts_with(b"{");
    let texel = |index: u8| {
        let [red, green, blue] = colours.as_chunks().0[usize::from(index)];
        let kind = match index {
            HOLE if has_holes => Texture::HOLE,
            FIRST_GLOWING.. if palette.is_some() => Texture::GLOW,
            _ => Texture::SOLID,
        };
        kind | u32::from_be_bytes([0, red, green, blue])
    };
    if !is_sky(miptex.name()) || size[0] < 2 {
        return Texture::new(size, pixels.iter().copied().map(texel).collect());
    }
    // The left half is clouds, with colour 0 for the gaps, and the right half is behind them.
    let rows = pixels.chunks(size[0] as usize).map(|row| row.split_at(row.len() / 2));
    let layers = rows.flat_map(|(near, far)| near.iter().zip(far));
    let texels = layers.map(|(&near, &far)| texel(if near == 0 { far } else { near }));
    Texture::new([size[0] / 2, size[1]], texels.collect())
}
