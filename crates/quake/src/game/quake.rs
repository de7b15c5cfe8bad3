//! Quake, as ericw-tools compiles it.

use super::TextureKind::{Clip, Hint, NoDraw, Null, Skip, Unlit};
use super::*;
use crate::contents::BrushContents::{Lava, Sky, Slime, Water};

pub(super) const QUAKE: Game = Game {
    name: "Quake",
    formats: &[Format::Bsp29, Format::Bsp2],
    clip_hulls: &[[[-16, -16, -24], [16, 16, 32]], [[-32, -32, -24], [32, 32, 64]]],
    player_hulls: &[1],
    eye_height: 22.0,
    model_padding: 1.0,
    textures: TextureRules {
        kinds: &[
            ("hint", Hint),
            ("hintskip", Skip),
            ("skip", Null),
            ("null", Null),
            ("bevel", Null),
            ("clip", Clip(EVERY_HULL)),
            ("origin", TextureKind::Marker(Marker::Origin)),
            ("region", TextureKind::Marker(Marker::Region)),
            ("antiregion", TextureKind::Marker(Marker::Region)),
            ("*lava%skip", NoDraw(Lava)),
            ("*slime%skip", NoDraw(Slime)),
            ("*%skip", NoDraw(Water)),
            ("*lava%", Unlit(Lava)),
            ("*slime%", Unlit(Slime)),
            ("*%", Unlit(Water)),
            ("sky%", Unlit(Sky)),
        ],
        overruling: &[],
        first_side_decides: true,
        bevels: &["bevel"],
        bevel_brushes: &[],
        hint_brush: ["hint", "hintskip"],
        // Engines have no sound for slime's own channel.
        ambient: &[
            ("*water%", Ambient::Water, 0),
            ("*04water%", Ambient::Water, 0),
            ("*slime%", Ambient::Slime, 0),
            ("sky%", Ambient::Sky, 1),
            ("*lava%", Ambient::Lava, 3),
        ],
        frame_marks: b"+",
        sky_is_textured: true,
        never_lit: &["sky%", "*%"],
        heeds_special_flag: false,
        unmarked: &[],
    },
    entities: EntityRules {
        models_are_solid: true,
        detail_key: None,
        rewrites_for_hlrad: false,
        trims_keys: true,
        has_light_keys: true,
        absent_flags: 512,
        passable_flags: &[],
        teleport_rise: 27.0,
    },
    wads: WadRules { kind: WadKind::Wad2, are_loaded_by_engine: false, last_wins: true },
    limits: Limits {
        planes: 32_767,
        // Ports read these without their sign, and keep the top sixteen for contents.
        clipnodes: 65_520,
        engine: &[
            ("models", 256),
            ("pages of lightmaps", 64),
            ("faces", 32_767),
            ("marksurfaces", 32_767),
            ("clipnodes", 32_767),
            ("units to an entity", 4096),
        ],
        engine_is_current: false,
        // QuakeSpasm's.
        port_models: Some(4096),
        protocol_reach: Some(4096.0),
        warped_when_lit: &[],
        extent: 2000,
    },
    portal_form: PortalForm::Quake,
    liquids: Liquids::Clear,
    fences_have_leaves: true,
    has_line_pointfile: false,
    bytes_per_luxel: 1,
    #[cfg(feature = "build")]
    light_setup: crate::light::ericw::setup,
    signs: Signs {
        headers: "quake",
        textures: "*%",
        classes: "func_detail_% item_armor% item_artifact_% item_cells item_health item_key% \
            item_rockets item_shells item_sigil item_spikes light_flame% light_fluoro% light_globe \
            light_torch% misc_explobox% misc_fireball monster_army monster_demon1 monster_dog \
            monster_enforcer monster_hell_knight monster_knight monster_ogre monster_shalrath \
            monster_shambler monster_wizard trigger_secret weapon_grenadelauncher weapon_lightning \
            weapon_%nailgun weapon_rocketlauncher weapon_supershotgun",
        keys: "worldtype",
        four_number_key: None,
        places: "id1",
    },
};
