//! Keys and time in, frames out.

use std::cell::RefCell;
use std::sync::mpsc::{self, Sender};

use drova_geom::DVec3;
use drova_quake::{self as quake, Assets, Compiled, Focus};
use drova_render::Camera;
use drova_scene::Scene;
use drova_viewer::Key::{self, Char};
use drova_viewer::{Host, Level, Rebuilder, Update, Viewer};

const SIZE: [u32; 2] = [400, 240];

/// The rows of the status line, which shows how long the frame took.
const STATUS_ROWS: u32 = 22;

/// Where the eye of a player is who stands on the floor.
const START: DVec3 = DVec3::new(-150.0, -40.0, -146.0);

fn brush(low: [f64; 3], high: [f64; 3]) -> String {
    let side = |axis: usize, at: f64, out: f64| {
        let [normal, u, v] = [0, 1, 2].map(|next| DVec3::AXES[(axis + next) % 3]);
        let points = [u * out, DVec3::ZERO, v].map(|step| normal * at + step);
        points.map(|DVec3 { x, y, z }| format!("( {x} {y} {z} ) ")).concat() + "a 0 0 0 1 1\n"
    };
    let sides = [0, 1, 2].map(|axis| side(axis, low[axis], -1.0) + &side(axis, high[axis], 1.0));
    format!("{{\n{}}}\n", sides.concat())
}

/// A slab 16 thick, right across the level.
fn wall(axis: usize, at: f64) -> String {
    let (mut low, mut high) = ([-208.0; 3], [208.0; 3]);
    (low[axis], high[axis]) = (at - 8.0, at + 8.0);
    brush(low, high)
}

/// A room that reaches 192 each way, with a light in each half.
fn room(brushes: &str) -> String {
    let walls: String = (0..3).flat_map(|axis| [wall(axis, -200.0), wall(axis, 200.0)]).collect();
    let light = |x| format!("{{ \"classname\" \"light\" \"origin\" \"{x} 0 0\" }}\n");
    format!("{{ \"classname\" \"worldspawn\"\n{walls}{brushes}}}\n{}{}", light(-99), light(99))
}

fn pillar() -> String {
    brush([0.0, 0.0, -192.0], [48.0, 48.0, 192.0])
}

fn compile(map: &str) -> Compiled {
    let mut options = quake::Options::default();
    options.vis = None;
    quake::compile(map.as_bytes(), Assets::default().resolver, &options, Default::default())
        .unwrap()
}

fn level(map: &str) -> Level {
    let compiled = compile(map);
    Level::map(compiled.level.scene(&Assets::default()).unwrap(), compiled)
}

/// Looking along +X.
fn viewer(map: &str) -> Viewer {
    let mut viewer =
        Viewer::new(level(map), Camera::new(START + DVec3::Z, 0.0, 0.0), SIZE, false).unwrap();
    wait(&mut viewer, 0.5);
    viewer
}

fn wait(viewer: &mut Viewer, seconds: f64) {
    (0..(seconds * 50.0).round() as usize).for_each(|_| viewer.advance(0.02));
}

fn hold(viewer: &mut Viewer, key: Key, seconds: f64) {
    viewer.press(key);
    wait(viewer, seconds);
    viewer.release(Some(key));
}

fn tap(viewer: &mut Viewer, key: char) {
    hold(viewer, Char(key), 0.02);
}

fn frame(viewer: &mut Viewer) -> Vec<u32> {
    let mut pixels = vec![0; (SIZE[0] * SIZE[1]) as usize];
    viewer.draw(&mut pixels, SIZE).unwrap();
    pixels.truncate((SIZE[0] * (SIZE[1] - STATUS_ROWS)) as usize);
    pixels
}

#[track_caller]
fn assert_at(viewer: &Viewer, eye: DVec3) {
    assert!(viewer.camera.eye.distance(eye) < 0.1, "{} is not {eye}", viewer.camera.eye);
}

#[test]
fn a_wall_stops_a_walker_half_a_player_away_and_then_nothing_moves() {
    let mut viewer = viewer(&room(""));
    let before = frame(&mut viewer);
    hold(&mut viewer, Char('w'), 3.0);
    assert_at(&viewer, START.with_x(192.0 - 16.0));
    assert!(frame(&mut viewer) != before && !viewer.is_moving());
}

