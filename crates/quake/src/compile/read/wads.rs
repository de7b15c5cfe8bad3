//! The texture WADs that a map names.

use std::collections::BTreeSet;
use std::io::Cursor;

use drova_formats::quake::{Entity, Miptex, TextureWad, WadKind};
use drova_report::{Code, Diagnostic};

use super::loose_images::LooseImages;
use crate::compile::{Embed, Options, StandIn};
use crate::map::{Map, values};
use crate::texture_names::cut;
use crate::{Game, Resolver, UsedTextures};

/// Those of the compilers' own textures, which players do not have.
const TOOL_WADS: [&str; 2] = ["sdhlt.wad", "zhlt.wad"];

/// What a map uses of its WADs and loose images, loaded once for any number of builds.
pub(crate) struct Wads {
    /// Each name as the map has it, with its WAD if that could be read.
    listed: Vec<(String, Option<Wad>)>,
    pub(super) images: LooseImages,
    pub(super) used: UsedTextures,
    /// Warnings, and the faults for which the map is refused.
    pub found: Vec<Diagnostic>,
}

struct Wad {
    file: TextureWad,
    /// Whether the level is to hold the pixels of its textures.
    is_embedded: bool,
}

/// A texture, as one of the WADs has it.
pub(super) struct WadTexture<'a> {
    /// In the WAD's directory, in lower case.
    pub name: &'a [u8],
    pub miptex: &'a Miptex,
    /// The WAD's place in the map's list.
    pub wad: usize,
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
        let used = UsedTextures::of(map);
        let open = |name: &str| -> Result<_, String> {
            let file = resolver(name).and_then(|bytes| used.read_from(Cursor::new(bytes)));
            let file = file.map_err(|cause| cause.to_string())?.ok_or("it is no WAD2 or WAD3")?;
            Ok(Wad { is_embedded: is_embedded(name, &file, options), file })
        };
        for name in options.wads.clone().unwrap_or_else(|| world.keys.wads()) {
            let wad = open(&name);
            if let Err(cause) = &wad {
                let is_needed = options.stand_in == Some(StandIn::Hlcsg)
                    || wanted.iter().any(|part| is_named_by(&name, part));
                note(format!("cannot read {name}: {cause}"), is_needed);
            }
            listed.push((name, wad.ok()));
        }
        if listed.iter().all(|(_, wad)| wad.is_none())
            && let Some(name) = &options.fallback_wad
        {
            listed.extend(open(name).ok().map(|wad| (name.clone(), Some(wad))));
        }
        // Scripts give `hlcsg` one list for all their maps.
        let is_listed = |part: &str| listed.iter().any(|(name, _)| is_named_by(name, part));
        for part in wanted.iter().filter(|part| !is_listed(part)) {
            let message =
                format!("`{part}` is to be embedded, but no WAD of the map has that name");
            note(message, options.stand_in.is_none());
        }
        let images =
            if options.loose_images { LooseImages::find(&used, resolver) } else { <_>::default() };
        Self { listed, images, used, found }
    }

    pub fn kinds(&self) -> Vec<Option<WadKind>> {
        self.listed.iter().map(|(_, wad)| Some(wad.as_ref()?.file.kind)).collect()
    }

    /// The texture of a lower-case name, from the WAD that the game's compilers would take it from.
    pub(super) fn texture(&self, name: &[u8], game: &Game) -> Option<WadTexture<'_>> {
        // A WAD has room for one more byte than a level.
        [1, 0].into_iter().find_map(|more| {
            let name = cut(name, Miptex::MAX_NAME + more);
            let mut all = self.listed.iter().enumerate().filter_map(|(wad, (_, read))| {
                let &Wad { ref file, is_embedded } =
                    read.as_ref().filter(|read| read.file.kind == game.wads.kind)?;
                let (name, miptex) = file.textures.get_key_value(name)?;
                Some(WadTexture { name, miptex, wad, is_embedded })
            });
            if game.wads.last_wins { all.next_back() } else { all.next() }
        })
    }

    /// Leaves in the `wad` key only the WADs that are `needed`, by their places. Half-Life stops if a
    /// player lacks any on the list, used or not. One that could not be read stays, as there is no
    /// telling.
    pub(super) fn trim_key(&self, world: &mut Entity, needed: &BTreeSet<usize>, options: &Options) {
        let is_hlcsg = options.stand_in == Some(StandIn::Hlcsg);
        let listed = self.listed.iter().enumerate();
        let kept = listed.filter(|(place, (_, wad))| wad.is_none() || needed.contains(place));
        let names = kept.map(|(_, (name, _))| if is_hlcsg { bare(name) } else { name });
        let list: String = names.flat_map(|name| [name, ";"]).collect();
        if is_hlcsg || !self.listed.is_empty() {
            let (_, list) = values::shipped(b"wad", list.as_bytes()).unwrap_or_default();
            world.set(b"wad", &list);
        }
    }
}

fn is_embedded(name: &str, file: &TextureWad, options: &Options) -> bool {
    let is_wanted = match &options.embed_textures {
        _ if !Game::of_wad(file.kind).wads.are_loaded_by_engine => true,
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
