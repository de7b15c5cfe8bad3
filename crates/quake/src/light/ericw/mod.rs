//! Quake's light, as ericw-tools reads it from a level's entities.

mod faces;
mod lights;
mod sky;
mod surface_lights;
mod world;

use std::cell::RefCell;

use drova_light::{Sampling, Spread};

pub(super) use self::world::DIRT;
use self::world::World;
use super::keys::Keys;
use super::{Request, Setup, styles};
use crate::Error;

/// A surface light with radiosity gets no stronger within 16 units, and half of it ignores the angles.
const AREA_SPREAD: Spread = Spread::Point { nearest: 16.0, angle_scale: 0.5 };

/// The fraction of a level is dropped, but a whole one must survive the rounding of `f32`.
const ROUNDING: f32 = 1e-3;

pub(crate) fn setup(request: &Request<'_>) -> Result<Setup, Error> {
    let mut entities = request.bsp.entities.to_vec();
    styles::number_for_light(&mut entities).map_err(Error::Source)?;
    let warnings = &RefCell::default();
    let worldspawn = request.world_keys();
    let world_keys = Keys::new(&worldspawn, 0, warnings);
    let keys = |number: usize| Keys::new(&entities[number], number, warnings);

    let world = World::read(world_keys, request.options);
    let models = faces::read_models(request, keys);
    let (mut sources, templates) =
        lights::read(request, &world, (1..entities.len()).map(keys), &entities)?;
    sky::add_world(&world, world_keys, &mut sources);
    let textures = faces::load_textures(request, &world, &models, &templates);
    let mut faces = faces::read(request, &world, &models, &textures, warnings);
    surface_lights::add(request, &world, &templates, &models, &textures, &mut faces, &mut sources)?;

    let takes_dirt = sources.lights.iter().any(|light| light.takes_dirt);
    let models = faces::model_setups(&models, &faces);
    styles::gild(&mut entities);
    Ok(Setup {
        entities,
        sources,
        area_spread: AREA_SPREAD,
        dirt: world.dirt.filter(|dirt| takes_dirt || world.has_dirt || dirt.darkens_minlight),
        bounce: world.bounce,
        sampling: Sampling { footprint: world.footprint, moved_weight: 1.0, moved_inset: 0.0 },
        bare_walls: Vec::new(),
        tone: world.tone,
        rounding: ROUNDING,
        models,
        faces,
        textures,
        warnings: warnings.take(),
    })
}
