//! A Quake or Half-Life level.

use std::collections::{BTreeMap, BTreeSet};

use drova_quake::{
    Assets, Entity, Level, Material, MaterialKind, Mesh, public_texture_name, public_value,
};
use drova_scene::{Blend, Texture};
use glam::Vec3;

use crate::document::{Document, Node, Primitive};
use crate::frame::Frame;
use crate::material::{Look, Materials};
use crate::{Error, Exported, Options};

/// That of a liquid, unless its entity has one of its own.
const LIQUID_OPACITY: f32 = 0.6;

/// A Quake or Half-Life level, with a node for each entity. Sky, tool faces and triggers have no mesh.
pub fn level(level: &Level, assets: &Assets<'_>, options: &Options) -> Result<Exported, Error> {
    let mut document = Document::new(Frame::new(options, false)?);
    let (meshes, mut all) = (level.meshes()?, level.materials(assets));
    all.iter_mut().for_each(|material| material.name = public_texture_name(&material.name));
    let picture =
        |it: &Material| it.texture.clone().unwrap_or_else(|| Texture::placeholder(&it.name));
    let pictures: Vec<_> = all.iter().map(picture).collect();
    let mut materials =
        Materials::new(all.iter().map(|it| it.name.clone()).zip(&pictures).collect());
    if level.is_lit() {
        materials.light_by(&meshes.atlas, &mut document);
    }

    let (mut added, mut missing) = (BTreeMap::new(), BTreeSet::new());
    let mut mesh_of = |model: usize, blend: Blend, name: &str, document: &mut Document| {
        *added.entry(model).or_insert_with(|| {
            let primitives = meshes.models[model].iter().filter_map(|mesh| {
                let Material { name, kind, texture, .. } = &all[mesh.material];
                let mut look = Look::textured(mesh.material, blend_of(*kind, blend)?);
                look.is_fence = *kind == MaterialKind::Fence;
                missing.extend(texture.is_none().then(|| name.clone()));
                let material = materials.of(look, document);
                Some(primitive(mesh, material, level.is_lit(), document.frame))
            });
            let primitives = primitives.collect();
            document.add_mesh(name, primitives)
        })
    };
    let entities = level.entities();
    let (name, keys) = ("worldspawn".to_owned(), &entities.first().map_or(Vec::new(), keys_of));
    let mesh = mesh_of(0, Blend::Solid, &name, &mut document);
    document.add_node(Node { name, mesh, keys, ..Node::default() });
    for (number, entity) in entities.iter().enumerate().skip(1) {
        let text = |key| Some(public_value(key, entity.text(key)?)).filter(|it| !it.is_empty());
        let name = text("targetname")
            .unwrap_or_else(|| format!("{} {number}", text("classname").unwrap_or_default()));
        let drawn = entity.model().zip(level.blend_of(number));
        let mesh = drawn.and_then(|(model, blend)| mesh_of(model, blend, &name, &mut document));
        // The angle of a brush entity is the way that it moves.
        let angles = entity.angles().ok().filter(|_| entity.model().is_none()).unwrap_or_default();
        let origin = entity.origin().unwrap_or_default();
        document.add_node(Node { name, mesh, origin, angles, keys: &keys_of(entity) });
    }
    Ok(Exported { bytes: document.into_glb()?, missing_textures: missing.into_iter().collect() })
}

/// Another compiler may have left the author's folders in its values.
fn keys_of(entity: &Entity) -> Vec<(String, String)> {
    entity.pairs().iter().map(|(key, value)| (key.clone(), public_value(key, value))).collect()
}

/// How a kind of material is drawn on an entity that has a blend, if it is.
fn blend_of(kind: MaterialKind, entity: Blend) -> Option<Blend> {
    match kind {
        MaterialKind::Sky | MaterialKind::Tool => None,
        MaterialKind::Liquid if entity == Blend::Solid => Some(Blend::Translucent(LIQUID_OPACITY)),
        _ => Some(entity),
    }
}

fn primitive(mesh: &Mesh, material: usize, is_lit: bool, frame: Frame) -> Primitive {
    let widened = |vector: &[f32; 3]| Vec3::from(*vector).as_dvec3();
    Primitive {
        material,
        indices: mesh.indices.clone(),
        positions: mesh.positions.iter().map(|at| frame.point(widened(at))).collect(),
        normals: mesh.normals.iter().map(|normal| frame.normal(widened(normal))).collect(),
        texture_uvs: mesh.texture_uvs.clone(),
        lightmap_uvs: if is_lit { mesh.lightmap_uvs.clone() } else { Vec::new() },
        colours: Vec::new(),
    }
}
