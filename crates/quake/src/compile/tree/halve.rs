//! A tree that hides more. A large cell sees much, and a view of its corner draws all its walls,
//! so the largest are halved, and then each hint cuts the cells that it runs through. No wall is cut
//! by that, as walls lie on the nodes above; and a hint changes nothing but the cells that it cuts.

use std::collections::BinaryHeap;

use drova_geom::{DVec3, Division, Side};
use drova_report::Cancelled;
use drova_tree::solids::{self, Face, PlaneId, Splitter, Winding};
use drova_tree::{Child, Step, Tree, WorkingSet};
use rustc_hash::FxHashMap;

use super::model_tree::{HullTree, ModelTree};
use crate::compile::{Brush, BrushSet, CsgFace, Job, SideKind};
use crate::limits::ENGINE_LEAVES;
use crate::map::role::Role;
use crate::{BrushContents, Error, LeafContents};
use rayon::prelude::*;

/// Halving a cell for each two that there are hides an eighth of the faces in view. As many again
/// would hide a further twenty-fifth, and double the time of vis.
const CELLS_FOR_A_CUT: usize = 2;

/// Players mostly move horizontally, so a unit of height counts for this much.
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

pub(super) fn cut_cells(job: Job<'_>, world: &mut ModelTree) -> Result<(), Error> {
    let ModelTree { brush_set, tree } = world;
    let (search, may_halve) = (&job.options.search, !is_near_limit(tree));
    let sides = brush_set.brushes.iter().flat_map(|brush| &brush.sides);
    let hints = sides.filter(|side| side.kind == SideKind::Hint);
    let hints: Vec<_> = hints.map(|side| side.winding.clone()).collect();
    if !may_halve && hints.is_empty() {
        return Ok(());
    }
    let (cells, mut parts): (Vec<_>, Vec<_>) =
        open_cells(job, brush_set, tree)?.into_iter().unzip();
    let cells: FxHashMap<Child, usize> = cells.into_iter().zip(0..).collect();
    if may_halve {
        halve_the_largest(job, brush_set, &mut parts)?;
    }
    for hint in hints {
        let is_cell = |node| cells.contains_key(&Child::Node(node));
        let (whole, side) = ((tree.root(), hint), Side::Front);
        solids::filter_winding((tree, &brush_set.planes), whole, side, is_cell, |cell, hint| {
            if let Some(&place) = cells.get(&cell) {
                cut_by_hint(brush_set, &mut parts, place, hint);
            }
        });
    }

    let grow = |(place, part): (usize, &Part)| {
        let is_new = place >= cells.len() && part.cut.is_none();
        let corners = part.shape.corners();
        let leaf = &tree[tree.leaf_at(corners.clone().sum::<DVec3>() / corners.count() as f64)];
        let build =
            || solids::build(&brush_set.planes, part.faces.clone(), leaf.label, search, job.silent);
        is_new.then(build).transpose()
    };
    let subtrees = parts.par_iter().enumerate().map(grow).collect::<Result<Vec<_>, _>>()?;
    let halved = cells.into_iter().filter(|&(_, place)| parts[place].cut.is_some()).collect();
    let cuts = Cuts { brush_set, tree, halved, parts: &parts, subtrees };
    *tree = Tree::build(Rebuild { cuts: &cuts, at: At::Old(tree.root()) }, job.silent)?;
    Ok(())
}

/// Whether the original engines would load it as it is, and might not once its cells were halved.
fn is_near_limit(tree: &HullTree) -> bool {
    let leaves =
        tree.leaves().iter().filter(|leaf| leaf.label.visible() != BrushContents::Solid).count();
    (leaves..leaves + leaves / CELLS_FOR_A_CUT).contains(&ENGINE_LEAVES)
}

fn halve_the_largest(
    job: Job<'_>,
    brush_set: &mut BrushSet,
    parts: &mut Vec<Part>,
) -> Result<(), Cancelled> {
    let mut queue: BinaryHeap<_> = parts.iter().map(priority).zip(0..).collect();
    for _ in 0..parts.len() / CELLS_FOR_A_CUT {
        job.silent.check()?;
        let Some((1.., place)) = queue.pop() else { break };
        let axis = extents(&parts[place]).max_position();
        let middle = (parts[place].shape.bounds.centre()[axis] / 16.0).round() as i32 * 16;
        let (plane, next) = (brush_set.planes.add_axial(axis, middle), parts.len());
        cut(brush_set, parts, place, plane);
        queue.extend(parts[next..].iter().map(priority).zip(next..));
    }
    Ok(())
}

/// Cuts each part of a cell that a hint within it runs through.
fn cut_by_hint(brush_set: &BrushSet, parts: &mut Vec<Part>, cell: usize, hint: Winding) {
    let mut pending = vec![(cell, hint)];
    while let Some((place, hint)) = pending.pop() {
        let Some((on, halves)) = &parts[place].cut else {
            cut(brush_set, parts, place, hint.plane());
            continue;
        };
        match hint.divide(&brush_set.planes, on[0].winding.plane()) {
            Division::Wholly(side) => pending.push((halves[side], hint)),
            Division::On => {}
            Division::Cut(windings) => pending.extend(halves.iter().copied().zip(*windings)),
        }
    }
}

