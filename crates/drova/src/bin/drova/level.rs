//! Opening a level of any kind.

use std::fs::File;
use std::path::Path;

use drova::doom::Wad;
use drova::mesh::{Mesh, Model};
use drova::scene::Scene;
use drova::{polygons, quake};

use crate::console::Console;
use crate::failure::Failure;
use crate::files;

/// What a file is, going by its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Wad,
    Obj,
    Gltf,
    Compiled,
    Bsp,
}

impl Kind {
    /// Any other name is tried as a WAD, because editors hand those over under temporary names.
    pub fn of(path: &Path) -> Self {
        let known = [
            ("obj", Self::Obj),
            ("gltf", Self::Gltf),
            ("glb", Self::Gltf),
            ("drova", Self::Compiled),
            ("bsp", Self::Bsp),
        ];
        known
            .into_iter()
            .find(|(extension, _)| files::has_extension(path, extension))
            .map_or(Self::Wad, |(_, kind)| kind)
    }
}

pub fn open_wad(path: &Path) -> Result<Wad<File>, Failure> {
    let file = File::open(path).map_err(|cause| Failure::unreadable(path, &cause))?;
    Wad::open(file).map_err(|error| Failure::doom(path, &error))
}

/// Reads a compiled mesh, or compiles a source.
pub fn open_model(
    path: &Path,
    options: &polygons::Options,
    console: &mut Console,
) -> Result<Model, Failure> {
    let failed = |error| Failure::mesh(path, &error);
    let bytes = read(path)?;
    let resolver = |name: &str| files::read_beside(path, name);
    let mesh = match Kind::of(path) {
        Kind::Obj => Mesh::from_obj(&bytes, &resolver),
        Kind::Gltf => Mesh::from_gltf(&bytes, &resolver),
        _ => return Model::read(&bytes).map_err(failed),
    };
    let mesh = mesh.map_err(failed)?;
    drop(bytes);
    console.warn(path, mesh.warnings().iter().cloned());
    let model =
        console.with_progress(|progress| mesh.compile(options, progress)).map_err(failed)?;
    console.warn(path, model.lost_polygons());
    Ok(model)
}

pub fn open_scene(path: &Path, map: Option<&str>, console: &mut Console) -> Result<Scene, Failure> {
    match Kind::of(path) {
        Kind::Wad => {
            let wad = open_wad(path)?;
            let map = map.map_or_else(|| wad.map_at(0), |name| wad.map(name));
            map.and_then(|map| map.scene()).map_err(|error| Failure::doom(path, &error))
        }
        Kind::Bsp => Ok(open_bsp(path)?.1),
        _ => Ok(open_model(path, &polygons::Options::default(), console)?.into_scene()),
    }
}

pub fn open_bsp(path: &Path) -> Result<(quake::Level, Scene), Failure> {
    let failed = |error| Failure::quake(path, &error);
    let level = quake::Level::read(&read(path)?).map_err(failed)?;
    let scene = level.scene().map_err(failed)?;
    Ok((level, scene))
}

fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    std::fs::read(path).map_err(|cause| Failure::unreadable(path, &cause))
}
