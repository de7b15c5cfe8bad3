//! The files of Quake and Half-Life.

pub mod bsp;
mod entities;
pub mod map;
pub mod portals;
mod texture_lump;
mod textures;

pub use entities::{Entity, EntityLump};
pub use texture_lump::TextureLump;
pub use textures::{Miptex, TextureWad, WadKind};

fn until_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or(bytes)
}
