//! Why a level was not read or compiled.

use drova_formats::quake::Format;
use drova_geom::DVec3;
use drova_report::{Cancelled, Code, Diagnostic, Limit};
#[cfg(feature = "build")]
use drova_tree::BuildError;

use crate::{BspError, Game, Leak, MapError, PortalFileError};

/// Why a level was not read or compiled.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is at fault.
    #[error(transparent)]
    Bsp(#[from] BspError),
    /// A line of a map is at fault.
    #[error(transparent)]
    Map(#[from] MapError),
    /// A map was saved in an encoding that no compiler or editor reads.
    #[error("it is UTF-16 text; save it as UTF-8 or ANSI")]
    Utf16,
    /// A map is for a game that is not built.
    #[error(
        "this is a {game} map, and drova does not build those yet; if it is really for Quake or Half-Life, make its first line `// Game: Quake` or `// Game: Half-Life`"
    )]
    #[non_exhaustive]
    OtherGame {
        /// The game's name.
        game: &'static str,
        /// The line of a sign of it.
        line: usize,
    },
    /// A `misc_external_map` cannot be used.
    #[error("cannot import `{name}`: {cause}")]
    #[non_exhaustive]
    External {
        /// The entity's line.
        line: usize,
        /// The map that it names.
        name: String,
        /// Why not.
        cause: String,
    },
    /// A map has nothing to compile.
    #[error("it has no worldspawn entity, or no brush")]
    NoWorld,
    /// A map cannot be built as its author meant it. The diagnostic has the cause and the line.
    #[error("{}", .0.message)]
    Source(Box<Diagnostic>),
    /// Neither a header nor a texture WAD tells a map's game, and it has signs of both.
    #[error(
        "line {quake} looks like Quake and line {half_life} like Half-Life; say which it is with --target"
    )]
    #[non_exhaustive]
    UnknownGame {
        /// The line of a sign of Quake.
        quake: usize,
        /// The line of a sign of Half-Life.
        half_life: usize,
    },
    /// Only entities were to be updated, but the brush entities are not those of the old level.
    #[error("brush entities have been added, moved or removed, so it needs a full build")]
    ModelsChanged,
    /// It is too big for its format.
    #[error("it has {limit} for {format}{}", if Game::wider_than(*format).is_some() { "; --target bsp2 would hold it" } else { "" })]
    #[non_exhaustive]
    Limit {
        /// The first limit that it breaks.
        limit: Limit,
        /// The format.
        format: Format,
    },
    /// A line of a portal file is at fault.
    #[error(transparent)]
    PortalFile(#[from] PortalFileError),
    /// A portal file does not fit the tree, near this place.
    #[error("the portals belong to another build of the map; build it again, or delete this file")]
    StalePortals(DVec3),
    /// A `.texinfo.json` file is damaged, or is another build's.
    #[error("{0}; build the map again, or delete this file")]
    TexinfoFile(String),
    /// A `.lit` file is of another version, or is another build's.
    #[error("it is no version 1 .lit file with a colour for each of the level's luxels")]
    StaleLit,
    /// A compiled level is open to the void, so it can have no visible sets.
    #[error(
        "the level leaks, so it can have no visible sets; `drova build` on its map names the gap"
    )]
    Leaks,
    /// A map is not sealed, so there are no visible sets for hints to change.
    #[error("{0}")]
    Unsealed(Box<Leak>),
    /// The plane of a node has no unit normal, or is far outside the world.
    #[error("plane {0} makes no sense")]
    BadPlane(usize),
    /// Portals cannot be recovered, as a leaf is in the tree twice or is not counted in the world.
    #[error("leaf {0} is not one place in the world, so the level needs its portal file")]
    SharedLeaf(usize),
    /// It has too many clusters to be given visible sets.
    #[error("it has {0}; make more of it detail")]
    Clusters(Limit),
    /// Its textures are so fine that its faces would be cut into too many parts.
    #[error(
        "it needs about {limit}; give its textures a larger scale, starting with the face here"
    )]
    #[non_exhaustive]
    Lightmaps {
        /// How many.
        limit: Limit,
        /// The middle of the face that needs most.
        worst: DVec3,
    },
    /// Its tree is too large.
    #[cfg(feature = "build")]
    #[error(transparent)]
    Tree(BuildError),
    /// The caller cancelled the job, through its `Progress`.
    #[error("cancelled")]
    Cancelled,
}

#[cfg(feature = "build")]
impl From<BuildError> for Error {
    fn from(error: BuildError) -> Self {
        if matches!(error, BuildError::Cancelled) { Self::Cancelled } else { Self::Tree(error) }
    }
}

impl From<Cancelled> for Error {
    fn from(Cancelled: Cancelled) -> Self {
        Self::Cancelled
    }
}

impl Error {
    /// Refuses a map for the first fault among what was found in it.
    pub(crate) fn first_fault(found: &[Diagnostic]) -> Result<(), Self> {
        let fault = found.iter().find(|diagnostic| diagnostic.is_fault());
        fault.map_or(Ok(()), |fault| Err(Self::Source(fault.clone().into())))
    }

    /// Whether the input was understood, and it is the level that is at fault.
    pub fn is_level_fault(&self) -> bool {
        self.is_too_large() || matches!(self, Self::Source(_) | Self::Leaks | Self::Unsealed(_))
    }

    fn is_too_large(&self) -> bool {
        match self {
            #[cfg(feature = "build")]
            Self::Tree(_) => true,
            _ => matches!(self, Self::Limit { .. } | Self::Clusters(_) | Self::Lightmaps { .. }),
        }
    }
}

impl From<&Error> for Diagnostic {
    fn from(error: &Error) -> Self {
        let code = match error {
            Error::Unsealed(leak) => return Self::from(&**leak),
            Error::Source(fault) => return (**fault).clone(),
            Error::UnknownGame { .. } => Code::UnknownGame,
            Error::OtherGame { .. } => Code::OtherGame,
            Error::Leaks => Code::Leak,
            Error::StaleLit => Code::StaleLit,
            Error::StalePortals(_) => Code::StalePortals,
            _ if error.is_too_large() => Code::Limit,
            _ => Code::Unreadable,
        };
        let mut diagnostic = Self::error(code, error);
        match error {
            Error::Map(MapError { line, .. })
            | Error::PortalFile(PortalFileError { line, .. })
            | Error::OtherGame { line, .. }
            | Error::External { line, .. } => diagnostic.line = Some(*line),
            Error::StalePortals(place) | Error::Lightmaps { worst: place, .. } => {
                diagnostic.position = Some(place.to_array())
            }
            _ => {}
        }
        diagnostic
    }
}
