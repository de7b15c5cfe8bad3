//! What each format can index, and what each original engine holds.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use drova_formats::quake::bsp::{Bsp, Face, Format, MAX_TEXTURES};
use drova_geom::Bounds;
use drova_report::{Code, Diagnostic, Limit};
use rustc_hash::FxHashMap;

use crate::game::matches_any;
use crate::{Error, Game};

const SIGNED: usize = i16::MAX as usize;
const UNSIGNED: usize = u16::MAX as usize;

/// The side of a page of lightmaps, in luxels.
const PAGE: usize = 128;

/// How many textures a warning about those pages names.
const PAGE_USERS: usize = 3;

/// The most leaves of the world that either original engine holds.
pub(crate) const ENGINE_LEAVES: usize = 8192;

/// Checks that a level fits its format. If it `may_widen`, it takes a wider one instead of failing.
pub(crate) fn fit(
    bsp: &mut Bsp,
    may_widen: bool,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), Error> {
    let (game, format, wider) = (Game::of(bsp.format), bsp.format, Game::wider_than(bsp.format));
    let limit = Limit::new("textures", bsp.textures.len(), MAX_TEXTURES);
    if limit.is_broken() {
        // No wider format would help.
        return Err(Error::Limit { limit, format: wider.unwrap_or(format) });
    }
    if let Some(limit) = of(bsp, format).into_iter().find(Limit::is_broken) {
        let wider = wider.filter(|_| may_widen).ok_or(Error::Limit { limit, format })?;
        let message = format!(
            "it has {limit} for {format}, so it becomes {wider}, which needs a modern engine"
        );
        warnings.push(Diagnostic::warning(Code::Bsp2, message));
        bsp.format = wider;
    }
    for texture in bsp.textures.iter().filter(|mip| !mip.name().is_empty() && !mip.is_whole()) {
        let name = texture.name().escape_ascii();
        let message = format!(
            "the original engine cannot load `{name}`, as its sides are not multiples of 16"
        );
        warnings.push(Diagnostic::warning(Code::EngineLimit, message));
    }
    let lit = bsp.faces.iter().filter(|face| !bsp.texinfo[face.texinfo].is_special());
    let widest = lit.map(|face| extent(bsp, face)).max().unwrap_or(0);
    let models = game.limits.port_models.map(|most| Limit::new("models", bsp.models.len(), most));
    let fatal = models.into_iter().chain([Limit::new(
        "texels across a lit face",
        widest,
        game.limits.extent,
    )]);
    let describe = |limit| format!("it has {limit} even in modern engines");
    warnings.extend(
        fatal
            .filter(Limit::is_broken)
            .map(|limit| Diagnostic::warning(Code::EngineLimit, describe(limit))),
    );
    warnings.extend(engine_warnings(bsp));
    Ok(())
}

/// One for each limit that it breaks of an original engine that players still use.
pub(crate) fn engine_warnings(bsp: &Bsp) -> Vec<Diagnostic> {
    let game = Game::of(bsp.format);
    let warning = |limit: Limit| {
        let message = format!("it has {limit} in {}'s own engine", game.name);
        let mut warning = Diagnostic::warning(Code::EngineLimit, message);
        if limit.name == "pages of lightmaps" {
            warning.notes = page_users(bsp);
        }
        warning
    };
    let limits = if game.limits.engine_is_current { of_engine(bsp) } else { Vec::new() };
    limits.into_iter().filter(Limit::is_broken).map(warning).collect()
}

/// The textures whose faces have most luxels, each with the place of its largest lightmap.
fn page_users(bsp: &Bsp) -> Vec<String> {
    let (mut by_texture, mut total) = (BTreeMap::new(), 0);
    for face in bsp.faces.iter().filter(|face| is_on_a_page(bsp, face)) {
        let luxels: usize = bsp.lightmap_extent(face).map(|(_, side)| side).iter().product();
        let (sum, most, largest) = by_texture.entry(bsp.texture_name(face)).or_insert((0, 0, face));
        (*sum, total) = (*sum + luxels, total + luxels);
        if luxels > *most {
            (*most, *largest) = (luxels, face);
        }
    }
    let mut users = Vec::from_iter(by_texture);
    users.sort_by_key(|&(_, (sum, ..))| Reverse(sum));
    let note = |(name, (sum, _, face)): (&[u8], (usize, usize, &Face))| {
        let ([x, y, z], name) =
            (Bounds::around(bsp.corners(face)).centre().round().into(), name.escape_ascii());
        format!(
            "`{name}` takes {}% of AllocBlock, as at {x}, {y}, {z}; a larger scale takes less",
            100 * sum / total
        )
    };
    users.into_iter().take(PAGE_USERS).map(note).collect()
}

