//! What every working set of one build shares: the walls as they were given.

use drova_geom::{IVec2, Line, Margins, Side};
use drova_report::Progress;

use super::{Options, Wall};
use crate::BuildError;
use crate::tolerance::WALL_HEIGHT_ERROR;

/// One side of one wall. It also names the wall's line, turned to have that side in front.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct WallSide(u32);

impl WallSide {
    pub fn new(wall: usize, side: Side) -> Self {
        Self(2 * wall as u32 + side as u32)
    }

    pub fn wall(self) -> usize {
        self.0 as usize / 2
    }

    pub fn side(self) -> Side {
        Side::BOTH[self.0 as usize % 2]
    }

    pub fn reversed(self) -> Self {
        Self(self.0 ^ 1)
    }
}

pub(super) struct WallInput<'a> {
    pub walls: &'a [Wall],
    lines: Vec<Line>,
    /// For each wall, its unit normal and offset.
    estimates: Vec<[f32; 3]>,
    pub margins: Margins,
    pub ranks: Vec<u32>,
    pub options: &'a Options,
    pub progress: Progress<'a>,
}

impl<'a> WallInput<'a> {
    pub fn new(
        walls: &'a [Wall],
        options: &'a Options,
        progress: Progress<'a>,
    ) -> Result<Self, BuildError> {
        let (mut lines, mut estimates) =
            (Vec::with_capacity(walls.len()), Vec::with_capacity(walls.len()));
        let is_far = |corner: &IVec2| corner.as_i64vec2().abs().max_element() > Line::RANGE.into();
        if let Some(shape) = options.keep_whole.iter().position(|shape| shape.iter().any(is_far)) {
            return Err(BuildError::BadPolygon(shape));
        }
        let mut extent = 0;
        for (index, &Wall { ends: [from, to], .. }) in walls.iter().enumerate() {
            let line = Line::new(from, to).ok_or(BuildError::BadWall(index))?;
            let plane = line.plane();
            lines.push(line);
            estimates
                .push((plane.normal.extend(plane.offset) / plane.normal.length()).as_vec3().into());
            extent = extent.max(from.abs().max(to.abs()).max_element());
        }
        Ok(Self {
            walls,
            lines,
            estimates,
            margins: Margins { on: extent as f32 * WALL_HEIGHT_ERROR, sliver: options.sliver },
            ranks: options.search.ranks(walls.len()),
            options,
            progress,
        })
    }

    pub fn line(&self, face: WallSide) -> Line {
        self.lines[face.wall()].facing(face.side())
    }

    pub fn estimate(&self, face: WallSide) -> ([f32; 2], f32) {
        let [x, y, offset] =
            self.estimates[face.wall()].map(|value| value * [1.0, -1.0][face.side()]);
        ([x, y], offset)
    }

    pub fn region(&self, face: WallSide) -> Option<u32> {
        self.walls[face.wall()].regions[face.side()]
    }
}
