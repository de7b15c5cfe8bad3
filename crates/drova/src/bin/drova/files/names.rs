//! What a file's name says, and which file it stands for.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::failure::Failure;

/// The kinds of file that drova reads, or writes beside a level.
const KINDS: &str = "wad pk3 map rmf jmf qkm bsp obj mtl gltf glb stl ply bin drova png jpg jpeg svg \
    html lmp prt pts lin lit rad json wa_ ext csg err log";

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// A slip after `-o`, or a link there, must not cost anyone a file of another kind.
pub fn check_name(output: &Path, extension: &str) -> Result<(), Failure> {
    let target = real_path(output).unwrap_or_default();
    let is_named = |kind| has_extension(output, kind) || has_extension(&target, kind);
    match KINDS.split(' ').find(|&kind| kind != extension && is_named(kind)) {
        Some(kind) => Err(Failure::usage(format!(
            "the output is no .{kind} file; end its name in .{extension}"
        ))),
        None => Ok(()),
    }
}

/// Whether two names stand for one file.
pub fn is_same(first: &Path, second: &Path) -> bool {
    real_path(first).is_ok_and(|first| real_path(second).is_ok_and(|second| first == second))
}

/// The path with every link followed, even one to a file that does not exist yet.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    match path.canonicalize() {
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            let folder = path.with_file_name(".").canonicalize()?;
            // A loop of links is another kind of failure, so this ends.
            match path.read_link() {
                Ok(target) => real_path(&folder.join(target)),
                Err(_) => Ok(folder.join(path.file_name().ok_or(cause)?)),
            }
        }
        found => found,
    }
}
