//! The part of a map that its author makes, in a form that is the same for every map format.

use super::MapFormat;
use crate::wad::Name;

/// One map unit, in the 16.16 fixed point of vertices.
pub const UNIT: i32 = 1 << 16;

/// Stands for no sidedef in a linedef, and no sector in a sidedef.
pub const NONE: u32 = u32::MAX;

/// A line of the map.
#[derive(Clone, Copy, Debug)]
pub struct Linedef {
    /// The start and the end.
    pub vertices: [u32; 2],
    /// The front and the back, or [`NONE`].
    pub sidedefs: [u32; 2],
    /// Bits such as [`Self::TWO_SIDED`].
    pub flags: u16,
    /// What it does in the game.
    pub special: u16,
    /// What it does that to: Doom's tag, or Hexen's first argument.
    pub tag: u16,
}

impl Linedef {
    /// The flag for a line that cannot be crossed.
    pub const BLOCKING: u16 = 1;
    /// The flag for one that only monsters cannot cross.
    pub const BLOCKS_MONSTERS: u16 = 2;
    /// The flag that promises a back side.
    pub const TWO_SIDED: u16 = 4;
    /// The upper texture hangs from the ceiling.
    pub const UPPER_UNPEGGED: u16 = 8;
    /// The middle texture stands on the floor, and the lower one is as if it hung from the ceiling.
    pub const LOWER_UNPEGGED: u16 = 16;
}

/// The name of a texture or a flat, which [`Level::name`] spells out.
#[derive(Clone, Copy, Debug)]
pub enum TextureName {
    /// Up to eight bytes.
    Short(Name),
    /// A place among [`Level::long_names`].
    Long(u32),
}

impl TextureName {
    /// The name that stands for no texture.
    pub fn blank() -> Self {
        Self::Short(Name::new("-"))
    }

    /// Whether it names no texture.
    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Short(name) if matches!(name.bytes(), b"" | b"-"))
    }
}

/// One side of one or more lines.
#[derive(Clone, Copy, Debug)]
pub struct Sidedef {
    /// How far the textures are shifted, across and down.
    pub offset: [i16; 2],
    /// The texture above an opening.
    pub upper: TextureName,
    /// The texture below an opening.
    pub lower: TextureName,
    /// The texture of a solid wall.
    pub middle: TextureName,
    /// The sector that it faces, or [`NONE`].
    pub sector: u32,
}

/// An area with one floor and one ceiling.
#[derive(Clone, Copy, Debug)]
pub struct Sector {
    /// The height of the floor.
    pub floor: i16,
    /// The height of the ceiling.
    pub ceiling: i16,
    /// The floor's texture.
    pub floor_flat: TextureName,
    /// The ceiling's texture.
    pub ceiling_flat: TextureName,
    /// From 0, black, to 255.
    pub light: i16,
    /// What it does of itself, in a binary map.
    pub special: u16,
    /// What lines call it.
    pub tag: u16,
}

/// A player's start, a monster, an item or a marker.
#[derive(Clone, Copy, Debug)]
pub struct Thing {
    /// Where it stands, to the nearest unit.
    pub position: [i16; 2],
    /// Degrees anticlockwise from east, or the number of a polyobject.
    pub angle: i16,
    /// What it is.
    pub kind: u16,
}

impl Thing {
    /// The kind that marks where player 1 starts.
    pub const PLAYER_ONE: u16 = 1;
}

/// What a builder or a viewer needs of a map. It is never written back over the author's lumps.
#[derive(Clone, Debug, Default)]
pub struct Level {
    /// How the map is stored.
    pub format: MapFormat,
    /// The things.
    pub things: Vec<Thing>,
    /// The linedefs.
    pub linedefs: Vec<Linedef>,
    /// The sidedefs.
    pub sidedefs: Vec<Sidedef>,
    /// The vertices in fixed point, with any that the last build added. Every coordinate is even.
    pub vertices: Vec<[i32; 2]>,
    /// The sectors.
    pub sectors: Vec<Sector>,
    /// The names of over eight bytes, which only a UDMF map has.
    pub long_names: Vec<Vec<u8>>,
}

impl Level {
    /// The whole name of a texture or a flat.
    pub fn name<'a>(&'a self, name: &'a TextureName) -> &'a [u8] {
        match name {
            TextureName::Short(name) => name.bytes(),
            TextureName::Long(index) => &self.long_names[*index as usize],
        }
    }

    /// The sectors in front of and behind a linedef.
    #[inline]
    pub fn sectors_of(&self, linedef: &Linedef) -> [Option<u32>; 2] {
        let sector = |sidedef| Some(self.sidedefs.get(sidedef as usize)?.sector);
        linedef.sidedefs.map(|sidedef| sector(sidedef).filter(|&own| own != NONE))
    }

    /// The start and end of a linedef, in fixed point.
    #[inline]
    pub fn ends_of(&self, linedef: &Linedef) -> [[i32; 2]; 2] {
        linedef.vertices.map(|vertex| self.vertices[vertex as usize])
    }

    /// The start and end of a linedef, in map units.
    #[inline]
    pub fn points_of(&self, linedef: &Linedef) -> [[f64; 2]; 2] {
        self.ends_of(linedef).map(|end| end.map(|at| f64::from(at) / f64::from(UNIT)))
    }
}
