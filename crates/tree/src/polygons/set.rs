//! The working set: the parts in one convex region.

use drova_geom::{DVec3, Division, Plane, Side, TallyPlanes, Vec3, lesser};

use super::input::{PlaneRef, PolygonInput};
use super::part::FacePart;
use super::splitter::{PlaneSplitter, SplitScratch};
use super::weld::SKEW;
use crate::criteria::Weights;
use crate::pool::VecPool;
use crate::search::{Candidate, Splittable, sample};
use crate::tolerance::POLYGON_MARGINS;
use crate::{Criterion, Fragment};

/// The fewest parts for which planes that hold no polygon are tried: as a rule, and for depth.
const FREE_FROM: [usize; 2] = [8, 4];

/// The fewest for which axial planes are among them, on a curved surface and in a building.
const AXIAL_FROM: [usize; 2] = [256, 32];

/// The triangles of a quad. A set with more on one plane is taken for part of a building.
const QUAD: f32 = 2.0;

/// A splitter is fair if its larger side and its cuts come to less than this share of the set.
const FAIR: f32 = 0.85;

/// A polygon's plane that cuts nothing, and parts this share of a set from the rest, ends the search.
const CLEAN_SHARE: f32 = 1.0 / 32.0;

/// In cuts: what a plane that holds no polygon costs, as its node is one more.
const FREE_NODE: f32 = 0.25;

/// In cuts: what a node costs for each part of its set, and at most. Without this a convex shape
/// would be peeled one face at a time, in quadratic time. More is faster, and makes more pieces.
const BALANCED_PEELING: [f32; 2] = [0.004, 1.0];
const SIZE_PEELING: [f32; 2] = [0.001, 0.25];

