//! A folder of Doom textures, which is laid out as a PK3 is.

use std::path::Path;
use std::{fs, io};

use super::Files;

/// Folders that are nested deeper than this are taken for a loop of links.
const MAX_DEPTH: usize = 16;

impl Files {
    /// The bytes of a WAD or a PK3, or those of a PK3 with the pictures of a folder.
    pub fn read_doom_resource(&self, path: &Path) -> io::Result<Vec<u8>> {
        if !path.is_dir() {
            return self.read_resource(path);
        }
        let (mut found, mut size, mut pending) = (Vec::new(), 0, vec![String::new()]);
        while let Some(folder) = pending.pop() {
            for entry in fs::read_dir(path.join(&folder))? {
                let entry = entry?;
                let (name, real) =
                    (folder.clone() + &entry.file_name().to_string_lossy(), entry.path());
                if real.is_dir() {
                    let is_wanted = drova_doom::is_resource(&format!("{name}/any"));
                    pending.extend(
                        (is_wanted && name.split('/').count() < MAX_DEPTH).then(|| name + "/"),
                    );
                } else if real.is_file() && drova_doom::is_resource(&name) {
                    size += fs::metadata(&real)?.len();
                    found.push((name, real));
                }
            }
            if size > i32::MAX as u64 || found.len() + pending.len() >= u16::MAX.into() {
                return Err(io::Error::other("a folder may have up to 65,534 pictures and 2 GiB"));
            }
        }
        found.sort();
        let files = found.into_iter().map(|(name, real)| Ok((name, self.read_resource(&real)?)));
        drova_doom::pack_resources(&files.collect::<io::Result<Vec<_>>>()?)
            .map_err(io::Error::other)
    }
}
