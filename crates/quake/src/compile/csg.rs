//! The union of brushes: each side is cut by the brushes that reach it, and the parts that lie
//! between two different media are kept.

use drova_geom::{Bounds, DVec3, Side};
use drova_tree::solids::{Division, Face, Winding};
use rayon::prelude::*;
use smallvec::{SmallVec, smallvec};

use super::brush::{Body, Brush, Facet, Finish};
use super::medium::{Fill, Layer, Medium};

/// Boxes are grown by this, to cover the rounding of their corners.
const REACH: f64 = 1e-3;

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

/// Part of a side, and the brushes that fill the space in front of its plane and behind.
struct Shred {
    winding: Winding,
    bounds: Bounds<DVec3>,
    cover: SmallVec<[(u32, [bool; 2]); 4]>,
}

#[derive(Default)]
struct Scratch {
    shreds: Vec<Shred>,
    /// The neighbours that reach the side in hand.
    near: Vec<u32>,
    outside: Vec<Winding>,
}

pub(super) fn boundary(body: &Body) -> Vec<Boundary> {
    let neighbours = neighbours(&body.brushes);
    let of_brush = |scratch: &mut Scratch, (index, brush): (usize, &Brush)| {
        let mut faces = Vec::new();
        for facet in brush.facets.iter().filter(|_| brush.role.fill != Fill::Empty) {
            shred(body, index as u32, facet, &neighbours[index], scratch);
            let shreds = scratch.shreds.drain(..);
            faces.extend(shreds.filter_map(|shred| judge(body, index as u32, facet, shred)));
        }
        faces
    };
    let all: Vec<_> =
        body.brushes.par_iter().enumerate().map_init(Scratch::default, of_brush).collect();
    let mut faces = Vec::with_capacity(all.iter().map(Vec::len).sum());
    all.into_iter().for_each(|mut own| faces.append(&mut own));
    faces
}

/// For each brush, those that fill anything and whose boxes touch its own, the largest first.
fn neighbours(brushes: &[Brush]) -> Vec<Vec<u32>> {
    let mut order: Vec<_> =
        (0..).zip(brushes).map(|(index, brush)| (brush.bounds.grown(REACH), index)).collect();
    order.sort_by(|a, b| a.0.min.x.total_cmp(&b.0.min.x));
    let mut lists = vec![Vec::new(); brushes.len()];
    for (place, (bounds, index)) in order.iter().enumerate() {
        let later = order[place + 1..].iter().take_while(|(other, _)| other.min.x <= bounds.max.x);
        for &(_, other) in later.filter(|(other, _)| other.touches(bounds)) {
            lists[*index as usize].push(other);
            lists[other as usize].push(*index);
        }
    }
    for list in &mut lists {
        list.retain(|&other: &u32| brushes[other as usize].role.fill != Fill::Empty);
        list.sort_by_cached_key(|&other| {
            let Brush { bounds, role, .. } = &brushes[other as usize];
            std::cmp::Reverse((role.layer, (bounds.max - bounds.min).element_product().to_bits()))
        });
    }
    lists
}

fn media(body: &Body, cover: &[(u32, [bool; 2])]) -> [Medium; 2] {
    Side::BOTH.map(|side| {
        let roles = cover
            .iter()
            .filter(|(_, sides)| sides[side])
            .map(|&(brush, _)| body.brushes[brush as usize].role);
        Medium::of(roles.map(|role| (role.layer, role.fill)))
    })
}

