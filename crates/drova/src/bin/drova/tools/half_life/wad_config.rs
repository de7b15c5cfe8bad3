//! The file that lists WADs in place of a map's `wad` key.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use drova::quake::{Embed, Options};
use drova_report::Code;

use crate::tools::stages::words_of;
use crate::{Failure, Files, Result};

#[derive(Default)]
pub struct WadConfig {
    /// With none, it is the `wad.cfg` beside the program.
    pub file: Option<PathBuf>,
    /// The `NAME { ... }` to take from it. With none, the file is one list.
    pub group: Option<OsString>,
}

impl WadConfig {
    /// The same, as the keys of a map overrule it.
    pub fn overruled_by(&self, map: &[u8]) -> Self {
        let [file, group] = drova_quake::wad_config(map);
        Self {
            file: file.map(PathBuf::from).or(self.file.clone()),
            group: group.map(OsString::from).or(self.group.clone()),
        }
    }

    /// Gives the options its WADs. Those that follow the word `include` are embedded.
    pub fn apply(&self, options: &mut Options, map: &Path, files: &Files) -> Result {
        let Some(path) = self.path(map) else { return Ok(()) };
        let fault = |message: &str| Failure::bad_input(&path, Code::Unreadable, message);
        let words = words_of(&files.read(&path)?);
        let list = match &self.group {
            Some(name) => group(&words, name).map_err(|message| fault(&message))?,
            None if words.iter().any(|word| word == "{") => {
                return Err(fault("it holds groups of WADs; name one with -wadconfig"));
            }
            None => &words,
        };
        let (mut list, wads) = (list.iter(), options.wads.insert(Vec::new()));
        while let Some(word) = list.next() {
            let is_included = word.eq_ignore_ascii_case("include");
            let name = if is_included { list.next() } else { Some(word) };
            let name = name.ok_or_else(|| fault("no WAD follows its last `include`"))?;
            wads.push(name.to_string_lossy().into());
            if let (true, Embed::Wads(embedded)) = (is_included, &mut options.embed_textures) {
                embedded.extend(wads.last().cloned());
            }
        }
        Ok(())
    }

    /// A file that is named is looked for beside the map, beside the program, and then as it is written.
    fn path(&self, map: &Path) -> Option<PathBuf> {
        let name = self.file.clone().or(self.group.as_ref().map(|_| "wad.cfg".into()))?;
        // A link to the program is known only by how it was called.
        let programs =
            std::env::args_os().take(1).map(PathBuf::from).chain(std::env::current_exe());
        let neighbours = self.file.iter().map(|_| map.into()).chain(programs);
        let mut paths =
            neighbours.map(|neighbour: PathBuf| neighbour.with_file_name("").join(&name));
        paths.find(|path| path.is_file()).or(Some(name.clone()))
    }
}

fn group<'a>(words: &'a [OsString], wanted: &OsString) -> Result<&'a [OsString], String> {
    let mut found = None;
    for group in words.split_inclusive(|word| word == "}") {
        let list = match group {
            [_, open, list @ .., close] if open == "{" && close == "}" => list,
            _ => return Err(format!("`{}` is not followed by WADs in braces", group[0].display())),
        };
        if group[0].eq_ignore_ascii_case(wanted) && found.replace(list).is_some() {
            return Err(format!("it has two groups named `{}`", wanted.display()));
        }
    }
    found.ok_or_else(|| format!("it has no group named `{}`", wanted.display()))
}
