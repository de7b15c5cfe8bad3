//! What every working set of one build shares: the polygons, made convex and put on the grid.

use std::ops::Range;

use drova_geom::{Bounds, DVec3, GridPlane, I64Vec3, IVec3, Plane};
use drova_report::{Cancelled, Progress};

use super::convex::{Decomposer, Vertex};
use super::grid::{Grid, deviation};
use super::weld::{WeldFace, weld};
use super::{Options, Polygon};
use crate::{BuildError, Surface};

/// So many fit in a cache in any order.
const FEW_POLYGONS: usize = 1024;

/// How many bits of each coordinate decide the order of more.
const PLACE_BITS: i32 = 10;

/// A plane, by what it is made from. Each kind holds one word, so that all travel in registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PlaneRef {
    /// One of [`PolygonInput::planes`].
    Known(u32),
    /// Along the edge that starts at one of [`PolygonInput::vertices`], and along its face's axis.
    Edge(u32),
    /// Square to an axis.
    X(i32),
    Y(i32),
    Z(i32),
}

impl PlaneRef {
    pub fn axial(axis: usize, at: i32) -> Self {
        [Self::X(at), Self::Y(at), Self::Z(at)][axis]
    }
}

/// A corner of a face, and the edge that starts there.
#[derive(Clone, Copy)]
pub(super) struct FaceVertex {
    pub at: IVec3,
    /// Whether the edge is part of the polygon's outline.
    pub is_original: bool,
    /// The axis that the face's plane faces most.
    pub axis: u8,
    /// For the last corner of a face, how far back the first is. Otherwise zero.
    wraps_by: u16,
}

/// A flat, convex polygon, or such a part of one.
#[derive(Default)]
pub(super) struct ConvexFace {
    pub vertices: Range<u32>,
    pub plane: u32,
    /// Whether it faces the back of that plane.
    pub is_reversed: bool,
    /// How far its vertices are off that plane. Zero for nearly all.
    pub slack: f32,
    pub surface: Surface,
}

/// A plane that faces lie on.
pub(super) struct FacePlane {
    pub exact: GridPlane,
    pub unit: Plane<DVec3>,
    /// The greatest slack of its faces.
    pub slack: f32,
}

impl From<GridPlane> for FacePlane {
    fn from(exact: GridPlane) -> Self {
        Self { exact, unit: exact.plane(), slack: 0.0 }
    }
}

pub(super) struct PolygonInput {
    pub grid: Grid,
    pub vertices: Vec<FaceVertex>,
    pub faces: Vec<ConvexFace>,
    /// The faces' planes, and then the hints.
    pub planes: Vec<FacePlane>,
    /// The same in `f32`, packed tight for the search.
    rough_planes: Vec<[f32; 4]>,
    /// Likewise the plane along the edge that starts at each vertex.
    rough_edges: Vec<[f32; 4]>,
    pub first_hint: u32,
    pub ranks: Vec<u32>,
    pub room: usize,
}

impl PolygonInput {
    pub fn new(
        polygons: &[Polygon],
        options: &Options,
        progress: Progress<'_>,
    ) -> Result<Self, BuildError> {
        if let Some(index) = polygons.iter().position(|polygon| !polygon.is_in_range()) {
            return Err(BuildError::BadPolygon(index));
        }
        let grid =
            Grid::around(Bounds::around(polygons.iter().flat_map(Polygon::corners).copied()));
        let (mut vertices, mut faces) =
            (Vec::with_capacity(3 * polygons.len()), Vec::with_capacity(polygons.len()));
        let mut own_planes = Vec::with_capacity(polygons.len());
        let mut decomposer = Decomposer::default();
        for source in by_place(polygons, &grid) {
            let Polygon { ref corners, material, two_sided } = polygons[source as usize];
            progress.check()?;
            decomposer.split(corners.iter().map(|&corner| grid.snap(corner)), |part, plane| {
                let range = vertices.len() as u32..(vertices.len() + part.len()) as u32;
                let surface = Surface { source, material, two_sided };
                faces.push(ConvexFace { vertices: range, surface, ..ConvexFace::default() });
                vertices.extend_from_slice(part);
                own_planes.push(plane);
            });
        }
        let mut planes = assign_planes(&mut faces, &own_planes, &vertices, progress)?;
        let first_hint = planes.len() as u32;
        let hints = options.hints.iter().filter_map(|&hint| grid.snap_plane(hint));
        planes.extend(hints.map(FacePlane::from));
        let (vertices, rough_edges) = link_vertices(&faces, &planes, &vertices);
        Ok(Self {
            rough_edges,
            rough_planes: planes.iter().map(|plane| roughly(plane.unit)).collect(),
            grid,
            vertices,
            faces,
            planes,
            first_hint,
            room: options.room.unwrap_or(usize::MAX),
            ranks: options.search.ranks(polygons.len()),
        })
    }

    pub fn vertex(&self, index: u32) -> IVec3 {
        self.vertices[index as usize].at
    }

