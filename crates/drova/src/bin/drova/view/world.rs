//! A level as the viewer needs it: something to draw, and something to walk on.

use drova::quake::{self, Leak};
use drova::render::Camera;
use drova::scene::{self, Impact, Scene, Walker};
use drova::{DVec3, PolygonTree};

use crate::args;
use crate::console::Console;
use crate::failure::Failure;
use crate::level::{self, Kind, Stage};

/// Half the box of Doom's player, which stands for anyone among polygons.
const HALF_BOX: DVec3 = DVec3::new(16.0, 16.0, 28.0);

/// A mesh is taken to be this many of the games' units across.
const MESH_SIZE: f64 = 2048.0;

enum Ground {
    Doom(PolygonTree),
    Brushes(Box<quake::Level>),
    Mesh,
}

pub struct World {
    pub scene: Scene,
    pub leak: Option<Box<Leak>>,
    /// Whether a load of the whole would add visible sets.
    pub lacks_sets: bool,
    ground: Ground,
}

impl World {
    pub fn load(
        args::View { level: path, looks, .. }: &args::View,
        stage: Stage,
        console: &mut Console,
    ) -> Result<Self, Failure> {
        let kind = Kind::of(path);
        let (scene, ground, leak) = match kind {
            Kind::Wad => {
                let map = level::fresh_map(path, looks, console)?;
                let obstacles = map.obstacles().map_err(|error| Failure::doom(path, &error))?;
                (level::doom_scene(path, &map, looks, console)?, Ground::Doom(obstacles), None)
            }
            Kind::Map | Kind::Bsp => {
                let (level, leak) = level::open_bsp(path, looks, None, stage, console)?;
                let scene = level::quake_scene(path, &level, looks, console)?;
                (scene, Ground::Brushes(level.into()), leak)
            }
            _ => (level::open_scene(path, looks, stage, console)?, Ground::Mesh, None),
        };
        let lacks_sets = kind == Kind::Map && stage == Stage::Quick && leak.is_none();
        Ok(Self { scene, leak, lacks_sets, ground })
    }

    pub fn brushes(&self) -> Option<&quake::Level> {
        if let Ground::Brushes(level) = &self.ground { Some(level) } else { None }
    }

    /// How long one of the games' units is.
    pub fn unit(&self) -> f64 {
        let bounds = self.scene.tree.bounds(self.scene.tree.root());
        if let Ground::Mesh = self.ground {
            bounds.min.distance(bounds.max) / MESH_SIZE
        } else {
            1.0
        }
    }

    /// Someone with this camera, and how far their eye is from the point that is traced.
    pub fn walker(&self, camera: &Camera) -> (Walker, DVec3) {
        let (eye_height, step) =
            self.brushes().map_or((13.0, 24.0), |level| (level.eye_height(), 18.0));
        let up = camera.upwards() * self.unit();
        let mut walker = Walker::new(camera.eye - up * eye_height, step);
        walker.up = up;
        (walker, up * eye_height)
    }

    pub fn trace(&self, up: DVec3, from: DVec3, to: DVec3) -> Option<Impact> {
        match &self.ground {
            Ground::Doom(obstacles) => scene::sweep(obstacles, HALF_BOX, from, to),
            Ground::Brushes(level) => level.hull(0, 1)?.trace(from, to),
            Ground::Mesh => {
                let half = DVec3::splat(HALF_BOX.x * up.length()) + up * (HALF_BOX.z - HALF_BOX.x);
                scene::sweep(&self.scene.tree, half, from, to)
            }
        }
    }
}
