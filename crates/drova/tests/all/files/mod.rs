//! What a run may read and write, and what it leaves when something goes wrong.

#[cfg(unix)]
mod concurrent;
mod inputs;
#[cfg(unix)]
mod interrupted;
mod outputs;
#[cfg(unix)]
mod watching;

use std::collections::BTreeMap;

use crate::mesh::textures::quarters;
use crate::program::Folder;

type Files = BTreeMap<String, Vec<u8>>;

fn files(folder: &Folder) -> Files {
    let entries = folder.path("").read_dir().unwrap().map(Result::unwrap);
    let names = entries.filter(|entry| entry.path().is_file());
    let names = names.map(|entry| entry.file_name().into_string().unwrap());
    names.map(|name| (name.clone(), folder.read(&name))).collect()
}

/// `model/a.obj`, whose material names `image`; and `art/skin.png`.
fn textured_mesh(image: &str) -> Folder {
    let folder = Folder::new();
    ["model", "art"].iter().for_each(|name| std::fs::create_dir(folder.path(name)).unwrap());
    let triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";
    folder.write("model/a.obj", format!("mtllib a.mtl\nusemtl a\n{triangle}"));
    folder.write("model/a.mtl", format!("newmtl a\nmap_Kd {image}\n"));
    folder.write("art/skin.png", quarters(255));
    folder
}
