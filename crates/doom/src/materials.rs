//! The materials of walls and flats: their textures, offsets, pegging and light.

use drova_formats::doom::{Level, Linedef, Picture, Pictures, Sector, TextureName};
use drova_geom::{DVec2, DVec3, DVec4, Side};
use drova_report::Limit;
use drova_scene::{Light, Material, Scene, Skin, Sky, Texture};
use drova_tree::PolygonTree;
use rustc_hash::FxHashMap;

use crate::MapFault;
use crate::limits::enforce;

/// The sky's material.
pub(crate) const SKY: u32 = 0;

/// Walls that run north are this much brighter, and those that run east darker.
const CONTRAST: i32 = 16;

/// A few bytes can describe a vast texture, so a map may have no more texels than this.
const MAX_TEXELS: usize = 1 << 27;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum TextureKind {
    Flat,
    Wall,
    /// In the opening of a two-sided line, where its holes are seen through.
    Masked,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct SideMaterials {
    /// The lower, middle and upper ones.
    pub materials: [u32; 3],
    /// The bottom and the top of a middle texture in an opening. It does not repeat upwards.
    pub masked: Option<[i16; 2]>,
}

#[derive(Default)]
pub(crate) struct Materials<'a> {
    pictures: Pictures<'a>,
    sky: Option<Texture>,
    materials: Vec<Material>,
    textures: Vec<Texture>,
    texels: usize,
    /// The place of each texture, and whether it is the real one.
    known: FxHashMap<(Vec<u8>, TextureKind), (usize, bool)>,
    missing: Vec<String>,
}

pub(crate) const STRIFE_SKY: &str = "F_SKY001";

/// Doom and Heretic's name, Hexen's, and Strife's.
pub(crate) fn is_sky(flat: &TextureName) -> bool {
    let names = ["F_SKY1", "F_SKY", STRIFE_SKY];
    matches!(flat, TextureName::Short(flat) if names.iter().any(|name| flat.is(name)))
}

/// An episode has its own sky, and Doom II's changes at maps 12 and 21.
fn sky_name(map: &str) -> [u8; 4] {
    let number = match map.to_ascii_uppercase().as_bytes() {
        [b'E', episode @ b'1'..=b'4', b'M', ..] => *episode,
        [b'M', b'A', b'P', digits @ ..] if digits >= &b"21"[..] => b'3',
        [b'M', b'A', b'P', digits @ ..] if digits >= &b"12"[..] => b'2',
        _ => b'1',
    };
    [b'S', b'K', b'Y', number]
}

fn to_texture(Picture { size, pixels }: Picture, has_holes: bool) -> Option<Texture> {
    let texel = |pixel: Option<[u8; 3]>| match pixel {
        Some([red, green, blue]) => Texture::SOLID | u32::from_be_bytes([0, red, green, blue]),
        None if has_holes => Texture::HOLE,
        None => Texture::SOLID,
    };
    Texture::new(size.map(|side| side as u32), pixels.into_iter().map(texel).collect())
}

impl<'a> Materials<'a> {
    pub fn new(pictures: Pictures<'a>, map: &str) -> Self {
        let sky = pictures.texture(&sky_name(map)).or_else(|| pictures.texture(b"SKY1"));
        let sky = sky.and_then(|sky| to_texture(sky, false));
        Self { pictures, sky, materials: vec![Material::Sky], ..Self::default() }
    }

    fn texture(&mut self, level: &Level, name: &TextureName, kind: TextureKind) -> (usize, bool) {
        let key = (level.name(name).to_ascii_uppercase(), kind);
        *self.known.entry(key).or_insert_with_key(|(whole, _)| {
            // The scene is going to be refused.
            if self.texels > MAX_TEXELS {
                return (0, false);
            }
            let (flat, wall) = (|| self.pictures.flat(whole), || self.pictures.texture(whole));
            let picture =
                if kind == TextureKind::Flat { flat().or_else(wall) } else { wall().or_else(flat) };
            let real = picture.and_then(|picture| to_texture(picture, kind == TextureKind::Masked));
            let is_real = real.is_some();
            let shown = whole.escape_ascii().to_string();
            let texture = real.unwrap_or_else(|| Texture::placeholder(&shown));
            self.missing.extend((!is_real && !name.is_blank()).then_some(shown));
            self.texels += texture.picture().len();
            self.textures.push(texture);
            (self.textures.len() - 1, is_real)
        })
    }

