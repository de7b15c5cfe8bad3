//! CSG, the union of brushes: each side is cut by the brushes that reach it, and the parts that lie
//! between two different contents are kept.

use std::cmp::Reverse;
use std::ops::Range;

use drova_geom::{Bounds, BoxTree, DVec3, Division, Side};
use drova_report::Progress;
use drova_tree::solids::{Face, PlaneId, Winding};

use super::{Brush, BrushSet, BrushSide, Job, SideKind};
use crate::tolerance::CORNER_ROUNDING;
use crate::{BrushContents, DetailLevel, Error, LeafContents};
use rayon::prelude::*;

/// So many brushes are one thread's task.
const BATCH: usize = 64;

/// What is drawn on a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FaceTexture {
    pub texinfo: u32,
    /// Whether it is seen from the front of its plane, and from the back.
    pub seen_from: [bool; 2],
    /// The side that would see it, if it is structure that may run on under the detail that covers it.
    pub covered: Option<Side>,
}

pub(crate) type CsgFace = Face<LeafContents, Option<FaceTexture>>;

/// A brush, and whether it fills the space in front of a side's plane, and behind.
type Cover = (u32, [bool; 2]);

/// Part of a side.
struct SidePart {
    winding: Winding,
    /// How many of the clipper's `cover` it is within.
    depth: usize,
    /// The part of the clipper's `near` that it has still to meet.
    unmet: Range<usize>,
}

/// Cuts sides into parts, depth first, so that each part meets only the brushes near it.
struct SideClipper<'a> {
    brush_set: &'a BrushSet,
    pending: Vec<SidePart>,
    /// Two stacks: the brushes that may reach a part, and those that hold it.
    near: Vec<Cover>,
    cover: Vec<Cover>,
    crossing: Vec<&'a BrushSide>,
}

/// The brushes of one hull of one model, and the faces between their different contents.
pub(crate) struct Union {
    pub brush_set: BrushSet,
    pub faces: Vec<CsgFace>,
}

/// The union of a model's brushes as they were drawn, for its hull 0.
pub(super) fn union_of_model(job: Job<'_>, model: usize) -> Result<Union, Error> {
    union(job, job.source.models[model].brush_set.clone())
}

pub(super) fn union(job: Job<'_>, mut brush_set: BrushSet) -> Result<Union, Error> {
    brush_set.close();
    let faces = faces_of(&brush_set, job.silent);
    job.silent.check()?;
    Ok(Union { brush_set, faces })
}

fn faces_of(brush_set: &BrushSet, progress: Progress<'_>) -> Vec<CsgFace> {
    let fills = |brush: &Brush| brush.role.contents != BrushContents::Empty;
    // The likeliest to hide a side come first.
    let mut order: Vec<_> =
        (0..).zip(&brush_set.brushes).filter(|(_, brush)| fills(brush)).collect();
    order.sort_by_cached_key(|(_, Brush { bounds, role, .. })| {
        Reverse((role.detail, (bounds.max - bounds.min).element_product().to_bits()))
    });
    let boxes = BoxTree::new(order.iter().map(|(_, brush)| brush.bounds));
    let of_batch = |(batch, brushes): (usize, &[Brush])| {
        let (mut clipper, mut faces) = (SideClipper::new(brush_set), Vec::new());
        let (mut ranks, mut neighbours) = (Vec::new(), Vec::new());
        for (owner, brush) in ((batch * BATCH) as u32..).zip(brushes).filter(|pair| fills(pair.1)) {
            ranks.clear();
            ranks.extend(boxes.touching(brush.bounds.grown(CORNER_ROUNDING)));
            ranks.sort_unstable();
            neighbours.clear();
            neighbours.extend(ranks.iter().map(|&at| order[at]).filter(|other| other.0 != owner));
            for brush_side in brush.sides.iter().take_while(|_| !progress.is_cancelled()) {
                clipper.clip(owner, brush_side, &neighbours, &mut faces);
            }
        }
        faces
    };
    let all: Vec<_> = brush_set.brushes.par_chunks(BATCH).enumerate().map(of_batch).collect();
    let mut faces = Vec::with_capacity(all.iter().map(Vec::len).sum());
    all.into_iter().for_each(|mut batch| faces.append(&mut batch));
    faces
}

