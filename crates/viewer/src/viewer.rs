//! Where the camera is, what the keys do, and what is drawn.

use std::collections::HashSet;
use std::time::Instant;

use drova_geom::DVec3;
use drova_render::{Camera, Error, Lens, Options, Picture, Renderer};
use drova_scene::{Setting, Walker};

use self::Key::{Char, Down, Left, Right, Shift, Up};
use crate::overlay::{Layer, Overlay};
use crate::{Level, SharedEye, Update, hud};

/// In the games' units, or degrees, per second.
const SPEED: f64 = 320.0;
const TURN: f64 = 140.0;

/// A replay takes about this many seconds.
const REPLAY: f64 = 8.0;

/// A key, by its place on a US keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is the key of that name")]
pub enum Key {
    /// A small letter, a digit or the space bar.
    Char(char),
    Shift,
    Left,
    Right,
    Up,
    Down,
}

/// A player in a level.
pub struct Viewer {
    /// Where they are.
    pub camera: Camera,
    /// Shown above the status line.
    pub message: String,
    level: Level,
    /// Whether that is sealed, though it may show the leak of a later save.
    is_sealed: bool,
    eye: SharedEye,
    renderer: Renderer,
    options: Options,
    /// With the offset from its origin to the eye. `None` while flying.
    walker: Option<(Walker, DVec3)>,
    held: HashSet<Key>,
    overlay: Overlay,
    /// How many polygons of the frame have been replayed, and how many it has.
    replay: Option<(f64, usize)>,
    polygons: usize,
    shows_help: bool,
}

impl Viewer {
    /// Starts on foot, except in a mesh, in a leaking map or with a parallel lens.
    pub fn new(level: Level, camera: Camera, size: [u32; 2], no_pvs: bool) -> Result<Self, Error> {
        let mut renderer = Renderer::new(size[0], size[1])?;
        // A lens that makes no sense is refused before any window opens.
        renderer.draw(&level.scene, &camera, &Options::default())?;
        let walks = level.leak.is_none()
            && level.scene.setting != Setting::Studio
            && !matches!(camera.lens, Lens::Parallel(_));
        let mut options = Options::default();
        options.no_pvs = no_pvs;
        let mut overlay = Overlay::default();
        if level.is_source {
            overlay.toggle(Layer::Entities, &level);
        }
        Ok(Self {
            walker: walks.then(|| level.walker(&camera)),
            message: level.leak_message(),
            is_sealed: level.leak.is_none(),
            eye: SharedEye::new(camera.eye.into()),
            camera,
            level,
            renderer,
            options,
            held: HashSet::new(),
            overlay,
            replay: None,
            polygons: 0,
            shows_help: true,
        })
    }

    /// The level that it shows.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// Its eye, as of the last frame.
    pub fn shared_eye(&self) -> SharedEye {
        self.eye.clone()
    }

    /// Changes the level, and keeps the camera. After a failure or a leak it keeps the old level too.
    pub fn update(&mut self, update: Update) {
        match update {
            Update::Failed(message) => return self.message = message,
            Update::Loaded(level) if !level.replaces(self.is_sealed) => {
                return (self.message, self.level.leak) = (level.leak_message(), level.leak);
            }
            Update::Loaded(level) => {
                (self.message, self.is_sealed) = (level.leak_message(), level.leak.is_none());
                self.level = *level;
            }
            Update::Refined(mut level) => {
                level.leak = self.level.leak.take();
                self.level = *level;
            }
        }
        self.overlay.reload(&self.level);
    }

    /// A key goes down.
    pub fn press(&mut self, key: Key) {
        self.held.insert(key);
        match key {
            Char('f') if self.walker.is_some() => self.walker = None,
            Char('f') => self.walker = Some(self.level.walker(&self.camera)),
            Char('h') => self.shows_help ^= true,
            Char('1') => self.options.outlines ^= true,
            Char('2') => self.options.colour_leaves ^= true,
            Char('3') => self.toggle(Layer::Portals),
            Char('4') => self.toggle(Layer::Hull),
            Char('7') => self.toggle(Layer::Entities),
            Char('5') => {
                self.options.frozen = self.options.frozen.is_none().then_some(self.camera);
                self.walker = None;
            }
            Char('6') => self.replay = self.replay.is_none().then_some((0.0, self.polygons)),
            _ => {}
        }
    }

