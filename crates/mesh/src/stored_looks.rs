//! Materials and textures, to and from the tables of a `.drova` file.

use drova_formats::compiled::{self, Tables};
use drova_scene::{Blend, Material, Scene, Texture};
use drova_tree::PolygonTree;

use crate::material;
use crate::skin::skin;

const _: () = assert!(compiled::MAX_SIDE == Texture::MAX_SIDE);

/// The tables that say how a scene looks.
#[derive(Default)]
pub(crate) struct Looks {
    pub materials: Vec<compiled::Material>,
    pub skins: Vec<compiled::Skin>,
    pub textures: Vec<compiled::Texture>,
    pub texels: Vec<compiled::Texel>,
    pub names: Vec<u8>,
}

impl Looks {
    /// A mesh's skins follow its plain colours, so every material keeps its number.
    pub fn of(scene: &Scene) -> Self {
        let mut looks = Self::default();
        scene.materials.iter().for_each(|material| looks.push(material));
        for texture in &scene.textures {
            let (size, texels) = (texture.size(), texture.picture());
            looks.texels.extend(texels.iter().copied().map(compiled::Texel::new));
            let texels_end = (looks.texels.len() as u32).into();
            looks.textures.push(compiled::Texture { size: size.map(Into::into), texels_end });
        }
        looks.names.extend(scene.missing_textures.iter().flat_map(|name| name.bytes().chain([0])));
        looks
    }

    fn push(&mut self, material: &Material) {
        let mut plain = |[red, green, blue]: [f32; 3], opacity| {
            self.materials.push([red, green, blue, opacity].map(Into::into))
        };
        match *material {
            Material::Matte(colour) => plain(colour, 1.0),
            Material::Translucent(colour, opacity) => plain(colour, opacity),
            Material::Textured(skin) => self.skins.push(compiled::Skin {
                axes: skin.axes.map(|axis| axis.to_array().map(Into::into)),
                texture: (skin.texture as u32).into(),
                opacity: match skin.blend {
                    Blend::Translucent(opacity) => opacity.into(),
                    _ => 1.0.into(),
                },
            }),
            _ => unreachable!("meshes have no other material"),
        }
    }
}

/// A tree, with the looks that a file gives it.
pub(crate) fn scene(tree: PolygonTree, tables: &Tables<'_>) -> Scene {
    let plain = tables.materials.iter().map(|channels| material(channels.map(f32::from)));
    let skins = tables.skins.iter().map(|stored| {
        let axes = stored.axes.map(|axis| axis.map(f64::from).into());
        skin(stored.texture.get() as usize, axes, stored.opacity.get())
    });
    let mut scene = Scene::new(tree, plain.chain(skins).collect());
    scene.textures.extend(tables.textures.iter().enumerate().map(|(index, texture)| {
        let texels = tables.texels[tables.texels_of(index)].iter().map(|texel| texel.get());
        Texture::new(texture.size.map(u32::from), texels.collect()).expect("the size is checked")
    }));
    let names = String::from_utf8_lossy(tables.names);
    scene.missing_textures.extend(names.split_terminator('\0').map(String::from));
    scene
}
