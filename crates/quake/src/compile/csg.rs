//! The union of brushes: each side is cut by the brushes that reach it, and the parts that lie
//! between two different media are kept.

use std::cmp::Reverse;
use std::ops::Range;

use drova_geom::{Bounds, BoxTree, DVec3, Division, Side};
use drova_tree::solids::{Face, Winding};
use rayon::prelude::*;

use super::brush::{Body, Brush, Facet, Finish};
use super::medium::{Fill, Layer, Medium};

/// Boxes are grown by this, to cover the rounding of their corners.
const REACH: f64 = 1e-3;

/// So many brushes are one thread's task.
const BATCH: usize = 64;

/// What is drawn on a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Skin {
    pub texinfo: u32,
    /// Whether it is seen from the front of its plane, and from the back.
    pub seen_from: [bool; 2],
    /// The side that would see it, if it is structure that only detail covers.
    pub covered: Option<Side>,
}

pub(super) type Boundary = Face<Medium, Option<Skin>>;

/// A brush, and whether it fills the space in front of a side's plane, and behind.
type Cover = (u32, [bool; 2]);

/// Part of a side.
struct Shred {
    winding: Winding,
    /// How much of the shredder's `cover` it is within.
    depth: usize,
    /// The part of the shredder's `near` that it has still to meet.
    unmet: Range<usize>,
}

/// Cuts sides into shreds, depth first, so that each shred meets only the brushes near it.
struct Shredder<'a> {
    body: &'a Body,
    pending: Vec<Shred>,
    near: Vec<Cover>,
    cover: Vec<Cover>,
    crossing: Vec<&'a Facet>,
}

pub(super) fn boundary(body: &Body) -> Vec<Boundary> {
    let fills = |brush: &Brush| brush.role.fill != Fill::Empty;
    // The likeliest to hide a side come first.
    let mut order: Vec<_> = (0..).zip(&body.brushes).filter(|(_, brush)| fills(brush)).collect();
    order.sort_by_cached_key(|(_, Brush { bounds, role, .. })| {
        Reverse((role.layer, (bounds.max - bounds.min).element_product().to_bits()))
    });
    let boxes = BoxTree::new(order.iter().map(|(_, brush)| brush.bounds));
    let of_batch = |(batch, brushes): (usize, &[Brush])| {
        let (mut shredder, mut faces, mut ranks) = (Shredder::new(body), Vec::new(), Vec::new());
        for (own, brush) in ((batch * BATCH) as u32..).zip(brushes).filter(|own| fills(own.1)) {
            ranks.clear();
            ranks.extend(boxes.touching(brush.bounds.grown(REACH)));
            ranks.sort_unstable();
            let neighbours = ranks.iter().map(|&rank| order[rank]).filter(|other| other.0 != own);
            for facet in &brush.facets {
                shredder.shred(own, facet, neighbours.clone(), &mut faces);
            }
        }
        faces
    };
    let all: Vec<_> = body.brushes.par_chunks(BATCH).enumerate().map(of_batch).collect();
    let mut faces = Vec::with_capacity(all.iter().map(Vec::len).sum());
    all.into_iter().for_each(|mut own| faces.append(&mut own));
    faces
}

fn media(body: &Body, cover: &[Cover]) -> [Medium; 2] {
    Side::BOTH.map(|side| {
        let roles = cover
            .iter()
            .filter(|(_, sides)| sides[side])
            .map(|&(brush, _)| body.brushes[brush as usize].role);
        Medium::of(roles.map(|role| (role.layer, role.fill)))
    })
}

impl<'a> Shredder<'a> {
    fn new(body: &'a Body) -> Self {
        Self { body, pending: vec![], near: vec![], cover: vec![], crossing: vec![] }
    }

