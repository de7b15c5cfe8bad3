//! What each format can index.

use drova_formats::quake::bsp::{Bsp, Format};
use drova_report::Limit;

const SIGNED: usize = i16::MAX as usize;
const UNSIGNED: usize = u16::MAX as usize;
const WIDE: usize = i32::MAX as usize;

pub(crate) fn of(bsp: &Bsp, format: Format) -> Vec<Limit> {
    let reach = bsp.vertices.as_flattened().iter().map(|at| at.abs());
    // The most in BSP29, and in BSP30.
    let table = [
        ("planes", bsp.planes.len(), [SIGNED, SIGNED + 1]),
        ("vertices", bsp.vertices.len(), [UNSIGNED; 2]),
        ("faces", bsp.faces.len(), [UNSIGNED; 2]),
        ("marksurfaces", bsp.marksurfaces.len(), [UNSIGNED; 2]),
        ("texinfo", bsp.texinfo.len(), [SIGNED; 2]),
        ("nodes", bsp.nodes.len(), [SIGNED; 2]),
        ("leaves", bsp.leaves.len(), [SIGNED; 2]),
        // Quake's ports read these without their sign, and keep the top sixteen for contents.
        ("clipnodes", bsp.clipnodes.len(), [UNSIGNED - 15, SIGNED]),
        ("units from the origin", reach.fold(0.0, f32::max).ceil() as usize, [SIGNED; 2]),
    ];
    let max = |[quake, half_life]: [usize; 2]| match format {
        Format::Bsp29 => quake,
        Format::Bsp30 => half_life,
        _ => WIDE,
    };
    table.map(|(name, used, maxima)| Limit::new(name, used, max(maxima))).into()
}
