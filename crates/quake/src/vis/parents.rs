//! The way up a level's tree, which tells whether a point is in a given leaf sooner than the way down:
//! the planes nearest the leaf are the likeliest to say no.

use drova_formats::quake::Bsp;
use drova_geom::{DVec3, Plane, Side};

use crate::records;

#[derive(Clone, Copy)]
struct Parent {
    node: usize,
    plane: Plane<DVec3>,
    /// Where the child is.
    side: Side,
}

pub(super) struct Parents {
    of_nodes: Vec<Option<Parent>>,
    of_leaves: Vec<Option<Parent>>,
}

impl Parents {
    /// Those of the world's tree.
    pub fn of(bsp: &Bsp) -> Self {
        let (mut of_nodes, mut of_leaves) =
            (vec![None; bsp.nodes.len()], vec![None; bsp.leaves.len()]);
        for node in records::nodes_of(bsp, 0) {
            let plane = records::plane(bsp, bsp.nodes[node].plane);
            for side in Side::BOTH {
                let child = bsp.nodes[node].children[side];
                let slot = match usize::try_from(child) {
                    Ok(child) => &mut of_nodes[child],
                    Err(_) => &mut of_leaves[!child as usize],
                };
                *slot = Some(Parent { node, plane, side });
            }
        }
        Self { of_nodes, of_leaves }
    }

    /// Whether a leaf that has one parent holds a point. One on a plane counts as in front of it.
    pub fn holds(&self, leaf: usize, point: DVec3) -> bool {
        self.of_leaves[leaf].is_some()
            && self.way_up(leaf).all(|it| (it.plane.height(point) < 0.0) == (it.side == Side::Back))
    }

    /// Those that bound a leaf, facing out of it.
    pub fn planes(&self, leaf: usize) -> impl Iterator<Item = Plane<DVec3>> {
        self.way_up(leaf).map(|it| it.plane.facing(!it.side))
    }

    fn way_up(&self, leaf: usize) -> impl Iterator<Item = Parent> {
        std::iter::successors(self.of_leaves[leaf], |it| self.of_nodes[it.node])
    }
}

#[cfg(test)]
mod tests {
    use drova_report::Progress;

    use super::*;
    use crate::{Options, compile, demo_map, demo_textures};

    #[test]
    fn a_point_is_held_by_the_open_leaf_that_the_way_down_ends_in_and_by_no_other() {
        let options = Options { vis: None, light: None, ..Options::default() };
        let (map, wad) = (demo_map(), |_: &str| Ok(demo_textures()));
        let level = compile(map.as_bytes(), &wad, &options, Progress::default()).unwrap().level;
        let (bsp, hull) = (&level.bsp, level.hull(0, 0).unwrap());
        let (parents, leaves) = (Parents::of(bsp), 1..=bsp.models[0].leaves);
        for leaf in leaves.clone() {
            // The corners of a leaf's box often lie on its planes.
            let bounds = records::bounds(bsp.leaves[leaf].bounds);
            for point in [bounds.min, bounds.centre(), bounds.max] {
                let holders = leaves.clone().filter(|&leaf| parents.holds(leaf, point));
                let below = Some(!hull.leaf_at(point) as usize).filter(|&leaf| leaf > 0);
                assert!(holders.eq(below), "{point}");
            }
        }
    }
}
