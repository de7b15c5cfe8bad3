//! A level as the viewer needs it: something to draw, and something to walk on.

use drova::quake::{self, Compiled, Leak, VisOptions};
use drova::render::Camera;
use drova::scene::{self, Impact, Scene, Walker};
use drova::{DVec3, PolygonTree, Progress};

use crate::args;
use crate::failure::Failure;
use crate::level::{self, Kind, Stage};
use crate::run::Run;

/// Half the box of Doom's player, which stands for anyone among polygons.
const HALF_BOX: DVec3 = DVec3::new(16.0, 16.0, 28.0);

/// A mesh is taken to be this many of the games' units across.
const MESH_SIZE: f64 = 2048.0;

enum Ground {
    Doom(PolygonTree),
    Brushes(Box<quake::Level>),
    Mesh,
}

/// A sealed map as it was compiled, from which its visible sets can be worked out.
pub struct Unvised {
    level: Vec<u8>,
    portals: String,
}

pub struct World {
    pub scene: Scene,
    pub leak: Option<Box<Leak>>,
    pub unvised: Option<Unvised>,
    ground: Ground,
}

impl World {
    /// A map is compiled without visible sets.
    pub fn load(args: &args::View, run: &mut Run) -> Result<Self, Failure> {
        let args::View { level: path, looks, .. } = args;
        match Kind::of(path) {
            Kind::Wad => {
                let map = level::fresh_map(path, looks, run)?;
                let obstacles = map.obstacles().map_err(|error| Failure::doom(path, &error))?;
                Ok(Self::new(level::doom_scene(path, &map, looks, run)?, Ground::Doom(obstacles)))
            }
            Kind::Map => {
                let Compiled { level, portals, .. } =
                    level::compile_to_show(path, looks, None, Stage::Quick, run)?;
                let (unvised, leak) = match portals {
                    Ok(portals) => (Some(Unvised { level: level.to_bytes(), portals }), None),
                    Err(leak) => (None, Some(leak)),
                };
                Ok(Self { unvised, leak, ..Self::of_brushes(level, args, run)? })
            }
            Kind::Bsp => {
                Self::of_brushes(level::read_bsp(path, &run.files.read(path)?)?, args, run)
            }
            _ => Ok(Self::new(level::open_scene(path, looks, Stage::Quick, run)?, Ground::Mesh)),
        }
    }

    /// If this fails, the map is still drawn rightly without them.
    pub fn with_sets(unvised: Unvised, args: &args::View) -> Option<Self> {
        let mut options = VisOptions::default();
        options.portal_file = Some(unvised.portals.as_bytes());
        let bytes = quake::update_vis(&unvised.level, &options, Progress::default()).ok()?.bytes;
        Self::of_brushes(quake::Level::read(&bytes).ok()?, args, &mut Run::quiet()).ok()
    }

    fn new(scene: Scene, ground: Ground) -> Self {
        Self { scene, leak: None, unvised: None, ground }
    }

    fn of_brushes(level: quake::Level, args: &args::View, run: &mut Run) -> Result<Self, Failure> {
        let scene = level::quake_scene(&args.level, &level, &args.looks, run)?;
        Ok(Self::new(scene, Ground::Brushes(level.into())))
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

#[cfg(test)]
mod tests {
    use clap::{Args, Command, FromArgMatches};

    use super::*;

    /// Two rooms, with a wall between them.
    fn rooms() -> String {
        let side = |axis: usize, at: f64, out: f64| {
            let [normal, u, v] = [0, 1, 2].map(|next| DVec3::AXES[(axis + next) % 3]);
            let points = [u * out, DVec3::ZERO, v].map(|step| normal * at + step);
            points.map(|DVec3 { x, y, z }| format!("( {x} {y} {z} ) ")).concat() + "a 0 0 0 1 1\n"
        };
        let wall = |(across, at): (usize, f64)| {
            let sides = [0, 1, 2].map(|axis| {
                let (middle, half) = if axis == across { (at, 8.0) } else { (0.0, 208.0) };
                side(axis, middle - half, -1.0) + &side(axis, middle + half, 1.0)
            });
            format!("{{\n{}}}\n", sides.concat())
        };
        let walls = (0..3).flat_map(|axis| [(axis, -200.0), (axis, 200.0)]).chain([(0, 0.0)]);
        let lights =
            [-99, 99].map(|x| format!("{{ \"classname\" \"light\" \"origin\" \"{x} 0 0\" }}\n"));
        format!(
            "{{ \"classname\" \"worldspawn\"\n{}}}\n{}",
            walls.map(wall).collect::<String>(),
            lights.concat()
        )
    }

    #[test]
    fn a_map_gets_its_visible_sets_without_being_read_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.map");
        std::fs::write(&path, rooms()).unwrap();
        let matches = args::View::augment_args(Command::new("view"))
            .get_matches_from(["view".as_ref(), path.as_os_str()]);
        let args = args::View::from_arg_matches(&matches).unwrap();
        let quick = World::load(&args, &mut Run::quiet()).unwrap();
        drop(folder);

        let whole = World::with_sets(quick.unvised.unwrap(), &args).unwrap();
        let level = whole.brushes().unwrap();
        assert_eq!(level.survey().unwrap().most_faces * 2, level.world_faces());
    }
}
