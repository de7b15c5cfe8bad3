//! The Quake and Half-Life front end: compiles `.map` files, reads any compiler's BSP29, BSP2 or
//! BSP30, turns it into a scene, and traces through its hulls.

mod compile;
mod hull;
mod level;
mod limits;
mod scene;

pub use compile::{
    Compiled, Embed, Gap, Leak, Options, Resolver, SideFile, compile, update_entities,
};
pub use drova_formats::quake::bsp::Format;
use drova_formats::quake::{bsp, map};
use drova_report::{Diagnostic, Limit};
use drova_tree::BuildError;
pub use hull::{Contents, Hull, Impact};
pub use level::Level;

/// Why a level was not read or compiled.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is at fault.
    #[error(transparent)]
    Bsp(#[from] bsp::Error),
    /// A line of a map is at fault.
    #[error(transparent)]
    Map(#[from] map::Error),
    /// A `misc_external_map` cannot be used.
    #[error("cannot import `{name}`: {cause}")]
    External {
        /// The entity's line.
        line: usize,
        /// The map that it names.
        name: String,
        /// Why not.
        cause: String,
    },
    /// A map has nothing to compile.
    #[error("it has no worldspawn entity, or no brush in its world")]
    NoWorld,
    /// Only entities were to be updated, but the brush entities are not those of the old level.
    #[error("brush entities have been added, moved or removed, so it needs a full build")]
    ModelsChanged,
    /// It is too big for its format.
    #[error("it has {limit} for {format}{}", if *format == Format::Bsp29 { "; --target bsp2 would hold it" } else { "" })]
    Limit {
        /// The first limit that it breaks.
        limit: Limit,
        /// The format.
        format: Format,
    },
    /// Its tree is too large.
    #[error(transparent)]
    Tree(#[from] BuildError),
}

impl Error {
    /// Whether the input was understood, and it is the level that is at fault.
    pub fn is_level_fault(&self) -> bool {
        matches!(self, Self::Limit { .. } | Self::Tree(_))
    }
}

impl From<&Error> for Diagnostic {
    fn from(error: &Error) -> Self {
        let diagnostic =
            Self::error(if error.is_level_fault() { "limit" } else { "unreadable" }, error);
        match error {
            Error::Map(map::Error { line, .. }) | Error::External { line, .. } => {
                diagnostic.on_line(*line)
            }
            _ => diagnostic,
        }
    }
}
