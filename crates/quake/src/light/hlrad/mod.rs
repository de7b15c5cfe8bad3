//! Half-Life's light, as SDHLT's `hlrad` reads it from a level's entities and its `.rad` files.

mod faces;
mod lights;
mod null_faces;
mod settings;
mod texture_lights;

use std::cell::RefCell;

use drova_light::Spread;

use self::settings::Settings;
use self::texture_lights::TextureLights;
use super::keys::{Keys, Targets};
use super::{Request, Setup};
use crate::Error;

pub(crate) fn setup(request: &Request<'_>) -> Result<Setup, Error> {
    let (entities, warnings) = (&request.bsp.entities, &RefCell::default());
    let keys = |number: usize| Keys::new(&entities[number], number, warnings);
    let (owner, flags) = settings::flags(entities, request.options);
    let settings = Settings::read(Keys::new(&flags, owner, warnings));
    let targets = Targets::new(entities);

    let mut sources = lights::read(request, &settings, (1..entities.len()).map(keys), &targets)?;
    let glowing = TextureLights::read(request, (1..entities.len()).map(keys), warnings);
    let has_light = !sources.owners.is_empty() || !glowing.is_empty();
    let textures = (request.textures)(&|_| has_light);
    let models = faces::read_models(request, keys, &targets);
    let reflectivities = faces::reflectivities(request, &settings, &textures, has_light, warnings);
    let mut faces = faces::read(request, &settings, &models, &reflectivities);
    glowing.add(request, &settings, &models, &reflectivities, &mut faces, &mut sources)?;

    Ok(Setup {
        entities: entities.to_vec(),
        sources,
        area_spread: Spread::Natural,
        dirt: settings.dirt,
        bounce: settings.bounce,
        sampling: settings.sampling,
        tone: settings.tone,
        rounding: 0.5,
        models: models.iter().map(|model| model.setup).collect(),
        faces,
        bare_walls: if has_light { null_faces::of_world(request.bsp)? } else { Vec::new() },
        textures,
        warnings: warnings.take(),
    })
}
