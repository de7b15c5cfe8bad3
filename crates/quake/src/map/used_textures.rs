//! The textures that a map or a level uses, so that no others need be read from its WADs.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek};

use drova_formats::quake::{Miptex, TextureWad};
use rustc_hash::FxHashSet;

use super::Map;
use crate::texture_names::{cut, family};
use crate::{Level, Options, Resolver};

/// The textures that a map or a level uses, with the other frames of those that are animated.
#[derive(Default)]
pub struct UsedTextures {
    /// By its name in lower case.
    pub(crate) first_uses: BTreeMap<Vec<u8>, FirstUse>,
    families: FxHashSet<Vec<u8>>,
}

/// The first side of a map that has some texture.
pub(crate) struct FirstUse {
    pub spelling: Vec<u8>,
    pub line: usize,
}

impl UsedTextures {
    /// Those of the bytes of a `.map` file. One that cannot be parsed has none.
    pub fn of_source(map: &[u8], resolver: Resolver<'_>, options: &Options) -> Self {
        Map::parse(map, resolver, options.omit_layers).map(|map| Self::of(&map)).unwrap_or_default()
    }

    /// Those that a level leaves its engine to find.
    pub fn of_level(level: &Level) -> Self {
        let left_out = level.bsp.textures.iter().filter(|texture| texture.pixels().is_none());
        Self { families: left_out.map(|texture| key(texture.name())).collect(), ..Self::default() }
    }

    pub(crate) fn of(map: &Map<'_>) -> Self {
        let (mut seen, mut first_uses) = (FxHashSet::default(), BTreeMap::new());
        let brushes = map.entities.iter().flat_map(|entity| &entity.brushes);
        for side in brushes.flat_map(|brush| &brush.sides).filter(|it| seen.insert(&*it.texture)) {
            let first_use = FirstUse { spelling: side.texture.to_vec(), line: side.line };
            first_uses.entry(side.texture.to_ascii_lowercase()).or_insert(first_use);
        }
        Self { families: first_uses.keys().map(|name| key(name)).collect(), first_uses }
    }

    /// Reads only these textures of a file, if it is a texture WAD.
    pub fn read_from(&self, file: impl Read + Seek) -> io::Result<Option<TextureWad>> {
        TextureWad::read(file, |name| self.families.contains(&key(name)))
    }
}

/// Maps, WADs and levels each cut a long name at another length.
fn key(name: &[u8]) -> Vec<u8> {
    family(cut(name, Miptex::MAX_NAME))
}
