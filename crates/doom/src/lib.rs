//! The Doom front end: builds the nodes, BLOCKMAP and REJECT of Doom, Hexen and UDMF maps, and
//! reads any builder's nodes back as a scene.
//!
//! Internal to `drova`, which alone is stable.

mod blockmap;
mod cell;
mod check;
mod choice;
mod compile;
mod demo;
mod directory;
mod error;
mod limits;
mod linedefs;
mod looks;
mod map;
mod movers;
mod old_reject;
mod options;
mod outlines;
mod overflow;
mod polyobjects;
mod rebuild;
mod reject;
mod replay;
mod rounding;
mod scene;
mod tricks;
mod users;
mod wad;

pub use check::CheckOptions;
pub use demo::demo_wad;
pub use drova_formats::doom::Error as LumpError;
pub use drova_formats::doom::nodes::NodeFormat;
pub use drova_formats::wad::Error as WadError;
pub use error::{Error, MapFault};
pub use map::Map;
pub use options::{Blockmap, Options, Reject, Target};
pub use overflow::Viewpoint;
pub use rebuild::{BuiltMap, Report};
pub use wad::{Wad, check_resource};
