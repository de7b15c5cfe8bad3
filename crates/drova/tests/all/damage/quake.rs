//! Brush maps with their textures, portal files, and compiled levels in each format.

use drova::quake::hints::Study;
use drova::quake::{
    self, Assets, Compiled, Embed, Format, Level, LightOptions, Options, VisOptions,
};
use drova::scene::Shape;
use drova::vis::Quality;
use drova::{DVec3, Diagnostic};
use drova_formats::quake::Bsp;
use fastrand::Rng;

use super::{Files, Target, any_search, draw, mutate, one_in, pick};
use crate::check::assert_sound;
use crate::explain::corridor;
use crate::quake::hard_cases::wad;
use crate::quake::sketch::{block, entity, player, room, slab};

pub const MAP: Target = Target {
    name: ".map",
    share: 5,
    seeds: || [b"WAD2", b"WAD3"].into_iter().flat_map(sources).collect(),
    damage: damage_source,
    run: run_source,
    command: "build in.map -o in.bsp",
};

pub const HINTS: Target = Target {
    name: "hints",
    share: 1,
    seeds: corridors,
    run: run_hints,
    command: "hints in.map --suggest --tries 1 -o out.map",
    ..MAP
};

pub const PORTALS: Target = Target {
    name: ".prt",
    share: 2,
    seeds: levels,
    damage: |rng, files| mutate::text(rng, files.edit("in.prt"), PORTAL_PHRASES),
    run: |rng, files| run_vis(rng, files, Some(&files.0["in.prt"])),
    command: "vis in.bsp",
};

pub const BSP: Target = Target {
    name: "BSP",
    share: 4,
    damage: |rng, files| damage_level(rng, files.edit("in.bsp")),
    run: run_level,
    ..PORTALS
};

const FORMATS: [Format; 3] = [Format::Bsp29, Format::Bsp2, Format::Bsp30];
const LUMPS: usize = 15;

const PORTAL_PHRASES: &[&str] = &["3 % % (% % %) (% % %) (% % %)", "%", "% -1", "PRT1-AM"];

const SIDES: &[&str] = &[
    "( % % % ) ( % % % ) ( % % % ) brick % % % % %",
    "( % % % ) ( % % % ) ( % % % ) brick [ % % % % ] [ % % % % ] 0 % %",
    "( % % % ) ( % % % ) ( % % % ) brick 0 0 0 1 1 //TX1",
];

const KEYS: &[&str] = &[
    r#""origin" "% % %""#,
    r#""angle" "%" "angles" "% % %" "alpha" "%" "renderamt" "%" "rendermode" "%""#,
    r#""model" "*%" "zhlt_usemodel" "a" "targetname" "a""#,
    r#""classname" "light" "targetname" "%" "style" "%""#,
    r#""classname" "light" "light" "%" "delay" "%" "wait" "%" "_color" "% % %" "_deviance" "%""#,
    r#""classname" "light_spot" "_light" "% % % %" "mangle" "% % %" "_cone" "%" "_softangle" "%""#,
    r#""classname" "light_environment" "_light" "%" "_spread" "%" "_sun" "%" "pitch" "%""#,
    r#""classname" "light" "_surface" "brick" "_tex" "brick" "_light" "%" "_surface_radiosity" "%""#,
    r#""_sunlight" "%" "_sun_mangle" "% %" "_sunlight_penumbra" "%" "_sunlight2" "%" "_gamma" "%""#,
    r#""_bounce" "%" "_bouncescale" "%" "_dirt" "1" "_dirtdepth" "%" "_dirtgain" "%" "_range" "%""#,
    r#""_shadow" "1" "zhlt_lightflags" "%" "zhlt_customshadow" "%" "light_origin" "a""#,
    r#""classname" "rotate_door" "target" "a" "targetname" "a""#,
    r#""classname" "func_detail" "zhlt_detaillevel" "%" "_chop_order" "%""#,
    r#""classname" "func_detail_wall" "_phong" "%" "_phong_angle" "%" "_minlight" "%""#,
    r#""classname" "func_detail_fence" "_mirrorinside" "%" "_lmscale" "%""#,
    r#""classname" "func_illusionary_visblocker" "_hulls" "%""#,
    r#""classname" "func_group" "_noambient" "1" "_color" "% % %""#,
    r#""zhlt_transform" "% % % %""#,
    r#""zhlt_minsmaxs" "% % % % % %""#,
    r#""_external_map_scale" "% % %" "_external_map_angles" "% % %""#,
];

