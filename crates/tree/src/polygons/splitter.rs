//! Places a part against a plane exactly, and cuts it if it crosses.

use drova_geom::{DVec3, Division, GridPlane, MEET_ERROR, Plane, Side, greater, lesser};

use super::input::{PlaneRef, PolygonInput};
use super::part::{Corner, FacePart};
use crate::tolerance::POLYGON_HEIGHT_ERROR;

/// Memory that is reused from part to part.
#[derive(Default)]
pub(super) struct SplitScratch {
    pub outline: Vec<Corner>,
    sides: Vec<Option<Side>>,
    halves: [Vec<Corner>; 2],
}

/// A partition, prepared for placing many parts.
pub(super) struct PlaneSplitter<'a> {
    input: &'a PolygonInput,
    plane_ref: PlaneRef,
    exact: GridPlane,
    pub unit: Plane<DVec3>,
    rough: [f32; 4],
    slack: f32,
}

impl<'a> PlaneSplitter<'a> {
    pub fn new(input: &'a PolygonInput, plane_ref: PlaneRef) -> Self {
        let exact = input.exact(plane_ref);
        let (unit, slack) = match plane_ref {
            PlaneRef::Known(at) => {
                (input.planes[at as usize].unit, input.planes[at as usize].slack)
            }
            _ => (exact.plane(), 0.0),
        };
        Self { input, plane_ref, exact, unit, rough: input.rough(plane_ref), slack }
    }

    /// The side of a part that is well clear of the plane.
    #[inline(always)]
    pub fn clear_side(&self, part: &FacePart) -> Option<Side> {
        let [a, b, c, offset] = self.rough;
        let [p, q, r, s] = part.rough.map(|[x, y, z]| a * x + b * y + c * z - offset);
        let (low, high) =
            (lesser(lesser(p, q), lesser(r, s)), greater(greater(p, q), greater(r, s)));
        let is_clear = part.is_rough_whole() & (greater(low, -high) > POLYGON_HEIGHT_ERROR);
        is_clear.then_some(if low > 0.0 { Side::Front } else { Side::Back })
    }

    pub fn place(
        &self,
        part: &FacePart,
        SplitScratch { outline, sides, halves }: &mut SplitScratch,
    ) -> Division<[FacePart; 2]> {
        if self.plane_ref == PlaneRef::Known(part.plane) {
            return Division::On;
        }
        let face = &self.input.faces[part.face as usize];
        let own_slack = f64::from(face.slack);
        let slack = own_slack + f64::from(self.slack);
        // Most that come here only touch the plane, and their outline is never needed.
        let vertex_side = |at| Side::of(self.exact.height(self.input.vertex(at)));
        if slack == 0.0
            && part.is_uncut()
            && let Some(Some(side)) = only_side(face.vertices.clone().map(vertex_side))
        {
            return Division::Wholly(side);
        }
        let outline = part.outline(self.input, outline);
        if slack > 0.0 {
            let heights = outline.iter().map(|corner| self.unit.height(corner.at));
            let beyond = heights.filter(|height| height.abs() > slack + MEET_ERROR);
            if let Some(side) = only_side(beyond.map(Side::of)).flatten() {
                return Division::Wholly(side);
            }
        }
        sides.clear();
        let side_of = |at| self.side_of_corner(part, outline, at, own_slack);
        sides.extend((0..outline.len()).map(side_of));
        match only_side(sides.iter().copied()) {
            Some(Some(side)) => Division::Wholly(side),
            Some(None) => Division::On,
            None => {
                self.cut(part, outline, sides, own_slack == 0.0, halves);
                Division::Cut([part.with_outline(&halves[0]), part.with_outline(&halves[1])])
            }
        }
    }

    #[inline]
    fn side_of_corner(
        &self,
        part: &FacePart,
        outline: &[Corner],
        at: usize,
        slack: f64,
    ) -> Option<Side> {
        let corner = &outline[at];
        let height = self.unit.height(corner.at);
        if height.abs() > slack + MEET_ERROR {
            return Side::of(height);
        }
        if let Some(vertex) = corner.vertex.filter(|_| slack == 0.0) {
            return Side::of(self.exact.height(self.input.vertex(vertex)));
        }
        let edges = match corner.vertex.map(|vertex| self.input.vertices[vertex as usize]) {
            // A vertex that is off its plane stands for the point of the plane beside it.
            Some(vertex) => [1, 2].map(|next| {
                let axis = (usize::from(vertex.axis) + next) % 3;
                PlaneRef::axial(axis, vertex.at[axis])
            }),
            None => [outline[at.checked_sub(1).unwrap_or(outline.len() - 1)].edge, corner.edge],
        };
        let support = self.input.planes[part.plane as usize].exact;
        self.exact.side_of_meet(&[support, self.input.exact(edges[0]), self.input.exact(edges[1])])
    }

    fn cut(
        &self,
        part: &FacePart,
        outline: &[Corner],
        sides: &[Option<Side>],
        is_flat: bool,
        halves: &mut [Vec<Corner>; 2],
    ) {
        halves.iter_mut().for_each(Vec::clear);
        let along_cut = |corner| Corner { edge: self.plane_ref, is_own_edge: false, ..corner };
        for (at, &corner) in outline.iter().enumerate() {
            match (sides[at], sides[(at + 1) % sides.len()]) {
                (None, next) => {
                    let next =
                        next.expect("a convex outline that crosses a plane has no edge on it");
                    halves[next].push(corner);
                    halves[!next].push(along_cut(corner));
                }
                (Some(side), next) if next == Some(!side) => {
                    let at = self.crossing(part, &corner, is_flat);
                    let crossing = Corner { at, vertex: None, ..corner };
                    halves[side].extend([corner, along_cut(crossing)]);
                    halves[!side].push(crossing);
                }
                (Some(side), _) => halves[side].push(corner),
            }
        }
    }

    /// Where the edge that starts at `corner` crosses.
    fn crossing(&self, part: &FacePart, corner: &Corner, is_flat: bool) -> DVec3 {
        let exact = |plane| self.input.exact(plane);
        let meet = || {
            GridPlane::meet(&[exact(PlaneRef::Known(part.plane)), exact(corner.edge), self.exact])
        };
        let Some(([a, b], axis)) = corner.own_edge().map(|from| self.input.edge(from)) else {
            return meet();
        };
        if !is_flat {
            // Back from the plane onto the true edge, or a crack would open beside it.
            let (start, run) = (a.as_dvec3(), (b - a).as_dvec3());
            let across = run * (DVec3::ONE - DVec3::AXES[axis]);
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
