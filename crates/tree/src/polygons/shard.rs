//! Part of a facet while the tree is being built.

use drova_geom::{DVec3, Plane, Side};

use super::plan::{Cutter, Facet, Plan};
use crate::Fragment;

/// A corner, and the edge that starts at it.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    /// Where it is, rounded. Truly it is at `vertex`, or else where its two edges meet.
    pub at: DVec3,
    pub vertex: Option<u32>,
    pub edge: Cutter,
    /// Whether `edge` is one of the facet's own.
    pub is_own_edge: bool,
}

#[derive(Clone)]
pub(super) struct Shard {
    /// All of its corners, roughly, if it has up to four. Otherwise four of them.
    pub hull: [[f32; 3]; 4],
    pub facet: u32,
    pub plane: u32,
    /// Empty for a whole facet of up to four corners, which is most of them.
    outline: Box<[Corner]>,
}

impl Shard {
    pub fn whole(plan: &Plan, facet: u32) -> Self {
        let Facet { ref vertices, plane, .. } = plan.facets[facet as usize];
        let hull =
            hull(vertices.len(), |at| plan.vertex(vertices.start + at as u32).as_vec3().into());
        let outline =
            if vertices.len() > 4 { own_corners(plan, facet).collect() } else { Box::default() };
        Self { hull, facet, plane, outline }
    }

    /// The part of this shard with the given outline.
    pub fn part(&self, outline: &[Corner]) -> Self {
        Self {
            hull: hull(outline.len(), |at| outline[at].at.as_vec3().into()),
            outline: outline.into(),
            ..*self
        }
    }

    /// Moves the shard out, leaving one that is only fit to be dropped.
    pub fn take(&mut self) -> Self {
        Self { outline: std::mem::take(&mut self.outline), ..*self }
    }

    /// Whether its corners are just the vertices of its facet.
    pub fn is_plain(&self) -> bool {
        self.outline.is_empty()
    }

    pub fn hull_is_whole(&self) -> bool {
        self.outline.len() <= 4
    }

    /// The corners, which may have to be made in `room`.
    #[inline]
    pub fn outline<'a>(&'a self, plan: &Plan, room: &'a mut Vec<Corner>) -> &'a [Corner] {
        if !self.is_plain() {
            return &self.outline;
        }
        room.clear();
        room.extend(own_corners(plan, self.facet));
        room
    }

    /// The finished piece, on `plane` one way round or the other.
    pub fn settle(&self, plan: &Plan, plane: Plane<DVec3>, room: &mut Vec<Corner>) -> Fragment {
        let facet = &plan.facets[self.facet as usize];
        let facing =
            plan.planes[self.plane as usize].unit.facing(facet.side).normal.dot(plane.normal);
        let corners = self.outline(plan, room).iter().map(|corner| {
            let original = matches!(corner.edge, Cutter::Upright { ends: [from, _], .. } if corner.is_own_edge && plan.vertices[from as usize].original);
            (plan.grid.to_world(corner.at), original)
        });
        Fragment::new(corners, plane.facing(Side::of(facing).unwrap_or(Side::Front)), facet.surface)
    }
}

fn hull(count: usize, corner: impl Fn(usize) -> [f32; 3]) -> [[f32; 3]; 4] {
    [corner(0), corner(count / 4), corner(count / 2), corner(count * 3 / 4)]
}

#[inline]
fn own_corners(plan: &Plan, facet: u32) -> impl Iterator<Item = Corner> {
    let Facet { ref vertices, axis, .. } = plan.facets[facet as usize];
    vertices.clone().map(move |from| {
        let to = if from + 1 == vertices.end { vertices.start } else { from + 1 };
        let edge = Cutter::Upright { axis, ends: [from, to] };
        Corner { at: plan.vertex(from).as_dvec3(), vertex: Some(from), edge, is_own_edge: true }
    })
}
