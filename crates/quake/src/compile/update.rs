//! New entities for a level that is already compiled.

use drova_formats::quake::bsp;
use drova_report::Progress;

use super::read::{MapSource, Model, Wads};
use super::{Embed, Options, StandIn};
use crate::light::styles;
use crate::map::{Map, values};
use crate::tolerance::MODEL_BOX_ROUNDING;
use crate::{Error, Level, Resolver, records};

/// The bytes of the compiled level `old`, with the entities of `map` and all else as it was.
pub fn update_entities(
    map: &[u8],
    old: &[u8],
    resolver: Resolver<'_>,
    options: &Options,
) -> Result<Vec<u8>, Error> {
    let mut level = Level::read(old)?;
    // The level keeps its textures and its brushes, so faults in those of the map do not matter.
    let (target, embed_textures) = (Some(level.format()), Embed::None);
    let stand_in = options.stand_in.filter(|&tool| tool != StandIn::Hlcsg);
    let options = Options { target, embed_textures, stand_in, ..options.clone() };
    let map = Map::parse(map, resolver, options.omit_layers)?;
    let wads = Wads::load(&map, resolver, &options);
    let mut source = MapSource::new(map, &wads, &options, Progress::default())?;
    // Compilers differ on some models' boxes, so one that is not the same must have the same owner.
    let is_same = |(number, (new, old)): (usize, (&Model, &bsp::Model))| {
        let (old, name) = (records::bounds(old.bounds), format!("*{number}"));
        let [now, then] = [&source.entities[..], &level.bsp.entities].map(|entities| {
            let owner = entities.iter().find(|entity| entity.get("model") == Some(name.as_bytes()));
            owner.map(|owner| (owner.get("classname"), owner.origin()))
        });
        let is_close = old.min.abs_diff_eq(new.bounds.min, MODEL_BOX_ROUNDING)
            && old.max.abs_diff_eq(new.bounds.max, MODEL_BOX_ROUNDING);
        is_close || now == then && (new.brush_set.brushes.is_empty() || old.touches(&new.bounds))
    };
    if source.models.len() != level.bsp.models.len()
        || !source.models.iter().zip(&level.bsp.models).enumerate().all(is_same)
    {
        return Err(Error::ModelsChanged);
    }
    // Which WADs the engine needs was settled when the textures were stored.
    let old_wads = level.bsp.entities.first().and_then(|world| world.get("wad"));
    let old_wads = old_wads.filter(|_| source.game.wads.are_loaded_by_engine);
    if let Some((key, wads)) = old_wads.and_then(|wads| values::shipped(b"wad", wads)) {
        source.entities[0].set(&key, &wads);
    }
    styles::keep(&mut source.entities, &level.bsp.entities, source.game);
    if source.game.entities.has_light_keys {
        styles::keep_light_edits(&mut source.entities, &level.bsp);
    }
    level.bsp.entities = source.entities.into();
    Ok(level.to_bytes())
}
