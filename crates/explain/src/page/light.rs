//! How light each piece is, and which lights reach it.

use drova_geom::{DVec2, DVec3, area_vector, centre, edges};
use drova_scene::{Light, Material, Skin};
use drova_tree::Fragment;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{Explanation, Lamp};

/// The texels across a luxel.
const LUXEL: f64 = 16.0;

/// Below this level a texture has less than an eighth of its own brightness, and is hard to see.
const DARK: u8 = 16;

#[derive(Serialize)]
pub(super) struct Lighting {
    dark: u8,
    lamps: Vec<Value>,
    /// For each piece that has a lightmap.
    faces: Vec<Option<LitFace>>,
}

#[derive(Serialize)]
struct LitFace {
    mean: u8,
    /// The place of a lamp and its level, in turn, the strongest first.
    reach: Vec<usize>,
    #[serde(flatten)]
    floor: Option<LitFloor>,
}

/// What only a floor has, since the plan shows no more than a line of a wall.
#[derive(Serialize)]
struct LitFloor {
    area: f32,
    /// The dark share of it, and the middle of that.
    shadow: Option<(f32, [f32; 3])>,
    /// There is none if all its luxels are alike.
    picture: Option<Picture>,
}

#[derive(Serialize)]
struct Picture {
    width: usize,
    levels: Vec<u8>,
    /// From above: the first luxel, and the steps to the next across and down.
    frame: [[f32; 2]; 3],
}

/// A piece's luxels, each as its brightest channel.
struct Lightmap {
    width: usize,
    levels: Vec<u8>,
    /// The piece, in the coordinates of the luxels.
    outline: Vec<DVec2>,
    /// As that of a [`Picture`], but in the level.
    frame: [DVec3; 3],
}

impl Lighting {
    /// There is none for a level without lightmaps.
    pub fn of(level: &Explanation<'_>, floors: &[bool]) -> Option<Self> {
        let pieces = level.scene.tree.pieces().par_iter().zip(floors);
        let faces: Vec<_> =
            pieces.map(|(piece, &is_floor)| LitFace::of(level, piece, is_floor)).collect();
        let lamp = |Lamp { entity, class, position, share }: &Lamp| {
            let position = position.map(|at| level.on_plan(at).to_array());
            json!({ "entity": entity, "kind": class, "position": position, "share": share })
        };
        let lamps = level.lights.all.iter().map(lamp).collect();
        faces.iter().any(Option::is_some).then_some(Self { dark: DARK, lamps, faces })
    }
}

impl LitFace {
    fn of(level: &Explanation<'_>, piece: &Fragment, is_floor: bool) -> Option<Self> {
        let lightmap = Lightmap::of(level, piece)?;
        let samples = lightmap.samples();
        let total: usize = samples.iter().map(|&(_, level)| usize::from(level)).sum();
        let reach = level.lights.reach.get(piece.surface().source as usize);
        let mut reach = reach.cloned().unwrap_or_default();
        reach.sort_by_key(|&(_, level)| std::cmp::Reverse(level));
        Some(Self {
            mean: ((total + samples.len() / 2) / samples.len()) as u8,
            reach: reach.into_iter().flat_map(|(lamp, level)| [lamp, level.into()]).collect(),
            floor: is_floor.then(|| LitFloor::of(level, piece, lightmap, &samples)),
        })
    }
}

impl LitFloor {
    fn of(
        level: &Explanation<'_>,
        piece: &Fragment,
        lightmap: Lightmap,
        samples: &[(DVec2, u8)],
    ) -> Self {
        let [first, across, down] = lightmap.frame.map(|part| level.on_plan(part));
        let dark = samples.iter().filter(|&&(_, level)| level < DARK).map(|&(at, _)| at);
        let count = dark.clone().count();
        let shadow = (count > 0).then(|| {
            // A shadow need not be convex, so its own middle may be lit.
            let middle = dark.clone().sum::<DVec2>() / count as f64;
            let within = dark.filter(|&at| lightmap.distance_outside(at) < 0.0);
            let nearest = within.min_by_key(|at| at.distance_squared(middle).to_bits());
            let place = nearest.map(|at| first + across * at.x + down * at.y);
            let place = place.unwrap_or_else(|| level.on_plan(centre(piece.corners())));
            (count as f32 / samples.len() as f32, place.as_vec3().into())
        });
        let Lightmap { width, levels, .. } = lightmap;
        let is_plain = levels.iter().all(|&level| level == levels[0]);
        let frame = [first, across, down].map(|part| part.truncate().as_vec2().into());
        let picture = (!is_plain).then_some(Picture { width, levels, frame });
        Self { area: area_vector(piece.corners()).length().round() as f32, shadow, picture }
    }
}

impl Lightmap {
    fn of(level: &Explanation<'_>, piece: &Fragment) -> Option<Self> {
        let material = level.scene.materials.get(piece.surface().material as usize)?;
        let &Material::Textured(Skin { axes, light: Light::Baked { offset, extent }, .. }) =
            material
        else {
            return None;
        };
        let [(left, width), (top, height)] = extent;
        let luxels = level.scene.luxels.get(offset..)?.get(..width.checked_mul(height)?)?;
        let brightest = |luxel: &u32| luxel.to_be_bytes().into_iter().fold(0, u8::max);
        let coordinates = |at: &DVec3| {
            let texel = DVec2::from(axes.map(|axis| axis.dot(at.extend(1.0))));
            texel / LUXEL - DVec2::new(left.into(), top.into())
        };
        let outline: Vec<_> = piece.corners().iter().map(coordinates).collect();
        let ([s, t], normal) = (axes.map(|axis| axis.truncate() / LUXEL), piece.plane().normal);
        let [across, down] =
            [t.cross(normal), normal.cross(s)].map(|step| step / s.cross(t).dot(normal));
        let first = piece.corners()[0] - across * outline[0].x - down * outline[0].y;
        let (levels, frame) = (luxels.iter().map(brightest).collect(), [first, across, down]);
        (!luxels.is_empty() && first.is_finite()).then_some(Self { width, levels, outline, frame })
    }

    /// How many luxels a point is outside the piece's farthest edge; within the piece, less than 0.
    fn distance_outside(&self, at: DVec2) -> f64 {
        let middle = self.outline.iter().sum::<DVec2>() / self.outline.len() as f64;
        let beyond = |(from, to): (DVec2, DVec2)| {
            let normal = (to - from).perp().try_normalize()?;
            Some(normal.dot(at - from) * normal.dot(from - middle).signum())
        };
        edges(&self.outline).filter_map(beyond).fold(f64::MIN, f64::max)
    }

    /// The luxels that show on the piece. A narrow one has none but those beside it.
    fn samples(&self) -> Vec<(DVec2, u8)> {
        let place = |luxel| DVec2::new((luxel % self.width) as f64, (luxel / self.width) as f64);
        let all = self.levels.iter().enumerate().map(|(luxel, &level)| (place(luxel), level));
        let near: Vec<_> =
            all.clone().filter(|&(at, _)| self.distance_outside(at) <= 0.5).collect();
        if near.is_empty() { all.collect() } else { near }
    }
}
