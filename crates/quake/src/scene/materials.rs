//! Textures, lightmaps and the sky.

use std::collections::BTreeMap;

use drova_formats::quake::Miptex;
use drova_formats::quake::bsp::{Bsp, Face};
use drova_geom::DVec3;
use drova_scene::{Blend, Light, Material, Scene, Skin, Sky, Texture};

use crate::Game;
use crate::map::texture_names::is_sky;

/// No engine takes a larger lightmap.
const MAX_LUXELS: usize = 1 << 16;

/// How many luxels lightmaps that overlap may add to those of the file.
const MAX_OVERLAP: usize = 1 << 24;

pub(super) struct Materials<'a> {
    bsp: &'a Bsp,
    colours: Option<&'a [u8]>,
    /// With one more, for a face whose texture is not in the file at all.
    textures: Vec<Option<Texture>>,
    is_used: Vec<bool>,
    /// The first is a lightmap that is all dark.
    luxels: Vec<u32>,
    known_lightmaps: BTreeMap<usize, usize>,
    sky: Option<usize>,
}

impl<'a> Materials<'a> {
    pub fn new(bsp: &'a Bsp, colours: Option<&'a [u8]>, textures: Vec<Option<Texture>>) -> Self {
        let (is_used, known_lightmaps) = (vec![false; textures.len()], BTreeMap::new());
        Self { bsp, colours, textures, is_used, luxels: vec![0], known_lightmaps, sky: None }
    }

    pub fn material(&mut self, face: &Face) -> Material {
        let info = &self.bsp.texinfo[face.texinfo];
        let texture = info.texture.min(self.bsp.textures.len());
        if self.bsp.textures.get(texture).is_some_and(|mip| is_sky(mip.name())) {
            let is_dome = Game::of(self.bsp.format).textures.sky_is_textured
                && self.textures[texture].is_some();
            self.sky = self.sky.or(is_dome.then_some(texture));
            return Material::Sky;
        }
        self.is_used[texture] = true;
        let light = match self.lightmap(face) {
            Some(baked) => baked,
            None if self.bsp.lighting.is_empty() => Light::Setting,
            None if info.is_special() => Light::Full,
            None => Light::Baked { offset: 0, extent: [(0, 1); 2] },
        };
        Material::Textured(Skin::new(texture, info.vectors(), light))
    }

    /// All of a face's styles together, as if every light were on.
    fn lightmap(&mut self, face: &Face) -> Option<Light> {
        let (start, extent) = (face.lightmap?, self.bsp.lightmap_extent(face));
        let count = Some(extent[0].1 * extent[1].1).filter(|&count| count <= MAX_LUXELS)?;
        if self.luxels.len() > self.bsp.lighting.len() + MAX_OVERLAP {
            return None;
        }
        let (lump, first, channels) = match self.colours {
            Some(colours) => (colours, 3 * start, 3),
            None => (&self.bsp.lighting[..], start, Game::of(self.bsp.format).bytes_per_luxel),
        };
        let styles = face.styles.iter().take_while(|&&style| style != u8::MAX).count();
        let size = Some(styles * count * channels).filter(|_| styles > 0)?;
        let maps = lump.get(first..)?.get(..size)?;
        let offset = *self.known_lightmaps.entry(start).or_insert_with(|| {
            self.luxels.extend((0..count).map(|luxel| {
                let total = |channel| {
                    let samples = maps.iter().skip(luxel * channels + channel % channels);
                    samples.step_by(count * channels).copied().fold(0, u8::saturating_add)
                };
                u32::from_be_bytes([0, total(0), total(1), total(2)])
            }));
            self.luxels.len() - count
        });
        Some(Light::Baked { offset, extent })
    }

    pub fn finish(self, scene: &mut Scene) {
        for (index, (texture, is_used)) in self.textures.into_iter().zip(self.is_used).enumerate() {
            let name = match self.bsp.textures.get(index).map(Miptex::name) {
                Some(name @ [_, ..]) => String::from_utf8_lossy(name).into(),
                _ => format!("#{index}"),
            };
            let is_missing = texture.is_none() && is_used;
            scene.textures.push(texture.unwrap_or_else(|| Texture::placeholder(&name)));
            scene.missing_textures.extend(is_missing.then_some(name));
        }
        (scene.luxels, scene.sky) = (self.luxels, self.sky.map(Sky::Dome));
    }
}

/// Makes a material that of an entity at `origin`.
pub(super) fn place(material: &mut Material, origin: DVec3, blend: Blend) {
    if let Material::Textured(skin) = material {
        skin.axes.iter_mut().for_each(|axis| axis.w -= axis.truncate().dot(origin));
        skin.blend = blend;
        if matches!(blend, Blend::Additive(_)) {
            skin.light = Light::Full;
        }
    }
}
