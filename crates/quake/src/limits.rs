//! What each format can index, and what each original engine holds.

use drova_formats::quake::bsp::{Bsp, Format, MAX_TEXTURES};
use drova_report::{Diagnostic, Limit};
use rustc_hash::FxHashMap;

use crate::Error;

const SIGNED: usize = i16::MAX as usize;
const UNSIGNED: usize = u16::MAX as usize;
const WIDE: usize = i32::MAX as usize;

/// The most leaves of the world that either original engine holds.
pub(crate) const ENGINE_LEAVES: usize = 8192;

/// Checks that a level fits its format. If it `may_widen`, BSP29 becomes BSP2 instead of failing.
pub(crate) fn fit(
    bsp: &mut Bsp,
    may_widen: bool,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), Error> {
    let limit = Limit::new("textures", bsp.textures.len(), MAX_TEXTURES);
    if limit.is_broken() {
        // No wider format would help.
        let format = if bsp.format == Format::Bsp29 { Format::Bsp2 } else { bsp.format };
        return Err(Error::Limit { limit, format });
    }
    if let Some(limit) = of(bsp, bsp.format).into_iter().find(Limit::is_broken) {
        if !may_widen || bsp.format != Format::Bsp29 {
            return Err(Error::Limit { limit, format: bsp.format });
        }
        warnings.push(Diagnostic::warning(
            "bsp2",
            format!("it has {limit} for BSP29, so it becomes BSP2, which needs a modern engine"),
        ));
        bsp.format = Format::Bsp2;
    }
    for texture in bsp.textures.iter().filter(|own| !own.name().is_empty() && !own.is_whole()) {
        let name = texture.name().escape_ascii();
        let message = format!(
            "the original engine cannot load `{name}`, as its sides are not multiples of 16"
        );
        warnings.push(Diagnostic::warning("engine-limit", message));
    }
    if bsp.format == Format::Bsp30 {
        let broken = of_engine(bsp).into_iter().filter(Limit::is_broken);
        let describe = |limit| format!("it has {limit} in Half-Life's own engine");
        warnings.extend(broken.map(|limit| Diagnostic::warning("engine-limit", describe(limit))));
    }
    Ok(())
}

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

/// The side of a page of lightmaps, in luxels.
const PAGE: usize = 128;

/// What the game's original engine holds, where that is less than its format does.
pub(crate) fn of_engine(bsp: &Bsp) -> Vec<Limit> {
    let is_half_life = bsp.format == Format::Bsp30;
    let mut limits = vec![
        Limit::new("leaves of the world", bsp.models[0].leaves, ENGINE_LEAVES),
        Limit::new("models", bsp.models.len(), if is_half_life { 512 } else { 256 }),
        Limit::new("pages of lightmaps", lightmap_pages(bsp), 64),
    ];
    if is_half_life {
        let origins = bsp.entities.iter().filter_map(|entity| entity.numbers::<3>("origin"));
        let reach = origins.flatten().fold(0.0, |most: f64, at| most.max(at.abs()));
        limits.push(Limit::new("faces of the world", bsp.models[0].faces.len(), SIGNED + 1));
        limits.push(Limit::new("units to an entity", reach.ceil() as usize, 4096));
    } else {
        limits.push(Limit::new("faces", bsp.faces.len(), SIGNED));
        limits.push(Limit::new("marksurfaces", bsp.marksurfaces.len(), SIGNED));
        limits.push(Limit::new("clipnodes", bsp.clipnodes.len(), SIGNED));
    }
    limits
}

/// Engines put each lightmap on the first page that has room, as low on its skyline as it goes.
fn lightmap_pages(bsp: &Bsp) -> usize {
    // With each skyline, for each width, a height that is known not to fit.
    let mut pages: Vec<([u8; PAGE], [u8; PAGE])> = Vec::new();
    // Pages only fill, so each size goes on from where it last found room.
    let mut first_pages = FxHashMap::<_, usize>::default();
    for face in bsp.faces.iter().filter(|face| bsp.texinfo[face.texinfo].flags & 1 == 0) {
        let [width, height] = bsp.lightmap_extent(face).map(|(_, size)| size.min(PAGE - 1));
        let fits = |(skyline, too_tall): &mut ([u8; PAGE], [u8; PAGE])| {
            if height >= too_tall[width].into() {
                return false;
            }
            let floors =
                skyline[..PAGE - 1].windows(width).map(|run| run.iter().fold(0, |a, &b| b.max(a)));
            let (floor, at) = floors.zip(0..).min().unwrap_or_default();
            let is_room = usize::from(floor) + height <= PAGE;
            if is_room {
                skyline[at..][..width].fill(floor + height as u8);
            } else {
                too_tall[width] = height as u8;
            }
            is_room
        };
        let first = first_pages.entry([width, height]).or_default();
        *first += pages[*first..].iter_mut().map(fits).take_while(|is_room| !is_room).count();
        if *first == pages.len() {
            pages.push(([0; PAGE], [u8::MAX; PAGE]));
            pages.last_mut().map(fits);
        }
    }
    pages.len()
}
