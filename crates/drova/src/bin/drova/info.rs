//! `drova info`.

use std::fmt::Display;

use drova::doom::{self, Map, State, Viewpoint};
use drova::{Bounds, Diagnostic, Figures, Limit, quake};
use drova_report::Code;
use serde_json::{Value, json};

use crate::level::{self, FrontEnd, Kind, Loader, name_of};
use crate::{Failure, Result, Run, args};

pub fn run(args: &args::Info, run: &mut Run) -> Result {
    if args.eye.is_some() && Kind::of(&args.level) != Kind::Wad {
        return Err(Failure::usage("--eye and --look are for a WAD"));
    }
    match FrontEnd::of(Kind::of(&args.level), args.target)? {
        FrontEnd::Doom(target) => describe_wad(args, target, run),
        FrontEnd::Quake(target) => describe_bsp(args, target, run),
        FrontEnd::Mesh => describe_mesh(args, run),
    }
}

fn describe_bsp(args: &args::Info, target: Option<quake::Format>, run: &mut Run) -> Result {
    let path = &args.level;
    let loading = args::Loading { layers: args.layers, ..Default::default() };
    let (level, _) = Loader::new(path, &loading, run).bsp(target, true)?;
    let name = name_of(path);
    let figures = level.figures().map_err(|error| Failure::quake(path, &error))?;
    run.console.say(format!("{name}: {}", level.format()));
    let mut json = describe_tree(&name, level.world_faces(), &figures, run);
    if level.has_brush_list() {
        let lists = (0..).map_while(|model| level.brush_list(model));
        let brushes: usize = lists.map(|list| list.brushes().len()).sum();
        let place = if level.has_clip_hulls() { "beside the" } else { "in place of" };
        run.console.say(format!("  a brush list of {brushes} brushes, {place} clip hulls"));
        json["brush_list"] = json!({ "brushes": brushes, "clip_hulls": level.has_clip_hulls() });
    }
    crate::vis::report(&level, run);
    let target = target.unwrap_or(level.format());
    json["limits"] = describe_limits(target, &level.limits(target), run);
    json["engine_limits"] = describe_limits("the original engine", &level.engine_limits(), run);
    run.console.levels.push(json);
    Ok(())
}

fn describe_mesh(args: &args::Info, run: &mut Run) -> Result {
    let path = &args.level;
    let model = level::open_model(path, &args.texture_path, Default::default(), run)?;
    let (name, tree) = (name_of(path), &model.scene().tree);
    let Bounds { min, max } = tree.bounds(tree.root());
    run.console.say(format!("{name}: a mesh from {min:.3} to {max:.3}"));
    let json = describe_tree(&name, model.polygons(), &tree.figures(), run);
    run.console.levels.push(json);
    Ok(())
}

fn describe_wad(args: &args::Info, target: Option<doom::Target>, run: &mut Run) -> Result {
    let wad = level::open_wad(&args.level, &run.files)?;
    let failed = |error| Failure::doom(&args.level, &error);
    let indices = wad.select(args.map.as_slice()).map_err(failed)?;
    if args.eye.is_some() && indices.len() > 1 {
        return Err(Failure::usage("--eye is for one map; name it with --map"));
    }
    for index in indices {
        let map = wad.map_at(index).map_err(failed)?;
        let nodes = map.stored_format().map(|format| format!("{format} nodes"));
        let nodes = nodes.unwrap_or("no nodes, so built in memory".into());
        run.console.say(format!("{}: {nodes}", map.name()));
        let mut json = describe_tree(&map.name(), map.sides(), &map.figures(), run);
        if !map.is_udmf() {
            let engine = target.unwrap_or(doom::Target::Vanilla);
            json["limits"] = describe_limits(engine, &map.limits(engine), run);
        }
        run.console.warn(&args.level, level::stale_nodes(&map, "build it again"));
        if target == Some(doom::Target::Vanilla) || args.eye.is_some() {
            run.console.warn(&args.level, non_vanilla_format(&map));
            json["worst_views"] = describe_views(args, &map, run)?;
        }
        run.console.levels.push(json);
    }
    Ok(())
}

fn non_vanilla_format(map: &Map) -> Option<Diagnostic> {
    let format = match map.stored_format() {
        _ if map.is_udmf() => "UDMF".into(),
        None | Some(doom::NodeFormat::Vanilla) => return None,
        Some(format) => format!("{format} nodes"),
    };
    let message = format!("{}: the original engine cannot load {format}", map.name());
    Some(Diagnostic::warning(Code::ExtendedNodes, message))
}

fn describe_views(args: &args::Info, map: &Map, run: &mut Run) -> Result<Value> {
    let survey = match args.eye {
        None => map.survey(),
        Some((place @ [x, y], height)) => {
            let state = if args.moved { State::Moved } else { State::Start };
            let survey = map.survey_view(place, height, args.look.unwrap_or_default(), state);
            survey
                .ok_or(Failure::usage(format!("{x},{y} is outside the walls of {}", map.name())))?
        }
    };
    run.console.warn(&args.level, survey.warnings);
    run.console.say("  in view at once:");
    let describe = |view @ &Viewpoint { limit, eye, yaw, state, .. }| {
        let mut json = describe_limit(&limit, run);
        run.console.say(format!("      {}", view.flags()));
        (json["position"], json["yaw"]) = (json!(eye.to_array()), yaw.into());
        json["state"] = state.to_string().into();
        json
    };
    Ok(survey.worst.iter().map(describe).collect())
}

fn describe_tree(name: &str, polygons: usize, figures: &Figures, run: &mut Run) -> Value {
    let Figures { pieces, nodes, leaves, max_depth, mean_depth, neighbour_distance, .. } = figures;
    run.console
        .say(format!("  {polygons} polygons in {pieces} pieces; {nodes} nodes, {leaves} leaves"));
    run.console.say(format!(
        "  depth {max_depth} at most, {mean_depth:.1} on average; neighbours {neighbour_distance:.1} edges apart" ));
    level_json(name, polygons, figures)
}

fn describe_limits(target: impl Display, limits: &[Limit], run: &mut Run) -> Value {
    run.console.say(format!("  limits of {target}:"));
    limits.iter().map(|limit| describe_limit(limit, run)).collect()
}

fn describe_limit(limit: &Limit, run: &mut Run) -> Value {
    let Limit { name, used, max, .. } = limit;
    let verdict = if limit.is_broken() { "  too many" } else { "" };
    run.console.say(format!("    {name:21} {used:7} of {max} {:4}%{verdict}", 100 * used / max));
    json!({ "name": name, "used": used, "max": max })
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
