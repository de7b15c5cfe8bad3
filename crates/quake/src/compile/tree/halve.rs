//! A tree that hides more. A large cell sees much, and a view of its corner draws all its walls,
//! so the largest are halved, and then each hint cuts the cells that it runs through. No wall is cut
//! by that, as walls lie on the nodes above; and a hint changes nothing but the cells that it cuts.

use std::collections::BinaryHeap;

use drova_geom::{DVec3, Division, Side};
use drova_report::Cancelled;
use drova_tree::solids::{self, Face, PlaneId, Splitter, Winding};
use drova_tree::{Child, Step, Tree, WorkingSet};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::model_tree::{HullTree, ModelTree};
use crate::Error;
use crate::compile::brush::{Brush, BrushSet, SideKind};
use crate::compile::csg::CsgFace;
use crate::compile::job::Job;
use crate::compile::options::Options;
use crate::contents::{BrushContents, LeafContents};
use crate::limits::ENGINE_LEAVES;
use crate::map::role::Role;

/// Halving a cell for each two that there are hides an eighth of the faces in view. As many again
/// would hide a further twenty-fifth, and double the time of vis.
const CELLS_FOR_A_CUT: usize = 2;

/// People move about on the level, so height counts for this much.
const HEIGHT: f64 = 0.25;

/// Nothing shorter is worth halving.
const LEAST_LENGTH: f64 = 128.0;

/// A cell, or a part of one.
struct Part {
    shape: Brush,
    /// The detail in it.
    faces: Vec<CsgFace>,
    /// The faces on the plane that halves it, and the places of the halves.
    cut: Option<(Vec<CsgFace>, [usize; 2])>,
}

pub(super) fn cut_cells(
    job: Job<'_>,
    ModelTree { set, tree }: &mut ModelTree,
) -> Result<(), Error> {
    let Options { search, vis, vis_follows, .. } = job.options;
    let is_for_vis = (vis.is_some() || *vis_follows) && !is_near_limit(tree);
    let sides = set.brushes.iter().flat_map(|brush| &brush.sides);
    let hints = sides.filter(|brush_side| brush_side.kind == SideKind::Hint);
    let hints: Vec<_> = hints.map(|brush_side| brush_side.winding.clone()).collect();
    if !is_for_vis && hints.is_empty() {
        return Ok(());
    }
    let (cells, mut parts): (Vec<_>, Vec<_>) = open_cells(job, set, tree)?.into_iter().unzip();
    let cells: FxHashMap<Child, usize> = cells.into_iter().zip(0..).collect();
    if is_for_vis {
        halve_the_largest(set, &mut parts);
    }
    for hint in hints {
        let is_cell = |node| cells.contains_key(&Child::Node(node));
        solids::filter_winding(
            (tree, &set.planes),
            (tree.root(), hint),
            Side::Front,
            is_cell,
            |cell, hint| {
                cells
                    .get(&cell)
                    .into_iter()
                    .for_each(|&place| cut_by_hint(set, &mut parts, place, &hint));
            },
        );
    }

    let grow = |(place, part): (usize, &Part)| {
        let is_new = place >= cells.len() && part.cut.is_none();
        let corners = part.shape.corners();
        let contents =
            tree[tree.leaf_at(corners.clone().sum::<DVec3>() / corners.count() as f64)].label;
        is_new
            .then(|| solids::build(&set.planes, part.faces.clone(), contents, search, job.silent))
            .transpose()
    };
    let subtrees = parts.par_iter().enumerate().map(grow).collect::<Result<Vec<_>, _>>()?;
    let halved = cells.into_iter().filter(|&(_, place)| parts[place].cut.is_some()).collect();
    let cuts = Cuts { set, tree, halved, parts: &parts, subtrees };
    *tree = Tree::build(Rebuild { cuts: &cuts, at: At::Old(tree.root()) }, job.silent)?;
    Ok(())
}

/// Whether the original engines would load it as it is, and might not once its cells were halved.
fn is_near_limit(tree: &HullTree) -> bool {
    let leaves =
        tree.leaves().iter().filter(|leaf| leaf.label.visible() != BrushContents::Solid).count();
    (leaves..leaves + leaves / CELLS_FOR_A_CUT).contains(&ENGINE_LEAVES)
}

fn halve_the_largest(set: &mut BrushSet, parts: &mut Vec<Part>) {
    let mut queue: BinaryHeap<_> = parts.iter().map(priority).zip(0..).collect();
    for _ in 0..parts.len() / CELLS_FOR_A_CUT {
        let Some((1.., place)) = queue.pop() else { break };
        let axis = extents(&parts[place]).max_position();
        let middle = (parts[place].shape.bounds.centre()[axis] / 16.0).round() as i32 * 16;
        let (plane, next) = (set.planes.add_axial(axis, middle), parts.len());
        cut(set, parts, place, plane);
        queue.extend(parts[next..].iter().map(priority).zip(next..));
    }
}

/// Cuts each part of a cell that a hint within it runs through.
fn cut_by_hint(set: &BrushSet, parts: &mut Vec<Part>, cell: usize, hint: &Winding) {
    let mut pending = vec![(cell, hint.clone())];
    while let Some((place, hint)) = pending.pop() {
        let Some((on, halves)) = &parts[place].cut else {
            cut(set, parts, place, hint.plane());
            continue;
        };
        match hint.divide(&set.planes, on[0].winding.plane()) {
            Division::Wholly(side) => pending.push((halves[side], hint)),
            Division::On => {}
            Division::Cut(windings) => pending.extend(halves.iter().copied().zip(*windings)),
        }
    }
}