const TEXTURES: &str = "hint skip clip origin bevel null sky1 *water !lava +0slip +aslip + {fence \
    boundingbox contentwater cliphull2 @glass a_name_that_is_far_too_long_é";

fn sources(magic: &[u8; 4]) -> Vec<Files> {
    let cube = |low: f64, texture| block([low; 3], [low + 32.0; 3], texture);
    let half = [[40.0, 30.0, 0.0], [-12.0, 16.0, 0.0], [0.0, 0.0, 300.0]];
    let pillar = slab(DVec3::ZERO, half.map(DVec3::from), "brick");
    let import = "\"_external_map\" \"part.map\"\n\"_external_map_classname\" \"func_wall\"\n";
    let lamp = "\"origin\" \"99 0 0\"\n\"_light\" \"300\"\n";
    let open = entity("worldspawn", &cube(64.0, "brick")) + &player(DVec3::ZERO);
    let maps = [
        room(&pillar) + &entity("func_detail", &cube(0.0, "+0slip")) + &entity("light", lamp),
        room(&cube(230.0, "*water")),
        open.clone() + &entity("func_door", &(cube(0.0, "+0slip") + &cube(8.0, "origin"))),
        open.clone() + &entity("func_group", &cube(80.0, "sky1")),
        open.clone() + &entity("misc_external_map", import),
    ];
    let files = |map: String| {
        // Large texels make few faces, which are quick to compile.
        let map = map.replacen('\n', "\n\"wad\" \"art.wad\"\n", 1).replace(" 1 1\n", " 4 4\n");
        let art = wad(magic, &["BRICK", "+0slip", "+1slip", "sky1", "*water"]);
        Files([("in.map", map.into()), ("art.wad", art), ("part.map", open.clone().into())].into())
    };
    maps.map(files).into()
}

fn corridors() -> Vec<Files> {
    let files = |is_hinted| {
        let mut files = sources(b"WAD2").remove(0);
        *files.edit("in.map") = corridor(is_hinted).replace(" 1 1\n", " 4 4\n").into();
        files
    };
    [false, true].map(files).into()
}

fn compile(files: &Files, options: &Options) -> Option<Compiled> {
    quake::compile(&files.0["in.map"], &|name| files.read(name), options, Default::default()).ok()
}

pub fn levels() -> Vec<Files> {
    let level = |target| {
        let mut files = sources(if target == Format::Bsp30 { b"WAD3" } else { b"WAD2" }).remove(0);
        let door = entity("func_door", &block([99.0; 3], [150.0; 3], "brick"));
        files.edit("in.map").extend(door.bytes());
        let mut options = Options::default();
        (options.target, options.embed_textures) = (Some(target), Embed::All);
        let Compiled { level, portals, .. } = compile(&files, &options).unwrap();
        files.0.extend([("in.bsp", level.to_bytes()), ("in.prt", portals.unwrap().into())]);
        files
    };
    FORMATS.map(level).into()
}

