//! The mesh front end: reads OBJ, glTF, STL and PLY, compiles them, and stores the result as `.drova`.
//!
//! Internal to `drova`, which alone is stable.

mod check;
mod degenerate;
mod error;
mod from_tree;
#[cfg(feature = "import")]
mod import;
mod materials;
mod mesh;
mod model;
mod tolerance;

pub use drova_formats::Resolver;
pub use drova_formats::compiled::Error as CompiledError;
pub use drova_formats::facets::{Error as FacetError, Fault as FacetFault, Place};
pub use drova_formats::wavefront::{Error as ObjError, Fault as ObjFault};

pub use self::check::check;
pub use self::error::Error;
pub use self::mesh::Mesh;
pub use self::model::Model;
