//! The texture WADs that a map names.

use drova_formats::quake::{Miptex, TextureWad, WadKind};
use drova_report::{Code, Diagnostic};

use crate::compile::{Embed, Options, StandIn};
use crate::map::Map;
use crate::{Game, Resolver};

/// Those of the compilers' own textures, which players do not have.
const TOOL_WADS: [&str; 2] = ["sdhlt.wad", "zhlt.wad"];

/// A map's WADs, loaded once for any number of builds.
pub(crate) struct Wads {
    /// Each name as the map has it, with its WAD if that could be read.
    listed: Vec<(String, Option<Wad>)>,
    /// Warnings, and the faults for which the map is refused.
    pub found: Vec<Diagnostic>,
}

pub(crate) struct Wad {
    pub file: TextureWad,
    /// Whether the level is to hold the pixels of its textures.
    pub is_embedded: bool,
}

impl Wads {
    pub fn load(map: &Map<'_>, resolver: Resolver<'_>, options: &Options) -> Self {
        let (world, mut listed, mut found) = (&map.entities[0], Vec::new(), Vec::new());
        let mut note = |message: String, is_needed: bool| {
            let fault = Diagnostic::error(Code::MissingWad, message).on_line(world.line);
            found.push(if is_needed { fault } else { fault.into_warning() });
        };
        let wanted =
            if let Embed::Wads(parts) = &options.embed_textures { &parts[..] } else { &[] };
        for name in world.keys.wads() {
            let bytes = resolver(&name).map_err(|cause| cause.to_string());
            let file =
                bytes.and_then(|raw| TextureWad::new(raw).ok_or("it is no WAD2 or WAD3".into()));
            if let Err(cause) = &file {
                let is_needed = options.stand_in == Some(StandIn::Hlcsg)
                    || wanted.iter().any(|part| is_named_by(&name, part));
                note(format!("cannot read {name}: {cause}"), is_needed);
            }
            let wad = |file| Wad { is_embedded: is_embedded(&name, &file, options), file };
            let wad = file.ok().map(wad);
            listed.push((name, wad));
        }
        // Scripts give `hlcsg` one list for all their maps.
        let is_listed = |part: &str| listed.iter().any(|(name, _)| is_named_by(name, part));
        for part in wanted.iter().filter(|part| !is_listed(part)) {
            let message =
                format!("`{part}` is to be embedded, but no WAD of the map has that name");
            note(message, options.stand_in.is_none());
        }
        Self { listed, found }
    }

    /// Each that could be read.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Wad> {
        self.listed.iter().filter_map(|(_, wad)| wad.as_ref())
    }

    pub fn kinds(&self) -> Vec<Option<WadKind>> {
        self.listed.iter().map(|(_, wad)| Some(wad.as_ref()?.file.kind())).collect()
    }

    /// A `wad` key with only those that hold some textures. Half-Life stops if a player lacks any WAD
    /// on the list, used or not. One that could not be read stays, as there is no telling.
    pub fn needed_for(&self, textures: &[Miptex]) -> String {
        let is_used =
            |name: &[u8]| textures.iter().any(|used| used.name().eq_ignore_ascii_case(name));
        let is_needed =
            |wad: &Wad| !wad.is_embedded && wad.file.textures().any(|(name, _)| is_used(name));
        let needed = self.listed.iter().filter(|(_, wad)| wad.as_ref().is_none_or(is_needed));
        needed.flat_map(|(name, _)| [bare(name), ";"]).collect()
    }
}

fn is_embedded(name: &str, file: &TextureWad, options: &Options) -> bool {
    let is_wanted = match &options.embed_textures {
        _ if !Game::of_wad(file.kind()).wads.are_loaded_by_engine => true,
        _ if options.embed_tool_wads && TOOL_WADS.iter().any(|wad| is_named_by(name, wad)) => true,
        Embed::None => false,
        Embed::All => true,
        Embed::Wads(parts) => parts.iter().any(|part| is_named_by(name, part)),
    };
    let is_this = |other: &String| other.eq_ignore_ascii_case(bare(name));
    is_wanted && !options.no_pixels && !options.external_wads.iter().any(is_this)
}

/// The map and the command line often reach one file by different paths.
fn is_named_by(name: &str, part: &str) -> bool {
    let [name, part] = [name, part].map(|text| text.to_lowercase().replace('\\', "/"));
    name.contains(&part) || bare(&name) == bare(&part)
}

fn bare(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}
