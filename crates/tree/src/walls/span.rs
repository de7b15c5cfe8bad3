//! Part of a wall while the tree is being built, and the exact test that places it.

use drova_geom::{DVec2, IVec2, Line, Side};

use super::Seg;
use super::input::{WallInput, WallSide};

/// Grid points up to here are exact in `f32`, and their heights above a line in `f64`.
const EXACT_RANGE: f64 = (1 << 24) as f64;

#[derive(Clone, Copy)]
pub(super) struct WallSpan {
    /// The ends, rounded. The true ones follow from `face` and `cut_by`.
    pub ends: [[f32; 2]; 2],
    /// How many segs it stands for, and twice any emphasis.
    pub weight: u8,
    pub face: WallSide,
    /// For each end, the line that made it, or `face` itself at the wall's own end.
    cut_by: [WallSide; 2],
    /// For each end, whether `ends` differs from the truth.
    rounded: [bool; 2],
    /// Known to hide nothing in its set, and so in any part of it.
    pub hides_nothing: bool,
}

// Sorting is mostly copying, and this is two vector moves.
const _: () = assert!(size_of::<WallSpan>() == 32);

/// How many spans are sorted at a time.
const BATCH: usize = 64;

/// Buffers for [`LineSplitter::sort_clear`] to write spans that may not be kept.
pub(super) type SortBuffers = Option<Box<[[WallSpan; BATCH]; 2]>>;

/// A partition, prepared for placing many spans.
pub(super) struct LineSplitter<'a> {
    input: &'a WallInput<'a>,
    pub face: WallSide,
    pub line: Line,
    origin: DVec2,
    direction: DVec2,
    /// Estimated heights below this prove nothing about a rounded end.
    max_error: f64,
    /// Whether estimated heights are exact for ends that are not rounded.
    small: bool,
}

impl<'a> LineSplitter<'a> {
    pub fn new(input: &'a WallInput<'a>, face: WallSide) -> Self {
        let line = input.line(face);
        let [origin, end] = line.points().map(|point| point.as_dvec2());
        let direction = end - origin;
        let max_error = f64::from(input.margins.on) * direction.abs().element_sum();
        let small = origin.abs().max(end.abs()).max_element() <= EXACT_RANGE;
        Self { input, face, line, origin, direction, max_error, small }
    }

    /// Keeps the spans that are clearly in front, and moves those clearly behind to `behind` and
    /// the rest to `unclear`.
    ///
    /// Sides are as good as random, so each span is written to all three and nothing branches.
    pub fn sort_clear(
        &self,
        spans: &mut Vec<WallSpan>,
        behind: &mut Vec<WallSpan>,
        unclear: &mut Vec<WallSpan>,
        buffers: &mut SortBuffers,
    ) {
        let (([x, y], offset), max_error) = (self.input.estimate(self.face), self.input.margins.on);
        let (high, low) = (offset + max_error, offset - max_error);
        let Some(&first) = spans.first() else { return };
        let [back_batch, other_batch] =
            &mut **buffers.get_or_insert_with(|| Box::new([[first; BATCH]; 2]));
        let mut fronts = 0;
        for start in (0..spans.len()).step_by(BATCH) {
            let (mut backs, mut others) = (0, 0);
            for index in start..spans.len().min(start + BATCH) {
                let span = spans[index];
                let [from, to] = span.ends.map(|end| end[0] * x + end[1] * y);
                let (in_front, in_back) = ((from > high) & (to > high), (from < low) & (to < low));
                (spans[fronts], back_batch[backs % BATCH], other_batch[others % BATCH]) =
                    (span, span, span);
                fronts += usize::from(in_front);
                backs += usize::from(in_back);
                others += usize::from(in_front == in_back);
            }
            behind.extend_from_slice(&back_batch[..backs]);
            unclear.extend_from_slice(&other_batch[..others]);
        }
        spans.truncate(fronts);
    }

