//! A `.map` file, and what its classes, keys and textures ask for. No geometry is worked out here, so
//! the checker can share it with the compiler.

mod detect;
pub(crate) mod entities;
pub(crate) mod layers;
pub(crate) mod placement;
pub(crate) mod projection;
pub(crate) mod role;
pub(crate) mod used_textures;
pub(crate) mod values;

use drova_formats::quake::WadKind;
use drova_formats::quake::map::{self, MapEntity};
use drova_report::Diagnostic;

use crate::{Error, Game, Resolver};

/// The most sides of one brush. Shaping it takes time that grows with their square.
pub(crate) const MAX_SIDES: usize = 1024;

/// A parsed map, with the brushes of its external maps.
#[derive(Clone)]
pub(crate) struct Map<'a> {
    text: &'a [u8],
    /// The worldspawn is first.
    pub entities: Vec<MapEntity<'a>>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Map<'a> {
    pub fn parse(text: &'a [u8], resolver: Resolver<'_>, omit_layers: bool) -> Result<Self, Error> {
        let (mut entities, mut warnings) = (read(text)?, Vec::new());
        if omit_layers {
            layers::omit(&mut entities);
        } else {
            warnings.extend(layers::compiled_anyway(&entities));
        }
        warnings.extend(entities.iter_mut().filter_map(entities::mend_origin));
        placement::import(&mut entities, resolver, omit_layers)?;
        entities.iter_mut().for_each(values::cut_texture_names);
        warnings.extend(entities::put_world_first(&mut entities)?);
        Ok(Self { text, entities, warnings })
    }

    /// By the editor's header; then by its texture WADs, if all were found; then by what it holds.
    pub fn game(&self, wads: &[Option<WadKind>]) -> Result<&'static Game, Error> {
        let of_wad = wads.iter().flatten().next().copied().map(Game::of_wad);
        let told = detect::by_header(self.text).or(of_wad.filter(|_| !wads.contains(&None)));
        told.map_or_else(|| detect::by_signs(&self.entities, of_wad), Ok)
    }
}

/// The entities of a file, unless it is in another encoding or for another game.
fn read(text: &[u8]) -> Result<Vec<MapEntity<'_>>, Error> {
    if drova_formats::is_utf16(text) {
        return Err(Error::Utf16);
    }
    let parsed = map::read(text);
    detect::refuse_other_game(text, &parsed)?;
    Ok(parsed?)
}

/// The file that lists a map's WADs and the group to take from it, as far as its
/// `info_compile_parameters` names them.
pub fn wad_config(map: &[u8]) -> [Option<String>; 2] {
    // Few maps name either, and so are not parsed twice.
    let may_name = String::from_utf8_lossy(map).contains("wadc");
    let all = may_name.then(|| map::read(map).ok()).flatten().unwrap_or_default();
    let parameters = all.iter().rfind(|entity| entities::holds_parameters(&entity.keys));
    ["wadcfgfile", "wadconfig"].map(|key| {
        let value = parameters?.keys.get(key).filter(|value| !value.is_empty())?;
        Some(String::from_utf8_lossy(value).into())
    })
}

/// Gives each diagnostic that has a line of this `.map` file the numbers of its
/// [entity](Diagnostic::entity) and its [brush](Diagnostic::brush), which editors can go to.
pub fn number_diagnostics<'a>(
    map: &[u8],
    diagnostics: impl IntoIterator<Item = &'a mut Diagnostic>,
) {
    let placed: Vec<_> = diagnostics.into_iter().filter_map(|it| Some((it.line?, it))).collect();
    let blocks = map::blocks(map, placed.iter().map(|&(line, _)| line).max().unwrap_or(0));
    for (line, diagnostic) in placed {
        let block = blocks.get(line.wrapping_sub(1)).copied().unwrap_or_default();
        (diagnostic.entity, diagnostic.brush) = (block.entity, block.brush);
    }
}
