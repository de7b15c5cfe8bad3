//! The one tolerance of polygon trees: polygons that are coplanar but for rounding share a plane.

use drova_geom::{DVec3, DVec4, GridPlane, IVec3, Plane};
use rustc_hash::FxHashMap;

/// How far a corner may be off a plane that it counts as on, in grid steps. The least covers
/// snapping. The most, about two millionths of the model, covers `f32` and six decimal places.
const LEAST: f64 = 2.0;
pub(super) const MOST: f64 = 256.0;

/// Between those, it is this share of the polygon's size, so that small detail is left alone.
const SHARE: f64 = 1.0 / 8192.0;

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
        Some(height) => height as f64 / plane.normal().abs().max_element() as f64,
    }
}

/// A plane that polygons lie on.
pub(super) struct Support {
    pub exact: GridPlane,
    pub unit: Plane<DVec3>,
    /// The greatest [`deviation`] of its polygons.
    pub slack: f32,
}

impl From<GridPlane> for Support {
    fn from(exact: GridPlane) -> Self {
        Self { exact, unit: exact.plane(), slack: 0.0 }
    }
}

pub(super) struct Welder {
    pub planes: Vec<Support>,
    /// The last plane of each cell, and for each plane the one before it.
    last: FxHashMap<[i16; 4], u32>,
    earlier: Vec<Option<u32>>,
}

impl Welder {
    pub fn with_capacity(count: usize) -> Self {
        let last = FxHashMap::with_capacity_and_hasher(count, Default::default());
        Self { planes: Vec::with_capacity(count), last, earlier: Vec::with_capacity(count) }
    }

    /// The index of an earlier plane that the corners are on, or else of their own; and their
    /// deviation from it. Large polygons must come first, as their planes are the truest.
    pub fn weld(
        &mut self,
        own: GridPlane,
        corners: impl Iterator<Item = IVec3> + Clone,
    ) -> (u32, f32) {
        let own = Support::from(own);
        let Plane { normal, offset } = own.unit;
        let place = normal.extend(offset / f64::from(GridPlane::RANGE))
            * (CELLS * normal.dot(SKEW).signum());
        // Axial planes fall in the middle of a cell. The shift makes truncation round down.
        let cell = |shift: f64| {
            (place + DVec4::splat(4.0 * CELLS + 0.5 + shift)).to_array().map(|at| at as i16)
        };
        let (low, high, tolerance) =
            (cell(-CELL_MARGIN), cell(CELL_MARGIN), tolerance(corners.clone()));
        let straddled = (0..4).map(|axis| u8::from(low[axis] != high[axis]) << axis).sum::<u8>();
        let choices = std::iter::successors(Some(straddled), |&choice| {
            Some(choice.checked_sub(1)? & straddled)
        });
        let cells = choices
            .map(|choice| std::array::from_fn(|axis| low[axis] + i16::from(choice >> axis & 1)));
        let mut near = cells.flat_map(|cell: [i16; 4]| {
            std::iter::successors(self.last.get(&cell).copied(), |&plane| {
                self.earlier[plane as usize]
            })
            .take(MAX_TRIES)
        });
        let found = near.find(|&plane| {
            deviation(&self.planes[plane as usize].exact, corners.clone()) <= tolerance
        });
        let index = found.unwrap_or_else(|| {
            let index = self.planes.len() as u32;
            self.planes.push(own);
            self.earlier.push(self.last.insert(cell(0.0), index));
            index
        });
        let plane = &mut self.planes[index as usize];
        let slack = deviation(&plane.exact, corners) as f32;
        plane.slack = plane.slack.max(slack);
        (index, slack)
    }
}