    /// A number for each end of `span` whose sign is exactly its side.
    #[inline(always)]
    pub fn heights(&self, span: &WallSpan) -> [f64; 2] {
        let heights = span.ends.map(|end| (widen(end) - self.origin).perp_dot(self.direction));
        let near = heights[0].abs().min(heights[1].abs()) <= self.max_error;
        if near & (span.rounded[0] | span.rounded[1] | !self.small) {
            return self.exact_heights(span);
        }
        heights
    }

    #[inline(never)]
    fn exact_heights(&self, span: &WallSpan) -> [f64; 2] {
        let own = self.input.line(span.face);
        [0, 1].map(|end| {
            let side = match span.cut_line(end) {
                None => Side::of(self.line.height(own.points()[end])),
                Some(cut_line) => self.line.side_of_crossing(&own, &self.input.line(cut_line)),
            };
            side.map_or(0.0, |side| [1.0, -1.0][side])
        })
    }

    /// The two parts of a span that crosses, starting with the one that holds its first end.
    pub fn cut(&self, span: WallSpan) -> [WallSpan; 2] {
        let own = self.input.line(span.face);
        let point = own.crossing(&self.line);
        let grid = point.as_ivec2();
        let exact = is_small(grid) && own.height(grid) == 0 && self.line.height(grid) == 0;
        [1, 0].map(|end| {
            let mut part = span;
            part.ends[end] = if exact { grid.as_vec2() } else { point.as_vec2() }.into();
            part.cut_by[end] = self.face;
            part.rounded[end] = !exact;
            part
        })
    }
}

impl WallSpan {
    /// The whole of a wall. One with no face has no weight.
    pub fn whole(input: &WallInput, wall: usize) -> Self {
        let [front, back] =
            Side::BOTH.map(|side| input.region(WallSide::new(wall, side)).is_some());
        let face = WallSide::new(wall, if front { Side::Front } else { Side::Back });
        let ends = input.line(face).points();
        Self {
            ends: ends.map(|end| end.as_vec2().into()),
            weight: u8::from(front) + u8::from(back),
            face,
            cut_by: [face; 2],
            rounded: ends.map(|end| !is_small(end)),
            hides_nothing: false,
        }
    }

    pub fn is_two_faced(&self) -> bool {
        self.weight.is_multiple_of(2)
    }

    fn cut_line(&self, end: usize) -> Option<WallSide> {
        Some(self.cut_by[end]).filter(|cut_line| cut_line.wall() != self.face.wall())
    }

    /// Each face, as a span of its own.
    #[inline]
    pub fn faces(self) -> impl Iterator<Item = Self> {
        let front = Self { weight: (self.weight - 1) | 1, ..self };
        let back = Self {
            ends: [self.ends[1], self.ends[0]],
            face: self.face.reversed(),
            cut_by: [self.cut_by[1], self.cut_by[0]],
            rounded: [self.rounded[1], self.rounded[0]],
            ..front
        };
        std::iter::once(front).chain(self.is_two_faced().then_some(back))
    }

    pub fn length_squared(&self) -> f64 {
        widen(self.ends[0]).distance_squared(widen(self.ends[1]))
    }

    /// Adds a seg for each face.
    #[inline]
    pub fn add_segs(&self, input: &WallInput, segs: &mut Vec<Seg>) {
        let [from, to] = [0, 1].map(|end| {
            if !self.rounded[end] {
                return widen(self.ends[end]);
            }
            // Always along the front, so that both faces get the very same point.
            let own = input.line(WallSide::new(self.face.wall(), Side::Front));
            match self.cut_line(end) {
                Some(cut_line) => own.crossing(&input.line(cut_line)),
                None => input.line(self.face).points()[end].as_dvec2(),
            }
        });
        let (wall, side) = (self.face.wall() as u32, self.face.side());
        segs.push(Seg::new([from, to], wall, side));
        if self.is_two_faced() {
            segs.push(Seg::new([to, from], wall, !side));
        }
    }
}

fn widen([x, y]: [f32; 2]) -> DVec2 {
    DVec2::new(x.into(), y.into())
}

fn is_small(point: IVec2) -> bool {
    point.as_dvec2().abs().max_element() <= EXACT_RANGE
}
