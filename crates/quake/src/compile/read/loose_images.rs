//! The sizes of the image files that stand for a map's textures.

use std::collections::BTreeMap;

use crate::runtime::loose_images;
use crate::texture_names::frames;
use crate::{Resolver, UsedTextures};

/// The most pixels each way. A placeholder is made at the size that a few bytes of header claim.
const MAX_SIDE: usize = 8192;

/// The width and height of each, by its texture's name in lower case.
#[derive(Default)]
pub(super) struct LooseImages(BTreeMap<Vec<u8>, [u32; 2]>);

impl LooseImages {
    pub fn find(used: &UsedTextures, resolver: Resolver<'_>) -> Self {
        let spellings = used.first_uses.values().map(|first| &first.spelling);
        let names = spellings.flat_map(|name| frames(name).chain([name.clone()]));
        let sized = |name: Vec<u8>| Some((name.to_ascii_lowercase(), size_of(&name, resolver)?));
        Self(names.filter_map(sized).collect())
    }

    pub fn size(&self, name: &[u8]) -> Option<[u32; 2]> {
        self.0.get(name).copied()
    }
}

fn size_of(name: &[u8], resolver: Resolver<'_>) -> Option<[u32; 2]> {
    loose_images::files(name, resolver).find_map(|(_, bytes)| {
        let size = imagesize::blob_size(&bytes).ok().map(|size| [size.width, size.height])?;
        let is_sound = size.iter().all(|side| (1..=MAX_SIDE).contains(side));
        is_sound.then(|| size.map(|side| side as u32))
    })
}
