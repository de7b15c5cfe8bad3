//! The working set: the parts in one convex region.

use drova_geom::{DVec3, Division, Plane, Side, TallyPlanes};

use super::input::{PlaneRef, PolygonInput};
use super::part::FacePart;
use super::splitter::{PlaneSplitter, SplitScratch};
use crate::criteria::Weights;
use crate::pool::VecPool;
use crate::search::{Candidate, Splittable, sample};
use crate::tolerance::POLYGON_MARGINS;
use crate::{Criterion, Fragment};

/// The fewest parts for which planes that hold no polygon are tried, where pieces count most and
/// where they do not.
const FREE_FROM: [usize; 2] = [32, 8];

/// A splitter is fair if its larger side and its cuts come to less than this share of the set.
const FAIR: f32 = 0.85;

pub(super) struct PolygonSet<'a> {
    input: &'a PolygonInput,
    /// In the order of their faces, which is the order in which coplanar ones are drawn.
    parts: Vec<FacePart>,
    /// The first of the hints that has not been dealt with.
    next_hint: u32,
    /// Whether it is smaller than its parent. Only then may it be split by a plane that holds no
    /// polygon, so the build ends however badly splitters are judged.
    has_shrunk: bool,
}

#[derive(Default)]
pub(super) struct Scratch {
    pool: VecPool<FacePart>,
    split: SplitScratch,
    planes: TallyPlanes<3>,
    sampled: Vec<(PlaneRef, u32)>,
    coordinates: Vec<i32>,
    on: Vec<FacePart>,
}

impl<'a> PolygonSet<'a> {
    pub fn new(input: &'a PolygonInput) -> Self {
        let parts =
            (0..input.faces.len() as u32).map(|face| FacePart::whole(input, face)).collect();
        Self { input, parts, next_hint: input.first_hint, has_shrunk: true }
    }

    /// The next hint that has parts on both sides.
    fn hint(&mut self, split: &mut SplitScratch) -> Option<PlaneRef> {
        while (self.next_hint as usize) < self.input.planes.len() {
            let hint = PlaneRef::Known(self.next_hint);
            self.next_hint += 1;
            let (splitter, mut seen) = (PlaneSplitter::new(self.input, hint), [false; 2]);
            for part in &self.parts {
                match splitter.place(part, split) {
                    Division::Wholly(side) => seen[side] = true,
                    Division::Cut(_) => seen = [true; 2],
                    Division::On => {}
                }
                if seen == [true; 2] {
                    return Some(hint);
                }
            }
        }
        None
    }

    /// The plane of the earliest part in the caller's splitter order.
    fn ordered_splitter(&self) -> Option<PlaneRef> {
        if self.input.ranks.is_empty() {
            return None;
        }
        let PolygonInput { ranks, faces, .. } = self.input;
        let rank = |part: &FacePart| ranks[faces[part.face as usize].surface.source as usize];
        let ranked = self.parts.iter().map(|part| (rank(part), part.face, part.plane));
        ranked.min().filter(|&(rank, ..)| rank < u32::MAX).map(|(.., plane)| PlaneRef::Known(plane))
    }

    /// Planes that hold no polygon, some for `each` axis. Without them a convex shape makes a list.
    fn sample_axial_planes(
        &self,
        each: usize,
        Scratch { sampled, coordinates, split, .. }: &mut Scratch,
    ) {
        for axis in 0..3 {
            coordinates.clear();
            for at in sample(self.parts.len(), 4 * each + 3) {
                let corners = self.parts[at].outline(self.input, &mut split.outline);
                coordinates.push(corners[0].at[axis] as i32);
            }
            coordinates.sort_unstable();
            let middle = &coordinates[coordinates.len() / 4..coordinates.len() * 3 / 4 + 1];
            let planes = sample(middle.len(), each)
                .map(|at| PlaneRef::Axial { axis: axis as u8, at: middle[at] });
            sampled.extend(planes.map(|plane_ref| (plane_ref, u32::MAX)));
        }
    }

    /// Planes along edges. They halve fans and strips that every axial plane would cut up, but they
    /// also scatter coplanar neighbours.
    fn sample_edge_planes(&self, count: usize, Scratch { sampled, split, .. }: &mut Scratch) {
        for at in sample(self.parts.len(), count) {
            let edges = self.parts[at].outline(self.input, &mut split.outline).iter().take(3);
            let own = edges.filter(|corner| corner.is_own_edge);
            sampled.extend(own.map(|corner| (corner.edge, u32::MAX)));
        }
    }

