//! One map, from linedefs to nodes and BLOCKMAP.

use drova_formats::doom::Level;
use drova_formats::doom::nodes::{NodeFormat, Nodes};
use drova_report::{Diagnostic, Limit, Progress};
use drova_tree::walls::{self, OnPartition, WallTree};

use crate::limits::first_broken;
use crate::linedefs::Walls;
use crate::{MapFault, Options, Target, blockmap, rounding};

pub(crate) struct Compiled {
    pub nodes: Nodes,
    pub blockmap: Vec<u16>,
    pub warnings: Vec<Diagnostic>,
}

pub(crate) fn compile(
    level: &Level,
    options: &Options,
    progress: Progress<'_>,
) -> Result<Compiled, MapFault> {
    if let Some(limit) = first_broken(Target::Zdoom.level_limits(level)) {
        return Err(MapFault::Limit { limit, holder: None });
    }
    let mut warnings = Vec::new();
    // The blockmap fills the time before the tree has work for a second thread.
    let (nodes, blockmap) = rayon::join(
        || {
            let walls = Walls::of(level, &mut warnings);
            let tree = build_tree(&walls, options, progress)?;
            choose_format(&tree, level, &walls, options.target, &mut warnings)
        },
        || blockmap::build(level),
    );
    let nodes = nodes?;
    let blockmap = fit_blockmap(blockmap, options.target, &mut warnings)?;
    Ok(Compiled { nodes, blockmap, warnings })
}

fn build_tree(
    walls: &Walls,
    options: &Options,
    progress: Progress<'_>,
) -> Result<WallTree, MapFault> {
    let mut settings = walls::Options::default();
    settings.on_partition = OnPartition::Descend;
    settings.search = options.search.clone();
    let linedefs = options.search.splitter_order.iter();
    settings.search.splitter_order =
        linedefs.flat_map(|&linedef| walls.of_linedef(linedef)).collect();
    Ok(walls::build(&walls.walls, &settings, progress)?)
}

/// Rounds the tree for the plainest format that the target reads and the map fits.
fn choose_format(
    tree: &WallTree,
    level: &Level,
    walls: &Walls,
    target: Option<Target>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Nodes, MapFault> {
    let round = |format| rounding::round(tree, level, &walls.linedefs, format);
    if target == Some(Target::Zdoom) {
        return Ok(round(NodeFormat::Extended));
    }
    let reader = target.unwrap_or(Target::Vanilla);
    // A tree with too many segs is not rounded just to find that out.
    let segs = Limit::new("segs", tree.pieces().len(), reader.max_records());
    let limit = if segs.is_broken() {
        segs
    } else {
        let nodes = round(NodeFormat::Vanilla);
        match first_broken(reader.node_limits(&nodes).into_iter().chain(reader.level_limits(level)))
        {
            None => return Ok(nodes),
            Some(limit) => limit,
        }
    };
    if target == Some(Target::Vanilla) {
        return Err(MapFault::Limit { limit, holder: Some(Target::Boom) });
    }
    let message =
        format!("it has {limit} for {reader}, so it gets XNOD nodes, which need a modern port");
    warnings.push(Diagnostic::warning("extended-nodes", message));
    Ok(round(NodeFormat::Extended))
}

/// A BLOCKMAP that no engine could read is left empty, which tells ports to make their own.
fn fit_blockmap(
    words: Vec<u16>,
    target: Option<Target>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<u16>, MapFault> {
    let [vanilla, ports] =
        [Target::Vanilla, Target::Boom].map(|target| target.blockmap_limit(words.len()));
    let mut warn = |message| warnings.push(Diagnostic::warning("large-blockmap", message));
    match target {
        Some(Target::Vanilla) if vanilla.is_broken() => {
            return Err(MapFault::Limit { limit: vanilla, holder: Some(Target::Boom) });
        }
        _ if ports.is_broken() => {
            warn(format!("it has {ports}, so BLOCKMAP is left empty for the port to build"));
            return Ok(Vec::new());
        }
        None if vanilla.is_broken() => {
            warn(format!("it has {vanilla} for vanilla, so it needs a port"))
        }
        _ => {}
    }
    Ok(words)
}
