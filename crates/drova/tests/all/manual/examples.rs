//! Runs the manual's examples.

use std::sync::LazyLock;

use super::pages;
use crate::doom::Sketch;
use crate::doom::overflow::rings;
use crate::doom::raw::RawWad;
use crate::explain::corridor;
use crate::program::Folder;
use crate::quake::leaks::slit;
use crate::quake::sketch::{block, entity, keys, room};

/// The page, the language and the text of each fenced block.
fn blocks() -> Vec<(String, String, String)> {
    let mut blocks = Vec::new();
    for (path, text) in pages() {
        for block in text.split("```").skip(1).step_by(2) {
            let (language, text) = block.split_once('\n').unwrap();
            let page = path.file_name().unwrap().display().to_string();
            blocks.push((page, language.into(), text.into()));
        }
    }
    blocks
}

/// The arguments of each command for `program` in an `sh` block.
pub fn commands(program: &str) -> Vec<String> {
    let blocks = blocks();
    let lines = blocks.iter().filter(|block| block.1 == "sh").flat_map(|block| block.2.lines());
    let commands = lines.filter_map(|line| line.strip_prefix(program)?.split(['#', '>']).next());
    commands.map(|arguments| arguments.trim().into()).collect()
}

/// A new folder with small levels under the names that the manual uses.
pub fn files() -> Folder {
    static FILES: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
        let folder = make_files();
        let entries = folder.path("").read_dir().unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names.map(|name| (name.clone(), folder.read(&name))).collect()
    });
    let folder = Folder::new();
    FILES.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    folder
}

fn make_files() -> Folder {
    let folder = Folder::with("e1m1.map", corridor(true));
    let wad_key = "\"wad\" \"base.wad\"\n\"classname\"";
    folder
        .write("room.map", room("").replace("brick", "rock").replacen("\"classname\"", wad_key, 1));
    folder.write(
        "hl.map",
        room("") + &entity("light", &keys(&[("origin", "0 0 0"), ("_light", "400")])),
    );
    folder.write("leaky.map", slit(8.0));
    folder.write("too_far_away.map", room(&block([70_000.0; 3], [70_064.0; 3], "brick")));
    for name in ["model.obj", "spot.obj"] {
        folder.write(name, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    }

    let named = |name: &str, mut wad: RawWad| {
        wad.0[0].0 = name.into();
        wad
    };
    let plain = Sketch::room(256).wad();
    let overflowing = named("E1M6", RawWad::parse(&rings(30).read("in.wad")));
    folder.write("in.wad", plain.bytes());
    folder.write("mymap.wad", RawWad([plain.0.clone(), overflowing.0].concat()).bytes());
    folder.write("doom2.wad", named("MAP07", plain).bytes());
    folder.write("textures.wad", RawWad(Vec::new()).with_textures().bytes());

    let outputs = ["e1m1.map -o other.bsp", "e1m1.map -o dm4.bsp", "in.wad -o out.wad"];
    for source in ["e1m1.map", "model.obj"].into_iter().chain(outputs) {
        folder.drova(&format!("build {source}")).succeeds();
    }
    folder
}

#[test]
fn each_block_is_of_a_kind_that_a_test_runs() {
    let mut set_ups = Vec::new();
    for (page, language, text) in blocks() {
        match (page.as_str(), language.as_str()) {
            // The doctests include that page.
            ("library.md", "rust") => {}
            (_, "text") if text.starts_with("$ ") => {}
            (_, "sh") => {
                let programs = ["drova ", "node ", "cargo ", ".ci/"];
                let is_known = |line: &str| programs.iter().any(|start| line.starts_with(start));
                assert!(text.lines().all(is_known), "{page}: {text}");
            }
            _ => set_ups.push(format!("{page} {language}")),
        }
    }
    // `tools::editors` runs these.
    set_ups.sort();
    assert_eq!(set_ups, ["switching.md cfg", "switching.md json", "switching.md text"]);
}

#[test]
fn each_command_that_it_shows_succeeds() {
    let mut commands = commands("drova ");
    // `engine::window` runs those that need a display.
    commands.retain(|line| !line.starts_with("view"));
    assert!(commands.len() > 20);
    for line in commands {
        files().drova(&line).succeeds();
    }
}

/// Blocks that show commands after a `$`, and what they print. They need a POSIX shell.
#[cfg(unix)]
mod transcripts {
    use std::process::Command;

    use super::{blocks, files};
    use crate::program::{Folder, shared};

    /// The real levels that no small one can stand in for.
    const REAL: [(&str, &str); 2] =
        [("dm4.map", "corpus/quake/id"), ("freedoom064-map25.wad", "corpus/doom")];

    fn transcripts(are_real: bool) -> Vec<String> {
        let texts = blocks().into_iter().map(|block| block.2).filter(|text| text.starts_with("$ "));
        let is_real = |text: &str| REAL.iter().any(|(name, _)| text.contains(name));
        let texts: Vec<_> = texts.filter(|text| is_real(text) == are_real).collect();
        assert!(!texts.is_empty());
        texts
    }

    /// A line without its figures and padding, which depend on the level.
    fn wording(line: &str) -> String {
        let letters =
            line.replace(|letter: char| letter.is_ascii_digit() || "-.,".contains(letter), "");
        letters.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Each line that is shown must be printed, and a command fails only if its failure is shown.
    fn replay(transcript: &str, folder: &Folder) {
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_drova"), folder.path("drova")).unwrap();
        for step in format!("\n{transcript}").split("\n$ ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let run =
                folder.run(Command::new("sh").arg("-c").arg(format!("PATH=.:$PATH; {command}")));
            let printed = run.out + &run.err;
            assert_eq!(run.status != 0, shown.contains("error["), "{command}: {printed}");
            for line in shown.lines().filter(|&line| line != "...") {
                // A dump of bytes is all figures, so it must match exactly.
                let is_it = |other: &str| match command.starts_with("od ") {
                    true => other.split_whitespace().eq(line.split_whitespace()),
                    false => wording(other) == wording(line),
                };
                assert!(printed.lines().any(is_it), "{command}: {line:?} is not in\n{printed}");
            }
        }
    }

    #[test]
    fn each_is_what_the_program_prints_for_a_small_level() {
        transcripts(false).iter().for_each(|transcript| replay(transcript, &files()));
    }

    #[test]
    #[ignore = "needs the corpus"]
    fn each_is_what_the_program_prints_for_the_real_level() {
        for transcript in transcripts(true) {
            let folder = Folder::new();
            for (name, place) in REAL {
                folder.write(name, std::fs::read(shared(place).join(name)).unwrap());
            }
            replay(&transcript, &folder);
        }
    }
}

#[test]
#[cfg(unix)]
#[ignore = "needs Chromium, and `npm ci` in crates/explain/page"]
fn each_script_that_it_shows_runs_on_a_page() {
    let (folder, scripts) = (files(), commands("node "));
    folder.drova("explain model.obj -o model.html").succeeds();
    assert!(!scripts.is_empty());
    for script in scripts {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &format!("node \"$0\"/{script}")]).arg(super::root());
        assert!(folder.run(&mut shell).succeeds().out.contains("model.html"));
    }
}
