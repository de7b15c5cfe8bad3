//! The layout of a file: the order of its lumps, and the fields of each record. Each function here
//! names a record's fields in order, and so serves both to read it and to write it.

use std::ops::Range;

use super::tables::{Face, Leaf, Model, Node, Plane, Texinfo};

/// The lumps, in the order of the header.
pub(super) const LUMPS: [&str; 15] = [
    "entities",
    "planes",
    "textures",
    "vertices",
    "visibility",
    "nodes",
    "texinfo",
    "faces",
    "lighting",
    "clipnodes",
    "leaves",
    "marksurfaces",
    "edges",
    "surfedges",
    "models",
];

#[derive(Clone, Default)]
pub(super) struct Header {
    pub version: [u8; 4],
    pub lumps: [Range<usize>; 15],
}

/// One of the lumps that follow the standard ones.
#[derive(Clone, Default)]
pub(super) struct BspxEntry {
    pub name: [u8; 24],
    pub place: Range<usize>,
}

/// What starts the directory of those, before its count.
pub(super) const BSPX: &[u8; 4] = b"BSPX";

pub(super) fn header<F: Fields>(fields: &mut F, header: &mut Header) {
    fields.bytes(&mut header.version);
    header.lumps.iter_mut().for_each(|lump| fields.range(lump, [F::long_index; 2]));
}

pub(super) fn bspx_entry<F: Fields>(fields: &mut F, entry: &mut BspxEntry) {
    fields.bytes(&mut entry.name);
    fields.range(&mut entry.place, [F::long_index; 2]);
}

pub(super) fn plane(fields: &mut impl Fields, plane: &mut Plane) {
    fields.floats(&mut plane.equation);
    fields.int(&mut plane.axis);
}

pub(super) fn vertex(fields: &mut impl Fields, vertex: &mut [f32; 3]) {
    fields.floats(vertex);
}

pub(super) fn edge(fields: &mut impl Fields, edge: &mut [usize; 2]) {
    edge.iter_mut().for_each(|vertex| fields.index(vertex));
}

pub(super) fn texinfo(fields: &mut impl Fields, texinfo: &mut Texinfo) {
    fields.floats(texinfo.axes.as_flattened_mut());
    fields.long_index(&mut texinfo.texture);
    fields.int(&mut texinfo.flags);
}

pub(super) fn face<F: Fields>(fields: &mut F, face: &mut Face) {
    fields.index(&mut face.plane);
    fields.index(&mut face.side);
    fields.range(&mut face.edges, [F::long_index, F::index]);
    fields.index(&mut face.texinfo);
    fields.bytes(&mut face.styles);
    fields.offset(&mut face.lightmap);
}

pub(super) fn clipnode(fields: &mut impl Fields, node: &mut Node) {
    fields.long_index(&mut node.plane);
    node.children.iter_mut().for_each(|child| fields.child(child));
}

pub(super) fn node<F: Fields>(fields: &mut F, node: &mut Node) {
    clipnode(fields, node);
    fields.bounds(&mut node.bounds);
    fields.range(&mut node.faces, [F::index; 2]);
}

pub(super) fn leaf<F: Fields>(fields: &mut F, leaf: &mut Leaf) {
    fields.int(&mut leaf.contents.0);
    fields.offset(&mut leaf.visibility);
    fields.bounds(&mut leaf.bounds);
    fields.range(&mut leaf.marks, [F::index; 2]);
    fields.bytes(&mut leaf.ambient);
}

pub(super) fn model<F: Fields>(fields: &mut F, model: &mut Model) {
    fields.floats(&mut model.bounds);
    fields.floats(&mut model.origin);
    model.heads.iter_mut().for_each(|head| fields.int(head));
    fields.long_index(&mut model.leaves);
    fields.range(&mut model.faces, [F::long_index; 2]);
}

/// Fills each field that it is shown from a lump, or adds the field to one.
pub(super) trait Fields {
    /// Whether indices and boxes take 32 bits, and not 16.
    fn is_wide(&self) -> bool;

    /// How many records the lump has.
    fn count(&self) -> usize;

    fn bytes<const N: usize>(&mut self, field: &mut [u8; N]);

    fn int(&mut self, field: &mut i32) {
        self.convert(field, i32::to_le_bytes, i32::from_le_bytes);
    }

    fn floats(&mut self, fields: &mut [f32]) {
        fields.iter_mut().for_each(|one| self.convert(one, f32::to_le_bytes, f32::from_le_bytes));
    }

    /// A place in another lump. A negative one is none.
    fn offset(&mut self, field: &mut Option<usize>) {
        let to_bytes = |offset: Option<usize>| offset.map_or(-1, |at| at as i32).to_le_bytes();
        self.convert(field, to_bytes, |raw| i32::from_le_bytes(raw).try_into().ok());
    }

    fn long_index(&mut self, field: &mut usize) {
        self.convert(field, |at| (at as u32).to_le_bytes(), |raw| u32::from_le_bytes(raw) as _);
    }

    fn index(&mut self, field: &mut usize) {
        if self.is_wide() {
            return self.long_index(field);
        }
        self.convert(field, |at| (at as u16).to_le_bytes(), |raw| u16::from_le_bytes(raw) as _);
    }

    /// A first record and a count, each with its own width.
    fn range(&mut self, field: &mut Range<usize>, widths: [fn(&mut Self, &mut usize); 2]) {
        let (mut first, mut count) = (field.start, field.len());
        widths[0](self, &mut first);
        widths[1](self, &mut count);
        *field = first..first.saturating_add(count);
    }

    /// Modern engines read a 16-bit child without its sign, for as far as there are nodes.
    fn child(&mut self, field: &mut i32) {
        let mut raw = *field as usize;
        self.index(&mut raw);
        *field = raw as i32 - if self.is_wide() || raw < self.count() { 0 } else { 0x10000 };
    }

    fn bounds(&mut self, fields: &mut [f32; 6]) {
        if self.is_wide() {
            return self.floats(fields);
        }
        for field in fields {
            self.convert(field, |at| (at as i16).to_le_bytes(), |raw| i16::from_le_bytes(raw) as _);
        }
    }

    fn convert<T: Copy, const N: usize>(
        &mut self,
        field: &mut T,
        to_bytes: impl Fn(T) -> [u8; N],
        from_bytes: impl Fn([u8; N]) -> T,
    ) {
        let mut bytes = to_bytes(*field);
        self.bytes(&mut bytes);
        *field = from_bytes(bytes);
    }
}
