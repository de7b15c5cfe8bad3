//! The faces of one model, as polygons that can be found by place.

use drova_formats::quake::Bsp;
use drova_geom::{Bounds, BoxTree, DVec3, Plane, edges};

use crate::convex::{Polygon, heights, moved};
use crate::records::face_plane;
use crate::tolerance::{CRACK, SLACK, SLIVER};

/// A face with more edges than this is bounded by a sample of them.
const MAX_EDGES: usize = 256;

pub(crate) struct Face {
    pub number: usize,
    /// It faces the side that the face is seen from.
    pub plane: Plane<DVec3>,
    /// Clockwise, seen from there.
    pub outline: Polygon,
    /// A plane along each edge, with the whole face behind it.
    edge_planes: Vec<Plane<DVec3>>,
}

impl Face {
    fn new(bsp: &Bsp, number: usize) -> Self {
        let record = &bsp.faces[number];
        let outline = Polygon(bsp.corners(record).collect());
        let plane = face_plane(bsp, record);
        let edge_plane = |(from, to): (DVec3, DVec3)| {
            let edge = Plane::through(from, plane.normal.cross(to - from).try_normalize()?);
            // Rounding can turn a short edge so far that its line runs through the face.
            Some(moved(edge, heights(edge, outline.corners())[1]))
        };
        let step = outline.0.len().div_ceil(MAX_EDGES).max(1);
        let edge_planes = edges(&outline.0).step_by(step).filter_map(edge_plane).collect();
        Self { number, plane, outline, edge_planes }
    }

    /// The planes round it, `margin` beyond its edges.
    pub fn edge_planes(&self, margin: f64) -> impl Iterator<Item = Plane<DVec3>> {
        self.edge_planes.iter().map(move |&edge| moved(edge, margin))
    }
}

pub(crate) struct Faces {
    pub model: usize,
    pub all: Vec<Face>,
    pub bounds: Bounds<DVec3>,
    near: BoxTree<DVec3>,
}

impl Faces {
    pub fn of(bsp: &Bsp, model: usize) -> Self {
        let all: Vec<_> =
            bsp.models[model].faces.clone().map(|face| Face::new(bsp, face)).collect();
        let boxes = all.iter().map(|face| face.outline.bounds().grown(SLACK));
        let bounds = boxes.clone().fold(Bounds::empty(), Bounds::union);
        Self { model, near: BoxTree::new(boxes), all, bounds }
    }

    /// A point of a polygon that none of the faces that pass a test covers.
    pub fn bare_point(&self, outline: &[DVec3], passes: impl Fn(&Face) -> bool) -> Option<DVec3> {
        Polygon(outline.into()).bare_point(|point| {
            Some(self.at(point, CRACK - SLIVER).find(|face| passes(face))?.edge_planes(CRACK))
        })
    }

    /// The faces that a point is on, or within `margin` of the edge of.
    pub fn at(&self, point: DVec3, margin: f64) -> impl Iterator<Item = &Face> {
        self.near.holding(point).map(|at| &self.all[at]).filter(move |face| {
            face.plane.height(point).abs() <= SLACK
                && face.edge_planes(margin).all(|edge| edge.height(point) <= 0.0)
        })
    }
}