#[test]
fn a_flyer_rises_and_passes_through_walls_and_falls_when_walking_again() {
    let mut viewer = viewer(&room(&wall(0, 0.0)));
    tap(&mut viewer, 'f');
    hold(&mut viewer, Char(' '), 0.5);
    viewer.press(Key::Shift);
    hold(&mut viewer, Char('w'), 0.3);
    assert_at(&viewer, START + DVec3::new(240.0, 0.0, 160.0));
    tap(&mut viewer, 'f');
    viewer.release(None);
    assert!(viewer.is_moving());
    wait(&mut viewer, 2.0);
    assert_at(&viewer, START + DVec3::X * 240.0);
}

#[test]
fn the_arrows_turn_and_the_pitch_stops_short_of_upright() {
    let mut viewer = viewer(&room(""));
    hold(&mut viewer, Key::Left, 0.5);
    hold(&mut viewer, Key::Up, 2.0);
    assert_eq!([viewer.camera.yaw.round(), viewer.camera.pitch], [70.0, 89.0]);
}

#[test]
fn each_toggle_changes_the_frame_and_changes_it_back() {
    let mut viewer = viewer(&room(&pillar()));
    let plain = frame(&mut viewer);
    for key in ['1', '2', '3', '4', '6', '7', 'h'] {
        tap(&mut viewer, key);
        assert!(frame(&mut viewer) != plain, "{key}");
        tap(&mut viewer, key);
        assert!(frame(&mut viewer) == plain, "{key}");
    }
}

#[test]
fn a_light_is_marked_unless_a_wall_hides_it() {
    let is_marked = |brushes: &str| {
        let mut viewer = viewer(&room(brushes));
        tap(&mut viewer, 'f');
        viewer.camera.eye = DVec3::X * -50.0;
        viewer.camera = viewer.camera.facing(DVec3::X * 99.0);
        tap(&mut viewer, 'h');
        frame(&mut viewer).contains(&0xFFFF60)
    };
    assert!(is_marked("") && !is_marked(&wall(0, 0.0)));
}

#[test]
fn frozen_culling_leaves_out_what_was_behind() {
    let [mut frozen, mut free] = [(); 2].map(|()| viewer(&room(&pillar())));
    tap(&mut frozen, '5');
    [&mut frozen, &mut free].into_iter().for_each(|viewer| viewer.turn(180.0, 0.0));
    assert!(frame(&mut frozen) != frame(&mut free));
    tap(&mut frozen, '5');
    assert!(frame(&mut frozen) == frame(&mut free));
}

#[test]
fn a_replay_ends_with_the_whole_frame() {
    let mut viewer = viewer(&room(&pillar()));
    let whole = frame(&mut viewer);
    tap(&mut viewer, '6');
    assert!(viewer.is_moving());
    wait(&mut viewer, 9.0);
    assert!(frame(&mut viewer) == whole && !viewer.is_moving());
}

#[test]
fn a_reload_keeps_the_camera_and_the_toggles_and_shows_the_new_level() {
    let [mut reloaded, mut fresh] = [room(""), room(&pillar())].map(|map| viewer(&map));
    for viewer in [&mut reloaded, &mut fresh] {
        hold(viewer, Char('w'), 0.1);
        tap(viewer, '4');
    }
    assert!(frame(&mut reloaded) != frame(&mut fresh));
    reloaded.update(Update::Loaded(level(&room(&pillar())).into()));
    assert_at(&reloaded, START + DVec3::X * 32.0);
    assert!(frame(&mut reloaded) == frame(&mut fresh));
}

#[test]
fn a_failed_reload_shows_its_message_over_the_old_level_until_one_succeeds() {
    let mut viewer = viewer(&room(&pillar()));
    let (before, picture) = (frame(&mut viewer), viewer.picture().pixels().to_vec());
    viewer.update(Update::Failed("a brace is missing".into()));
    assert!(frame(&mut viewer) != before && viewer.picture().pixels() == picture);
    viewer.update(Update::Loaded(level(&room(&pillar())).into()));
    assert!(frame(&mut viewer) == before);
}

