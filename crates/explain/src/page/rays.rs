//! The faces in view from each floor of a level that has no visible sets, sampled with rays.

use std::ops::Range;

use drova_geom::{DVec2, DVec3, area_vector, centre};
use drova_tree::{Child, Fragment, PolygonTree};
use fixedbitset::FixedBitSet;
use rayon::prelude::*;
use serde::Serialize;

use super::sets::runs;
use crate::Explanation;
use crate::tolerance::ABOVE_FLOOR;

/// These two bound the work. Floors beyond so many share a neighbour's row.
const RAYS: usize = 512;
const MAX_PLACES: usize = 4096;

/// The cosine and sine of the golden angle, by which each ray is turned from the last.
const GOLDEN_TURN: DVec2 = DVec2::new(-0.737_368_878_078_319_7, 0.675_490_294_261_523_8);

/// With no start to go by, an eye is this share of the level's size above the floor.
const EYE_HEIGHT: f64 = 0.02;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Samples {
    rays: usize,
    row_of_piece: Vec<Option<usize>>,
    rows: Vec<SampleRow>,
}

/// The pieces that are seen from one place.
#[derive(Serialize)]
struct SampleRow {
    eye: [f64; 3],
    runs: Vec<usize>,
    faces: usize,
}

impl Samples {
    pub fn of(level: &Explanation<'_>, floors: &[bool], eye_height: f64) -> Self {
        let (tree, up) = (&level.scene.tree, level.in_level(DVec3::Z));
        let (pieces, drawn_together) = (tree.pieces(), drawn_together(tree));
        let rays: Vec<_> = spiral().map(|ray| level.in_level(ray)).collect();
        let look_from = |floor: &Fragment| {
            let feet = centre(floor.corners()) + up * eye_height * ABOVE_FLOOR;
            let headroom = tree.first_hit(feet, up).map_or(f64::INFINITY, |hit| hit.distance);
            let eye = feet + up * eye_height.min(headroom / 2.0);
            let hits = rays.iter().filter_map(|&ray| tree.first_hit(eye, ray));
            let seen: FixedBitSet =
                hits.flat_map(|hit| drawn_together[place_of(hit.piece, pieces)].clone()).collect();
            SampleRow {
                eye: level.on_plan(eye).to_array(),
                runs: runs(seen.ones()),
                faces: seen.count_ones(..),
            }
        };

        // Pieces that are near in the tree are near in the level. The largest stands for them all.
        let floors: Vec<_> =
            pieces.iter().zip(floors).filter_map(|(it, is)| is.then_some(it)).collect();
        let groups: Vec<_> = floors.chunks(floors.len().div_ceil(MAX_PLACES).max(1)).collect();
        let mut row_of_piece = vec![None; pieces.len()];
        for (row, group) in groups.iter().enumerate() {
            group.iter().for_each(|floor| row_of_piece[place_of(floor, pieces)] = Some(row));
        }
        let area = |floor: &Fragment| area_vector(floor.corners()).length();
        let largest = groups
            .par_iter()
            .filter_map(|group| group.iter().max_by(|a, b| area(a).total_cmp(&area(b))));
        Self { rays: RAYS, row_of_piece, rows: largest.map(|floor| look_from(floor)).collect() }
    }
}

/// For each piece, the places of those that are drawn with it, as a leaf's all are.
fn drawn_together(tree: &PolygonTree) -> Vec<Range<usize>> {
    let of_subtree = |(child, _)| {
        tree.places_at(child).map(move |place| match child {
            Child::Leaf(_) => tree.places_at(child),
            Child::Node(_) => place..place + 1,
        })
    };
    tree.descend().flat_map(of_subtree).collect()
}

fn place_of(piece: &Fragment, pieces: &[Fragment]) -> usize {
    (std::ptr::from_ref(piece).addr() - pieces.as_ptr().addr()) / size_of::<Fragment>()
}

/// How far above the floor an eye is.
pub(super) fn eye_height(level: &Explanation<'_>) -> f64 {
    let tree = &level.scene.tree;
    let bounds = tree.bounds(tree.root());
    let guess = if bounds.is_empty() { 1.0 } else { bounds.min.distance(bounds.max) * EYE_HEIGHT };
    let down = level.in_level(-DVec3::Z);
    let floor = level.scene.start.and_then(|start| tree.first_hit(start.eye, down));
    floor.map_or(guess, |floor| floor.distance.min(4.0 * guess))
}

/// Directions all round, crowded towards the horizon, where faces are many and small.
fn spiral() -> impl Iterator<Item = DVec3> {
    let headings = std::iter::successors(Some(DVec2::X), |&last| Some(GOLDEN_TURN.rotate(last)));
    headings.zip(0..RAYS).map(|(heading, ray)| {
        let climb = (2 * ray + 1) as f64 / RAYS as f64 - 1.0;
        heading.extend(climb * climb.abs())
    })
}
