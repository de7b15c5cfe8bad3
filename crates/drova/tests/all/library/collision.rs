//! Sweeps and brushes.

use drova::quake::{Contents, Format, Level, compile};
use drova::scene::{Impact, Scene, Shape, sweep};
use drova::{Bounds, DVec3, polygons};

use super::{any, compiled, no_files};
use crate::program::{corpus, sample};
use crate::quake::sketch::{block, entity, keys, room, slab};

const PLAYER: Bounds<DVec3> =
    Bounds { min: DVec3::new(-16.0, -16.0, -24.0), max: DVec3::new(16.0, 16.0, 32.0) };

const SLACK: f64 = 0.01;

fn wall(texture: &str) -> String {
    block([0.0, -128.0, -128.0], [32.0, 128.0, 128.0], texture)
}

/// The x at which a shape stops, on its way through that wall.
fn stop(level: &Level, shape: impl Into<Shape>) -> Option<f64> {
    let (scene, [from, to]) = (level.scene(&Default::default()).unwrap(), [-200.0, 200.0]);
    let impact = sweep(&scene, shape, DVec3::X * from, DVec3::X * to)?;
    assert_eq!(impact.normal, Some(-DVec3::X));
    Some((from + (to - from) * impact.fraction).round())
}

#[test]
fn sweeps_agree_with_the_hulls_on_what_stops_a_mover() {
    for (map, stops_points, stops_others) in [
        (room(&wall("brick")), true, true),
        (room(&wall("clip")), false, true),
        (room(&wall("skip").replacen("skip", "brick", 1)), true, true),
        (room(&wall("sky1")), false, true),
        (room(&wall("*water")), false, false),
        (room("") + &entity("func_detail_illusionary", &wall("brick")), false, false),
        (room("") + &entity("func_illusionary", &wall("brick")), false, false),
        (room("") + &entity("trigger_once", &wall("trigger")), false, false),
        (room("") + &entity("func_wall", &wall("brick")), true, true),
    ] {
        let [bare, listed] = [false, true].map(|is_on| compiled(&map, |it| it.brush_list = is_on));
        let fresh = compile(map.as_bytes(), &no_files, &Default::default(), Default::default());
        let fresh = fresh.unwrap().level;
        for level in [&bare, &listed, &fresh] {
            assert_eq!(stop(level, Shape::Point), stops_points.then_some(0.0), "{map}");
            assert_eq!(stop(level, DVec3::new(16.0, 16.0, 28.0)), stops_others.then_some(-16.0));
            assert_eq!(stop(level, DVec3::splat(40.0)), stops_others.then_some(-40.0));
        }
        for level in [&listed, &fresh] {
            assert_eq!(stop(level, DVec3::splat(4.0)), stops_others.then_some(-4.0));
            assert_eq!(stop(level, Shape::Sphere(10.0)), stops_others.then_some(-10.0));
        }
    }
}

/// The half edges of a block that is turned every way.
fn turned() -> [DVec3; 3] {
    [[60.0, 30.0, 60.0], [-60.0, 60.0, 30.0], [-30.0, -60.0, 60.0]].map(DVec3::from)
}

#[test]
fn a_sphere_stops_at_its_radius_from_the_sides_edges_and_corners_of_a_solid() {
    let distance = |point: DVec3| {
        let beyond = turned().map(|half| (point.dot(half).abs() / 90.0 - 90.0).max(0.0));
        DVec3::from(beyond).length()
    };
    let map = entity("worldspawn", &slab(DVec3::ZERO, turned(), "brick"));
    let scenes = [false, true].map(|has_list| {
        let level = compiled(&map, |it| (it.brush_list, it.no_fill) = (has_list, true));
        level.scene(&Default::default()).unwrap()
    });
    let outlines =
        scenes[0].tree.pieces().iter().map(|it| polygons::Polygon::new(it.corners().to_vec()));
    let tree = polygons::build(&Vec::from_iter(outlines), &Default::default(), Default::default());
    let (mesh, mut rng) = (Scene::new(tree.unwrap(), Vec::new()), fastrand::Rng::with_seed(1));
    let mut hits = 0;
    for scene in scenes.iter().chain([&mesh]).cycle().take(3000) {
        let (from, to) = (any(&mut rng, 1.0).normalize() * 300.0, any(&mut rng, 200.0));
        let impact = sweep(scene, Shape::Sphere(20.0), from, to);
        let end = impact.map_or(1.0, |impact| impact.fraction);
        assert!((0..=50).all(|step| distance(from.lerp(to, end * f64::from(step) / 50.0)) > 19.98));
        if let Some(normal) = impact.map(|impact| impact.normal.unwrap()) {
            assert!(distance(from.lerp(to, end) - normal * 20.0) < 0.02);
            hits += 1;
        }
    }
    assert!(hits > 600, "{hits}");
}

