//! The names under which a level holds its textures, which have room for only 15 bytes.

use drova_formats::quake::Miptex;
use drova_report::{Code, Diagnostic};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) fn cut(name: &[u8], length: usize) -> &[u8] {
    &name[..name.len().min(length)]
}

pub(crate) fn is_sky(name: &[u8]) -> bool {
    cut(name, 3).eq_ignore_ascii_case(b"sky")
}

/// What follows the mark of a frame: in an animation, and in the one that a switch turns it to.
pub(crate) const FRAME_RUNS: [&[u8]; 2] = [b"0123456789", b"abcdefghij"];

/// Whether it is one frame of an animation, or one of Half-Life's random tiles.
pub(crate) fn is_frame(name: &[u8]) -> bool {
    matches!(name, [b'+' | b'-', _, ..])
}

/// Every name that a frame of the same animation could have, if it is a frame.
pub(crate) fn frames(name: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let numbers = FRAME_RUNS.into_iter().flatten().filter(|_| is_frame(name));
    numbers.map(|&number| as_frame(name, number))
}

/// What all the frames of an animation have in common, in any letter case.
pub(crate) fn family(name: &[u8]) -> Vec<u8> {
    as_frame(&name.to_ascii_lowercase(), b'0')
}

/// A name with another frame's number, if it is a frame.
pub(crate) fn as_frame(name: &[u8], number: u8) -> Vec<u8> {
    let mut name = name.to_vec();
    if is_frame(&name) {
        name[1] = number;
    }
    name
}

/// Each name, cut to fit. One that would then be another's ends in `~` and a number, as do all the
/// frames of its animation.
pub(crate) fn stored(names: &[Vec<u8>], warnings: &mut Vec<Diagnostic>) -> Vec<Vec<u8>> {
    let families = || names.iter().map(|name| family(name));
    let mut taken: FxHashSet<_> =
        families().filter(|name| name.len() <= Miptex::MAX_NAME).collect();
    let (mut short, mut count, mut renamed) = (FxHashMap::default(), 0, Vec::new());
    for family in families().filter(|name| name.len() > Miptex::MAX_NAME) {
        short.entry(family).or_insert_with_key(|family| {
            let mut name = cut(family, Miptex::MAX_NAME).to_vec();
            while !taken.insert(name.clone()) {
                count += 1;
                let tag = format!("~{count}");
                name = [cut(family, Miptex::MAX_NAME - tag.len()), tag.as_bytes()].concat();
            }
            name
        });
    }
    let stored = names.iter().zip(families()).map(|(name, family)| {
        let Some(short) = short.get(&family) else { return name.clone() };
        let short = as_frame(short, name[1]);
        renamed.push(format!("{} as {}", name.escape_ascii(), short.escape_ascii()));
        short
    });
    let stored = stored.collect();
    if count > 0 {
        let (most, renamed) = (Miptex::MAX_NAME, renamed.join(", "));
        let message = format!(
            "some textures' names start with the same {most} letters, so the level holds {renamed}"
        );
        warnings.push(Diagnostic::warning(Code::LongName, message));
    }
    stored
}

/// Whether a level's texture may be the one that a map names.
pub(crate) fn stands_for(stored: &[u8], name: &[u8]) -> bool {
    let tag = stored.iter().rposition(|byte| !byte.is_ascii_digit());
    let tag = tag.filter(|&at| stored[at] == b'~' && name.len() > Miptex::MAX_NAME);
    stored.eq_ignore_ascii_case(cut(name, Miptex::MAX_NAME))
        || tag.is_some_and(|at| stored[..at].eq_ignore_ascii_case(cut(name, at)))
}
