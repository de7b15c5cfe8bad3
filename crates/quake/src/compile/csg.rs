//! CSG, the union of brushes: each side is cut by the brushes that reach it, and the parts that lie
//! between two different contents are kept.

use std::cmp::Reverse;
use std::ops::Range;

use drova_geom::{Bounds, BoxTree, DVec3, Division, Side};
use drova_report::Progress;
use drova_tree::solids::{Face, Winding};
use rayon::prelude::*;

use super::brush::{Brush, BrushSet, BrushSide, SideKind};
use super::job::Job;
use crate::Error;
use crate::contents::{BrushContents, DetailLevel, LeafContents};
use crate::tolerance::CORNER_ROUNDING;

/// So many brushes are one thread's task.
const BATCH: usize = 64;

/// What is drawn on a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FaceTexture {
    pub texinfo: u32,
    /// Whether it is seen from the front of its plane, and from the back.
    pub seen_from: [bool; 2],
    /// The side that would see it, if it is structure that only detail covers.
    pub covered: Option<Side>,
}

pub(crate) type CsgFace = Face<LeafContents, Option<FaceTexture>>;

/// A brush, and whether it fills the space in front of a side's plane, and behind.
type Cover = (u32, [bool; 2]);

/// Part of a side.
struct SidePart {
    winding: Winding,
    /// How much of the clipper's `cover` it is within.
    depth: usize,
    /// The part of the clipper's `near` that it has still to meet.
    unmet: Range<usize>,
}

/// Cuts sides into parts, depth first, so that each part meets only the brushes near it.
struct SideClipper<'a> {
    set: &'a BrushSet,
    pending: Vec<SidePart>,
    near: Vec<Cover>,
    cover: Vec<Cover>,
    crossing: Vec<&'a BrushSide>,
}

/// The brushes of one hull of one model, and the faces between their different contents.
pub(crate) struct Union {
    pub set: BrushSet,
    pub faces: Vec<CsgFace>,
}

/// That of a model's hull 0.
pub(super) fn union_of_model(job: Job<'_>, model: usize) -> Result<Union, Error> {
    union(job, job.source.models[model].set.clone())
}

pub(super) fn union(job: Job<'_>, mut set: BrushSet) -> Result<Union, Error> {
    set.close();
    let faces = faces_of(&set, job.silent);
    job.silent.check()?;
    Ok(Union { set, faces })
}

fn faces_of(set: &BrushSet, progress: Progress<'_>) -> Vec<CsgFace> {
    let fills = |brush: &Brush| brush.role.contents != BrushContents::Empty;
    // The likeliest to hide a side come first.
    let mut order: Vec<_> = (0..).zip(&set.brushes).filter(|(_, brush)| fills(brush)).collect();
    order.sort_by_cached_key(|(_, Brush { bounds, role, .. })| {
        Reverse((role.detail, (bounds.max - bounds.min).element_product().to_bits()))
    });
    let boxes = BoxTree::new(order.iter().map(|(_, brush)| brush.bounds));
    let of_batch = |(batch, brushes): (usize, &[Brush])| {
        let (mut clipper, mut faces, mut ranks) = (SideClipper::new(set), Vec::new(), Vec::new());
        for (own, brush) in ((batch * BATCH) as u32..).zip(brushes).filter(|own| fills(own.1)) {
            ranks.clear();
            ranks.extend(boxes.touching(brush.bounds.grown(CORNER_ROUNDING)));
            ranks.sort_unstable();
            let neighbours = ranks.iter().map(|&rank| order[rank]).filter(|other| other.0 != own);
            for brush_side in brush.sides.iter().take_while(|_| !progress.is_cancelled()) {
                clipper.clip(own, brush_side, neighbours.clone(), &mut faces);
            }
        }
        faces
    };
    let all: Vec<_> = set.brushes.par_chunks(BATCH).enumerate().map(of_batch).collect();
    let mut faces = Vec::with_capacity(all.iter().map(Vec::len).sum());
    all.into_iter().for_each(|mut own| faces.append(&mut own));
    faces
}

fn contents_around(set: &BrushSet, cover: &[Cover]) -> [LeafContents; 2] {
    Side::BOTH.map(|side| {
        let roles = cover
            .iter()
            .filter(|(_, sides)| sides[side])
            .map(|&(brush, _)| set.brushes[brush as usize].role);
        LeafContents::of(roles.map(|role| (role.detail, role.contents)))
    })
}

impl<'a> SideClipper<'a> {
    fn new(set: &'a BrushSet) -> Self {
        Self { set, pending: vec![], near: vec![], cover: vec![], crossing: vec![] }
    }

