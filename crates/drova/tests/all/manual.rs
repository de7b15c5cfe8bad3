//! The manual is true of the program.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::explain::corridor;
use crate::program::Folder;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let root = root();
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

/// The text of each file under a folder of `crates`.
fn sources(folder: &str) -> Vec<String> {
    let (mut pending, mut texts) = (vec![root().join("crates").join(folder)], Vec::new());
    while let Some(path) = pending.pop() {
        match path.read_dir() {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => texts.push(std::fs::read_to_string(path).unwrap()),
        }
    }
    texts
}

/// The string literals in some source text that are spelt as codes are.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_code = |word: &&str| {
        word.starts_with(|letter: char| letter.is_ascii_lowercase())
            && word.chars().all(|letter| matches!(letter, 'a'..='z' | '0'..='9' | '-'))
    };
    text.split('"').skip(1).filter(is_code)
}

/// The codes that are handed to whatever makes a diagnostic, or are chosen for it.
fn codes_in(text: &str) -> Vec<&str> {
    let statements = |start| text.split(start).skip(1).map(|rest| rest.split(';').next().unwrap());
    let calls = ["::warning(", "::error(", ".warn(", " fault(", "(fault(", " about(", "(about("]
        .into_iter();
    let handed = calls.flat_map(statements).filter_map(|call| words(call).next());
    handed.chain(statements("let code = ").flat_map(words)).collect()
}

#[test]
fn each_diagnostic_code_is_listed_with_a_remedy() {
    let page = std::fs::read_to_string(root().join("docs/diagnostics.md")).unwrap();
    let mut listed = BTreeSet::new();
    for row in page.lines().filter(|line| line.starts_with("| `")) {
        let cells: Vec<_> = row.split_terminator('|').skip(1).map(str::trim).collect();
        assert!(cells.len() == 3 && !cells.contains(&""), "{row}");
        listed.extend(cells[0].split('`').skip(1).step_by(2));
    }

    let front_ends = ["doom/src", "mesh/src", "quake/src"].map(sources).concat();
    let program = sources("drova/src");
    let mut used: BTreeSet<_> =
        front_ends.iter().chain(&program).flat_map(|text| codes_in(text)).collect();
    // Some are picked well before they are handed over, but little else has a hyphen.
    let all_words = front_ends.iter().flat_map(|text| words(text));
    used.extend(all_words.filter(|word| word.contains('-') && *word != "half-life"));

    let odd: Vec<_> = used.symmetric_difference(&listed).collect();
    assert!(odd.is_empty(), "in only one of the sources and docs/diagnostics.md: {odd:?}");
}
