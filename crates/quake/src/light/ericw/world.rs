//! The keys of worldspawn, which the command line can give too.

use drova_geom::Vec3;
use drova_light::{Bounce, Dirt, Spread, Tone};

use crate::light::keys::{Keys, is_among};
use crate::light::{LightKeys, LightOptions};

/// Those that are read here or with the sky, and that start as the keys of brushes do.
const KNOWN: &str = "light lightmap_scale minlight_dirt dirty dirtdepth dirtangle dirtgain dirtscale bouncestyled \
    bouncescale bouncecolorscale surflight_radiosity surflightscale surflight_subdivide sunlight \
    sun_light sunlight_color sun_color sunlight_mangle sun_mangle sun_angle sunlight_penumbra \
    sunlight_dirt sun2 sun2_color sun2_mangle sunlight2 sunlight2_color sunlight_color2 \
    sunlight2_dirt sunlight3 sunlight3_color sunlight_color3 lightgrid lightgrid_dist";

/// Those that ericw-tools knows, and drova does not.
const UNSUPPORTED: &str = "addmin spotlightautofalloff compilerstyle_start compilerstyle_max \
    sky_surface lmshift facestyles";

/// Bounced light gets no stronger within 128 units.
const BOUNCE_SPREAD: Spread = Spread::Point { nearest: 128.0, angle_scale: 1.0 };

/// The units across a patch for each `emissivequality`. The first holds any face of the usual size,
/// as ericw-tools' bounced light comes from the middle of each.
const PATCH_SIZES: [(&str, f64); 3] = [("low", 256.0), ("medium", 160.0), ("high", 96.0)];

pub(in crate::light) const DIRT: Dirt =
    Dirt { depth: 128.0, angle: 88.0, gain: 1.0, scale: 1.0, darkens_minlight: false };

pub(super) struct World {
    /// What every light's distances are multiplied by.
    pub distance_scale: f32,
    pub angle_scale: f32,
    pub minlight: f32,
    pub minlight_colour: Vec3,
    /// Zero is none.
    pub maxlight: f32,
    /// Whether lights take dirt unless they say otherwise.
    pub has_dirt: bool,
    /// It is `None` if the command line has turned all dirt off.
    pub dirt: Option<Dirt>,
    pub allows_phong: bool,
    pub bounce: Bounce,
    pub bounce_scale: f32,
    /// How far a face's colour is its texture's and not grey, from 0 to 1.
    pub bounce_colour: f32,
    pub surfaces_are_areas: bool,
    pub surface_scale: f32,
    /// The side of the grid that surface lights are copied on.
    pub surface_grid: f32,
    pub footprint: f32,
    pub tone: Tone,
    /// How many copies a soft light has.
    pub copies: usize,
    pub is_fast: bool,
}

impl World {
    pub fn read(keys: Keys<'_>, options: &LightOptions) -> Self {
        LightKeys::warn_of_unknown(keys, KNOWN);
        let has_other_scale = keys.number("lightmap_scale").is_some_and(|scale| scale != 16.0);
        keys.warn_of_unsupported(|key| {
            is_among(key, UNSUPPORTED) || has_other_scale && is_among(key, "lightmap_scale")
        });
        let is_flag = |names| options.keys.iter().any(|(key, _)| is_among(key.as_bytes(), names));
        let has_dirt = keys.flag("dirt dirty").unwrap_or(false);
        let dirt = Dirt {
            depth: keys.within("dirtdepth", 1.0, f32::MAX).unwrap_or(DIRT.depth),
            angle: keys.within("dirtangle", 1.0, 90.0).map_or(DIRT.angle, f64::from),
            gain: keys.within("dirtgain", 0.0, 100.0).unwrap_or(DIRT.gain),
            scale: keys.within("dirtscale", 0.0, 100.0).unwrap_or(DIRT.scale),
            darkens_minlight: keys.flag("minlight_dirt").unwrap_or(has_dirt),
        };
        Self {
            distance_scale: keys.within("dist", 1e-3, 100.0).unwrap_or(1.0),
            angle_scale: keys.within("anglescale anglesense", 0.0, 1.0).unwrap_or(0.5),
            minlight: keys.number("light minlight").unwrap_or(0.0),
            minlight_colour: keys.colour("minlight_color mincolor").unwrap_or(Vec3::ONE),
            maxlight: keys.number("maxlight").unwrap_or(0.0),
            has_dirt,
            dirt: Some(dirt).filter(|_| has_dirt || !is_flag("dirt dirty")),
            allows_phong: !is_flag("phong") || keys.flag("phong") != Some(false),
            bounce: Bounce {
                passes: keys.within("bounce", 0.0, 100.0).unwrap_or(0.0) as usize,
                all_styles: keys.flag("bouncestyled").unwrap_or(false),
                spread: BOUNCE_SPREAD,
                patch_size: patch_size(keys),
            },
            bounce_scale: keys.within("bouncescale", 0.0, 100.0).unwrap_or(1.0),
            bounce_colour: keys.within("bouncecolorscale", 0.0, 1.0).unwrap_or(0.0),
            surfaces_are_areas: keys.flag("surflight_radiosity").unwrap_or(false),
            surface_scale: keys.within("surflightscale", 0.0, f32::MAX).unwrap_or(1.0),
            surface_grid: keys.within("surflight_subdivide", 16.0, 2048.0).unwrap_or(128.0),
            tone: Tone {
                scale: keys.within("range", 1e-3, 100.0).unwrap_or(0.5),
                exponent: keys.within("gamma", 0.01, 100.0).unwrap_or(1.0).recip(),
                brightest: 255.0,
                styles_add_to_steady: false,
            },
            footprint: footprint(keys),
            copies: if options.is_fast() { 8 } else { 16 },
            is_fast: options.is_fast(),
        }
    }
}

fn patch_size(keys: Keys<'_>) -> f64 {
    let asked = keys.text("emissivequality").unwrap_or_default();
    PATCH_SIZES.into_iter().find(|(name, _)| is_among(asked, name)).unwrap_or(PATCH_SIZES[0]).1
}

/// `soft` is the radius of a box, in samples, of which there are `extra` across a luxel. This
/// spreads light as far.
fn footprint(keys: Keys<'_>) -> f32 {
    let samples = keys.within("extra", 1.0, 4.0).unwrap_or(4.0);
    let radius = keys.number("soft").unwrap_or(0.0);
    let radius = if radius < 0.0 { (samples / 2.0).floor() } else { radius };
    (1.0 + 4.0 * radius * (radius + 1.0) / (samples * samples)).sqrt().min(4.0)
}
