//! A visit to a level: where the camera is, what the keys do, and what is drawn.

use std::collections::HashSet;
use std::io::BufWriter;
use std::path::PathBuf;
use std::time::Instant;

use drova::render::{Camera, Lens, Options, Renderer};
use drova::scene::{Setting, Walker};
use drova::{DVec3, quake};
use winit::keyboard::KeyCode as Key;

use super::hud;
use super::reload::Loaded;
use super::world::World;
use crate::failure::Failure;
use crate::files::Files;
use crate::{args, render};

/// In the games' units, or degrees, to the second.
const SPEED: f64 = 320.0;
const TURN: f64 = 140.0;

/// A replay takes about this many seconds.
const REPLAY: f64 = 8.0;

/// Outlines show through walls, so only those this near are drawn.
const OUTLINE_REACH: f64 = 384.0;

const TRAIL: u32 = 0xFF2020;
const OUTLINE_COLOURS: [u32; 2] = [0x30E0FF, 0xFFC020];

pub struct Visit {
    pub camera: Camera,
    world: World,
    renderer: Renderer,
    options: Options,
    /// With the step from it to the eye. `None` while flying.
    walker: Option<(Walker, DVec3)>,
    held: HashSet<Key>,
    /// The portals and the clipping hull, while they are shown.
    outlines: [Option<Vec<Vec<DVec3>>>; 2],
    /// How many polygons of the frame have been replayed, and how many it has.
    replay: Option<(f64, usize)>,
    polygons: usize,
    shows_help: bool,
    message: String,
}

impl Visit {
    pub fn new(args: &args::View, world: World) -> Result<Self, Failure> {
        let mut camera = render::aim(&args.aim, &world.scene, args.size, 0.0);
        if let Some(leak) = world.leak.as_ref().filter(|_| args.aim.eye.is_none()) {
            camera = at_gap(leak, camera);
        }
        let mut renderer = Renderer::new(args.size[0], args.size[1])?;
        // A lens that makes no sense is refused before any window opens.
        renderer.draw(&world.scene, &camera, &Options::default())?;
        let walks = world.leak.is_none()
            && world.scene.setting != Setting::Studio
            && !matches!(camera.lens, Lens::Parallel(_));
        let mut options = Options::default();
        options.no_pvs = args.no_pvs;
        Ok(Self {
            walker: walks.then(|| world.walker(&camera)),
            message: leak_message(&world),
            camera,
            world,
            renderer,
            options,
            held: HashSet::new(),
            outlines: [None, None],
            replay: None,
            polygons: 0,
            shows_help: true,
        })
    }

    /// The camera stays where it is, and so does the last good level.
    pub fn reload(&mut self, loaded: Loaded) {
        match loaded {
            Ok(world) => {
                (self.message, self.world) = (leak_message(&world), *world);
                for hull in 0..2 {
                    self.outlines[hull] =
                        self.outlines[hull].take().and_then(|_| self.find_outlines(hull));
                }
            }
            Err(message) => self.message = message,
        }
    }

    pub fn press(&mut self, key: Key) {
        self.held.insert(key);
        match key {
            Key::KeyF => {
                self.walker = self.walker.is_none().then(|| self.world.walker(&self.camera))
            }
            Key::KeyH | Key::F1 => self.shows_help ^= true,
            Key::KeyP | Key::F12 => self.message = self.screenshot(),
            Key::Digit1 => self.options.outlines ^= true,
            Key::Digit2 => self.options.colour_leaves ^= true,
            Key::Digit3 | Key::Digit4 => {
                let hull = usize::from(key == Key::Digit4);
                self.outlines[hull] =
                    if self.outlines[hull].is_some() { None } else { self.find_outlines(hull) };
            }
            Key::Digit5 => {
                self.options.frozen = self.options.frozen.is_none().then_some(self.camera);
                self.walker = None;
            }
            Key::Digit6 => self.replay = self.replay.is_none().then_some((0.0, self.polygons)),
            _ => {}
        }
    }

    /// With `None`, every key.
    pub fn release(&mut self, key: Option<Key>) {
        self.held.retain(|&held| key.is_some_and(|key| key != held));
    }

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

