//! A map that is read but not yet compiled, so that its brushes can be asked about and changed.

use drova_geom::{Bounds, DVec3, Plane};
use drova_report::Progress;
use drova_tree::{Child, solids};

use super::brush::{Brush, Facet, Finish};
use super::fill::Sealing;
use super::medium::Layer;
use super::source::Source;
use super::{Compiled, Options, Resolver, csg, expand};
use crate::Error;

pub(crate) struct Draft<'a> {
    source: Source,
    options: &'a Options,
}

/// A brush of the world.
#[derive(Clone, Copy)]
pub(crate) struct BrushRef {
    /// The same in every draft of one map.
    index: usize,
    pub line: usize,
    pub bounds: Bounds<DVec3>,
}

/// A solid brush of the structure.
pub(crate) struct Rock {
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

impl<'a> Draft<'a> {
    pub fn read(map: &[u8], resolver: Resolver<'_>, options: &'a Options) -> Result<Self, Error> {
        Ok(Self { source: Source::read(map, resolver, options)?, options })
    }

    pub fn compile(self) -> Result<Compiled, Error> {
        super::build(self.source, self.options, Progress::default())
    }

    pub fn hints(&self) -> Vec<BrushRef> {
        let is_hint = |brush: &Brush| brush.facets.iter().any(|side| side.finish == Finish::Hint);
        let brushes = self.source.models[0].body.brushes.iter().enumerate();
        brushes.filter(|(_, brush)| is_hint(brush)).map(BrushRef::new).collect()
    }

    pub fn rocks(&self) -> Result<Vec<Rock>, Error> {
        let body =
            expand::for_hull(&self.source.models[0].body, self.source.format, 0, self.options);
        let sealing = Sealing::find(&body, &csg::boundary(&body), &self.source.occupants)?;
        let faces_outside = |facet: &Facet| {
            let (tree, mut found) = (&sealing.tree, false);
            let (whole, is_cell) = ((tree.root(), facet.winding.clone()), |_| false);
            solids::filter_winding(
                (tree, &body.planes),
                whole,
                facet.outside,
                is_cell,
                |cell, _| {
                    found |= matches!(cell, Child::Leaf(leaf) if sealing.is_outside(leaf));
                },
            );
            found
        };
        let rocks = body.brushes.iter().enumerate().filter(|(_, brush)| brush.role.is_rock());
        let rock = |(index, brush): (usize, &Brush)| Rock {
            brush: BrushRef::new((index, brush)),
            planes: brush.facets.iter().map(|facet| facet.plane(&body.planes)).collect(),
            seals: brush.facets.iter().any(faces_outside),
        };
        Ok(rocks.map(rock).collect())
    }

    pub fn without(mut self, brush: BrushRef) -> Self {
        self.source.models[0].body.brushes.remove(brush.index);
        self
    }

    pub fn with_detail(mut self, brushes: &[BrushRef]) -> Self {
        for brush in brushes {
            self.source.models[0].body.brushes[brush.index].role.layer = Layer::Detail;
        }
        self
    }
}
