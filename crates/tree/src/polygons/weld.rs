//! The one tolerance of polygon trees: polygons that are coplanar but for rounding share a plane.
//!
//! A small polygon's own plane is too uncertain to reach across a model. So planes first grow, each
//! taking its bearing from the widest triangle among the polygons that have joined it, and then
//! every polygon settles on the widest plane that it fits.

use std::cmp::Reverse;

use drova_geom::{DVec3, DVec4, GridPlane, IVec3, Plane};
use rustc_hash::FxHashMap;

use super::convex::Vertex;

/// How far a corner may be off a plane that it counts as on, in grid steps. The least covers
/// snapping. The most, a few millionths of the model, covers `f32` and six decimal places.
const LEAST: f64 = 2.0;
pub(super) const MOST: f64 = 256.0;

/// Between those, it is this share of the polygon's size, so that small detail is left alone.
const SHARE: f64 = 1.0 / 1024.0;

/// A plane may turn to take in a polygon that is off it by this many tolerances.
const GIVE: f64 = 8.0;

/// A plane whose triangle has grown this many times is offered to every polygon.
const WIDE: i64 = 64;

/// Planes are looked up by their four coefficients, in cells of this many to the unit.
const CELLS: f64 = 256.0;

/// A coefficient this near the edge of its cell is looked for in the next one too.
const CELL_MARGIN: f64 = 1.0 / 16.0;

/// How many planes of one cell are tried. Planes that are exactly equal need no welding.
const MAX_TRIES: usize = 16;

/// Decides which way round a plane is filed. No plane that people draw is square to it.
const SKEW: DVec3 = DVec3::new(0.318_309_1, 0.577_215_6, 0.751_988_3);

pub(super) fn tolerance(corners: impl Iterator<Item = IVec3>) -> f64 {
    let (low, high) =
        corners.fold((IVec3::MAX, IVec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
    (f64::from((high - low).max_element()) * SHARE).clamp(LEAST, MOST)
}

/// How far the corners must move to be on a plane, along the axis that it faces most.
pub(super) fn deviation(plane: &GridPlane, corners: impl Iterator<Item = IVec3>) -> f64 {
    match corners.map(|at| plane.height(at).abs()).max() {
        None | Some(0) => 0.0,
        Some(height) => height as f64 / width(plane) as f64,
    }
}

/// Twice the area of the triangle that made a plane, seen along the axis that it faces most.
fn width(plane: &GridPlane) -> i64 {
    plane.normal().abs().max_element()
}

/// Rounding treats equal coordinates alike, so it never parts or turns such planes.
fn is_axial(plane: &GridPlane) -> bool {
    plane.normal().abs().element_sum() == width(plane)
}

/// A flat polygon, and the plane of three of its corners.
#[derive(Clone, Copy)]
pub(super) struct Patch<'a> {
    pub vertices: &'a [Vertex],
    pub own: GridPlane,
}

impl Patch<'_> {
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
struct Sheet {
    plane: GridPlane,
    anchors: [IVec3; 3],
    first_width: i64,
}

impl Sheet {
    /// Takes in a patch if it fits, or would once the plane had turned a little.
    fn admit(&mut self, patch: &Patch<'_>) -> bool {
        let misfit = patch.misfit(&self.plane);
        if misfit == 0.0 || misfit > GIVE || is_axial(&self.plane) {
            return misfit <= 1.0;
        }
        let (mut anchors, mut plane) = (self.anchors, self.plane);
        for (corner, slot) in
            patch.corners().flat_map(|corner| (0..3).map(move |slot| (corner, slot)))
        {
            let mut moved = anchors;
            moved[slot] = corner;
            if let Some(wider) =
                GridPlane::through(moved).filter(|wider| width(wider) > width(&plane))
            {
                (anchors, plane) = (moved, wider);
            }
        }
        let holds = patch.misfit(&plane) <= 1.0
            && deviation(&plane, self.anchors.into_iter()) <= tolerance(patch.corners());
        if holds {
            (self.anchors, self.plane) = (anchors, plane);
        }
        holds || misfit <= 1.0
    }
}

/// The planes, and the one that each of `count` patches is on.
pub(super) fn weld<'a>(
    count: usize,
    patch: impl Fn(usize) -> Patch<'a>,
) -> (Vec<GridPlane>, Vec<u32>) {
    // The largest have the truest planes. Only the logarithm counts, to keep neighbours together.
    let mut order: Vec<u32> = (0..count as u32).collect();
    order.sort_by_cached_key(|&index| Reverse(width(&patch(index as usize).own).ilog2() / 2));
    let (mut sheets, mut index) =
        (Vec::<Sheet>::with_capacity(count), PlaneIndex::with_capacity(count));
    let mut chosen = vec![0; count];
    for number in order.into_iter().map(|number| number as usize) {
        let patch = patch(number);
        let place = PlaneIndex::place(&patch.own);
        let found = index.near(place).find(|&sheet| sheets[sheet as usize].admit(&patch));
        chosen[number] = found.unwrap_or_else(|| {
            let anchors =
                [0, 1, 2].map(|third| patch.vertices[third * patch.vertices.len() / 3].at);
            sheets.push(Sheet { plane: patch.own, anchors, first_width: width(&patch.own) });
            index.push(place)
        });
    }

    let mut wide: Vec<_> = (0..)
        .zip(&sheets)
        .filter(|(_, sheet)| width(&sheet.plane) / WIDE >= sheet.first_width)
        .collect();
    wide.sort_by_key(|(_, sheet)| width(&sheet.plane));
    let mut index = PlaneIndex::with_capacity(wide.len());
    wide.iter().for_each(|(_, sheet)| _ = index.push(PlaneIndex::place(&sheet.plane)));
    let mut planes: Vec<_> = sheets.iter().map(|sheet| sheet.plane).collect();
    for (number, chosen) in chosen.iter_mut().enumerate() {
        let patch = patch(number);
        let offered = (!wide.is_empty())
            .then(|| index.near(PlaneIndex::place(&patch.own)).map(|at| wide[at as usize].0));
        let fitting = offered
            .into_iter()
            .flatten()
            .chain([*chosen])
            .find(|&plane| patch.misfit(&planes[plane as usize]) <= 1.0);
        *chosen = fitting.unwrap_or_else(|| {
            planes.push(patch.own);
            planes.len() as u32 - 1
        });
    }
    (planes, chosen)
}

