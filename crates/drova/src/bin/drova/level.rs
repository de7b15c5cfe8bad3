//! Opening a level of any kind.

use std::fs::File;
use std::path::{Path, PathBuf};

use drova::doom::Wad;
use drova::mesh::{Mesh, Model};
use drova::quake::{self, Assets, Compiled, Format, Leak, Level, LightOptions, Options};
use drova::scene::Scene;
use drova::{Diagnostic, Search, doom, polygons};
use drova_quake::{Cache, UsedTextures};
use drova_report::Code;

use crate::args::{self, Target};
use crate::{Failure, Files, Result, Run, files};

/// What a file is, going by its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Wad,
    Mesh(MeshFormat),
    Compiled,
    Map,
    Bsp,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MeshFormat {
    Obj,
    Gltf,
    Stl,
    Ply,
}

/// The extension of each kind of level.
const EXTENSIONS: &[(&str, Kind)] = &[
    ("wad", Kind::Wad),
    ("pk3", Kind::Wad),
    ("map", Kind::Map),
    ("bsp", Kind::Bsp),
    ("obj", Kind::Mesh(MeshFormat::Obj)),
    ("gltf", Kind::Mesh(MeshFormat::Gltf)),
    ("glb", Kind::Mesh(MeshFormat::Gltf)),
    ("stl", Kind::Mesh(MeshFormat::Stl)),
    ("ply", Kind::Mesh(MeshFormat::Ply)),
    ("drova", Kind::Compiled),
];

/// The files in which editors keep a map before they export it.
const EDITOR_FILES: [(&str, &str); 3] = [("rmf", "Hammer"), ("jmf", "J.A.C.K."), ("qkm", "QuArK")];

fn editor_of(path: &Path) -> Option<&'static str> {
    let file = EDITOR_FILES.iter().find(|(extension, _)| files::has_extension(path, extension));
    file.map(|&(_, editor)| editor)
}

impl Kind {
    /// Any other name is tried as a WAD, because editors pass those under temporary names.
    pub fn of(path: &Path) -> Self {
        Self::named(path).unwrap_or(if editor_of(path).is_some() { Self::Map } else { Self::Wad })
    }

    pub fn named(path: &Path) -> Option<Self> {
        EXTENSIONS.iter().find(|own| files::has_extension(path, own.0)).map(|own| own.1)
    }

    /// The kind that this one is compiled to.
    pub fn built(self) -> Self {
        match self {
            Self::Wad => Self::Wad,
            Self::Map | Self::Bsp => Self::Bsp,
            Self::Mesh(_) | Self::Compiled => Self::Compiled,
        }
    }
}

/// The front end for a level, with the target that was asked of it.
#[derive(Clone, Copy)]
pub enum FrontEnd {
    Doom(Option<doom::Target>),
    Quake(Option<Format>),
    Mesh,
}

impl FrontEnd {
    pub fn of(kind: Kind, target: Option<Target>) -> Result<Self> {
        let other = match (kind.built(), target) {
            (Kind::Wad, None) => return Ok(Self::Doom(None)),
            (Kind::Wad, Some(Target::Doom(target))) => return Ok(Self::Doom(Some(target))),
            (Kind::Bsp, None) => return Ok(Self::Quake(None)),
            (Kind::Bsp, Some(Target::Quake(format))) => return Ok(Self::Quake(Some(format))),
            (_, None) => return Ok(Self::Mesh),
            (_, Some(Target::Doom(_))) => "a WAD",
            (_, Some(Target::Quake(_))) => "a .map or .bsp file",
        };
        let message = format!("that --target is for {other}, and this is another kind of level");
        Err(Failure::usage(message))
    }
}

pub fn open_wad(path: &Path, files: &Files) -> Result<Wad<File>> {
    Wad::open(files.open(path)?).map_err(|error| wad_failure(path, &error))
}

/// A file that was only tried as a WAD, and is none, is of no kind that we know. Nor is a ZIP file
/// with no map, such as a 3MF.
pub fn wad_failure(path: &Path, error: &doom::Error) -> Failure {
    let is_other = matches!(error, doom::Error::Wad(doom::WadError::NotAWad) | doom::Error::NoMaps);
    if Kind::named(path).is_some() || !is_other {
        return Failure::doom(path, error);
    }
    let kinds: Vec<_> = EXTENSIONS.iter().map(|(extension, _)| format!(".{extension}")).collect();
    let message =
        format!("this is not a kind of file that drova reads; it reads {}", kinds.join(", "));
    Failure::bad_input(path, Code::Unreadable, message)
}

