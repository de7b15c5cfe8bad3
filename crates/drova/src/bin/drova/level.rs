//! Opening a level of any kind.

use std::fs::File;
use std::path::{Path, PathBuf};

use drova::doom::Wad;
use drova::mesh::{Mesh, Model};
use drova::scene::Scene;
use drova::{Diagnostic, polygons, quake};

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
    Map,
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
            ("map", Self::Map),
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
        Kind::Map | Kind::Bsp => Ok(open_bsp(path, console)?.1),
        _ => Ok(open_model(path, &polygons::Options::default(), console)?.into_scene()),
    }
}

pub fn compile_map(
    path: &Path,
    wad_folders: &[PathBuf],
    options: &quake::Options,
    console: &mut Console,
) -> Result<quake::Compiled, Failure> {
    let bytes = read(path)?;
    let resolver = |name: &str| {
        let mut found =
            wad_folders.iter().map(|folder| files::read_beside(&folder.join("any"), name));
        found.find(Result::is_ok).unwrap_or_else(|| files::read_beside(path, name))
    };
    let compiled =
        console.with_progress(|progress| quake::compile(&bytes, &resolver, options, progress));
    let mut compiled = compiled.map_err(|error| Failure::quake(path, &error))?;
    console.warn(path, compiled.warnings.drain(..));
    Ok(compiled)
}

/// Reads a compiled level, or compiles a source whether it leaks or not.
pub fn open_bsp(path: &Path, console: &mut Console) -> Result<(quake::Level, Scene), Failure> {
    let failed = |error| Failure::quake(path, &error);
    let level = match Kind::of(path) {
        Kind::Map => {
            let compiled = compile_map(path, &[], &Default::default(), console)?;
            console.warn(
                path,
                compiled.portals.err().map(|leak| Diagnostic::from(&*leak).into_warning()),
            );
            compiled.level
        }
        _ => quake::Level::read(&read(path)?).map_err(failed)?,
    };
    let scene = level.scene().map_err(failed)?;
    Ok((level, scene))
}

pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    std::fs::read(path).map_err(|cause| Failure::unreadable(path, &cause))
}