    /// The unit normal and the offset.
    #[inline(always)]
    pub fn rough(&self, plane_ref: PlaneRef) -> [f32; 4] {
        match plane_ref {
            PlaneRef::Known(plane) => self.rough_planes[plane as usize],
            PlaneRef::Edge(from) => self.rough_edges[from as usize],
            PlaneRef::X(at) => [1.0, 0.0, 0.0, at as f32],
            PlaneRef::Y(at) => [0.0, 1.0, 0.0, at as f32],
            PlaneRef::Z(at) => [0.0, 0.0, 1.0, at as f32],
        }
    }

    #[inline(always)]
    pub fn exact(&self, plane_ref: PlaneRef) -> GridPlane {
        let (point, normal) = match plane_ref {
            PlaneRef::Known(plane) => return self.planes[plane as usize].exact,
            PlaneRef::Edge(from) => {
                let ([start, end], axis) = self.edge(from);
                (start, (end - start).as_i64vec3().cross(I64Vec3::AXES[axis]))
            }
            PlaneRef::X(at) => (IVec3::splat(at), I64Vec3::X),
            PlaneRef::Y(at) => (IVec3::splat(at), I64Vec3::Y),
            PlaneRef::Z(at) => (IVec3::splat(at), I64Vec3::Z),
        };
        GridPlane::new(point, normal)
    }

    /// The ends of the edge that starts at a vertex, and the axis of its face.
    #[inline(always)]
    pub fn edge(&self, from: u32) -> ([IVec3; 2], usize) {
        let FaceVertex { at, axis, wraps_by, .. } = self.vertices[from as usize];
        let to = if wraps_by == 0 { from + 1 } else { from - u32::from(wraps_by) };
        ([at, self.vertex(to)], axis.into())
    }
}

/// The numbers of the polygons, along Morton's curve. Each set's then lie together in memory, and an even
/// sample of them is spread over the set's region.
fn by_place(polygons: &[Polygon], grid: &Grid) -> Vec<u32> {
    let mut order = Vec::from_iter(0..polygons.len() as u32);
    if polygons.len() > FEW_POLYGONS {
        order.sort_by_cached_key(|&source| {
            let at =
                polygons[source as usize].corners.first().map_or(IVec3::ZERO, |&at| grid.snap(at));
            let cell = (at + GridPlane::RANGE) / (GridPlane::RANGE >> (PLACE_BITS - 1));
            let bits = |bit: i32| ((cell >> bit) & 1_i32).dot(IVec3::new(1, 2, 4)) << (3 * bit);
            (0..PLACE_BITS).map(bits).sum::<i32>()
        });
    }
    order
}

/// Each vertex with what its edge needs, and the rough plane along that edge.
fn link_vertices(
    faces: &[ConvexFace],
    planes: &[FacePlane],
    vertices: &[Vertex],
) -> (Vec<FaceVertex>, Vec<[f32; 4]>) {
    let mut linked = (Vec::with_capacity(vertices.len()), Vec::with_capacity(vertices.len()));
    for face in faces {
        let outline = &vertices[face.vertices.start as usize..face.vertices.end as usize];
        let axis = planes[face.plane as usize].exact.normal().abs().max_position();
        for (place, &Vertex { at, original }) in outline.iter().enumerate() {
            let (next, wraps_by) =
                if place + 1 == outline.len() { (0, place) } else { (place + 1, 0) };
            let normal = (outline[next].at - at).as_dvec3().cross(DVec3::AXES[axis]).normalize();
            linked.0.push(FaceVertex {
                at,
                is_original: original,
                axis: axis as u8,
                wraps_by: wraps_by as u16,
            });
            linked.1.push(roughly(Plane::through(at.as_dvec3(), normal)));
        }
    }
    linked
}

fn roughly(plane: Plane<DVec3>) -> [f32; 4] {
    plane.normal.extend(plane.offset).as_vec4().into()
}

fn assign_planes(
    faces: &mut [ConvexFace],
    own_planes: &[GridPlane],
    vertices: &[Vertex],
    progress: Progress<'_>,
) -> Result<Vec<FacePlane>, Cancelled> {
    let to_weld = |face: &ConvexFace, own| WeldFace {
        vertices: &vertices[face.vertices.start as usize..face.vertices.end as usize],
        own,
    };
    let (planes, chosen) =
        weld(faces.len(), |index| to_weld(&faces[index], own_planes[index]), progress)?;
    let mut planes: Vec<_> = planes.into_iter().map(FacePlane::from).collect();
    for ((face, &own), plane) in faces.iter_mut().zip(own_planes).zip(chosen) {
        progress.check()?;
        let support = &mut planes[plane as usize];
        face.plane = plane;
        face.slack = deviation(&support.exact, to_weld(face, own).corners()) as f32;
        face.is_reversed = support.unit.normal.dot(own.normal().as_dvec3()) < 0.0;
        support.slack = support.slack.max(face.slack);
    }
    Ok(planes)
}
