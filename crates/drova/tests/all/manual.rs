//! The manual is true of the program.

use std::path::{Path, PathBuf};

use crate::explain::corridor;
use crate::program::Folder;

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages
        .chain([root.join("README.md")])
        .map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
}

/// A folder with each of the files that the manual's commands read.
fn examples() -> Folder {
    let folder = Folder::with("e1m1.map", corridor(true));
    folder.write("model.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    let mut wad = crate::doom::Sketch::room(256).wad();
    folder.write("in.wad", wad.bytes());
    folder.write("mymap.wad", wad.bytes());
    wad.0[0].0 = "MAP07".into();
    folder.write("doom2.wad", wad.bytes());
    for source in ["e1m1.map", "e1m1.map -o other.bsp", "model.obj", "in.wad -o out.wad"] {
        folder.drova(&format!("build {source}")).succeeds();
    }
    folder
}

#[test]
fn each_command_that_it_shows_succeeds() {
    let mut count = 0;
    for (_, text) in pages() {
        let blocks = text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
        let lines = blocks.flat_map(str::lines).filter_map(|line| line.strip_prefix("drova "));
        // The window has tests of its own.
        for line in lines.filter(|line| !line.starts_with("view")) {
            examples().drova(line.split(['#', '>']).next().unwrap()).succeeds();
            count += 1;
        }
    }
    assert!(count > 20, "{count}");
}

#[test]
fn each_link_leads_to_a_file_and_a_heading_that_are_there() {
    for (path, text) in pages() {
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{path:?}: {link}");
            let is_it = |line: &str| {
                let words = line.trim_start_matches(['#', ' ']).replace(['`', '.', '\'', ','], "");
                line.starts_with('#') && words.to_lowercase().replace(' ', "-") == heading
            };
            let is_found = || std::fs::read_to_string(&target).unwrap().lines().any(is_it);
            assert!(heading.is_empty() || is_found(), "{path:?}: {link}");
        }
    }
}