pub(super) struct PolygonSet<'a> {
    input: &'a PolygonInput,
    criterion: Criterion,
    /// In the order of their faces.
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
    pub fn new(input: &'a PolygonInput, criterion: Criterion) -> Self {
        let parts =
            (0..input.faces.len() as u32).map(|face| FacePart::whole(input, face)).collect();
        Self { input, criterion, parts, next_hint: input.first_hint, has_shrunk: true }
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

    fn sample_own_planes(&self, count: usize, Scratch { sampled, .. }: &mut Scratch) {
        let parts = sample(self.parts.len(), count).map(|at| &self.parts[at]);
        sampled.extend(parts.map(|part| (PlaneRef::Known(part.plane), part.face)));
    }

    /// Planes near the middle, some for `each` axis.
    fn sample_axial_planes(&self, each: usize, Scratch { sampled, coordinates, .. }: &mut Scratch) {
        for axis in 0..3 {
            coordinates.clear();
            let places = sample(self.parts.len(), 4 * each + 3);
            coordinates
                .extend(places.map(|at| self.parts[at].first_corner(self.input)[axis] as i32));
            coordinates.sort_unstable();
            let middle = &coordinates[coordinates.len() / 4..coordinates.len() * 3 / 4 + 1];
            let planes = sample(middle.len(), each).map(|at| PlaneRef::axial(axis, middle[at]));
            sampled.extend(planes.map(|plane_ref| (plane_ref, u32::MAX)));
        }
    }

    /// Planes along edges, until there are `total` samples. Each passes between a few polygons that
    /// any other plane there would cut, and halves a fan or a strip with no cut at all.
    fn sample_edge_planes(&self, total: usize, Scratch { sampled, .. }: &mut Scratch) {
        let count = total.saturating_sub(sampled.len());
        // Where most parts are sampled, most edges come twice: once each way.
        let is_dense = self.parts.len() < 2 * count;
        let is_wanted = |edge| {
            let lean = Vec3::from_slice(&self.input.rough(edge)).dot(SKEW.as_vec3());
            lean > 0.0 || !is_dense && lean < 0.0
        };
        for at in sample(self.parts.len(), if is_dense { count } else { count.div_ceil(2) }) {
            self.parts[at].for_each_own_edge(self.input, |edge| {
                if is_wanted(edge) {
                    sampled.push((edge, u32::MAX));
                }
            });
        }
        sampled.truncate(total);
    }

    fn wants_shallow(&self) -> bool {
        matches!(self.criterion, Criterion::Depth | Criterion::Locality)
    }

    /// Adds about `breadth` more candidates, most of them planes that hold no polygon. Without those
    /// a convex shape makes a list.
    fn add_free_candidates(
        &self,
        breadth: usize,
        scratch: &mut Scratch,
        candidates: &mut Vec<Candidate<PlaneRef>>,
    ) {
        let size = self.parts.len();
        let is_building = candidates.iter().any(|candidate| candidate.tally.on > QUAD);
        if is_building && size > breadth / 2 {
            self.sample_own_planes(breadth / 3, scratch);
        }
        if self.wants_shallow() || size >= AXIAL_FROM[usize::from(is_building)] {
            self.sample_axial_planes(breadth.div_ceil(16), scratch);
        }
        // Planes along edges scatter coplanar neighbours, so there they are a last resort.
        if is_building && self.criterion != Criterion::Depth
            || self.criterion == Criterion::Locality
        {
            self.add_candidates(scratch, candidates);
            let is_fair = |Candidate { tally, .. }: &Candidate<PlaneRef>| {
                tally.front.max(tally.back) + tally.cut < FAIR * size as f32
            };
            if candidates.iter().any(is_fair) {
                return;
            }
        }
        self.sample_edge_planes(breadth, scratch);
        self.add_candidates(scratch, candidates);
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
            // What seems to be on a plane that is not its own may truly be to either side.
            if source < u32::MAX || tally.front.max(tally.back) + tally.on < all {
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

    #[inline]
    fn guess(criterion: Criterion, candidate: &Candidate<PlaneRef>) -> f32 {
        let Candidate { mut tally, source, .. } = *candidate;
        let [each, most] = match criterion {
            Criterion::Balanced => BALANCED_PEELING,
            Criterion::Size => SIZE_PEELING,
            _ => return criterion.cost(&Self::WEIGHTS, &tally, source),
        };
        let free = if source == u32::MAX { FREE_NODE } else { 0.0 };
        tally.cut += free + lesser(each * (tally.front + tally.back), most);
        criterion.cost(&Self::WEIGHTS, &tally, source)
    }

    fn size(&self) -> usize {
        self.parts.len()
    }

    fn room(&self) -> usize {
        self.input.room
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

        self.sample_own_planes(breadth / 2, scratch);
        self.add_candidates(scratch, candidates);
        let all = self.parts.len() as f32;
        let is_clean = |Candidate { tally, .. }: &Candidate<PlaneRef>| {
            tally.cut == 0.0 && all - tally.front.max(tally.back) >= CLEAN_SHARE * all
        };
        let is_settled = !self.wants_shallow() && candidates.iter().any(is_clean);
        let free_from = FREE_FROM[usize::from(self.criterion == Criterion::Depth)];
        if self.has_shrunk && self.parts.len() >= free_from && !is_settled {
            self.add_free_candidates(breadth, scratch, candidates);
        }
        None
    }

    fn divide(
        self,
        splitter: PlaneRef,
        scratch: &mut Scratch,
        stored: &mut Vec<Fragment>,
    ) -> (Plane<DVec3>, [Self; 2]) {
        let (size, Self { input, criterion, mut parts, next_hint, .. }) = (self.size(), self);
        let Scratch { pool, split, on, .. } = scratch;
        let (splitter, mut moved) = (PlaneSplitter::new(input, splitter), pool.take());
        // Whatever shares a side with the middle part stays where it is, which is usually most of them.
        let kept = splitter.clear_side(&parts[parts.len() / 2]).unwrap_or(Side::Front);
        parts.retain_mut(|part| {
            let clear = splitter.clear_side(part);
            clear == Some(kept)
                || match clear.map_or_else(|| splitter.place(part, split), Division::Wholly) {
                    Division::Wholly(side) if side == kept => true,
                    Division::Wholly(_) => {
                        moved.push(part.take());
                        false
                    }
                    Division::On => {
                        on.push(part.take());
                        false
                    }
                    Division::Cut(mut halves) => {
                        moved.push(halves[!kept].take());
                        *part = halves[kept].take();
                        true
                    }
                }
        });
        let partition = input.grid.plane_to_world(splitter.unit);
        // Coplanar polygons are drawn in the caller's order.
        if on.len() > 1 {
            on.sort_by_key(|part| input.faces[part.face as usize].surface.source);
        }
        stored.extend(
            on.drain(..).map(|part| part.to_fragment(input, partition, &mut split.outline)),
        );
        let half = |parts: Vec<_>| Self {
            input,
            criterion,
            has_shrunk: parts.len() < size,
            parts,
            next_hint,
        };
        (partition, if kept == Side::Front { [parts, moved] } else { [moved, parts] }.map(half))
    }

    fn into_leaf(self, scratch: &mut Scratch, _: &mut Vec<Fragment>) {
        scratch.pool.give(self.parts);
    }
}
