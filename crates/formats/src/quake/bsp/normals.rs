//! `FACENORMALS`, the BSPX lump that holds a normal, a tangent and a bitangent for each corner of
//! each face, as places in a table of vectors.

use std::collections::HashMap;

use zerocopy::little_endian::{F32, U32};
use zerocopy::{FromBytes, IntoBytes};

use super::Bsp;

const NAME: &str = "FACENORMALS";

impl Bsp {
    /// The normal at each corner of each face in turn, if the level has the lump and it is sound.
    pub fn corner_normals(&self) -> Option<Vec<[f32; 3]>> {
        let (count, rest) = U32::read_from_prefix(self.bspx(NAME)?).ok()?;
        let (vectors, rest) =
            <[[F32; 3]]>::ref_from_prefix_with_elems(rest, count.get() as usize).ok()?;
        let count = self.faces.iter().map(|face| face.edges.len()).sum();
        let (corners, _) = <[[U32; 3]]>::ref_from_prefix_with_elems(rest, count).ok()?;
        let normal = |[at, ..]: &[U32; 3]| Some(vectors.get(at.get() as usize)?.map(F32::get));
        corners.iter().map(normal).collect()
    }

    /// Adds the lump, from the three vectors of each corner of each face in turn.
    pub fn add_corner_normals(&mut self, corners: impl Iterator<Item = [[f32; 3]; 3]>) {
        let (mut vectors, mut known) = (Vec::new(), HashMap::new());
        let place = |vector: [f32; 3]| {
            *known.entry(vector.map(f32::to_bits)).or_insert_with(|| {
                vectors.push(vector.map(F32::new));
                U32::new(vectors.len() as u32 - 1)
            })
        };
        let places: Vec<_> = corners.flatten().map(place).collect();
        let count = U32::new(vectors.len() as u32);
        self.add_bspx(NAME, [count.as_bytes(), vectors.as_bytes(), places.as_bytes()].concat());
    }
}
