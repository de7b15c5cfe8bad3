//! Binary space partition trees, in two dimensions and three.
//!
//! There is one [`Tree`], grown by one loop ([`Tree::build`]) from any [`WorkingSet`], and read in
//! drawing order by one [`Walk`]. The [`walls`] module builds trees from line segments,
//! [`polygons`] from polygons, and [`solids`] from the faces of solids.
//!
//! Internal to `drova`, which alone is stable.

mod build;
mod criteria;
mod figures;
mod fragment;
mod join;
pub mod polygons;
mod pool;
mod query;
mod search;
pub mod solids;
mod subtree;
mod tolerance;
mod tree;
mod validate;
mod view;
mod walk;
pub mod walls;

pub use build::BuildError;
pub use criteria::{Cost, Criterion, Effort, Search};
pub use figures::Figures;
pub use fragment::{Fragment, PolygonTree, Surface};
pub use query::Hit;
pub use subtree::{Step, WorkingSet};
pub use tree::{Child, Leaf, LeafId, Node, NodeId, Partition, Piece, Tree};
pub use validate::Fault;
pub use view::View;
pub use walk::{Order, Walk};

impl tree::Sealed for Fragment {}
impl tree::Sealed for walls::Seg {}
impl tree::Sealed for solids::Splitter {}
impl<M, T> tree::Sealed for solids::Face<M, T> {}
