//! How a face is to be lit. The keys of groups and detail are gone from a level's entities, so they
//! travel with its texinfo.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use drova_formats::quake::Entity;
use drova_formats::quake::map::MapEntity;
use drova_report::Diagnostic;
use serde::{Deserialize, Serialize};

use super::LightOptions;
use super::keys::{Keys, is_among};
use crate::map::entities::class;
use crate::{Error, Level};

/// `_phong` with no angle smooths every corner that is blunter than square.
pub(super) const PHONG_ANGLE: f64 = 89.0;

/// The keys of brushes that are read, or that [`LightKeys::unsupported`] names. Each is a number.
const KNOWN: &str = "phong phong_angle phong_angle_concave phong_group dirt bounce shadow shadowself \
    shadowworldonly minlight maxlight lightignore lightcolorscale light_alpha light_twosided \
    surflight_rescale surflight_style surflight_group surflight_minlight_scale surflight_atten";
const KNOWN_TEXTS: &str = "minlight_color surflight_color surflight_targetname";

/// A key that starts with one of these is meant for the light.
const FAMILIES: &str = "_sun _dirt _bounce _minlight _maxlight _surflight _shad _phong _light _lmscale _autominlight _switchableshadow";

/// The names are those of ericw-tools' `.texinfo.json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct LightKeys {
    pub phong_angle: Option<f64>,
    phong_angle_concave: Option<f64>,
    pub phong_group: Option<i32>,
    pub no_dirt: Option<bool>,
    pub no_bounce: Option<bool>,
    pub no_shadow: Option<bool>,
    pub no_minlight: Option<bool>,
    pub light_ignore: Option<bool>,
    pub noambient: Option<bool>,
    pub minlight: Option<f64>,
    pub minlight_color: Option<[u8; 3]>,
    pub maxlight: Option<f64>,
    lightcolorscale: Option<f64>,
    pub light_alpha: Option<f64>,
    pub light_twosided: Option<bool>,
    pub world_units_per_luxel: Option<f64>,
    pub object_channel_mask: Option<i32>,
    surflight_rescale: Option<bool>,
    pub surflight_color: Option<[u8; 3]>,
    surflight_style: Option<i32>,
    pub surflight_group: Option<i32>,
    surflight_targetname: Option<String>,
    surflight_minlight_scale: Option<f64>,
    surflight_atten: Option<f64>,
}

impl LightKeys {
    /// Those that an entity gives to each of its faces.
    pub fn of(entity: &Entity, world: &Entity) -> Self {
        let inherited = |key: &str| entity.number(key).or(world.number(key));
        let is = |key, value: f64| (entity.number(key) == Some(value)).then_some(true);
        let flag = |key| entity.number(key).map(|number| number != 0.0);
        let whole = |key| entity.number(key).map(|number| number as i32);
        let within = |key, most: f64| entity.number(key).map(|number| number.clamp(0.0, most));
        // Editors write colours up to 1 or up to 255.
        let colour = |key| {
            let parts: [f64; 3] = entity.numbers(key)?;
            let scale = if parts.iter().all(|&part| part <= 1.0) { 255.0 } else { 1.0 };
            Some(parts.map(|part| (part * scale) as u8))
        };
        let phong = inherited("_phong_angle")
            .filter(|&angle| angle != 0.0)
            .or(inherited("_phong").filter(|&flag| flag != 0.0).map(|_| PHONG_ANGLE));
        let is_illusion =
            class(entity) == "func_detail_illusionary" && entity.number("_shadow") != Some(1.0);
        let target = entity.get("_surflight_targetname").map(String::from_utf8_lossy);
        Self {
            phong_angle: phong.map(|angle| angle.clamp(0.0, 360.0)),
            phong_angle_concave: within("_phong_angle_concave", 360.0),
            phong_group: whole("_phong_group"),
            no_dirt: is("_dirt", -1.0),
            no_bounce: is("_bounce", -1.0),
            no_shadow: is("_shadow", -1.0).or(is_illusion.then_some(true)),
            no_minlight: is("_minlight", -1.0),
            light_ignore: is("_lightignore", 1.0),
            noambient: flag("_noambient"),
            minlight: within("_minlight", f64::MAX),
            minlight_color: colour("_mincolor").or(colour("_minlight_color")),
            maxlight: within("_maxlight", 510.0),
            lightcolorscale: within("_lightcolorscale", 1.0),
            light_alpha: within("_light_alpha", 1.0),
            light_twosided: flag("_light_twosided"),
            world_units_per_luxel: entity.number("_world_units_per_luxel"),
            object_channel_mask: whole("_object_channel_mask"),
            surflight_rescale: flag("_surflight_rescale"),
            surflight_color: colour("_surflight_color"),
            surflight_style: whole("_surflight_style").filter(|&style| style != 0),
            surflight_group: whole("_surflight_group"),
            surflight_targetname: target.map(String::from),
            surflight_minlight_scale: inherited("_surflight_minlight_scale"),
            surflight_atten: inherited("_surflight_atten"),
        }
    }