/// Leaves the parts of a side that may matter in the scratch.
fn shred(body: &Body, own: u32, facet: &Facet, neighbours: &[u32], scratch: &mut Scratch) {
    let Scratch { shreds, near, outside } = scratch;
    let bounds = facet.winding.bounds().grown(REACH);
    let is_rock = |brush: u32| body.brushes[brush as usize].role.is_rock();
    near.clear();
    for &index in neighbours {
        let other = &body.brushes[index as usize];
        if other.bounds.touches(&bounds) {
            if is_rock(index) && is_deep_within(body, other, &facet.winding, bounds) {
                return;
            }
            near.push(index);
        }
    }
    let inside = Side::BOTH.map(|side| side != facet.outside);
    shreds.push(Shred { bounds, winding: facet.winding.clone(), cover: smallvec![(own, inside)] });
    for &index in &*near {
        let other = &body.brushes[index as usize];
        let flush = other.facets.iter().find(|side| side.winding.plane() == facet.winding.plane());
        let sides = Side::BOTH.map(|side| flush.is_none_or(|flush| flush.outside != side));
        // Where rock is flush with another brush, nothing matters but which has the better claim.
        let is_flush = sides == inside;
        let is_beaten = is_flush && is_rock(index) && (index > own || !is_rock(own));
        if is_flush && is_rock(own) && !is_beaten {
            continue;
        }
        // Backwards, so that new shreds and those that fill a gap are not met again.
        for at in (0..shreds.len()).rev() {
            outside.clear();
            let shred = &mut shreds[at];
            if !shred.bounds.touches(&other.bounds)
                || !carve(body, other, &mut shred.winding, outside)
            {
                continue;
            }
            for winding in outside.drain(..) {
                let (bounds, cover) =
                    (winding.bounds().grown(REACH), SmallVec::from_slice(&shreds[at].cover));
                shreds.push(Shred { winding, bounds, cover });
            }
            let shred = &mut shreds[at];
            shred.cover.push((index, sides));
            if is_beaten || media(body, &shred.cover) == [Medium::ROCK; 2] {
                shreds.swap_remove(at);
            } else {
                shred.bounds = shred.winding.bounds().grown(REACH);
            }
        }
        if shreds.is_empty() {
            return;
        }
    }
}

fn is_deep_within(body: &Body, brush: &Brush, winding: &Winding, bounds: Bounds<DVec3>) -> bool {
    let is_behind = |facet: &Facet| {
        let plane = facet.plane(&body.planes);
        winding.points().iter().all(|&point| plane.height(point) < -REACH)
    };
    brush.bounds.contains(bounds.min)
        && brush.bounds.contains(bounds.max)
        && brush.facets.iter().all(is_behind)
}

/// If part of a winding is within a brush, cuts it down to that and lists the other parts.
fn carve(body: &Body, brush: &Brush, winding: &mut Winding, outside: &mut Vec<Winding>) -> bool {
    // Most brushes that come near miss or only touch, and one of their planes shows it with no cutting.
    let misses =
        |facet: &Facet| winding.keeps_to(&body.planes, facet.winding.plane(), facet.outside);
    if brush.facets.iter().any(misses) {
        return false;
    }
    let mut within = None;
    for facet in &brush.facets {
        match within.as_ref().unwrap_or(winding).divide(&body.planes, facet.winding.plane()) {
            Division::Wholly(side) if side == facet.outside => return false,
            Division::Cut(mut parts) => {
                if facet.outside == Side::Back {
                    parts.swap(0, 1);
                }
                let [out, rest] = *parts;
                outside.push(out);
                within = Some(rest);
            }
            _ => {}
        }
    }
    if let Some(within) = within {
        *winding = within;
    }
    true
}

/// The face that a shred makes, unless it parts nothing or another brush has the better claim.
fn judge(
    body: &Body,
    own: u32,
    facet: &Facet,
    Shred { winding, cover, .. }: Shred,
) -> Option<Boundary> {
    let media = media(body, &cover);
    let parts_structure = media[0].layer(Layer::Structure) != media[1].layer(Layer::Structure);
    // Of the brushes whose side this is and which make a difference, the strongest and latest.
    let claims = cover.iter().filter(|(_, sides)| sides[0] != sides[1]).filter_map(
        |&(brush, [in_front, _])| {
            let (role, inside) = (body.brushes[brush as usize].role, usize::from(!in_front));
            let counts = media[inside].layer(role.layer) == role.fill
                && media[1 - inside].layer(role.layer) < role.fill;
            counts.then_some((role.layer != Layer::Illusion, role.fill, role.layer, brush))
        },
    );
    if claims.max()?.3 != own {
        return None;
    }
    let role = body.brushes[own as usize].role;
    let is_seen = |side: Side| {
        let fill = media[side].fill();
        let from_outside = side == facet.outside && (fill != role.fill || !fill.is_liquid());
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
    Some(Face { winding, media, is_detail: !parts_structure, data })
}
