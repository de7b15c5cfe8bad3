//! A model's brushes, from the BSPX brush list. Unlike a hull, they collide a box of any size.

use drova_formats::quake::{ContentsCode, bsp};
use drova_geom::{Bounds, BoxTree, DVec3, Plane};
use drova_scene::Impact;

use crate::convex::moved;
use crate::map::role::Role;
use crate::{BrushContents, Contents, DetailLevel, records};

/// The brushes of one model, in its own coordinates.
#[derive(Clone, Debug)]
pub struct BrushList {
    brushes: Vec<ListedBrush>,
    near: BoxTree<DVec3>,
}

/// A convex solid of a [`BrushList`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListedBrush {
    /// Its box.
    pub bounds: Bounds<DVec3>,
    /// The planes that cut it from its box, facing out of it. Some only touch an edge: they are the
    /// bevels that keep a moving box from catching there.
    pub planes: Vec<Plane<DVec3>>,
    /// What a point finds in it. A clip brush is empty.
    pub contents: Contents,
    /// Whether it is a clip brush, which stops boxes and not points.
    pub is_clip: bool,
}

impl BrushList {
    pub(crate) fn new(stored: &[bsp::Brush]) -> Self {
        let brush = |bsp::Brush { bounds, contents, planes }: &bsp::Brush| ListedBrush {
            bounds: records::bounds(*bounds),
            planes: planes.iter().copied().map(records::equation).collect(),
            contents: contents.kind(),
            is_clip: *contents == ContentsCode::CLIP,
        };
        let brushes: Vec<_> = stored.iter().map(brush).collect();
        Self { near: BoxTree::new(brushes.iter().map(|brush| brush.bounds)), brushes }
    }

    /// The brushes. They may overlap, and may lie outside the sealed world.
    pub fn brushes(&self) -> &[ListedBrush] {
        &self.brushes
    }

    /// Where a box first meets a brush that stops it, as its origin makes a straight move. `mover` is
    /// the box about that origin. Solid, sky and clip brushes stop a box, and only solid ones a point.
    pub fn trace(&self, mover: Bounds<DVec3>, from: DVec3, to: DVec3) -> Option<Impact> {
        let swept = Bounds { min: from.min(to) + mover.min, max: from.max(to) + mover.max };
        let near = self.touching(swept).filter(|brush| brush.stops(mover));
        let impacts = near.filter_map(|brush| brush.trace(mover, from, to));
        // A start in solid comes before a plane that is met at once.
        let order = |impact: &Impact| (impact.normal.is_some(), impact.fraction);
        impacts.reduce(|first, next| if order(&next) < order(&first) { next } else { first })
    }

    pub(crate) fn touching(&self, region: Bounds<DVec3>) -> impl Iterator<Item = &ListedBrush> {
        self.near.touching(region).map(|number| &self.brushes[number])
    }
}

impl ListedBrush {
    /// The six of its box, and then its own.
    pub(crate) fn all_planes(&self) -> impl Iterator<Item = Plane<DVec3>> {
        let Bounds { min, max } = self.bounds;
        let square =
            DVec3::AXES.map(|axis| [Plane::through(min, -axis), Plane::through(max, axis)]);
        square.into_iter().flatten().chain(self.planes.iter().copied())
    }

    fn stops(&self, mover: Bounds<DVec3>) -> bool {
        self.contents == Contents::Solid
            || mover.min != mover.max && (self.is_clip || self.contents == Contents::Sky)
    }

    fn trace(&self, mover: Bounds<DVec3>, from: DVec3, to: DVec3) -> Option<Impact> {
        let (mut entry, mut exit) = (Impact::new(0.0, None), 1.0_f64);
        for plane in self.all_planes() {
            let plane = moved(plane, -plane.normal.dot(mover.corner_towards(-plane.normal)));
            let [start, end] = [from, to].map(|point| plane.height(point));
            // Of two brushes that meet at a plane, just one holds the points on it, as in a hull.
            let holds_surface = plane.normal.to_array() < [0.0; 3];
            let fraction = start / (start - end);
            match [start, end].map(|height| height < 0.0 || height == 0.0 && holds_surface) {
                [false, false] => return None,
                [false, true] if fraction >= entry.fraction => {
                    entry = Impact::new(fraction, Some(plane.normal));
                }
                [true, false] => exit = exit.min(fraction),
                _ => {}
            }
        }
        (entry.normal.is_none() || entry.fraction < exit).then_some(entry)
    }
}

/// What a brush of a map is in the list, unless it is left out. As in ericw-tools, those of a brush
/// entity are all solid or clip.
pub(crate) fn listed_contents(role: &Role, is_in_world: bool) -> Option<ContentsCode> {
    let stops_movers = role.clip_hulls != 0;
    match role.contents {
        _ if role.detail == DetailLevel::Illusionary => None,
        BrushContents::Empty => stops_movers.then_some(ContentsCode::CLIP),
        BrushContents::VisBlocker | BrushContents::Translucent => None,
        contents if !contents.is_liquid() && !stops_movers => None,
        _ if !is_in_world => Some(ContentsCode::SOLID),
        BrushContents::Current(_) => Some(ContentsCode::WATER),
        contents => Some(contents.code()),
    }
}