    /// A key comes up. With `None`, every key does.
    pub fn release(&mut self, key: Option<Key>) {
        self.held.retain(|&held| key.is_some_and(|key| key != held));
    }

    /// Turns the camera by some degrees.
    pub fn turn(&mut self, left: f64, up: f64) {
        self.camera.yaw = (self.camera.yaw + left).rem_euclid(360.0);
        self.camera.pitch = (self.camera.pitch + up).clamp(-89.0, 89.0);
    }

    /// Whether the next frame will differ though nothing happens.
    pub fn is_moving(&self) -> bool {
        !self.held.is_empty()
            || self.replay.is_some()
            || self.walker.is_some_and(|(walker, _)| !walker.is_standing())
    }

    /// Lets time pass, with the keys that are held.
    pub fn advance(&mut self, seconds: f64) {
        let held = |key| f64::from(self.held.contains(&key));
        let axis = |plus, minus| held(plus) - held(minus);
        let (ahead, right) = (axis(Char('w'), Char('s')), axis(Char('d'), Char('a')));
        let (rise, left, tilt) = (axis(Char(' '), Char('c')), axis(Left, Right), axis(Up, Down));
        self.turn(left * TURN * seconds, tilt * TURN * seconds);
        let run = if self.held.contains(&Shift) { 2.5 } else { 1.0 };
        let pace = SPEED * self.level.unit() * seconds * run;
        let (facing, up) = (self.camera.ahead(), self.camera.upwards());
        let side = facing.cross(up).normalize_or_zero();
        if let Some((walker, to_eye)) = &mut self.walker {
            let (stride, up) =
                ((up.cross(side) * ahead + side * right).normalize_or_zero() * pace, walker.up);
            walker.advance(stride, rise > 0.0, seconds, &|from, to| self.level.trace(up, from, to));
            self.camera.eye = walker.position + *to_eye;
        } else {
            self.camera.eye +=
                (facing * ahead + side * right + up * rise).normalize_or_zero() * pace;
        }
        let replay = self.replay.map(|(done, all)| (done + all as f64 * seconds / REPLAY, all));
        self.replay = replay.filter(|&(done, all)| done < all as f64);
        self.options.most_polygons = self.replay.map(|(done, _)| done as usize);
    }

    /// Fills `pixels`, row by row, with a frame of this size.
    pub fn draw(&mut self, pixels: &mut [u32], size: [u32; 2]) -> Result<(), Error> {
        if self.renderer.picture().size() != size {
            self.renderer = Renderer::new(size[0], size[1])?;
        }
        let (started, camera) = (Instant::now(), self.camera);
        *self.eye.lock().expect("no holder panics") = camera.eye;
        let polygons =
            self.renderer.draw(&self.level.scene, &camera, &self.options)?.polygons_drawn;
        let time = started.elapsed().as_secs_f64() * 1000.0;
        for (lines, colour) in self.overlay.lines(&self.level, &camera) {
            self.renderer.draw_lines(&camera, lines, colour)?;
        }
        pixels.copy_from_slice(self.renderer.picture().pixels());

        let ([x, y, z], leaf) =
            (camera.eye.into(), self.level.scene.tree.leaf_at(camera.eye).index());
        let mode = if self.walker.is_some() { "walking" } else { "flying" };
        let places = if self.level.unit() < 0.5 { 3 } else { 0 };
        let status = format!(
            "{time:4.1} ms  at {x:.places$} {y:.places$} {z:.places$}  leaf {leaf}  {polygons} polygons  {mode}"
        );
        hud::write(pixels, size[0] as usize, &format!("{}\n{status}", self.message), true);
        hud::write(pixels, size[0] as usize, if self.shows_help { hud::HELP } else { "" }, false);
        self.polygons = polygons;
        Ok(())
    }

    /// The last frame, without the text over it.
    pub fn picture(&self) -> &Picture {
        self.renderer.picture()
    }

    fn toggle(&mut self, layer: Layer) {
        if !self.overlay.toggle(layer, &self.level) {
            self.message = "This level has no portals, clipping hulls or entities to show".into();
        }
    }
}
