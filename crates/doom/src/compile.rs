//! One map, from linedefs to nodes, BLOCKMAP and REJECT.

use drova_formats::doom::nodes::{NodeFormat, Nodes};
use drova_formats::doom::{Level, Linedef, MapFormat};
use drova_geom::{DVec2, Side};
use drova_report::{Diagnostic, Progress};
use drova_tree::walls::{self, WallTree};

use crate::limits::first_broken;
use crate::linedefs::{self, Walls};
use crate::polyobjects::{self, Polyobject};
use crate::rounding::Exact;
use crate::tricks::Tricks;
use crate::{MapFault, Options, Target, blockmap, choice, reject};

/// What is wanted of a map beside its nodes.
#[derive(Clone, Copy)]
pub(crate) struct Tables {
    pub blockmap: bool,
    pub reject: bool,
}

pub(crate) struct Compiled {
    /// The normal nodes and then the GL nodes, of those that it has.
    pub trees: Vec<Nodes>,
    pub blockmap: Vec<u16>,
    pub reject: Vec<u8>,
    pub warnings: Vec<Diagnostic>,
}

pub(crate) fn compile(
    level: &mut Level,
    tables: Tables,
    options: &Options,
    progress: Progress<'_>,
) -> Result<Compiled, MapFault> {
    let (tricks, mut warnings) = (Tricks::of(level, options), Vec::new());
    tricks.add_scrollers(level, &mut warnings);
    if level.format != MapFormat::Udmf
        && let Some(limit) = first_broken(Target::Zdoom.level_limits(level))
    {
        return Err(MapFault::Limit { limit, holder: None });
    }
    // REJECT takes about this share of the time.
    let share = 3 * usize::from(tables.reject);
    let [for_nodes, for_reject] = [1, share].map(|own| progress.part(own, 1 + share));
    // The tables fill the time before the tree has work for a second thread.
    let (trees, (blockmap, reject)) = rayon::join(
        || (!options.keep_nodes).then(|| nodes(level, tricks, options, &mut warnings, for_nodes)),
        || {
            rayon::join(
                || tables.blockmap.then(|| blockmap::build(level, tricks, options)),
                || tables.reject.then(|| reject::build(level, tricks, for_reject)),
            )
        },
    );
    let trees = trees.transpose()?.unwrap_or_default();
    let blockmap = blockmap::fit(blockmap.unwrap_or_default(), options.target, &mut warnings)?;
    Ok(Compiled { trees, blockmap, reject: reject.transpose()?.unwrap_or_default(), warnings })
}

fn nodes(
    level: &Level,
    tricks: Tricks,
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
    progress: Progress<'_>,
) -> Result<Vec<Nodes>, MapFault> {
    warnings.extend(linedefs::faults(level));
    let walls = Walls::of(level, |linedef| {
        let sectors = level.sectors_of(linedef);
        let is_skipped = |side| options.skip_unseen_sides && is_unseen(level, linedef, side);
        Side::BOTH.map(|side| {
            sectors[side].filter(|_| tricks.has_seg(linedef, side) && !is_skipped(side))
        })
    });
    if walls.walls.is_empty() {
        let message = "it has no walls, so it gets no nodes; draw a sector";
        warnings.push(Diagnostic::warning("empty-map", message));
    }
    let polyobjects = if options.no_polyobjects { Vec::new() } else { polyobjects::find(level) };
    let tree = build_tree(level, &walls, (tricks, &polyobjects), options, progress)?;
    warnings.extend(polyobjects::faults(&polyobjects, &tree, &walls));
    warnings.extend(tricks.broken(level, &tree, &walls));
    let trees =
        choice::round(&Exact { level, walls: &walls, tree: &tree, tricks }, options, warnings)?;
    let is_turned = |linedef: &Linedef| tricks.angle(linedef, Side::Front, 0).is_some();
    if !matches!(trees[0].format, NodeFormat::Vanilla | NodeFormat::Deep)
        && let Some(number) = level.linedefs.iter().position(is_turned)
    {
        let fault = format!("asks for a seg angle, which {} nodes do not hold", trees[0].format);
        warnings.push(linedefs::about(level, number, "lost-angle", &fault));
    }
    Ok(trees)
}

/// The side must face a sector.
fn is_unseen(level: &Level, linedef: &Linedef, side: Side) -> bool {
    let [front, back] = level.sectors_of(linedef);
    let middle = level.sidedefs[linedef.sidedefs[side] as usize].middle;
    front == back && matches!(middle.bytes(), b"" | b"-")
}

fn build_tree(
    level: &Level,
    walls: &Walls,
    (tricks, polyobjects): (Tricks, &[Polyobject]),
    options: &Options,
    progress: Progress<'_>,
) -> Result<WallTree, MapFault> {
    let mut settings = walls.options();
    settings.search = options.search.clone();
    let forced = options.search.splitter_order.iter();
    settings.search.splitter_order =
        forced.flat_map(|&linedef| walls.of_linedef(linedef)).collect();
    let precious = level.linedefs.iter().filter(|linedef| tricks.is_precious(linedef));
    let lines = precious.map(|linedef| level.places_of(linedef).map(DVec2::from).into());
    let shapes = lines.chain(polyobjects.iter().flat_map(|own| own.shapes.clone()));
    let on_grid = |shape: Vec<DVec2>| shape.into_iter().map(|at| walls.grid_point(at)).collect();
    settings.keep_whole = shapes.map(on_grid).collect();
    Ok(walls::build(&walls.walls, &settings, progress)?)
}
