//! Stored nodes as a tree. They go through the build loop, with every choice already made.

use drova_formats::doom::nodes::{Child, Nodes};
use drova_formats::doom::{Level, Thing, UNIT};
use drova_geom::{DVec2, IVec2, Plane, Side};
use drova_report::Progress;
use drova_tree::walls::Seg;
use drova_tree::{BuildError, Step, Tree, WorkingSet};

/// A map's tree as it was rounded. A seg's wall is its linedef, and a leaf's label its sector.
pub(crate) type MapTree = Tree<Plane<DVec2>, Seg, Option<u32>>;

/// A point in fixed point, in map units.
pub(crate) fn unfix(point: [i32; 2]) -> DVec2 {
    IVec2::from(point).as_dvec2() / f64::from(UNIT)
}

pub(crate) fn position(thing: &Thing) -> DVec2 {
    thing.position.map(f64::from).into()
}

pub(crate) fn load(level: &Level, nodes: &Nodes) -> Result<MapTree, BuildError> {
    Tree::build(StoredSubtree { level, nodes, at: nodes.root() }, Progress::default())
}

struct StoredSubtree<'a> {
    level: &'a Level,
    nodes: &'a Nodes,
    at: Child,
}

impl WorkingSet for StoredSubtree<'_> {
    type Partition = Plane<DVec2>;
    type Piece = Seg;
    type Label = Option<u32>;
    type Scratch = ();

    fn step(self, (): &mut (), stored: &mut Vec<Seg>) -> Step<Self> {
        let Self { level, nodes, at } = self;
        match at {
            Child::Node(index) => {
                let node = &nodes.nodes[index as usize];
                let partition = Plane::through(unfix(node.origin), -unfix(node.direction).perp());
                Step::Node(partition, node.children.map(|at| Self { at, ..self }))
            }
            Child::Subsector(index) => {
                // A map with no walls has no subsector at all.
                let (first, range) =
                    (stored.len(), nodes.subsectors.get(index as usize).unwrap_or(&(0..0)));
                let segs = &nodes.segs[range.start as usize..range.end as usize];
                stored.extend(segs.iter().filter_map(|seg| {
                    let ends = seg.vertices.map(|vertex| unfix(nodes.vertices[vertex as usize]));
                    let side = Side::BOTH[usize::from(seg.is_back)];
                    Some(Seg::new(ends, seg.linedef()? as u32, side))
                }));
                // Engines take the sector from the first seg.
                let sector = |seg: &Seg| level.sectors_of(&level.linedefs[seg.wall()])[seg.side()];
                Step::Leaf(stored.get(first).and_then(sector))
            }
        }
    }
}
