//! Writing a level. The caller has checked that it fits its format.

use std::ops::Range;

use super::layout::{self, BSPX, BspxEntry, Fields, Header};
use super::tables::Bsp;

struct Writer {
    bytes: Vec<u8>,
    is_wide: bool,
}

impl Fields for Writer {
    fn is_wide(&self) -> bool {
        self.is_wide
    }

    fn count(&self) -> usize {
        usize::MAX
    }

    fn bytes<const N: usize>(&mut self, field: &mut [u8; N]) {
        self.bytes.extend_from_slice(field);
    }
}

impl Bsp {
    /// The bytes of the file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let lumps: [&[u8]; 15] = [
            self.entities.text(),
            &self.table(&self.planes, layout::plane),
            &self.textures.to_bytes(),
            &self.table(&self.vertices, layout::vertex),
            &self.visibility,
            &self.table(&self.nodes, layout::node),
            &self.table(&self.texinfo, layout::texinfo),
            &self.table(&self.faces, layout::face),
            &self.lighting,
            &self.table(&self.clipnodes, layout::clipnode),
            &self.table(&self.leaves, layout::leaf),
            &self.table(&self.marksurfaces, Writer::index),
            &self.table(&self.edges, layout::edge),
            &self.table(&self.surfedges, Writer::int),
            &self.table(&self.models, layout::model),
        ];
        // Each directory is written twice: to take its room, and again once its places are known.
        let mut header = [Header { version: self.format.version(), ..Header::default() }];
        let mut file = self.table(&header, layout::header);
        let room = 0..file.len();
        for lump in self.lump_order {
            header[0].lumps[lump] = append(&mut file, lumps[lump]);
        }
        if self.is_blue_shift {
            header[0].lumps.swap(0, 1);
        }
        file[room].copy_from_slice(&self.table(&header, layout::header));

        if !self.bspx.is_empty() {
            file.extend([*BSPX, (self.bspx.len() as u32).to_le_bytes()].as_flattened());
            let mut entries = vec![BspxEntry::default(); self.bspx.len()];
            let room = append(&mut file, &self.table(&entries, layout::bspx_entry));
            for (entry, lump) in entries.iter_mut().zip(&self.bspx) {
                *entry = BspxEntry { name: lump.name, place: append(&mut file, &lump.bytes) };
            }
            file[room].copy_from_slice(&self.table(&entries, layout::bspx_entry));
            // The last one's padding, if it had any, is in the trailer.
            file.truncate(entries[entries.len() - 1].place.end);
        }
        file.extend(&self.trailer);
        file
    }

    fn table<T: Clone>(&self, records: &[T], layout: impl Fn(&mut Writer, &mut T)) -> Vec<u8> {
        let mut writer = Writer { bytes: Vec::new(), is_wide: self.format.is_wide() };
        records.iter().for_each(|record| layout(&mut writer, &mut record.clone()));
        writer.bytes
    }
}

/// Adds a lump and its padding, and gives its place.
fn append(file: &mut Vec<u8>, lump: &[u8]) -> Range<usize> {
    let place = file.len()..file.len() + lump.len();
    file.extend(lump);
    file.resize(place.end.next_multiple_of(4), 0);
    place
}
