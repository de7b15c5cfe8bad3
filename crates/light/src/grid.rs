//! Points in rows and columns on a surface, in the coordinates of its luxels.

use std::ops::{Add, Mul};

use glam::{Vec2, Vec3};
use smallvec::SmallVec;

use crate::Lattice;
use crate::lanes::{LANES, Lanes};

/// The rows in a strip of tiles.
const STRIP: usize = LANES.isqrt();

/// The share of its rectangle that a packet keeps clear of on each side. On the very edge, its
/// samples would be in the plane of the next wall, and get none of that wall's light.
const PACKET_INSET: f32 = 0.05;

#[derive(Clone, Copy)]
pub(crate) struct Grid {
    first: Vec2,
    step: Vec2,
    size: [usize; 2],
    /// For how many steps beyond its outer points their slope goes on.
    overhang: f32,
}

/// Up to [`LANES`] points of a grid that lie close together: the place of each in the grid's rows,
/// and its coordinates.
pub(crate) type Tile = SmallVec<[(usize, Vec2); LANES]>;

/// The coordinates of a tile's points. Spare lanes repeat the first.
pub(crate) fn lanes_of(tile: &Tile) -> [Lanes; 2] {
    [0, 1].map(|axis| Lanes::from_fn(|lane| tile.get(lane).unwrap_or(&tile[0]).1[axis]))
}

impl Grid {
    /// The luxels themselves.
    pub fn luxels(lattice: &Lattice) -> Self {
        Self { first: Vec2::ZERO, step: Vec2::ONE, size: lattice.size, overhang: 0.0 }
    }

    /// The corners of the luxels, or points about so many luxels apart each way.
    pub fn corners(lattice: &Lattice, stride: Vec2) -> Self {
        let span = Vec2::from(lattice.size.map(|luxels| luxels as f32));
        let size = (span / stride).ceil().to_array().map(|steps| steps as usize + 1);
        Self::spanning(Vec2::splat(-0.5), span - 0.5, size)
    }

    /// One packet's worth, spread over a rectangle.
    pub fn packet(low: Vec2, high: Vec2) -> Self {
        let (inset, step) =
            ((high - low) * PACKET_INSET, (1.0 - 2.0 * PACKET_INSET) / (STRIP - 1) as f32);
        Self {
            overhang: PACKET_INSET / step,
            ..Self::spanning(low + inset, high - inset, [STRIP; 2])
        }
    }

    fn spanning(first: Vec2, last: Vec2, size: [usize; 2]) -> Self {
        let step = (last - first) / Vec2::from(size.map(|count| (count - 1) as f32));
        Self { first, step: step.max(Vec2::splat(f32::EPSILON)), size, overhang: 0.0 }
    }

    pub fn len(&self) -> usize {
        self.size[0] * self.size[1]
    }

    /// The coordinates of a point, by its place in the rows.
    pub fn point(&self, at: usize) -> Vec2 {
        self.first + self.step * Vec2::new((at % self.size[0]) as f32, (at / self.size[0]) as f32)
    }

    /// The coordinates of every point, row by row.
    pub fn points(self) -> impl Iterator<Item = Vec2> {
        let row = move |y| (0..self.size[0]).map(move |x| Vec2::new(x as f32, y as f32));
        (0..self.size[1]).flat_map(row).map(move |place| self.first + self.step * place)
    }

    /// Every point once. Strips run to and fro, so a tile that ends one and starts the next is small.
    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        let [width, height] = self.size;
        let mut points = (0..height).step_by(STRIP).flat_map(move |top| {
            let column = move |x| (top..height.min(top + STRIP)).map(move |y| (x, y));
            let turn = move |x| if (top / STRIP).is_multiple_of(2) { x } else { width - 1 - x };
            (0..width).map(turn).flat_map(column)
        });
        let point = move |(x, y): (usize, usize)| {
            (y * width + x, self.first + self.step * Vec2::new(x as f32, y as f32))
        };
        let tile = move || points.by_ref().take(LANES).map(point).collect::<Tile>();
        std::iter::repeat_with(tile).take(self.len().div_ceil(LANES))
    }

    /// The four points round a place, each with its bilinear weight.
    pub fn weights(&self, at: Vec2) -> [(usize, f32); 4] {
        let place = (at - self.first) / self.step;
        let [(left, right, across), (top, bottom, down)] = [0, 1].map(|axis| {
            let last = self.size[axis] - 1;
            let place = place[axis].clamp(-self.overhang, last as f32 + self.overhang);
            let before = (place as u32 as usize).min(last.saturating_sub(1));
            (before, last.min(before + 1), place - before as f32)
        });
        let [top, bottom] = [top, bottom].map(|row| row * self.size[0]);
        [
            (top + left, (1.0 - across) * (1.0 - down)),
            (top + right, across * (1.0 - down)),
            (bottom + left, (1.0 - across) * down),
            (bottom + right, across * down),
        ]
    }

    /// The mean over each luxel of a value that each point has, with a weight.
    pub fn luxel_means<T>(
        &self,
        lattice: &Lattice,
        values: &[T],
        weights: &[f32],
    ) -> impl Iterator<Item = T>
    where
        T: Copy + Default + Add<Output = T> + Mul<f32, Output = T>,
    {
        // One place in the middle of each cell that a luxel covers.
        let size = self.step.recip().round().max(Vec2::ONE);
        let within = Self {
            first: 0.5 / size - 0.5,
            step: size.recip(),
            size: size.to_array().map(|it| it as usize),
            overhang: 0.0,
        };
        Self::luxels(lattice).points().map(move |luxel| {
            let (mut sum, mut total) = (T::default(), 0.0);
            for offset in within.points() {
                for (point, weight) in self.weights(luxel + offset) {
                    let weight = weight * weights[point];
                    (sum, total) = (sum + values[point] * weight, total + weight);
                }
            }
            sum * total.recip()
        })
    }

    /// The value at a place, from one for each point.
    pub fn interpolate(&self, values: &[Vec3], at: Vec2) -> Vec3 {
        let [a, b, c, d] = self.weights(at).map(|(point, weight)| values[point] * weight);
        a + b + c + d
    }
}
