//! STL and PLY: plain lists of faces, in text or in binary.

mod ply;
mod stl;
mod words;

use std::fmt;
use std::ops::Range;

/// Red, green and blue in sRGB, and opacity, each from 0 to 1.
pub type Colour = [f32; 4];

/// The faces of a file.
#[derive(Clone, Debug, Default)]
pub struct Facets {
    /// The vertices.
    pub vertices: Vec<[f64; 3]>,
    /// The colour of each vertex, or none.
    pub colours: Vec<Colour>,
    /// The vertex at each corner of each face, in range.
    pub corners: Vec<u32>,
    /// The texture coordinates of the corners, with `v` upwards, as far as any have them.
    pub uvs: Vec<[f32; 2]>,
    /// The faces.
    pub faces: Vec<Face>,
    /// The file names of the textures.
    pub images: Vec<String>,
    /// Whether the file has materials, which are not read.
    pub has_materials: bool,
}

/// A polygon.
#[derive(Clone, Debug)]
pub struct Face {
    /// Its part of [`Facets::corners`].
    pub corners: Range<usize>,
    /// Its own colour.
    pub colour: Option<Colour>,
    /// Its place among [`Facets::images`], which may be out of range, if it has coordinates.
    pub image: Option<u32>,
    /// Where it starts.
    pub place: Place,
}

impl Face {
    /// The error for a caller that cannot hold it.
    pub fn too_large(&self) -> Error {
        Fault::LargeFace.at(self.place)
    }
}

/// A place in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A line of text, counted from 1.
    Line(usize),
    /// A byte of binary data, counted from 0.
    Byte(usize),
}

impl Place {
    /// The line, in text.
    pub fn line(self) -> Option<usize> {
        if let Self::Line(line) = self { Some(line) } else { None }
    }
}

/// What is wrong with a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// A word is out of place.
    #[error("expected {wanted}, and found `{found}`{hint}", hint = crate::decimal_hint(.found))]
    #[non_exhaustive]
    Unexpected {
        /// What belongs there.
        wanted: &'static str,
        /// What is there.
        found: String,
    },
    /// The file ends too soon.
    #[error("it is cut short: {0} should follow")]
    CutShort(&'static str),
    /// A header promises more than the file can hold.
    #[error("it is cut short or damaged: {count} `{kind}` records cannot fit in {bytes} bytes")]
    #[non_exhaustive]
    Count {
        /// How many it promises.
        count: u64,
        /// Of what.
        kind: String,
        /// What is left of the file.
        bytes: usize,
    },
    /// There are more faces, or vertices for them, than the caller allows.
    #[error("it holds too many faces or vertices")]
    TooMany,
    /// A face names a vertex that does not exist.
    #[error("the face names vertex {index}, but there are {count}, counted from 0")]
    #[non_exhaustive]
    BadIndex {
        /// The number that it gives.
        index: String,
        /// How many vertices there are.
        count: u64,
    },
    /// A coordinate is infinite, or no number.
    #[error("a vertex is not at a finite place")]
    NotFinite,
    /// A face is beyond the caller's limits.
    #[error("the face has too many corners, or one that is too far out")]
    LargeFace,
    /// An element lacks a property that it needs.
    #[error("this element has no property `{0}`")]
    NoProperty(&'static str),
    /// There are only vertices.
    #[error("it is a cloud of points with no faces; make a surface of them first")]
    NoFaces,
}

/// A [`Fault`] and its place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct Error {
    /// Where it is.
    pub place: Place,
    /// What is wrong there.
    pub fault: Fault,
}

/// A line is left for the caller to show beside the file's name.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Place::Line(_) => write!(f, "{}", self.fault),
            Place::Byte(byte) => write!(f, "byte {byte}: {}", self.fault),
        }
    }
}

impl Fault {
    fn at(self, place: Place) -> Error {
        Error { place, fault: self }
    }
}

fn check_finite(vertex: [f64; 3], place: Place) -> Result<(), Error> {
    if vertex.iter().all(|own| own.is_finite()) { Ok(()) } else { Err(Fault::NotFinite.at(place)) }
}

impl Facets {
    /// The corners that no face has yet.
    fn loose_corners(&self) -> Range<usize> {
        self.faces.last().map_or(0, |face| face.corners.end)..self.corners.len()
    }
}
