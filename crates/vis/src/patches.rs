//! The parts of one gate that sight gets to.

use fearless_simd::{Simd, f32x8, prelude::*};

use crate::GRAZE;
use crate::gate::{Gate, Reach};

/// With one, a pillar would cast no shadow on a gate. More than this hide next to nothing more.
const MAX_PATCHES: usize = 4;

#[derive(Clone, Copy, Default)]
pub(crate) struct Patches {
    octagons: [Reach; MAX_PATCHES],
    count: u8,
    /// Those that have grown since they were taken, as bits.
    grown: u8,
}

impl Patches {
    pub fn all(&self) -> &[Reach] {
        &self.octagons[..self.count.into()]
    }

    #[inline(always)]
    pub fn has_grown(&self) -> bool {
        self.grown != 0
    }

    #[inline(always)]
    pub fn take_grown(&mut self) -> Option<Reach> {
        let octagon = *self.octagons.get(self.grown.trailing_zeros() as usize)?;
        self.grown &= self.grown - 1;
        Some(octagon)
    }

    /// Joins a part to the patch that it adds the least shadow to, or gives it a patch of its own.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, gate: &Gate, part: f32x8<S>) {
        let count = usize::from(self.count);
        let mut best = (f32::MAX, count, part);
        for (at, &old) in self.octagons[..count].iter().enumerate() {
            let old = f32x8::simd_from(part.simd, old);
            if !part.simd_gt(old + GRAZE).any_true() {
                return;
            }
            let both = part.max(old);
            let shadow = sum(gate.wedges(both) - gate.wedges(old) - gate.wedges(part));
            if shadow < best.0 {
                best = (shadow, at, both);
            }
        }
        let (shadow, mut at, mut octagon) = best;
        if shadow > 1.0 && count < MAX_PATCHES {
            (at, octagon) = (count, part);
            self.count += 1;
        }
        self.octagons[at] = octagon.into();
        self.grown |= 1 << at;
    }
}

/// In the same order on every instruction set.
#[inline(always)]
fn sum<S: Simd>(lanes: f32x8<S>) -> f32 {
    let (low, high) = lanes.split();
    let [a, b, c, d] = (low + high).into();
    (a + c) + (b + d)
}