/// Finds planes that are nearly equal to a given one, latest first.
struct PlaneIndex {
    /// The last plane of each cell, and for each plane the one before it.
    last: FxHashMap<[i16; 4], u32>,
    earlier: Vec<Option<u32>>,
}

impl PlaneIndex {
    fn with_capacity(count: usize) -> Self {
        Self {
            last: FxHashMap::with_capacity_and_hasher(count, Default::default()),
            earlier: Vec::with_capacity(count),
        }
    }

    /// In cells. It is above zero, so truncation rounds down, and mid-cell for an axial plane.
    fn place(plane: &GridPlane) -> DVec4 {
        let Plane { normal, offset } = plane.plane();
        normal.extend(offset / f64::from(GridPlane::RANGE)) * (CELLS * normal.dot(SKEW).signum())
            + (4.0 * CELLS + 0.5)
    }

    /// Adds the next plane, and returns its number.
    fn push(&mut self, place: DVec4) -> u32 {
        let number = self.earlier.len() as u32;
        self.earlier.push(self.last.insert(place.to_array().map(|at| at as i16), number));
        number
    }

    fn near(&self, place: DVec4) -> impl Iterator<Item = u32> {
        let [low, high] =
            [-CELL_MARGIN, CELL_MARGIN].map(|shift| (place + shift).to_array().map(|at| at as i16));
        let straddled = (0..4).map(|axis| u8::from(low[axis] != high[axis]) << axis).sum::<u8>();
        let choices = std::iter::successors(Some(straddled), move |&choice| {
            Some(choice.checked_sub(1)? & straddled)
        });
        choices.flat_map(move |choice| {
            let cell = std::array::from_fn(|axis| low[axis] + i16::from(choice >> axis & 1));
            std::iter::successors(self.last.get::<[i16; 4]>(&cell).copied(), |&plane| {
                self.earlier[plane as usize]
            })
            .take(MAX_TRIES)
        })
    }
}
