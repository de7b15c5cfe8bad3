//! Textures, lightmaps and the sky.

use std::collections::BTreeMap;

use drova_geom::{DVec2, DVec3, DVec4, Plane};
use drova_scene::{Blend, Light, Material, Scene, Skin, Sky, Texture};

use crate::records::face_plane;
use crate::runtime::textures::size_of;
use crate::texture_names::is_sky;
use crate::{Level, public_texture_name};

/// How many luxels lightmaps that overlap may add to those of the file.
const MAX_OVERLAP: usize = 1 << 24;

/// The texels from one luxel of a [`Light::Baked`] to the next.
const LUXEL: f32 = 16.0;

pub(super) struct Materials<'a> {
    level: &'a Level,
    /// With one more, for a face whose texture is not in the file at all.
    textures: Vec<Option<Texture>>,
    is_used: Vec<bool>,
    /// The first is a lightmap that is all dark.
    luxels: Vec<u32>,
    known_lightmaps: BTreeMap<usize, usize>,
    sky: Option<usize>,
}

impl<'a> Materials<'a> {
    pub fn new(level: &'a Level, textures: Vec<Option<Texture>>) -> Self {
        let (is_used, known_lightmaps) = (vec![false; textures.len()], BTreeMap::new());
        Self { level, textures, is_used, luxels: vec![0], known_lightmaps, sky: None }
    }

    pub fn material(&mut self, face: usize) -> Material {
        let bsp = &self.level.bsp;
        let info = &bsp.texinfo[bsp.faces[face].texinfo];
        let texture = info.texture.min(bsp.textures.len());
        if bsp.textures.get(texture).is_some_and(|mip| is_sky(mip.name())) {
            let is_dome =
                self.level.game().textures.sky_is_textured && self.textures[texture].is_some();
            self.sky = self.sky.or(is_dome.then_some(texture));
            return Material::Sky;
        }
        self.is_used[texture] = true;
        let light = match self.lightmap(face) {
            Some(baked) => baked,
            None if !self.level.is_lit() => Light::Setting,
            None if info.is_special() => Light::Full,
            None => Light::Baked { offset: 0, extent: [(0, 1); 2] },
        };
        // Engines stretch a picture to the size that the level stores.
        let stored = size_of(bsp, texture);
        let own = self.textures[texture].as_ref().map_or(stored, Texture::size);
        let scale = DVec2::from(own.map(f64::from)) / DVec2::from(stored.map(f64::from));
        let [s, t] = info.vectors();
        Material::Textured(Skin::new(
            texture,
            [s * scale.x, t * scale.y],
            kept_in_place(light, scale),
        ))
    }

    /// All of a face's styles together, as if every light were on.
    fn lightmap(&mut self, number: usize) -> Option<Light> {
        let (bsp, map) = (&self.level.bsp, self.level.lightmap(number)?);
        if self.luxels.len() > self.level.luxels().0.len() + MAX_OVERLAP {
            return None;
        }
        let offset = *self.known_lightmaps.entry(map.start).or_insert_with(|| {
            let weights = map.weights(|_| 1.0);
            let luxels = (0..map.len()).map(|place| map.luxel(place, weights));
            self.luxels
                .extend(luxels.map(|[red, green, blue]| u32::from_be_bytes([0, red, green, blue])));
            self.luxels.len() - map.len()
        });
        let face = &bsp.faces[number];
        if bsp.decoupled_lightmap(number).is_none() {
            return Some(Light::Baked { offset, extent: bsp.lightmap_extent(face) });
        }
        let (texels, plane) = (bsp.texinfo[face.texinfo].vectors(), face_plane(bsp, face));
        let axes = map.axes.map(|axis| in_texels(axis, texels, plane));
        Some(Light::Decoupled { offset, size: map.size.map(|luxels| luxels as u16), axes })
    }

    pub fn finish(self, scene: &mut Scene) {
        let mut names = self.level.bsp.whole_texture_names();
        for (index, (texture, is_used)) in self.textures.into_iter().zip(self.is_used).enumerate() {
            let name = match names.next() {
                Some(name @ [_, ..]) => public_texture_name(&String::from_utf8_lossy(name)),
                _ => format!("#{index}"),
            };
            let is_missing = texture.is_none() && is_used;
            scene.textures.push(texture.unwrap_or_else(|| Texture::placeholder(&name)));
            scene.missing_textures.extend(is_missing.then(|| name.clone()));
            scene.texture_names.push(name);
        }
        (scene.luxels, scene.sky) = (self.luxels, self.sky.map(Sky::Dome));
    }
}

/// The same light, on a face that has `scale` times as many texels across and down.
fn kept_in_place(light: Light, scale: DVec2) -> Light {
    let (offset, size, axes) = match light {
        Light::Baked { offset, extent: [(left, width), (top, height)] } if scale != DVec2::ONE => {
            let axes = [[1.0 / LUXEL, 0.0, -(left as f32)], [0.0, 1.0 / LUXEL, -(top as f32)]];
            (offset, [width as u16, height as u16], axes)
        }
        Light::Decoupled { offset, size, axes } => (offset, size, axes),
        _ => return light,
    };
    let scale = scale.as_vec2();
    let axes = axes.map(|[across, down, rest]| [across / scale.x, down / scale.y, rest]);
    Light::Decoupled { offset, size, axes }
}

/// A coordinate on a plane, as factors of the two of a texture there and a constant.
fn in_texels(axis: DVec4, texels: [DVec4; 2], plane: Plane<DVec3>) -> [f32; 3] {
    let ([s, t], normal) = (texels.map(DVec4::truncate), plane.normal);
    let steps = [t.cross(normal), normal.cross(s)].map(|step| step / s.cross(t).dot(normal));
    let [across, down] = steps.map(|step| axis.truncate().dot(step));
    let rest =
        (axis - texels[0] * across - texels[1] * down).dot((normal * plane.offset).extend(1.0));
    [across, down, rest].map(|factor| if factor.is_finite() { factor as f32 } else { 0.0 })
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
