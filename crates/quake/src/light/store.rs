//! Baked lightmaps, as the bytes of a level.

use drova_formats::quake::bsp::Face;
use drova_geom::{DVec3, Vec3};
use drova_light::Layer;
use rayon::prelude::*;

use super::geometry::outline;
use super::{LightOptions, Setup};
use crate::Level;
use crate::level::COLOUR_LUMP;

/// The BSPX lumps that describe lightmaps, and so are wrong once there are new ones.
const OLD_LUMPS: [&str; 10] = [
    COLOUR_LUMP,
    "LIGHTINGDIR",
    "LIGHTING_E5BGR9",
    "LMSHIFT",
    "LMOFFSET",
    "LMSTYLE",
    "LMSTYLE16",
    "DECOUPLED_LM",
    "LIGHTGRID_OCTREE",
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
    options: &LightOptions,
) -> Vec<Overflow> {
    let (channels, bsp) = (level.game().bytes_per_luxel, &mut level.bsp);
    let mut setups = vec![None; bsp.faces.len()];
    setup.faces.iter().for_each(|face| setups[face.face] = Some(face));
    bsp.faces.iter_mut().for_each(|face| (face.styles, face.lightmap) = ([u8::MAX; 4], None));
    let baked: Vec<_> =
        baked.into_par_iter().map(|layers| brightest_first(layers, setup.rounding)).collect();

    let (mut colours, mut overflows) = (Vec::new(), Vec::new());
    for (&number, mut all) in faces.iter().zip(baked) {
        let own = setups[number].expect("each surface is of a face that was set up");
        let room = Face::default().styles.len();
        // An empty lump would show the whole level at full brightness.
        if own.needs_lightmap || colours.is_empty() && all.is_empty() {
            let [(_, width), (_, height)] = bsp.lightmap_extent(&bsp.faces[number]);
            let steady = all.extract_if(.., |map| map.style == 0).next();
            all.insert(
                0,
                steady
                    .unwrap_or_else(|| Lightmap { style: 0, luxels: vec![[0; 3]; width * height] }),
            );
        }
        let dropped = all.split_off(all.len().min(room));
        let is_missed =
            |map: &&Lightmap| map.luxels.as_flattened().iter().any(|&level| level >= FAINT);
        let dropped: Vec<_> = dropped.iter().filter(is_missed).map(|map| map.style).collect();
        if !dropped.is_empty() {
            let place = outline(bsp, &bsp.faces[number], setup.models[own.model].offset).centre();
            overflows.push(Overflow {
                place,
                face: number,
                kept: all.iter().map(|map| map.style).collect(),
                dropped,
            });
        }
        all.sort_by_key(|map| map.style != 0);
        let face = &mut bsp.faces[number];
        face.lightmap = (!all.is_empty()).then_some(colours.len() * channels);
        for (style, map) in face.styles.iter_mut().zip(all) {
            *style = map.style;
            colours.extend(map.luxels);
        }
    }

    bsp.bspx.retain(|lump| !OLD_LUMPS.iter().any(|name| lump.is_named(name)));
    let is_grey = colours.iter().all(|[red, green, blue]| red == green && red == blue);
    level.colours = None;
    if channels == 3 {
        bsp.lighting = colours.into_flattened();
    } else {
        // Some engines rescale each colour until its brightest part is the grey byte.
        bsp.lighting = colours.iter().map(|&[red, green, blue]| red.max(green).max(blue)).collect();
        if options.embed_colour {
            bsp.add_bspx(COLOUR_LUMP, colours.as_flattened().into());
        }
        if options.always_colour || !is_grey && !options.embed_colour {
            level.colours = Some(colours.into_flattened());
        }
    }
    overflows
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
