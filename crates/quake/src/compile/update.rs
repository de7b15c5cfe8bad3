//! New entities for a level that is already compiled.

use drova_formats::quake::bsp::{self, Format};
use drova_geom::{Bounds, DVec3};

use super::source::{self, Source};
use super::{Embed, Options, Resolver, StandIn, lighting, values};
use crate::{Error, Level};

/// The bytes of the compiled level `old`, with the entities of `map` and all else as it was.
pub fn update_entities(
    map: &[u8],
    old: &[u8],
    resolver: Resolver<'_>,
    options: &Options,
) -> Result<Vec<u8>, Error> {
    let level = Level::read(old)?;
    // The level keeps its textures and its brushes, so no tool asks more of those.
    let (target, embed_textures) = (Some(level.format()), Embed::None);
    let stand_in = options.stand_in.filter(|&tool| tool != StandIn::Hlcsg);
    let options = Options { target, embed_textures, stand_in, ..options.clone() };
    let mut source = Source::read(map, resolver, &options)?;
    // Compilers differ on some models' boxes, so one that is not the same must have the same owner.
    let is_same = |(number, (new, old)): (usize, (&source::Model, &bsp::Model))| {
        let corners =
            old.bounds.as_chunks::<3>().0.iter().map(|corner| DVec3::from(corner.map(f64::from)));
        let (old, name) = (Bounds::around(corners), format!("*{number}"));
        let [now, then] = [&source.entities, &level.bsp.entities].map(|entities| {
            let owner = entities.iter().find(|entity| entity.get("model") == Some(name.as_bytes()));
            owner.map(|owner| (owner.get("classname"), owner.numbers::<3>("origin")))
        });
        let is_close =
            old.min.abs_diff_eq(new.bounds.min, 2.0) && old.max.abs_diff_eq(new.bounds.max, 2.0);
        is_close || now == then && (new.body.brushes.is_empty() || old.touches(&new.bounds))
    };
    if source.models.len() != level.bsp.models.len()
        || !source.models.iter().zip(&level.bsp.models).enumerate().all(is_same)
    {
        return Err(Error::ModelsChanged);
    }
    // Which WADs the engine needs was settled when the textures were stored.
    let old_wads = level.bsp.entities.first().and_then(|world| world.get("wad"));
    let old_wads = old_wads.filter(|_| options.trim_wad_key);
    if let Some((key, wads)) = old_wads.and_then(|wads| values::shipped(b"wad", wads)) {
        source.entities[0].set(&key, &wads);
    }
    lighting::keep_light_styles(&mut source.entities, &level.bsp.entities);
    if level.format() != Format::Bsp30 {
        lighting::keep_light_edits(&mut source.entities, &level.bsp);
    }
    Ok(bsp::with_entities(old, &source.entities)?)
}
