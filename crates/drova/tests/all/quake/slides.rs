//! Players who slide along slopes, traced as the engines trace them.

use drova::DVec3;
use drova::quake::{Format, Level};
use drova_formats::quake::bsp::{Bsp, ContentsCode};

use super::sketch::{room, slab};
use super::{lump, try_compile};
use crate::program::Folder;

const DIST_EPSILON: f64 = 1.0 / 32.0;

struct Engine(Bsp);

impl Engine {
    fn height(&self, node: i32, point: DVec3) -> f64 {
        let plane = self.0.planes[self.0.clipnodes[node as usize].plane];
        let [x, y, z, offset] = plane.equation.map(f64::from);
        DVec3::new(x, y, z).dot(point) - offset
    }

    fn child(&self, node: i32, is_back: bool) -> i32 {
        self.0.clipnodes[node as usize].children[usize::from(is_back)]
    }

    fn is_solid(&self, mut node: i32, point: DVec3) -> bool {
        while node >= 0 {
            node = self.child(node, self.height(node, point) < 0.0);
        }
        node == ContentsCode::SOLID.0
    }

    /// Where a move is stopped, and the normal of the plane that stops it.
    fn trace(&self, node: i32, from: DVec3, to: DVec3) -> Option<(DVec3, DVec3)> {
        let [start, end] = [from, to].map(|at| (node >= 0).then(|| self.height(node, at)));
        let (start, end, is_back) = (start?, end?, start? < 0.0);
        let (near, far) = (self.child(node, is_back), self.child(node, !is_back));
        if is_back == (end < 0.0) {
            return self.trace(near, from, to);
        }
        let share = (start - DIST_EPSILON.copysign(start)) / (start - end);
        let short = from.lerp(to, share.clamp(0.0, 1.0));
        let rise = |axis: DVec3| (self.height(node, from + axis) - start) * start.signum();
        let stop = self.is_solid(far, short).then(|| (short, DVec3::AXES.map(rise).into()));
        self.trace(near, from, short).or(stop).or_else(|| self.trace(far, short, to))
    }
}

#[test]
fn a_player_who_slides_over_a_ridge_is_not_stopped_there() {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut random = move || DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0;
    let boulder = |_| {
        let up = random().normalize();
        let (across, ahead) = up.any_orthonormal_pair();
        slab(
            random() * DVec3::new(180.0, 180.0, 20.0),
            [across, ahead, up].map(|at| at * 40.0),
            "rock",
        )
    };
    let map = room(&(0..8).map(boulder).collect::<String>());
    for (format, hull) in [(Format::Bsp29, 1), (Format::Bsp30, 1), (Format::Bsp30, 3)] {
        let file = try_compile(&map, format).unwrap().level.to_bytes();
        let (engine, level) = (Engine(Bsp::read(&file).unwrap()), Level::read(&file).unwrap());
        let (head, exact) = (engine.0.models[0].heads[hull], level.hull(0, hull).unwrap());
        let (mut slides, mut false_stops) = (0, 0);
        while slides < 20_000 {
            let start = random() * 200.0;
            let landing = engine.trace(head, start, start + random() * 200.0);
            let Some((from, normal)) = landing.filter(|_| !engine.is_solid(head, start)) else {
                continue;
            };
            let way = random().reject_from(normal).normalize();
            if let Some((at, wall)) = engine.trace(head, from, from + way * 100.0) {
                false_stops +=
                    usize::from(wall.dot(way) < -0.5 && exact.trace(from, at + way).is_none());
            }
            slides += 1;
        }
        assert!(false_stops <= 2, "{format}, hull {hull}: {false_stops}");
    }
}

#[test]
fn a_boulder_that_stands_alone_has_no_brink_to_spend_clipnodes_on() {
    let half = DVec3::AXES.map(|axis| axis.rotate_z(0.4).rotate_x(0.7) * 40.0);
    let folder = Folder::with("a.map", room(&slab(DVec3::ZERO, half, "rock")));
    let [mended, plain] = ["as hlcsg a", "as hlcsg a -nobrink"].map(|line| {
        folder.drova(line).succeeds();
        lump(&folder.read("a.bsp"), 9).len()
    });
    assert_eq!(mended, plain);
}
