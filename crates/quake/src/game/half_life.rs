//! Half-Life, as SDHLT compiles it.

use super::TextureKind::{Clip, Contents, Hint, NoClip, Null, Plain, Skip, Unlit};
use super::*;
use crate::contents::BrushContents::{Current, Empty, Lava, Sky, Slime, Solid, Translucent, Water};

pub(super) const HALF_LIFE: Game = Game {
    name: "Half-Life",
    formats: &[Format::Bsp30],
    clip_hulls: &[
        [[-16, -16, -36], [16, 16, 36]],
        [[-32, -32, -32], [32, 32, 32]],
        [[-16, -16, -18], [16, 16, 18]],
    ],
    player_hulls: &[1, 3],
    eye_height: 28.0,
    model_padding: 0.0,
    textures: TextureRules {
        kinds: &[
            ("hintskip%", Skip),
            ("hint%", Hint),
            ("splitface%", Hint),
            ("skip%", Contents(Empty)),
            ("contentempty%", Contents(Empty)),
            ("contentsolid%", Contents(Solid)),
            ("contentwater%", Contents(Water)),
            ("contentsky%", Contents(Sky)),
            ("noclip%", NoClip),
            ("nullnoclip%", NoClip),
            ("null%", Null),
            ("bevel%", Null),
            ("solidhint%", Null),
            ("aaatrigger%", Null),
            ("cliphull1%", Clip(1 << 1)),
            ("cliphull2%", Clip(1 << 2)),
            ("cliphull3%", Clip(1 << 3)),
            ("clip%", Clip(EVERY_HULL)),
            ("origin%", TextureKind::Marker(Marker::Origin)),
            ("boundingbox%", TextureKind::Marker(Marker::Bounds)),
            ("sky%", Unlit(Sky)),
            ("env_sky%", Unlit(Sky)),
            ("translucent%", Plain(Translucent)),
            ("@%", Plain(Translucent)),
            // `hlrad` takes no light from a face that is flagged special.
            ("!lava%", Plain(Lava)),
            ("!slime%", Plain(Slime)),
            ("!cur_0%", Plain(Current(0))),
            ("!cur_90%", Plain(Current(1))),
            ("!cur_180%", Plain(Current(2))),
            ("!cur_270%", Plain(Current(3))),
            ("!cur_up%", Plain(Current(4))),
            ("!cur_dwn%", Plain(Current(5))),
            ("!%", Plain(Water)),
        ],
        overruling: &[
            |kind| matches!(kind, Clip(_)),
            |kind| matches!(kind, Contents(_)),
            |kind| kind == Unlit(Sky),
        ],
        first_side_decides: false,
        bevels: &["bevel%", "clipbevel%"],
        bevel_brushes: &["bevelbrush%", "clipbevelbrush%"],
        hint_brush: ["HINT", "SKIP"],
        ambient: &[],
        frame_marks: b"+-",
        sky_is_textured: false,
        never_lit: &["sky%", "!%", "water%", "laser%"],
        heeds_special_flag: true,
        unmarked: &["%_hidden"],
    },
    entities: EntityRules {
        models_are_solid: false,
        detail_key: Some("zhlt_detaillevel"),
        rewrites_for_hlrad: true,
        trims_keys: false,
        has_light_keys: false,
        absent_flags: 0,
        passable_flags: &[
            ("func_conveyor", 2),
            ("func_door", 8),
            ("func_door_rotating", 8),
            ("func_pendulum", 8),
            ("func_rot_button", 1),
            ("func_rotating", 64),
            ("func_tracktrain", 8),
            ("func_train", 8),
            ("func_wall_toggle", 1),
        ],
        teleport_rise: 37.0,
    },
    wads: WadRules { kind: WadKind::Wad3, are_loaded_by_engine: true, last_wins: false },
    limits: Limits {
        planes: 32_768,
        clipnodes: 32_767,
        engine: &[
            ("models", 512),
            ("pages of lightmaps", 64),
            ("faces of the world", 32_768),
            ("units to an entity", 4096),
        ],
        engine_is_current: true,
        port_models: None,
        protocol_reach: None,
        warped_when_lit: &["!%", "*%", "water%", "laser%"],
        extent: 512,
    },
    portal_form: PortalForm::HalfLife,
    liquids: Liquids::Opaque,
    fences_have_leaves: false,
    has_line_pointfile: true,
    bytes_per_luxel: 3,
    #[cfg(feature = "build")]
    light_setup: crate::light::hlrad::setup,
    signs: Signs {
        headers: "half-life% halflife% counter-strike% day-of-defeat% sven% team-fortress-classic",
        textures: "!% aaatrigger% ~% +0~% -0%",
        classes: "ambient_generic ammo_% armoury_entity env_beam env_glow env_render env_sound \
            env_spark env_sprite func_bomb_target func_buyzone func_healthcharger func_pushable \
            func_recharge func_tracktrain hostage_entity info_texlights infodecal item_battery \
            item_healthkit item_suit light_environment light_spot monster_alien_% monster_barney% \
            monster_headcrab monster_houndeye monster_human_% monster_scientist% multi_manager \
            scripted_% weapon_357 weapon_9mm% weapon_crowbar weapon_rpg",
        keys: "zhlt_% maxrange rendermode skyname",
        four_number_key: Some("_light"),
        places: "cs_%.wad cstrike% de_%.wad decals.wad half-life halflife.wad liquids.wad \
            sdhlt.wad valve xeno.wad zhlt.wad",
    },
};