    /// What a light tool cannot say of a group or of detail, whose keys never reach it.
    pub fn warnings_of(group: &MapEntity<'_>) -> Vec<Diagnostic> {
        let warnings = RefCell::default();
        let keys = Keys::new(&group.keys, 0, &warnings);
        KNOWN.split_whitespace().for_each(|key| _ = keys.number(key));
        Self::warn_of_unknown(keys, "");
        let mut warnings = warnings.into_inner();
        warnings.iter_mut().for_each(|it| (it.entity, it.line) = (None, Some(group.line)));
        warnings
    }

    /// Warns of the keys that are meant for the light, and are neither a brush's nor among some others.
    pub(super) fn warn_of_unknown(keys: Keys<'_>, others: &str) {
        keys.warn_of_unsupported(|key| {
            let starts_with = |start: &str| key.to_ascii_lowercase().starts_with(start.as_bytes());
            FAMILIES.split(' ').any(starts_with)
                && !starts_with("_minlight_exclude")
                && ![KNOWN, KNOWN_TEXTS, others].iter().any(|names| is_among(key, names))
        });
    }

    /// The keys that it has and drova's light does not read.
    pub(super) fn unsupported(&self) -> impl Iterator<Item = &'static str> {
        let differs = |value: Option<f64>, usual| value.is_some_and(|value| value != usual);
        let keys = [
            ("_phong_angle_concave", differs(self.phong_angle_concave, 0.0)),
            ("_lightcolorscale", differs(self.lightcolorscale, 1.0)),
            ("_surflight_rescale", self.surflight_rescale == Some(false)),
            ("_surflight_style", self.surflight_style.is_some()),
            ("_surflight_targetname", self.surflight_targetname.is_some()),
            ("_surflight_minlight_scale", differs(self.surflight_minlight_scale, 1.0)),
            ("_surflight_atten", differs(self.surflight_atten, 1.0)),
        ];
        keys.into_iter().filter_map(|(key, is_set)| is_set.then_some(key))
    }
}

impl Level {
    /// The keys of each texinfo: those that its compile left it, or else those of its file.
    pub(super) fn face_keys(&self, options: &LightOptions) -> Result<Vec<Arc<LightKeys>>, Error> {
        let mut all = self.light_keys.clone();
        all.resize(self.bsp.texinfo.len(), Arc::default());
        if let Some(file) = options.texinfo_file.as_ref().filter(|_| self.light_keys.is_empty()) {
            let listed = serde_json::from_slice(crate::without_bom(file));
            let listed: BTreeMap<usize, LightKeys> =
                listed.map_err(|cause| Error::TexinfoFile(cause.to_string()))?;
            for (texinfo, keys) in listed {
                let missing = || Error::TexinfoFile(format!("the level has no texinfo {texinfo}"));
                *all.get_mut(texinfo).ok_or_else(missing)? = keys.into();
            }
        }
        Ok(all)
    }
}
