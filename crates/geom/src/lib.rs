//! The geometry under every tree.
//!
//! Compilers decide sides exactly, on integers ([`Line`], [`GridPlane`]). Finished trees are drawn
//! and queried in floating point ([`Plane`], [`Bounds`]). Splitters are ranked by a vector kernel
//! ([`TallyPlanes`]) whose estimates steer the search and never decide a side.
//!
//! Internal to `drova`, which alone is stable.

mod bounds;
mod box_tree;
mod grid_plane;
mod line;
mod plane;
mod side;
mod tally;
mod tolerance;
mod vector;

pub use bounds::Bounds;
pub use box_tree::BoxTree;
pub use glam::{DVec2, DVec3, DVec4, I64Vec2, I64Vec3, IVec2, IVec3, Vec3};
pub use grid_plane::{GridPlane, gcd};
pub use line::Line;
pub use plane::{Plane, edges};
pub use side::{Division, Side};
pub use tally::{Margins, Tally, TallyPlanes};
pub use tolerance::MEET_ERROR;
pub use vector::{Vector, area_vector, centre, centroid, greater, lesser};
