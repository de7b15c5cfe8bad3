//! Which pieces a plan shows as ground.

use drova_geom::{DVec3, centre};
use drova_report::Code;
use drova_tree::Fragment;

use crate::Explanation;
use crate::axes::is_wall;
use crate::tolerance::CLEAR_OF_FACE;

/// A floor is looked for through no more than so many faces under a roof.
const MAX_LAYERS: usize = 16;

impl Explanation<'_> {
    /// For each piece, whether it is seen from above, and as more than a line. A level that leaks
    /// has faces on its outside too, and its roofs are left out, as they would hide all the rest.
    pub(crate) fn floors(&self) -> Vec<bool> {
        let leaks = self.leak.is_some()
            || self.diagnostics.iter().any(|found| found.code == <&str>::from(Code::Leak));
        let is_floor = |piece| self.faces_up(piece) && !(leaks && self.is_roof(piece));
        self.scene.tree.pieces().iter().map(is_floor).collect()
    }

    fn faces_up(&self, piece: &Fragment) -> bool {
        let normal = self.on_plan(piece.plane().normal);
        !is_wall(normal) && (normal.z > 0.0 || piece.surface().two_sided)
    }

    /// Whether it has nothing over it, and a floor under it. A floor under a hole has none.
    fn is_roof(&self, piece: &Fragment) -> bool {
        let (tree, up) = (&self.scene.tree, self.in_level(DVec3::Z));
        let next = |from: DVec3, way: DVec3| {
            let origin = from + way * CLEAR_OF_FACE;
            tree.first_hit(origin, way).map(|hit| (origin + way * hit.distance, hit.piece))
        };
        let has_floor_under = |spot| {
            let layers = std::iter::successors(next(spot, -up), |&(at, _)| next(at, -up));
            layers.take(MAX_LAYERS).any(|(_, layer)| self.faces_up(layer))
        };
        let middle = centre(piece.corners());
        let mut spots =
            piece.corners().iter().map(|corner| corner.midpoint(middle)).chain([middle]);
        spots.clone().all(|spot| next(spot, up).is_none()) && spots.any(has_floor_under)
    }
}
