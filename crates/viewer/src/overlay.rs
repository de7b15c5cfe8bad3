//! The lines that are drawn over a brush level. They show through walls, so each kind is thinned out.

use drova_geom::{Bounds, DVec3, area_vector, centre, edges};
use drova_render::Camera;

use crate::Level;

const LEAK: u32 = 0xFF2020;
const GAP: u32 = 0xFFFFFF;
const PORTAL: u32 = 0x30E0FF;
const HULL: u32 = 0xFFC020;
const LIGHT: u32 = 0xFFFF60;
const ENTITY: u32 = 0x60FF60;

/// Units. How near a clip hull's polygon must be, and how far a mark reaches each way.
const HULL_REACH: f64 = 384.0;
const MARK: f64 = 6.0;
/// Units. A point this far off a polygon is in the leaf beside it.
const STEP_OFF: f64 = 0.05;

type Outline = Vec<DVec3>;
type Line = [DVec3; 2];

/// What is switched on.
#[derive(Default)]
pub(crate) struct Overlay {
    /// Each with the leaves on its two sides.
    portals: Option<Vec<(Outline, [usize; 2])>>,
    hull: Option<Vec<Outline>>,
    /// Where each point entity is, and whether it is a light.
    entities: Option<Vec<(DVec3, bool)>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Layer {
    Portals,
    Hull,
    Entities,
}

impl Overlay {
    /// Says whether the level has such a thing.
    pub fn toggle(&mut self, layer: Layer, level: &Level) -> bool {
        let (Some(bsp), tree) = (level.quake(), &level.scene.tree) else { return false };
        let with_leaves = |outline: Outline| {
            let step = area_vector(&outline).normalize_or_zero() * STEP_OFF;
            let leaves = [step, -step].map(|step| tree.leaf_at(centre(&outline) + step).index());
            (outline, leaves)
        };
        match layer {
            Layer::Portals => flip(&mut self.portals, || {
                Some(bsp.portals().ok()?.into_iter().map(with_leaves).collect())
            }),
            Layer::Hull => flip(&mut self.hull, || bsp.hull_surface(1).ok()),
            Layer::Entities => flip(&mut self.entities, || Some(bsp.point_entities().collect())),
        }
    }

    /// Shows the same layers of another level.
    pub fn reload(&mut self, level: &Level) {
        let Self { portals, hull, entities } = std::mem::take(self);
        let were_on = [
            (Layer::Portals, portals.is_some()),
            (Layer::Hull, hull.is_some()),
            (Layer::Entities, entities.is_some()),
        ];
        for (layer, _) in were_on.into_iter().filter(|&(_, was_on)| was_on) {
            self.toggle(layer, level);
        }
    }

    /// What a camera is shown, colour by colour.
    pub fn lines(&self, level: &Level, camera: &Camera) -> [(Vec<Line>, u32); 6] {
        let (tree, eye, ahead) = (&level.scene.tree, camera.eye, camera.ahead());
        let looked_at =
            tree.first_hit(eye, ahead).map_or(eye, |hit| eye + ahead * (hit.distance - STEP_OFF));
        let leaves = [eye, looked_at].map(|point| tree.leaf_at(point).index());
        let portals = self
            .portals
            .iter()
            .flatten()
            .filter(|(_, sides)| sides.iter().any(|it| leaves.contains(it)));
        let is_near = |outline: &&Outline| {
            Bounds::around(outline.iter().copied()).grown(HULL_REACH).contains(eye)
        };
        let marks = |of_lights: bool| {
            let places =
                self.entities.iter().flatten().filter(|it| it.1 == of_lights).map(|it| it.0);
            places
                .filter(|&place| tree.line_of_sight(eye, place))
                .flat_map(|place| diamond(place, MARK))
                .collect()
        };
        let trail = level.leak.iter().flat_map(|leak| leak.trail.windows(2));
        let gap = level.leak.iter().flat_map(|leak| &leak.gap);
        [
            (rims(portals.map(|(outline, _)| outline)), PORTAL),
            (rims(self.hull.iter().flatten().filter(is_near)), HULL),
            (marks(false), ENTITY),
            (marks(true), LIGHT),
            (trail.map(|leg| [leg[0], leg[1]]).collect(), LEAK),
            (gap.flat_map(|gap| diamond(gap.position, gap.width / 2.0 + MARK)).collect(), GAP),
        ]
    }
}

fn flip<T>(layer: &mut Option<T>, find: impl FnOnce() -> Option<T>) -> bool {
    layer.take().is_some() || {
        *layer = find();
        layer.is_some()
    }
}

fn rims<'a>(outlines: impl Iterator<Item = &'a Outline>) -> Vec<Line> {
    outlines.flat_map(|outline| edges(outline)).map(Line::from).collect()
}

/// The edges of an octahedron.
fn diamond(middle: DVec3, reach: f64) -> impl Iterator<Item = Line> {
    let axes = (0..3).map(|axis| [axis, (axis + 1) % 3].map(|axis| DVec3::AXES[axis]));
    let tips = axes.flat_map(|[a, b]| [[a, b], [a, -b], [-a, b], [-a, -b]]);
    tips.map(move |tips| tips.map(|tip| middle + tip * reach))
}
