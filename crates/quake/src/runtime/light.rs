//! The light that falls at a point, for what moves.

use drova_formats::quake::bsp::{GridFrame, LightGrid};
use drova_geom::{DVec2, DVec3, IVec3, Vec3};
use smallvec::{SmallVec, smallvec};

use super::lightmap::{Lightmap, NORMAL};
use crate::Level;
use crate::hull::MAX_CROSSINGS;
use crate::records::plane;
use crate::tolerance::CRACK;

/// Units. A floor that is further down gives no light, as in Quake's ports.
const MAX_DROP: f64 = 8192.0;

impl Level {
    /// The red, green and blue light at a point, where 1 leaves a colour as it is. `brightness`
    /// gives that of each style, where 1 is normal.
    ///
    /// It comes from the light grid or, where there is none, from the lightmap of the world's floor
    /// below, as in Quake. A level with no lightmaps has 1 everywhere.
    pub fn light_at(&self, point: DVec3, brightness: impl Fn(u8) -> f32) -> [f32; 3] {
        if !self.is_lit() {
            return [1.0; 3];
        }
        let in_grid = self.grid.as_ref().and_then(|grid| in_grid(grid, point, &brightness));
        let on_floor =
            || self.floor_below(point).map(|(map, at)| in_lightmap(&map, at, &brightness));
        (in_grid.or_else(on_floor).unwrap_or_default() / f32::from(NORMAL)).into()
    }

    /// The lightmap of the first lit face that is straight below a point, and where that is met.
    fn floor_below(&self, point: DVec3) -> Option<(Lightmap<'_>, DVec3)> {
        let world = self.world();
        // Each subtree still to come, with the faces on the way into it and the heights within it.
        let mut pending: SmallVec<[_; MAX_CROSSINGS]> =
            smallvec![(world.head, 0..0, point.z, point.z - MAX_DROP)];
        while let Some((mut child, faces, top, mut bottom)) = pending.pop() {
            let entry = point.with_z(top);
            let mut under = faces.filter(|&face| self.is_floor_at(face, entry));
            if let Some(lightmap) = under.find_map(|face| self.lightmap(face)) {
                return Some((lightmap, entry));
            }
            while let Some(node) = world.node(child) {
                let plane = plane(&self.bsp, node.plane);
                let [start, end] = [top, bottom].map(|z| plane.height(point.with_z(z)));
                let [near, far] =
                    [start, end].map(|height| node.children[usize::from(height < 0.0)]);
                if (start < 0.0) != (end < 0.0) {
                    let crossing = top + (bottom - top) * start / (start - end);
                    pending.push((far, node.faces.clone(), crossing, bottom));
                    bottom = crossing;
                }
                child = near;
            }
            if world.contents(child).is_opaque() && top - bottom > CRACK {
                break;
            }
        }
        None
    }

    /// Whether a face looks up, and holds a point of its plane.
    fn is_floor_at(&self, number: usize, point: DVec3) -> bool {
        self.face(number).is_some_and(|face| {
            let (normal, next) =
                (face.plane().normal, face.corners().skip(1).chain(face.corners()));
            let is_inside = |(from, to): (DVec3, DVec3)| {
                (to - from).cross(point - from).dot(normal) >= -CRACK * from.distance(to)
            };
            normal.z > 0.0 && face.corners().zip(next).all(is_inside)
        })
    }
}

/// From those of the eight points round it that are in no wall, if any is.
fn in_grid(grid: &LightGrid, point: DVec3, brightness: impl Fn(u8) -> f32) -> Option<Vec3> {
    let GridFrame { origin, spacing, .. } = grid.frame;
    let place = (point - origin) / spacing;
    let (first, within) = (place.floor().as_ivec3(), place.fract_gl().as_vec3());
    let (mut sum, mut total) = (Vec3::ZERO, 0.0);
    for corner in (0..8).map(|bits| IVec3::new(bits, bits >> 1, bits >> 2) & 1) {
        let Some(samples) = grid.samples(first.saturating_add(corner)) else { continue };
        let weight = (1.0 - (within - corner.as_vec3()).abs()).element_product();
        for &[style, colour @ ..] in samples {
            sum += Vec3::from(colour.map(f32::from)) * (brightness(style) * weight);
        }
        total += weight;
    }
    (total > 0.0).then(|| sum / total)
}

fn in_lightmap(map: &Lightmap<'_>, point: DVec3, brightness: impl Fn(u8) -> f32) -> Vec3 {
    let last = DVec2::from(map.size.map(|luxels| (luxels - 1) as f64));
    let place = DVec2::from(map.axes.map(|axis| axis.dot(point.extend(1.0))));
    let (place, weights) = (place.max(DVec2::ZERO).min(last), map.weights(brightness));
    let luxel = |x: f64, y: f64| {
        Vec3::from(map.luxel(y as usize * map.size[0] + x as usize, weights).map(f32::from))
    };
    let (low, high, within) = (place.floor(), place.ceil(), place.fract().as_vec2());
    let row = |y| luxel(low.x, y).lerp(luxel(high.x, y), within.x);
    row(low.y).lerp(row(high.y), within.y)
}
