//! REJECT, beside sight lines that are tried one by one.

use std::collections::BTreeSet;

use drova::DVec2;

use super::sketch::NONE;
use super::{RawWad, Sketch, build};

pub fn sees(built: &RawWad, [from, to]: [i32; 2]) -> bool {
    let bit = from as usize * (built.lump("SECTORS").len() / 26) + to as usize;
    built.lump("REJECT")[bit / 8] >> (bit % 8) & 1 == 0
}

/// A grid of rooms, each a sector, of which some are solid. Its corners are shaken by up to `shake`.
fn maze(rng: &mut fastrand::Rng, side: i32, shake: i32) -> Sketch {
    let corner =
        |at: i32| [at % (side + 1), at / (side + 1)].map(|at| at * 64 + rng.i32(-shake..=shake));
    let corners: Vec<_> = (0..(side + 1).pow(2)).map(corner).collect();
    // Some rooms share a sector with one that is far away.
    let rooms: Vec<_> =
        (0..side * side).map(|at| if rng.u8(..3) == 0 { NONE } else { at % 50 }).collect();
    let room = |x, y| {
        if (0..side).contains(&x) && (0..side).contains(&y) {
            rooms[(y * side + x) as usize]
        } else {
            NONE
        }
    };
    let mut map = Sketch::default();
    for (x, y, [dx, dy]) in (0..=side)
        .flat_map(|x| (0..=side).flat_map(move |y| [[1, 0], [0, 1]].map(|way| (x, y, way))))
    {
        let end = |x, y| corners[(y * (side + 1) + x) as usize];
        match [room(x, y - dx), room(x - dy, y)] {
            [NONE, NONE] => {}
            [NONE, left] => map.line(end(x + dx, y + dy), end(x, y), [left, NONE]),
            sides => map.line(end(x, y), end(x + dx, y + dy), sides),
        }
    }
    map
}

/// The pairs that are met on lines which pass close by two corners.
fn sighted(map: &Sketch, rng: &mut fastrand::Rng) -> BTreeSet<[i32; 2]> {
    let place = |end: [i32; 2]| DVec2::from(end.map(f64::from));
    let corners: BTreeSet<_> = map.lines.iter().flat_map(|line| line.0).collect();
    let mut pairs = BTreeSet::new();
    for (&a, &b) in corners.iter().flat_map(|a| corners.range(..*a).map(move |b| (a, b))) {
        for [first, second] in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
            let aside = (place(b) - place(a)).perp().normalize() * 1e-3;
            let from = place(a) + aside * first * (1.0 + rng.f64());
            let way = place(b) + aside * second * (1.0 + rng.f64()) - from;
            let crossing = |&(ends, sectors): &([[i32; 2]; 2], [i32; 2])| {
                let [start, end] = ends.map(|end| place(end) - from);
                let (before, after) = (way.perp_dot(start), way.perp_dot(end));
                (before * after < 0.0).then(|| {
                    (start.perp_dot(end) / (after - before), sectors[usize::from(before < 0.0)])
                })
            };
            let mut entered: Vec<_> = map.lines.iter().filter_map(crossing).collect();
            entered.sort_by(|a, b| a.0.total_cmp(&b.0));
            for run in entered.split(|&(_, sector)| sector == NONE) {
                pairs.extend(run.iter().flat_map(|a| run.iter().map(|b| [a.1, b.1])));
            }
        }
    }
    pairs
}

#[test]
fn exactly_the_pairs_that_no_line_joins_are_rejected() {
    let mut rng = fastrand::Rng::with_seed(5);
    for shake in [0, 3, 15].repeat(4) {
        let map = maze(&mut rng, 8, shake);
        let (built, sighted) = (build(&map.wad()), sighted(&map, &mut rng));
        let sectors: BTreeSet<_> = sighted.iter().map(|pair| pair[0]).collect();
        for pair in sectors.iter().flat_map(|&a| sectors.iter().map(move |&b| [a, b])) {
            assert_eq!(sees(&built, pair), sighted.contains(&pair), "{pair:?}, shaken by {shake}");
        }
        assert!(sighted.len() < sectors.len().pow(2) * 9 / 10);
    }
}

#[test]
fn a_shut_door_hides_nothing() {
    let mut map = Sketch::room(512);
    map.square([0, 0], 100, [1, 0]);
    map.square([0, 0], 50, [2, 1]);
    let mut source = map.wad();
    source.lump_mut("SECTORS")[26..30].fill(0);
    assert!(sees(&build(&source), [0, 2]));
}

#[test]
fn a_self_referencing_sector_sees_what_its_surroundings_see() {
    let mut map = Sketch::room(512);
    map.square([-200, 0], 100, [1, 1]);
    map.square([200, 0], 50, [2, 0]);
    map.square([2000, 0], 50, [3, NONE]);
    let built = build(&map.wad());
    assert_eq!([0, 1, 2, 3].map(|other| sees(&built, [1, other])), [true, true, true, false]);
}

#[test]
fn sight_passes_from_one_unclosed_sector_to_another() {
    let mut map = Sketch::default();
    for sector in 0..3 {
        map.square([sector * 300, 0], 50, [sector, NONE]);
    }
    // The walls that face each other, of the first two.
    map.lines.remove(4);
    map.lines.remove(2);
    let built = build(&map.wad());
    assert!(sees(&built, [0, 1]) && !sees(&built, [0, 2]));
}
