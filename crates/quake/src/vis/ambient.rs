//! Quake's ambient sounds. A leaf hears water, wind or lava at full volume if it may see any.

use drova_formats::quake::bsp::{Bsp, Format, Leaf};
use serde_json::Value;

/// The start of a texture's name, and its channel. Engines have no sound for slime's own.
const CHANNELS: [(&str, u8); 5] =
    [("*water", 0), ("*04water", 0), ("*slime", 0), ("sky", 1), ("*lava", 3)];

/// For each leaf after the solid one, the channels that its faces sound on, as bits.
pub(super) fn sounds(bsp: &Bsp, texinfo_file: Option<&[u8]>) -> Vec<u8> {
    let keys: Value =
        texinfo_file.and_then(|file| serde_json::from_slice(file).ok()).unwrap_or_default();
    let sound = |texinfo: usize| {
        let name = bsp.textures.get(bsp.texinfo[texinfo].texture)?.name().to_ascii_lowercase();
        let (_, channel) =
            CHANNELS.into_iter().find(|(start, _)| name.starts_with(start.as_bytes()))?;
        (bsp.format != Format::Bsp30 && keys[texinfo.to_string()]["noambient"] != true)
            .then_some(1 << channel)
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
