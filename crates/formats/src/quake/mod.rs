//! The files of Quake and Half-Life.

pub mod bsp;
mod entities;
pub mod lit;
pub mod map;
pub mod portals;
mod text;
mod texture_lump;
mod texture_wad;
mod textures;

pub use bsp::{Bsp, ContentsCode, Format};
pub use entities::{Entity, EntityLump};
pub use map::MapEntity;
pub use portals::{PortalForm, Portals};
pub use texture_lump::TextureLump;
pub use texture_wad::{TextureWad, WadKind};
pub use textures::Miptex;
