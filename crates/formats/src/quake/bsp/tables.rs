//! The tables of a compiled level, in a form that is the same for every format.

use std::ops::Range;

use drova_geom::{DVec3, DVec4, Vec3};

use super::{ContentsCode, Format};
use crate::quake::{EntityLump, Miptex, TextureLump};

/// The child that stands for all of hull 0's solid: leaf 0.
pub const SOLID_LEAF: i32 = -1;

/// A plane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plane {
    /// Its normal and its offset.
    pub equation: [f32; 4],
    /// From 0 to 2 if it is square to that axis, and from 3 to 5 if it only faces it most.
    pub axis: i32,
}

impl Plane {
    /// The record for a normal and an offset.
    pub fn new(equation: [f32; 4]) -> Self {
        let axis = (0..3).rev().max_by_key(|&axis| equation[axis].abs().to_bits()).unwrap_or(0);
        let is_axial = equation[..3].iter().filter(|&&part| part == 0.0).count() == 2;
        Self { equation, axis: axis as i32 + if is_axial { 0 } else { 3 } }
    }
}

/// A partition. A child from zero up is a node. Below zero it is leaf `-1 - child` or, in a
/// clipping hull, the contents there.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// Its plane.
    pub plane: usize,
    /// What is in front and behind.
    pub children: [i32; 2],
    /// The low and the high corner of its box. A clipping hull has none.
    pub bounds: [f32; 6],
    /// The faces on it. A clipping hull has none.
    pub faces: Range<usize>,
}

/// A convex region of hull 0.
#[derive(Clone, Debug, Default)]
pub struct Leaf {
    /// What fills it.
    pub contents: ContentsCode,
    /// The low and the high corner of its box.
    pub bounds: [f32; 6],
    /// Its part of [`Bsp::marksurfaces`].
    pub marks: Range<usize>,
    /// Where its row starts in [`Bsp::visibility`]. With none it sees everything.
    pub visibility: Option<usize>,
    /// How loud water, wind, slime and lava are.
    pub ambient: [u8; 4],
}

/// How a texture lies on a face.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Texinfo {
    /// For across and for down, a direction and a shift.
    pub axes: [[f32; 4]; 2],
    /// The texture.
    pub texture: usize,
    /// [`Self::SPECIAL`], or none.
    pub flags: i32,
}

impl Texinfo {
    /// The flag of a surface that has no lightmap, and so need not be subdivided.
    pub const SPECIAL: i32 = 1;

    /// Whether it has that flag.
    pub fn is_special(&self) -> bool {
        self.flags & Self::SPECIAL != 0
    }

    /// Its axes, widened.
    pub fn vectors(&self) -> [DVec4; 2] {
        self.axes.map(|axis| axis.map(f64::from).into())
    }
}

/// A polygon.
#[derive(Clone, Debug, Default)]
pub struct Face {
    /// Its plane.
    pub plane: usize,
    /// 0 if it looks at the front of that plane.
    pub side: usize,
    /// Its part of [`Bsp::surfedges`]. They run clockwise, seen from its front.
    pub edges: Range<usize>,
    /// Its place in [`Bsp::texinfo`].
    pub texinfo: usize,
    /// The style of each of its lightmaps, up to the first that is 255.
    pub styles: [u8; 4],
    /// Where they start in [`Bsp::lighting`].
    pub lightmap: Option<usize>,
}

/// The world, or a brush entity.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// The top of each hull, as a child. The first is in the nodes, the others in the clipnodes.
    pub heads: [i32; 4],
    /// The low and the high corner of its box.
    pub bounds: [f32; 6],
    /// Compilers leave it zero.
    pub origin: [f32; 3],
    /// How many leaves it has, solid aside.
    pub leaves: usize,
    /// Its faces.
    pub faces: Range<usize>,
}

/// A lump that a port or a tool has added.
#[derive(Clone, Debug)]
pub struct BspxLump {
    /// Its name, padded with zeros.
    pub name: [u8; 24],
    /// What it holds.
    pub bytes: Vec<u8>,
}

impl BspxLump {
    /// Its name, without the padding.
    pub fn name(&self) -> &[u8] {
        crate::quake::text::until_nul(&self.name)
    }

    /// Whether it has this name.
    pub fn is_named(&self, name: &str) -> bool {
        self.name() == name.as_bytes()
    }
}

