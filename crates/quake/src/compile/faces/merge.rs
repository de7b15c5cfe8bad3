//! Faces as they will be stored: on shared vertices, as large as they can be, and no larger than a
//! lightmap. This is where corners are rounded.

use drova_geom::{DVec3, DVec4, IVec3, Plane, Side, area_vector, edges};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::tolerance::{TEXEL_ROUNDING, VERTEX_SNAP};

/// Vertex numbers, anticlockwise seen from the front of the plane.
pub(crate) type Outline = Vec<u32>;

type Axes = [DVec4; 2];

pub(super) fn corners(outline: &[u32], points: &[DVec3]) -> impl Iterator<Item = DVec3> {
    outline.iter().map(|&vertex| points[vertex as usize])
}

pub(crate) struct Vertices {
    pub points: Vec<DVec3>,
    cells: FxHashMap<IVec3, SmallVec<[u32; 4]>>,
    /// A lightmap has at most this many steps of 16 texels each way.
    max_luxels: f64,
}

impl Vertices {
    pub fn new(subdivide: Option<u16>) -> Self {
        // A face seldom starts on a step, so it takes one more. With one in all, no cut would help.
        let max_luxels =
            subdivide.map_or(f64::INFINITY, |texels| f64::from((texels / 16).max(1) + 1));
        Self { points: Vec::new(), cells: FxHashMap::default(), max_luxels }
    }

    fn add(&mut self, point: DVec3) -> u32 {
        let whole = point.round();
        let is_near = (point - whole).abs().cmplt(DVec3::splat(VERTEX_SNAP));
        let point = DVec3::select(is_near, whole + 0.0, point).as_vec3().as_dvec3();
        // No point is left this near the edge of a cell without being on it.
        let cell = self.cells.entry(point.floor().as_ivec3()).or_default();
        let is_same = |&known: &u32| self.points[known as usize].abs_diff_eq(point, VERTEX_SNAP);
        cell.iter().copied().find(is_same).unwrap_or_else(|| {
            cell.push(self.points.len() as u32);
            self.points.push(point);
            self.points.len() as u32 - 1
        })
    }

    /// A polygon on shared vertices, unless it has shrunk to a line.
    pub fn outline(&mut self, points: &[DVec3]) -> Option<Outline> {
        let mut outline: Outline = points.iter().map(|&point| self.add(point)).collect();
        self.straighten(&mut outline);
        self.unfold(&mut outline, area_vector(points));
        (outline.len() >= 3).then_some(outline)
    }

    /// Drops the tip of each needle whose sides have crossed, as rounding moved their ends.
    pub fn unfold(&self, outline: &mut Outline, normal: DVec3) {
        let is_tip = |outline: &[u32], at| {
            let [a, b, c] = self.around(outline, at);
            (b - a).dot(c - b) < 0.0 && (b - a).cross(c - b).dot(normal) < 0.0
        };
        while let Some(at) = (0..outline.len()).find(|&at| is_tip(outline, at)) {
            outline.remove(at);
        }
    }

    /// A corner, between its neighbours.
    fn around(&self, outline: &[u32], at: usize) -> [DVec3; 3] {
        let before = at.checked_sub(1).unwrap_or(outline.len() - 1);
        let after = if at + 1 == outline.len() { 0 } else { at + 1 };
        [before, at, after].map(|at| self.points[outline[at] as usize])
    }

    /// Drops corners that are on the line between their neighbours.
    fn straighten(&self, outline: &mut Outline) {
        let is_straight = |outline: &[u32], at| self.turn(outline, at).length() < VERTEX_SNAP / 4.0;
        while let Some(at) = (0..outline.len()).find(|&at| is_straight(outline, at)) {
            outline.remove(at);
        }
    }

    /// Along the normal where the outline turns left, and as long as the corner stands out.
    fn turn(&self, outline: &[u32], at: usize) -> DVec3 {
        let [a, b, c] = self.around(outline, at);
        (b - a).cross(c - b) / a.distance(c).max(a.distance(b)).max(b.distance(c)).max(VERTEX_SNAP)
    }

