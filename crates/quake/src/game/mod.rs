//! What differs between the games, as data. No pass asks which game it is compiling.

mod half_life;
mod others;
mod quake;
mod textures;

use drova_formats::quake::{Format, PortalForm, WadKind};
use drova_geom::{Bounds, DVec3, IVec3};

pub(crate) use self::others::{OTHER_GAMES, OtherGame};
pub use self::textures::Ambient;
pub(crate) use self::textures::{EVERY_HULL, Marker, TextureKind, TextureRules, matches_any};
#[cfg(feature = "build")]
use crate::light::{Request, Setup};
use crate::{BrushContents, Error};

/// The first is assumed of a map that shows no sign of its game.
pub(crate) const GAMES: [&Game; 2] = [&quake::QUAKE, &half_life::HALF_LIFE];

#[derive(Clone)]
pub(crate) struct Game {
    pub name: &'static str,
    /// The plainest first. An engine that reads one reads those before it.
    pub formats: &'static [Format],
    /// The low and the high corner of the mover's box in hulls 1 and up.
    pub clip_hulls: &'static [[[i32; 3]; 2]],
    /// The numbers of those that players move in.
    pub player_hulls: &'static [usize],
    /// How far a player's eye is above their origin.
    pub eye_height: f64,
    /// What the engine adds all round a model's box as it loads it.
    pub model_padding: f64,
    pub textures: TextureRules,
    pub entities: EntityRules,
    pub wads: WadRules,
    pub limits: Limits,
    pub portal_form: PortalForm,
    pub liquids: Liquids,
    /// Whether a `func_detail_fence` has a solid leaf of its own, by which the light tool tells it from a wall.
    pub fences_have_leaves: bool,
    /// Whether its editors read a leak from a `.lin` file.
    pub has_line_pointfile: bool,
    pub bytes_per_luxel: usize,
    /// What a level's entities ask of the light.
    #[cfg(feature = "build")]
    pub light_setup: fn(&Request<'_>) -> Result<Setup, Error>,
    pub signs: Signs,
}

#[derive(Clone)]
pub(crate) struct EntityRules {
    /// Whether a brush entity is solid whatever its textures.
    pub models_are_solid: bool,
    /// The key that makes a `func_detail` or a `func_group` detail, if the class alone does not.
    pub detail_key: Option<&'static str>,
    /// Whether the compiler, and not the light tool, gives lights their styles and their classes.
    pub rewrites_for_hlrad: bool,
    /// Whether the compiler takes the spaces off the start of a key.
    pub trims_keys: bool,
    /// Whether the light tool is ericw-tools', which reads the keys of groups and edits entities.
    pub has_light_keys: bool,
    /// The `spawnflags` of an entity that is not there on normal skill.
    pub absent_flags: u32,
    /// The solid classes that have a bit of `spawnflags` with which they stop nothing.
    pub passable_flags: &'static [(&'static str, u32)],
    /// How far above its destination a teleporter puts a player's origin.
    pub teleport_rise: f64,
}

#[derive(Clone)]
pub(crate) struct WadRules {
    pub kind: WadKind,
    /// Whether the engine can take a texture from a WAD, so that a level need only name it.
    pub are_loaded_by_engine: bool,
    /// Whether a name that several WADs hold is taken from the last of them, and not the first.
    pub last_wins: bool,
}

#[derive(Clone)]
pub(crate) struct Limits {
    /// The two limits of the 16-bit format on which the games differ.
    pub planes: usize,
    pub clipnodes: usize,
    /// What the original engine holds less of than its format does, and how much.
    pub engine: &'static [(&'static str, usize)],
    /// Whether players still use that engine, so that a build warns of its limits.
    pub engine_is_current: bool,
    /// The most models in the engines that have taken its place.
    pub port_models: Option<usize>,
    /// How far from the origin those show an entity, unless the player chooses another protocol.
    pub protocol_reach: Option<f64>,
    /// The textures whose faces they cut up to warp even if those are lit. Those of sky and
    /// of an unlit liquid always are.
    pub warped_when_lit: &'static [&'static str],
    /// The most texels across a lit face that any engine takes.
    pub extent: usize,
}

/// What a map of this game holds, and those of the others do not. Each is a list of patterns,
/// parted by spaces.
#[derive(Clone)]
pub(crate) struct Signs {
    /// What follows `// Game:` in an editor's header, with `-` for each space.
    pub headers: &'static str,
    pub textures: &'static str,
    pub classes: &'static str,
    pub keys: &'static str,
    /// A key that holds a colour and a brightness together.
    pub four_number_key: Option<&'static str>,
    /// A texture WAD, or a folder on the way to one.
    pub places: &'static str,
}

/// Whether sight passes the surface of a liquid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Liquids {
    /// It does, as Quake's compilers have it.
    Clear,
    /// It does not, as Half-Life's have it.
    Opaque,
}

impl Game {
    pub fn of(format: Format) -> &'static Self {
        let game = GAMES.into_iter().find(|game| game.formats.contains(&format));
        game.expect("each format is some game's")
    }

    pub fn of_wad(kind: WadKind) -> &'static Self {
        GAMES.into_iter().find(|game| game.wads.kind == kind).unwrap_or(GAMES[0])
    }

    /// The format to fall back on when a level outgrows this one.
    pub fn wider_than(format: Format) -> Option<Format> {
        Self::of(format).formats.iter().copied().skip_while(|&each| each != format).nth(1)
    }

    /// How many hulls a model has, counting hull 0.
    pub fn hulls(&self) -> usize {
        1 + self.clip_hulls.len()
    }

    /// The box that a hull is for, about the mover's origin.
    pub fn mover(&self, hull: usize) -> Bounds<DVec3> {
        let corners = hull.checked_sub(1).map_or([[0; 3]; 2], |at| self.clip_hulls[at]);
        Bounds::around(corners.map(|corner| IVec3::from(corner).as_dvec3()))
    }

    /// Whether space with these contents is stored apart from the one solid leaf.
    pub fn has_leaf(&self, contents: BrushContents) -> bool {
        contents != BrushContents::Solid
            && (contents != BrushContents::Fence || self.fences_have_leaves)
    }
}
