//! What every working set of one build shares: the polygons, made convex and put on the grid.

use std::ops::Range;

use drova_geom::{Bounds, DVec3, GridPlane, I64Vec3, IVec3, Plane, Side};

use super::convex::{Decomposer, Vertex};
use super::grid::Grid;
use super::weld::{Patch, deviation, weld};
use super::{Options, Polygon};
use crate::{BuildError, Criterion, Surface};

/// A plane, by what it is made from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cutter {
    /// One of [`Plan::planes`].
    Known(u32),
    /// Square to an axis.
    Axial { axis: u8, at: i32 },
    /// Through two of [`Plan::vertices`], and along an axis.
    Upright { axis: u8, ends: [u32; 2] },
}

/// A flat, convex polygon, or such a part of one.
pub(super) struct Facet {
    pub vertices: Range<u32>,
    pub plane: u32,
    /// The side of that plane that it faces.
    pub side: Side,
    /// The axis that the plane faces most.
    pub axis: u8,
    /// How far its vertices are off that plane. Zero for nearly all.
    pub slack: f32,
    pub surface: Surface,
}

/// A plane that facets lie on.
pub(super) struct Support {
    pub exact: GridPlane,
    pub unit: Plane<DVec3>,
    /// The greatest slack of its facets.
    pub slack: f32,
}

impl From<GridPlane> for Support {
    fn from(exact: GridPlane) -> Self {
        Self { exact, unit: exact.plane(), slack: 0.0 }
    }
}

pub(super) struct Plan {
    pub grid: Grid,
    pub vertices: Vec<Vertex>,
    pub facets: Vec<Facet>,
    /// The facets' planes, and then the hints.
    pub planes: Vec<Support>,
    /// The same in `f32`, packed tight for the search.
    rough_planes: Vec<[f32; 4]>,
    pub first_hint: u32,
    pub ranks: Vec<u32>,
    pub criterion: Criterion,
}

impl Plan {
    pub fn new(polygons: &[Polygon], options: &Options) -> Result<Self, BuildError> {
        let grid = Grid::around(checked_bounds(polygons)?);
        let (mut vertices, mut facets) =
            (Vec::with_capacity(3 * polygons.len()), Vec::with_capacity(polygons.len()));
        let mut own_planes = Vec::with_capacity(polygons.len());
        let mut decomposer = Decomposer::default();
        for (source, &Polygon { ref corners, material, two_sided }) in (0..).zip(polygons) {
            decomposer.split(corners.iter().map(|&corner| grid.snap(corner)), |part, plane| {
                let range = vertices.len() as u32..(vertices.len() + part.len()) as u32;
                let surface = Surface { source, material, two_sided };
                facets.push(Facet {
                    vertices: range,
                    plane: 0,
                    side: Side::Front,
                    axis: 0,
                    slack: 0.0,
                    surface,
                });
                vertices.extend_from_slice(part);
                own_planes.push(plane);
            });
        }
        let mut planes = give_planes(&mut facets, &own_planes, &vertices);
        let first_hint = planes.len() as u32;
        planes.extend(
            options.hints.iter().filter_map(|&hint| grid.snap_plane(hint)).map(Support::from),
        );
        Ok(Self {
            rough_planes: planes.iter().map(|plane| roughly(plane.unit)).collect(),
            grid,
            vertices,
            facets,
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
    pub fn rough(&self, cutter: Cutter) -> [f32; 4] {
        match cutter {
            Cutter::Known(plane) => self.rough_planes[plane as usize],
            _ => roughly(self.exact(cutter).plane()),
        }
    }

    #[inline]
    pub fn exact(&self, cutter: Cutter) -> GridPlane {
        let unit = |axis: u8| I64Vec3::AXES[usize::from(axis)];
        match cutter {
            Cutter::Known(plane) => self.planes[plane as usize].exact,
            Cutter::Axial { axis, at } => GridPlane::new(IVec3::splat(at), unit(axis)),
            Cutter::Upright { axis, ends } => {
                let [from, to] = ends.map(|end| self.vertex(end));
                GridPlane::new(from, (to - from).as_i64vec3().cross(unit(axis)))
            }
        }
    }
}

fn roughly(plane: Plane<DVec3>) -> [f32; 4] {
    plane.normal.extend(plane.offset).as_vec4().into()
}

fn checked_bounds(polygons: &[Polygon]) -> Result<Bounds<DVec3>, BuildError> {
    match polygons.iter().position(|polygon| !polygon.is_in_range()) {
        Some(index) => Err(BuildError::BadPolygon(index)),
        None => Ok(Bounds::around(polygons.iter().flat_map(Polygon::corners).copied())),
    }
}

fn give_planes(
    facets: &mut [Facet],
    own_planes: &[GridPlane],
    vertices: &[Vertex],
) -> Vec<Support> {
    let patch = |facet: &Facet, own| Patch {
        vertices: &vertices[facet.vertices.start as usize..facet.vertices.end as usize],
        own,
    };
    let (planes, chosen) = weld(facets.len(), |index| patch(&facets[index], own_planes[index]));
    let mut planes: Vec<_> = planes.into_iter().map(Support::from).collect();
    for ((facet, &own), plane) in facets.iter_mut().zip(own_planes).zip(chosen) {
        let support = &mut planes[plane as usize];
        facet.plane = plane;
        facet.slack = deviation(&support.exact, patch(facet, own).corners()) as f32;
        facet.axis = support.exact.normal().abs().max_position() as u8;
        facet.side =
            Side::of(support.unit.normal.dot(own.normal().as_dvec3())).unwrap_or(Side::Front);
        support.slack = support.slack.max(facet.slack);
    }
    planes
}
