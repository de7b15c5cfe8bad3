//! Quake's ambient sounds. A leaf hears water, wind or lava at full volume if it may see any.

use drova_formats::quake::bsp::Leaf;
use serde_json::Value;

use super::VisOptions;
use crate::Level;
use crate::game::matches_any;

/// For each leaf after the solid one, the channels that its faces sound on, as bits.
pub(super) fn sounds(level @ Level { bsp, .. }: &Level, options: &VisOptions<'_>) -> Vec<u8> {
    let file: Value =
        options.texinfo_file.and_then(|file| serde_json::from_slice(file).ok()).unwrap_or_default();
    let sound = |texinfo: usize| {
        let name = bsp.textures.get(bsp.texinfo[texinfo].texture)?.name();
        let mut channels = level.game().textures.ambient.iter();
        let (_, source, channel) = channels.find(|(pattern, ..)| matches_any(name, &[pattern]))?;
        let is_silent = options.silent.contains(source)
            || level.light_keys.get(texinfo).is_some_and(|keys| keys.noambient == Some(true))
            || file[texinfo.to_string()]["noambient"] == true;
        (!is_silent).then_some(1 << channel)
    };
    let by_texinfo: Vec<u8> =
        (0..bsp.texinfo.len()).map(|texinfo| sound(texinfo).unwrap_or(0)).collect();
    let of_leaf = |leaf: &Leaf| {
        let faces = bsp.marks(leaf).iter();
        faces.fold(0, |all, &face| all | by_texinfo[bsp.faces[face].texinfo])
    };
    bsp.leaves[1..].iter().map(of_leaf).collect()
}

pub(super) fn levels(heard: u8) -> [u8; 4] {
    [0, 1, 2, 3].map(|channel| u8::MAX * (heard >> channel & 1))
}
