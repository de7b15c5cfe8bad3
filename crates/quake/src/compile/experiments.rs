//! Questions about the brushes of a map, and changes to them, for the study of its hints.

use drova_geom::{Bounds, DVec3, GridPlane, IVec3, Plane};
use drova_report::Progress;
use drova_tree::{Child, solids};

use super::fill::Flood;
use super::{Brush, BrushSide, Job, MapSource, SideKind, Union, WORLD, csg};
use crate::map::role::Role;
use crate::{DetailLevel, Error};

/// A brush of the world.
#[derive(Clone, Copy)]
pub(crate) struct BrushRef {
    /// The same in every copy of one source.
    index: usize,
    pub line: usize,
    pub bounds: Bounds<DVec3>,
}

/// A solid brush of the structure.
pub(crate) struct StructuralBrush {
    pub brush: BrushRef,
    pub planes: Vec<Plane<DVec3>>,
    /// Whether it touches the outside. Any number of those that do not can go without a leak.
    pub seals: bool,
}

impl BrushRef {
    fn new((index, brush): (usize, &Brush)) -> Self {
        Self { index, line: brush.role.line, bounds: brush.bounds }
    }
}

impl MapSource {
    pub fn hints(&self) -> Vec<BrushRef> {
        let is_hint = |brush: &Brush| brush.sides.iter().any(|side| side.kind == SideKind::Hint);
        let brushes = self.models[WORLD].brush_set.brushes.iter().enumerate();
        brushes.filter(|(_, brush)| is_hint(brush)).map(BrushRef::new).collect()
    }

    pub fn structural_brushes(&self) -> Result<Vec<StructuralBrush>, Error> {
        let job = Job::new(self, Progress::default());
        let Union { brush_set, faces } = csg::union_of_model(job, WORLD)?;
        let flood = Flood::of_world(job, &brush_set, &faces, DetailLevel::Structural)?;
        let (tree, planes) = (&flood.tree, &brush_set.planes);
        let faces_outside = |side: &BrushSide| {
            let (whole, mut found) = ((tree.root(), side.winding.clone()), false);
            let note = |cell, _| found |= matches!(cell, Child::Leaf(at) if flood.is_outside(at));
            solids::filter_winding((tree, planes), whole, side.outside, |_| false, note);
            found
        };
        let brushes = brush_set
            .brushes
            .iter()
            .enumerate()
            .filter(|(_, brush)| brush.role.is_structural_solid());
        let describe = |(index, brush): (usize, &Brush)| StructuralBrush {
            brush: BrushRef::new((index, brush)),
            planes: brush.sides.iter().map(|side| side.plane(planes)).collect(),
            seals: brush.sides.iter().any(faces_outside),
        };
        Ok(brushes.map(describe).collect())
    }

    /// Each hint is a brush, as three points of each side. Its first side is the one that cuts.
    pub fn with_hints(mut self, hints: impl Iterator<Item = [[IVec3; 3]; 6]>) -> Self {
        let world = &mut self.models[WORLD].brush_set;
        for sides in hints {
            let kinds = [SideKind::Hint].into_iter().chain([SideKind::Hidden; 5]);
            let side = |([a, b, c], kind): ([IVec3; 3], _)| {
                let (plane, outside) = world.planes.add(GridPlane::through([a, c, b])?);
                Some((plane, outside, kind))
            };
            let sides: Vec<_> = sides.into_iter().zip(kinds).filter_map(side).collect();
            world.brushes.extend(world.shape(&sides, Role::default()));
        }
        self
    }

    /// They are most of a build, and no hint changes them.
    pub fn without_clip_hulls(mut self) -> Self {
        self.options.omit_hulls.extend(1..self.game.hulls());
        self
    }

    pub fn without(mut self, brush: BrushRef) -> Self {
        self.models[WORLD].brush_set.brushes.remove(brush.index);
        self
    }

    pub fn with_detail(mut self, brushes: &[BrushRef]) -> Self {
        for brush in brushes {
            self.models[WORLD].brush_set.brushes[brush.index].role.detail = DetailLevel::Detail;
        }
        self
    }
}
