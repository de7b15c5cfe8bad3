//! One map, from linedefs to nodes, BLOCKMAP and REJECT.

use std::borrow::Cow;

use drova_formats::doom::nodes::{NodeFormat, Nodes};
use drova_formats::doom::{Level, Linedef, MapFormat};
use drova_geom::{DVec2, Side};
use drova_report::{Diagnostic, Progress};
use drova_tree::walls::{self, WallTree};

use crate::limits::within;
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
    kept_formats: &[NodeFormat],
    options: &Options,
    progress: Progress<'_>,
) -> Result<Compiled, MapFault> {
    let (tricks, mut warnings) = (&Tricks::of(level, options), Vec::new());
    tricks.add_scrollers(level, &mut warnings);
    if level.format != MapFormat::Udmf {
        Target::Zdoom.level_limits(level).into_iter().try_for_each(within)?;
    }
    tolerate(linedefs::faults(level, options.target), &mut warnings)?;
    // REJECT takes about this share of the time.
    let share = 3 * usize::from(tables.reject);
    let [for_nodes, for_reject] = [1, share].map(|own| progress.part(own, 1 + share));
    // The tables fill the time before the tree has work for a second thread.
    let (trees, (blockmap, reject)) = rayon::join(
        || {
            (!options.keep_nodes)
                .then(|| nodes(level, tricks, kept_formats, options, &mut warnings, for_nodes))
        },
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

/// Notes the warnings among `found`, and fails at the first fault.
fn tolerate(
    found: impl IntoIterator<Item = Diagnostic>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), MapFault> {
    for own in found {
        if own.is_fault() {
            return Err(MapFault::Unplayable(own.into()));
        }
        warnings.push(own);
    }
    Ok(())
}

fn nodes(
    level: &Level,
    tricks: &Tricks,
    kept_formats: &[NodeFormat],
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
    progress: Progress<'_>,
) -> Result<Vec<Nodes>, MapFault> {
    let walls = Walls::of(level, |linedef| {
        let sectors = level.sectors_of(linedef);
        let is_skipped = |side| options.skip_unseen_sides && is_unseen(level, linedef, side);
        Side::BOTH.map(|side| {
            sectors[side].filter(|_| tricks.has_seg(linedef, side) && !is_skipped(side))
        })
    });
    if walls.walls.is_empty() {
        let message = "it has no walls, so it gets no nodes; draw a sector";
        let is_fatal = options.target == Some(Target::Vanilla);
        let fault = Diagnostic::error("empty-map", message);
        tolerate([if is_fatal { fault } else { fault.into_warning() }], warnings)?;
    }
    let polyobjects = if options.no_polyobjects { Vec::new() } else { polyobjects::find(level)? };
    let tree = build_tree(level, &walls, (tricks, &polyobjects), options, progress)?;
    tolerate(polyobjects::faults(&polyobjects, &tree, &walls, options.target), warnings)?;
    warnings.extend(tricks.broken(level, &tree, &walls));
    let trees = choice::round(
        &Exact { level, walls: &walls, tree: &tree, tricks },
        kept_formats,
        options,
        warnings,
    )?;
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
    front == back && level.sidedefs[linedef.sidedefs[side] as usize].middle.is_blank()
}

fn build_tree(
    level: &Level,
    walls: &Walls,
    (tricks, polyobjects): (&Tricks, &[Polyobject]),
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
    settings.keep_apart = polyobjects.iter().map(|own| walls.grid_point(own.middle)).collect();
    let mut all = Cow::from(&walls.walls);
    polyobjects::dividers(polyobjects, walls).for_each(|wall| all.to_mut().push(wall));
    Ok(walls::build(&all, &settings, progress)?)
}