/// Reads a compiled mesh, or compiles a source.
pub fn open_model(path: &Path, dirs: &[PathBuf], search: Search, run: &mut Run) -> Result<Model> {
    let failed = |error| Failure::mesh(path, &error);
    let bytes = run.files.read(path)?;
    if !matches!(Kind::of(path), Kind::Mesh(_)) {
        return Model::read(&bytes).map_err(failed);
    }
    let mesh = read_mesh(path, &bytes, dirs, &run.files)?;
    drop(bytes);
    run.console.warn(path, mesh.warnings().iter().cloned());
    let mut options = polygons::Options::default();
    options.search = search;
    let model =
        run.console.with_progress(|progress| mesh.compile(&options, progress)).map_err(failed)?;
    run.console.warn(path, model.lost_polygons());
    Ok(model)
}

pub fn read_mesh(path: &Path, bytes: &[u8], folders: &[PathBuf], files: &Files) -> Result<Mesh> {
    let mesh = files.confined(folders, path, bytes, |resolver| match Kind::of(path) {
        Kind::Mesh(MeshFormat::Gltf) => Mesh::from_gltf(bytes, resolver),
        Kind::Mesh(MeshFormat::Stl) => Mesh::from_stl(bytes),
        Kind::Mesh(MeshFormat::Ply) => Mesh::from_ply(bytes, resolver),
        _ => Mesh::from_obj(bytes, resolver),
    })?;
    mesh.map_err(|error| Failure::mesh(path, &error))
}

pub fn stale_nodes(map: &doom::Map, outcome: &str) -> Option<Diagnostic> {
    let message = format!("{}: its nodes do not fit its lines; {outcome}", map.name());
    map.is_stale().then(|| Diagnostic::warning(Code::StaleNodes, message))
}

/// Reads a `.map` file, whose entities and brushes the diagnostics that follow will name.
pub fn read_map(path: &Path, run: &mut Run) -> Result<Vec<u8>> {
    // Other compilers' command lines add `.map` to any name.
    let given = if path.exists() || editor_of(path).is_some() {
        path.into()
    } else {
        path.with_extension("")
    };
    if let Some(editor) = editor_of(&given) {
        let message =
            format!("this is {editor}'s own kind of file; export it as a .map, and give that");
        return Err(Failure::bad_input(&given, Code::Unreadable, message));
    }
    let bytes = run.files.read(path)?;
    run.console.map = Some((path.display().to_string(), bytes.clone()));
    Ok(bytes)
}

pub fn compile(
    map: &Path,
    text: &[u8],
    dirs: &[PathBuf],
    options: &Options,
    run: &mut Run,
) -> Result<Compiled> {
    let options = &mut options.clone();
    if let Some(light) = &mut options.light {
        light.rad_files = run.files.rad_files(map, None)?;
    }
    let options = &*options;
    let resolver = run.files.map_resolver(dirs, map, text, options);
    let compiled =
        run.console.with_progress(|progress| quake::compile(text, &resolver, options, progress));
    let mut compiled = compiled.map_err(|error| Failure::quake(map, &error))?;
    run.console.warn(map, compiled.warnings.drain(..));
    Ok(compiled)
}

pub fn read_bsp(path: &Path, bytes: &[u8]) -> Result<Level> {
    Level::read(bytes).map_err(|error| Failure::quake(path, &error))
}

/// Gives a level the colours of the `.lit` file beside it, if there is one.
pub fn add_colours(level: &mut Level, path: &Path, run: &mut Run) -> Result {
    let path = path.with_extension("lit");
    let fault = run.files.read_if_there(&path)?.and_then(|file| level.read_lit(&file).err());
    run.console.warn(&path, fault.map(|it| Diagnostic::from(&it).into_warning()));
    Ok(())
}

/// What a level is called, going by its file.
pub fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// Loads a level to show it. A source is compiled in memory, and a map gets its PVS if `vis` is set.
pub struct Loader<'a> {
    path: &'a Path,
    args: &'a args::Loading,
    run: &'a mut Run,
    /// How a map is lit, if it is.
    pub light: Option<LightOptions>,
    /// What the last compile of a map has left.
    pub cache: Option<Cache>,
}

impl<'a> Loader<'a> {
    pub fn new(path: &'a Path, args: &'a args::Loading, run: &'a mut Run) -> Self {
        Self { path, args, run, light: None, cache: None }
    }

    pub fn scene(&mut self, vis: bool) -> Result<Scene> {
        let kind = Kind::of(self.path);
        match kind.built() {
            Kind::Wad => self.map_with_valid_nodes().and_then(|map| self.doom_scene(&map)),
            Kind::Bsp => self.bsp(None, vis).and_then(|(level, _)| self.quake_scene(&level)),
            _ => {
                let model =
                    open_model(self.path, &self.args.texture_path, Search::default(), self.run)?;
                // Reading a source has warned of them.
                if kind == Kind::Compiled {
                    self.warn_of_missing_textures(
                        &model.scene().missing_textures,
                        "put them beside its source",
                    );
                }
                Ok(model.into_scene())
            }
        }
    }

