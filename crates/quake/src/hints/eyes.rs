//! Where players look from.

use drova_geom::{Bounds, DVec3};

use crate::vis::is_open;
use crate::{Contents, Level};

/// In each sample. A cell that holds a thousandth of the level gets some thirty.
const EYES: usize = 1 << 15;

/// A level with hardly any room for a player gets fewer eyes than that.
const MOST_DROPS: usize = 32 * EYES;

/// One eye in so many is somewhere in a jump, so that nothing is gained by a cut that skims the
/// head of a player who stands still.
const JUMPERS: usize = 4;
const JUMP_HEIGHT: f64 = 45.0;

const LONGEST_FALL: f64 = 4096.0;

/// The steps of a sequence that fills a cube evenly: the roots of primes, after Richtmyer.
const PRIMES: [f64; 5] = [2.0, 3.0, 5.0, 7.0, 11.0];

/// The eyes of players who are dropped from all over the open air. Where no player fits at all,
/// they are points in the air.
pub(super) fn two_samples(level: &Level) -> [Vec<DVec3>; 2] {
    let hull = |number| level.hull(0, number).expect("the world has its hulls");
    let (points, players) = (hull(0), hull(1));
    let is_clear = |&at: &DVec3| !matches!(points.contents_at(at), Contents::Solid | Contents::Sky);
    let land = |(number, (from, lift)): (usize, (DVec3, f64))| {
        let to = from - DVec3::Z * LONGEST_FALL;
        let fall = players.trace(from, to).filter(|impact| impact.normal.is_some())?;
        let lift = if number % JUMPERS == 0 { lift * JUMP_HEIGHT } else { 0.0 };
        let lift = lift.min(fall.fraction * LONGEST_FALL);
        Some(from.lerp(to, fall.fraction) + DVec3::Z * (level.eye_height() + lift))
    };
    let landed = open_air(level).enumerate().filter_map(land).filter(is_clear);
    let mut eyes: Vec<_> = landed.take(2 * EYES).collect();
    if eyes.is_empty() {
        eyes.extend(open_air(level).map(|(point, _)| point).take(2 * EYES));
    }
    [eyes.split_off(eyes.len() / 2), eyes]
}

/// Points spread evenly through the open leaves, each with a fraction to spare.
fn open_air(Level { bsp }: &Level) -> impl Iterator<Item = (DVec3, f64)> {
    let mut volume = 0.0;
    let leaves = (1..=bsp.models[0].leaves).filter(|&leaf| is_open(bsp.leaves[leaf].contents));
    let stack = |leaf: usize| {
        let [a, b, c, d, e, f] = bsp.leaves[leaf].bounds.map(f64::from);
        let bounds = Bounds { min: DVec3::new(a, b, c), max: DVec3::new(d, e, f) };
        volume += (bounds.max - bounds.min).element_product();
        (volume, leaf, bounds)
    };
    let boxes: Vec<_> = leaves.map(stack).collect();
    (1..MOST_DROPS).filter_map(move |number| {
        let [pick, x, y, z, spare] = PRIMES.map(|prime| (prime.sqrt() * number as f64).fract());
        let &(_, leaf, Bounds { min, max }) =
            boxes.get(boxes.partition_point(|&(below, ..)| below < pick * volume))?;
        let (point, mut child) = (min + (max - min) * DVec3::new(x, y, z), bsp.models[0].heads[0]);
        while let Ok(node) = usize::try_from(child).map(|node| &bsp.nodes[node]) {
            child = node.children
                [usize::from(crate::level::plane(bsp, node.plane).height(point) < 0.0)];
        }
        // Boxes overlap, and leaves do not.
        (!child as usize == leaf).then_some((point, spare))
    })
}
