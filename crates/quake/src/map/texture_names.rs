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

/// Whether it is one frame of an animation, or one of Half-Life's random tiles.
pub(crate) fn is_frame(name: &[u8]) -> bool {
    matches!(name, [b'+' | b'-', _, ..])
}

/// A name, changed to the frame that `other` is, if both are frames.
pub(crate) fn as_frame(name: &[u8], other: &[u8]) -> Vec<u8> {
    let mut name = name.to_vec();
    if is_frame(&name) {
        name[1] = other[1];
    }
    name
}

/// Each name, cut to fit. One that would then be another's ends in `~` and a number, as do all the
/// frames of its animation.
pub(crate) fn stored(names: &[Vec<u8>], warnings: &mut Vec<Diagnostic>) -> Vec<Vec<u8>> {
    let families = || names.iter().map(|name| as_frame(name, b"+0"));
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
        let short = as_frame(short, name);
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
