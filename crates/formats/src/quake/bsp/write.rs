//! Writing a level. The caller has checked that it fits its format.

use std::ops::Range;

use zerocopy::IntoBytes;

use super::{Bsp, Entity, Format, LUMPS, Node};

/// The bytes of a lump, in one format's widths.
struct Lump {
    bytes: Vec<u8>,
    is_wide: bool,
}

impl Lump {
    fn words(&mut self, numbers: impl IntoIterator<Item = i32>) -> &mut Self {
        self.bytes.extend(numbers.into_iter().flat_map(i32::to_le_bytes));
        self
    }

    fn floats(&mut self, numbers: &[f32]) -> &mut Self {
        self.words(numbers.iter().map(|number| number.to_bits() as i32))
    }

    fn indices<const N: usize>(&mut self, numbers: [i32; N]) -> &mut Self {
        let size = if self.is_wide { 4 } else { 2 };
        numbers.into_iter().for_each(|number| self.bytes.extend(&number.to_le_bytes()[..size]));
        self
    }

    fn run(&mut self, range: &Range<usize>) -> &mut Self {
        self.indices([range.start as i32, range.len() as i32])
    }

    fn bounds(&mut self, bounds: [f32; 6]) -> &mut Self {
        if self.is_wide {
            self.floats(&bounds)
        } else {
            self.indices(bounds.map(|side| (side as i16).into()))
        }
    }

    fn clipnode(&mut self, node: &Node) -> &mut Self {
        self.words([node.plane as i32]).indices(node.children)
    }
}

impl Bsp {
    /// The bytes of the file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut lumps =
            LUMPS.map(|_| Lump { bytes: Vec::new(), is_wide: self.format == Format::Bsp2 });
        let [
            entities,
            planes,
            textures,
            vertices,
            visibility,
            nodes,
            texinfo,
            faces,
            lighting,
            clipnodes,
            leaves,
            marks,
            edges,
            surfedges,
            models,
        ] = &mut lumps;
        (visibility.bytes, lighting.bytes) = (self.visibility.clone(), self.lighting.clone());
        entities.bytes = Entity::write_all(&self.entities);
        for plane in &self.planes {
            let axis = (0..3).rev().max_by_key(|&axis| plane[axis].abs().to_bits()).unwrap_or(0);
            let is_axial = plane[..3].iter().filter(|&&part| part == 0.0).count() == 2;
            planes.floats(plane).words([axis as i32 + if is_axial { 0 } else { 3 }]);
        }
        let mut end = 4 + 4 * self.textures.len();
        textures.words([self.textures.len() as i32]).words(self.textures.iter().map(|texture| {
            let start = end;
            end += texture.0.len().next_multiple_of(4);
            if texture.0.is_empty() { -1 } else { start as i32 }
        }));
        for texture in &self.textures {
            textures.bytes.extend(&texture.0);
            textures.bytes.resize(textures.bytes.len().next_multiple_of(4), 0);
        }
        vertices.floats(self.vertices.as_flattened());
        self.nodes
            .iter()
            .for_each(|node| _ = nodes.clipnode(node).bounds(node.bounds).run(&node.faces));
        self.clipnodes.iter().for_each(|node| _ = clipnodes.clipnode(node));
        for info in &self.texinfo {
            texinfo
                .floats(info.axes.as_flattened())
                .words([info.texture as i32, info.flags as i32]);
        }
        for face in &self.faces {
            faces
                .indices([face.plane as i32, face.is_back.into()])
                .words([face.edges.start as i32]);
            faces
                .indices([face.edges.len() as i32, face.texinfo as i32])
                .words([i32::from_le_bytes(face.styles), offset(face.lightmap)]);
        }
        for leaf in &self.leaves {
            leaves.words([leaf.contents, offset(leaf.row)]).bounds(leaf.bounds).run(&leaf.marks);
            leaves.bytes.extend(leaf.ambient);
        }
        self.marksurfaces.iter().for_each(|&face| _ = marks.indices([face as i32]));
        self.edges.iter().for_each(|edge| _ = edges.indices(edge.map(|vertex| vertex as i32)));
        surfedges.words(self.surfedges.iter().copied());
        for model in &self.models {
            models.floats(&model.bounds).floats(&[0.0; 3]).words(model.heads);
            models.words(
                [model.leaves, model.faces.start, model.faces.len()].map(|number| number as i32),
            );
        }

        let mut file = self.format.version().to_vec();
        file.resize(4 + 8 * LUMPS.len(), 0);
        for (place, lump) in lumps.iter().enumerate() {
            let entry = [file.len(), lump.bytes.len()].map(|number| (number as u32).to_le_bytes());
            file[4 + 8 * place..][..8].copy_from_slice(entry.as_bytes());
            file.extend(&lump.bytes);
            file.resize(file.len().next_multiple_of(4), 0);
        }
        file
    }
}

pub(super) fn offset(place: Option<usize>) -> i32 {
    place.map_or(-1, |place| place as i32)
}
