//! The visible sets against straight lines through hull 0.

use drova_geom::{DVec3, Side};
use drova_report::{Code, Diagnostic};

use super::fault::fault;
use super::hulls::OpenCell;
use crate::Hull;
use crate::face_index::Faces;
use crate::records::plane;
use crate::tolerance::SLACK;
use rayon::prelude::*;

/// A level gets about this many rays, shared among its leaves within these bounds.
const RAYS: usize = 1_000_000;
const RAYS_PER_LEAF: [usize; 2] = [48, 1024];

/// Further than across any level.
const RAY_LENGTH: f64 = 3e5;

/// A leaf that a line passes through, and the fractions of the line at which it enters and leaves.
type Crossing = (i32, [f64; 2]);

struct Viewer<'a> {
    hull: Hull<'a>,
    faces: &'a Faces,
    /// For each leaf, whether it is in the set being checked.
    is_in_set: Vec<bool>,
    pending: Vec<Crossing>,
}

pub(super) fn check(hull: Hull<'_>, cells: &[OpenCell], faces: &Faces) -> Vec<Diagnostic> {
    let rays = (RAYS / cells.len().max(1)).clamp(RAYS_PER_LEAF[0], RAYS_PER_LEAF[1]);
    let is_in_set = vec![false; hull.bsp.leaves.len()];
    let viewer = || Viewer { hull, faces, is_in_set: is_in_set.clone(), pending: Vec::new() };
    let found = cells.par_iter().map_init(viewer, |viewer, open| viewer.cast_rays(open, rays));
    found.flatten_iter().collect()
}

impl Viewer<'_> {
    fn cast_rays(&mut self, open: &OpenCell, rays: usize) -> Option<Diagnostic> {
        let (bsp, leaf) = (self.hull.bsp, open.leaf());
        let row = bsp.row(bsp.row_of(&bsp.leaves[leaf])?);
        self.is_in_set.fill(false);
        row.for_each(|seen| self.is_in_set[seen] = true);
        let (mut rng, centre) = (fastrand::Rng::with_seed(leaf as u64), open.cell.centre());
        (0..rays).find_map(|_| {
            // Most is seen from near the edge of a cell.
            let outline = &rng.choice(&open.cell.sides)?.1;
            let rim = rng.choice(&outline.0)?.lerp(*rng.choice(&outline.0)?, rng.f64());
            let eye = rim.lerp(centre, 0.02 + 0.98 * rng.f64().powi(2));
            let direction = (DVec3::new(rng.f64(), rng.f64(), rng.f64()) - 0.5).try_normalize()?;
            let (child, place) = self.first_hidden(eye, eye + direction * RAY_LENGTH)?;
            self.is_in_plain_sight([(open.child, eye), (child, place)]).then(|| {
                let (seen, DVec3 { x, y, z }) = (!child, place);
                let message = format!("the set of leaf {leaf} lacks leaf {seen}, which it sees at ({x:.1} {y:.1} {z:.1})");
                fault(Code::Hidden, eye, message)
            })
        })
    }

    /// The first leaf along a line that is not in the set, and a point in it, unless a wall or a
    /// surface comes first. A compiler may take any surface to hide what is beyond it.
    fn first_hidden(&mut self, from: DVec3, to: DVec3) -> Option<(i32, DVec3)> {
        let (hull, mut last) = (self.hull, None);
        for (child, [entry, exit]) in crossings(hull, from, to, &mut self.pending) {
            let contents = hull.contents(child);
            if contents.is_opaque() {
                break;
            } else if !self.is_in_set[!child as usize] {
                let is_behind_surface = last.is_some_and(|last| last != contents)
                    || self.faces.at(from.lerp(to, entry), SLACK).next().is_some();
                return (!is_behind_surface)
                    .then(|| (child, from.lerp(to, f64::midpoint(entry, exit))));
            }
            last = Some(contents);
        }
        None
    }

    /// Whether the lines close beside the one between two leaves join them too, so that it does not
    /// merely pass through a crack.
    fn is_in_plain_sight(&mut self, [(first, eye), (last, place)]: [(i32, DVec3); 2]) -> bool {
        let Some(direction) = (place - eye).try_normalize() else { return false };
        let (hull, (across, up)) = (self.hull, direction.any_orthonormal_pair());
        [across, up, -across, -up].map(|way| way * SLACK / 2.0).into_iter().all(|shift| {
            let leaves = crossings(hull, eye + shift, place + shift, &mut self.pending);
            let leaves = leaves.map(|(child, _)| child);
            let mut open = leaves.take_while(|&child| !hull.contents(child).is_opaque()).peekable();
            open.peek() == Some(&first) && open.any(|child| child == last)
        })
    }
}

/// The leaves along a line in order. `pending` is scratch memory.
fn crossings(
    hull: Hull<'_>,
    from: DVec3,
    to: DVec3,
    pending: &mut Vec<Crossing>,
) -> impl Iterator<Item = Crossing> {
    pending.clear();
    pending.push((hull.head, [0.0, 1.0]));
    std::iter::from_fn(move || {
        let (mut child, [entry, mut exit]) = pending.pop()?;
        while let Some(node) = hull.node(child) {
            let plane = plane(hull.bsp, node.plane);
            let (start, rise) = (plane.height(from), plane.normal.dot(to - from));
            let [near, far] =
                [entry, exit].map(|at| Side::BOTH[usize::from(start + rise * at < 0.0)]);
            if near != far {
                pending.push((node.children[far], [-start / rise, exit]));
                exit = -start / rise;
            }
            child = node.children[near];
        }
        Some((child, [entry, exit]))
    })
}