    pub fn chosen_map(&self, wad: &Wad<File>) -> Result<doom::Map> {
        let map = self.args.map.as_ref().map_or_else(|| wad.map_at(0), |name| wad.map(name));
        let map = map.map_err(|error| Failure::doom(self.path, &error))?;
        Ok(if self.args.moved { map.moved() } else { map })
    }

    /// The chosen map, with new nodes if its own do not fit its lines.
    pub fn map_with_valid_nodes(&mut self) -> Result<doom::Map> {
        let map = self.chosen_map(&open_wad(self.path, &self.run.files)?)?;
        let Some(warning) = stale_nodes(&map, "it is drawn with new ones") else { return Ok(map) };
        self.run.console.warn(self.path, [warning]);
        map.rebuilt().map_err(|error| Failure::doom(self.path, &error))
    }

    pub fn doom_scene(&mut self, map: &doom::Map) -> Result<Scene> {
        let open = |path: &Path| {
            let bytes = self.run.files.read_doom_resource(path);
            let bytes = bytes.map_err(|cause| Failure::unreadable(path, &cause))?;
            drova_doom::check_resource(&bytes).map_err(|error| Failure::doom(path, &error))?;
            Ok(bytes)
        };
        let resources = self.args.iwad.iter().chain(&self.args.resource).map(PathBuf::as_path);
        let wads = resources.chain([self.path]).map(open).collect::<Result<Vec<_>>>()?;
        let scene = map.scene(&wads.iter().map(Vec::as_slice).collect::<Vec<_>>());
        let scene = scene.map_err(|error| Failure::doom(self.path, &error))?;
        self.warn_of_missing_textures(&scene.missing_textures, "try --iwad or --resource");
        Ok(scene)
    }

    /// Reads a compiled level, or compiles a map, which may leak.
    pub fn bsp(&mut self, target: Option<Format>, vis: bool) -> Result<(Level, Option<Box<Leak>>)> {
        if Kind::of(self.path) != Kind::Map {
            let mut level = read_bsp(self.path, &self.run.files.read(self.path)?)?;
            add_colours(&mut level, self.path, self.run)?;
            return Ok((level, None));
        }
        self.compile(target, vis).map(|compiled| (compiled.level, compiled.portals.err()))
    }

    /// Compiles a map whether it leaks or not.
    pub fn compile(&mut self, target: Option<Format>, vis: bool) -> Result<Compiled> {
        let mut options = Options::default();
        options.vis = options.vis.filter(|_| vis);
        (options.target, options.omit_layers) = (target, self.args.layers.omit_layers);
        // A level that is too big for its target can still be shown, with the limits that it breaks.
        options.may_widen = true;
        (options.light, options.cache) = (self.light.clone(), self.cache.clone());
        options.loose_images = !self.args.texture_path.is_empty();
        let text = read_map(self.path, self.run)?;
        let compiled = compile(self.path, &text, &self.args.folders(), &options, self.run)?;
        let leak = compiled.portals.as_ref().err();
        self.run.console.warn(self.path, leak.map(|leak| Diagnostic::from(&**leak).into_warning()));
        Ok(compiled)
    }

    /// Does something with the textures and the palette of a level.
    pub fn with_assets<T>(&self, level: &Level, work: impl FnOnce(&Assets<'_>) -> T) -> Result<T> {
        let folders = self.args.folders();
        let resolver =
            self.run.files.resolver(&folders, self.path, || UsedTextures::of_level(level));
        let mut assets = Assets::default();
        (assets.resolver, assets.loose_images) = (&resolver, !self.args.texture_path.is_empty());
        if let Some(path) = &self.args.palette {
            let fault =
                |_| Failure::bad_input(path, Code::Unreadable, "a palette is 768 bytes long");
            assets.palette = self.read_resource(path)?.try_into().map_err(fault)?;
        }
        Ok(work(&assets))
    }

    pub fn quake_scene(&mut self, level: &Level) -> Result<Scene> {
        let scene = self.with_assets(level, |assets| level.scene(assets))?;
        let scene = scene.map_err(|error| Failure::quake(self.path, &error))?;
        self.warn_of_missing_textures(&scene.missing_textures, "try --wad-path");
        Ok(scene)
    }

    pub fn warn_of_missing_textures(&mut self, names: &[String], remedy: &str) {
        // The compiler has named those of a map already.
        if !names.is_empty() && Kind::of(self.path) != Kind::Map {
            let names = names.join(" ");
            let message = format!(
                "these textures are missing or damaged, and get placeholders; {remedy}: {names}"
            );
            self.run.console.warn(self.path, [Diagnostic::warning(Code::MissingTexture, message)]);
        }
    }

    fn read_resource(&self, path: &Path) -> Result<Vec<u8>> {
        self.run.files.read_resource(path).map_err(|cause| Failure::unreadable(path, &cause))
    }
}