/// All that a file holds. Written again, it lacks only the padding and gaps that meant nothing.
#[derive(Clone, Debug)]
pub struct Bsp {
    /// How it was stored.
    pub format: Format,
    /// The entities.
    pub entities: EntityLump,
    /// The planes.
    pub planes: Vec<Plane>,
    /// The textures.
    pub textures: TextureLump,
    /// How they lie on faces.
    pub texinfo: Vec<Texinfo>,
    /// The vertices.
    pub vertices: Vec<[f32; 3]>,
    /// The two vertices of each edge.
    pub edges: Vec<[usize; 2]>,
    /// Edges of faces. A negative one is run backwards.
    pub surfedges: Vec<i32>,
    /// The faces.
    pub faces: Vec<Face>,
    /// The faces that each leaf sees.
    pub marksurfaces: Vec<usize>,
    /// The nodes of every model's hull 0.
    pub nodes: Vec<Node>,
    /// The leaves. The first stands for all that are solid.
    pub leaves: Vec<Leaf>,
    /// The nodes of every clipping hull.
    pub clipnodes: Vec<Node>,
    /// The models. The world is first.
    pub models: Vec<Model>,
    /// The visible sets, packed. See [`Self::row`].
    pub visibility: Vec<u8>,
    /// The lightmaps: a byte to the luxel in Quake, and three in Half-Life.
    pub lighting: Vec<u8>,
    /// The BSPX lumps.
    pub bspx: Vec<BspxLump>,
    /// Whatever else the file ends with.
    pub(super) trailer: Vec<u8>,
    /// The numbers of the standard lumps, in the order of the file.
    pub(super) lump_order: [usize; 15],
    /// Whether its header lists the planes before the entities, as Blue Shift's engine expects.
    pub(super) is_blue_shift: bool,
}

impl Bsp {
    /// Tables with only the solid leaf, and the edge that is never used as it has no sign.
    pub fn new(format: Format) -> Self {
        Self {
            format,
            entities: Vec::new().into(),
            planes: Vec::new(),
            textures: Vec::new().into(),
            texinfo: Vec::new(),
            vertices: Vec::new(),
            edges: vec![[0; 2]],
            surfedges: Vec::new(),
            faces: Vec::new(),
            marksurfaces: Vec::new(),
            nodes: Vec::new(),
            leaves: vec![Leaf { contents: ContentsCode::SOLID, ..Leaf::default() }],
            clipnodes: Vec::new(),
            models: Vec::new(),
            visibility: Vec::new(),
            lighting: Vec::new(),
            bspx: Vec::new(),
            trailer: Vec::new(),
            lump_order: std::array::from_fn(|lump| lump),
            is_blue_shift: false,
        }
    }

    /// What the BSPX lump of this name holds.
    pub fn bspx(&self, name: &str) -> Option<&[u8]> {
        self.bspx.iter().find(|lump| lump.is_named(name)).map(|lump| &lump.bytes[..])
    }

    /// Adds a BSPX lump, in place of any with its name.
    pub fn add_bspx(&mut self, name: &str, bytes: Vec<u8>) {
        self.bspx.retain(|lump| !lump.is_named(name));
        let name = std::array::from_fn(|at| name.as_bytes().get(at).copied().unwrap_or(0));
        self.bspx.push(BspxLump { name, bytes });
    }

    /// How many leaves of the world there are, after the solid one.
    pub fn world_leaves(&self) -> usize {
        self.models[0].leaves.min(self.leaves.len() - 1)
    }

    /// The faces that a leaf sees.
    pub fn marks(&self, leaf: &Leaf) -> &[usize] {
        &self.marksurfaces[leaf.marks.clone()]
    }

    /// The name of a face's texture. It is empty for one that a compiler left out.
    pub fn texture_name(&self, face: &Face) -> &[u8] {
        self.textures.get(self.texinfo[face.texinfo].texture).map_or(&[], Miptex::name)
    }

    /// Across and down, a face's first luxel and how many it has. A luxel is 16 texels.
    pub fn lightmap_extent(&self, face: &Face) -> [(i32, usize); 2] {
        self.texinfo[face.texinfo].vectors().map(|axis| {
            // Rounded just once, as the x87 did.
            let luxels =
                self.corners(face).map(|at| (axis.truncate().dot(at) + axis.w) as f32 / 16.0);
            let (low, high) =
                luxels.fold((f32::MAX, f32::MIN), |(low, high), at| (at.min(low), at.max(high)));
            (low.floor() as i32, usize::from((high.ceil() - low.floor()) as u16) + 1)
        })
    }

    /// The vertex at which each edge of a face starts.
    pub fn corners(&self, face: &Face) -> impl DoubleEndedIterator<Item = DVec3> {
        let start = |&edge: &i32| self.edges[edge.unsigned_abs() as usize][usize::from(edge < 0)];
        let surfedges = self.surfedges[face.edges.clone()].iter();
        surfedges.map(move |edge| Vec3::from(self.vertices[start(edge)]).as_dvec3())
    }
}