    fn material(&mut self, texture: usize, axes: [DVec4; 2], light: i32) -> u32 {
        self.materials.push(Material::Textured(Skin::new(texture, axes, Light::Sector(light))));
        self.materials.len() as u32 - 1
    }

    /// The floor's and the ceiling's.
    pub fn flats(&mut self, level: &Level, sector: &Sector) -> [u32; 2] {
        [&sector.floor_flat, &sector.ceiling_flat].map(|flat| {
            if is_sky(flat) {
                return SKY;
            }
            let (texture, _) = self.texture(level, flat, TextureKind::Flat);
            self.material(texture, [DVec4::X, -DVec4::Y], sector.light.into())
        })
    }

    pub fn side(&mut self, level: &Level, linedef: &Linedef, side: Side) -> SideMaterials {
        let sectors = level.sectors_of(linedef).map(|own| Some(&level.sectors[own? as usize]));
        let (Some(here), there) = (sectors[side], sectors[!side]) else {
            return SideMaterials::default();
        };
        let sidedef = &level.sidedefs[linedef.sidedefs[side] as usize];
        let ends = level.points_of(linedef).map(DVec2::from);
        let (start, way) = (ends[side], (ends[!side] - ends[side]).normalize_or_zero());
        let [shift, drop] = sidedef.offset.map(i32::from);
        let across = way.extend(0.0).extend(f64::from(shift) - way.dot(start));
        let light =
            i32::from(here.light) + CONTRAST * (i32::from(way.x == 0.0) - i32::from(way.y == 0.0));
        let is_set = |flag| linedef.flags & flag != 0;
        let heights = |sector: &Sector| [sector.floor, sector.ceiling].map(i32::from);
        let ([floor, ceiling], [step, lintel]) = (heights(here), heights(there.unwrap_or(here)));

        // `top` gives the height of the texture's first row, from how tall it is.
        let mut peg = |name: &TextureName, kind, top: &dyn Fn(i32) -> i32| {
            let (texture, is_real) = self.texture(level, name, kind);
            let height = self.textures[texture].size()[1] as i32;
            let top = top(height) + drop;
            let material = self.material(texture, [across, (-DVec3::Z).extend(top.into())], light);
            (material, is_real.then_some([top - height, top]))
        };
        let [low, high] = [floor.max(step), ceiling.min(lintel)];
        let middle = |height| if is_set(Linedef::LOWER_UNPEGGED) { low + height } else { high };
        if there.is_none() {
            let materials = [peg(&sidedef.middle, TextureKind::Wall, &middle).0; 3];
            return SideMaterials { materials, masked: None };
        }
        let lower = |_| if is_set(Linedef::LOWER_UNPEGGED) { ceiling } else { step };
        let upper =
            |height| if is_set(Linedef::UPPER_UNPEGGED) { ceiling } else { lintel + height };
        let mut own = SideMaterials::default();
        if step > floor {
            own.materials[0] = peg(&sidedef.lower, TextureKind::Wall, &lower).0;
        }
        if lintel < ceiling {
            own.materials[2] = peg(&sidedef.upper, TextureKind::Wall, &upper).0;
        }
        // A placeholder has no holes, and would shut the opening.
        if !sidedef.middle.is_blank()
            && let (material, Some(ends)) = peg(&sidedef.middle, TextureKind::Masked, &middle)
        {
            (own.materials[1], own.masked) =
                (material, Some(ends.map(|end| end.max(low).min(high) as i16)));
        }
        own
    }

    pub fn into_scene(mut self, tree: PolygonTree) -> Result<Scene, MapFault> {
        let mut scene = Scene::new(tree, self.materials);
        scene.sky = self.sky.is_some().then_some(Sky::Cylinder(self.textures.len()));
        self.texels += self.sky.as_ref().map_or(0, |sky| sky.picture().len());
        enforce(Limit::new("texels in its textures", self.texels, MAX_TEXELS))?;
        self.textures.extend(self.sky);
        scene.texture_names = vec![String::new(); self.textures.len()];
        for ((name, _), (texture, _)) in self.known {
            scene.texture_names[texture] = name.escape_ascii().to_string();
        }
        self.missing.sort_unstable();
        self.missing.dedup();
        (scene.textures, scene.missing_textures) = (self.textures, self.missing);
        Ok(scene)
    }
}
