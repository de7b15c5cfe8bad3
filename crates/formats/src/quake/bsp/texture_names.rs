//! `TEXTURENAMES`, drova's own BSPX lump for the names that are too long for a texture's header.
//! Each texture in turn has its whole name or none, and then a zero.

use super::Bsp;

const NAME: &str = "TEXTURENAMES";

impl Bsp {
    /// The name of each texture, as its map has it.
    pub fn whole_texture_names(&self) -> impl Iterator<Item = &[u8]> {
        let mut whole = self.bspx(NAME).unwrap_or_default().split(|&byte| byte == 0);
        let stored = self.textures.iter().map(|texture| texture.name());
        stored.map(move |stored| whole.next().filter(|name| !name.is_empty()).unwrap_or(stored))
    }

    /// Adds the lump, unless every name is empty.
    pub fn add_whole_texture_names(&mut self, names: &[Vec<u8>]) {
        if names.iter().any(|name| !name.is_empty()) {
            self.add_bspx(NAME, [names.join(&0), vec![0]].concat());
        }
    }
}
