//! The read pass: a parsed map's entities, sorted into the world, the models and the rest.

mod brushes;
mod duplicates;
mod light_classes;
mod loose_images;
mod models;
mod texinfo;
mod textures;
mod wads;

use drova_formats::quake::{Entity, Format, MapEntity};
use drova_report::{Diagnostic, Progress};

use self::brushes::BrushReader;
pub(crate) use self::models::{Model, Occupant};
pub(crate) use self::texinfo::TexinfoTable;
use self::textures::Textures;
pub(crate) use self::wads::Wads;
use super::{ClipType, Options, StandIn};
use crate::light::styles;
use crate::map::entities::{class, holds_parameters, trim_keys};
use crate::map::{Map, projection, values};
use crate::{Error, Game};

/// A map with its brushes made and its textures chosen, ready to be built any number of times.
#[derive(Clone)]
pub(crate) struct MapSource {
    pub game: &'static Game,
    pub format: Format,
    /// The caller's, as the map itself changes them.
    pub options: Options,
    pub entities: Vec<Entity>,
    /// The line that each of those starts on.
    pub lines: Vec<usize>,
    /// The world is first.
    pub models: Vec<Model>,
    pub occupants: Vec<Occupant>,
    pub texinfo: TexinfoTable,
    pub textures: Textures,
    pub warnings: Vec<Diagnostic>,
}

impl MapSource {
    pub fn new(
        mut map: Map<'_>,
        wads: &Wads,
        options: &Options,
        progress: Progress<'_>,
    ) -> Result<Self, Error> {
        apply_classes(&mut map.entities, options);
        let game = options.target.map(Game::of).map_or_else(|| map.game(&wads.kinds()), Ok)?;
        let format = options.target.unwrap_or(game.formats[0]);
        trim_keys(&mut map.entities, game);
        let size_of = |name: &[u8]| textures::size_of(name, wads, game, options);
        projection::scale_primitives(&mut map.entities, size_of);
        let mut found = [&map.warnings[..], &wads.found].concat();
        found.extend(map.entities.iter_mut().filter_map(values::ship));

        let (world, texinfo) = (map.entities[0].keys.clone(), TexinfoTable::default());
        let mut rules = game.clone();
        rules.entities.models_are_solid &= !options.model_contents;
        let mut reader = BrushReader { game: &rules, options, progress, world, texinfo, found };
        let (entities, mut models, occupants) = models::read(&mut reader, &mut map.entities)?;
        let (mut entities, lines): (Vec<_>, Vec<_>) = entities.into_iter().unzip();
        reader.found.extend(duplicates::drop_all(&mut models));
        if game.entities.rewrites_for_hlrad {
            if let Err(mut fault) = styles::number_for_hlrad(&mut entities) {
                fault.line = fault.entity.take().map(|entity| lines[entity]);
                reader.found.push(*fault);
            }
            light_classes::rewrite(&mut entities);
        }
        let BrushReader { texinfo, found: mut warnings, .. } = reader;
        let textures = Textures::choose(&texinfo.names, wads, game, options, &mut warnings);
        Error::first_fault(&warnings)?;
        if game.wads.are_loaded_by_engine {
            wads.trim_key(&mut entities[0], &textures.needed_wads, options);
        }
        let options = with_parameters(options, &entities);
        Ok(Self {
            game,
            format,
            options,
            entities,
            lines,
            models,
            occupants,
            texinfo,
            textures,
            warnings,
        })
    }
}

/// Drops the entities that are not wanted, and with `no_detail` makes plain groups of detail.
fn apply_classes(entities: &mut Vec<MapEntity<'_>>, options: &Options) {
    for start in options.omit_classes.iter().map(|start| start.to_ascii_lowercase()) {
        entities.extract_if(1.., |entity| class(&entity.keys).starts_with(&start)).for_each(drop);
    }
    for MapEntity { keys, .. } in entities.iter_mut().filter(|_| options.no_detail) {
        if class(keys).starts_with("func_detail") {
            keys.set(b"classname", b"func_group");
        }
        keys.pairs.retain(|(key, _)| key != b"zhlt_detaillevel");
    }
}

/// The options, as an `info_compile_parameters` changes them. It holds flags for `hlcsg`.
fn with_parameters(options: &Options, entities: &[Entity]) -> Options {
    use ClipType::{Legacy, Normalized, Precise, Simple, Smallest};
    let mut options = options.clone();
    let parameters = entities.iter().rfind(|entity| holds_parameters(entity));
    if let Some(entity) = parameters.filter(|_| options.stand_in == Some(StandIn::Hlcsg)) {
        let number = entity.number("cliptype").unwrap_or(0.0) as usize;
        options.clip_type = [Smallest, Normalized, Simple, Precise, Legacy][number.min(4)];
        options.no_sky_clip = entity.flag("noskyclip");
        options.omit_hulls.extend((1..=3).filter(|_| entity.flag("nocliphull")));
    }
    options
}
