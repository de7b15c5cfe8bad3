//! The texture WADs that a map names.

use drova_formats::quake::map::Block;
use drova_formats::quake::{Entity, Miptex, TextureWad};
use drova_report::Diagnostic;

use super::{Embed, Options, Resolver, StandIn};

/// Those of the compilers' own textures, which players do not have.
const TOOL_WADS: [&str; 2] = ["sdhlt.wad", "zhlt.wad"];

pub(super) struct Wad {
    /// As the map has it.
    name: String,
    pub file: TextureWad,
}

impl Wad {
    /// Whether a level of its game holds the pixels of its textures.
    pub fn is_embedded(&self, options: &Options) -> bool {
        let is_wanted = match &options.embed_textures {
            _ if !self.file.is_half_life() => true,
            _ if options.embed_tool_wads
                && TOOL_WADS.iter().any(|own| answers_to(&self.name, own)) =>
            {
                true
            }
            Embed::None => false,
            Embed::All => true,
            Embed::Wads(parts) => parts.iter().any(|part| answers_to(&self.name, part)),
        };
        let is_this = |name: &String| name.eq_ignore_ascii_case(bare(&self.name));
        is_wanted && !options.no_pixels && !options.external_wads.iter().any(is_this)
    }
}

/// Each that can be read.
pub(super) fn open(
    world: &Block<'_>,
    resolver: Resolver<'_>,
    options: &Options,
    found: &mut Vec<Diagnostic>,
) -> Vec<Wad> {
    let (names, mut wads) = (world.entity.wads(), Vec::new());
    let mut note = |message: String, is_needed: bool| {
        let fault = Diagnostic::error("missing-wad", message).on_line(world.line);
        found.push(if is_needed { fault } else { fault.into_warning() });
    };
    let wanted = match &options.embed_textures {
        Embed::Wads(parts) => &parts[..],
        _ => &[],
    };
    for name in &names {
        let bytes = resolver(name).map_err(|cause| cause.to_string());
        match bytes.and_then(|bytes| TextureWad::new(bytes).ok_or("it is no WAD2 or WAD3".into())) {
            Ok(file) => wads.push(Wad { name: name.clone(), file }),
            Err(cause) => {
                let is_needed = options.stand_in == Some(StandIn::Hlcsg)
                    || wanted.iter().any(|part| answers_to(name, part));
                note(format!("cannot read {name}: {cause}"), is_needed);
            }
        }
    }
    // Scripts give `hlcsg` one list for all their maps.
    for part in wanted.iter().filter(|part| !names.iter().any(|name| answers_to(name, part))) {
        let message = format!("`{part}` is to be embedded, but no WAD of the map has that name");
        note(message, options.stand_in.is_none());
    }
    wads
}

/// Half-Life stops if a player lacks any WAD on the list, used or not. One that could not be read
/// stays, as there is no telling.
pub(super) fn trim_key(
    world: &mut Entity,
    mut names: Vec<String>,
    wads: &[Wad],
    left_out: &[Miptex],
    options: &Options,
) {
    let is_left_out =
        |name: &[u8]| left_out.iter().any(|own| own.name().eq_ignore_ascii_case(name));
    let is_needed = |wad: &Wad| {
        !wad.is_embedded(options) && wad.file.textures().any(|(name, _)| is_left_out(name))
    };
    names.retain(|name| wads.iter().find(|wad| wad.name == *name).is_none_or(is_needed));
    let list: String = names.iter().flat_map(|name| [bare(name), ";"]).collect();
    world.set(b"wad", list.as_bytes());
}

/// The map and the command line often reach one file by different paths.
fn answers_to(name: &str, part: &str) -> bool {
    let [name, part] = [name, part].map(|text| text.to_lowercase().replace('\\', "/"));
    name.contains(&part) || bare(&name) == bare(&part)
}

fn bare(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}
