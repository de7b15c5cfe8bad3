//! The Quake and Half-Life front end: compiles `.map` files, reads any compiler's BSP29, BSP2 or
//! BSP30, turns it into a scene, and traces through its hulls.
//!
//! Internal to `drova`, which alone is stable.

// The games' rules and the tolerances are each kept in one place, with those that only a build reads.
#![cfg_attr(not(feature = "build"), allow(dead_code, unused_imports))]

mod bevels;
mod brush_list;
#[cfg(feature = "build")]
mod cache;
#[cfg(feature = "build")]
mod check;
#[cfg(feature = "build")]
mod compile;
mod contents;
mod convex;
#[cfg(feature = "build")]
mod demo;
mod error;
#[cfg(feature = "build")]
mod face_index;
mod game;
#[cfg(feature = "build")]
pub mod hints;
mod hull;
mod hull_brushes;
#[cfg(feature = "build")]
mod hull_cells;
mod leaf_contents;
mod leak;
mod level;
#[cfg(feature = "build")]
mod light;
mod limit_places;
mod limits;
#[cfg(feature = "build")]
mod map;
mod records;
mod runtime;
#[cfg(feature = "build")]
mod scene;
mod texture_names;
mod tolerance;
#[cfg(feature = "build")]
mod vis;

pub use brush_list::{BrushList, ListedBrush};
#[cfg(feature = "build")]
pub use cache::Cache;
#[cfg(feature = "build")]
pub use check::{CheckOptions, check};
#[cfg(feature = "build")]
pub use compile::{
    ClipType, Compiled, Embed, Options, SideFile, StandIn, compile, update_entities,
};
#[cfg(feature = "build")]
pub use demo::{DEMO_WAD, demo_map, demo_textures};
pub use drova_formats::quake::bsp::{Contents, Error as BspError, Format};
pub use drova_formats::quake::map::Error as MapError;
pub use drova_formats::quake::portals::{Error as PortalFileError, PortalForm};
pub use drova_formats::{Resolver, without_bom};
#[cfg(feature = "build")]
pub use drova_light::Focus;
pub use error::Error;
pub use game::{Ambient, Liquids};
pub use hull::Hull;
pub use leak::{Cover, CoverKind, Gap, Leak};
pub use level::Level;
#[cfg(feature = "build")]
pub use light::{LightCost, LightOptions, LightReach, Lighting};
#[cfg(feature = "build")]
pub use map::used_textures::UsedTextures;
#[cfg(feature = "build")]
pub use map::values::{public_texture_name, public_value};
#[cfg(feature = "build")]
pub use map::{number_diagnostics, wad_config};
pub use runtime::{
    Assets, Atlas, Cluster, Clusters, Entity, Face, KeyError, Material, MaterialKind, Mesh, Meshes,
    Model,
};
#[cfg(feature = "build")]
pub use vis::{Survey, UpdatedVis, VisOptions, update_vis};

use self::contents::{BrushContents, DetailLevel, LeafContents};
use self::game::Game;
