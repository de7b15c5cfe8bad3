use drova_formats::compiled::{self, MAX_TEXELS};
use drova_formats::{facets, wavefront};
use drova_report::{Code, Diagnostic};
use drova_tree::BuildError;
use drova_tree::polygons::Polygon;

/// The most polygons in a mesh, counting each instance.
pub(crate) const MAX_POLYGONS: usize = 1 << 22;

/// The most that a mesh's polygons, materials, pieces, nodes and texels may come to. Each takes up to
/// 400 bytes while it is built, so that this is what fits in 4 GB.
pub(crate) const MAX_BULK: usize = 9 << 20;
pub(crate) const TEXELS_IN_BULK: usize = 64;

/// The most pixels each way in an image, before it is scaled down.
pub(crate) const MAX_IMAGE_SIDE: u32 = 16_384;

/// Why a mesh was not read or compiled.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A line of an OBJ file is at fault.
    #[error(transparent)]
    Obj(#[from] wavefront::Error),
    /// An STL or PLY file is at fault.
    #[error(transparent)]
    Facets(facets::Error),
    /// An OBJ face is too large.
    #[error(
        "the face has over {} corners, or a coordinate beyond {:e}",
        Polygon::MAX_CORNERS,
        Polygon::RANGE
    )]
    #[non_exhaustive]
    LargeFace {
        /// Its line.
        line: usize,
    },
    /// A glTF file is at fault.
    #[error("{place}: {fault}")]
    #[non_exhaustive]
    Gltf {
        /// The object at fault, such as `accessors[3]`.
        place: String,
        /// What is wrong with it.
        fault: String,
    },
    /// A `.drova` file is at fault.
    #[error(transparent)]
    Compiled(#[from] compiled::Error),
    /// There is nothing to compile.
    #[error("it holds no polygon with an area")]
    Empty,
    /// There is too much.
    #[error("it holds more than {MAX_POLYGONS} polygons, or more vertices than they could use")]
    TooManyPolygons,
    /// It would take too much memory.
    #[error(
        "its polygons, materials, pieces and nodes, with one for each {TEXELS_IN_BULK} texels, come to more than {MAX_BULK}; look for many surfaces that cross, or split the mesh"
    )]
    TooLarge,
    /// Its textures are too large together.
    #[error("its textures hold more than {MAX_TEXELS} texels, with a copy for each tint")]
    TooManyTexels,
    /// An image is sound, but is of a kind or a size that is not read.
    #[error(
        "{name} is not a PNG, JPEG, TGA or BMP image of at most {MAX_IMAGE_SIDE} pixels each way; save it as one"
    )]
    #[non_exhaustive]
    Image {
        /// Its file's name, or its place in a glTF document.
        name: String,
    },
    /// An OBJ material's mask is scaled, shifted or clamped otherwise than its image.
    #[error("`map_d` {name} has other options than its `map_Kd`; give both the same")]
    #[non_exhaustive]
    Mask {
        /// The mask's file name.
        name: String,
    },
    /// A real polygon would vanish on the grid that spans the mesh.
    #[error(
        "a polygon {width:.3e} wide is too small to keep in a mesh {span:.3e} across; remove what lies far away, or split the mesh"
    )]
    #[non_exhaustive]
    SmallPolygon {
        /// Its width.
        width: f64,
        /// The mesh's longest side.
        span: f64,
        /// One of its corners.
        position: [f64; 3],
        /// Its line, in a text file.
        line: Option<usize>,
    },
    /// A tree cannot be held in a `.drova` file.
    #[error(
        "only a tree from `polygons::build` can be saved, with its polygons and materials numbered below {MAX_POLYGONS}"
    )]
    NotStorable,
    /// It has no tree.
    #[error(transparent)]
    Tree(BuildError),
    /// The caller cancelled the build, through its `Progress`.
    #[error("cancelled")]
    Cancelled,
}

impl From<BuildError> for Error {
    fn from(error: BuildError) -> Self {
        match error {
            BuildError::Cancelled => Self::Cancelled,
            BuildError::TooManyPieces => Self::TooLarge,
            error => Self::Tree(error),
        }
    }
}

impl From<facets::Error> for Error {
    fn from(error: facets::Error) -> Self {
        if error.fault == facets::Fault::TooMany {
            Self::TooManyPolygons
        } else {
            Self::Facets(error)
        }
    }
}

impl Error {
    /// Whether the input was understood, and it is the mesh that is at fault.
    pub fn is_level_fault(&self) -> bool {
        matches!(
            self,
            Self::TooManyPolygons
                | Self::TooLarge
                | Self::TooManyTexels
                | Self::SmallPolygon { .. }
                | Self::Tree(_)
        )
    }
}

impl From<&Error> for Diagnostic {
    fn from(error: &Error) -> Self {
        let diagnostic =
            Self::error(if error.is_level_fault() { Code::Limit } else { Code::Unreadable }, error);
        match *error {
            Error::Obj(wavefront::Error { line, .. }) | Error::LargeFace { line } => {
                diagnostic.on_line(line)
            }
            Error::Facets(facets::Error { place: facets::Place::Line(line), .. }) => {
                diagnostic.on_line(line)
            }
            Error::SmallPolygon { line, position, .. } => {
                line.into_iter().fold(diagnostic.at(position), Diagnostic::on_line)
            }
            _ => diagnostic,
        }
    }
}
