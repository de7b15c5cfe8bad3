//! Reading any compiler's output.

use std::ops::Range;

use zerocopy::FromBytes;
use zerocopy::little_endian::{F32, I16, I32, U16, U32};

use super::{Bsp, Entity, Error, Face, Format, LUMPS, Leaf, Miptex, Model, Node, Texinfo, disk};
use crate::quake::until_nul;

pub(super) struct File<'a> {
    bytes: &'a [u8],
    header: disk::Header,
}

impl<'a> File<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        let (header, _) = disk::Header::read_from_prefix(bytes).map_err(|_| Error::NotABsp)?;
        Ok(Self { bytes, header })
    }

    pub fn lump(&self, name: &'static str) -> Result<&[u8], Error> {
        let place = LUMPS.iter().position(|&own| own == name).expect("the name is a lump's");
        match self.header.lumps[place].map(|number| number.get() as usize) {
            [_, 0] => Ok(&[]),
            [offset, length] => {
                self.bytes.get(offset..offset.saturating_add(length)).ok_or(Error::BadLump(name))
            }
        }
    }

    pub fn table<T: FromBytes, U>(
        &self,
        name: &'static str,
        widen: impl Fn(T) -> U,
    ) -> Result<Vec<U>, Error> {
        let records = self.lump(name)?.chunks(size_of::<T>());
        records
            .map(|record| T::read_from_bytes(record).map(&widen).map_err(|_| Error::BadLump(name)))
            .collect()
    }
}

impl Bsp {
    /// Reads a file. Every index is then in range, and no hull loops.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let file = File::open(bytes)?;
        let formats = [Format::Bsp29, Format::Bsp2, Format::Bsp30];
        let bsp = match formats.into_iter().find(|format| format.version() == file.header.version) {
            Some(Format::Bsp2) => Self::read_tables::<U32, F32>(&file, Format::Bsp2),
            Some(format) => Self::read_tables::<U16, I16>(&file, format),
            None => Err(Error::NotABsp),
        }?;
        bsp.check()?;
        Ok(bsp)
    }

    fn read_tables<I: FromBytes + Copy + Into<u32>, B: FromBytes + Copy + Coordinate>(
        file: &File<'_>,
        format: Format,
    ) -> Result<Self, Error> {
        // Modern engines read a 16-bit child without its sign, for as far as there are nodes.
        let child = |raw: I, nodes: usize| match raw.into() {
            raw if size_of::<I>() == 2 && raw as usize >= nodes => raw as i32 - 0x10000,
            raw => raw as i32,
        };
        let node_count = file.lump("nodes")?.len() / size_of::<disk::Node<I, B>>();
        let clipnode_count = file.lump("clipnodes")?.len() / size_of::<disk::Clipnode<I>>();
        let rows = file.lump("visibility")?;
        Ok(Self {
            format,
            visibility: rows.into(),
            lighting: file.lump("lighting")?.into(),
            entities: Entity::read_all(until_nul(file.lump("entities")?)),
            planes: file.table("planes", |plane: disk::Plane| plane.equation.map(F32::get))?,
            textures: textures(file.lump("textures")?).ok_or(Error::BadLump("textures"))?,
            texinfo: file.table("texinfo", |disk::Texinfo { axes, texture, flags }| Texinfo {
                axes: axes.map(|axis| axis.map(F32::get)),
                texture: index(texture),
                flags: flags.get(),
            })?,
            vertices: file.table("vertices", |vertex: [F32; 3]| vertex.map(F32::get))?,
            edges: file.table("edges", |edge: [I; 2]| edge.map(index))?,
            surfedges: file.table("surfedges", I32::get)?,
            faces: file.table(
                "faces",
                |disk::Face::<I> {
                     plane,
                     side,
                     first_edge,
                     edge_count,
                     texinfo,
                     styles,
                     lightmap,
                 }| Face {
                    styles,
                    lightmap: lightmap.get().try_into().ok(),
                    plane: index(plane),
                    is_back: index(side) != 0,
                    edges: run([first_edge.get(), edge_count.into()]),
                    texinfo: index(texinfo),
                },
            )?,
            marksurfaces: file.table("marksurfaces", |face: I| index(face))?,
            nodes: file.table(
                "nodes",
                |disk::Node::<I, B> { plane, children, bounds, faces }| Node {
                    bounds: bounds.map(B::float),
                    plane: index(plane),
                    children: children.map(|raw| child(raw, node_count)),
                    faces: run(faces),
                },
            )?,
            leaves: file.table(
                "leaves",
                |disk::Leaf::<I, B> { contents, bounds, marksurfaces, visibility, ambient }| Leaf {
                    ambient,
                    row: visibility.get().try_into().ok().filter(|&row| row < rows.len()),
                    contents: contents.get(),
                    bounds: bounds.map(B::float),
                    marks: run(marksurfaces),
                },
            )?,
            clipnodes: file.table("clipnodes", |disk::Clipnode::<I> { plane, children }| Node {
                plane: index(plane),
                children: children.map(|raw| child(raw, clipnode_count)),
                bounds: [0.0; 6],
                faces: 0..0,
            })?,
            models: file.table("models", |model: disk::Model| Model {
                bounds: model.bounds.map(F32::get),
                leaves: index(model.visible_leaves),
                heads: model.heads.map(I32::get),
                faces: run(model.faces),
            })?,
        })
    }
}

fn index(raw: impl Into<u32>) -> usize {
    raw.into() as usize
}

fn run([first, count]: [impl Into<u32> + Copy; 2]) -> Range<usize> {
    index(first)..index(first).saturating_add(index(count))
}

trait Coordinate {
    fn float(self) -> f32;
}

impl Coordinate for I16 {
    fn float(self) -> f32 {
        self.get().into()
    }
}

impl Coordinate for F32 {
    fn float(self) -> f32 {
        self.get()
    }
}

/// The lump is a count and the offset of each texture, which is negative if it is missing. A
/// texture runs up to the next, and any that shares its place is left empty.
fn textures(lump: &[u8]) -> Option<Vec<Miptex>> {
    let Ok((count, rest)) = U32::read_from_prefix(lump) else {
        return lump.is_empty().then(Vec::new);
    };
    let (offsets, _) = <[I32]>::ref_from_prefix_with_elems(rest, index(count)).ok()?;
    let mut order: Vec<_> = offsets
        .iter()
        .enumerate()
        .filter_map(|(number, offset)| Some((usize::try_from(offset.get()).ok()?, number)))
        .collect();
    order.sort_unstable();
    let (mut textures, mut end) = (vec![Miptex(Vec::new()); offsets.len()], lump.len());
    for (offset, number) in order.into_iter().rev() {
        textures[number] = Miptex(lump.get(offset..std::mem::replace(&mut end, offset))?.into());
    }
    Some(textures)
}