    pub fn advance(&mut self, seconds: f64) {
        let pairs = [
            [Key::KeyW, Key::KeyS],
            [Key::KeyD, Key::KeyA],
            [Key::Space, Key::KeyC],
            [Key::ArrowLeft, Key::ArrowRight],
            [Key::ArrowUp, Key::ArrowDown],
        ];
        let [ahead, right, rise, left, tilt] = pairs
            .map(|keys| keys.map(|key| f64::from(self.held.contains(&key))))
            .map(|[plus, minus]| plus - minus);
        self.turn(left * TURN * seconds, tilt * TURN * seconds);
        let pace = SPEED
            * self.world.unit()
            * seconds
            * if self.held.contains(&Key::ShiftLeft) { 2.5 } else { 1.0 };
        let (facing, up) = (self.camera.ahead(), self.camera.upwards());
        let side = facing.cross(up).normalize_or_zero();
        if let Some((walker, to_eye)) = &mut self.walker {
            let (stride, up) =
                ((up.cross(side) * ahead + side * right).normalize_or_zero() * pace, walker.up);
            walker.advance(stride, rise > 0.0, seconds, &|from, to| self.world.trace(up, from, to));
            self.camera.eye = walker.position + *to_eye;
        } else {
            self.camera.eye +=
                (facing * ahead + side * right + up * rise).normalize_or_zero() * pace;
        }
        self.replay = self
            .replay
            .map(|(done, all)| (done + all as f64 * seconds / REPLAY, all))
            .filter(|&(done, all)| done < all as f64);
        self.options.most_polygons = self.replay.map(|(done, _)| done as usize);
    }

    pub fn draw(&mut self, pixels: &mut [u32], size: [u32; 2]) -> Result<(), Failure> {
        if self.renderer.picture().size() != size {
            self.renderer = Renderer::new(size[0], size[1])?;
        }
        let (started, camera) = (Instant::now(), self.camera);
        let polygons =
            self.renderer.draw(&self.world.scene, &camera, &self.options)?.polygons_drawn;
        let time = started.elapsed().as_secs_f64() * 1000.0;
        let is_near = |outline: &&Vec<DVec3>| {
            let bounds = drova::Bounds::around(outline.iter().copied());
            bounds.grown(OUTLINE_REACH).contains(camera.eye)
        };
        for (outlines, colour) in self.outlines.iter().zip(OUTLINE_COLOURS) {
            let near = outlines.iter().flatten().filter(is_near);
            let edges =
                near.flat_map(|own| (0..own.len()).map(|at| [own[at], own[(at + 1) % own.len()]]));
            self.renderer.draw_lines(&camera, edges, colour)?;
        }
        let trail = self.world.leak.iter().flat_map(|leak| leak.trail.windows(2));
        self.renderer.draw_lines(&camera, trail.map(|leg| [leg[0], leg[1]]), TRAIL)?;
        pixels.copy_from_slice(self.renderer.picture().pixels());

        let ([x, y, z], leaf) =
            (camera.eye.into(), self.world.scene.tree.leaf_at(camera.eye).index());
        let mode = if self.walker.is_some() { "walking" } else { "flying" };
        let places = if self.world.unit() < 0.5 { 3 } else { 0 };
        let status = format!(
            "{time:4.1} ms  at {x:.places$} {y:.places$} {z:.places$}  leaf {leaf}  {polygons} polygons  {mode}"
        );
        hud::write(pixels, size[0] as usize, &format!("{}\n{status}", self.message), true);
        hud::write(pixels, size[0] as usize, if self.shows_help { hud::HELP } else { "" }, false);
        self.polygons = polygons;
        Ok(())
    }

    fn find_outlines(&mut self, hull: usize) -> Option<Vec<Vec<DVec3>>> {
        let found = self.world.brushes().and_then(|level| {
            if hull == 0 { level.portals() } else { level.hull_surface(hull) }.ok()
        });
        if found.is_none() {
            self.message = "This level has no portals or clipping hulls to show".into();
        }
        found
    }

    fn screenshot(&self) -> String {
        let mut names = (1..).map(|number| PathBuf::from(format!("drova-shot-{number}.png")));
        let path = names.find(|path| !path.exists()).unwrap_or_default();
        let (files, picture) = (Files::default(), self.renderer.picture());
        let written = files.write_with(&path, |file| picture.write_png(BufWriter::new(file)));
        match written.and_then(|()| files.commit()) {
            Ok(()) => format!("Wrote {}", path.display()),
            Err(failure) => failure.diagnostic.to_string(),
        }
    }
}

fn leak_message(world: &World) -> String {
    world.leak.as_ref().map_or(String::new(), |leak| format!("Leak: {leak}"))
}

/// A little way back along the trail from the gap, looking at it.
fn at_gap(leak: &quake::Leak, mut camera: Camera) -> Camera {
    let Some(gap) = leak.gap.as_ref().map(|gap| gap.position).or(leak.trail.first().copied())
    else {
        return camera;
    };
    let steps = leak
        .trail
        .windows(2)
        .flat_map(|leg| (0..64).map(|step| leg[0].lerp(leg[1], f64::from(step) / 64.0)));
    let mut near = steps.filter(|step| step.distance(gap) < 160.0);
    // Off the trail, which would be a dot from on it.
    camera.eye = near.next().unwrap_or(gap) + DVec3::splat(4.0);
    camera.facing(gap)
}