#[test]
fn a_leaking_map_is_shown_with_its_trail_in_red() {
    let (camera, leaking) =
        (Camera::new(START, 0.0, 0.0), level(&room("").replace(&wall(0, 200.0), "")));
    assert!(level(&room("")).camera_at_leak(camera).is_none());
    let at_leak = leaking.camera_at_leak(camera).unwrap();
    let mut viewer = Viewer::new(leaking, at_leak, SIZE, false).unwrap();
    assert!(frame(&mut viewer).contains(&0xFF2020) && viewer.message.starts_with("Leak"));
}

#[test]
fn a_save_that_leaks_keeps_the_sealed_level_and_marks_the_leak_until_it_is_mended() {
    let mut viewer = viewer(&room(&pillar()));
    viewer.camera = viewer.camera.facing(DVec3::X * 150.0);
    let pieces = viewer.level().scene.tree.pieces().len();
    viewer.update(Update::Loaded(level(&room("").replace(&wall(0, 200.0), "")).into()));
    viewer.update(Update::Refined(level(&room(&pillar())).into()));
    assert!(frame(&mut viewer).contains(&0xFF2020) && viewer.message.starts_with("Leak"));
    assert_eq!(viewer.level().scene.tree.pieces().len(), pieces);
    viewer.update(Update::Loaded(level(&room("")).into()));
    assert!(!frame(&mut viewer).contains(&0xFF2020) && viewer.message.is_empty());
}

/// Tells of each step. A save comes during each of the first so many vises, and after them when all is done.
struct Script {
    saves: RefCell<Vec<Result<Level, String>>>,
    interruptions: RefCell<usize>,
    is_outdated: RefCell<bool>,
    steps: Sender<String>,
}

impl Host for Script {
    fn wait_for_save(&self) -> bool {
        self.is_outdated.replace(false);
        !self.saves.borrow().is_empty()
    }

    fn is_outdated(&self) -> bool {
        *self.is_outdated.borrow()
    }

    fn load(&self) -> Result<Level, String> {
        self.saves.borrow_mut().remove(0)
    }

    fn vis(&self, level: &mut quake::Level, focus: Option<Focus>) -> bool {
        if focus.is_some() {
            return self.steps.send("near vis".into()).is_ok();
        }
        self.steps.send(format!("vis {}", level.world_faces())).unwrap();
        let left = self.interruptions.replace_with(|left| left.saturating_sub(1));
        self.is_outdated.replace(left > 0);
        left == 0
    }

    fn light(&self, _: &mut quake::Level, focus: Option<Focus>) -> bool {
        self.steps.send(format!("light {:?}", focus.map(|focus| focus.eye.x))).is_ok()
    }

    fn scene(&self, level: &quake::Level) -> Option<Scene> {
        level.scene(&Assets::default()).ok()
    }

    fn show(&self, update: Update) {
        let step = match update {
            Update::Loaded(_) => "loaded".into(),
            Update::Failed(message) => message,
            Update::Refined(_) => "refined".into(),
        };
        self.steps.send(step).unwrap();
    }
}

#[test]
fn a_map_is_refined_nearest_first_and_again_if_the_save_that_cancelled_that_was_broken() {
    let ([first, second], (steps, taken)) = ([room(&pillar()), room("")], mpsc::channel());
    let [first_vis, second_vis] =
        [&first, &second].map(|map| format!("vis {}", compile(map).level.world_faces()));
    let saves = vec![Err("broken".into()), Ok(level(&second))].into();
    let script = Script { saves, interruptions: 1.into(), is_outdated: false.into(), steps };
    let viewer = viewer(&first);
    Rebuilder::new().unwrap().start(viewer.level(), viewer.shared_eye(), script);

    let (near, rest) = (["near vis", "light Some(-150.0)", "refined"], ["light None", "refined"]);
    let expected = [
        [&near[..], &[&first_vis, "broken"]].concat(),
        [&near[..], &[&first_vis], &rest, &["loaded"]].concat(),
        [&near[..], &[&second_vis], &rest].concat(),
    ];
    assert_eq!(Vec::from_iter(taken), expected.concat());
}
