//! The working set: the faces in one convex region.

use drova_geom::{Candidates, Margins, Side};
use smallvec::SmallVec;

use super::{Division, Face, PlaneId, Planes, Splitter};
use crate::criteria::Rates;
use crate::search::{Candidate, Soup, sample};
use crate::spare::Spare;
use crate::{Criterion, Search};

/// In map units. The first covers `f32` in any real level.
const MARGINS: Margins = Margins { on: 1.0 / 256.0, sliver: 0.5 };

/// A rough height beyond this is on that side, anywhere in range.
const CLEAR: f32 = 0.25;

/// How many faces are sampled for each candidate wanted, as many share a plane.
const SAMPLES: usize = 2;

#[derive(Clone)]
struct Entry<M, T> {
    rough: SmallVec<[[f32; 3]; 4]>,
    /// Its box.
    centre: [f32; 3],
    half: [f32; 3],
    plane: PlaneId,
    is_detail: bool,
    face: Box<Face<M, T>>,
}

impl<M, T> From<Face<M, T>> for Entry<M, T> {
    fn from(face: Face<M, T>) -> Self {
        let rough = face.winding.points().iter().map(|point| point.as_vec3().into()).collect();
        let bounds = face.winding.bounds();
        let [centre, half] =
            [bounds.centre(), bounds.max - bounds.centre()].map(|at| at.as_vec3().into());
        Self {
            rough,
            centre,
            half,
            plane: face.winding.plane(),
            is_detail: face.is_detail,
            face: Box::new(face),
        }
    }
}

pub(super) struct FaceSoup<'a, M, T> {
    planes: &'a Planes,
    entries: Vec<Entry<M, T>>,
    /// What fills the region, if it has no faces.
    medium: M,
    is_in_order: bool,
}

pub(super) struct Scratch<M, T> {
    candidates: Candidates<3>,
    nominees: Vec<PlaneId>,
    spare: Spare<Entry<M, T>>,
}

impl<M, T> Default for Scratch<M, T> {
    fn default() -> Self {
        Self { candidates: Candidates::default(), nominees: Vec::new(), spare: Spare::default() }
    }
}

impl<'a, M, T> FaceSoup<'a, M, T> {
    pub fn new(planes: &'a Planes, faces: Vec<Face<M, T>>, medium: M, search: &Search) -> Self {
        let is_in_order = search.first_criterion() == Criterion::InputOrder;
        Self { planes, entries: faces.into_iter().map(Entry::from).collect(), medium, is_in_order }
    }
}

impl<M: Copy + Send + Sync, T: Clone + Send + Sync> Soup for FaceSoup<'_, M, T> {
    const RATES: Rates = Rates::SOLIDS;

    type Splitter = PlaneId;
    type Partition = Splitter;
    type Piece = Face<M, T>;
    type Label = M;
    type Scratch = Scratch<M, T>;

    fn size(&self) -> usize {
        self.entries.len()
    }

    fn duplicate(&self, _: &mut Self::Scratch) -> Self {
        Self { entries: self.entries.clone(), ..*self }
    }

    fn survey(
        &mut self,
        breadth: usize,
        Scratch { candidates, nominees, .. }: &mut Self::Scratch,
        offers: &mut Vec<Candidate<PlaneId>>,
    ) -> Option<PlaneId> {
        let only_detail = self.entries.iter().all(|entry| entry.is_detail);
        nominees.clear();
        nominees.extend(
            self.entries
                .iter()
                .filter(|entry| entry.is_detail == only_detail)
                .map(|entry| entry.plane),
        );
        let &first = nominees.first()?;
        if self.is_in_order || nominees.iter().all(|&plane| plane == first) {
            return Some(first);
        }
        let count = nominees.len();
        for (pick, at) in sample(count, SAMPLES * breadth).enumerate() {
            nominees[pick] = nominees[at];
        }
        nominees.truncate(SAMPLES * breadth);
        nominees.sort_unstable();
        nominees.dedup();
        candidates.clear();
        for plane in nominees.iter().map(|&id| self.planes.unit(id)) {
            candidates.push(plane.normal.as_vec3().into(), plane.offset as f32);
        }
        let tallies =
            candidates.tally(self.entries.iter().map(|entry| (&entry.rough[..], 1.0)), MARGINS);
        offers.extend((0..).zip(tallies).map(|(source, tally)| Candidate {
            splitter: nominees[source as usize],
            source,
            tally,
        }));
        None
    }

    fn divide(
        mut self,
        id: PlaneId,
        Scratch { spare, .. }: &mut Self::Scratch,
        settled: &mut Vec<Face<M, T>>,
    ) -> (Splitter, [Self; 2]) {
        let (planes, plane) = (self.planes, self.planes.unit(id));
        let [a, b, c, offset] = plane.normal.extend(plane.offset).as_vec4().into();
        let mut halves = [(); 2].map(|()| Self { entries: spare.take(), ..self });
        halves.iter_mut().for_each(|half| half.entries.reserve(self.entries.len() * 2 / 3));
        for entry in self.entries.drain(..) {
            let height =
                entry.centre.iter().zip([a, b, c]).map(|(at, along)| at * along).sum::<f32>()
                    - offset;
            let reach = entry
                .half
                .iter()
                .zip([a, b, c])
                .map(|(half, along)| half * along.abs())
                .sum::<f32>()
                + CLEAR;
            let division = match [height > reach, height < -reach] {
                [false, false] => entry.face.winding.divide(planes, id),
                [_, behind] => Division::Wholly(Side::BOTH[usize::from(behind)]),
            };
            match division {
                Division::Wholly(side) => halves[side].entries.push(entry),
                Division::On => {
                    Side::BOTH
                        .into_iter()
                        .for_each(|side| halves[side].medium = entry.face.media[side]);
                    settled.push(*entry.face);
                }
                Division::Cut(parts) => {
                    for (half, winding) in halves.iter_mut().zip(*parts) {
                        half.entries.push(
                            Face { winding, data: entry.face.data.clone(), ..*entry.face }.into(),
                        );
                    }
                }
            }
        }
        spare.give(self.entries);
        (planes.splitter(id), halves)
    }

    fn into_leaf(self, scratch: &mut Self::Scratch, _: &mut Vec<Face<M, T>>) -> M {
        scratch.spare.give(self.entries);
        self.medium
    }
}
