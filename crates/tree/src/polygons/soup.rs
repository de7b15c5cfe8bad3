//! The working set: the shards in one convex region.

use drova_geom::{Candidates, DVec3, Margins, Plane, Side};

use super::knife::{Bench, Knife, Placing};
use super::plan::{Cutter, Plan};
use super::shard::Shard;
use crate::{Criterion, Fragment};

use crate::criteria::Rates;
use crate::search::{Candidate, Soup, sample};
use crate::spare::Spare;

/// In grid steps. It is the usual rounding of an `f32` height and not the worst, because a cut that
/// is not seen coming costs more than one that is feared in vain.
const MARGINS: Margins = Margins { on: 16.0, sliver: 0.0 };

/// The fewest shards for which planes that hold no polygon are tried, where pieces count most and
/// where they do not.
const FREE_FROM: [usize; 2] = [32, 8];

/// A splitter is fair if its larger side and its cuts come to less than this share of the set.
const FAIR: f32 = 0.85;

pub(super) struct PolygonSoup<'a> {
    plan: &'a Plan,
    /// In the order of their facets, which is the order in which coplanar ones are drawn.
    shards: Vec<Shard>,
    /// The first of the plan's hints that has not been dealt with.
    next_hint: u32,
    /// Whether it is smaller than its parent. Only then may it be split by a plane that holds no
    /// polygon, so the build ends however badly splitters are judged.
    has_shrunk: bool,
}

#[derive(Default)]
pub(super) struct Scratch {
    spare: Spare<Shard>,
    bench: Bench,
    planes: Candidates<3>,
    nominees: Vec<(Cutter, u32)>,
    coordinates: Vec<i32>,
    on: Vec<Shard>,
}

impl<'a> PolygonSoup<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let shards = (0..plan.facets.len() as u32).map(|facet| Shard::whole(plan, facet)).collect();
        Self { plan, shards, next_hint: plan.first_hint, has_shrunk: true }
    }

    fn source(&self, shard: &Shard) -> u32 {
        self.plan.facets[shard.facet as usize].surface.source
    }

    /// The next hint that has shards on both sides.
    fn hint(&mut self, bench: &mut Bench) -> Option<Cutter> {
        while (self.next_hint as usize) < self.plan.planes.len() {
            let hint = Cutter::Known(self.next_hint);
            self.next_hint += 1;
            let (knife, mut seen) = (Knife::new(self.plan, hint), [false; 2]);
            for shard in &self.shards {
                match knife.place(shard, bench) {
                    Placing::Wholly(side) => seen[side] = true,
                    Placing::Cut(_) => seen = [true; 2],
                    Placing::On => {}
                }
                if seen == [true; 2] {
                    return Some(hint);
                }
            }
        }
        None
    }

    /// The plane of the earliest shard in the caller's splitter order.
    fn ordered_splitter(&self) -> Option<Cutter> {
        if self.plan.ranks.is_empty() {
            return None;
        }
        let ranked = self
            .shards
            .iter()
            .map(|shard| (self.plan.ranks[self.source(shard) as usize], shard.facet, shard.plane));
        ranked.min().filter(|&(rank, ..)| rank < u32::MAX).map(|(.., plane)| Cutter::Known(plane))
    }

    /// Planes that hold no polygon, some for `each` axis. Without them a convex shape makes a list.
    fn nominate_axial_planes(
        &self,
        each: usize,
        Scratch { nominees, coordinates, bench, .. }: &mut Scratch,
    ) {
        for axis in 0..3 {
            coordinates.clear();
            for at in sample(self.shards.len(), 4 * each + 3) {
                coordinates.push(
                    self.shards[at].outline(self.plan, &mut bench.outline)[0].at[axis] as i32,
                );
            }
            coordinates.sort_unstable();
            let middle = &coordinates[coordinates.len() / 4..coordinates.len() * 3 / 4 + 1];
            let cutters = sample(middle.len(), each)
                .map(|at| Cutter::Axial { axis: axis as u8, at: middle[at] });
            nominees.extend(cutters.map(|cutter| (cutter, u32::MAX)));
        }
    }

    /// Planes along edges. They halve fans and strips that every axial plane would shred, but they
    /// also scatter coplanar neighbours.
    fn nominate_edges(&self, count: usize, Scratch { nominees, bench, .. }: &mut Scratch) {
        for at in sample(self.shards.len(), count) {
            let edges = self.shards[at].outline(self.plan, &mut bench.outline).iter().take(3);
            nominees.extend(
                edges.filter(|corner| corner.is_own_edge).map(|corner| (corner.edge, u32::MAX)),
            );
        }
    }

    /// Tallies the nominees, and offers those that make progress.
    fn offer(
        &self,
        Scratch { planes, nominees, .. }: &mut Scratch,
        offers: &mut Vec<Candidate<Cutter>>,
    ) {
        planes.clear();
        for &(cutter, _) in nominees.iter() {
            let [x, y, z, offset] = self.plan.rough(cutter);
            planes.push([x, y, z], offset);
        }
        let all = self.shards.len() as f32;
        let tallies = planes.tally(self.shards.iter().map(|shard| (&shard.hull[..], 1.0)), MARGINS);
        for (tally, (splitter, source)) in tallies.zip(nominees.drain(..)) {
            if source < u32::MAX || tally.front.max(tally.back) < all {
                offers.push(Candidate { splitter, source, tally });
            }
        }
    }
}