#[test]
fn a_sphere_rolls_over_the_seam_between_two_brushes() {
    let tile = |x: f64| block([x, -64.0, -256.0], [x + 64.0, 64.0, -200.0], "tile");
    let level = compiled(room(&(tile(-64.0) + &tile(0.0))), |it| it.brush_list = true);
    let ([from, to], list) =
        ([-50.0, 50.0].map(|x| DVec3::new(x, 0.0, -190.0)), level.brush_list(0));
    assert_eq!(list.unwrap().trace(Shape::Sphere(10.0), from, to), None);
    assert_eq!(list.unwrap().trace(Shape::Sphere(10.5), from, to).unwrap().normal, None);
}

#[test]
fn a_brush_has_its_corners_and_its_contents_with_a_list_or_without() {
    let map = entity("worldspawn", &slab(DVec3::ZERO, turned(), "*slime"));
    for has_list in [false, true] {
        let level = compiled(&map, |it| (it.brush_list, it.no_fill) = (has_list, true));
        let [brush] = level.brush_list(0).unwrap().brushes() else { panic!("it has one brush") };
        assert_eq!((brush.contents, brush.corners().len()), (Contents::Slime, 8));
        let is_corner =
            |at: &DVec3| turned().iter().all(|half| (at.dot(*half).abs() - 8100.0).abs() < 0.1);
        assert!(brush.corners().iter().all(is_corner));
    }
}

/// Of so many moves from the open, how many end over the slack from where a hull ends them. One that
/// grazes a slope may stop there or not, so it is enough if a box that differs by the slack would agree.
fn disagreements(level: &Level, (hull, mover): (usize, Bounds<DVec3>), moves: usize) -> usize {
    let (hull, list) = (level.hull(0, hull).unwrap(), level.brush_list(0).unwrap());
    let (bounds, mut rng) = (level.model(0).unwrap().bounds, fastrand::Rng::with_seed(1));
    let mut place = || bounds.centre() + (bounds.max - bounds.centre()) * any(&mut rng, 1.0);
    // Every other one starts on the grid and runs along an axis, and so along the planes of the tree.
    let all = (0..).map(|number| match [place(), place()] {
        [from, to] if number % 2 == 0 => [from, to],
        [from, to] => [from, from.with_x(to.x)].map(|end| (end / 8.0).round() * 8.0),
    });
    let open = all.filter(|&[from, _]| hull.contents_at(from) != Contents::Solid).take(moves);
    let differs = |&[from, to]: &[DVec3; 2]| {
        let way = |impact: Option<Impact>| impact.map_or(1.0, |it| it.fraction) * from.distance(to);
        let with = |margin| way(list.trace(mover.grown(margin), from, to));
        let wanted = way(hull.trace(from, to));
        (with(0.0) - wanted).abs() > SLACK && !(with(SLACK)..=with(-SLACK)).contains(&wanted)
    };
    open.filter(differs).count()
}

#[test]
fn a_players_box_stops_where_the_players_hull_does() {
    let map = room(&(slab(DVec3::splat(60.0), turned(), "brick") + &wall("clip")));
    let crouching = Bounds::around([[-16.0, -16.0, -18.0], [16.0, 16.0, 18.0]].map(DVec3::from));
    for (format, hull) in [(Format::Bsp29, (1, PLAYER)), (Format::Bsp30, (3, crouching))] {
        for has_list in [false, true] {
            let level = compiled(&map, |it| (it.brush_list, it.target) = (has_list, Some(format)));
            assert_eq!(disagreements(&level, hull, 5000), 0, "{format} {has_list}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn in_real_levels_too() {
    for path in sample(corpus("quake/id", "map")) {
        for has_list in [false, true] {
            let map = std::fs::read(&path).unwrap();
            let level = compiled(map, |it| (it.brush_list, it.vis) = (has_list, None));
            assert_eq!(disagreements(&level, (1, PLAYER), 20_000), 0, "{path:?} {has_list}");
        }
    }
}

#[test]
fn an_entity_is_solid_by_its_class_and_flags_however_it_is_drawn() {
    let invisible = [("rendermode", "2"), ("renderamt", "0")];
    for (format, class, pairs, is_solid) in [
        (Format::Bsp30, "func_wall", &invisible[..], true),
        (Format::Bsp30, "func_illusionary", &invisible[..], false),
        (Format::Bsp30, "func_door", &[("spawnflags", "8")][..], false),
        (Format::Bsp29, "func_door", &[("spawnflags", "8")][..], true),
    ] {
        let map = room("") + &entity(class, &(keys(pairs) + &wall("brick")));
        let level = compiled(map, |it| it.target = Some(format));
        assert_eq!(stop(&level, Shape::Point), is_solid.then_some(0.0), "{format} {class}");
    }
}
