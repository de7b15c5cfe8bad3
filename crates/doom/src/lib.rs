//! The Doom front end: builds the nodes, BLOCKMAP and REJECT of Doom, Hexen and UDMF maps, and
//! reads any builder's nodes back as a scene.
//!
//! Internal to `drova`, which alone is stable.

mod blockmap;
mod cell;
mod check;
mod compile;
mod demo;
mod directory;
mod error;
mod limit_places;
mod limits;
mod linedefs;
mod map;
mod map_tree;
mod materials;
mod minisegs;
mod movers;
mod node_format;
mod old_reject;
mod options;
mod overflow;
mod package;
mod polyobjects;
mod rebuild;
mod reject;
mod rounding;
mod scene;
mod selection;
mod things;
mod tolerance;
mod tricks;
mod wad;
mod walls;

pub use check::CheckOptions;
pub use demo::demo_wad;
pub use drova_formats::doom::Error as LumpError;
pub use drova_formats::doom::nodes::NodeFormat;
pub use drova_formats::pk3::Error as Pk3Error;
pub use drova_formats::wad::Error as WadError;
pub use error::{Error, MapFault};
pub use map::Map;
pub use options::{Blockmap, Options, Reject, Target};
pub use overflow::{State, Survey, Viewpoint};
pub use package::{is_resource, pack_resources};
pub use rebuild::{BuiltMap, Report};
pub use things::Thing;
pub use wad::{Wad, check_resource};
