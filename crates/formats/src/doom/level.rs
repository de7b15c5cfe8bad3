//! The part of a map that its author makes.

use std::io::{Read, Seek};

use zerocopy::little_endian::{I16, U16};
use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::{Error, MapFormat, MapLayout, check_index};
use crate::wad::{Name, Reader};

/// Stands for no sidedef in a linedef, and no sector in a sidedef.
pub const NONE: u16 = u16::MAX;

/// A record of VERTEXES: x, then y.
pub type Vertex = [I16; 2];

/// A record of LINEDEFS, in Doom's format.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Linedef {
    /// The start and the end.
    pub vertices: [U16; 2],
    /// Bits such as [`Self::TWO_SIDED`].
    pub flags: U16,
    /// What it does in the game, and the tag of what it does it to. Zero for a Hexen line.
    pub action: [U16; 2],
    /// The front and the back, or [`NONE`].
    pub sidedefs: [U16; 2],
}

impl Linedef {
    /// The flag for a line that cannot be crossed.
    pub const BLOCKING: u16 = 1;
    /// The flag that promises a back side.
    pub const TWO_SIDED: u16 = 4;
    /// The upper texture hangs from the ceiling.
    pub const UPPER_UNPEGGED: u16 = 8;
    /// The middle texture stands on the floor, and the lower one is as if it hung from the ceiling.
    pub const LOWER_UNPEGGED: u16 = 16;
}

#[derive(Clone, Copy, FromBytes, IntoBytes)]
#[repr(C)]
struct HexenLinedef {
    vertices: [U16; 2],
    flags: U16,
    action: [u8; 6],
    sidedefs: [U16; 2],
}

/// A record of SIDEDEFS.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Sidedef {
    /// How far the textures are shifted, across and down.
    pub offset: [I16; 2],
    /// The texture above an opening.
    pub upper: Name,
    /// The texture below an opening.
    pub lower: Name,
    /// The texture of a solid wall.
    pub middle: Name,
    /// The sector that it faces, or [`NONE`].
    pub sector: U16,
}

/// A record of SECTORS.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Sector {
    /// The height of the floor.
    pub floor: I16,
    /// The height of the ceiling.
    pub ceiling: I16,
    /// The floor's texture.
    pub floor_flat: Name,
    /// The ceiling's texture.
    pub ceiling_flat: Name,
    /// From 0, black, to 255.
    pub light: I16,
    /// What it does in the game, and its tag.
    pub action: [U16; 2],
}

/// A record of THINGS, in Doom's format.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Thing {
    /// Where it stands.
    pub position: Vertex,
    /// Degrees anticlockwise from east.
    pub angle: I16,
    /// What it is. Player 1's start is 1.
    pub kind: U16,
    /// The skill levels and game modes that it appears in.
    pub flags: U16,
}

#[derive(Clone, Copy, FromBytes, IntoBytes)]
#[repr(C)]
struct HexenThing {
    id: U16,
    position: Vertex,
    height: I16,
    angle: I16,
    kind: U16,
    flags: U16,
    action: [u8; 6],
}

/// The five lumps that an editor saves. Hexen's records are cut down to Doom's.
#[derive(Clone, Debug, Default)]
pub struct Level {
    /// THINGS.
    pub things: Vec<Thing>,
    /// LINEDEFS.
    pub linedefs: Vec<Linedef>,
    /// SIDEDEFS.
    pub sidedefs: Vec<Sidedef>,
    /// VERTEXES, with any that the last build added.
    pub vertices: Vec<Vertex>,
    /// SECTORS.
    pub sectors: Vec<Sector>,
}

impl Level {
    /// Reads a binary map. Every index that a linedef leads to is then in range, or [`NONE`].
    pub fn read(wad: &Reader<impl Read + Seek>, map: &MapLayout) -> Result<Self, Error> {
        let (things, linedefs) = if map.format() == MapFormat::Hexen {
            let thing = |HexenThing { position, angle, kind, flags, .. }| Thing {
                position,
                angle,
                kind,
                flags,
            };
            let linedef = |HexenLinedef { vertices, flags, sidedefs, .. }| Linedef {
                vertices,
                flags,
                action: [U16::ZERO; 2],
                sidedefs,
            };
            (
                map.read(wad, "THINGS")?.into_iter().map(thing).collect(),
                map.read(wad, "LINEDEFS")?.into_iter().map(linedef).collect(),
            )
        } else {
            (map.read(wad, "THINGS")?, map.read(wad, "LINEDEFS")?)
        };
        let level = Self {
            things,
            linedefs,
            sidedefs: map.read(wad, "SIDEDEFS")?,
            vertices: map.read(wad, "VERTEXES")?,
            sectors: map.read(wad, "SECTORS")?,
        };
        level.check_indices()?;
        Ok(level)
    }

    fn check_indices(&self) -> Result<(), Error> {
        for (number, linedef) in self.linedefs.iter().enumerate() {
            let owner = ("linedef", number);
            for vertex in linedef.vertices {
                check_index(owner, ("vertex", vertex.into()), self.vertices.len())?;
            }
            for sidedef in linedef.sidedefs.into_iter().filter(|&sidedef| sidedef != NONE) {
                check_index(owner, ("sidedef", sidedef.into()), self.sidedefs.len())?;
                let sector = self.sidedefs[usize::from(sidedef)].sector;
                if sector != NONE {
                    let owner = ("a sidedef of linedef", number);
                    check_index(owner, ("sector", sector.into()), self.sectors.len())?;
                }
            }
        }
        Ok(())
    }

    /// The sectors in front of and behind a linedef.
    #[inline]
    pub fn sectors_of(&self, linedef: &Linedef) -> [Option<u16>; 2] {
        linedef.sidedefs.map(|sidedef| {
            let sidedef = self.sidedefs.get(usize::from(sidedef)).filter(|_| sidedef != NONE)?;
            Some(sidedef.sector.get()).filter(|&sector| sector != NONE)
        })
    }

    /// The start and end of a linedef.
    #[inline]
    pub fn ends_of(&self, linedef: &Linedef) -> [[i32; 2]; 2] {
        linedef.vertices.map(|vertex| self.vertices[usize::from(vertex)].map(i32::from))
    }
}
