//! The textures that a level holds, from its map's WADs.

use std::collections::BTreeMap;

use drova_formats::quake::{Miptex, TextureWad};
use drova_report::{Code, Diagnostic};

use super::wads::Wads;
use crate::Game;
use crate::compile::{Embed, Options, StandIn};
use crate::map::texture_names::{self, as_frame, cut, is_frame};

#[derive(Clone, Default)]
pub(crate) struct Textures {
    /// One for each name, and after them the other frames of any that are animated.
    pub stored: Vec<Miptex>,
    /// The whole of each texture that the level only names.
    pub left_out: Vec<Miptex>,
}

impl Textures {
    pub fn choose(
        names: &[Vec<u8>],
        wads: &Wads,
        game: &Game,
        options: &Options,
        found: &mut Vec<Diagnostic>,
    ) -> Self {
        let files = wads.iter().map(|wad| (&wad.file, wad.is_embedded));
        let offered = TextureWad::by_name(files, game.wads.kind);
        let (mut textures, mut missing) = (Self::default(), Vec::new());
        for (stored, name) in with_frames(names, &offered, found) {
            let (texture, has_pixels) = match offered.get(name) {
                // Under another name, the engine would not find it in its WAD.
                Some((load, _)) if stored != name => (load().renamed(&stored), !options.no_pixels),
                Some(&(ref load, is_embedded)) => {
                    textures.left_out.extend((!is_embedded).then(load));
                    (load(), is_embedded)
                }
                None => {
                    missing.push(String::from_utf8_lossy(name));
                    let size = if name.starts_with(b"sky") { [256, 128] } else { [64, 64] };
                    let is_found_later = game.wads.are_loaded_by_engine || options.no_pixels;
                    (Miptex::chequer(&stored, size), !is_found_later)
                }
            };
            textures.stored.push(if has_pixels { texture } else { texture.without_pixels() });
        }
        let are_needed = match options.stand_in {
            Some(tool) => tool == StandIn::Hlcsg && wads.iter().next().is_some(),
            None => game.wads.are_loaded_by_engine && options.embed_textures == Embed::All,
        };
        if !missing.is_empty() {
            let outcome = if are_needed { "" } else { ", so only their names are kept" };
            let names = missing.join(" ");
            let message = format!("no texture WAD holds these{outcome}; try --wad-path: {names}");
            let fault = Diagnostic::error(Code::MissingTexture, message);
            found.push(if are_needed { fault } else { fault.into_warning() });
        }
        textures
    }
}

/// Each texture's name in the level and in a WAD, and then those of the other frames on offer.
fn with_frames<'a, T>(
    names: &'a [Vec<u8>],
    offered: &'a BTreeMap<Vec<u8>, T>,
    found: &mut Vec<Diagnostic>,
) -> Vec<(Vec<u8>, &'a [u8])> {
    // A WAD has room for one more byte than a level.
    let in_wad = |name: &'a Vec<u8>| {
        let mut spellings = [1, 0].map(|more| cut(name, Miptex::MAX_NAME + more)).into_iter();
        spellings.find(|spelling| offered.contains_key(*spelling)).unwrap_or(name)
    };
    let stored = texture_names::stored(names, found).into_iter();
    let used: Vec<_> = stored.zip(names.iter().map(in_wad)).collect();
    let mut frames = BTreeMap::new();
    for frame in offered.keys().filter(|name| is_frame(name)) {
        let is_sibling =
            |name: &[u8]| name.first() == frame.first() && name.get(2..) == frame.get(2..);
        let siblings = used.iter().filter(|(_, name)| is_sibling(name));
        frames.extend(siblings.map(|(stored, _)| (as_frame(stored, frame), &frame[..])));
    }
    used.iter().for_each(|(stored, _)| _ = frames.remove(stored));
    used.into_iter().chain(frames).collect()
}
