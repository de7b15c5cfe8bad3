//! The area of one portal that sight from the source reaches, as a few octagons.

use fearless_simd::{Simd, f32x8, prelude::*};

use crate::flat_winding::{FlatWinding, Octagon};
use crate::tolerance::{MERGE_AREA, ON_EPSILON};

/// With one, a pillar would hide no part of a portal. More than this hide next to nothing more.
const MAX_OCTAGONS: usize = 4;

#[derive(Clone, Copy, Default)]
pub(crate) struct ReachedArea {
    octagons: [Octagon; MAX_OCTAGONS],
    count: u8,
    /// Those that have grown since they were taken, as bits.
    grown: u8,
}

impl ReachedArea {
    pub fn all(&self) -> &[Octagon] {
        &self.octagons[..self.count.into()]
    }

    #[inline(always)]
    pub fn has_grown(&self) -> bool {
        self.grown != 0
    }

    #[inline(always)]
    pub fn take_grown(&mut self) -> Option<Octagon> {
        let octagon = *self.octagons.get(self.grown.trailing_zeros() as usize)?;
        self.grown &= self.grown - 1;
        Some(octagon)
    }

    /// Merges a part into the octagon where that adds the least hidden area, or keeps it apart.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, winding: &FlatWinding, part: f32x8<S>) {
        let count = usize::from(self.count);
        let mut best = (f32::MAX, count, part);
        for (at, &old) in self.octagons[..count].iter().enumerate() {
            let old = f32x8::simd_from(part.simd, old);
            if !part.simd_gt(old + ON_EPSILON).any_true() {
                return;
            }
            let both = part.max(old);
            let added =
                sum(winding.area_terms(both) - winding.area_terms(old) - winding.area_terms(part));
            if added < best.0 {
                best = (added, at, both);
            }
        }
        let (added, mut at, mut octagon) = best;
        if added > MERGE_AREA && count < MAX_OCTAGONS {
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
