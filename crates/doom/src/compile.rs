//! One map, from linedefs to nodes, BLOCKMAP and REJECT.

use std::borrow::Cow;

use drova_formats::doom::nodes::{NodeFormat, Nodes};
use drova_formats::doom::{Level, Linedef, MapFormat};
use drova_geom::{DVec2, Side};
use drova_report::{Code, Diagnostic, Progress, Severity};
use drova_tree::BuildError;
use drova_tree::walls::{Regrower, Wall};

use crate::limits::enforce;
use crate::polyobjects::{self, Polyobject};
use crate::rounding::ExactTree;
use crate::tricks::Tricks;
use crate::walls::Walls;
use crate::{MapFault, Options, Target, blockmap, linedefs, node_format, overflow, reject};

/// What is to be built of one map.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub options: &'a Options,
    /// The formats of its old nodes, if the new ones are to have them too.
    pub kept_formats: &'a [NodeFormat],
    pub blockmap: bool,
    pub reject: bool,
}

pub(crate) struct Compiled {
    /// The normal nodes and then the GL nodes, of those that it has.
    pub trees: Vec<Nodes>,
    pub blockmap: Vec<u16>,
    pub reject: Vec<u8>,
}

pub(crate) fn compile(
    level: &mut Level,
    request @ Request { options, .. }: Request<'_>,
    warnings: &mut Vec<Diagnostic>,
    progress: Progress<'_>,
) -> Result<Compiled, MapFault> {
    let tricks = &Tricks::of(level, options);
    tricks.add_scrollers(level, warnings);
    if level.format != MapFormat::Udmf {
        Target::Zdoom.level_limits(level).into_iter().try_for_each(enforce)?;
    }
    warn_or_fail(linedefs::faults(level, options.target), warnings)?;
    let built = in_parallel(
        request,
        progress,
        |progress| nodes(level, tricks, request, warnings, progress),
        |progress| blockmap::build(level, tricks, options, progress),
        |progress| reject::build(level, tricks, progress),
    )?;
    Ok(Compiled { blockmap: blockmap::fit(built.blockmap, options.target, warnings)?, ..built })
}

fn nodes(
    level: &Level,
    tricks: &Tricks,
    Request { options, kept_formats, .. }: Request<'_>,
    warnings: &mut Vec<Diagnostic>,
    progress: Progress<'_>,
) -> Result<Vec<Nodes>, MapFault> {
    let walls = &Walls::of(level, |linedef| seg_sectors(level, linedef, tricks, options));
    warn_or_fail(walls.walls.is_empty().then(|| empty_map(options.target)), warnings)?;
    let polyobjects = if options.no_polyobjects { Vec::new() } else { polyobjects::find(level)? };
    let (all_walls, settings) = tree_input(level, walls, (tricks, &polyobjects), options);
    // Fitting a tree to its views takes far longer than to build it.
    let share = if options.fits_views() { 99 } else { 0 };
    let [for_tree, for_views] = [1, share].map(|own| progress.part(own, 1 + share));
    let mut tree = drova_tree::walls::build(&all_walls, &settings, for_tree)?;
    let exact = ExactTree { level, walls, tree: &tree, tricks, in_rings: options.fits_views() };
    let mut trees = node_format::round(&exact, kept_formats, options, warnings)?;
    if options.fits_views() && trees[0].format == NodeFormat::Vanilla {
        let regrower = Regrower::new(&all_walls, &settings, progress.silent())?;
        let (fitted, mut survey) =
            overflow::fit(exact, &regrower, options.search.effort, for_views)?;
        if let Some(fitted) = fitted {
            let exact = ExactTree { tree: &fitted, ..exact };
            match node_format::round(&exact, kept_formats, options, &mut Vec::new()) {
                Ok(new) if new[0].format == NodeFormat::Vanilla => (tree, trees) = (fitted, new),
                // It has more segs, and the first tree had only just few enough.
                _ => survey = overflow::survey(level, &trees[0], Severity::Warning),
            }
        }
        warnings.append(&mut survey.warnings);
    }
    warn_or_fail(polyobjects::faults(&polyobjects, &tree, walls, options.target), warnings)?;
    warnings.extend(tricks.split_lines(level, &tree, walls));
    warnings.extend(tricks.lost_angle(level, trees[0].format));
    Ok(trees)
}

