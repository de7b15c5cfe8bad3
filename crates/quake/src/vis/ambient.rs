//! Quake's ambient sounds. A leaf hears water, wind or lava at full volume if it may see any.

use drova_formats::quake::bsp::{Bsp, Format, Leaf};
use serde_json::Value;

use super::VisOptions;

/// What makes an ambient sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ambient {
    /// Water.
    Water,
    /// Slime, which sounds like water.
    Slime,
    /// The wind.
    Sky,
    /// Lava.
    Lava,
}

/// The start of a texture's name, what it is, and its channel. Engines have no sound for slime's own.
const CHANNELS: [(&str, Ambient, u8); 5] = [
    ("*water", Ambient::Water, 0),
    ("*04water", Ambient::Water, 0),
    ("*slime", Ambient::Slime, 0),
    ("sky", Ambient::Sky, 1),
    ("*lava", Ambient::Lava, 3),
];

/// For each leaf after the solid one, the channels that its faces sound on, as bits.
pub(super) fn sounds(bsp: &Bsp, options: &VisOptions<'_>) -> Vec<u8> {
    let keys: Value =
        options.texinfo_file.and_then(|file| serde_json::from_slice(file).ok()).unwrap_or_default();
    let sound = |texinfo: usize| {
        let name = bsp.textures.get(bsp.texinfo[texinfo].texture)?.name().to_ascii_lowercase();
        let (_, source, channel) =
            CHANNELS.into_iter().find(|(start, ..)| name.starts_with(start.as_bytes()))?;
        let is_silent =
            options.silent.contains(&source) || keys[texinfo.to_string()]["noambient"] == true;
        (bsp.format != Format::Bsp30 && !is_silent).then_some(1 << channel)
    };
    let by_texinfo: Vec<u8> =
        (0..bsp.texinfo.len()).map(|texinfo| sound(texinfo).unwrap_or(0)).collect();
    let of_leaf = |leaf: &Leaf| {
        let faces = bsp.marksurfaces[leaf.marks.clone()].iter();
        faces.fold(0, |all, &face| all | by_texinfo[bsp.faces[face].texinfo])
    };
    bsp.leaves[1..].iter().map(of_leaf).collect()
}

pub(super) fn levels(heard: u8) -> [u8; 4] {
    [0, 1, 2, 3].map(|channel| u8::MAX * (heard >> channel & 1))
}
