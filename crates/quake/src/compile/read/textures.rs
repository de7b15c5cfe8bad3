//! The textures that a level holds, from its map's WADs and loose images.

use std::collections::{BTreeMap, BTreeSet};

use drova_formats::quake::Miptex;
use drova_report::{Code, Diagnostic};

use super::wads::{WadTexture, Wads};
use crate::Game;
use crate::compile::{Embed, Options, StandIn};
use crate::runtime::PLACEHOLDER_SIZE;
use crate::texture_names::{self, FRAME_RUNS, as_frame, family, frames, is_sky};

#[derive(Clone, Default)]
pub(crate) struct Textures {
    /// One for each name, and after them the other frames of any that are animated.
    pub stored: Vec<Miptex>,
    /// For each of those, its name in the map if that is too long for it, or else nothing.
    pub long_names: Vec<Vec<u8>>,
    /// The whole of each texture that the level only names, by that name in lower case.
    pub left_out: BTreeMap<Vec<u8>, Miptex>,
    /// The WADs that those are in, by their places in the map's list.
    pub needed_wads: BTreeSet<usize>,
    /// The names that were not found.
    pub missing: Vec<String>,
}

/// One of a level's textures, by its lower-case names.
struct Slot {
    in_level: Vec<u8>,
    in_map: Vec<u8>,
}

enum Source<'a> {
    Wad(WadTexture<'a>),
    /// A loose image of this size.
    Image([u32; 2]),
}

struct Chooser<'a> {
    wads: &'a Wads,
    game: &'a Game,
    options: &'a Options,
    /// Whether a texture that no WAD holds is a fault.
    needs_all: bool,
}

impl Textures {
    pub fn choose(
        names: &[Vec<u8>],
        wads: &Wads,
        game: &Game,
        options: &Options,
        found: &mut Vec<Diagnostic>,
    ) -> Self {
        let needs_all = match options.stand_in {
            Some(tool) => tool == StandIn::Hlcsg && wads.kinds().iter().any(Option::is_some),
            None => game.wads.are_loaded_by_engine && options.embed_textures == Embed::All,
        };
        let chooser = Chooser { wads, game, options, needs_all };
        found.extend(names.iter().filter_map(|name| chooser.bad_frame(name)));
        let used = texture_names::stored(names, found).into_iter().zip(names.iter().cloned());
        let used: Vec<_> = used.map(|(in_level, in_map)| Slot { in_level, in_map }).collect();

        let (mut textures, mut gaps) = (Self::default(), Vec::new());
        let name_of = |slot: &Slot| String::from_utf8_lossy(&slot.in_map).into_owned();
        for slot in &used {
            let source = chooser.source(&slot.in_map);
            textures.missing.extend(source.is_none().then(|| name_of(slot)));
            chooser.add(&mut textures, slot, source);
        }
        for slot in &chooser.other_frames(&used) {
            let source = chooser.source(&slot.in_map).or_else(|| {
                let other = frames(&slot.in_map).find_map(|frame| chooser.source(&frame));
                other.inspect(|_| gaps.push(name_of(slot)))
            });
            chooser.add(&mut textures, slot, source);
        }
        found.extend(not_found(&textures.missing, needs_all).into_iter().chain(repeated(&gaps)));
        textures.missing.extend(gaps);
        Self { stored: spelt_for_engines(textures.stored), ..textures }
    }
}

/// The width and height of a texture, if it is found.
pub(super) fn size_of(
    name: &[u8],
    wads: &Wads,
    game: &Game,
    options: &Options,
) -> Option<[u32; 2]> {
    match (Chooser { wads, game, options, needs_all: false }).source(&name.to_ascii_lowercase())? {
        Source::Wad(texture) => texture.miptex.size(),
        Source::Image(size) => Some(size),
    }
}

