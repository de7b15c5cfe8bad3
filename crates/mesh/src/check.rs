//! Checks a `.drova` file: its pieces against their partitions, and against the polygons of the mesh.

use std::iter::zip;

use drova_formats::compiled;
use drova_geom::{Bounds, DVec3, area_vector, edges};
use drova_report::{Code, Diagnostic};
use drova_tree::polygons::Polygon;
use drova_tree::{Fault, Fragment, PolygonTree};

use crate::tolerance::{CHECK_SLACK, F64_ROUNDING};
use crate::{Error, Mesh, Model};

/// The faults of the bytes of a `.drova` file. With the `source` that it was built from, its pieces
/// must also make up that mesh's polygons.
///
/// It fails only if the file has no known header.
pub fn check(file: &[u8], source: Option<&Mesh>) -> Result<Vec<Diagnostic>, Error> {
    let model = match Model::read(file) {
        Err(cause @ Error::Compiled(compiled::Error::NotDrova | compiled::Error::Version(_))) => {
            return Err(cause);
        }
        Err(cause) => return Ok(vec![Diagnostic::error(Code::Structure, cause)]),
        Ok(model) => model,
    };
    let tree = &model.scene().tree;
    // Polygons with no area have no piece, but have their say in the grid of a build.
    let polygons = source.map_or(&[][..], Mesh::polygons);
    let corners = polygons.iter().flat_map(Polygon::corners).copied();
    let Bounds { min, max } = tree.bounds(tree.root()).union(Bounds::around(corners));
    // Very far from the origin, the stored numbers are coarser than the grid.
    let rounding = min.abs().max(max.abs()).max_element() * F64_ROUNDING;
    let slack = (max - min).max_element() * CHECK_SLACK + rounding;

    let mut found = Vec::from_iter(across_partition(tree, slack));
    found.extend(tree.pieces().iter().filter_map(|piece| misshapen(piece, slack)));
    if source.is_some() && polygons.len() != model.polygons() {
        let (count, wanted) = (model.polygons(), polygons.len());
        let message = format!("it was built of {count} polygons, and the source has {wanted}");
        found.push(Diagnostic::error(Code::Changed, message));
    } else if source.is_some() {
        found.extend(against_polygons(tree, polygons, slack));
    }
    Ok(found)
}

fn centre(corners: &[DVec3]) -> DVec3 {
    corners.iter().sum::<DVec3>() / corners.len() as f64
}

/// The moments of an outline's area up to the second, as seen along a polygon's normal. They add up
/// as areas do, and tell apart shapes that have the same area and box.
fn moments(corners: &[DVec3], bounds: Bounds<DVec3>, normal: DVec3) -> [DVec3; 3] {
    let (middle, size) = (bounds.centre(), bounds.min.distance(bounds.max));
    // With a unit along the normal, the products of a point's parts include the parts themselves.
    let lift = |at: DVec3| (at - middle).reject_from_normalized(normal) / size + normal;
    let mut sum = [DVec3::ZERO; 3];
    for (from, to) in edges(corners) {
        let weight = (from - middle).cross(to - middle).dot(normal) / 24.0;
        let [from, to] = [from, to].map(lift);
        for point in [normal, from, to, normal + from + to] {
            (0..3).for_each(|axis| sum[axis] += point * point[axis] * weight);
        }
    }
    sum
}

fn perimeter(corners: &[DVec3]) -> f64 {
    edges(corners).map(|(from, to)| from.distance(to)).sum()
}

fn about(piece: &Fragment, code: Code, how: impl std::fmt::Display) -> Diagnostic {
    let message = format!("a piece of polygon {} {how}", u64::from(piece.surface().source) + 1);
    Diagnostic::error(code, message).at(centre(piece.corners()))
}

fn across_partition(tree: &PolygonTree, slack: f64) -> Option<Diagnostic> {
    let Err(Fault::WrongSide { holder, node, distance, .. }) = tree.validate(slack) else {
        return None;
    };
    let message = format!("a piece is {distance:.3e} on the wrong side of node {}", node.index());
    let corners = tree.pieces_at(holder).iter().flat_map(Fragment::corners).copied();
    Some(Diagnostic::error(Code::WrongSide, message).at(Bounds::around(corners).centre()))
}

fn misshapen(piece: &Fragment, slack: f64) -> Option<Diagnostic> {
    let (corners, normal) = (piece.corners(), piece.plane().normal);
    let (middle, size) = (centre(corners), perimeter(corners));
    let is_clockwise = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - b).dot(normal) < -slack * size;
    let mut turns = edges(corners).zip(corners.iter().cycle().skip(2));
    turns
        .any(|((a, b), &c)| is_clockwise([a, b, c]) || is_clockwise([middle, a, b]))
        .then(|| about(piece, Code::BadFace, "is concave, or runs the wrong way round"))
}

fn against_polygons(tree: &PolygonTree, polygons: &[Polygon], slack: f64) -> Vec<Diagnostic> {
    // The area of each polygon that no piece has covered yet, and the box and the slab that it lies in.
    let mut uncovered: Vec<_> =
        polygons.iter().map(|polygon| area_vector(polygon.corners())).collect();
    let extent = |(polygon, area): (&Polygon, &DVec3)| {
        let (corners, normal) = (polygon.corners().iter().copied(), area.normalize_or_zero());
        let slab = Bounds::around(corners.clone().map(|at| DVec3::splat(normal.dot(at))));
        (Bounds::around(corners).grown(slack), normal, slab.grown(slack))
    };
    let extents: Vec<_> = polygons.iter().zip(&uncovered).map(extent).collect();
    let shape = |(polygon, &(bounds, normal, _)): (&Polygon, &(_, _, _))| {
        moments(polygon.corners(), bounds, normal)
    };
    let mut shapes: Vec<_> = polygons.iter().zip(&extents).map(shape).collect();
    let mut found = Vec::new();
    for piece in tree.pieces() {
        let source = piece.surface().source as usize;
        let (bounds, normal, slab) = extents[source];
        let is_on =
            |&at: &DVec3| bounds.contains(at) && slab.contains(DVec3::splat(normal.dot(at)));
        if !piece.corners().iter().all(is_on) {
            found.push(about(piece, Code::StrayFace, "is not on that polygon"));
        }
        uncovered[source] -= area_vector(piece.corners());
        let own = moments(piece.corners(), bounds, normal);
        shapes[source].iter_mut().zip(own).for_each(|(rest, own)| *rest -= own);
    }
    for (number, (polygon, (rest, shape))) in (1..).zip(zip(polygons, zip(uncovered, shapes))) {
        let margin = slack * perimeter(polygon.corners());
        let how = if rest.length() > margin {
            format!("miss its area by {:.3e}", rest.length())
        } else if shape.iter().any(|moment| moment.length() > 2.0 * margin) {
            "make another shape".into()
        } else {
            continue;
        };
        let message = format!("the pieces of polygon {number} {how}");
        found.push(Diagnostic::error(Code::Hole, message).at(centre(polygon.corners())));
    }
    found
}
