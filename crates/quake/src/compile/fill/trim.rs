//! Takes away the faces that look into the outside.

use drova_geom::Side;
use drova_tree::Child;
use drova_tree::solids::{self, Face, SolidTree, Winding};
use smallvec::SmallVec;

use super::flood::Flood;
use crate::compile::{CsgFace, Job, csg};
use crate::{Error, LeafContents};
use rayon::prelude::*;

/// The faces once the outside is solid.
pub(super) fn without_outside(
    job: Job<'_>,
    flood: &Flood<'_>,
    mut faces: Vec<CsgFace>,
) -> Result<Vec<CsgFace>, Error> {
    let Some(outside) = &flood.outside else { return Ok(faces) };
    let plugs = csg::plugs(flood.brush_set, &Vec::from_iter(flood.plugs()));
    let zones = Zones::new(&flood.tree, outside);
    let verdict = |face| job.silent.check().map(|()| beside(flood, face, &zones));
    let verdicts = faces.par_iter().map(verdict).collect::<Result<Vec<_>, _>>()?;
    let (mut parts, mut verdicts) = (Vec::new(), verdicts.into_iter());
    faces.retain_mut(|face| match verdicts.next().expect("each face has a verdict") {
        Beside::Whole(is_outside) => !is_outside || fill_beside(face),
        Beside::Parts(windings) => {
            for (winding, is_outside) in windings {
                let mut part = Face { winding, ..*face };
                parts.extend((!is_outside || fill_beside(&mut part)).then_some(part));
            }
            false
        }
    });
    faces.extend(parts.into_iter().chain(plugs));
    Ok(faces)
}

fn beside(flood: &Flood<'_>, face: &CsgFace, zones: &Zones<'_>) -> Beside {
    let Some(open) = Side::BOTH.into_iter().find(|&side| !face.contents[side].seals()) else {
        return Beside::Whole(false);
    };
    let (mut parts, whole) = (SmallVec::<[_; 2]>::new(), (flood.tree.root(), face.winding.clone()));
    let is_cell = |node| zones.of(Child::Node(node)) != [true; 2];
    solids::filter_winding(
        (&flood.tree, &flood.brush_set.planes),
        whole,
        open,
        is_cell,
        |cell, part| parts.push((part, zones.of(cell)[1])),
    );
    let is_whole = parts.iter().all(|part| part.1 == parts[0].1);
    if is_whole { Beside::Whole(parts[0].1) } else { Beside::Parts(parts.into_vec()) }
}

/// For each subtree, whether it has open space inside the level, and outside.
struct Zones<'a> {
    tree: &'a SolidTree<bool, ()>,
    outside: &'a [bool],
    nodes: Vec<[bool; 2]>,
}

impl<'a> Zones<'a> {
    fn new(tree: &'a SolidTree<bool, ()>, outside: &'a [bool]) -> Self {
        let mut zones = Self { tree, outside, nodes: vec![[false; 2]; tree.nodes().len()] };
        for (at, node) in tree.nodes().iter().enumerate().rev() {
            let [front, back] = node.children.map(|child| zones.of(child));
            zones.nodes[at] = [front[0] | back[0], front[1] | back[1]];
        }
        zones
    }

    fn of(&self, child: Child) -> [bool; 2] {
        match child {
            Child::Node(node) => self.nodes[node.index()],
            Child::Leaf(leaf) => [false, true].map(|is_outside| {
                !self.tree[leaf].label && self.outside[leaf.index()] == is_outside
            }),
        }
    }
}

/// Whether the open side of a face is outside.
enum Beside {
    Whole(bool),
    /// It runs through a crack, or past the edge of a brush that only touches it.
    Parts(Vec<(Winding, bool)>),
}

/// Puts solid on the open sides of a face, and says whether it still parts anything.
fn fill_beside(face: &mut CsgFace) -> bool {
    face.contents = face.contents.map(|old| if old.seals() { old } else { LeafContents::SOLID });
    (face.is_detail, face.data) = (false, None);
    face.contents[0] != face.contents[1]
}
