//! Where the camera is, what the keys do, and what is drawn.

use std::collections::HashSet;
use std::time::Instant;

use drova_geom::{Bounds, DVec3, edges};
use drova_render::{Camera, Error, Lens, Options, Picture, Renderer};
use drova_scene::{Setting, Walker};

use self::Key::{Char, Down, Left, Right, Shift, Up};
use crate::{Level, Loaded, hud};

/// In the games' units, or degrees, per second.
const SPEED: f64 = 320.0;
const TURN: f64 = 140.0;

/// A replay takes about this many seconds.
const REPLAY: f64 = 8.0;

/// Outlines show through walls, so only those this near are drawn.
const OUTLINE_REACH: f64 = 384.0;

const TRAIL: u32 = 0xFF2020;
const OUTLINE_COLOURS: [u32; 2] = [0x30E0FF, 0xFFC020];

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
    renderer: Renderer,
    options: Options,
    /// With the offset from its origin to the eye. `None` while flying.
    walker: Option<(Walker, DVec3)>,
    held: HashSet<Key>,
    /// The portals and the clipping hull, while they are shown.
    outlines: [Option<Vec<Vec<DVec3>>>; 2],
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
        Ok(Self {
            walker: walks.then(|| level.walker(&camera)),
            message: level.leak_message(),
            camera,
            level,
            renderer,
            options,
            held: HashSet::new(),
            outlines: [None, None],
            replay: None,
            polygons: 0,
            shows_help: true,
        })
    }

    /// Changes the level, and keeps the camera. After a failure it keeps the old level too.
    pub fn reload(&mut self, loaded: Loaded) {
        match loaded {
            Ok(level) => (self.message, self.level) = (level.leak_message(), *level),
            Err(message) => return self.message = message,
        }
        for hull in 0..2 {
            self.outlines[hull] = self.outlines[hull].take().and_then(|_| self.find_outlines(hull));
        }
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
            Char(digit @ ('3' | '4')) => {
                let hull = usize::from(digit == '4');
                self.outlines[hull] =
                    if self.outlines[hull].is_some() { None } else { self.find_outlines(hull) };
            }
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
        let polygons =
            self.renderer.draw(&self.level.scene, &camera, &self.options)?.polygons_drawn;
        let time = started.elapsed().as_secs_f64() * 1000.0;
        let is_near = |outline: &&Vec<DVec3>| {
            Bounds::around(outline.iter().copied()).grown(OUTLINE_REACH).contains(camera.eye)
        };
        for (outlines, colour) in self.outlines.iter().zip(OUTLINE_COLOURS) {
            let near = outlines.iter().flatten().filter(is_near);
            let lines = near.flat_map(|ring| edges(ring)).map(<[_; 2]>::from);
            self.renderer.draw_lines(&camera, lines, colour)?;
        }
        let trail = self.level.leak.iter().flat_map(|leak| leak.trail.windows(2));
        self.renderer.draw_lines(&camera, trail.map(|leg| [leg[0], leg[1]]), TRAIL)?;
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

    fn find_outlines(&mut self, hull: usize) -> Option<Vec<Vec<DVec3>>> {
        let level = self.level.quake();
        let found = level
            .and_then(|bsp| if hull == 0 { bsp.portals() } else { bsp.hull_surface(hull) }.ok());
        if found.is_none() {
            self.message = "This level has no portals or clipping hulls to show".into();
        }
        found
    }
}
