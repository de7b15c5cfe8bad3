//! The planes of one solid, each held once.

use drova_geom::{DVec3, GridPlane, I64Vec3, IVec3, Plane, Side};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A plane given in floating point is welded to one whose unit normal is this near, and which
/// passes this near the point that it was given through.
const WELD_NORMAL: f64 = 2e-5;
const WELD_DISTANCE: f64 = 2e-3;

/// Otherwise its normal is rounded to whole numbers of about this size.
const NORMAL_SCALE: f64 = (1_u64 << 32) as f64;

/// Names one of the [`Planes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PlaneId(u32);

/// A box, as the low and the high plane of each axis.
pub type Fence = [[PlaneId; 2]; 3];

/// Exact planes in a world of up to [`Self::RANGE`]. Each faces up the axis that it faces most.
#[derive(Clone, Debug, Default)]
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

    /// How far a winding's points may be from the truth, in so small a world.
    pub(super) const DOUBT: f64 = GridPlane::DOUBT * Self::RANGE as f64 / GridPlane::RANGE as f64;

    /// Adds a plane, unless it is there. Returns it, and which of its sides `plane` faces.
    pub fn add(&mut self, plane: GridPlane) -> (PlaneId, Side) {
        let normal = plane.normal();
        let side = Side::BOTH[usize::from(normal[normal.abs().max_position()] < 0)];
        let plane = plane.facing(side).in_lowest_terms();
        let id = *self.known.entry(plane).or_insert_with(|| {
            let id = PlaneId(self.exact.len() as u32);
            self.exact.push(plane);
            self.unit.push(plane.plane());
            self.parallel.entry(bearing(plane.plane().normal)).or_default().push(id);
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
            if let Some(&id) =
                self.parallel.get(&bearing(normal)).and_then(|ids| ids.iter().find(is_near))
            {
                return (id, side);
            }
        }
        let cleaned = DVec3::select(
            normal.abs().cmplt(DVec3::splat(WELD_NORMAL / 16.0)),
            DVec3::ZERO,
            normal,
        );
        let whole = (cleaned * (NORMAL_SCALE / cleaned.abs().max_element())).round();
        self.add(GridPlane::with_offset(whole.as_i64vec3(), whole.dot(point).round() as i128))
    }

    /// The plane square to `axis` at a whole coordinate.
    pub fn add_axial(&mut self, axis: usize, at: i32) -> PlaneId {
        self.add(GridPlane::new(IVec3::splat(at), I64Vec3::AXES[axis])).0
    }

    /// Draws a fence in to one side of a plane, if that is axial and runs through it, and says whether.
    /// A winding that starts from the narrower fence then needs no cutting by the plane.
    pub fn narrow(&self, fence: &mut Fence, plane: PlaneId, side: Side) -> bool {
        let Plane { normal, offset } = self.unit(plane);
        let axis = normal.max_position();
        let [low, high] = fence[axis].map(|end| self.unit(end).offset);
        let narrows = normal == DVec3::AXES[axis] && low < offset && offset < high;
        if narrows {
            fence[axis][side] = plane;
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

    /// The side of `knife` on which three planes meet, which is near `point`.
    pub(super) fn side_of_meet(
        &self,
        knife: PlaneId,
        ids: [PlaneId; 3],
        point: DVec3,
    ) -> Option<Side> {
        // Most corners are on the grid, where no wide integers are needed.
        let whole = (point + point.signum() * 0.5).as_ivec3();
        if ids.iter().all(|&id| self.exact(id).height(whole) == 0) {
            return Side::of(self.exact(knife).height(whole));
        }
        self.exact(knife).side_of_meet(&ids.map(|id| self.exact(id)))
    }

    #[inline]
    pub(super) fn meet(&self, ids: [PlaneId; 3]) -> DVec3 {
        Plane::meet(ids.map(|id| self.unit(id)))
            .unwrap_or_else(|| GridPlane::meet(&ids.map(|id| self.exact(id))))
    }
}

fn bearing(normal: DVec3) -> IVec3 {
    (normal * 256.0 + 256.5).as_ivec3()
}