pub(crate) fn of(bsp: &Bsp, format: Format) -> Vec<Limit> {
    let game = &Game::of(format).limits;
    let table = [
        ("planes", game.planes),
        ("vertices", UNSIGNED),
        ("faces", UNSIGNED),
        ("marksurfaces", UNSIGNED),
        ("texinfo", SIGNED),
        ("nodes", SIGNED),
        ("leaves", SIGNED),
        ("clipnodes", game.clipnodes),
        ("units from the origin", SIGNED),
    ];
    let widened = |max| if format.is_wide() { i32::MAX as usize } else { max };
    table.map(|(name, max)| Limit::new(name, used(bsp, name), widened(max))).into()
}

/// What the game's original engine holds, where that is less than its format does.
pub(crate) fn of_engine(bsp: &Bsp) -> Vec<Limit> {
    let table =
        [("leaves of the world", ENGINE_LEAVES)].iter().chain(Game::of(bsp.format).limits.engine);
    table.map(|&(name, max)| Limit::new(name, used(bsp, name), max)).collect()
}

fn used(bsp: &Bsp, name: &str) -> usize {
    let reach =
        |all: &mut dyn Iterator<Item = f64>| all.map(f64::abs).fold(0.0, f64::max).ceil() as _;
    match name {
        "planes" => bsp.planes.len(),
        "vertices" => bsp.vertices.len(),
        "faces" => bsp.faces.len(),
        "marksurfaces" => bsp.marksurfaces.len(),
        "texinfo" => bsp.texinfo.len(),
        "nodes" => bsp.nodes.len(),
        "leaves" => bsp.leaves.len(),
        "clipnodes" => bsp.clipnodes.len(),
        "models" => bsp.models.len(),
        "leaves of the world" => bsp.models[0].leaves,
        "faces of the world" => bsp.models[0].faces.len(),
        "pages of lightmaps" => lightmap_pages(bsp),
        "units from the origin" => reach(&mut bsp.vertices.iter().flatten().map(|&at| at.into())),
        "units to an entity" => {
            reach(&mut bsp.entities.iter().filter_map(|each| each.numbers::<3>("origin")).flatten())
        }
        _ => unreachable!("each limit in a table is counted here"),
    }
}

/// How many texels a face's lightmap spans, the longer way.
pub(crate) fn extent(bsp: &Bsp, face: &Face) -> usize {
    let [across, down] = bsp.lightmap_extent(face).map(|(_, luxels)| 16 * (luxels - 1));
    across.max(down)
}

/// Whether the original engine finds room on a page for a face's lightmap.
pub(crate) fn is_on_a_page(bsp: &Bsp, face: &Face) -> bool {
    let rules = &Game::of(bsp.format).textures;
    let name = bsp.texture_name(face);
    let is_flagged = bsp.texinfo[face.texinfo].is_special();
    !(is_flagged && (rules.heeds_special_flag || name.is_empty())
        || matches_any(name, rules.never_lit))
}

/// Engines put each lightmap on the first page that has room, as low on its skyline as it goes.
fn lightmap_pages(bsp: &Bsp) -> usize {
    // With each skyline, for each width, a height that is known not to fit.
    let mut pages: Vec<([u8; PAGE], [u8; PAGE])> = Vec::new();
    // Pages only fill, so each size goes on from where it last found room.
    let mut first_pages = FxHashMap::<_, usize>::default();
    for face in bsp.faces.iter().filter(|face| is_on_a_page(bsp, face)) {
        let [width, height] = bsp.lightmap_extent(face).map(|(_, size)| size.min(PAGE - 1));
        let fits = |(skyline, too_tall): &mut ([u8; PAGE], [u8; PAGE])| {
            if height >= too_tall[width].into() {
                return false;
            }
            // The highest point of each run of that width, a column at a time, as that vectorises.
            let mut floors = [0; PAGE];
            for column in 0..width {
                floors.iter_mut().zip(&skyline[column..]).for_each(|(a, &b)| *a = b.max(*a));
            }
            let floors = &floors[..PAGE - width];
            let floor = floors.iter().copied().fold(u8::MAX, u8::min);
            let at = floors.iter().position(|&each| each == floor).unwrap_or_default();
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

/// The most edges of a face that QuakeSpasm or Xash3D cuts up, as they do a liquid or the sky.
pub(crate) const WARPED_EDGES: usize = 60;

pub(crate) fn is_warped(game: &Game, texture: &[u8], is_special: bool) -> bool {
    is_special && (texture.starts_with(b"*") || crate::texture_names::is_sky(texture))
        || crate::game::matches_any(texture, game.limits.warped_when_lit)
}
