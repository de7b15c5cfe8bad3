//! Part of a face while the tree is being built.

use drova_geom::{DVec3, Plane, Side};

use super::input::{ConvexFace, PlaneRef, PolygonInput};
use crate::Fragment;

/// A corner, and the edge that starts at it.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    /// Where it is, rounded. Truly it is at `vertex`, or else where its two edges meet.
    pub at: DVec3,
    pub vertex: Option<u32>,
    pub edge: PlaneRef,
    /// Whether `edge` is one of the face's own.
    pub is_own_edge: bool,
}

impl Corner {
    /// The vertex at which its edge starts, if that is one of the face's own.
    pub fn own_edge(&self) -> Option<u32> {
        if let (PlaneRef::Edge(from), true) = (self.edge, self.is_own_edge) {
            Some(from)
        } else {
            None
        }
    }
}

#[derive(Clone)]
pub(super) struct FacePart {
    /// All of its corners, roughly, if it has up to four. Otherwise four of them.
    pub rough: [[f32; 3]; 4],
    pub face: u32,
    pub plane: u32,
    /// Empty for a whole face of up to four corners, which is most of them.
    outline: Box<[Corner]>,
}

impl FacePart {
    pub fn whole(input: &PolygonInput, face: u32) -> Self {
        let ConvexFace { ref vertices, plane, .. } = input.faces[face as usize];
        let vertex = |at| input.vertex(vertices.start + at as u32).as_vec3().into();
        let rough = four_corners(vertices.len(), vertex);
        let outline =
            if vertices.len() > 4 { own_corners(input, face).collect() } else { Box::default() };
        Self { rough, face, plane, outline }
    }

    /// The part of it that has the given outline.
    pub fn with_outline(&self, outline: &[Corner]) -> Self {
        let rough = four_corners(outline.len(), |at| outline[at].at.as_vec3().into());
        Self { rough, outline: outline.into(), ..*self }
    }

    /// Moves the part out, leaving one that is only fit to be dropped.
    pub fn take(&mut self) -> Self {
        Self { outline: std::mem::take(&mut self.outline), ..*self }
    }

    /// Whether its corners are just the vertices of its face.
    pub fn is_uncut(&self) -> bool {
        self.outline.is_empty()
    }

    /// Whether `rough` has all its corners.
    pub fn is_rough_whole(&self) -> bool {
        self.outline.len() <= 4
    }

    /// The corners, which may have to be made in `spare`.
    #[inline]
    pub fn outline<'a>(&'a self, input: &PolygonInput, spare: &'a mut Vec<Corner>) -> &'a [Corner] {
        if !self.is_uncut() {
            return &self.outline;
        }
        spare.clear();
        spare.extend(own_corners(input, self.face));
        spare
    }

    pub fn first_corner(&self, input: &PolygonInput) -> DVec3 {
        let vertex = || input.vertex(input.faces[self.face as usize].vertices.start).as_dvec3();
        self.outline.first().map_or_else(vertex, |corner| corner.at)
    }

    /// The planes along those of its edges that are its face's own.
    #[inline]
    pub fn for_each_own_edge(&self, input: &PolygonInput, mut take: impl FnMut(PlaneRef)) {
        if self.is_uncut() {
            input.faces[self.face as usize].vertices.clone().map(PlaneRef::Edge).for_each(take);
        } else {
            let own = self.outline.iter().take(4).filter(|corner| corner.is_own_edge);
            own.for_each(|corner| take(corner.edge));
        }
    }

    /// The finished piece, on `plane` one way round or the other.
    pub fn to_fragment(
        &self,
        input: &PolygonInput,
        plane: Plane<DVec3>,
        spare: &mut Vec<Corner>,
    ) -> Fragment {
        let face = &input.faces[self.face as usize];
        let facing = input.planes[self.plane as usize].unit.normal.dot(plane.normal);
        let facing = if face.is_reversed { -facing } else { facing };
        let corners = self.outline(input, spare).iter().map(|corner| {
            let is_original =
                corner.own_edge().is_some_and(|from| input.vertices[from as usize].is_original);
            (input.grid.to_world(corner.at), is_original)
        });
        Fragment::new(corners, plane.facing(Side::of(facing).unwrap_or(Side::Front)), face.surface)
    }
}

fn four_corners(count: usize, corner: impl Fn(usize) -> [f32; 3]) -> [[f32; 3]; 4] {
    [corner(0), corner(count / 4), corner(count / 2), corner(count * 3 / 4)]
}

#[inline]
fn own_corners(input: &PolygonInput, face: u32) -> impl Iterator<Item = Corner> {
    input.faces[face as usize].vertices.clone().map(|from| {
        let (at, edge) = (input.vertex(from).as_dvec3(), PlaneRef::Edge(from));
        Corner { at, vertex: Some(from), edge, is_own_edge: true }
    })
}