    /// Joins outlines that share an edge, for as long as the result is convex and, given a texture's
    /// axes, fits a lightmap.
    pub fn merge(&self, mut rest: Vec<Outline>, normal: DVec3, axes: Option<Axes>) -> Vec<Outline> {
        let fits =
            |outline: &Outline| axes.is_none_or(|axes| self.split_plane(outline, axes).is_none());
        if rest.len() < 2 {
            return rest;
        }
        // An outline that has been joined to another leaves its place empty.
        let mut merged: Vec<Option<Outline>> = Vec::with_capacity(rest.len());
        let mut owners = FxHashMap::with_capacity_and_hasher(4 * rest.len(), Default::default());
        while let Some(mut outline) = rest.pop() {
            let mut absorb = |outline: &Outline| {
                edges(outline).find_map(|(from, to)| {
                    let other: &mut Option<_> = &mut merged[*owners.get(&(to, from))? as usize];
                    let joined = self.join(outline, other.as_ref()?, normal).filter(fits)?;
                    *other = None;
                    Some(joined)
                })
            };
            while let Some(joined) = absorb(&outline) {
                outline = joined;
            }
            owners.extend(edges(&outline).map(|edge| (edge, merged.len() as u32)));
            merged.push(Some(outline));
        }
        merged.into_iter().flatten().collect()
    }

    fn join<'a>(&self, a: &'a [u32], b: &'a [u32], normal: DVec3) -> Option<Outline> {
        let (after_a, after_b) = (0..a.len()).find_map(|at| {
            let shared = b.iter().position(|&vertex| vertex == a[at])?;
            (b[(shared + b.len() - 1) % b.len()] == a[(at + 1) % a.len()])
                .then_some((at + 1, shared))
        })?;
        let around = |outline: &'a [u32], first: usize| {
            outline[first..].iter().chain(outline).take(outline.len() - 1).copied()
        };
        let mut joined = around(a, after_a).chain(around(b, after_b)).collect();
        self.straighten(&mut joined);
        (joined.len() >= 3 && (0..joined.len()).all(|at| self.turn(&joined, at).dot(normal) > 0.0))
            .then_some(joined)
    }

    /// Cuts outlines until each part fits a lightmap, into as few as can be found.
    pub fn fit(&mut self, outlines: Vec<Outline>, normal: DVec3, axes: Axes) -> Vec<Outline> {
        let mut parts = Vec::new();
        for whole in outlines {
            let first = self.subdivide(whole.clone(), axes);
            let second = (first.len() > 2).then(|| self.subdivide(whole, [axes[1], axes[0]]));
            parts.extend(second.filter(|second| second.len() < first.len()).unwrap_or(first));
        }
        self.merge(parts, normal, Some(axes))
    }

    fn subdivide(&mut self, outline: Outline, axes: Axes) -> Vec<Outline> {
        let (mut done, mut pending) = (Vec::new(), vec![outline]);
        while let Some(outline) = pending.pop() {
            let Some(split_plane) = self.split_plane(&outline, axes) else {
                done.push(outline);
                continue;
            };
            pending.extend(self.cut(&outline, split_plane).into_iter().flatten());
        }
        done
    }

    /// The parts of an outline in front of a plane and behind.
    pub fn cut(&mut self, outline: &[u32], plane: Plane<DVec3>) -> [Option<Outline>; 2] {
        let points: Vec<_> = corners(outline, &self.points).collect();
        Side::BOTH.map(|side| self.outline(&Vec::from_iter(plane.facing(side).clip(&points))))
    }

    /// Where to cut an outline that is too long along an axis of its texture.
    pub fn split_plane(&self, outline: &[u32], axes: Axes) -> Option<Plane<DVec3>> {
        axes.into_iter().find_map(|axis| {
            let (normal, mut low, mut high) = (axis.truncate(), f64::INFINITY, f64::NEG_INFINITY);
            let rounding = TEXEL_ROUNDING + 2.0 * VERTEX_SNAP * normal.length();
            for point in corners(outline, &self.points) {
                // Engines round differently, unless there is nothing to round.
                let is_exact =
                    point.fract() * normal == DVec3::ZERO && (axis * 16.0).fract() == DVec4::ZERO;
                let doubt = if is_exact { 0.0 } else { rounding };
                let texel = normal.dot(point) + axis.w;
                low = low.min(((texel - doubt) / 16.0).floor());
                high = high.max(((texel + doubt) / 16.0).ceil());
            }
            // Mid-luxel, where no rounding can matter.
            let offset = (low + self.max_luxels - 0.5) * 16.0 - axis.w;
            (high - low > self.max_luxels).then_some(Plane { normal, offset })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_needle_that_snapping_turns_over_is_dropped() {
        let outline = |points: [[f64; 2]; 3]| {
            Vertices::new(None).outline(&points.map(|[x, y]| DVec3::new(x, y, 0.0)))
        };
        assert_eq!(outline([[0.009, 0.009], [0.012, 0.005], [10.0, -5.0]]), None);
        assert_eq!(outline([[0.0, 0.0], [0.012, 0.0], [10.0, 5.0]]), Some(vec![0, 1, 2]));
    }
}
