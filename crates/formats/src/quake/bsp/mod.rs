//! A compiled level, in a form that is the same for BSP29, BSP2 and BSP30.

mod check;
mod disk;
mod lapses;
mod read;
mod rows;
mod splice;
mod write;

use std::fmt;
use std::ops::Range;

pub use self::check::MAX_TEXTURES;
pub use self::splice::{with_entities, with_visibility};
use super::{Entity, Miptex};

const LUMPS: [&str; 15] = [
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

/// A way to store a compiled level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Quake's own, with 16-bit indices.
    Bsp29,
    /// Quake's with 32-bit indices, for modern engines.
    Bsp2,
    /// Half-Life's.
    Bsp30,
}

impl Format {
    fn version(self) -> [u8; 4] {
        match self {
            Self::Bsp29 => [29, 0, 0, 0],
            Self::Bsp2 => *b"BSP2",
            Self::Bsp30 => [30, 0, 0, 0],
        }
    }

    /// How many hulls a model has, counting the one for points.
    pub fn hulls(self) -> usize {
        if self == Self::Bsp30 { 4 } else { 3 }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bsp29 => "BSP29",
            Self::Bsp2 => "BSP2",
            Self::Bsp30 => "BSP30",
        })
    }
}

/// Why a file could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The header is missing or is another game's.
    #[error(
        "this is not a Quake or Half-Life level: it does not begin with a BSP29, BSP2 or BSP30 header"
    )]
    NotABsp,
    /// A lump is not all there.
    #[error("its {0} lump reaches outside the file, or stops in the middle of a record")]
    BadLump(&'static str),
    /// A record makes no sense.
    #[error("{table} {index} {fault}")]
    #[non_exhaustive]
    Record {
        /// The kind of record.
        table: &'static str,
        /// Its number.
        index: usize,
        /// What is wrong with it.
        fault: &'static str,
    },
}

/// A partition. A child from zero up is a node. Below zero it is leaf `-1 - child` or, in a
/// clipping hull, the contents there.
#[derive(Clone, Debug)]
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
#[derive(Clone, Debug)]
pub struct Leaf {
    /// What fills it.
    pub contents: i32,
    /// The low and the high corner of its box.
    pub bounds: [f32; 6],
    /// Its part of [`Bsp::marksurfaces`].
    pub marks: Range<usize>,
    /// Where its row starts in [`Bsp::visibility`]. With none it sees everything.
    pub row: Option<usize>,
    /// How loud water, wind, slime and lava are.
    pub ambient: [u8; 4],
}

impl Leaf {
    /// A leaf that sees everything and hears nothing.
    pub fn new(contents: i32, bounds: [f32; 6], marks: Range<usize>) -> Self {
        Self { contents, bounds, marks, row: None, ambient: [0; 4] }
    }
}

/// How a texture lies on a face.
#[derive(Clone, Copy, Debug)]
pub struct Texinfo {
    /// For across and for down, a direction and a shift.
    pub axes: [[f32; 4]; 2],
    /// The texture.
    pub texture: usize,
    /// 1 for a surface with no lightmap.
    pub flags: u32,
}

/// A polygon.
#[derive(Clone, Debug)]
pub struct Face {
    /// Its plane.
    pub plane: usize,
    /// Whether it looks at the back of that plane.
    pub is_back: bool,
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
#[derive(Clone, Debug)]
pub struct Model {
    /// The top of each hull, as a child. The first is in the nodes, the others in the clipnodes.
    pub heads: [i32; 4],
    /// The low and the high corner of its box.
    pub bounds: [f32; 6],
    /// How many leaves it has, solid aside.
    pub leaves: usize,
    /// Its faces.
    pub faces: Range<usize>,
}

/// The tables of a compiled level.
#[derive(Clone, Debug)]
pub struct Bsp {
    /// How it was stored.
    pub format: Format,
    /// The entities.
    pub entities: Vec<Entity>,
    /// Each plane's normal and offset.
    pub planes: Vec<[f32; 4]>,
    /// The textures.
    pub textures: Vec<Miptex>,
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
}

impl Bsp {
    /// Tables with only the solid leaf, and the edge that is never used as it has no sign.
    pub fn new(format: Format) -> Self {
        Self {
            format,
            entities: Vec::new(),
            planes: Vec::new(),
            textures: Vec::new(),
            texinfo: Vec::new(),
            vertices: Vec::new(),
            edges: vec![[0; 2]],
            surfedges: Vec::new(),
            faces: Vec::new(),
            marksurfaces: Vec::new(),
            nodes: Vec::new(),
            leaves: vec![Leaf::new(-2, [0.0; 6], 0..0)],
            clipnodes: Vec::new(),
            models: Vec::new(),
            visibility: Vec::new(),
            lighting: Vec::new(),
        }
    }

    /// Across and down, a face's first luxel and how many it has. A luxel is 16 texels.
    pub fn lightmap_extent(&self, face: &Face) -> [(i32, usize); 2] {
        self.texinfo[face.texinfo].axes.map(|axis| {
            let [a, b, c, shift] = axis.map(f64::from);
            // Rounded just once, as the x87 did.
            let texel = |[x, y, z]: [f64; 3]| (a * x + b * y + c * z + shift) as f32;
            let luxels = self.corners(face).map(|corner| texel(corner.map(f64::from)) / 16.0);
            let (low, high) =
                luxels.fold((f32::MAX, f32::MIN), |(low, high), at| (at.min(low), at.max(high)));
            (low.floor() as i32, usize::from((high.ceil() - low.floor()) as u16) + 1)
        })
    }

    /// The vertex at which each edge of a face starts.
    pub fn corners(&self, face: &Face) -> impl DoubleEndedIterator<Item = [f32; 3]> {
        let start = |&edge: &i32| self.edges[edge.unsigned_abs() as usize][usize::from(edge < 0)];
        self.surfedges[face.edges.clone()].iter().map(move |edge| self.vertices[start(edge)])
    }
}
