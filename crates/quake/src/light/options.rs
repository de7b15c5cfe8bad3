//! How to light a level.

use drova_formats::quake::Entity;
use drova_light::Focus;
use drova_vis::Quality;

use crate::Cache;

/// How to light a level.
// The hidden fields are other compilers' habits, which only `drova as` needs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LightOptions {
    /// `Full` is final quality. `Fast` has shadows as sharp, but coarser dirt, sky and bounce.
    pub quality: Quality,
    /// Keys and values to use in place of worldspawn's, such as `_bounce` and `1`. They are not stored.
    pub keys: Vec<(String, String)>,
    /// The bytes of the `.texinfo.json` file beside a level that was read, which holds the keys of
    /// its groups and its detail. A level that was just compiled knows them.
    pub texinfo_file: Option<Vec<u8>>,
    /// The names and bytes of the `.rad` files that list a Half-Life level's texture lights. Where
    /// two list one texture, the later wins.
    pub rad_files: Vec<(String, Vec<u8>)>,
    /// The units across a luxel, for the BSPX lump `DECOUPLED_LM`. Standard luxels are 16 texels.
    pub luxel_size: Option<f64>,
    /// The units between the points of a light grid, which is the BSPX lump `LIGHTGRID_OCTREE`.
    pub grid_spacing: Option<f64>,
    /// Stores the normals that `_phong` smooths, with tangents, as the BSPX lump `FACENORMALS`.
    pub normals: bool,
    /// Stores the colours in the level, as the BSPX lump `RGBLIGHTING`, and not in a `.lit` file.
    pub embed_colour: bool,
    /// Does that too, and leaves out the lightmaps of engines that read no BSPX lump.
    #[doc(hidden)]
    pub no_standard_lightmaps: bool,
    /// Gives the level a `.lit` file even if its light is all grey.
    #[doc(hidden)]
    pub always_colour: bool,
    /// Only gives switched lights their styles, and keeps the lightmaps.
    #[doc(hidden)]
    pub only_entities: bool,
    /// With one, the light is only a draft.
    #[doc(hidden)]
    pub focus: Option<Focus>,
    /// What the last lighting of this level has left.
    #[doc(hidden)]
    pub cache: Option<Cache>,
}

impl LightOptions {
    pub(super) fn sampling(&self) -> drova_light::Quality {
        let sampling =
            if self.is_fast() { drova_light::Quality::fast } else { drova_light::Quality::full };
        drova_light::Quality { focus: self.focus, ..sampling() }
    }

    pub(super) fn as_entity(&self) -> Entity {
        Entity {
            pairs: self
                .keys
                .iter()
                .map(|(key, value)| (key.clone().into(), value.clone().into()))
                .collect(),
        }
    }

    pub(super) fn is_fast(&self) -> bool {
        self.quality == Quality::Fast
    }
}
