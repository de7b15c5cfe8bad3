//! Textures, and how they lie on faces.

use std::collections::BTreeMap;

use drova_formats::quake::Miptex;
use drova_formats::quake::bsp::{Format, Texinfo};
use drova_formats::quake::map::{self, Projection};
use drova_geom::DVec3;
use drova_report::Diagnostic;
use rustc_hash::FxHashMap;

use super::lighting::Keys;
use super::names::{self, as_frame, cut};
use super::wads::Wad;
use super::{Embed, Options, StandIn};

/// The flag for a surface with no lightmap, which need not be subdivided.
pub(super) const SPECIAL: u32 = 1;

/// More texels than this to the unit would subdivide a wall without end.
const MAX_DENSITY: f64 = 256.0;

/// The bits of its axes, its texture, its lighting keys, and whether it is special.
type TexinfoKey = ([[u32; 4]; 2], usize, usize, bool);

/// The textures and projections that a map's sides name.
#[derive(Default)]
pub(super) struct Paints {
    /// In lower case.
    pub names: Vec<Vec<u8>>,
    pub texinfo: Vec<Texinfo>,
    /// For each texinfo, its place in `keys`. Faces that are lit differently are thus never merged.
    lit_by: Vec<usize>,
    keys: Vec<Keys>,
    known_names: FxHashMap<Vec<u8>, usize>,
    known_texinfo: FxHashMap<TexinfoKey, u32>,
}

impl Paints {
    pub fn add_keys(&mut self, keys: Keys) -> usize {
        self.keys.iter().position(|known| *known == keys).unwrap_or_else(|| {
            self.keys.push(keys);
            self.keys.len() - 1
        })
    }

    pub fn keys(&self, texinfo: u32) -> &Keys {
        &self.keys[self.lit_by[texinfo as usize]]
    }

    pub fn add(&mut self, name: &[u8], axes: [[f32; 4]; 2], is_special: bool, keys: usize) -> u32 {
        let texture = self.known_names.get(name).copied().unwrap_or_else(|| {
            self.known_names.insert(name.into(), self.names.len());
            self.names.push(name.into());
            self.names.len() - 1
        });
        *self
            .known_texinfo
            .entry((axes.map(|axis| axis.map(f32::to_bits)), texture, keys, is_special))
            .or_insert_with(|| {
                self.lit_by.push(keys);
                self.texinfo.push(Texinfo {
                    axes,
                    texture,
                    flags: if is_special { SPECIAL } else { 0 },
                });
                self.texinfo.len() as u32 - 1
            })
    }

    /// The texture of each name, and after them the other frames of any that are animated; and
    /// those that the level names but does not hold.
    pub fn textures(
        &self,
        wads: &[Wad],
        format: Format,
        options: &Options,
        found: &mut Vec<Diagnostic>,
    ) -> [Vec<Miptex>; 2] {
        let is_half_life = format == Format::Bsp30;
        let suited = wads.iter().rev().filter(|wad| wad.file.is_half_life() == is_half_life);
        let offered = suited.flat_map(|wad| {
            let embed = wad.is_embedded(options);
            wad.file.textures().map(move |(name, load)| (name.to_ascii_lowercase(), (load, embed)))
        });
        let offered: BTreeMap<_, _> = offered.collect();
        // Each name in the level, and in a WAD. A WAD has room for one more byte than a level.
        let in_wad = |name| {
            let mut spellings = [1, 0].map(|more| cut(name, Miptex::MAX_NAME + more)).into_iter();
            spellings.find(|own| offered.contains_key(*own)).unwrap_or(name)
        };
        let stored = names::stored(&self.names, found);
        let used: Vec<_> =
            stored.into_iter().zip(self.names.iter().map(|own| in_wad(own))).collect();
        let mut frames = BTreeMap::new();
        for frame in offered.keys().filter(|name| names::is_frame(name)) {
            let kin = used
                .iter()
                .filter(|(_, own)| own.first() == frame.first() && own.get(2..) == frame.get(2..));
            frames.extend(kin.map(|(stored, _)| (as_frame(stored, frame), &frame[..])));
        }
        used.iter().for_each(|(stored, _)| _ = frames.remove(stored));
        let (mut missing, mut left_out) = (Vec::new(), Vec::new());
        let textures = used.into_iter().chain(frames).map(|(stored, name)| {
            match offered.get(name) {
                // Under another name, the engine would not find it in its WAD.
                Some((load, _)) if stored != name && !options.no_pixels => load().renamed(&stored),
                Some((load, _)) if stored != name => load().renamed(&stored).without_pixels(),
                Some((load, true)) => load(),
                Some((load, _)) => {
                    left_out.push(load());
                    load().without_pixels()
                }
                None => {
                    missing.push(String::from_utf8_lossy(name));
                    let stand_in = Miptex::chequer(
                        &stored,
                        if name.starts_with(b"sky") { [256, 128] } else { [64, 64] },
                    );
                    if is_half_life || options.no_pixels {
                        stand_in.without_pixels()
                    } else {
                        stand_in
                    }
                }
            }
        });
        let textures = textures.collect();
        let are_needed = match options.stand_in {
            Some(tool) => tool == StandIn::Hlcsg && !wads.is_empty(),
            None => is_half_life && options.embed_textures == Embed::All,
        };
        if !missing.is_empty() {
            let outcome = if are_needed { "" } else { ", so only their names are kept" };
            let message = format!(
                "no texture WAD holds these{outcome}; try --wad-path: {}",
                missing.join(" ")
            );
            let fault = Diagnostic::error("missing-texture", message);
            found.push(if are_needed { fault } else { fault.into_warning() });
        }
        [textures, left_out]
    }
}

