//! The manual is true of the program.

pub mod examples;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use drova_report::Code;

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

#[test]
fn each_diagnostic_code_is_listed_with_a_remedy_and_no_other_is() {
    let page = std::fs::read_to_string(root().join("docs/diagnostics.md")).unwrap();
    let mut listed = BTreeSet::new();
    for row in page.lines().filter(|line| line.starts_with("| `")) {
        let cells: Vec<_> = row.split_terminator('|').skip(1).map(str::trim).collect();
        assert!(cells.len() == 3 && !cells.contains(&""), "{row}");
        listed.extend(cells[0].split('`').skip(1).step_by(2));
    }
    let codes = BTreeSet::from_iter(Code::NAMES.iter().copied());
    assert_eq!(codes.len(), Code::NAMES.len(), "two codes share a name");
    let odd: Vec<_> = codes.symmetric_difference(&listed).collect();
    assert!(odd.is_empty(), "in only one of `Code` and docs/diagnostics.md: {odd:?}");
}
