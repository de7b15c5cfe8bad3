//! Where players look from.

use drova_formats::quake::Bsp;
use drova_geom::{Bounds, DVec3};

use super::parents::Parents;
use crate::{Level, records};
use rayon::prelude::*;

/// In each sample. A cell that holds a thousandth of the level gets some thirty.
const EYES: usize = 1 << 15;

/// Points are tried so many at a time, and a level with hardly any room for a player gets fewer eyes
/// than it should after so many batches.
const BATCH: usize = 1 << 12;
const MOST_BATCHES: usize = 256;

/// One eye in so many is somewhere in a jump, so that nothing is gained by a cut that skims the
/// head of a player who stands still.
const JUMPERS: usize = 4;
const JUMP_HEIGHT: f64 = 45.0;

const LONGEST_FALL: f64 = 4096.0;

/// The steps of a sequence that fills a cube evenly: the roots of primes, after Richtmyer.
const PRIMES: [f64; 5] = [2.0, 3.0, 5.0, 7.0, 11.0];

/// The eyes of players who are dropped from all over the open air. Where no player fits at all,
/// they are points in the air.
pub(crate) fn samples<const N: usize>(level: &Level) -> [Vec<DVec3>; N] {
    let (points, players) = (level.hull(0, 0).expect("the world has a tree"), level.hull(0, 1));
    let eye_height = level.eye_height();
    let land = |(number, &(from, lift)): (usize, &(DVec3, f64))| {
        let to = from - DVec3::Z * LONGEST_FALL;
        let fall = players?.trace(from, to).filter(|impact| impact.normal.is_some())?;
        let lift = if number % JUMPERS == 0 { lift * JUMP_HEIGHT } else { 0.0 };
        let lift = lift.min(fall.fraction * LONGEST_FALL);
        let eye = from.lerp(to, fall.fraction) + DVec3::Z * (eye_height + lift);
        (!points.contents_at(eye).is_opaque()).then_some(eye)
    };
    let (mut air, mut eyes) = (Vec::new(), Vec::new());
    for batch in open_air(&level.bsp) {
        let numbers = air.len()..air.len() + batch.len();
        eyes.par_extend(numbers.into_par_iter().zip(&batch).filter_map(land));
        air.extend(batch.into_iter().map(|(point, _)| point));
        if eyes.len() >= N * EYES || eyes.is_empty() && air.len() >= N * EYES {
            break;
        }
    }
    let all = if eyes.is_empty() { air } else { eyes };
    let size = EYES.min(all.len() / N);
    std::array::from_fn(|sample| all[sample * size..][..size].into())
}

/// Batches of points that are spread evenly through the open leaves, each with a fraction to spare.
fn open_air(bsp: &Bsp) -> impl Iterator<Item = Vec<(DVec3, f64)>> {
    let (parents, mut volume) = (Parents::of(bsp), 0.0);
    let leaves = bsp.leaves.iter().zip(0..).skip(1).take(bsp.models[0].leaves);
    let boxes = leaves.filter(|(leaf, _)| leaf.contents.is_open()).map(|(leaf, number)| {
        let bounds = records::bounds(leaf.bounds);
        volume += (bounds.max - bounds.min).element_product();
        (volume, number, bounds)
    });
    let boxes: Vec<_> = boxes.collect();
    let point = move |number: usize| {
        let [pick, x, y, z, spare] = PRIMES.map(|prime| (prime.sqrt() * number as f64).fract());
        let &(_, leaf, Bounds { min, max }) =
            boxes.get(boxes.partition_point(|&(below, ..)| below < pick * volume))?;
        let point = min + (max - min) * DVec3::new(x, y, z);
        // Boxes overlap, and leaves do not.
        parents.holds(leaf, point).then_some((point, spare))
    };
    let numbers = |batch: usize| (batch * BATCH).max(1)..(batch + 1) * BATCH;
    (0..MOST_BATCHES).map(move |batch| numbers(batch).into_par_iter().filter_map(&point).collect())
}
