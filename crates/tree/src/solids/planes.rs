//! The planes of one solid, each held once.

use drova_geom::{DVec3, GridPlane, I64Vec3, IVec3, Plane, Side};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::tolerance::{WELD_DISTANCE, WELD_NORMAL, ZERO_NORMAL};

/// A normal in floating point is rounded to whole numbers of about this size.
const NORMAL_SCALE: f64 = (1_u64 << 32) as f64;

/// Names one of the [`Planes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PlaneId(u32);

/// A box, as the low and the high plane of each axis.
pub type BoxPlanes = [[PlaneId; 2]; 3];

/// Exact planes in a world of up to [`Self::RANGE`]. Each faces up the axis that it faces most.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Planes {
    exact: Vec<GridPlane>,
    unit: Vec<Plane<DVec3>>,
    known: FxHashMap<GridPlane, PlaneId>,
    /// By their normals, roughly.
    parallel: FxHashMap<IVec3, SmallVec<[PlaneId; 2]>>,
}

impl Planes {
    /// The largest coordinate of any winding.
    pub const RANGE: i32 = 1 << 17;

    /// Adds a plane, unless it is there. Returns it, and which of its sides `plane` faces.
    pub fn add(&mut self, plane: GridPlane) -> (PlaneId, Side) {
        let normal = plane.normal();
        let side = Side::BOTH[usize::from(normal[normal.abs().max_position()] < 0)];
        let plane = plane.facing(side).in_lowest_terms();
        let id = *self.known.entry(plane).or_insert_with(|| {
            let id = PlaneId(self.exact.len() as u32);
            self.exact.push(plane);
            self.unit.push(plane.plane());
            self.parallel.entry(bucket(plane.plane().normal)).or_default().push(id);
            id
        });
        (id, side)
    }

    /// Like [`Self::add`], for the plane through `point` with a unit `normal`, which is welded or rounded.
    pub fn add_near(&mut self, point: DVec3, normal: DVec3) -> (PlaneId, Side) {
        for side in Side::BOTH {
            let normal = normal * [1.0, -1.0][side];
            let is_near = |id: &&PlaneId| {
                let plane = self.unit(**id);
                plane.normal.abs_diff_eq(normal, WELD_NORMAL)
                    && plane.height(point).abs() < WELD_DISTANCE
            };
            let parallel = self.parallel.get(&bucket(normal));
            if let Some(&id) = parallel.into_iter().flatten().find(is_near) {
                return (id, side);
            }
        }
        let is_noise = normal.abs().cmplt(DVec3::splat(ZERO_NORMAL));
        let cleaned = DVec3::select(is_noise, DVec3::ZERO, normal);
        let whole = (cleaned * (NORMAL_SCALE / cleaned.abs().max_element())).round();
        self.add(GridPlane::with_offset(whole.as_i64vec3(), whole.dot(point).round() as i128))
    }

    /// The plane square to `axis` at a whole coordinate.
    pub fn add_axial(&mut self, axis: usize, at: i32) -> PlaneId {
        self.add(GridPlane::new(IVec3::splat(at), I64Vec3::AXES[axis])).0
    }

    /// Shrinks a box to one side of a plane, if that is axial and runs through it, and says whether.
    /// A winding that starts from the smaller box then needs no cutting by the plane.
    pub fn narrow(&self, bounds: &mut BoxPlanes, plane: PlaneId, side: Side) -> bool {
        let Plane { normal, offset } = self.unit(plane);
        let axis = normal.max_position();
        let [low, high] = bounds[axis].map(|end| self.unit(end).offset);
        let narrows = normal == DVec3::AXES[axis] && low < offset && offset < high;
        if narrows {
            bounds[axis][side] = plane;
        }
        narrows
    }

    /// A plane, exactly.
    pub fn exact(&self, id: PlaneId) -> GridPlane {
        self.exact[id.0 as usize]
    }

    /// A plane in floating point, with a unit normal.
    #[inline]
    pub fn unit(&self, id: PlaneId) -> Plane<DVec3> {
        self.unit[id.0 as usize]
    }

    /// A plane as a partition.
    pub fn splitter(&self, id: PlaneId) -> super::Splitter {
        super::Splitter { id, plane: self.unit(id) }
    }

    /// The side of `splitter` on which three planes meet, which is near `point`.
    pub(super) fn side_of_meet(
        &self,
        splitter: PlaneId,
        ids: [PlaneId; 3],
        point: DVec3,
    ) -> Option<Side> {
        // Most corners are on the grid, where no wide integers are needed.
        let whole = (point + point.signum() * 0.5).as_ivec3();
        if ids.iter().all(|&id| self.exact(id).height(whole) == 0) {
            return Side::of(self.exact(splitter).height(whole));
        }
        self.exact(splitter).side_of_meet(&ids.map(|id| self.exact(id)))
    }

    #[inline]
    pub(super) fn meet(&self, ids: [PlaneId; 3]) -> DVec3 {
        Plane::meet(ids.map(|id| self.unit(id)))
            .unwrap_or_else(|| GridPlane::meet(&ids.map(|id| self.exact(id))))
    }
}

fn bucket(normal: DVec3) -> IVec3 {
    (normal * 256.0 + 256.5).as_ivec3()
}
