//! What every working set of one build shares: the polygons, made convex and put on the grid.

use std::ops::Range;

use drova_geom::{Bounds, DVec3, GridPlane, I64Vec3, IVec3, Plane};
use drova_report::{Cancelled, Progress};

use super::convex::{Decomposer, Vertex};
use super::grid::{Grid, deviation};
use super::weld::{WeldFace, weld};
use super::{Options, Polygon};
use crate::{BuildError, Criterion, Surface};

/// A plane, by what it is made from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PlaneRef {
    /// One of [`PolygonInput::planes`].
    Known(u32),
    /// Square to an axis.
    Axial { axis: u8, at: i32 },
    /// Through two of [`PolygonInput::vertices`], and along an axis.
    Edge { axis: u8, ends: [u32; 2] },
}

/// A flat, convex polygon, or such a part of one.
#[derive(Default)]
pub(super) struct ConvexFace {
    pub vertices: Range<u32>,
    pub plane: u32,
    /// Whether it faces the back of that plane.
    pub is_reversed: bool,
    /// The axis that the plane faces most.
    pub axis: u8,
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
    pub vertices: Vec<Vertex>,
    pub faces: Vec<ConvexFace>,
    /// The faces' planes, and then the hints.
    pub planes: Vec<FacePlane>,
    /// The same in `f32`, packed tight for the search.
    rough_planes: Vec<[f32; 4]>,
    pub first_hint: u32,
    pub ranks: Vec<u32>,
    pub criterion: Criterion,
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
        for (source, &Polygon { ref corners, material, two_sided }) in (0..).zip(polygons) {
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
        Ok(Self {
            rough_planes: planes.iter().map(|plane| roughly(plane.unit)).collect(),
            grid,
            vertices,
            faces,
            planes,
            first_hint,
            ranks: options.search.ranks(polygons.len()),
            criterion: options.search.first_criterion(),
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
            _ => roughly(self.exact(plane_ref).plane()),
        }
    }

    #[inline]
    pub fn exact(&self, plane_ref: PlaneRef) -> GridPlane {
        let unit = |axis: u8| I64Vec3::AXES[usize::from(axis)];
        match plane_ref {
            PlaneRef::Known(plane) => self.planes[plane as usize].exact,
            PlaneRef::Axial { axis, at } => GridPlane::new(IVec3::splat(at), unit(axis)),
            PlaneRef::Edge { axis, ends } => {
                let [from, to] = ends.map(|end| self.vertex(end));
                GridPlane::new(from, (to - from).as_i64vec3().cross(unit(axis)))
            }
        }
    }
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
        face.axis = support.exact.normal().abs().max_position() as u8;
        face.is_reversed = support.unit.normal.dot(own.normal().as_dvec3()) < 0.0;
        support.slack = support.slack.max(face.slack);
    }
    Ok(planes)
}
