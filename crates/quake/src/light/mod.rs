//! Lightmaps for a compiled level. What its entities ask for is its game's to say; the rest is the
//! same for every game.

mod directions;
pub(crate) mod ericw;
mod extensions;
mod face_keys;
mod geometry;
mod grid;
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

use self::extensions::Extensions;
pub(crate) use self::face_keys::LightKeys;
use self::grid::Grid;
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
        let extensions = Extensions::read(&request, &mut setup);
        let (mut scene, faces) = geometry::scene(&request, &mut setup, &extensions, &cell_at)?;
        let grid = extensions.grid_spacing.map(|step| Grid::new(&self.bsp, &space, step, progress));
        let (grid, probes) = grid.transpose()?.unzip();
        scene.probes = probes.unwrap_or_default();
        let frames =
            options.normals.then(|| extensions::corner_frames(&self.bsp, &scene.surfaces, &faces));
        let baked = match &options.cache {
            Some(cache) => cache.lock().light.bake(scene, &options.sampling(), progress)?,
            None => drova_light::bake(scene, &options.sampling(), progress)?,
        };
        let mut lighting = report::lit(&setup, &space, &baked.usage);
        let overflows =
            store::lightmaps(self, &faces, baked.lightmaps, &setup, &extensions, options);
        grid.inspect(|grid| grid.store(&mut self.bsp, &baked.probes));
        frames.into_iter().for_each(|frames| self.bsp.add_corner_normals(frames.into_iter()));
        self.grid = self.bsp.light_grid();
        lighting.warnings.extend(report::style_warnings(&setup, &overflows));
        lighting.warnings.extend(report::blackness(self));
        self.bsp.entities = setup.entities.into();
        Ok(lighting)
    }
}