/// The leaves of the structure that are not solid or sky.
fn open_cells(
    job: Job<'_>,
    set: &BrushSet,
    tree: &HullTree,
) -> Result<Vec<(Child, Part)>, Cancelled> {
    let outer =
        set.outer_planes().iter().flat_map(|&[low, high]| [(low, Side::Back), (high, Side::Front)]);
    let sides: Vec<_> = outer.map(|(plane, outside)| (plane, outside, SideKind::Hidden)).collect();
    let (mut cells, mut pending) = (
        Vec::new(),
        Vec::from_iter(set.shape(&sides, Role::default()).map(|all| (tree.root(), all))),
    );
    while let Some((child, shape)) = pending.pop() {
        job.silent.check()?;
        match child {
            Child::Node(node) if tree.pieces_at(child).iter().any(|face| !face.is_detail) => {
                let open = Side::BOTH.into_iter().map(|side| (side, tree[node].children[side]));
                let open = open.filter(
                    |&(_, child)| !matches!(child, Child::Leaf(leaf) if tree[leaf].label.seals()),
                );
                pending.extend(open.filter_map(|(side, child)| {
                    Some((child, trimmed(set, &shape, tree[node].partition.id, side)?))
                }));
            }
            _ => {
                let (mut faces, mut below) = (Vec::new(), vec![child]);
                while let Some(child) = below.pop() {
                    faces.extend_from_slice(tree.pieces_at(child));
                    if let Child::Node(node) = child {
                        below.extend(tree[node].children);
                    }
                }
                cells.push((child, Part { shape, faces, cut: None }));
            }
        }
    }
    Ok(cells)
}

fn trimmed(set: &BrushSet, shape: &Brush, plane: PlaneId, side: Side) -> Option<Brush> {
    let own = shape
        .sides
        .iter()
        .map(|brush_side| (brush_side.winding.plane(), brush_side.outside, brush_side.kind));
    set.shape(
        &[(plane, !side, SideKind::Hidden)].into_iter().chain(own).collect::<Vec<_>>(),
        shape.role,
    )
}

fn extents(part: &Part) -> DVec3 {
    (part.shape.bounds.max - part.shape.bounds.min) * DVec3::new(1.0, 1.0, HEIGHT)
}

/// How much halving a part is likely to hide, or zero if it is too small to matter.
fn priority(part: &Part) -> u64 {
    let length = extents(part).max_element();
    let area: f64 = part.shape.sides.iter().map(|brush_side| brush_side.winding.area()).sum();
    if length < LEAST_LENGTH { 0 } else { (length * area.sqrt()) as u64 }
}

/// Adds the halves of a part, unless the plane misses it.
fn cut(set: &BrushSet, parts: &mut Vec<Part>, place: usize, plane: PlaneId) {
    let (next, part) = (parts.len(), &mut parts[place]);
    let [Some(front), Some(back)] = Side::BOTH.map(|side| trimmed(set, &part.shape, plane, side))
    else {
        return;
    };
    let (mut halves, mut on) =
        ([front, back].map(|shape| Part { shape, faces: Vec::new(), cut: None }), Vec::new());
    for face in part.faces.drain(..) {
        match face.winding.divide(&set.planes, plane) {
            Division::Wholly(side) => halves[side].faces.push(face),
            Division::On => on.push(face),
            Division::Cut(windings) => halves
                .iter_mut()
                .zip(*windings)
                .for_each(|(half, winding)| half.faces.push(Face { winding, ..face })),
        }
    }
    // A hint, so that the node counts as structure.
    let winding = halves[0].shape.sides[0].winding.clone();
    on.push(Face { winding, contents: Default::default(), is_detail: false, data: None });
    part.cut = Some((on, [next, next + 1]));
    parts.extend(halves);
}

struct Cuts<'a> {
    set: &'a BrushSet,
    tree: &'a HullTree,
    halved: FxHashMap<Child, usize>,
    parts: &'a [Part],
    /// For each part that is new and not halved, its detail.
    subtrees: Vec<Option<HullTree>>,
}

#[derive(Clone, Copy)]
enum At<'a> {
    Old(Child),
    Part(usize),
    New(&'a HullTree, Child),
}

/// The build loop, with every choice already made.
struct Rebuild<'a> {
    cuts: &'a Cuts<'a>,
    at: At<'a>,
}

impl WorkingSet for Rebuild<'_> {
    type Partition = Splitter;
    type Piece = CsgFace;
    type Label = LeafContents;
    type Scratch = ();

    fn step(self, (): &mut (), settled: &mut Vec<CsgFace>) -> Step<Self> {
        let cuts = self.cuts;
        let (tree, child) = match self.at {
            At::New(tree, child) => (tree, child),
            At::Old(child) => match cuts.halved.get(&child) {
                Some(&place) => return Self { cuts, at: At::Part(place) }.step(&mut (), settled),
                None => (cuts.tree, child),
            },
            At::Part(place) => match (&cuts.parts[place].cut, &cuts.subtrees[place]) {
                (Some((on, halves)), _) => {
                    settled.extend_from_slice(on);
                    return Step::Node(
                        cuts.set.planes.splitter(on[0].winding.plane()),
                        halves.map(|half| Self { cuts, at: At::Part(half) }),
                    );
                }
                (None, subtree) => {
                    subtree.as_ref().map(|tree| (tree, tree.root())).expect("it is new")
                }
            },
        };
        settled.extend_from_slice(tree.pieces_at(child));
        let next = |child| {
            if matches!(self.at, At::Old(_)) { At::Old(child) } else { At::New(tree, child) }
        };
        match child {
            Child::Leaf(leaf) => Step::Leaf(tree[leaf].label),
            Child::Node(node) => Step::Node(
                tree[node].partition,
                tree[node].children.map(|child| Self { cuts, at: next(child) }),
            ),
        }
    }
}
