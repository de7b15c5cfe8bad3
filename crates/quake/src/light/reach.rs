//! Which entities light each face, and what each of them costs.

use drova_report::Progress;

use super::{Extensions, LightCost, LightOptions, Request, Space, geometry, report};
use crate::{Assets, Error, Level};

/// Where the direct light of a level comes from, going by its entities.
#[derive(Clone, Debug, Default)]
pub struct LightReach {
    /// Each entity that gives light, with its class.
    pub lights: Vec<(LightCost, String)>,
    /// For each face, the places of those that reach it, each with the highest level that it gives.
    pub faces: Vec<Vec<(usize, u8)>>,
}

impl Level {
    /// Traces the direct light that [`Self::light`] would give it, and changes nothing. A level
    /// without lightmaps has none.
    #[doc(hidden)]
    pub fn light_reach(
        &self,
        assets: &Assets<'_>,
        options: &LightOptions,
        progress: Progress<'_>,
    ) -> Result<LightReach, Error> {
        if !self.is_lit() {
            return Ok(LightReach::default());
        }
        let (bsp, space, face_keys) =
            (&self.bsp, &Space::new(&self.bsp)?, &self.face_keys(options)?);
        let request = Request {
            bsp,
            space,
            face_keys,
            textures: &|is_wanted| self.load_textures(assets, is_wanted),
            options,
        };
        let mut setup = (self.game().light_setup)(&request)?;
        let cell_at = |point| space.cell_at(point);
        let extensions = Extensions::read(&request, &mut setup);
        let (scene, lit_faces) = geometry::scene(&request, &mut setup, &extensions, &cell_at)?;
        let reach = drova_light::reach(scene, &options.sampling(), progress)?;

        let mut costs = report::costs(&setup, &reach.usage);
        costs.sort_by_key(|cost| cost.entity);
        costs.dedup_by_key(|cost| cost.entity);
        let place = |(owner, level)| {
            Some((costs.binary_search_by_key(&owner, |cost| cost.entity).ok()?, level))
        };
        let mut faces = vec![Vec::new(); bsp.faces.len()];
        for (face, owners) in lit_faces.into_iter().zip(reach.surfaces) {
            faces[face] = owners.into_iter().filter_map(place).collect();
        }
        let class = |entity: usize| String::from_utf8_lossy(setup.entities[entity].class()).into();
        let lights = costs.iter().map(|&cost| (cost, class(cost.entity))).collect();
        Ok(LightReach { lights, faces })
    }
}