/// Faces that are not drawn, for windings in open space that are to have solid behind them. Each
/// comes with its side that stays open, where a liquid or detail may be.
pub(super) fn plugs(brush_set: &BrushSet, windings: &[(&Winding, Side)]) -> Vec<CsgFace> {
    if windings.is_empty() {
        return Vec::new();
    }
    let open = |brush: &Brush| match brush.role.seals_at(DetailLevel::Structural) {
        true => Bounds::empty(),
        false => brush.bounds.grown(CORNER_ROUNDING),
    };
    let boxes = BoxTree::new(brush_set.brushes.iter().map(open));
    let (mut clipper, mut faces) = (SideClipper::new(brush_set), Vec::new());
    for &(winding, side) in windings {
        let cover = |at: usize| (at as u32, filled_sides(&brush_set.brushes[at], winding.plane()));
        clipper.near.clear();
        clipper.near.extend(boxes.touching(winding.bounds()).map(cover));
        let unmet = 0..clipper.near.len();
        clipper.pending.push(SidePart { winding: winding.clone(), depth: 0, unmet });
        while let Some(mut part) = clipper.pending.pop() {
            clipper.clip_to_all(&mut part, |_| false);
            let mut contents = contents_around(brush_set, &clipper.cover);
            contents[!side] = LeafContents::SOLID;
            faces.push(Face { winding: part.winding, contents, is_detail: false, data: None });
        }
    }
    faces
}

/// Whether a brush fills the space in front of a plane that reaches it, and behind.
fn filled_sides(brush: &Brush, plane: PlaneId) -> [bool; 2] {
    let flush = brush.sides.iter().find(|side| side.winding.plane() == plane);
    Side::BOTH.map(|side| flush.is_none_or(|flush| flush.outside != side))
}

fn contents_around(brush_set: &BrushSet, cover: &[Cover]) -> [LeafContents; 2] {
    Side::BOTH.map(|side| {
        let brushes = cover.iter().filter(|(_, fills)| fills[side]);
        let roles = brushes.map(|&(brush, _)| brush_set.brushes[brush as usize].role);
        LeafContents::of(roles.map(|role| (role.detail, role.contents)))
    })
}

impl<'a> SideClipper<'a> {
    fn new(brush_set: &'a BrushSet) -> Self {
        Self { brush_set, pending: vec![], near: vec![], cover: vec![], crossing: vec![] }
    }

    /// Adds the faces that one side of a brush makes.
    fn clip(
        &mut self,
        owner: u32,
        brush_side: &BrushSide,
        neighbours: &[(u32, &Brush)],
        faces: &mut Vec<CsgFace>,
    ) {
        let (brush_set, inside) =
            (self.brush_set, Side::BOTH.map(|side| side != brush_side.outside));
        let is_solid = |brush: u32| brush_set.brushes[brush as usize].role.is_structural_solid();
        // Where solid is flush with another brush, nothing matters but which has the better claim.
        let hides = |(other, sides): Cover| {
            is_solid(other)
                && if sides == inside {
                    other > owner || !is_solid(owner)
                } else {
                    sides == [true; 2] || is_solid(owner)
                }
        };
        let BrushSide { winding, .. } = brush_side;
        let (bounds, plane) = (winding.bounds(), winding.plane());
        let around = bounds.grown(CORNER_ROUNDING);
        self.near.clear();
        for &(index, other) in neighbours {
            if !other.bounds.touches(&around) {
                continue;
            }
            let sides = filled_sides(other, plane);
            if hides((index, sides)) {
                if holds(brush_set, other, winding, bounds) {
                    return;
                }
            } else if sides == inside && is_solid(owner) {
                continue;
            }
            self.near.push((index, sides));
        }
        self.cover.clear();
        self.cover.push((owner, inside));
        self.pending.push(SidePart {
            winding: winding.clone(),
            depth: 1,
            unmet: 0..self.near.len(),
        });
        while let Some(mut part) = self.pending.pop() {
            if self.clip_to_all(&mut part, hides) {
                faces.extend(face_of(brush_set, owner, brush_side, part.winding, &self.cover));
            }
        }
    }

    /// Cuts a part down until no brush runs through it, and says whether it may still matter.
    fn clip_to_all(&mut self, part: &mut SidePart, hides: impl Fn(Cover) -> bool) -> bool {
        let (brush_set, first) = (self.brush_set, part.unmet.end);
        let mut bounds = part.winding.bounds().grown(CORNER_ROUNDING);
        let brush = |(index, _): Cover| &brush_set.brushes[index as usize];
        self.cover.truncate(part.depth);
        self.near.truncate(first);
        for at in part.unmet.clone() {
            let other = self.near[at];
            if brush(other).bounds.touches(&bounds) {
                self.near.push(other);
            }
        }
        for at in first..self.near.len() {
            let other = self.near[at];
            (part.depth, part.unmet) = (self.cover.len(), at + 1..self.near.len());
            if brush(other).bounds.touches(&bounds) && self.clip_to(part, brush(other)) {
                self.cover.push(other);
                if hides(other)
                    || contents_around(brush_set, &self.cover) == [LeafContents::SOLID; 2]
                {
                    return false;
                }
                bounds = part.winding.bounds().grown(CORNER_ROUNDING);
            }
        }
        true
    }

