//! Where in a level a limit is used up.

use std::collections::BTreeMap;

use drova_geom::DVec3;
use drova_report::Limit;
use serde::Serialize;

/// A plan is divided into no more than this many squares each way.
const SQUARES: f64 = 24.0;

/// One limit, and what uses it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Usage {
    /// Whose limit it is, such as a format or an engine.
    pub holder: String,
    /// How much is used.
    pub limit: Limit,
    /// Each thing that counts towards it: where it is, and for how much.
    pub users: Vec<(DVec3, f64)>,
    /// In place of those, for a limit on what one view holds: the worst from each place.
    #[doc(hidden)]
    pub views: Vec<Viewpoint>,
}

/// A view, and how much of a limit it takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// Where the eye is.
    pub eye: DVec3,
    /// Degrees anticlockwise from east.
    pub yaw: f64,
    /// How much.
    pub count: usize,
    /// Whether that is with doors open and lifts down.
    pub is_moved: bool,
}

impl Usage {
    /// A limit of `holder`.
    pub fn new(holder: impl ToString, limit: Limit, users: Vec<(DVec3, f64)>) -> Self {
        Self { holder: holder.to_string(), limit, users, views: Vec::new() }
    }
}

/// A square of the plan, and its share of what is used.
#[derive(Debug, PartialEq, Serialize)]
pub(crate) struct Square {
    /// Its middle, at the mean height of its users.
    middle: [f64; 3],
    side: f64,
    share: f64,
}

/// Gathers users into squares of an editor's grid, for a plan this wide. The busiest is first.
pub(crate) fn squares(users: impl Iterator<Item = (DVec3, f64)>, width: f64) -> Vec<Square> {
    let side = ((width / SQUARES).ceil() as u32).checked_next_power_of_two().unwrap_or(u32::MAX);
    let (side, mut sums, mut total) = (f64::from(side), BTreeMap::new(), 0.0);
    for (at, amount) in users.filter(|&(at, amount)| at.is_finite() && amount > 0.0) {
        let square = (at.truncate() / side).floor().as_ivec2().to_array();
        let (sum, heights) = sums.entry(square).or_insert((0.0, 0.0));
        *sum += amount;
        *heights += amount * at.z;
        total += amount;
    }
    let square = |(square, (sum, heights)): ([i32; 2], (f64, f64))| {
        let [x, y] = square.map(|at| (f64::from(at) + 0.5) * side);
        Square { middle: [x, y, heights / sum], side, share: sum / total }
    };
    let mut squares: Vec<_> = sums.into_iter().map(square).collect();
    squares.sort_by(|a, b| b.share.total_cmp(&a.share));
    squares
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_square_that_uses_most_is_first() {
        let users = [([5.0, 5.0, 0.0], 2.0), ([-1.0, 70.0, 8.0], 3.0), ([-60.0, 99.0, 0.0], 3.0)];
        assert_eq!(
            squares(users.into_iter().map(|(at, amount)| (at.into(), amount)), 1000.0),
            [
                Square { middle: [-32.0, 96.0, 4.0], side: 64.0, share: 0.75 },
                Square { middle: [32.0, 32.0, 0.0], side: 64.0, share: 0.25 },
            ]
        );
    }
}
