//! Lightmaps for a compiled level. What its entities ask for is its game's to say; the rest is the
//! same for every game.

mod directions;
pub(crate) mod ericw;
mod face_keys;
mod geometry;
pub(crate) mod hlrad;
mod keys;
mod options;
mod reach;
mod report;
mod setup;
mod space;
mod store;
pub(crate) mod styles;

use drova_report::Progress;

pub(crate) use self::face_keys::LightKeys;
pub use self::options::LightOptions;
pub use self::reach::LightReach;
pub use self::report::{LightCost, Lighting};
pub(crate) use self::setup::{Request, Setup};
use self::space::Space;
use crate::{Assets, Error, Level};

impl Level {
    /// Gives any compiler's level new lightmaps, and its switched lights their styles. One with no
    /// source of light is left as it is, and so is any whose lighting fails or is cancelled.
    pub fn light(
        &mut self,
        assets: &Assets<'_>,
        options: &LightOptions,
        progress: Progress<'_>,
    ) -> Result<Lighting, Error> {
        let (space, face_keys) = (Space::new(&self.bsp)?, self.face_keys(options)?);
        let request = Request {
            bsp: &self.bsp,
            space: &space,
            face_keys: &face_keys,
            textures: &|is_wanted| self.load_textures(assets, is_wanted),
            options,
        };
        let mut setup = (self.game().light_setup)(&request)?;
        if options.only_entities {
            self.bsp.entities = setup.entities.into();
            return Ok(Lighting::default());
        } else if !setup.has_light() {
            return Ok(report::unlit(setup));
        }
        let cell_at = |point| space.cell_at(point);
        let (scene, faces) = geometry::scene(&request, &mut setup, &cell_at)?;
        let baked = match &options.cache {
            Some(cache) => cache.lock().light.bake(scene, &options.sampling(), progress)?,
            None => drova_light::bake(scene, &options.sampling(), progress)?,
        };
        let mut lighting = report::lit(&setup, &space, &baked.usage);
        let overflows = store::lightmaps(self, &faces, baked.lightmaps, &setup, options);
        lighting.warnings.extend(report::style_warnings(&setup, &overflows));
        lighting.warnings.extend(report::blackness(&self.bsp));
        self.bsp.entities = setup.entities.into();
        Ok(lighting)
    }
}