/// Runs those of the three passes that are wanted. The tables fill the time before the tree has work
/// for a second thread.
fn in_parallel(
    request: Request<'_>,
    progress: Progress<'_>,
    nodes: impl FnOnce(Progress<'_>) -> Result<Vec<Nodes>, MapFault> + Send,
    blockmap: impl FnOnce(Progress<'_>) -> Result<Vec<u16>, BuildError> + Send,
    reject: impl FnOnce(Progress<'_>) -> Result<Vec<u8>, MapFault> + Send,
) -> Result<Compiled, MapFault> {
    // REJECT takes about three times as long as the nodes.
    let share = 3 * usize::from(request.reject);
    let [for_nodes, for_reject] = [1, share].map(|own| progress.part(own, 1 + share));
    let nodes = || if request.options.keep_nodes { Ok(Vec::new()) } else { nodes(for_nodes) };
    let blockmap = || if request.blockmap { blockmap(progress.silent()) } else { Ok(Vec::new()) };
    let reject = || if request.reject { reject(for_reject) } else { Ok(Vec::new()) };
    let (trees, (blockmap, reject)) = rayon::join(nodes, || rayon::join(blockmap, reject));
    Ok(Compiled { trees: trees?, blockmap: blockmap?, reject: reject? })
}

/// Notes the warnings among `found`, and fails at the first fault.
fn warn_or_fail(
    found: impl IntoIterator<Item = Diagnostic>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), MapFault> {
    warnings.extend(found);
    let fault = warnings.iter().find(|own| own.is_fault());
    fault.map_or(Ok(()), |fault| Err(MapFault::Unplayable(fault.clone().into())))
}

fn empty_map(target: Option<Target>) -> Diagnostic {
    let fault =
        Diagnostic::error(Code::EmptyMap, "it has no walls, so it gets no nodes; draw a sector");
    if target == Some(Target::Vanilla) { fault } else { fault.into_warning() }
}

/// The sector that each side of a linedef faces, if that side is to have segs.
fn seg_sectors(
    level: &Level,
    own: &Linedef,
    tricks: &Tricks,
    options: &Options,
) -> [Option<u32>; 2] {
    let sectors @ [front, back] = level.sectors_of(own);
    let is_blank = |side: Side| level.sidedefs[own.sidedefs[side] as usize].middle.is_blank();
    let is_skipped = |side: Side| options.skip_unseen_sides && front == back && is_blank(side);
    Side::BOTH.map(|side| sectors[side].filter(|_| tricks.has_seg(own, side) && !is_skipped(side)))
}

/// The walls, with any that part polyobjects, and how their tree is to be built.
fn tree_input<'a>(
    level: &Level,
    walls: &'a Walls,
    (tricks, polyobjects): (&Tricks, &[Polyobject]),
    options: &Options,
) -> (Cow<'a, [Wall]>, drova_tree::walls::Options) {
    let mut settings = walls.options();
    settings.search = options.search.clone();
    let forced = options.search.splitter_order.iter();
    settings.search.splitter_order =
        forced.flat_map(|&linedef| walls.of_linedef(linedef)).collect();
    let precious = level.linedefs.iter().filter(|linedef| tricks.is_precious(linedef));
    let lines = precious.map(|linedef| level.points_of(linedef).map(DVec2::from).into());
    let shapes = lines.chain(polyobjects.iter().flat_map(|own| own.shapes.clone()));
    let on_grid = |shape: Vec<DVec2>| shape.into_iter().map(|at| walls.grid_point(at)).collect();
    settings.keep_whole = shapes.map(on_grid).collect();
    settings.keep_apart = polyobjects.iter().map(|own| walls.grid_point(own.middle)).collect();
    let mut all = Cow::from(&walls.walls);
    polyobjects::dividers(polyobjects, walls).for_each(|wall| all.to_mut().push(wall));
    (all, settings)
}
