//! A level as the viewer needs it: something to draw, and something to collide with.

use drova_geom::DVec3;
use drova_quake::{self as quake, Compiled, Leak};
use drova_render::Camera;
use drova_scene::{Impact, Scene, Walker, sweep};

/// Half the box of Doom's player, which is used wherever there is no clipping hull.
const HALF_BOX: DVec3 = DVec3::new(16.0, 16.0, 28.0);

/// A mesh is taken to be this many of the games' units across.
const MESH_SIZE: f64 = 2048.0;

enum Collision {
    Obstacles(Box<Scene>),
    Hulls(Box<quake::Level>),
    Mesh,
}

/// A level to view.
pub struct Level {
    /// What is drawn.
    pub scene: Scene,
    pub(crate) leak: Option<Box<Leak>>,
    /// Whether it is a map that was just compiled.
    pub(crate) is_source: bool,
    collision: Collision,
}

impl Level {
    /// A mesh, in which the player collides with what is drawn.
    pub fn mesh(scene: Scene) -> Self {
        Self { scene, leak: None, is_source: false, collision: Collision::Mesh }
    }

    /// A Doom map, and the polygons that block a player.
    pub fn doom(scene: Scene, obstacles: Scene) -> Self {
        Self { collision: Collision::Obstacles(obstacles.into()), ..Self::mesh(scene) }
    }

    /// A finished Quake or Half-Life level.
    pub fn bsp(scene: Scene, level: quake::Level) -> Self {
        Self { collision: Collision::Hulls(level.into()), ..Self::mesh(scene) }
    }

    /// A map that was compiled in haste, for a [`crate::Rebuilder`] to refine.
    pub fn map(scene: Scene, Compiled { level, portals, .. }: Compiled) -> Self {
        Self { is_source: true, leak: portals.err(), ..Self::bsp(scene, level) }
    }

    /// If the map leaks, a camera a little way back along the trail from the gap, looking at it.
    pub fn camera_at_leak(&self, mut camera: Camera) -> Option<Camera> {
        let Leak { gap, trail, .. } = self.leak.as_deref()?;
        let gap = gap.as_ref().map(|gap| gap.position).or(trail.first().copied())?;
        let legs = trail.windows(2);
        let mut steps =
            legs.flat_map(|leg| (0..64).map(|at| leg[0].lerp(leg[1], at as f64 / 64.0)));
        // Off the trail, which would be a dot from on it.
        camera.eye = steps.find(|step| step.distance(gap) < 160.0).unwrap_or(gap) + 4.0;
        Some(camera.facing(gap))
    }

    /// Whether it is shown in place of the last level. One that leaks only marks its leak in a sealed one.
    pub(crate) fn replaces(&self, last_is_sealed: bool) -> bool {
        self.leak.is_none() || !last_is_sealed
    }

    pub(crate) fn leak_message(&self) -> String {
        self.leak.as_ref().map_or(String::new(), |leak| format!("Leak: {leak}"))
    }

    pub(crate) fn quake(&self) -> Option<&quake::Level> {
        if let Collision::Hulls(level) = &self.collision { Some(level) } else { None }
    }

    /// How long one of the games' units is.
    pub(crate) fn unit(&self) -> f64 {
        let Collision::Mesh = self.collision else { return 1.0 };
        let bounds = self.scene.tree.bounds(self.scene.tree.root());
        bounds.min.distance(bounds.max) / MESH_SIZE
    }

    /// A player with this camera, and the offset from their origin to their eye.
    pub(crate) fn walker(&self, camera: &Camera) -> (Walker, DVec3) {
        let (eye_height, step) = self.quake().map_or((13.0, 24.0), |bsp| (bsp.eye_height(), 18.0));
        let up = camera.upwards() * self.unit();
        let mut walker = Walker::new(camera.eye - up * eye_height, step);
        walker.up = up;
        (walker, up * eye_height)
    }

    pub(crate) fn trace(&self, up: DVec3, from: DVec3, to: DVec3) -> Option<Impact> {
        match &self.collision {
            Collision::Obstacles(obstacles) => sweep(obstacles, HALF_BOX, from, to),
            Collision::Hulls(level) => level.hull(0, 1)?.trace(from, to),
            Collision::Mesh => {
                let half = DVec3::splat(HALF_BOX.x * up.length()) + up * (HALF_BOX.z - HALF_BOX.x);
                sweep(&self.scene, half, from, to)
            }
        }
    }
}