fn damage_source(rng: &mut Rng, files: &mut Files) {
    let map = String::from_utf8_lossy(&files.0["in.map"]).into_owned();
    let mut replace = |rng: &mut Rng, old: &str, new: &str| {
        let at = rng.choice(map.match_indices(old).collect::<Vec<_>>()).map_or(0, |(at, _)| at);
        let count = *pick(rng, &[1, 6]);
        *files.edit("in.map") =
            (map[..at].to_owned() + &map[at..].replacen(old, new, count)).into();
    };
    match rng.u32(..12) {
        0 => mutate::binary(rng, files.edit("art.wad")),
        1 => {
            let texture = rng.choice(TEXTURES.split(' ').collect::<Vec<_>>()).unwrap();
            replace(rng, "brick", texture);
        }
        2 | 3 => {
            let phrase = *pick(rng, KEYS);
            let keys = mutate::fill(rng, phrase);
            replace(rng, "\"\n", &format!("\"\n{keys}"));
        }
        _ => mutate::text(rng, files.edit("in.map"), SIDES),
    }
}

fn damage_level(rng: &mut Rng, bytes: &mut Vec<u8>) {
    if one_in(rng, 24) {
        return mutate::binary(rng, bytes);
    }
    let place = rng.usize(..LUMPS);
    let number = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let lump = || bytes.get(number(4 + 8 * place)?..)?.get(..number(8 + 8 * place)?);
    let Some(mut own) = lump().map(Vec::from) else { return };
    match place {
        0 => mutate::text(rng, &mut own, KEYS),
        _ => mutate::binary(rng, &mut own),
    }
    set_lump(bytes, place, &own);
}

/// It goes at the end, so that its length may change.
pub fn set_lump(bytes: &mut Vec<u8>, place: usize, own: &[u8]) {
    let entry = [bytes.len(), own.len()].map(|number| (number as u32).to_le_bytes());
    bytes[4 + 8 * place..][..8].copy_from_slice(entry.as_flattened());
    bytes.extend(own);
}

fn run_source(rng: &mut Rng, files: &Files) -> Option<()> {
    let mut options = Options::default();
    (options.search, options.embed_textures) = (any_search(rng), Embed::All);
    options.target = one_in(rng, 4).then(|| *pick(rng, &FORMATS));
    options.vis = *pick(rng, &[None, Some(Quality::Fast), Some(Quality::Full)]);
    options.light = rng.bool().then(LightOptions::default);
    let Compiled { level, warnings, .. } = compile(files, &options)?;
    let bytes = level.to_bytes();
    let level = Level::read(&bytes).unwrap();
    level.figures().unwrap();
    // Modern engines load a texture of an odd size.
    let is_warned = warnings.iter().any(|own| own.message.contains("multiples of 16"));
    for has_source in [false, true] {
        let mut found = check(&bytes, files, has_source).unwrap();
        found.retain(|own| !(is_warned && own.message.contains("sized in sixteens")));
        assert_sound(&found);
    }
    if one_in(rng, 4) { inspect(rng, &level, files) } else { Some(()) }
}

fn run_hints(rng: &mut Rng, files: &Files) -> Option<()> {
    let (options, resolver) = (Options::default(), |name: &str| files.read(name));
    let study = Study::new(&files.0["in.map"], &resolver, &options).ok()?;
    if rng.bool() {
        return study.review().ok()?.take(3).last().map(drop);
    }
    let suggested = study.suggest().take(2).last().unwrap().map;
    let compiled = quake::compile(&suggested, &resolver, &options, Default::default()).unwrap();
    assert!(compiled.portals.is_ok());
    Some(())
}

fn check(bsp: &[u8], files: &Files, has_source: bool) -> Result<Vec<Diagnostic>, quake::Error> {
    let (mut options, resolver) = (quake::CheckOptions::default(), |name: &str| files.read(name));
    options.resolver = Some(&resolver);
    options.source = has_source.then_some(&files.0["in.map"][..]);
    quake::check(bsp, &options)
}

