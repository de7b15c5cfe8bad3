//! Opening a level of any kind.

use std::fs::File;
use std::path::Path;

use drova::doom::Wad;
use drova::mesh::{Mesh, Model};
use drova::polygons;
use drova::scene::Scene;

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
}

impl Kind {
    /// Any other name is tried as a WAD, because editors hand those over under temporary names.
    pub fn of(path: &Path) -> Self {
        let known = [
            ("obj", Self::Obj),
            ("gltf", Self::Gltf),
            ("glb", Self::Gltf),
            ("drova", Self::Compiled),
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
    let bytes = std::fs::read(path).map_err(|cause| Failure::unreadable(path, &cause))?;
    let resolver = |name: &str| files::read_beside(path, name);
    let mesh = match Kind::of(path) {
        Kind::Obj => Mesh::from_obj(&bytes, &resolver),
        Kind::Gltf => Mesh::from_gltf(&bytes, &resolver),
        Kind::Compiled | Kind::Wad => return Model::read(&bytes).map_err(failed),
    };
    let mesh = mesh.map_err(failed)?;
    drop(bytes);
    console.warn(path, mesh.warnings().iter().cloned());
    console.with_progress(|progress| mesh.compile(options, progress)).map_err(failed)
}

pub fn open_scene(path: &Path, map: Option<&str>, console: &mut Console) -> Result<Scene, Failure> {
    if Kind::of(path) != Kind::Wad {
        return Ok(open_model(path, &polygons::Options::default(), console)?.into_scene());
    }
    let wad = open_wad(path)?;
    let map = map.map_or_else(|| wad.map_at(0), |name| wad.map(name));
    map.and_then(|map| map.scene()).map_err(|error| Failure::doom(path, &error))
}
