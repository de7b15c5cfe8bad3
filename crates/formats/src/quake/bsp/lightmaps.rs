//! Where a face's lightmap lies, and `DECOUPLED_LM`, the BSPX lump that frees that from its texture.

use drova_geom::DVec4;
use zerocopy::little_endian::{F32, I32, U16};
use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::{Bsp, Face};

/// The texels across a standard luxel.
const LUXEL: f64 = 16.0;

#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct Record {
    size: [U16; 2],
    start: I32,
    axes: [[F32; 4]; 2],
}

/// Where a face's luxels are: on it, at whole coordinates from zero up, and in the file.
#[derive(Clone, Copy, Debug, Default)]
pub struct LightmapPlace {
    /// Each coordinate, as factors of x, y and z and a constant.
    pub axes: [DVec4; 2],
    /// How many there are across and down.
    pub size: [usize; 2],
    /// As [`Face::lightmap`].
    pub start: Option<usize>,
}

impl Bsp {
    /// The lump that holds what a `.lit` file does.
    pub const COLOUR_LUMP: &str = "RGBLIGHTING";
    /// The lump that gives each face's lightmap a projection of its own.
    pub const DECOUPLED_LUMP: &str = "DECOUPLED_LM";

    /// The one that an engine uses if it reads no BSPX lump.
    pub fn standard_lightmap(&self, face: &Face) -> LightmapPlace {
        let (extent, vectors) = (self.lightmap_extent(face), self.texinfo[face.texinfo].vectors());
        LightmapPlace {
            axes: [0, 1].map(|at| vectors[at] / LUXEL - DVec4::W * f64::from(extent[at].0)),
            size: extent.map(|(_, luxels)| luxels),
            start: face.lightmap,
        }
    }

    /// That of the face with a number, if the level has the lump.
    pub fn decoupled_lightmap(&self, face: usize) -> Option<LightmapPlace> {
        let bytes = self.bspx(Self::DECOUPLED_LUMP)?.get(face * size_of::<Record>()..)?;
        let (Record { size, start, axes }, _) = Record::read_from_prefix(bytes).ok()?;
        Some(LightmapPlace {
            axes: axes.map(|axis| axis.map(f64::from).into()),
            size: size.map(usize::from),
            start: start.get().try_into().ok(),
        })
    }

    /// Adds the lump, from a place for each face.
    pub fn add_decoupled_lightmaps(&mut self, places: &[LightmapPlace]) {
        let record = |place: &LightmapPlace| Record {
            size: place.size.map(|luxels| U16::new(luxels as u16)),
            start: I32::new(place.start.map_or(-1, |start| start as i32)),
            axes: place.axes.map(|axis| axis.as_vec4().to_array().map(F32::new)),
        };
        let records: Vec<_> = places.iter().map(record).collect();
        self.add_bspx(Self::DECOUPLED_LUMP, records.as_bytes().into());
    }
}
