//! The Quake and Half-Life front end: compiles `.map` files, reads any compiler's BSP29, BSP2 or
//! BSP30, turns it into a scene, and traces through its hulls.
//!
//! Internal to `drova`, which alone is stable.

mod brush_list;
mod cache;
mod check;
mod compile;
mod contents;
mod convex;
mod demo;
mod error;
mod face_index;
mod game;
pub mod hints;
mod hull;
mod hull_cells;
mod leaf_contents;
mod leak;
mod level;
mod light;
mod limit_places;
mod limits;
mod map;
mod records;
mod scene;
mod tolerance;
mod vis;

pub use brush_list::{BrushList, ListedBrush};
pub use cache::Cache;
pub use check::{CheckOptions, check};
pub use compile::{
    ClipType, Compiled, Embed, Options, SideFile, StandIn, compile, update_entities,
};
pub use demo::{DEMO_WAD, demo_map, demo_textures};
pub use drova_formats::quake::bsp::{Contents, Error as BspError, Format};
pub use drova_formats::quake::map::Error as MapError;
pub use drova_formats::quake::portals::{Error as PortalFileError, PortalForm};
pub use drova_formats::{Resolver, without_bom};
pub use drova_light::Focus;
pub use error::Error;
pub use game::{Ambient, Liquids};
pub use hull::Hull;
pub use leak::{Cover, CoverKind, Gap, Leak};
pub use level::Level;
pub use light::{LightCost, LightOptions, LightReach, Lighting};
pub use map::used_textures::UsedTextures;
pub use map::{number_diagnostics, wad_config};
pub use scene::Assets;
pub use vis::{Survey, UpdatedVis, VisOptions, update_vis};

use self::contents::{BrushContents, DetailLevel, LeafContents};
use self::game::Game;
