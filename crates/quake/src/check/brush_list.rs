//! The BSPX brush list, against the brushes of the map.

use drova_formats::quake::ContentsCode;
use drova_geom::{BoxTree, DVec3, Plane};
use drova_report::{Code, Diagnostic};

use super::fault::fault;
use super::source::{ModelSource, Solid};
use crate::convex::{Cell, heights, moved};
use crate::map::role::listed_contents;
use crate::tolerance::SLACK;
use crate::{BrushList, Contents, ListedBrush};

/// Each brush of either must lie within one of the other's, with the same contents.
pub(super) fn check(list: &BrushList, model: usize, source: &ModelSource) -> Vec<Diagnostic> {
    let meant = |solid: &Solid| listed_contents(&solid.brush.role, model == 0);
    let agree = |solid: &Solid, listed: &ListedBrush| {
        // Other compilers also list what is solid only to points.
        let code = meant(solid);
        let contents = code.map_or(solid.brush.contents, ContentsCode::kind);
        solid.brush.role.is_mixed
            || (listed.contents, listed.is_clip) == (contents, code == Some(ContentsCode::CLIP))
    };
    let lacking = source.solids.iter().filter(|solid| meant(solid).is_some()).filter_map(|solid| {
        let core = core(&solid.cell)?;
        let holds =
            |listed: &ListedBrush| agree(solid, listed) && is_within(&core, listed.all_planes());
        let message =
            "the brush list lacks this brush, or gives it another shape or other contents";
        let is_listed = list.touching(core.bounds()).any(holds);
        (!is_listed)
            .then(|| fault(Code::NotSolid, core.centre(), message).on_line(solid.brush.role.line))
    });

    let near = BoxTree::new(source.solids.iter().map(|solid| solid.cell.bounds()));
    let filled = list.brushes().iter().filter(|it| it.is_clip || it.contents != Contents::Empty);
    let strays = filled.filter_map(|listed| {
        let core = core(&Cell::of_box(listed.bounds).within(listed.planes.iter().copied())?)?;
        let holds = |solid: &Solid| agree(solid, listed) && is_within(&core, solid.cell.planes());
        let message = "the brush list has a brush where the map has none like it";
        let is_meant = near.touching(core.bounds()).any(|number| holds(&source.solids[number]));
        (!is_meant).then(|| fault(Code::InvisibleWall, core.centre(), message))
    });
    lacking.chain(strays).collect()
}

/// What is left of a solid however a compiler rounds its planes.
fn core(cell: &Cell) -> Option<Cell> {
    cell.clone().within(cell.planes().map(|plane| moved(plane, -SLACK)))
}

fn is_within(cell: &Cell, mut planes: impl Iterator<Item = Plane<DVec3>>) -> bool {
    planes.all(|plane| heights(plane, cell.corners())[1] < 0.0)
}