/// The two texture axes of a side, for a model whose origin is at `origin`. `Err` holds plain ones,
/// for a projection that makes no sense.
pub(super) fn axes(
    side: &map::Side<'_>,
    normal: DVec3,
    origin: DVec3,
) -> Result<[[f32; 4]; 2], [[f32; 4]; 2]> {
    let pack = |directions: [DVec3; 2], shift: [f64; 2]| {
        [0, 1].map(|at| {
            (directions[at].extend(shift[at] + directions[at].dot(origin)).as_vec4() + 0.0)
                .to_array()
        })
    };
    let (directions, shift) = directions(side, normal);
    let is_sound = directions[0].cross(directions[1]).length() > 1e-12
        && directions.iter().all(|direction| direction.length() <= MAX_DENSITY)
        && shift.iter().all(|shift| shift.abs() < 1e7);
    if is_sound {
        Ok(pack(directions, shift))
    } else {
        Err(pack(standard_directions(normal, 0.0), [0.0; 2]))
    }
}

/// How many texels across and down a unit along each axis makes, and the texel at the origin.
pub(super) fn directions(side: &map::Side<'_>, normal: DVec3) -> ([DVec3; 2], [f64; 2]) {
    let scaled = |axes: [DVec3; 2], scale: [f64; 2]| {
        [0, 1].map(|at| axes[at] / if scale[at] == 0.0 { 1.0 } else { scale[at] })
    };
    match side.projection {
        Projection::Standard { shift, rotation, scale } => {
            (scaled(standard_directions(normal, rotation), scale), shift)
        }
        Projection::Valve { axes, shift, scale } => (scaled(axes.map(DVec3::from), scale), shift),
        Projection::Points(ends) => {
            let first = DVec3::from(side.points[0]);
            let [across, up] = ends.map(|end| (DVec3::from(side.points[end]) - first) / 128.0);
            let facing = across.cross(up);
            let axes = [up, across].map(|edge| edge.cross(facing) / facing.length_squared());
            (axes, axes.map(|axis| -axis.dot(first)))
        }
    }
}

/// Exact at right angles, and the same on every system.
pub(super) fn sin_cos(degrees: f64) -> (f64, f64) {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    if degrees % 90.0 == 0.0 { (sin.round(), cos.round()) } else { (sin, cos) }
}

/// Projected along the axis that the side faces most. Near a tie, floors win, and then walls that
/// face along X, as in the editors.
fn standard_directions(normal: DVec3, rotation: f64) -> [DVec3; 2] {
    let facing = normal.abs();
    let choices = [(2, DVec3::X, DVec3::Y), (0, DVec3::Y, DVec3::Z), (1, DVec3::X, DVec3::Z)];
    let (_, s, t) = choices
        .into_iter()
        .find(|&(axis, ..)| facing[axis] > facing.max_element() - 1e-7)
        .unwrap_or(choices[0]);
    let (sin, cos) = sin_cos(rotation);
    [s * cos + t * sin, s * sin - t * cos]
}