    /// Tallies the sampled planes, and adds as candidates those that make progress.
    fn add_candidates(
        &self,
        Scratch { planes, sampled, .. }: &mut Scratch,
        candidates: &mut Vec<Candidate<PlaneRef>>,
    ) {
        planes.clear();
        for &(plane_ref, _) in sampled.iter() {
            let [x, y, z, offset] = self.input.rough(plane_ref);
            planes.push([x, y, z], offset);
        }
        let all = self.parts.len() as f32;
        let tallies =
            planes.tally(self.parts.iter().map(|part| (&part.rough[..], 1.0)), POLYGON_MARGINS);
        for (tally, (splitter, source)) in tallies.zip(sampled.drain(..)) {
            if source < u32::MAX || tally.front.max(tally.back) < all {
                candidates.push(Candidate { splitter, source, tally });
            }
        }
    }
}

impl Splittable for PolygonSet<'_> {
    const WEIGHTS: Weights = Weights::POLYGONS;

    type Splitter = PlaneRef;
    type Partition = Plane<DVec3>;
    type Piece = Fragment;
    type Label = ();
    type Scratch = Scratch;

    fn size(&self) -> usize {
        self.parts.len()
    }

    fn duplicate(&self, scratch: &mut Scratch) -> Self {
        let mut parts = scratch.pool.take();
        parts.extend_from_slice(&self.parts);
        Self { parts, ..*self }
    }

    fn find_splitters(
        &mut self,
        breadth: usize,
        scratch: &mut Scratch,
        candidates: &mut Vec<Candidate<PlaneRef>>,
    ) -> Option<PlaneRef> {
        let first = self.parts.first()?.plane;
        let forced = self.hint(&mut scratch.split).or_else(|| self.ordered_splitter());
        if forced.is_some() || self.parts.iter().all(|part| part.plane == first) {
            return forced.or(Some(PlaneRef::Known(first)));
        }

        // In a small set the candidates, not the parts, are most of the work.
        let breadth = if self.parts.len() < FREE_FROM[0] { breadth / 2 } else { breadth };
        let PolygonInput { criterion, .. } = *self.input;
        let wants_shallow = matches!(criterion, Criterion::Depth | Criterion::Locality);
        let is_free = self.has_shrunk && self.parts.len() >= FREE_FROM[usize::from(wants_shallow)];
        if is_free {
            self.sample_axial_planes(breadth.div_ceil(12), scratch);
        }
        let own = sample(self.parts.len(), breadth.saturating_sub(scratch.sampled.len()).max(4));
        let own = own.map(|at| (PlaneRef::Known(self.parts[at].plane), self.parts[at].face));
        scratch.sampled.extend(own);
        self.add_candidates(scratch, candidates);

        let all = self.parts.len() as f32;
        let is_fair = |&Candidate { tally, .. }: &Candidate<PlaneRef>| {
            tally.front.max(tally.back) + tally.cut < FAIR * all
        };
        if is_free && (criterion == Criterion::Depth || !candidates.iter().any(is_fair)) {
            self.sample_edge_planes(breadth.div_ceil(8), scratch);
            self.add_candidates(scratch, candidates);
        }
        None
    }

    fn divide(
        self,
        splitter: PlaneRef,
        scratch: &mut Scratch,
        stored: &mut Vec<Fragment>,
    ) -> (Plane<DVec3>, [Self; 2]) {
        let (size, Self { input, parts: mut front, next_hint, .. }) = (self.size(), self);
        let Scratch { pool, split, on, .. } = scratch;
        let (splitter, mut back) = (PlaneSplitter::new(input, splitter), pool.take());
        front.retain_mut(|part| {
            match splitter.clear_side(part) {
                Some(Side::Front) => return true,
                Some(Side::Back) => {
                    back.push(part.take());
                    return false;
                }
                None => {}
            }
            match splitter.place(part, split) {
                Division::Wholly(Side::Front) => return true,
                Division::Wholly(Side::Back) => back.push(part.take()),
                Division::On => on.push(part.take()),
                Division::Cut([ahead, behind]) => {
                    back.push(behind);
                    *part = ahead;
                    return true;
                }
            }
            false
        });
        let partition = input.grid.plane_to_world(splitter.unit);
        stored.extend(
            on.drain(..).map(|part| part.to_fragment(input, partition, &mut split.outline)),
        );
        let half = |parts: Vec<_>| Self { input, has_shrunk: parts.len() < size, parts, next_hint };
        (partition, [front, back].map(half))
    }

    fn into_leaf(self, scratch: &mut Scratch, _: &mut Vec<Fragment>) {
        scratch.pool.give(self.parts);
    }
}
