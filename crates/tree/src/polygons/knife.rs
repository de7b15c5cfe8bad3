//! Places a shard against a plane exactly, and cuts it if it crosses.

use drova_geom::{DVec3, GridPlane, Plane, Side};

use super::plan::{Cutter, Plan};
use super::shard::{Corner, Shard};

/// A rough height beyond this is on that side. It gathers under sixteen roundings, each of 2^-24 of
/// at most twice the range, and a facet may be off its own plane as well.
const CLEAR: f32 = (GridPlane::RANGE >> 19) as f32 + super::weld::MOST as f32;

pub(super) enum Placing {
    Wholly(Side),
    On,
    /// The parts in front and behind.
    Cut([Shard; 2]),
}

/// Memory that is reused from shard to shard.
#[derive(Default)]
pub(super) struct Bench {
    pub outline: Vec<Corner>,
    sides: Vec<Option<Side>>,
    parts: [Vec<Corner>; 2],
}

/// A partition, prepared for placing many shards.
pub(super) struct Knife<'a> {
    plan: &'a Plan,
    cutter: Cutter,
    exact: GridPlane,
    pub unit: Plane<DVec3>,
    rough: [f32; 4],
    slack: f32,
}

impl<'a> Knife<'a> {
    pub fn new(plan: &'a Plan, cutter: Cutter) -> Self {
        let exact = plan.exact(cutter);
        let (unit, slack) = match cutter {
            Cutter::Known(plane) => {
                (plan.planes[plane as usize].unit, plan.planes[plane as usize].slack)
            }
            _ => (exact.plane(), 0.0),
        };
        Self { plan, cutter, exact, unit, rough: plan.rough(cutter), slack }
    }

    /// The side of a shard that is plainly clear of the plane.
    #[inline(always)]
    pub fn plain_side(&self, shard: &Shard) -> Option<Side> {
        let [a, b, c, offset] = self.rough;
        let (mut low, mut high) = (f32::INFINITY, f32::NEG_INFINITY);
        for [x, y, z] in shard.hull {
            let height = a * x + b * y + c * z - offset;
            (low, high) = (
                if height < low { height } else { low },
                if height > high { height } else { high },
            );
        }
        let is_clear = shard.hull_is_whole() & ((low > CLEAR) | (high < -CLEAR));
        is_clear.then_some(if low > 0.0 { Side::Front } else { Side::Back })
    }

    pub fn place(&self, shard: &Shard, Bench { outline, sides, parts }: &mut Bench) -> Placing {
        if self.cutter == Cutter::Known(shard.plane) {
            return Placing::On;
        }
        let facet = &self.plan.facets[shard.facet as usize];
        let own_slack = f64::from(facet.slack);
        let slack = own_slack + f64::from(self.slack);
        // Most that come here only touch the plane, and their outline is never needed.
        if slack == 0.0
            && shard.is_plain()
            && let Some(Some(side)) = only_side(
                facet.vertices.clone().map(|at| Side::of(self.exact.height(self.plan.vertex(at)))),
            )
        {
            return Placing::Wholly(side);
        }
        let outline = shard.outline(self.plan, outline);
        if slack > 0.0 {
            let heights = outline.iter().map(|corner| self.unit.height(corner.at));
            let beyond = heights.filter(|height| height.abs() > slack + GridPlane::DOUBT);
            if let Some(side) = only_side(beyond.map(Side::of)).flatten() {
                return Placing::Wholly(side);
            }
        }
        sides.clear();
        sides.extend(
            (0..outline.len()).map(|at| self.side_of_corner(shard, outline, at, own_slack)),
        );
        match only_side(sides.iter().copied()) {
            Some(Some(side)) => Placing::Wholly(side),
            Some(None) => Placing::On,
            None => {
                self.cut(shard, outline, sides, own_slack == 0.0, parts);
                Placing::Cut([shard.part(&parts[0]), shard.part(&parts[1])])
            }
        }
    }

