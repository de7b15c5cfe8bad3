//! Finds the `.rad` files that list a Half-Life level's texture lights, as `hlrad` does.

use std::path::{Path, PathBuf};

use super::Files;
use super::search::not_found;
use crate::{Failure, Result};

impl Files {
    /// The names and bytes of the first `lights.rad`, of the level's own file and of one that was
    /// asked for. They may be beside the level, beside this program or in the working folder.
    pub fn rad_files(&self, level: &Path, asked: Option<&Path>) -> Result<Vec<(String, Vec<u8>)>> {
        let program = std::env::current_exe().unwrap_or_default();
        let folders = [level.with_file_name(""), program.with_file_name(""), PathBuf::new()];
        let find = |name: &Path, folders: &[PathBuf]| {
            let name = name.file_name()?.to_str()?;
            folders.iter().flat_map(|folder| self.matches(folder, name)).next()
        };
        let asked = asked.map(|name| {
            let names = [name.to_owned(), name.with_extension("rad")];
            let found = names.iter().find(|name| name.is_file()).cloned();
            let found = found.or_else(|| names.iter().find_map(|name| find(name, &folders)));
            found.ok_or_else(|| Failure::unreadable(name, &not_found()))
        });
        let usual = [
            find("lights.rad".as_ref(), &folders),
            find(&level.with_extension("rad"), &folders[..1]),
        ];
        let read = |path: PathBuf| {
            let bytes =
                self.read_resource(&path).map_err(|cause| Failure::unreadable(&path, &cause))?;
            Ok((
                path.strip_prefix(".")
                    .unwrap_or(&path)
                    .components()
                    .as_path()
                    .display()
                    .to_string(),
                bytes,
            ))
        };
        usual.into_iter().flatten().chain(asked.transpose()?).map(read).collect()
    }
}
