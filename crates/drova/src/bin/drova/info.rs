//! `drova info`.

use drova::doom::{self, Map, MapFault};
use drova::{Diagnostic, Figures, Limit};
use serde_json::{Value, json};

use crate::console::Console;
use crate::failure::Failure;
use crate::{args, files};

pub fn run(args: &args::Info, console: &mut Console) -> Result<(), Failure> {
    let wad = files::open_wad(&args.level)?;
    let failed = |error| Failure::doom(&args.level, &error);
    let indices = match &args.map {
        Some(name) => vec![wad.find(name).map_err(failed)?],
        None => (0..wad.map_names().count()).collect(),
    };
    let mut levels = Vec::new();
    for index in indices {
        match wad.map_at(index) {
            Ok(map) => levels.push(describe_map(&map, args.target, console)),
            Err(error @ doom::Error::Map { fault: MapFault::Udmf, .. }) => {
                console.warn(&args.level, [Diagnostic::warning("udmf", error)]);
            }
            Err(error) => return Err(failed(error)),
        }
    }
    console.set("levels", levels);
    Ok(())
}

fn describe_map(map: &Map, target: doom::Target, console: &mut Console) -> Value {
    let nodes = map
        .stored_format()
        .map_or("no nodes, so built in memory".into(), |format| format!("{format} nodes"));
    console.say(format_args!("{}: {nodes}", map.name()));
    let figures = map.figures();
    describe_tree(map.sides(), &figures, console);
    console.say(format_args!("  limits of {target}:"));
    let mut level = level_json(&map.name(), map.sides(), &figures);
    level["limits"] =
        map.limits(target).iter().map(|limit| describe_limit(limit, console)).collect();
    level
}

fn describe_tree(polygons: usize, figures: &Figures, console: &mut Console) {
    let Figures { pieces, nodes, leaves, max_depth, mean_depth, neighbour_distance, .. } = figures;
    console.say(format_args!(
        "  {polygons} polygons in {pieces} pieces; {nodes} nodes, {leaves} leaves"
    ));
    console.say(format_args!(
        "  depth {max_depth} at most, {mean_depth:.1} on average; neighbours {neighbour_distance:.1} edges apart"
    ));
}

fn describe_limit(limit: &Limit, console: &mut Console) -> Value {
    let Limit { name, used, max, .. } = limit;
    let verdict = if limit.is_broken() { "  too many" } else { "" };
    console.say(format_args!("    {name:15} {used:7} of {max} {:4}%{verdict}", 100 * used / max));
    json!({ "name": name, "used": used, "max": max })
}

pub fn map_json(map: &Map) -> Value {
    level_json(&map.name(), map.sides(), &map.figures())
}

fn level_json(name: &str, polygons: usize, figures: &Figures) -> Value {
    json!({
        "name": name,
        "polygons": polygons,
        "pieces": figures.pieces,
        "nodes": figures.nodes,
        "leaves": figures.leaves,
        "max_depth": figures.max_depth,
        "mean_depth": figures.mean_depth,
        "neighbour_distance": figures.neighbour_distance,
    })
}
