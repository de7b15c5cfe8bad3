//! Opening a level of any kind.

use std::fs::File;
use std::path::{Path, PathBuf};

use drova::doom::Wad;
use drova::mesh::{Mesh, Model};
use drova::scene::Scene;
use drova::{Diagnostic, doom, polygons, quake};

use crate::args;
use crate::args::Target;
use crate::failure::Failure;
use crate::files::{self, Files};
use crate::run::Run;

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

    /// The kind that this one is compiled to.
    pub fn built(self) -> Self {
        match self {
            Self::Wad => Self::Wad,
            Self::Map | Self::Bsp => Self::Bsp,
            Self::Obj | Self::Gltf | Self::Compiled => Self::Compiled,
        }
    }
}

/// The front end for a level, with the target that was asked of it.
#[derive(Clone, Copy)]
pub enum FrontEnd {
    Doom(Option<doom::Target>),
    Quake(Option<quake::Format>),
    Mesh,
}

impl FrontEnd {
    pub fn of(kind: Kind, target: Option<Target>) -> Result<Self, Failure> {
        let other = match (kind.built(), target) {
            (Kind::Wad, None) => return Ok(Self::Doom(None)),
            (Kind::Wad, Some(Target::Doom(target))) => return Ok(Self::Doom(Some(target))),
            (Kind::Bsp, None) => return Ok(Self::Quake(None)),
            (Kind::Bsp, Some(Target::Quake(format))) => return Ok(Self::Quake(Some(format))),
            (_, None) => return Ok(Self::Mesh),
            (_, Some(Target::Doom(_))) => "a WAD",
            (_, Some(Target::Quake(_))) => "a .map or .bsp file",
        };
        Err(Failure::usage(format!(
            "that --target is for {other}, and this is another kind of level"
        )))
    }
}

/// How far a `.map` file is compiled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Without visible sets.
    Quick,
    Whole,
}

pub fn open_wad(path: &Path, files: &Files) -> Result<Wad<File>, Failure> {
    Wad::open(files.open(path)?).map_err(|error| Failure::doom(path, &error))
}

/// Reads a compiled mesh, or compiles a source.
pub fn open_model(
    path: &Path,
    texture_folders: &[PathBuf],
    options: &polygons::Options,
    run: &mut Run,
) -> Result<Model, Failure> {
    let failed = |error| Failure::mesh(path, &error);
    let bytes = run.files.read(path)?;
    if !matches!(Kind::of(path), Kind::Obj | Kind::Gltf) {
        return Model::read(&bytes).map_err(failed);
    }
    let mesh = read_mesh(path, &bytes, texture_folders, &run.files)?;
    drop(bytes);
    run.console.warn(path, mesh.warnings().iter().cloned());
    let model =
        run.console.with_progress(|progress| mesh.compile(options, progress)).map_err(failed)?;
    run.console.warn(path, model.lost_polygons());
    Ok(model)
}

pub fn read_mesh(
    path: &Path,
    bytes: &[u8],
    texture_folders: &[PathBuf],
    files: &Files,
) -> Result<Mesh, Failure> {
    let read = if Kind::of(path) == Kind::Gltf { Mesh::from_gltf } else { Mesh::from_obj };
    let mesh = files.confined(texture_folders, path, |resolver| read(bytes, resolver))?;
    mesh.map_err(|error| Failure::mesh(path, &error))
}

pub fn open_scene(
    path: &Path,
    looks: &args::Looks,
    stage: Stage,
    run: &mut Run,
) -> Result<Scene, Failure> {
    match Kind::of(path) {
        Kind::Wad => doom_scene(path, &fresh_map(path, looks, run)?, looks, run),
        Kind::Map | Kind::Bsp => {
            quake_scene(path, &open_bsp(path, looks, None, stage, run)?.0, looks, run)
        }
        _ => {
            let scene = open_model(path, &looks.texture_path, &polygons::Options::default(), run)?
                .into_scene();
            // Reading a source has warned of them.
            if matches!(Kind::of(path), Kind::Obj | Kind::Gltf) {
                return Ok(scene);
            }
            Ok(warn_of_stand_ins(path, scene, "put them beside its source", run))
        }
    }
}

pub fn chosen_map(path: &Path, wad: &Wad<File>, looks: &args::Looks) -> Result<doom::Map, Failure> {
    let map = looks.map.as_ref().map_or_else(|| wad.map_at(0), |name| wad.map(name));
    map.map_err(|error| Failure::doom(path, &error))
}

/// A map whose tree fits its lines.
pub fn fresh_map(path: &Path, looks: &args::Looks, run: &mut Run) -> Result<doom::Map, Failure> {
    let map = chosen_map(path, &open_wad(path, &run.files)?, looks)?;
    let Some(warning) = stale_nodes(&map, "it is drawn with new ones") else { return Ok(map) };
    run.console.warn(path, [warning]);
    map.rebuilt().map_err(|error| Failure::doom(path, &error))
}

