//! A surface may run on under a door or a wall. Each island of it, which is the exposed parts that
//! touch, is lit as a surface of its own, so that no sample or patch mixes the light of two rooms.

use std::collections::BTreeSet;

use drova_geom::{Bounds, DVec2, DVec3, Plane, Vec3, edges};
use rayon::prelude::*;

use crate::grid::Grid;
use crate::layers::Layers;
use crate::outline::{edge_planes, overlap};
use crate::{Lattice, Layer, Surface};

/// Levels. Light that is dimmer than this hardly shows.
const DIM: f32 = 8.0;

/// The whole lightmap of a surface, and how many islands it was cut into.
pub(crate) struct Whole {
    lattice: Lattice,
    islands: usize,
}

/// Replaces each surface with its islands.
pub(crate) fn split(surfaces: &mut Vec<Surface>) -> Vec<Whole> {
    let all: Vec<_> = surfaces.par_iter().map(islands_of).collect();
    let mut wholes = Vec::new();
    for (surface, islands) in std::mem::take(surfaces).into_iter().zip(all) {
        wholes.push(Whole { lattice: surface.lattice, islands: islands.len().max(1) });
        if islands.is_empty() { surfaces.push(surface) } else { surfaces.extend(islands) }
    }
    wholes
}

/// There are none if it is all one, or if it may yet move out from under what parts it.
fn islands_of(surface: &Surface) -> Vec<Surface> {
    if surface.exposed.len() < 2 || surface.buried_at.is_some() {
        return Vec::new();
    }
    let (mut rest, mut islands) = (surface.exposed.clone(), Vec::new());
    while let Some(first) = rest.pop() {
        let (mut island, mut next) = (vec![first], 0);
        while let Some(part) = island.get(next) {
            let touches = |other: &mut Vec<DVec3>| {
                edges(part).any(|a| edges(other).any(|b| overlap(a, b).is_some()))
            };
            let touching: Vec<_> = rest.extract_if(.., touches).collect();
            island.extend(touching);
            next += 1;
        }
        islands.push(island);
    }
    let surface = |exposed: Vec<Vec<DVec3>>| Surface {
        lattice: cropped(&surface.lattice, &exposed),
        exposed,
        ..surface.clone()
    };
    if islands.len() > 1 { islands.into_iter().map(surface).collect() } else { Vec::new() }
}

/// Only the luxels that show on some parts.
fn cropped(whole: &Lattice, parts: &[Vec<DVec3>]) -> Lattice {
    let span = Bounds::around(parts.iter().flatten().map(|&corner| whole.coordinates(corner)));
    let last = DVec2::from(whole.size.map(|luxels| (luxels - 1) as f64));
    let [first, last] = [span.min.floor(), span.max.ceil()].map(|it| it.max(DVec2::ZERO).min(last));
    Lattice {
        axes: [0, 1].map(|axis| whole.axes[axis].with_w(whole.axes[axis].w - first[axis])),
        size: (last - first).to_array().map(|steps| steps as usize + 1),
    }
}

/// The lightmaps of the whole surfaces, from those of their islands.
pub(crate) fn join(
    wholes: &[Whole],
    mut islands: &[Surface],
    lightmaps: Vec<Layers>,
) -> Vec<Vec<Layer>> {
    let mut lightmaps = lightmaps.into_iter();
    let join = |whole: &Whole| {
        let own = islands.split_off(..whole.islands).expect("the islands that it was cut into");
        let mut lightmaps: Vec<_> = lightmaps.by_ref().take(own.len()).collect();
        if own.len() == 1 {
            lightmaps.remove(0).all
        } else {
            blended(&whole.lattice, own, &lightmaps).all
        }
    };
    wholes.iter().map(join).collect()
}

/// Under a door, a luxel may show on both sides. It then leans to the darker, as light in a dark room
/// is noticed and a little shade at the foot of a door is not.
fn blended(whole: &Lattice, islands: &[Surface], lightmaps: &[Layers]) -> Layers {
    let [first, across, down] = Surface { lattice: *whole, ..islands[0].clone() }.frame();
    let luxel_size = across.length().max(down.length());
    let edges = |part: &Vec<DVec3>| Vec::from_iter(edge_planes(part));
    let parts: Vec<Vec<_>> =
        islands.iter().map(|it| it.exposed.iter().map(edges).collect()).collect();
    let styles = BTreeSet::from_iter(lightmaps.iter().flat_map(Layers::styles));
    let (mut joined, mut shares) = (Layers::new(whole.len()), Vec::new());
    for (luxel, at) in Grid::luxels(whole).points().enumerate() {
        let point = first + across * f64::from(at.x) + down * f64::from(at.y);
        let outside =
            |edges: &Vec<Plane<DVec3>>| edges.iter().map(|it| it.height(point)).fold(0.0, f64::max);
        let distance =
            |parts: &Vec<_>| parts.iter().map(outside).fold(f64::MAX, f64::min) / luxel_size;
        shares.clear();
        shares.extend(parts.iter().map(|parts| distance(parts) as f32));
        // One that shows nowhere is the nearest island's.
        let reach = shares.iter().fold(f32::MAX, |least, it| least.min(*it)).max(0.99) + 0.01;
        shares.iter_mut().for_each(|share| *share = (reach - *share).max(0.0));
        for &style in &styles {
            let (mut sum, mut total) = (Vec3::ZERO, f32::MIN_POSITIVE);
            for (island, &share) in shares.iter().enumerate().filter(|(_, share)| **share > 0.0) {
                let own = &islands[island].lattice;
                let light = lightmaps[island].get(style).map_or(Vec3::ZERO, |luxels| {
                    Grid::luxels(own).interpolate(luxels, own.coordinates(point).round().as_vec2())
                });
                let weight = share * share * share / (light.max_element() + DIM);
                (sum, total) = (sum + light * weight, total + weight);
            }
            joined.entry(style)[luxel] = sum / total;
        }
    }
    joined
}
