//! Baked lightmaps, as the bytes of a level.

use drova_formats::quake::bsp::{Bsp, Face, LightGrid, LightmapPlace};
use drova_geom::{DVec3, Vec3};
use drova_light::{Lattice, Layer};
use rayon::prelude::*;

use super::geometry::{outline, standard_lattice};
use super::{Extensions, LightOptions, Setup};
use crate::Level;
use crate::records::face_plane;

/// The BSPX lumps that describe lightmaps, and so are wrong once there are new ones.
const OLD_LUMPS: [&str; 10] = [
    Bsp::COLOUR_LUMP,
    "LIGHTINGDIR",
    "LIGHTING_E5BGR9",
    "LMSHIFT",
    "LMOFFSET",
    "LMSTYLE",
    "LMSTYLE16",
    Bsp::DECOUPLED_LUMP,
    LightGrid::LUMP,
    "LIGHTGRIDS",
];

/// Levels. A style that gives a face less is not missed when there is no room for it.
const FAINT: u8 = 8;

/// A face that more styles reach than it has room for.
pub(super) struct Overflow {
    pub place: DVec3,
    pub face: usize,
    pub kept: Vec<u8>,
    pub dropped: Vec<u8>,
}

/// One style's lightmap.
struct Lightmap {
    style: u8,
    luxels: Vec<[u8; 3]>,
}

pub(super) fn lightmaps(
    level: &mut Level,
    faces: &[usize],
    baked: Vec<Vec<Layer>>,
    setup: &Setup,
    extensions: &Extensions,
    options: &LightOptions,
) -> Vec<Overflow> {
    let (channels, bsp) = (level.game().bytes_per_luxel, &mut level.bsp);
    let mut setups = vec![None; bsp.faces.len()];
    setup.faces.iter().for_each(|face| setups[face.face] = Some(face));
    bsp.faces.iter_mut().for_each(|face| (face.styles, face.lightmap) = ([u8::MAX; 4], None));
    let baked: Vec<_> =
        baked.into_par_iter().map(|layers| brightest_first(layers, setup.rounding)).collect();

    let (mut colours, mut overflows) = (Vec::new(), Vec::new());
    let mut places = vec![LightmapPlace::default(); bsp.faces.len()];
    for (&number, mut all) in faces.iter().zip(baked) {
        let (face, decoupled) = (&bsp.faces[number], extensions.lattice(bsp, &bsp.faces[number]));
        let Lattice { axes, size } = decoupled.unwrap_or_else(|| standard_lattice(bsp, face));
        let own = setups[number].expect("each surface is of a face that was set up");
        let room = Face::default().styles.len();
        // An empty lump would show the whole level at full brightness.
        if own.needs_lightmap || colours.is_empty() && all.is_empty() {
            let steady = all.extract_if(.., |map| map.style == 0).next();
            all.insert(
                0,
                steady.unwrap_or_else(|| Lightmap {
                    style: 0,
                    luxels: vec![[0; 3]; size[0] * size[1]],
                }),
            );
        }
        let dropped = all.split_off(all.len().min(room));
        let is_missed =
            |map: &&Lightmap| map.luxels.as_flattened().iter().any(|&level| level >= FAINT);
        let dropped: Vec<_> = dropped.iter().filter(is_missed).map(|map| map.style).collect();
        if !dropped.is_empty() {
            let place = outline(bsp, face, setup.models[own.model].offset).centre();
            overflows.push(Overflow {
                place,
                face: number,
                kept: all.iter().map(|map| map.style).collect(),
                dropped,
            });
        }
        all.sort_by_key(|map| map.style != 0);
        let mut append = |luxels: &mut dyn Iterator<Item = [u8; 3]>| {
            let start = colours.len();
            colours.extend(luxels);
            (colours.len() > start).then_some(start * channels)
        };
        let start = append(&mut all.iter().flat_map(|map| &map.luxels).copied());
        places[number] = LightmapPlace { axes, size, start };
        bsp.faces[number].lightmap = match decoupled {
            None => start,
            Some(_) if options.no_standard_lightmaps => None,
            Some(own) => append(&mut all.iter().flat_map(|map| as_standard(bsp, face, &own, map))),
        };
        bsp.faces[number].styles.iter_mut().zip(all).for_each(|(style, map)| *style = map.style);
    }

    bsp.bspx.retain(|lump| !OLD_LUMPS.iter().any(|name| lump.is_named(name)));
    if extensions.has_decoupled_lightmaps() {
        bsp.add_decoupled_lightmaps(&places);
    }
    store_colours(level, colours, options);
    overflows
}

fn store_colours(level: &mut Level, colours: Vec<[u8; 3]>, options: &LightOptions) {
    level.colours = None;
    if level.game().bytes_per_luxel == 3 {
        level.bsp.lighting = colours.into_flattened();
        return;
    }
    let is_embedded = options.embed_colour || options.no_standard_lightmaps;
    if is_embedded {
        level.bsp.add_bspx(Bsp::COLOUR_LUMP, colours.as_flattened().into());
    }
    let colours = if options.no_standard_lightmaps { Vec::new() } else { colours };
    // Some engines rescale each colour until its brightest part is the grey byte.
    level.bsp.lighting =
        colours.iter().map(|&[red, green, blue]| red.max(green).max(blue)).collect();
    let is_grey = colours.iter().all(|[red, green, blue]| red == green && red == blue);
    if !colours.is_empty() && (options.always_colour || !is_grey && !is_embedded) {
        level.colours = Some(colours.into_flattened());
    }
}

/// A face's lightmap on its standard luxels.
fn as_standard(bsp: &Bsp, face: &Face, own: &Lattice, map: &Lightmap) -> Vec<[u8; 3]> {
    let (plane, standard) = (face_plane(bsp, face), standard_lattice(bsp, face));
    let light: Vec<_> = map.luxels.iter().map(|luxel| Vec3::from(luxel.map(f32::from))).collect();
    let light = standard.resample((own, &light), plane.normal * plane.offset, plane.normal);
    light.iter().map(|luxel| luxel.to_array().map(|level| (level + 0.5) as u8)).collect()
}

/// Those that are not black.
fn brightest_first(layers: Vec<Layer>, rounding: f32) -> Vec<Lightmap> {
    let bytes = |luxel: &Vec3| luxel.to_array().map(|level| (level + rounding) as u8);
    let all = layers.iter().map(|layer| Lightmap {
        style: layer.style,
        luxels: layer.luxels.iter().map(bytes).collect(),
    });
    let total = |map: &Lightmap| {
        map.luxels.as_flattened().iter().map(|&level| u64::from(level)).sum::<u64>()
    };
    let mut all: Vec<_> = all.filter(|map| total(map) > 0).collect();
    all.sort_by_key(|map| (std::cmp::Reverse(total(map)), map.style));
    all
}
