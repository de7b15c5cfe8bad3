//! A moving shape against a scene.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use drova_geom::{Bounds, DVec3, edges};
use drova_tree::{Fragment, Piece};

use crate::tolerance::TOUCH;
use crate::{Impact, Scene, Shape, nearest_on, sweep_sphere};

type Sweep = dyn Fn(Shape, DVec3, DVec3) -> Option<Impact> + Send + Sync + RefUnwindSafe;

/// What stops movers in a scene whose polygons do not tell, as water is drawn and a clip brush is not.
#[derive(Clone)]
pub struct Collider(pub Arc<Sweep>);

impl fmt::Debug for Collider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Collider")
    }
}

/// Scenes are compared by what they draw.
impl PartialEq for Collider {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Where a shape is first stopped, as it makes a straight move through a scene.
///
/// In a Quake or Half-Life level it meets the brushes of the world and of solid entities, as their
/// `BrushList::trace` says. An entity is solid by its class and `spawnflags`, even if it is invisible.
/// A `.bsp` file holds its clip brushes only if it was compiled with `brush_list`. In one that was read
/// without them, a sphere or a box that is smaller than hull 1's passes them.
///
/// In any other scene it meets the fronts of the polygons, and may leave one that it starts deep in,
/// but go no deeper.
pub fn sweep(scene: &Scene, shape: impl Into<Shape>, from: DVec3, to: DVec3) -> Option<Impact> {
    let shape = shape.into();
    if let Some(Collider(sweep)) = &scene.collider {
        return sweep(shape, from, to);
    }
    let Bounds { min, max } = shape.bounds();
    let region = Bounds { min: from.min(to) + min, max: from.max(to) + max };
    let near = scene.tree.pieces_within(region.grown(TOUCH * from.distance(to)));
    let impacts = near.filter_map(|piece| sweep_piece(piece, shape, from, to));
    impacts.min_by(|a, b| a.fraction.total_cmp(&b.fraction))
}

fn sweep_piece(piece: &Fragment, shape: Shape, from: DVec3, to: DVec3) -> Option<Impact> {
    let (plane, bounds, by) = (piece.plane(), shape.bounds(), to - from);
    let (middle, half) = (from + bounds.centre(), bounds.max - bounds.centre());
    let is_in_front = plane.height(middle) >= 0.0;
    let normal = plane.normal.normalize() * if is_in_front { 1.0 } else { -1.0 };
    let impact = match shape {
        _ if half == DVec3::ZERO => {
            let fraction = piece.pierce(middle, by).filter(|at| (0.0..=1.0).contains(at))?;
            (normal.dot(by) < 0.0).then_some(Impact::new(fraction, Some(normal)))?
        }
        Shape::Sphere(radius) => {
            sweep_sphere(radius, [from, to], |at| nearest_on(piece.corners(), normal, at))?
        }
        _ => sweep_box(piece, half, middle, by)?,
    };
    let is_seen = is_in_front || piece.surface().two_sided;
    if impact.normal.is_none() {
        let goes_deeper = normal.dot(by) < -half.max_element() * TOUCH;
        return (is_seen && goes_deeper).then_some(Impact::new(0.0, Some(normal)));
    }
    (is_seen || plane.normal.dot(by) <= 0.0).then_some(impact)
}

/// By separating axes. The box reaches `half` each way from its middle.
fn sweep_box(piece: &Fragment, half: DVec3, from: DVec3, by: DVec3) -> Option<Impact> {
    let (corners, touch) = (piece.corners(), half.max_element() * TOUCH);
    let bevels = edges(corners).flat_map(|(a, b)| DVec3::AXES.map(|axis| (b - a).cross(axis)));
    let axes = [piece.plane().normal].into_iter().chain(DVec3::AXES).chain(bevels);
    let (mut entry, mut exit) = (Impact { fraction: f64::NEG_INFINITY, normal: None }, 1.0_f64);
    for axis in axes.filter_map(DVec3::try_normalize).flat_map(|axis| [axis, -axis]) {
        let top = corners.iter().map(|&corner| axis.dot(corner - from)).fold(f64::MIN, f64::max);
        let (gap, closing) = (-top - half.dot(axis.abs()), -axis.dot(by));
        if gap > -touch && closing <= 0.0 {
            return None;
        } else if gap > -touch && gap / closing > entry.fraction {
            entry = Impact { fraction: gap / closing, normal: Some(axis) };
        } else if closing < 0.0 {
            exit = exit.min(gap / closing);
        }
    }
    (entry.normal.is_none() || entry.fraction < exit)
        .then(|| Impact { fraction: entry.fraction.max(0.0), ..entry })
}
