//! Reading any compiler's output.

use zerocopy::FromBytes;

use super::layout::{self, BSPX, BspxEntry, Fields, Header, LUMPS};
use super::{Bsp, BspxLump, Error, Format};
use crate::quake::{EntityLump, TextureLump};

struct Reader<'a> {
    rest: &'a [u8],
    is_wide: bool,
    count: usize,
    /// How many bytes have been asked for, even past the end.
    taken: usize,
}

impl Fields for Reader<'_> {
    fn is_wide(&self) -> bool {
        self.is_wide
    }

    fn count(&self) -> usize {
        self.count
    }

    fn bytes<const N: usize>(&mut self, field: &mut [u8; N]) {
        self.taken += N;
        if let Some((first, rest)) = self.rest.split_first_chunk() {
            (*field, self.rest) = (*first, rest);
        }
    }
}

/// So many records from the start of some bytes or, with no count, all of them.
fn records<'a, T: Default>(
    bytes: &'a [u8],
    (is_wide, count): (bool, Option<usize>),
    layout: impl Fn(&mut Reader<'a>, &mut T),
) -> Option<Vec<T>> {
    let mut reader = Reader { rest: &[], is_wide, count: 0, taken: 0 };
    layout(&mut reader, &mut T::default());
    let size = reader.taken;
    (reader.rest, reader.count) = (bytes, count.unwrap_or(bytes.len().div_ceil(size)));
    let numbers = (reader.count <= bytes.len() / size).then_some(0..reader.count)?;
    let record = |_| {
        let mut record = T::default();
        layout(&mut reader, &mut record);
        record
    };
    Some(numbers.map(record).collect())
}

/// The record that some bytes start with. They are left at its end.
pub(super) fn take<T: FromBytes>(rest: &mut &[u8]) -> Option<T> {
    T::read_from_bytes(rest.split_off(..size_of::<T>())?).ok()
}

struct File<'a> {
    bytes: &'a [u8],
    header: Header,
    format: Format,
    is_blue_shift: bool,
}

impl<'a> File<'a> {
    fn open(bytes: &'a [u8]) -> Option<Self> {
        let mut header = records(bytes, (false, Some(1)), layout::header)?.pop()?;
        let format = Format::ALL.into_iter().find(|format| format.version() == header.version)?;
        let holds_entities = |lump: usize| {
            let text = bytes.get(header.lumps[lump].clone()).unwrap_or_default().trim_ascii_start();
            text.starts_with(b"{") && text.windows(11).any(|word| word == b"\"classname\"")
        };
        let is_blue_shift = format == Format::Bsp30 && holds_entities(1) && !holds_entities(0);
        if is_blue_shift {
            header.lumps.swap(0, 1);
        }
        Some(Self { bytes, header, format, is_blue_shift })
    }

    fn lump(&self, name: &'static str) -> Result<&'a [u8], Error> {
        let number = LUMPS.iter().position(|&lump| lump == name).expect("the name is a lump's");
        let place = self.header.lumps[number].clone();
        if place.is_empty() { Ok(&[]) } else { self.bytes.get(place).ok_or(Error::BadLump(name)) }
    }

    fn table<T: Default>(
        &self,
        name: &'static str,
        layout: impl Fn(&mut Reader<'a>, &mut T),
    ) -> Result<Vec<T>, Error> {
        records(self.lump(name)?, (self.format.is_wide(), None), layout).ok_or(Error::BadLump(name))
    }

    /// The BSPX lumps, and whatever else follows the standard ones.
    fn extensions(&self) -> (Vec<BspxLump>, Vec<u8>) {
        let lumps = self.header.lumps.iter().filter(|lump| !lump.is_empty());
        let end = lumps.map(|lump| lump.end).max().unwrap_or(0);
        let rest = self.bytes.get(end.next_multiple_of(4)..).unwrap_or_default();
        let bspx = || {
            let (count, directory) = rest.strip_prefix(BSPX)?.split_first_chunk()?;
            let count = Some(u32::from_le_bytes(*count) as usize);
            let entries = records(directory, (false, count), layout::bspx_entry)?;
            let end = entries.iter().map(|entry| entry.place.end).max()?;
            // Lumps that overlap would make a small file stand for a vast one.
            let size: u64 = entries.iter().map(|entry| entry.place.len() as u64).sum();
            let lump = |BspxEntry { name, place }| {
                let bytes = self.bytes.get(place).filter(|_| size <= self.bytes.len() as u64)?;
                Some(BspxLump { name, bytes: bytes.into() })
            };
            let lumps = entries.into_iter().map(lump).collect::<Option<_>>()?;
            Some((lumps, self.bytes.get(end..)?.into()))
        };
        bspx().unwrap_or_else(|| (Vec::new(), rest.into()))
    }
}

impl Bsp {
    /// Reads a file. Every index is then in range, and no hull loops.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let file = File::open(bytes).ok_or(Error::NotABsp)?;
        let (mut lump_order, places) = (std::array::from_fn(|lump| lump), &file.header.lumps);
        lump_order.sort_by_key(|&lump| (places[lump].start, places[lump].end));
        let mut bsp = Self {
            visibility: file.lump("visibility")?.into(),
            lighting: file.lump("lighting")?.into(),
            entities: EntityLump::read(file.lump("entities")?),
            planes: file.table("planes", layout::plane)?,
            textures: TextureLump::read(file.lump("textures")?)
                .ok_or(Error::BadLump("textures"))?,
            texinfo: file.table("texinfo", layout::texinfo)?,
            vertices: file.table("vertices", layout::vertex)?,
            edges: file.table("edges", layout::edge)?,
            surfedges: file.table("surfedges", Reader::int)?,
            faces: file.table("faces", layout::face)?,
            marksurfaces: file.table("marksurfaces", Reader::index)?,
            nodes: file.table("nodes", layout::node)?,
            leaves: file.table("leaves", layout::leaf)?,
            clipnodes: file.table("clipnodes", layout::clipnode)?,
            models: file.table("models", layout::model)?,
            lump_order,
            is_blue_shift: file.is_blue_shift,
            ..Self::new(file.format)
        };
        (bsp.bspx, bsp.trailer) = file.extensions();
        bsp.validate().map(|()| bsp)
    }
}