    /// Adds the faces that one side of a brush makes.
    fn clip(
        &mut self,
        own: u32,
        brush_side: &BrushSide,
        neighbours: impl Iterator<Item = (u32, &'a Brush)>,
        faces: &mut Vec<CsgFace>,
    ) {
        let (set, inside) = (self.set, Side::BOTH.map(|side| side != brush_side.outside));
        let is_solid = |brush: u32| set.brushes[brush as usize].role.is_structural_solid();
        // Where solid is flush with another brush, nothing matters but which has the better claim.
        let hides = |(other, sides): Cover| {
            is_solid(other)
                && if sides == inside {
                    other > own || !is_solid(own)
                } else {
                    sides == [true; 2] || is_solid(own)
                }
        };
        let bounds = brush_side.winding.bounds();
        self.near.clear();
        for (index, other) in
            neighbours.filter(|other| other.1.bounds.touches(&bounds.grown(CORNER_ROUNDING)))
        {
            let flush =
                other.sides.iter().find(|side| side.winding.plane() == brush_side.winding.plane());
            let sides = Side::BOTH.map(|side| flush.is_none_or(|flush| flush.outside != side));
            if hides((index, sides)) {
                if holds(set, other, &brush_side.winding, bounds) {
                    return;
                }
            } else if sides == inside && is_solid(own) {
                continue;
            }
            self.near.push((index, sides));
        }
        self.cover.clear();
        self.cover.push((own, inside));
        self.pending.push(SidePart {
            winding: brush_side.winding.clone(),
            depth: 1,
            unmet: 0..self.near.len(),
        });
        while let Some(mut part) = self.pending.pop() {
            if self.clip_to_all(&mut part, hides) {
                faces.extend(face_of(set, own, brush_side, part.winding, &self.cover));
            }
        }
    }

    /// Cuts a part down until no brush runs through it, and says whether it may still matter.
    fn clip_to_all(&mut self, part: &mut SidePart, hides: impl Fn(Cover) -> bool) -> bool {
        let (set, first) = (self.set, part.unmet.end);
        let mut bounds = part.winding.bounds().grown(CORNER_ROUNDING);
        let brush = |(index, _): Cover| &set.brushes[index as usize];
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
                if hides(other) || contents_around(set, &self.cover) == [LeafContents::SOLID; 2] {
                    return false;
                }
                bounds = part.winding.bounds().grown(CORNER_ROUNDING);
            }
        }
        true
    }

    /// If part of a part is within a brush, cuts it down to that and leaves the other parts pending.
    fn clip_to(&mut self, part: &mut SidePart, brush: &'a Brush) -> bool {
        let planes = &self.set.planes;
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
                    let [front, back] = *parts;
                    let (winding, rest) = if brush_side.outside == Side::Front {
                        (front, back)
                    } else {
                        (back, front)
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
fn holds(set: &BrushSet, brush: &Brush, winding: &Winding, bounds: Bounds<DVec3>) -> bool {
    let around = brush.bounds.grown(CORNER_ROUNDING);
    let escapes = |brush_side: &BrushSide| {
        winding.reaches(&set.planes, brush_side.winding.plane())[brush_side.outside]
    };
    around.contains(bounds.min) && around.contains(bounds.max) && !brush.sides.iter().any(escapes)
}

/// The face that a part makes, unless it parts nothing or another brush has the better claim.
fn face_of(
    set: &BrushSet,
    own: u32,
    brush_side: &BrushSide,
    winding: Winding,
    cover: &[Cover],
) -> Option<CsgFace> {
    let contents = contents_around(set, cover);
    let parts_structure =
        contents[0].at(DetailLevel::Structural) != contents[1].at(DetailLevel::Structural);
    let role = set.brushes[own as usize].role;
    // Of the brushes whose side this is and which make a difference, the strongest and latest.
    let claims =
        cover.iter().filter(|(_, sides)| sides[0] != sides[1]).filter_map(|&(brush, sides)| {
            let (other, inside) = (set.brushes[brush as usize].role, usize::from(!sides[0]));
            let [within, beyond] = [inside, 1 - inside].map(|at| contents[at].at(other.detail));
            // Kept faces that are back to back are both drawn, unless one shows both ways.
            let is_kept = other.keeps_faces
                && contents[0] == contents[1]
                && !contents[0].visible().is_opaque()
                && (!sides[brush_side.outside] || other.is_mirrored && role.is_mirrored);
            let counts = within == other.contents && (beyond < other.contents || is_kept);
            counts.then_some((
                other.detail != DetailLevel::Illusionary,
                other.contents,
                other.detail,
                brush,
            ))
        });
    if claims.max()?.3 != own {
        return None;
    }
    let is_seen = |side: Side| {
        let beside = contents[side].visible();
        let from_outside = side == brush_side.outside
            && (beside != role.contents || !beside.is_liquid() || role.keeps_faces);
        !beside.is_opaque()
            && (from_outside
                || side != brush_side.outside
                    && role.is_mirrored
                    && !contents[!side].visible().is_opaque())
    };
    let beyond = contents[brush_side.outside];
    let covered = (role.is_structural_solid() && !beyond.seals() && beyond.visible().is_opaque())
        .then_some(brush_side.outside);
    let data = match brush_side.kind {
        SideKind::Drawn(texinfo) => {
            Some(FaceTexture { texinfo, seen_from: Side::BOTH.map(is_seen), covered })
        }
        _ => None,
    };
    Some(Face { winding, contents, is_detail: !parts_structure, data })
}