fn run_vis(rng: &mut Rng, files: &Files, portals: Option<&[u8]>) -> Option<()> {
    let mut options = VisOptions::default();
    options.portal_file = portals;
    options.quality = *pick(rng, &[Quality::Fast, Quality::Full]);
    let new = quake::update_vis(&files.0["in.bsp"], &options, Default::default()).ok()?.bytes;
    Level::read(&new).unwrap().survey();
    Some(())
}

fn run_level(rng: &mut Rng, files: &Files) -> Option<()> {
    let bytes = &files.0["in.bsp"];
    match rng.u32(..16) {
        0 | 1 => run_vis(rng, files, None),
        2 | 3 => run_vis(rng, files, Some(&files.0["in.prt"])),
        4 => {
            let (map, options) = (&files.0["in.map"], Options::default());
            quake::update_entities(map, bytes, &|name| files.read(name), &options).ok().map(drop)
        }
        5..8 => check(bytes, files, rng.bool()).ok().map(drop),
        8..11 => {
            let mut level = Level::read(bytes).ok()?;
            level.light(&Assets::default(), &LightOptions::default(), Default::default()).ok()?;
            inspect(rng, &Level::read(&level.to_bytes()).unwrap(), files)
        }
        _ => inspect(rng, &Level::read(bytes).ok()?, files),
    }
}

fn inspect(rng: &mut Rng, level: &Level, files: &Files) -> Option<()> {
    level.figures().ok()?;
    level.survey();
    let limits = [level.limits(level.format()), level.engine_limits()].concat();
    level.users_of(pick(rng, &limits));
    if let Some(hull) = level.hull(rng.usize(..2), rng.usize(..4)) {
        hull.trace(DVec3::splat(-180.0), DVec3::splat(300.0));
    }
    if one_in(rng, 16) {
        _ = (level.extent_file(), level.portals(), level.hull_surface(1));
    }
    let (mut assets, resolver) = (Assets::default(), |name: &str| files.read(name));
    assets.resolver = &resolver;
    play(rng, level, &assets);
    draw(rng, &level.scene(&assets).ok()?)
}

#[test]
fn a_damaged_bspx_lump_panics_nothing() {
    let map = crate::library::hall().replace("pillar", "a_name_that_is_far_too_long");
    let level = crate::library::compiled(map, |options| {
        let light = options.light.insert(LightOptions::default());
        (light.luxel_size, light.grid_spacing, light.normals) = (Some(64.0), Some(64.0), true);
        options.brush_list = true;
    });
    let (good, mut rng) = (Bsp::read(&level.to_bytes()).unwrap(), Rng::with_seed(1));
    assert_eq!(good.bspx.len(), 6);
    for lump in (0..6).cycle().take(600) {
        let mut bsp = good.clone();
        mutate::binary(&mut rng, &mut bsp.bspx[lump].bytes);
        let level = Level::read(&bsp.to_bytes()).unwrap();
        play(&mut rng, &level, &Assets::default());
        draw(&mut rng, &level.scene(&Assets::default()).unwrap());
    }
}

/// Asks all that a game does.
fn play(rng: &mut Rng, level: &Level, assets: &Assets<'_>) {
    let [from, to] = [(); 2].map(|()| DVec3::from([(); 3].map(|()| rng.f64() * 600.0 - 300.0)));
    _ = (level.light_at(from, |_| 1.0), level.in_pvs(from, to), level.line_of_sight(from, to));
    _ = (level.clusters().at(level, from), level.bspx_lumps().count());
    if let Some(list) = level.brush_list(rng.usize(..2)).filter(|_| one_in(rng, 2)) {
        _ = (list.trace(DVec3::splat(30.0), from, to), list.trace(Shape::Sphere(9.0), from, to));
        list.brushes().iter().for_each(|brush| drop(brush.corners()));
    }
    if let Ok(mut meshes) = level.meshes() {
        meshes.atlas.set_styles(level, |_| 2.0);
    }
    if one_in(rng, 4) {
        _ = drova::export::level(level, assets, &Default::default());
    }
}