impl Chooser<'_> {
    fn source(&self, name: &[u8]) -> Option<Source<'_>> {
        let texture = self.wads.texture(name, self.game).map(Source::Wad);
        let image = self.wads.images.size(name).filter(|_| !self.needs_all).map(Source::Image);
        // With no pixels in the level, the image is what will be drawn.
        if self.options.no_pixels { image.or(texture) } else { texture.or(image) }
    }

    fn is_marked(&self, name: &[u8]) -> bool {
        name.first().is_some_and(|mark| self.game.textures.frame_marks.contains(mark))
    }

    /// Engines stop at a name that has the mark of a frame, and no number of one.
    fn bad_frame(&self, name: &[u8]) -> Option<Diagnostic> {
        if !self.is_marked(name) || frames(name).any(|frame| frame == name) {
            return None;
        }
        let message = format!(
            "engines take `{}` for a frame of an animation, and stop unless 0 to 9 or a to j follows \
             the `{}`; rename the texture",
            name.escape_ascii(),
            char::from(name[0])
        );
        let mut fault = Diagnostic::error(Code::BadFrame, message);
        fault.line = self.wads.used.first_uses.get(name).map(|first| first.line);
        Some(fault)
    }

    /// The rest of each animation, up to its last frame that is used or found. Engines stop at a gap.
    fn other_frames(&self, used: &[Slot]) -> Vec<Slot> {
        let taken: BTreeSet<_> = used.iter().map(|slot| &slot.in_level).collect();
        let animated = used.iter().filter(|slot| self.is_marked(&slot.in_map));
        let animations: BTreeMap<_, _> = animated.map(|it| (family(&it.in_level), it)).collect();
        let is_there =
            |slot: &Slot| taken.contains(&slot.in_level) || self.source(&slot.in_map).is_some();
        let mut others = Vec::new();
        for Slot { in_level, in_map } in animations.into_values() {
            let frame = |&number: &u8| Slot {
                in_level: as_frame(in_level, number),
                in_map: as_frame(in_map, number),
            };
            for run in FRAME_RUNS {
                let last = run.iter().map(frame).rposition(|slot| is_there(&slot));
                others.extend(run[..last.map_or(0, |last| last + 1)].iter().map(frame));
            }
        }
        others.retain(|slot| !taken.contains(&slot.in_level));
        others
    }

    fn add(&self, textures: &mut Textures, slot: &Slot, source: Option<Source<'_>>) {
        let name = &slot.in_level;
        let placeholder = |name: &[u8], size| {
            let is_found_later = self.game.wads.are_loaded_by_engine || self.options.no_pixels;
            if is_found_later { Miptex::external(name, size) } else { Miptex::chequer(name, size) }
        };
        let stored = match source {
            // Under another name, the engine would not find it in its WAD.
            Some(Source::Wad(own)) if own.name != name => {
                let renamed = own.miptex.clone().renamed(name);
                if self.options.no_pixels { renamed.without_pixels() } else { renamed }
            }
            Some(Source::Wad(own)) if own.is_embedded => own.miptex.clone(),
            Some(Source::Wad(WadTexture { miptex, wad, .. })) => {
                textures.left_out.insert(name.clone(), miptex.clone());
                textures.needed_wads.insert(wad);
                miptex.without_pixels()
            }
            // The engine opens the file by this name, on systems that tell letter cases apart too.
            Some(Source::Image(size)) => {
                let first_use = self.wads.used.first_uses.get(name);
                placeholder(first_use.map_or(name, |first| &first.spelling), size)
            }
            None => placeholder(name, if is_sky(name) { [256, 128] } else { PLACEHOLDER_SIZE }),
        };
        textures.stored.push(stored);
        let first_use = self.wads.used.first_uses.get(&slot.in_map);
        let whole = first_use.map_or(&slot.in_map, |first| &first.spelling);
        textures.long_names.push(if slot.in_map == *name { Vec::new() } else { whole.clone() });
    }
}

/// The original engines know only a lower-case `sky`, and join only frames that are spelt alike.
fn spelt_for_engines(textures: Vec<Miptex>) -> Vec<Miptex> {
    let mut spellings = BTreeMap::new();
    let respell = |texture: Miptex| {
        let name = texture.name();
        let first = spellings.entry(family(name)).or_insert_with(|| name.to_vec());
        let mut spelling = name.get(1).map_or(name.to_vec(), |&number| as_frame(first, number));
        if is_sky(name) {
            spelling[..3].make_ascii_lowercase();
        }
        texture.renamed(&spelling)
    };
    textures.into_iter().map(respell).collect()
}

fn not_found(names: &[String], is_fault: bool) -> Option<Diagnostic> {
    let outcome = if is_fault { "" } else { ", so only their names are kept" };
    let message =
        format!("no texture WAD holds these{outcome}; try --wad-path: {}", names.join(" "));
    let fault = Diagnostic::error(Code::MissingTexture, message);
    (!names.is_empty()).then(|| if is_fault { fault } else { fault.into_warning() })
}

fn repeated(frames: &[String]) -> Option<Diagnostic> {
    let message = format!(
        "no texture WAD holds these frames of animations, so each repeats another: {}",
        frames.join(" ")
    );
    (!frames.is_empty()).then(|| Diagnostic::warning(Code::MissingTexture, message))
}
