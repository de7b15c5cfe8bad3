//! The working set: the faces in one convex region.

use drova_geom::{Division, Side, TallyPlanes};
use smallvec::SmallVec;

use super::{Face, PlaneId, Planes, Splitter};
use crate::criteria::Weights;
use crate::pool::VecPool;
use crate::search::{Candidate, Splittable, keep_sample};
use crate::tolerance::{FACE_HEIGHT_ERROR, FACE_MARGINS};
use crate::{Criterion, Search};

/// How many faces are sampled for each candidate wanted, as many share a plane.
const SAMPLES: usize = 2;

/// A face, with what the search reads of it in `f32`.
#[derive(Clone)]
struct RoughFace<M, T> {
    rough: SmallVec<[[f32; 3]; 4]>,
    /// Its box.
    centre: [f32; 3],
    half: [f32; 3],
    plane: PlaneId,
    is_detail: bool,
    face: Box<Face<M, T>>,
}

impl<M, T> From<Face<M, T>> for RoughFace<M, T> {
    fn from(face: Face<M, T>) -> Self {
        let rough = face.winding.points().iter().map(|point| point.as_vec3().into()).collect();
        let bounds = face.winding.bounds();
        let [centre, half] =
            [bounds.centre(), bounds.max - bounds.centre()].map(|at| at.as_vec3().into());
        let (plane, is_detail) = (face.winding.plane(), face.is_detail);
        Self { rough, centre, half, plane, is_detail, face: Box::new(face) }
    }
}

pub(super) struct FaceSet<'a, M, T> {
    planes: &'a Planes,
    entries: Vec<RoughFace<M, T>>,
    /// What fills the region, if it has no faces.
    contents: M,
    is_in_order: bool,
}

pub(super) struct Scratch<M, T> {
    tallied: TallyPlanes<3>,
    sampled: Vec<PlaneId>,
    pool: VecPool<RoughFace<M, T>>,
}

impl<M, T> Default for Scratch<M, T> {
    fn default() -> Self {
        Self { tallied: TallyPlanes::default(), sampled: Vec::new(), pool: VecPool::default() }
    }
}

impl<'a, M, T> FaceSet<'a, M, T> {
    pub fn new(planes: &'a Planes, faces: Vec<Face<M, T>>, contents: M, search: &Search) -> Self {
        let is_in_order = search.first_criterion() == Criterion::InputOrder;
        Self {
            planes,
            entries: faces.into_iter().map(RoughFace::from).collect(),
            contents,
            is_in_order,
        }
    }
}

impl<M: Copy + Send + Sync, T: Clone + Send + Sync> Splittable for FaceSet<'_, M, T> {
    const WEIGHTS: Weights = Weights::SOLIDS;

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

    fn find_splitters(
        &mut self,
        breadth: usize,
        Scratch { tallied, sampled, .. }: &mut Self::Scratch,
        candidates: &mut Vec<Candidate<PlaneId>>,
    ) -> Option<PlaneId> {
        let only_detail = self.entries.iter().all(|entry| entry.is_detail);
        sampled.clear();
        let eligible = self.entries.iter().filter(|entry| entry.is_detail == only_detail);
        sampled.extend(eligible.map(|entry| entry.plane));
        let &first = sampled.first()?;
        if self.is_in_order || sampled.iter().all(|&plane| plane == first) {
            return Some(first);
        }
        keep_sample(sampled, SAMPLES * breadth);
        sampled.sort_unstable();
        sampled.dedup();
        tallied.clear();
        for plane in sampled.iter().map(|&id| self.planes.unit(id)) {
            tallied.push(plane.normal.as_vec3().into(), plane.offset as f32);
        }
        let tallies =
            tallied.tally(self.entries.iter().map(|entry| (&entry.rough[..], 1.0)), FACE_MARGINS);
        for ((source, tally), &splitter) in (0..).zip(tallies).zip(&*sampled) {
            candidates.push(Candidate { splitter, source, tally });
        }
        None
    }

    fn divide(
        mut self,
        id: PlaneId,
        Scratch { pool, .. }: &mut Self::Scratch,
        stored: &mut Vec<Face<M, T>>,
    ) -> (Splitter, [Self; 2]) {
        let (planes, plane) = (self.planes, self.planes.unit(id));
        let [a, b, c, offset] = plane.normal.extend(plane.offset).as_vec4().into();
        let mut halves = [(); 2].map(|()| Self { entries: pool.take(), ..self });
        halves.iter_mut().for_each(|half| half.entries.reserve(self.entries.len() * 2 / 3));
        for entry in self.entries.drain(..) {
            let ([x, y, z], [wide, deep, tall]) = (entry.centre, entry.half);
            let height = x * a + y * b + z * c - offset;
            let reach = wide * a.abs() + deep * b.abs() + tall * c.abs() + FACE_HEIGHT_ERROR;
            let division = match [height > reach, height < -reach] {
                [false, false] => entry.face.winding.divide(planes, id),
                [_, behind] => Division::Wholly(Side::BOTH[usize::from(behind)]),
            };
            match division {
                Division::Wholly(side) => halves[side].entries.push(entry),
                Division::On => {
                    [halves[0].contents, halves[1].contents] = entry.face.contents;
                    stored.push(*entry.face);
                }
                Division::Cut(parts) => {
                    for (half, winding) in halves.iter_mut().zip(*parts) {
                        let part = Face { winding, data: entry.face.data.clone(), ..*entry.face };
                        half.entries.push(part.into());
                    }
                }
            }
        }
        pool.give(self.entries);
        (planes.splitter(id), halves)
    }

    fn into_leaf(self, scratch: &mut Self::Scratch, _: &mut Vec<Face<M, T>>) -> M {
        scratch.pool.give(self.entries);
        self.contents
    }
}
