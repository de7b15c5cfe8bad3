//! What a level's entities ask of the light, in terms that are the same for every game.

use std::sync::Arc;

use drova_formats::quake::{Bsp, Entity};
use drova_geom::{DVec3, Vec3};
use drova_light::{AreaLight, Bounce, Dirt, Light, Sampling, Shading, Spread, Tone};
use drova_report::{Diagnostic, Limit};
use drova_scene::Texture;

use super::{LightKeys, LightOptions, Space};
use crate::Error;
use crate::convex::Polygon;

/// The most lights, with each copy of a soft light or a surface light counted. Large maps have some
/// tens of thousands.
const MAX_LIGHTS: usize = 500_000;

type NameTest<'a> = dyn Fn(&[u8]) -> bool + Sync + 'a;

/// What a game reads its setup from.
pub(crate) struct Request<'a> {
    pub bsp: &'a Bsp,
    pub space: &'a Space<'a>,
    /// For each texinfo.
    pub face_keys: &'a [Arc<LightKeys>],
    /// Loads the textures whose names pass a test.
    pub textures: &'a dyn Fn(&NameTest<'_>) -> Vec<Option<Texture>>,
    pub options: &'a LightOptions,
}

pub(crate) struct Setup {
    /// As the lit level is to have them. Each light's owner is its place here.
    pub entities: Vec<Entity>,
    pub sources: Sources,
    pub area_spread: Spread,
    pub dirt: Option<Dirt>,
    pub bounce: Bounce,
    pub sampling: Sampling,
    pub tone: Tone,
    /// What is added to a level before its fraction is dropped.
    pub rounding: f32,
    pub models: Vec<ModelSetup>,
    /// For each face of the level that is in a model.
    pub faces: Vec<FaceSetup>,
    /// Outlines that stop light though they are no faces.
    pub bare_walls: Vec<Vec<DVec3>>,
    /// Those of the level's that light depends on.
    pub textures: Vec<Option<Texture>>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Default)]
pub(crate) struct Sources {
    pub lights: Vec<Light>,
    pub area_lights: Vec<AreaLight>,
    pub owners: Vec<Owner>,
}

/// An entity that gives light.
#[derive(Clone, Copy)]
pub(crate) struct Owner {
    pub entity: usize,
    pub origin: Origin,
}

/// Where an entity's light comes from.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    Point(DVec3),
    Sky,
    Faces,
}

impl Owner {
    pub fn position(&self) -> Option<DVec3> {
        if let Origin::Point(position) = self.origin { Some(position) } else { None }
    }
}

/// How a face gives light.
#[derive(Clone, Copy)]
pub(crate) struct Glow {
    pub normal: DVec3,
    /// The power of each square unit.
    pub radiance: Vec3,
    pub style: u8,
    pub owner: usize,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct ModelSetup {
    /// Where it is lit, from where it is stored.
    pub offset: DVec3,
    /// Whether no light enters it, as none enters the world's walls.
    pub is_solid: bool,
}

pub(crate) struct FaceSetup {
    pub face: usize,
    pub model: usize,
    /// With none, it has no lightmap.
    pub shading: Option<Shading>,
    /// Whether it has one even if that is black, as engines would show it at full brightness.
    pub needs_lightmap: bool,
    /// With none, light passes through.
    pub shadow: Option<Shadow>,
}

/// The fields are those of a [`drova_light::Occluder`].
pub(crate) struct Shadow {
    pub kind: ShadowKind,
    pub channels: u32,
    pub only_shades: Option<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ShadowKind {
    Opaque,
    Sky,
    /// With the holes of its texture.
    Fence,
    /// Tinted by its texture, with this opacity.
    Glass(f32),
    Filter(Vec3),
}

impl Shadow {
    /// Whether it stops all ordinary light, on its way to anything.
    pub fn is_total(&self) -> bool {
        self.kind == ShadowKind::Opaque && self.channels == 1 && self.only_shades.is_none()
    }
}

impl Request<'_> {
    /// Worldspawn's, and after them those of the options.
    pub fn world_keys(&self) -> Entity {
        let mut world = self.bsp.entities.first().cloned().unwrap_or_default();
        world.pairs.extend(self.options.as_entity().pairs);
        world
    }

    /// Each face that is in a model, with the first such model.
    pub fn faces(&self) -> impl Iterator<Item = (usize, usize)> {
        let mut is_taken = vec![false; self.bsp.faces.len()];
        let models = self.bsp.models.iter().enumerate();
        let faces =
            models.flat_map(|(number, model)| model.faces.clone().map(move |face| (face, number)));
        faces.filter(move |&(face, _)| !std::mem::replace(&mut is_taken[face], true))
    }

    /// For each model, the number of the first entity that has it.
    pub fn model_owners(&self) -> Vec<Option<usize>> {
        let mut owners = vec![None; self.bsp.models.len()];
        for (number, entity) in self.bsp.entities.iter().enumerate().rev() {
            if let Some(owner) =
                entity.model().filter(|&it| it > 0).and_then(|it| owners.get_mut(it))
            {
                *owner = Some(number);
            }
        }
        owners
    }
}

impl Setup {
    pub fn has_light(&self) -> bool {
        let mut shadings = self.faces.iter().filter_map(|face| face.shading.as_ref());
        !self.sources.owners.is_empty()
            || shadings.any(|shading| !shading.minlight.is_empty() || !shading.glow.is_empty())
    }
}

impl Sources {
    pub fn add_owner(&mut self, entity: usize, origin: Origin) {
        self.owners.push(Owner { entity, origin });
    }

    /// Adds an area light for each piece of a polygon on a grid of this size.
    pub fn add_glow(&mut self, polygon: Polygon, grid: f64, glow: Glow) -> Result<(), Error> {
        let Glow { normal, radiance, style, owner } = glow;
        for piece in polygon.dice(grid).take_while(|_| radiance != Vec3::ZERO) {
            self.area_lights.push(AreaLight::new(&piece.0, normal, radiance, style, owner));
            self.check_count(owner)?;
        }
        Ok(())
    }

    /// Fails once there are too many, with the entity that was being added.
    pub fn check_count(&self, entity: usize) -> Result<(), Error> {
        let limit = Limit::new("lights", self.lights.len() + self.area_lights.len(), MAX_LIGHTS);
        if limit.is_broken() {
            let message = format!(
                "it has over {} lights, counting the copies of soft lights and surface lights",
                limit.max
            );
            let mut fault = Diagnostic::error(drova_report::Code::Limit, message);
            fault.entity = Some(entity);
            return Err(Error::Source(fault.into()));
        }
        Ok(())
    }
}
