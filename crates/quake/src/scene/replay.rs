//! The build loop, with the world's choices already made. The faces of other models are pushed
//! down its tree, and the building goes on inside each leaf.

use drova_formats::quake::bsp::{Bsp, SOLID_LEAF};
use drova_geom::{DVec3, Plane, Side};
use drova_tree::{Fragment, Step, Surface, WorkingSet};

use crate::game::{Game, matches_any};
use crate::records::{face_plane, plane};
use crate::tolerance::ON_STORED_PLANE;

/// How many faces are tried as a splitter.
const CANDIDATES: usize = 6;

pub(super) struct Replay<'a> {
    bsp: &'a Bsp,
    child: i32,
    loose: Vec<Fragment>,
}

impl<'a> Replay<'a> {
    pub fn new(bsp: &'a Bsp, loose: Vec<Fragment>) -> Self {
        Self { bsp, child: bsp.models[0].heads[0], loose }
    }
}

/// Whether a fragment reaches in front of a plane, and behind.
fn reaches(fragment: &Fragment, plane: Plane<DVec3>) -> [bool; 2] {
    Side::BOTH.map(|side| {
        fragment.corners().iter().any(|&at| plane.facing(side).height(at) > ON_STORED_PLANE)
    })
}

impl WorkingSet for Replay<'_> {
    type Partition = Plane<DVec3>;
    type Piece = Fragment;
    type Label = ();
    type Scratch = ();

    fn step(self, (): &mut (), pieces: &mut Vec<Fragment>) -> Step<Self> {
        let Self { bsp, child, mut loose } = self;
        let stored = usize::try_from(child).ok().map(|node| &bsp.nodes[node]);
        let partition = match stored {
            Some(node) => {
                let unmarked = Game::of(bsp.format).textures.unmarked;
                let is_drawn =
                    |&at: &usize| !matches_any(bsp.texture_name(&bsp.faces[at]), unmarked);
                let drawn = node.faces.clone().filter(is_drawn);
                pieces.extend(drawn.filter_map(|at| fragment(bsp, at, DVec3::ZERO)));
                plane(bsp, node.plane)
            }
            // Nothing is seen in the solid.
            None if child == SOLID_LEAF || loose.is_empty() => return Step::Leaf(()),
            None => {
                let is_cut = |other, by: usize| reaches(other, loose[by].plane()) == [true; 2];
                let cuts = |&by: &usize| loose.iter().filter(|other| is_cut(other, by)).count();
                let candidates = (0..loose.len()).step_by(loose.len().div_ceil(CANDIDATES));
                pieces.push(loose.remove(candidates.min_by_key(cuts).unwrap_or(0)));
                pieces[pieces.len() - 1].plane()
            }
        };
        let children = stored.map_or([child; 2], |node| node.children);
        let mut halves = children.map(|child| Self { bsp, child, loose: Vec::new() });
        for piece in loose {
            match reaches(&piece, partition) {
                [true, true] => {
                    for side in Side::BOTH {
                        let half = partition.facing(side);
                        let corners = half.clip(piece.corners()).map(|corner| (corner, true));
                        let part = Fragment::new(corners, piece.plane(), piece.surface());
                        halves[side].loose.push(part);
                    }
                }
                [false, false] if stored.is_none() => pieces.push(piece),
                [false, false] => {
                    let is_turned = piece.plane().normal.dot(partition.normal) < 0.0;
                    halves[usize::from(is_turned)].loose.push(piece);
                }
                [_, behind] => halves[usize::from(behind)].loose.push(piece),
            }
        }
        Step::Node(partition, halves)
    }
}

/// `None` for a face that has shrunk to one edge or two, as some compilers leave them.
pub(super) fn fragment(bsp: &Bsp, index: usize, origin: DVec3) -> Option<Fragment> {
    let face = Some(&bsp.faces[index]).filter(|face| face.edges.len() >= 3)?;
    let corners = bsp.corners(face).rev().map(|at| (origin + at, true));
    let mut plane = face_plane(bsp, face);
    plane.offset += plane.normal.dot(origin);
    Some(Fragment::new(corners, plane, Surface::new(index as u32, index as u32)))
}
