//! Flat convex polygons of up to eight corners, a corner to each lane.

use fearless_simd::{Simd, f32x8, prelude::*, u8x32};

use crate::tolerance::{MIN_DIVISOR, ON_EPSILON};

#[derive(Clone, Copy)]
pub(crate) struct SimdWinding<S: Simd> {
    /// Lanes beyond the last corner repeat it.
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub sides: usize,
}

/// A clipped winding: each of its corners lies between the old corners `from` and `to`.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct ClipCase {
    /// As the bytes of their lanes.
    from: [u8; 32],
    to: [u8; 32],
}

/// Each case and its count of sides. The key has a bit for each corner that is kept, and one above.
static CLIP_CASES: ([ClipCase; 512], [u8; 512]) = {
    let (mut cases, mut sides) = ([ClipCase { from: [0; 32], to: [0; 32] }; 512], [0; 512]);
    let mut key: usize = 8;
    while key < 512 {
        let count = key.ilog2() as usize;
        let (mut pairs, mut left, mut at) = ([[0; 2]; 16], 0, 0);
        while at < count {
            let next = (at + 1) % count;
            let (is_in, is_next_in) = (key >> at & 1 == 1, key >> next & 1 == 1);
            if is_in {
                pairs[left] = [at, at];
                left += 1;
            }
            if is_in != is_next_in {
                pairs[left] = if is_in { [at, next] } else { [next, at] };
                left += 1;
            }
            at += 1;
        }
        let mut byte = 0;
        while byte < 32 && left > 0 {
            let lane = byte / 4;
            // A cut that would make a ninth corner is not made.
            let [from, to] = if left > 8 {
                [if lane < count { lane } else { count - 1 }; 2]
            } else {
                pairs[if lane < left { lane } else { left - 1 }]
            };
            cases[key].from[byte] = (4 * from + byte % 4) as u8;
            cases[key].to[byte] = (4 * to + byte % 4) as u8;
            byte += 1;
        }
        sides[key] = if left > 8 { count } else { left } as u8;
        key += 1;
    }
    (cases, sides)
};

impl<S: Simd> SimdWinding<S> {
    #[inline(always)]
    pub fn heights(&self, [a, b, c]: [f32; 3]) -> f32x8<S> {
        self.x * a + self.y * b + c
    }

    /// Cuts away where `a x + b y + c` is negative, and gives nothing if that only grazes it.
    #[inline(always)]
    pub fn clip(self, line: [f32; 3]) -> Option<Self> {
        let (simd, heights) = (self.x.simd, self.heights(line));
        if !heights.simd_gt(ON_EPSILON).any_true() {
            return None;
        } else if !heights.simd_lt(-ON_EPSILON).any_true() {
            return Some(self);
        }
        let top = 1 << self.sides;
        let key = (heights.simd_gt(0.0).to_bitmask() as usize & (top - 1) | top) % 512;
        let ClipCase { from, to } = &CLIP_CASES.0[key];
        let (from, to) = (u8x32::from_slice(simd, from), u8x32::from_slice(simd, to));
        let (start, end) = (heights.swizzle_dyn(from), heights.swizzle_dyn(to));
        let share = start / (start - end).max(MIN_DIVISOR);
        let (x, y) = (self.x.swizzle_dyn(from), self.y.swizzle_dyn(from));
        Some(Self {
            x: x + (self.x.swizzle_dyn(to) - x) * share,
            y: y + (self.y.swizzle_dyn(to) - y) * share,
            sides: CLIP_CASES.1[key].into(),
        })
    }
}
