//! A BSP compiler and engine: compiles a level into a binary space partition tree, and draws it
//! from any viewpoint in the right order without sorting.
//!
//! ```
//! use drova::polygons::{self, Options, Polygon};
//! use drova::{DVec3, Order, Progress, View};
//!
//! let shelf = |z| Polygon::new([[0.0, 0.0, z], [4.0, 0.0, z], [4.0, 4.0, z], [0.0, 4.0, z]]);
//! let tree = polygons::build(&[2.0, 0.0, 1.0].map(shelf), &Options::default(), Progress::default())?;
//!
//! let eye = DVec3::new(2.0, 2.0, 9.0);
//! let view = View::all_round(eye);
//! assert!(tree.walk(&view, Order::BackToFront).map(|piece| piece.surface().source).eq([1, 2, 0]));
//! assert_eq!(tree.first_hit(eye, -DVec3::Z).map(|hit| hit.distance), Some(7.0));
//! # Ok::<(), drova::BuildError>(())
//! ```
//!
//! | For | See |
//! |---|---|
//! | Building a tree from memory | [`polygons`] in 3D, [`walls`] in 2D |
//! | Choosing what it is good at | [`Search`] |
//! | Drawing order and culling | [`Tree::walk`], [`View`] |
//! | Queries | [`Tree::leaf_at`], [`Tree::first_hit`], [`Tree::line_of_sight`], [`Tree::pieces_within`] |
//! | What can be seen from where | [`vis`] |
//! | Files | [`doom`], [`mesh`], [`quake`] |
//! | Pictures | [`render`], [`scene`], [`explain`] |
//!
//! Builds run on the current `rayon` thread pool, and give the same result on any number of
//! threads. Turn off the default features to leave out the command line's dependencies.

pub use drova_doom as doom;
pub use drova_explain as explain;
pub use drova_geom::{Bounds, DVec2, DVec3, IVec2, IVec3, Line, Plane, Side, Tally, Vector};
pub use drova_mesh as mesh;
pub use drova_quake as quake;
pub use drova_render as render;
pub use drova_report::{Diagnostic, Limit, Progress, Severity};
pub use drova_scene as scene;
pub use drova_tree::{
    BuildError, Child, Cost, Criterion, Effort, Fault, Figures, Fragment, Hit, Leaf, LeafId, Node,
    NodeId, Order, Partition, Piece, PolygonTree, Search, Surface, Tree, View, Walk, polygons,
    walls,
};
pub use drova_vis as vis;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;
