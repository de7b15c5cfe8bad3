//! Welding: polygons that are coplanar but for rounding share a plane.
//!
//! A small polygon's own plane is too uncertain to reach across a model. So planes first grow, each
//! passing through the widest triangle among the polygons that have joined it, and then every
//! polygon takes the widest plane that it fits.

use std::cmp::Reverse;

use drova_geom::{DVec3, DVec4, GridPlane, IVec3, Plane};
use drova_report::{Cancelled, Progress};
use rustc_hash::FxHashMap;

use super::convex::Vertex;
use super::grid::{deviation, tolerance, width};
use crate::tolerance::MAX_MISFIT;

/// A plane whose triangle has grown this many times is tried for every polygon.
const WIDE: i64 = 64;

/// Planes are looked up by their four coefficients, in cells of this many to the unit.
const CELLS: f64 = 256.0;

/// A coefficient this near the edge of its cell is looked for in the next one too.
const CELL_MARGIN: f64 = 1.0 / 16.0;

/// How many planes of one cell are tried. Planes that are exactly equal need no welding.
const MAX_TRIES: usize = 16;

/// Decides which way round a plane is filed. No plane that people draw is square to it.
pub(super) const SKEW: DVec3 = DVec3::new(0.318_309_1, 0.577_215_6, 0.751_988_3);

/// Rounding treats equal coordinates alike, so it never parts or turns such planes.
fn is_axial(plane: &GridPlane) -> bool {
    plane.normal().abs().element_sum() == width(plane)
}

/// A flat polygon, and the plane of three of its corners.
#[derive(Clone, Copy)]
pub(super) struct WeldFace<'a> {
    pub vertices: &'a [Vertex],
    pub own: GridPlane,
}

impl WeldFace<'_> {
    pub fn corners(&self) -> impl Iterator<Item = IVec3> + Clone {
        self.vertices.iter().map(|vertex| vertex.at)
    }

    /// How far it is off a plane, in tolerances.
    fn misfit(&self, plane: &GridPlane) -> f64 {
        match deviation(plane, self.corners()) {
            0.0 => 0.0,
            _ if is_axial(&self.own) => f64::INFINITY,
            deviation => deviation / tolerance(self.corners()),
        }
    }
}

/// A plane while it grows.
struct GrowingPlane {
    plane: GridPlane,
    anchors: [IVec3; 3],
    first_width: i64,
}

impl GrowingPlane {
    /// Takes in a face if it fits, or would once the plane had turned a little.
    fn admit(&mut self, face: &WeldFace<'_>) -> bool {
        let misfit = face.misfit(&self.plane);
        if misfit == 0.0 || misfit > MAX_MISFIT || is_axial(&self.plane) {
            return misfit <= 1.0;
        }
        let (mut anchors, mut plane) = (self.anchors, self.plane);
        for corner in face.corners() {
            for slot in 0..3 {
                let mut moved = anchors;
                moved[slot] = corner;
                if let Some(wider) =
                    GridPlane::through(moved).filter(|new| width(new) > width(&plane))
                {
                    (anchors, plane) = (moved, wider);
                }
            }
        }
        let holds = face.misfit(&plane) <= 1.0
            && deviation(&plane, self.anchors.into_iter()) <= tolerance(face.corners());
        if holds {
            (self.anchors, self.plane) = (anchors, plane);
        }
        holds || misfit <= 1.0
    }
}

/// The planes, and the one that each of `count` faces is on.
pub(super) fn weld<'a>(
    count: usize,
    face: impl Fn(usize) -> WeldFace<'a>,
    progress: Progress<'_>,
) -> Result<(Vec<GridPlane>, Vec<u32>), Cancelled> {
    // The largest have the truest planes. Only the logarithm counts, to keep neighbours together.
    let mut order: Vec<u32> = (0..count as u32).collect();
    order.sort_by_cached_key(|&index| Reverse(width(&face(index as usize).own).ilog2() / 2));
    let (mut growing, mut index) =
        (Vec::<GrowingPlane>::with_capacity(count), PlaneIndex::with_capacity(count));
    let mut chosen = vec![0; count];
    for number in order.into_iter().map(|number| number as usize) {
        progress.check()?;
        let face = face(number);
        let key = PlaneIndex::key(&face.own);
        let found = index.near(key).find(|&own| growing[own as usize].admit(&face));
        chosen[number] = found.unwrap_or_else(|| {
            let anchors = [0, 1, 2].map(|third| face.vertices[third * face.vertices.len() / 3].at);
            growing.push(GrowingPlane { plane: face.own, anchors, first_width: width(&face.own) });
            index.push(key)
        });
    }

    let has_grown = |(_, own): &(u32, &GrowingPlane)| width(&own.plane) / WIDE >= own.first_width;
    let mut wide: Vec<_> = (0..).zip(&growing).filter(has_grown).collect();
    wide.sort_by_key(|(_, own)| width(&own.plane));
    let mut index = PlaneIndex::with_capacity(wide.len());
    wide.iter().for_each(|(_, own)| _ = index.push(PlaneIndex::key(&own.plane)));
    let mut planes: Vec<_> = growing.iter().map(|own| own.plane).collect();
    for (number, chosen) in chosen.iter_mut().enumerate() {
        progress.check()?;
        let face = face(number);
        let nearby = (!wide.is_empty())
            .then(|| index.near(PlaneIndex::key(&face.own)).map(|at| wide[at as usize].0));
        let fits = |&plane: &u32| face.misfit(&planes[plane as usize]) <= 1.0;
        let fitting = nearby.into_iter().flatten().chain([*chosen]).find(fits);
        *chosen = fitting.unwrap_or_else(|| {
            planes.push(face.own);
            planes.len() as u32 - 1
        });
    }
    Ok((planes, chosen))
}

/// Finds planes that are nearly equal to a given one, latest first.
struct PlaneIndex {
    /// The last plane of each cell, and for each plane the one before it.
    last: FxHashMap<[i16; 4], u32>,
    earlier: Vec<Option<u32>>,
}

impl PlaneIndex {
    fn with_capacity(count: usize) -> Self {
        let last = FxHashMap::with_capacity_and_hasher(count, Default::default());
        Self { last, earlier: Vec::with_capacity(count) }
    }

    /// In cells. It is above zero, so truncation rounds down, and mid-cell for an axial plane.
    fn key(plane: &GridPlane) -> DVec4 {
        let Plane { normal, offset } = plane.plane();
        normal.extend(offset / f64::from(GridPlane::RANGE)) * (CELLS * normal.dot(SKEW).signum())
            + (4.0 * CELLS + 0.5)
    }

    /// Adds the next plane, and returns its number.
    fn push(&mut self, key: DVec4) -> u32 {
        let number = self.earlier.len() as u32;
        self.earlier.push(self.last.insert(key.to_array().map(|at| at as i16), number));
        number
    }

    fn near(&self, key: DVec4) -> impl Iterator<Item = u32> {
        let [low, high] =
            [-CELL_MARGIN, CELL_MARGIN].map(|shift| (key + shift).to_array().map(|at| at as i16));
        let straddled = (0..4).map(|axis| u8::from(low[axis] != high[axis]) << axis).sum::<u8>();
        let choices = std::iter::successors(Some(straddled), move |&choice| {
            Some(choice.checked_sub(1)? & straddled)
        });
        choices.flat_map(move |choice| {
            let cell = std::array::from_fn(|axis| low[axis] + i16::from(choice >> axis & 1));
            let last = self.last.get::<[i16; 4]>(&cell).copied();
            std::iter::successors(last, |&plane| self.earlier[plane as usize]).take(MAX_TRIES)
        })
    }
}
