//! A BSP compiler and engine: compiles a level into a binary space partition tree, and draws it
//! from any viewpoint in the right order without sorting.
//!
//! ```
//! use drova::walls::{self, Options, Wall};
//! use drova::{DVec2, IVec2, Order, Progress, View};
//!
//! let fences = [0, 10].map(|x| Wall::two_faced(IVec2::new(x, 0), IVec2::new(x, 10)));
//! let tree = walls::build(&fences, &Options::default(), Progress::default())?;
//!
//! let view = View::all_round(DVec2::new(-5.0, 5.0));
//! let order: Vec<_> = tree.walk(&view, Order::BackToFront).map(|seg| seg.wall()).collect();
//! assert_eq!(order, [1, 0]);
//! # Ok::<(), drova::BuildError>(())
//! ```
//!
//! [`doom`] builds the nodes of a WAD, and [`render`] draws any [`scene`]. Builds run on the
//! current `rayon` thread pool, and give the same result on any number of threads. Turn off the
//! default feature `cli` to leave out the command line's dependencies.

pub use drova_doom as doom;
pub use drova_geom::{Bounds, DVec2, DVec3, IVec2, Line, Plane, Side, Vector};
pub use drova_render as render;
pub use drova_report::{Diagnostic, Limit, Progress, Severity};
pub use drova_scene as scene;
pub use drova_tree::*;