impl Soup for PolygonSoup<'_> {
    const RATES: Rates = Rates::POLYGONS;

    type Splitter = Cutter;
    type Partition = Plane<DVec3>;
    type Piece = Fragment;
    type Label = ();
    type Scratch = Scratch;

    fn size(&self) -> usize {
        self.shards.len()
    }

    fn duplicate(&self, scratch: &mut Scratch) -> Self {
        let mut shards = scratch.spare.take();
        shards.extend_from_slice(&self.shards);
        Self { shards, ..*self }
    }

    fn survey(
        &mut self,
        breadth: usize,
        scratch: &mut Scratch,
        offers: &mut Vec<Candidate<Cutter>>,
    ) -> Option<Cutter> {
        let first = self.shards.first()?.plane;
        let forced = self.hint(&mut scratch.bench).or_else(|| self.ordered_splitter());
        if forced.is_some() || self.shards.iter().all(|shard| shard.plane == first) {
            return forced.or(Some(Cutter::Known(first)));
        }

        // In a small set the candidates, not the shards, are most of the work.
        let breadth = if self.shards.len() < FREE_FROM[0] { breadth / 2 } else { breadth };
        let Plan { criterion, .. } = *self.plan;
        let wants_shallow = matches!(criterion, Criterion::Depth | Criterion::Locality);
        let is_free = self.has_shrunk && self.shards.len() >= FREE_FROM[usize::from(wants_shallow)];
        if is_free {
            self.nominate_axial_planes(breadth.div_ceil(12), scratch);
        }
        let own = sample(self.shards.len(), breadth.saturating_sub(scratch.nominees.len()).max(4));
        scratch
            .nominees
            .extend(own.map(|at| (Cutter::Known(self.shards[at].plane), self.shards[at].facet)));
        self.offer(scratch, offers);

        let all = self.shards.len() as f32;
        let is_fair = |&Candidate { tally, .. }: &Candidate<Cutter>| {
            tally.front.max(tally.back) + tally.cut < FAIR * all
        };
        if is_free && (criterion == Criterion::Depth || !offers.iter().any(is_fair)) {
            self.nominate_edges(breadth.div_ceil(8), scratch);
            self.offer(scratch, offers);
        }
        None
    }

    fn divide(
        self,
        splitter: Cutter,
        scratch: &mut Scratch,
        settled: &mut Vec<Fragment>,
    ) -> (Plane<DVec3>, [Self; 2]) {
        let (size, Self { plan, shards: mut front, next_hint, .. }) = (self.size(), self);
        let Scratch { spare, bench, on, .. } = scratch;
        let (knife, mut back) = (Knife::new(plan, splitter), spare.take());
        front.retain_mut(|shard| {
            match knife.plain_side(shard) {
                Some(Side::Front) => return true,
                Some(Side::Back) => {
                    back.push(shard.take());
                    return false;
                }
                None => {}
            }
            match knife.place(shard, bench) {
                Placing::Wholly(Side::Front) => return true,
                Placing::Wholly(Side::Back) => back.push(shard.take()),
                Placing::On => on.push(shard.take()),
                Placing::Cut([ahead, behind]) => {
                    back.push(behind);
                    *shard = ahead;
                    return true;
                }
            }
            false
        });
        let partition = plan.grid.plane_to_world(knife.unit);
        settled.extend(on.drain(..).map(|shard| shard.settle(plan, partition, &mut bench.outline)));
        (
            partition,
            [front, back].map(|shards| Self {
                plan,
                has_shrunk: shards.len() < size,
                shards,
                next_hint,
            }),
        )
    }

    fn into_leaf(self, scratch: &mut Scratch, _: &mut Vec<Fragment>) {
        scratch.spare.give(self.shards);
    }
}
