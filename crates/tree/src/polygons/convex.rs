//! Any polygon to flat, convex ones.

use drova_geom::{DVec3, GridPlane, I64Vec2, IVec3};
use earcut::Earcut;

use super::grid::{deviation, tolerance};

/// A corner on the grid.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub at: IVec3,
    /// Whether the edge that starts here is part of the polygon's outline.
    pub original: bool,
}

/// Memory that is reused from polygon to polygon.
#[derive(Default)]
pub(super) struct Decomposer {
    outline: Vec<IVec3>,
    kept: Vec<usize>,
    part: Vec<Vertex>,
    earcut: Earcut<f64>,
    triangles: Vec<u32>,
}

impl Decomposer {
    /// Gives `emit` each part that has an area, with its plane.
    pub fn split(
        &mut self,
        corners: impl Iterator<Item = IVec3>,
        mut emit: impl FnMut(&[Vertex], GridPlane),
    ) {
        let Self { outline, kept, part, earcut, triangles } = self;
        outline.clear();
        outline.extend(corners);
        outline.dedup();
        if outline.first() == outline.last() {
            outline.pop();
        }
        let Some(plane) = best_plane(outline) else { return };
        if let [a, b, c] = outline[..] {
            return emit(&[a, b, c].map(|at| Vertex { at, original: true }), plane);
        }
        let flatten = flattener(&plane);
        let tolerance = tolerance(outline.iter().copied());

        let is_convex = fill_dents(outline, &flatten, tolerance, kept)
            && is_convex(kept, |at| flatten(outline[at]));
        if is_convex && deviation(&plane, outline.iter().copied()) <= tolerance {
            part.clear();
            part.extend(kept.iter().map(|&at| Vertex { at: outline[at], original: true }));
            return emit(part, plane);
        }

        let area = |[a, b, c]: [u32; 3]| {
            let [a, b, c] = [a, b, c].map(|at| flatten(outline[at as usize]));
            i128::from((b - a).perp_dot(c - a))
        };
        let fan = (2..outline.len() as u32).map(|last| [0, last - 1, last]);
        triangles.clear();
        if !is_convex {
            earcut.earcut(outline.iter().map(|&at| flatten(at).as_dvec2().into()), &[], triangles);
            let ears = triangles.as_chunks_mut().0.iter_mut();
            ears.filter(|ear| area(**ear) < 0).for_each(|ear| ear.reverse());
        }
        // Ears that do not add up mean an outline that crosses itself, or one so warped that a part
        // was seen edge on and dropped. Other programs draw a fan.
        let true_area = |triangle: [u32; 3]| {
            let [a, b, c] = triangle.map(|at| outline[at as usize].as_dvec3());
            (b - a).cross(c - a)
        };
        let ears = triangles.as_chunks().0.iter().copied();
        let is_short = || {
            let owed = fan.clone().map(true_area).sum::<DVec3>()
                - ears.clone().map(true_area).sum::<DVec3>();
            let edges = outline.windows(2).map(|edge| (edge[1] - edge[0]).as_dvec3().length());
            owed.length() > 2.0 * tolerance * edges.sum::<f64>()
        };
        if triangles.is_empty()
            || ears.clone().map(area).sum::<i128>() != fan.clone().map(area).sum()
            || is_short()
        {
            triangles.clear();
            triangles.extend(fan.flatten());
        }
        for triangle in triangles.as_chunks::<3>().0 {
            let part = [0, 1, 2].map(|at| {
                let [from, to] = [at, (at + 1) % 3].map(|end| triangle[end] as usize);
                Vertex { at: outline[from], original: follows(outline, from, to) }
            });
            if let Some(plane) = GridPlane::through(part.map(|vertex| vertex.at)) {
                emit(&part, plane);
            }
        }
    }
}

/// Keeps the corners that do not turn right, and says whether the others are mere dents: a corner
/// in the middle of a straight edge may have been rounded to the inside.
fn fill_dents(
    outline: &[IVec3],
    flatten: impl Fn(IVec3) -> I64Vec2,
    tolerance: f64,
    kept: &mut Vec<usize>,
) -> bool {
    let count = outline.len();
    let point = |at: usize| flatten(outline[if at < count { at } else { at - count }]);
    let inwards = |from: usize, at: usize, to: usize| {
        (point(to) - point(from)).perp_dot(point(at) - point(from))
    };
    // Graham's scan, once round from a corner that must stay.
    let first = (0..count).min_by_key(|&at| point(at).to_array()).unwrap_or(0);
    kept.clear();
    for next in first..=first + count {
        while matches!(kept[..], [.., from, at] if inwards(from, at, next) > 0) {
            kept.pop();
        }
        kept.push(next);
    }
    let are_dents = kept.windows(2).all(|edge| {
        let (from, to) = (edge[0], edge[1]);
        let reach = || tolerance * (point(to) - point(from)).as_dvec2().length();
        (from + 1..to).all(|at| inwards(from, at, to).abs() as f64 <= reach())
    });
    kept.pop();
    kept.iter_mut().for_each(|at| *at %= count);
    kept.sort_unstable();
    are_dents
}

/// The plane of three corners that are far apart, facing the way that the outline does.
fn best_plane(outline: &[IVec3]) -> Option<GridPlane> {
    if let &[a, b, c] = outline {
        return GridPlane::through([a, b, c]);
    }
    let a = *outline.first()?;
    let b = *outline.iter().max_by_key(|&&b| (b - a).as_i64vec3().length_squared())?;
    let area = |b: IVec3, c: IVec3| (b - a).as_i64vec3().cross((c - a).into());
    let c = *outline.iter().max_by_key(|&&c| area(b, c).abs().max_element())?;
    let whole: DVec3 = outline.windows(2).map(|edge| area(edge[0], edge[1]).as_dvec3()).sum();
    GridPlane::through(if whole.dot(area(b, c).as_dvec3()) < 0.0 { [a, c, b] } else { [a, b, c] })
}

/// Drops the axis that a plane faces most, so that its front runs anticlockwise.
fn flattener(plane: &GridPlane) -> impl Fn(IVec3) -> I64Vec2 + use<> {
    let axis = plane.normal().abs().max_position();
    let (u, v, sign) = ((axis + 1) % 3, (axis + 2) % 3, plane.normal()[axis].signum());
    move |point| I64Vec2::new(i64::from(point[u]) * sign, point[v].into())
}

/// Whether an outline only turns left or runs straight on, and goes round once.
fn is_convex(corners: &[usize], point: impl Fn(usize) -> I64Vec2) -> bool {
    let mut laps = 0;
    let leftwards = (0..corners.len()).all(|at| {
        let [a, b, c] = [0, 1, 2].map(|next| point(corners[(at + next) % corners.len()]));
        let (into, out) = (b - a, c - b);
        laps += usize::from(into.to_array() < [0; 2] && out.to_array() > [0; 2]);
        (into.perp_dot(out), into.dot(out)) > (0, 0)
    });
    leftwards && laps == 1
}

/// Whether the outline runs straight from one corner to another.
fn follows(outline: &[IVec3], from: usize, to: usize) -> bool {
    let mut between = (from + 1..).map(|at| at % outline.len()).take_while(|&at| at != to);
    between.all(|at| GridPlane::through([outline[from], outline[at], outline[to]]).is_none())
}
