//! `light`, as ericw-tools has it.

use std::ffi::OsString;

use drova::quake::LightOptions;

use super::Tool;
use super::ericw::{SHARED, Settings, VIS};
use super::flags::Effect::{Choice, Ignored, IgnoredValue, Key, Set, Text};
use super::flags::{Syntax, Table, only_file};
use super::stages;
use crate::light::Job;
use crate::{Result, Run};

pub const LIGHT: Tool = Tool { name: "light", flags: || FLAGS.help(), run: light, ..VIS };

const QUALITIES: [&str; 3] = ["low", "medium", "high"];

const FLAGS: Table<Settings> = Table {
    syntax: Syntax::Ericw,
    shared: SHARED,
    rows: &[
        ("-lit", Set(|cli| cli.light.always_colour = true)),
        ("-bspxlit", Set(|cli| cli.light.embed_colour = true)),
        ("-novanilla", Set(|cli| cli.light.no_standard_lightmaps = true)),
        ("-wrnormals", Set(|cli| cli.light.normals = true)),
        ("-onlyents", Set(|cli| cli.light.only_entities = true)),
        ("-extra", Set(|cli| set(&mut cli.light, "extra", "2"))),
        ("-extra4", Set(|cli| set(&mut cli.light, "extra", "4"))),
        ("-soft", Key(|cli, key, radius| set(&mut cli.light, key, radius.unwrap_or("-1")))),
        (
            "-emissivequality",
            Choice(&QUALITIES, |cli, at| set(&mut cli.light, "emissivequality", QUALITIES[at])),
        ),
        ("-path -gamedir -basedir", Text(Settings::add_search_path)),
        (
            "-bounce -bouncestyled -dirt -dirty -minlight_dirt -sunlight_dirt -sunlight2_dirt -phong \
             -surflight_radiosity -lightgrid",
            Key(|cli, key, value| set(&mut cli.light, key, value.unwrap_or("1"))),
        ),
        (
            "-bouncescale -bouncecolorscale -dirtdepth -dirtscale -dirtgain -dirtangle -light -minlight \
             -minlight_color -mincolor -maxlight -range -dist -gamma -anglescale -anglesense \
             -sunlight -sunlight_color -sunlight_mangle -sun_mangle -sun_angle -sunlight_penumbra \
             -sunlight2 -sunlight2_color -sunlight3 -sunlight3_color -sun2 -sun2_color -sun2_mangle \
             -surflight_subdivide -surflightscale -world_units_per_luxel -lightgrid_dist",
            Key(|cli, key, value| set(&mut cli.light, key, value.unwrap_or("?"))),
        ),
        (
            "-gate -sunsamples -visapprox -bouncelightsubdivision -surflightsubdivision",
            IgnoredValue,
        ),
        ("-novisapprox", Ignored),
    ],
};

/// Gives a key, as worldspawn might.
pub(super) fn set(options: &mut LightOptions, key: &str, value: &str) {
    options.keys.push((key.into(), value.into()));
}

fn light(words: &[OsString], run: &mut Run) -> Result {
    let mut cli = Settings::default();
    // The radius of `-soft` is in the original's samples, of which it takes one by default.
    set(&mut cli.light, "extra", "1");
    let path = stages::file_of(&only_file(FLAGS.read(words, &mut cli)?)?, "bsp");
    let folders: Vec<_> = cli.wad_folders.into_iter().map(|(folder, _)| folder).collect();
    let job = Job {
        level: &path,
        output: &path,
        folders: &folders,
        has_images: cli.has_search_path,
        rad_file: None,
    };
    cli.run_flags.run(&cli.log.unwrap_or(stages::log_of(&path, "light")), run, |run| {
        stages::check_no_err_file(&path, "qbsp")?;
        run.commit(|run| job.run(cli.light, run))
    })
}