/// The leaves of the structure that are not solid or sky.
fn open_cells(
    job: Job<'_>,
    brush_set: &BrushSet,
    tree: &HullTree,
) -> Result<Vec<(Child, Part)>, Cancelled> {
    let outer = brush_set
        .outer_planes
        .iter()
        .flat_map(|&[low, high]| [(low, Side::Back), (high, Side::Front)]);
    let sides: Vec<_> = outer.map(|(plane, outside)| (plane, outside, SideKind::Hidden)).collect();
    let space = brush_set.shape(&sides, Role::default()).map(|space| (tree.root(), space));
    let (mut cells, mut pending) = (Vec::new(), Vec::from_iter(space));
    while let Some((child, shape)) = pending.pop() {
        job.silent.check()?;
        match child {
            Child::Node(node) if tree.pieces_at(child).iter().any(|face| !face.is_detail) => {
                for (side, child) in Side::BOTH.into_iter().zip(tree[node].children) {
                    if !matches!(child, Child::Leaf(leaf) if tree[leaf].label.seals()) {
                        let part = trimmed(brush_set, &shape, tree[node].partition.id, side);
                        pending.extend(part.map(|part| (child, part)));
                    }
                }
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

fn trimmed(brush_set: &BrushSet, shape: &Brush, plane: PlaneId, side: Side) -> Option<Brush> {
    let mut sides = vec![(plane, !side, SideKind::Hidden)];
    sides.extend(shape.sides.iter().map(|side| (side.winding.plane(), side.outside, side.kind)));
    brush_set.shape(&sides, shape.role)
}

fn extents(part: &Part) -> DVec3 {
    (part.shape.bounds.max - part.shape.bounds.min) * DVec3::new(1.0, 1.0, HEIGHT)
}

/// How much halving a part is likely to hide, or zero if it is too small to matter.
fn priority(part: &Part) -> u64 {
    let length = extents(part).max_element();
    let area: f64 = part.shape.sides.iter().map(|side| side.winding.area()).sum();
    if length < LEAST_LENGTH { 0 } else { (length * area.sqrt()) as u64 }
}

/// Adds the halves of a part, unless the plane misses it.
fn cut(brush_set: &BrushSet, parts: &mut Vec<Part>, place: usize, plane: PlaneId) {
    let (next, part) = (parts.len(), &mut parts[place]);
    let shapes = Side::BOTH.map(|side| trimmed(brush_set, &part.shape, plane, side));
    let [Some(front), Some(back)] = shapes else { return };
    let mut halves = [front, back].map(|shape| Part { shape, faces: Vec::new(), cut: None });
    let mut on = Vec::new();
    for face in part.faces.drain(..) {
        match face.winding.divide(&brush_set.planes, plane) {
            Division::Wholly(side) => halves[side].faces.push(face),
            Division::On => on.push(face),
            Division::Cut(windings) => {
                for (half, winding) in halves.iter_mut().zip(*windings) {
                    half.faces.push(Face { winding, ..face });
                }
            }
        }
    }
    // A hint, so that the node counts as structure.
    let winding = halves[0].shape.sides[0].winding.clone();
    on.push(Face { winding, contents: Default::default(), is_detail: false, data: None });
    part.cut = Some((on, [next, next + 1]));
    parts.extend(halves);
}

struct Cuts<'a> {
    brush_set: &'a BrushSet,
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

    fn step(self, (): &mut (), pieces: &mut Vec<CsgFace>) -> Step<Self> {
        let cuts = self.cuts;
        let (tree, child) = match self.at {
            At::New(tree, child) => (tree, child),
            At::Old(child) => match cuts.halved.get(&child) {
                Some(&place) => return Self { cuts, at: At::Part(place) }.step(&mut (), pieces),
                None => (cuts.tree, child),
            },
            At::Part(place) => match (&cuts.parts[place].cut, &cuts.subtrees[place]) {
                (Some((on, halves)), _) => {
                    pieces.extend_from_slice(on);
                    let splitter = cuts.brush_set.planes.splitter(on[0].winding.plane());
                    return Step::Node(
                        splitter,
                        halves.map(|half| Self { cuts, at: At::Part(half) }),
                    );
                }
                (None, Some(tree)) => (tree, tree.root()),
                (None, None) => unreachable!("a part that is not halved has a subtree"),
            },
        };
        pieces.extend_from_slice(tree.pieces_at(child));
        let at =
            |child| if let At::Old(_) = self.at { At::Old(child) } else { At::New(tree, child) };
        let next = |child| Self { cuts, at: at(child) };
        match child {
            Child::Leaf(leaf) => Step::Leaf(tree[leaf].label),
            Child::Node(node) => Step::Node(tree[node].partition, tree[node].children.map(next)),
        }
    }
}