    /// Adds the faces that one side of a brush makes.
    fn shred(
        &mut self,
        own: u32,
        facet: &Facet,
        neighbours: impl Iterator<Item = (u32, &'a Brush)>,
        faces: &mut Vec<Boundary>,
    ) {
        let (body, inside) = (self.body, Side::BOTH.map(|side| side != facet.outside));
        let is_rock = |brush: u32| body.brushes[brush as usize].role.is_rock();
        // Where rock is flush with another brush, nothing matters but which has the better claim.
        let hides = |(other, sides): Cover| {
            is_rock(other)
                && if sides == inside {
                    other > own || !is_rock(own)
                } else {
                    sides == [true; 2] || is_rock(own)
                }
        };
        let bounds = facet.winding.bounds();
        self.near.clear();
        for (index, other) in
            neighbours.filter(|other| other.1.bounds.touches(&bounds.grown(REACH)))
        {
            let flush =
                other.facets.iter().find(|side| side.winding.plane() == facet.winding.plane());
            let sides = Side::BOTH.map(|side| flush.is_none_or(|flush| flush.outside != side));
            if hides((index, sides)) {
                if holds(body, other, &facet.winding, bounds) {
                    return;
                }
            } else if sides == inside && is_rock(own) {
                continue;
            }
            self.near.push((index, sides));
        }
        self.cover.clear();
        self.cover.push((own, inside));
        self.pending.push(Shred {
            winding: facet.winding.clone(),
            depth: 1,
            unmet: 0..self.near.len(),
        });
        while let Some(mut shred) = self.pending.pop() {
            if self.meet_all(&mut shred, hides) {
                faces.extend(judge(body, own, facet, shred.winding, &self.cover));
            }
        }
    }

    /// Cuts a shred down until no brush runs through it, and says whether it may still matter.
    fn meet_all(&mut self, shred: &mut Shred, hides: impl Fn(Cover) -> bool) -> bool {
        let (body, first) = (self.body, shred.unmet.end);
        let mut bounds = shred.winding.bounds().grown(REACH);
        let brush = |(index, _): Cover| &body.brushes[index as usize];
        self.cover.truncate(shred.depth);
        self.near.truncate(first);
        for at in shred.unmet.clone() {
            let other = self.near[at];
            if brush(other).bounds.touches(&bounds) {
                self.near.push(other);
            }
        }
        for at in first..self.near.len() {
            let other = self.near[at];
            (shred.depth, shred.unmet) = (self.cover.len(), at + 1..self.near.len());
            if brush(other).bounds.touches(&bounds) && self.carve(shred, brush(other)) {
                self.cover.push(other);
                if hides(other) || media(body, &self.cover) == [Medium::ROCK; 2] {
                    return false;
                }
                bounds = shred.winding.bounds().grown(REACH);
            }
        }
        true
    }

    /// If part of a shred is within a brush, cuts it down to that and leaves the other parts pending.
    fn carve(&mut self, shred: &mut Shred, brush: &'a Brush) -> bool {
        let planes = &self.body.planes;
        // Most brushes that come near miss or only touch, and one of their planes shows it.
        self.crossing.clear();
        for facet in &brush.facets {
            let reached = shred.winding.reaches(planes, facet.winding.plane());
            match [reached[facet.outside], reached[!facet.outside]] {
                [true, false] => return false,
                [true, true] => self.crossing.push(facet),
                _ => {}
            }
        }
        let (mut within, before) = (None, self.pending.len());
        for facet in &self.crossing {
            let rest = within.as_ref().unwrap_or(&shred.winding);
            match rest.divide(planes, facet.winding.plane()) {
                Division::Wholly(side) if side == facet.outside => {
                    self.pending.truncate(before);
                    return false;
                }
                Division::Cut(parts) => {
                    let [front, back] = *parts;
                    let (winding, rest) =
                        if facet.outside == Side::Front { (front, back) } else { (back, front) };
                    self.pending.push(Shred { winding, unmet: shred.unmet.clone(), ..*shred });
                    within = Some(rest);
                }
                _ => {}
            }
        }
        if let Some(within) = within {
            shred.winding = within;
        }
        true
    }
}

/// Whether all of a winding, which has these bounds, is within a brush or on its skin.
fn holds(body: &Body, brush: &Brush, winding: &Winding, bounds: Bounds<DVec3>) -> bool {
    let around = brush.bounds.grown(REACH);
    let escapes =
        |facet: &Facet| winding.reaches(&body.planes, facet.winding.plane())[facet.outside];
    around.contains(bounds.min) && around.contains(bounds.max) && !brush.facets.iter().any(escapes)
}

/// The face that a shred makes, unless it parts nothing or another brush has the better claim.
fn judge(
    body: &Body,
    own: u32,
    facet: &Facet,
    winding: Winding,
    cover: &[Cover],
) -> Option<Boundary> {
    let media = media(body, cover);
    let parts_structure = media[0].layer(Layer::Structure) != media[1].layer(Layer::Structure);
    let role = body.brushes[own as usize].role;
    // Of the brushes whose side this is and which make a difference, the strongest and latest.
    let claims =
        cover.iter().filter(|(_, sides)| sides[0] != sides[1]).filter_map(|&(brush, sides)| {
            let (other, inside) = (body.brushes[brush as usize].role, usize::from(!sides[0]));
            let [within, beyond] = [inside, 1 - inside].map(|at| media[at].layer(other.layer));
            // Kept faces that are back to back are both drawn, unless one shows both ways.
            let is_kept = other.keeps_faces
                && media[0] == media[1]
                && !media[0].fill().is_opaque()
                && (!sides[facet.outside] || other.is_mirrored && role.is_mirrored);
            let counts = within == other.fill && (beyond < other.fill || is_kept);
            counts.then_some((other.layer != Layer::Illusion, other.fill, other.layer, brush))
        });
    if claims.max()?.3 != own {
        return None;
    }
    let is_seen = |side: Side| {
        let fill = media[side].fill();
        let from_outside =
            side == facet.outside && (fill != role.fill || !fill.is_liquid() || role.keeps_faces);
        !fill.is_opaque()
            && (from_outside
                || side != facet.outside && role.is_mirrored && !media[!side].fill().is_opaque())
    };
    let beyond = media[facet.outside];
    let covered =
        (role.is_rock() && !beyond.seals() && beyond.fill().is_opaque()).then_some(facet.outside);
    let data = match facet.finish {
        Finish::Drawn(texinfo) => {
            Some(Skin { texinfo, seen_from: Side::BOTH.map(is_seen), covered })
        }
        _ => None,
    };
    Some(Face { winding, contents: media, is_detail: !parts_structure, data })
}
