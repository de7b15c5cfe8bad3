//! `drova info`.

use std::path::Path;

use drova::doom::{self, Map, MapFault};
use drova::{Bounds, Diagnostic, Figures, Limit};
use serde_json::{Value, json};

use crate::args;
use crate::console::Console;
use crate::failure::Failure;
use crate::level::{self, Kind};

pub fn run(args: &args::Info, console: &mut Console) -> Result<(), Failure> {
    if Kind::of(&args.level) == Kind::Wad {
        return describe_wad(args, console);
    }
    let model = level::open_model(&args.level, &Default::default(), console)?;
    let (name, scene) = (name_of(&args.level), model.scene());
    let (figures, Bounds { min, max }) =
        (scene.tree.figures(), scene.tree.bounds(scene.tree.root()));
    console.say(format_args!("{name}: a mesh from {min:.3} to {max:.3}"));
    describe_tree(model.polygons(), &figures, console);
    console.set("levels", [level_json(&name, model.polygons(), &figures)]);
    Ok(())
}

pub fn name_of(mesh: &Path) -> String {
    mesh.file_stem().unwrap_or_default().to_string_lossy().into()
}

fn describe_wad(args: &args::Info, console: &mut Console) -> Result<(), Failure> {
    let wad = level::open_wad(&args.level)?;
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

pub fn level_json(name: &str, polygons: usize, figures: &Figures) -> Value {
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