pub fn stale_nodes(map: &doom::Map, outcome: &str) -> Option<Diagnostic> {
    let message = format!("{}: its nodes do not fit its lines; {outcome}", map.name());
    map.is_stale().then(|| Diagnostic::warning("stale-nodes", message))
}

pub fn doom_scene(
    path: &Path,
    map: &doom::Map,
    looks: &args::Looks,
    run: &mut Run,
) -> Result<Scene, Failure> {
    let open = |path: &Path| {
        let bytes = read_resource(path, &run.files)?;
        drova_doom::check_resource(&bytes).map_err(|error| Failure::doom(path, &error))?;
        Ok(bytes)
    };
    let names = looks.iwad.iter().chain(&looks.resource).map(PathBuf::as_path).chain([path]);
    let wads = names.map(open).collect::<Result<Vec<_>, Failure>>()?;
    let scene = map.scene(&wads.iter().map(Vec::as_slice).collect::<Vec<_>>());
    Ok(warn_of_stand_ins(
        path,
        scene.map_err(|error| Failure::doom(path, &error))?,
        "try --iwad or --resource",
        run,
    ))
}

pub fn quake_scene(
    path: &Path,
    level: &quake::Level,
    looks: &args::Looks,
    run: &mut Run,
) -> Result<Scene, Failure> {
    let resolver = |name: &str| run.files.search(&looks.wad_path, path, name);
    let mut assets = quake::Assets::default();
    assets.resolver = &resolver;
    if let Some(palette) = &looks.palette {
        let fault = || {
            Failure::about(
                palette,
                Diagnostic::error("unreadable", "a palette is 768 bytes long"),
                false,
            )
        };
        assets.palette = read_resource(palette, &run.files)?.try_into().map_err(|_| fault())?;
    }
    let scene = level.scene(&assets).map_err(|error| Failure::quake(path, &error))?;
    // The compiler has named them already.
    Ok(if Kind::of(path) == Kind::Map {
        scene
    } else {
        warn_of_stand_ins(path, scene, "try --wad-path", run)
    })
}

fn warn_of_stand_ins(path: &Path, scene: Scene, remedy: &str, run: &mut Run) -> Scene {
    if !scene.missing_textures.is_empty() {
        let names = scene.missing_textures.join(" ");
        let message =
            format!("these textures are missing or damaged, and get stand-ins; {remedy}: {names}");
        run.console.warn(path, [Diagnostic::warning("missing-texture", message)]);
    }
    scene
}

pub fn compile_map(
    path: &Path,
    wad_folders: &[PathBuf],
    options: &quake::Options,
    run: &mut Run,
) -> Result<quake::Compiled, Failure> {
    let bytes = run.files.read(path)?;
    let resolver = |name: &str| run.files.search(wad_folders, path, name);
    let compiled =
        run.console.with_progress(|progress| quake::compile(&bytes, &resolver, options, progress));
    let mut compiled = compiled.map_err(|error| Failure::quake(path, &error))?;
    run.console.warn(path, compiled.warnings.drain(..));
    Ok(compiled)
}

/// Reads a compiled level, or compiles a source.
pub fn open_bsp(
    path: &Path,
    looks: &args::Looks,
    target: Option<quake::Format>,
    stage: Stage,
    run: &mut Run,
) -> Result<(quake::Level, Option<Box<quake::Leak>>), Failure> {
    if Kind::of(path) != Kind::Map {
        return Ok((read_bsp(path, &run.files.read(path)?)?, None));
    }
    let compiled = compile_to_show(path, looks, target, stage, run)?;
    Ok((compiled.level, compiled.portals.err()))
}

/// Compiles a map whether it leaks or not.
pub fn compile_to_show(
    path: &Path,
    looks: &args::Looks,
    target: Option<quake::Format>,
    stage: Stage,
    run: &mut Run,
) -> Result<quake::Compiled, Failure> {
    let mut options = quake::Options::default();
    options.vis = options.vis.filter(|_| stage == Stage::Whole);
    // A level that is too big for its target can still be shown, with the limits that it breaks.
    (options.target, options.may_widen, options.omit_layers) =
        (target, true, looks.layers.omit_layers);
    let compiled = compile_map(path, &looks.wad_path, &options, run)?;
    let leak = compiled.portals.as_ref().err();
    run.console.warn(path, leak.map(|leak| Diagnostic::from(&**leak).into_warning()));
    Ok(compiled)
}

pub fn read_bsp(path: &Path, bytes: &[u8]) -> Result<quake::Level, Failure> {
    quake::Level::read(bytes).map_err(|error| Failure::quake(path, &error))
}

/// What a level is called, going by its file.
pub fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

fn read_resource(path: &Path, files: &Files) -> Result<Vec<u8>, Failure> {
    files.read_resource(path).map_err(|cause| Failure::unreadable(path, &cause))
}
