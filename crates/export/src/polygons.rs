//! The polygons of a scene: a mesh, or a Doom map with its things.

use std::collections::BTreeMap;

use drova_doom::{Map, Thing};
use drova_scene::{Light, Material, Scene, Setting, Skin, srgb};
use drova_tree::Fragment;
use glam::{DVec2, DVec3};

use crate::document::{Document, Node, Primitive};
use crate::frame::Frame;
use crate::material::{Look, Materials};
use crate::{Error, Exported, Options};

/// The polygons of any scene, as one node. They are cut as its tree has them, and have no lightmaps.
pub fn scene(scene: &Scene, options: &Options) -> Result<Exported, Error> {
    with_things("mesh", scene, &[], options)
}

/// The scene of a Doom map, and a node for each of its things. Sectors' light is in the vertex colours.
pub fn map(map: &Map, scene: &Scene, options: &Options) -> Result<Exported, Error> {
    with_things(&map.name(), scene, &map.things()?, options)
}

fn with_things(
    name: &str,
    scene: &Scene,
    things: &[Thing],
    options: &Options,
) -> Result<Exported, Error> {
    let mut document = Document::new(Frame::new(options, scene.setting == Setting::Studio)?);
    let primitives = primitives(scene, &mut document);
    let mesh = document.add_mesh(name, primitives);
    document.add_node(Node { name: name.into(), mesh, ..Node::default() });
    for (number, Thing { position, angle, keys, .. }) in things.iter().enumerate() {
        let (name, angles) = (format!("thing {number}"), DVec3::Y * angle);
        document.add_node(Node { name, mesh: None, origin: *position, angles, keys });
    }
    Ok(Exported { bytes: document.into_glb()?, missing_textures: scene.missing_textures.clone() })
}

/// One for each way that its pieces look.
fn primitives(scene: &Scene, document: &mut Document) -> Vec<Primitive> {
    let name = |at| scene.texture_names.get(at).cloned().unwrap_or_else(|| format!("texture {at}"));
    let mut materials = Materials::new((0..).map(name).zip(&scene.textures).collect());
    let has_sectors = scene.materials.iter().any(|material| {
        matches!(material, Material::Textured(Skin { light: Light::Sector(_), .. }))
    });
    let mut primitives = BTreeMap::<_, Primitive>::new();
    for piece in scene.tree.pieces() {
        let (mut look, skin) = match scene.materials.get(piece.surface().material as usize) {
            Some(&Material::Matte(colour)) => (Look::plain(colour, 1.0), None),
            Some(&Material::Translucent(colour, opacity)) => (Look::plain(colour, opacity), None),
            Some(Material::Textured(skin)) if skin.texture < scene.textures.len() => {
                (Look::textured(skin.texture, skin.blend), Some(skin))
            }
            _ => continue,
        };
        look.is_two_sided = piece.surface().two_sided;
        let material = materials.of(look, document);
        let new = || Primitive { material, ..Primitive::default() };
        let primitive = primitives.entry(material).or_insert_with(new);
        add_outline(primitive, piece, document.frame);
        if let Some(skin) = skin {
            add_uvs(primitive, piece, skin, scene.textures[skin.texture].size());
            let level =
                if let Light::Sector(level) = skin.light { level.clamp(0, 255) } else { 255 };
            let count = if has_sectors { primitive.positions.len() } else { 0 };
            primitive.colours.resize(count, [srgb::decode(level as f32 / 255.0); 3]);
        }
    }
    primitives.into_values().collect()
}

fn add_outline(primitive: &mut Primitive, piece: &Fragment, frame: Frame) {
    let first = primitive.positions.len() as u32;
    primitive.positions.extend(piece.corners().iter().map(|&corner| frame.point(corner)));
    primitive.normals.resize(primitive.positions.len(), frame.normal(piece.plane().normal));
    let fan = first + 2..primitive.positions.len() as u32;
    primitive.indices.extend(fan.flat_map(|last| [first, last - 1, last]));
}

/// Whole textures are taken off, so that 32 bits are enough anywhere in a level.
fn add_uvs(primitive: &mut Primitive, piece: &Fragment, skin: &Skin, size: [u32; 2]) {
    let uv = |corner: &DVec3| {
        DVec2::from([0, 1].map(|at| skin.axes[at].dot(corner.extend(1.0)) / f64::from(size[at])))
    };
    let (corners, uvs) = (piece.corners().iter(), &mut primitive.texture_uvs);
    let skipped = (corners.clone().map(uv).sum::<DVec2>() / corners.len() as f64).floor();
    uvs.extend(corners.map(|corner| (uv(corner) - skipped).as_vec2().to_array()));
}
