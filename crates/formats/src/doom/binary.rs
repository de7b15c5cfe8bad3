//! The records of Doom's and Hexen's binary maps.

use std::io::{Read, Seek};

use zerocopy::little_endian::{I16, U16};
use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::level::{Level, Linedef, NONE, Sector, Sidedef, TextureName, Thing};
use super::nodes::disk::{Coordinate, Index};
use super::{Error, MapFormat, MapLayout, check_index, lump};
use crate::wad::{Name, Reader};

/// The flags of a thing that is there at every skill level.
const EVERY_SKILL: u16 = 7;

/// `A` is the special and what it acts on.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C, packed)]
struct DiskLinedef<A> {
    vertices: [U16; 2],
    flags: U16,
    action: A,
    sidedefs: [U16; 2],
}

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct DiskSidedef {
    offset: [I16; 2],
    textures: [Name; 3],
    sector: U16,
}

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct DiskSector {
    heights: [I16; 2],
    flats: [Name; 2],
    light: I16,
    special: U16,
    tag: U16,
}

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct DoomThing {
    pub position: [I16; 2],
    pub angle: I16,
    pub kind: U16,
    pub flags: U16,
}

#[derive(Clone, Copy, FromBytes, IntoBytes)]
#[repr(C)]
pub(super) struct HexenThing {
    pub id: U16,
    pub position: [I16; 2],
    pub height: I16,
    pub angle: I16,
    pub kind: U16,
    pub flags: U16,
    pub action: [u8; 6],
}

impl<A> DiskLinedef<A> {
    fn widen(self, [special, tag]: [u16; 2]) -> Linedef {
        let (vertices, sidedefs) = (self.vertices.map(u32::from), self.sidedefs.map(U16::or_none));
        Linedef { vertices, sidedefs, flags: { self.flags }.get(), special, tag }
    }
}

pub(super) fn read(wad: &Reader<impl Read + Seek>, map: &MapLayout) -> Result<Level, Error> {
    let thing = |position: [I16; 2], angle: I16, kind: U16| Thing {
        position: position.map(I16::get),
        angle: angle.get(),
        kind: kind.get(),
    };
    let mut level = Level { format: map.format(), ..Level::default() };
    if level.format == MapFormat::Hexen {
        let things = map.read::<HexenThing>(wad, "THINGS")?.into_iter();
        level.things.extend(things.map(|own| thing(own.position, own.angle, own.kind)));
        let lines = map.read::<DiskLinedef<[u8; 6]>>(wad, "LINEDEFS")?.into_iter();
        level.linedefs.extend(lines.map(|own| own.widen([0, 1].map(|at| own.action[at].into()))));
    } else {
        let things = map.read::<DoomThing>(wad, "THINGS")?.into_iter();
        level.things.extend(things.map(|own| thing(own.position, own.angle, own.kind)));
        let lines = map.read::<DiskLinedef<[U16; 2]>>(wad, "LINEDEFS")?.into_iter();
        level.linedefs.extend(lines.map(|own| own.widen(own.action.map(U16::get))));
    }
    let sidedef = |DiskSidedef { offset, textures: [upper, lower, middle], sector }| Sidedef {
        offset: offset.map(I16::get),
        upper: TextureName::Short(upper),
        lower: TextureName::Short(lower),
        middle: TextureName::Short(middle),
        sector: sector.or_none(),
    };
    let sector = |DiskSector { heights, flats, light, special, tag }| {
        let [floor_flat, ceiling_flat] = flats.map(TextureName::Short);
        let [floor, ceiling] = heights.map(I16::get);
        let [special, tag] = [special, tag].map(U16::get);
        Sector { floor, ceiling, floor_flat, ceiling_flat, light: light.get(), special, tag }
    };
    level.sidedefs.extend(map.read(wad, "SIDEDEFS")?.into_iter().map(sidedef));
    let vertices = map.read::<[I16; 2]>(wad, "VERTEXES")?.into_iter();
    level.vertices.extend(vertices.map(|at| at.map(I16::fixed)));
    level.sectors.extend(map.read(wad, "SECTORS")?.into_iter().map(sector));
    check_indices(&level)?;
    Ok(level)
}

fn check_indices(level: &Level) -> Result<(), Error> {
    for (number, linedef) in level.linedefs.iter().enumerate() {
        let owner = ("linedef", number);
        for vertex in linedef.vertices {
            check_index(owner, ("vertex", vertex as usize), level.vertices.len())?;
        }
        for sidedef in linedef.sidedefs.into_iter().filter(|&sidedef| sidedef != NONE) {
            check_index(owner, ("sidedef", sidedef as usize), level.sidedefs.len())?;
            let sector = level.sidedefs[sidedef as usize].sector;
            if sector != NONE {
                let owner = ("a sidedef of linedef", number);
                check_index(owner, ("sector", sector as usize), level.sectors.len())?;
            }
        }
    }
    Ok(())
}

impl Level {
    /// LINEDEFS in Doom's format, which holds all of a linedef that was read from it.
    pub fn linedef_lump(&self) -> Vec<u8> {
        lump(&self.linedefs, |own| DiskLinedef {
            vertices: own.vertices.map(U16::narrow),
            flags: own.flags.into(),
            action: [own.special, own.tag].map(U16::new),
            sidedefs: own.sidedefs.map(U16::narrow),
        })
    }

    /// The five lumps that an editor saves in Doom's format, for a map that was made in memory.
    pub fn to_lumps(&self) -> [(&'static str, Vec<u8>); 5] {
        let short = |name: TextureName| self.name(&name).iter().copied().collect();
        let things = lump(&self.things, |own| DoomThing {
            position: own.position.map(I16::new),
            angle: own.angle.into(),
            kind: own.kind.into(),
            flags: EVERY_SKILL.into(),
        });
        let sidedefs = lump(&self.sidedefs, |own| DiskSidedef {
            offset: own.offset.map(I16::new),
            textures: [own.upper, own.lower, own.middle].map(short),
            sector: U16::narrow(own.sector),
        });
        let sectors = lump(&self.sectors, |own| DiskSector {
            heights: [own.floor, own.ceiling].map(I16::new),
            flats: [own.floor_flat, own.ceiling_flat].map(short),
            light: own.light.into(),
            special: own.special.into(),
            tag: own.tag.into(),
        });
        [
            ("THINGS", things),
            ("LINEDEFS", self.linedef_lump()),
            ("SIDEDEFS", sidedefs),
            ("VERTEXES", lump(&self.vertices, |at| at.map(I16::from_fixed))),
            ("SECTORS", sectors),
        ]
    }
}
