//! The files that a mesh names. Meshes are downloaded, and what they name is embedded, so they are
//! read only from the mesh's folder, the working folder and the texture path.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use drova::Diagnostic;
use drova::mesh::Resolver;
use drova_report::Code;

use super::search::{as_written, not_found};
use super::{Files, Input, has_extension};
use crate::failure::Failure;

struct MeshFiles<'a> {
    files: &'a Files,
    folders: Vec<PathBuf>,
    roots: Vec<PathBuf>,
    /// The name that each file stands for, if it was found only by leaving out that name's folders.
    moved: RefCell<HashMap<PathBuf, String>>,
    /// The first name that led only outside the roots.
    outside: OnceCell<String>,
}

impl Files {
    /// Gives `read` a resolver for the files of a mesh, whose own file holds `bytes`.
    pub fn confined<T>(
        &self,
        folders: &[PathBuf],
        mesh: &Path,
        bytes: &[u8],
        read: impl FnOnce(Resolver<'_>) -> T,
    ) -> Result<T, Failure> {
        let folders = [&[mesh.with_file_name(".")], folders].concat();
        let roots =
            folders.iter().chain([&".".into()]).flat_map(|own| own.canonicalize()).collect();
        let own = MeshFiles {
            files: self,
            folders,
            roots,
            moved: <_>::default(),
            outside: <_>::default(),
        };
        if has_extension(mesh, "gltf") {
            own.protect_images(bytes);
        }
        let result = read(&|name| own.read(name));
        let Some(name) = own.outside.get() else { return Ok(result) };
        let message = format!(
            "it names `{name}`, which is outside its own folder and the working folder; \
             to use that file, give its folder with --texture-path"
        );
        Err(Failure::about(mesh, Diagnostic::error(Code::OutsideFile, message), false))
    }
}

impl MeshFiles<'_> {
    fn find(&self, name: &str) -> Vec<PathBuf> {
        let found = self.folders.iter().flat_map(|folder| self.files.matches(folder, name));
        found.flat_map(|path| path.canonicalize()).collect()
    }

    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let found = self.find(name);
        let is_inside = |path: &&PathBuf| self.roots.iter().any(|root| path.starts_with(root));
        let Some(path) = found.iter().find(is_inside) else {
            found.first().inspect(|_| _ = self.outside.set(name.into()));
            return Err(not_found());
        };
        // Two images of one name, from two folders that are gone, are not the same image.
        if self.folders.iter().all(|folder| as_written(folder, name).is_none()) {
            let mut moved = self.moved.borrow_mut();
            if !moved.entry(path.clone()).or_insert(name.into()).eq_ignore_ascii_case(name) {
                return Err(not_found());
            }
        }
        let bytes = self.files.read_resource(path)?;
        if has_extension(path, "mtl") {
            self.protect_images(&bytes);
        }
        Ok(bytes)
    }

    /// A picture must not replace an image of the mesh even if that is not drawn, as a bump map is not.
    fn protect_images(&self, text: &[u8]) {
        let text = String::from_utf8_lossy(text);
        let values = text.split(['\n', '"']).map(str::trim);
        // Options may come before the name, which may itself hold spaces.
        for value in values.filter(|own| own.len() < 1024 && has_extension(own.as_ref(), "png")) {
            let starts = value.match_indices([' ', '\t']).map(|(at, _)| at + 1).chain([0]);
            let images = starts.flat_map(|start| self.find(&value[start..]));
            self.files.state().inputs.extend(images.map(|image| (image, Input::Resource)));
        }
    }
}
