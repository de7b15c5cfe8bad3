//! Finds the files that a source names.

use std::cell::LazyCell;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use drova::quake::Options;
use drova_quake::UsedTextures;

use super::Files;

/// Bytes. A smaller WAD is read whole, which is quicker than listing the textures of a map.
const LARGE_WAD: u64 = 32 << 20;

impl Files {
    /// Reads a WAD, an image or a prefab from one of `folders`, or else from beside the level.
    pub fn search(&self, folders: &[PathBuf], level: &Path, name: &str) -> io::Result<Vec<u8>> {
        self.read_resource(&self.find(folders, level, name)?)
    }

    /// Searches likewise, but of a large texture WAD it reads only what is `used`.
    pub fn resolver(
        &self,
        folders: &[PathBuf],
        level: &Path,
        used: impl FnOnce() -> UsedTextures,
    ) -> impl Fn(&str) -> io::Result<Vec<u8>> {
        let used = LazyCell::new(used);
        move |name| {
            let path = self.find(folders, level, name)?;
            if path.metadata()?.len() >= LARGE_WAD
                && let Some(wad) = used.read_from(File::open(&path)?)?
            {
                return self.note_resource(&path).map(|()| wad.to_bytes());
            }
            self.read_resource(&path)
        }
    }

    /// The resolver for a `.map` file with this text.
    pub fn map_resolver(
        &self,
        folders: &[PathBuf],
        map: &Path,
        text: &[u8],
        options: &Options,
    ) -> impl Fn(&str) -> io::Result<Vec<u8>> {
        let prefabs = move |name: &str| self.search(folders, map, name);
        self.resolver(folders, map, move || UsedTextures::of_source(text, &prefabs, options))
    }

    fn find(&self, folders: &[PathBuf], level: &Path, name: &str) -> io::Result<PathBuf> {
        let beside = level.with_file_name("");
        let mut found =
            folders.iter().chain([&beside]).flat_map(|folder| self.matches(folder, name));
        found.next().ok_or_else(not_found)
    }

    /// The files that a name may mean, best first. It may be spelt as on another system: with
    /// backslashes, in another letter case, or under a folder that only its author had.
    pub(super) fn matches(&self, folder: &Path, name: &str) -> impl Iterator<Item = PathBuf> {
        let bare = name.rsplit(['/', '\\']).next().unwrap_or(name);
        // The folder may itself be `textures`.
        let within = name
            .strip_prefix("textures/")
            .filter(|rest| *rest != bare && !rest.starts_with(['/', '\\']));
        let find = move |name: &str| {
            let found = as_written(folder, name);
            // One that is missing may yet be saved.
            self.watch(&found.clone().unwrap_or_else(|| folder.join(name.replace('\\', "/"))));
            found
        };
        // A device could go on for ever.
        [Some(name), within, Some(bare)]
            .into_iter()
            .flatten()
            .filter_map(find)
            .filter(|path| path.is_file())
    }
}

pub fn not_found() -> io::Error {
    io::Error::new(ErrorKind::NotFound, "there is no such file")
}

/// In any letter case.
pub fn as_written(folder: &Path, name: &str) -> Option<PathBuf> {
    Path::new(&name.replace('\\', "/")).iter().try_fold(folder.join("."), |folder, part| {
        Some(folder.join(part)).filter(|exact| exact.exists()).or_else(|| {
            let entries = folder.read_dir().ok()?.flatten();
            let alike = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(part));
            alike.map(|entry| entry.path()).min()
        })
    })
}