    #[inline]
    fn side_of_corner(
        &self,
        shard: &Shard,
        outline: &[Corner],
        at: usize,
        slack: f64,
    ) -> Option<Side> {
        let corner = &outline[at];
        let height = self.unit.height(corner.at);
        if height.abs() > slack + GridPlane::DOUBT {
            return Side::of(height);
        }
        let support = &self.plan.planes[shard.plane as usize].exact;
        let edges = match corner.vertex.map(|vertex| self.plan.vertex(vertex)) {
            Some(vertex) if slack == 0.0 => return Side::of(self.exact.height(vertex)),
            // A vertex that is off its plane stands for the point of the plane beside it.
            Some(vertex) => [1, 2].map(|next| {
                let axis = (self.plan.facets[shard.facet as usize].axis + next) % 3;
                Cutter::Axial { axis, at: vertex[axis.into()] }
            }),
            None => [outline[at.checked_sub(1).unwrap_or(outline.len() - 1)].edge, corner.edge],
        };
        self.exact.side_of_meet(&[*support, self.plan.exact(edges[0]), self.plan.exact(edges[1])])
    }

    fn cut(
        &self,
        shard: &Shard,
        outline: &[Corner],
        sides: &[Option<Side>],
        is_flat: bool,
        parts: &mut [Vec<Corner>; 2],
    ) {
        parts.iter_mut().for_each(Vec::clear);
        let along_knife = |corner| Corner { edge: self.cutter, is_own_edge: false, ..corner };
        for (at, &corner) in outline.iter().enumerate() {
            match (sides[at], sides[(at + 1) % sides.len()]) {
                (None, next) => {
                    let next =
                        next.expect("a convex outline that crosses a plane has no edge on it");
                    parts[next].push(corner);
                    parts[!next].push(along_knife(corner));
                }
                (Some(side), next) if next == Some(!side) => {
                    let crossing = Corner {
                        at: self.crossing(shard, &corner, is_flat),
                        vertex: None,
                        ..corner
                    };
                    parts[side].extend([corner, along_knife(crossing)]);
                    parts[!side].push(crossing);
                }
                (Some(side), _) => parts[side].push(corner),
            }
        }
    }

    /// Where the edge that starts at `corner` crosses.
    fn crossing(&self, shard: &Shard, corner: &Corner, is_flat: bool) -> DVec3 {
        let meet = || {
            GridPlane::meet(&[
                self.plan.exact(Cutter::Known(shard.plane)),
                self.plan.exact(corner.edge),
                self.exact,
            ])
        };
        let (Cutter::Upright { axis, ends }, true) = (corner.edge, corner.is_own_edge) else {
            return meet();
        };
        let [a, b] = ends.map(|end| self.plan.vertex(end));
        if !is_flat {
            // Back from the plane onto the true edge, or a crack would open beside it.
            let (start, run) = (a.as_dvec3(), (b - a).as_dvec3());
            let across = run * (DVec3::ONE - DVec3::AXES[usize::from(axis)]);
            return start + run * ((meet() - start).dot(across) / across.length_squared());
        }
        // From the edge alone, front end first, so that its other owner gets the very same point.
        let [a, b] = [a, b].map(|end| (end.as_dvec3(), self.exact.height(end)));
        let ((from, above), (to, below)) = if a.1 > 0 { (a, b) } else { (b, a) };
        from + (to - from) * (above as f64 / (above - below) as f64)
    }
}

/// The one side that any of the corners are on, if any is. `None` if they are on both.
#[inline]
fn only_side(sides: impl Iterator<Item = Option<Side>>) -> Option<Option<Side>> {
    let mut seen = [false; 2];
    sides.flatten().for_each(|side| seen[side] = true);
    (seen != [true; 2]).then(|| Side::BOTH.into_iter().find(|&side| seen[side]))
}