    /// Cuts a part down to what is within a brush, if any is, and leaves the offcuts pending.
    fn clip_to(&mut self, part: &mut SidePart, brush: &'a Brush) -> bool {
        let planes = &self.brush_set.planes;
        // Most brushes that come near miss or only touch, and one of their planes shows it.
        self.crossing.clear();
        for brush_side in &brush.sides {
            let reached = part.winding.reaches(planes, brush_side.winding.plane());
            match [reached[brush_side.outside], reached[!brush_side.outside]] {
                [true, false] => return false,
                [true, true] => self.crossing.push(brush_side),
                _ => {}
            }
        }
        let (mut within, before) = (None, self.pending.len());
        for brush_side in &self.crossing {
            let rest = within.as_ref().unwrap_or(&part.winding);
            match rest.divide(planes, brush_side.winding.plane()) {
                Division::Wholly(side) if side == brush_side.outside => {
                    self.pending.truncate(before);
                    return false;
                }
                Division::Cut(parts) => {
                    let [winding, rest] = match (*parts, brush_side.outside) {
                        ([front, back], Side::Front) => [front, back],
                        ([front, back], Side::Back) => [back, front],
                    };
                    self.pending.push(SidePart { winding, unmet: part.unmet.clone(), ..*part });
                    within = Some(rest);
                }
                _ => {}
            }
        }
        if let Some(within) = within {
            part.winding = within;
        }
        true
    }
}

/// Whether all of a winding, which has these bounds, is within a brush or on its surface.
fn holds(brush_set: &BrushSet, brush: &Brush, winding: &Winding, bounds: Bounds<DVec3>) -> bool {
    let around = brush.bounds.grown(CORNER_ROUNDING);
    let escapes =
        |side: &BrushSide| winding.reaches(&brush_set.planes, side.winding.plane())[side.outside];
    around.contains(bounds.min) && around.contains(bounds.max) && !brush.sides.iter().any(escapes)
}

/// The face that a part makes, unless it parts nothing or another brush has the better claim.
fn face_of(
    brush_set: &BrushSet,
    owner: u32,
    &BrushSide { outside, kind, .. }: &BrushSide,
    winding: Winding,
    cover: &[Cover],
) -> Option<CsgFace> {
    let contents = contents_around(brush_set, cover);
    let structure = contents.map(|contents| contents.at(DetailLevel::Structural));
    let role = brush_set.brushes[owner as usize].role;
    let keeps_faces =
        cover.iter().any(|&(brush, _)| brush_set.brushes[brush as usize].role.keeps_faces);
    // Of the brushes whose side this is and which make a difference, the strongest and latest.
    let claim = |&(brush, sides): &Cover| {
        let (other, inside) = (brush_set.brushes[brush as usize].role, usize::from(!sides[0]));
        let [within, beyond] = [inside, 1 - inside].map(|at| contents[at].at(other.detail));
        // Kept faces that are back to back are both drawn, unless one shows both ways.
        let is_kept = keeps_faces
            && contents[0] == contents[1]
            && !contents[0].visible().is_opaque()
            && (!sides[outside] || other.is_mirrored && role.is_mirrored);
        let counts = within == other.contents && (beyond < other.contents || is_kept);
        let is_felt = other.detail != DetailLevel::Illusionary;
        counts.then_some((is_felt, other.contents, other.detail, brush))
    };
    let claims = cover.iter().filter(|(_, sides)| sides[0] != sides[1]).filter_map(claim);
    if claims.max()?.3 != owner {
        return None;
    }
    let [beyond, within] = [outside, !outside].map(|side| contents[side].visible());
    let seen_from = Side::BOTH.map(|side| match side == outside {
        true => {
            !beyond.is_opaque() && (beyond != role.contents || !beyond.is_liquid() || keeps_faces)
        }
        false => role.is_mirrored && !within.is_opaque() && !beyond.is_opaque(),
    });
    // Light would bleed along a face that ran on under a wall, so most detail splits it.
    let splits = |&(brush, sides): &Cover| {
        let other = brush_set.brushes[brush as usize].role;
        sides[outside]
            && other.detail != DetailLevel::Illusionary
            && other.contents.is_opaque()
            && !other.spares_faces
    };
    let is_covered = role.is_structural_solid() && beyond.is_opaque() && !cover.iter().any(splits);
    let covered = is_covered.then_some(outside);
    let data = match kind {
        SideKind::Drawn(texinfo) => Some(FaceTexture { texinfo, seen_from, covered }),
        _ => None,
    };
    Some(Face { winding, contents, is_detail: structure[0] == structure[1], data })
}
