//! The pieces, with no number rounded, so that the page's walk is the library's.

use std::collections::HashMap;
use std::hash::Hash;

use drova_scene::{Blend, Material, Scene};
use serde::Serialize;

use crate::{Explanation, Sources};

const SKY: [f32; 3] = [0.25, 0.4, 0.6];
const UNKNOWN: [f32; 3] = [0.5; 3];

/// What pieces share is listed once, which makes the page several times quicker to read.
#[derive(Serialize)]
pub(super) struct Pieces {
    vertices: Vec<[f64; 3]>,
    planes: Vec<[f64; 4]>,
    colours: Vec<[u8; 4]>,
    pieces: Vec<PieceRow>,
}

/// Its corners, plane and colour; its source; what it was cut from; whether it has two sides; and
/// whether it is a floor.
type PieceRow = (Vec<u32>, u32, u32, u32, u32, bool, bool);

impl Pieces {
    pub fn of(level: &Explanation<'_>, floors: &[bool]) -> Self {
        let (mut vertices, mut planes) = (Interner::default(), Interner::default());
        let (mut colours, mut wholes) = (Interner::default(), Interner::default());
        let pieces = level.scene.tree.pieces().iter().zip(floors).map(|(piece, &is_floor)| {
            let surface = piece.surface();
            let material = level.scene.materials.get(surface.material as usize);
            let corners =
                piece.corners().iter().map(|&at| level.on_plan(at).to_array().map(f64::to_bits));
            let corners = corners.map(|at| vertices.number(at)).collect();
            let plane = planes.number(level.equation(piece.plane()).map(f64::to_bits));
            // Faces that lie on one plane and have the same mapping are taken to have been one.
            let whole = match level.sources {
                Sources::Faces => wholes.number((plane, material.and_then(mapping))),
                _ => surface.source,
            };
            let colour = colours.number(colour(level.scene, material));
            (corners, plane, colour, surface.source, whole, surface.two_sided, is_floor)
        });
        Self {
            pieces: pieces.collect(),
            vertices: vertices.rows.into_iter().map(|bits| bits.map(f64::from_bits)).collect(),
            planes: planes.rows.into_iter().map(|bits| bits.map(f64::from_bits)).collect(),
            colours: colours.rows,
        }
    }
}

/// Values, numbered in the order of their first use.
#[derive(Default)]
struct Interner<T> {
    rows: Vec<T>,
    numbers: HashMap<T, u32>,
}

impl<T: Copy + Eq + Hash> Interner<T> {
    fn number(&mut self, value: T) -> u32 {
        *self.numbers.entry(value).or_insert_with(|| {
            self.rows.push(value);
            self.rows.len() as u32 - 1
        })
    }
}

/// A texture and its axes.
fn mapping(material: &Material) -> Option<(usize, [[u64; 4]; 2])> {
    let Material::Textured(skin) = material else { return None };
    Some((skin.texture, skin.axes.map(|axis| axis.to_array().map(f64::to_bits))))
}

/// Red, green, blue and opacity. A texture has its mean colour.
fn colour(scene: &Scene, material: Option<&Material>) -> [u8; 4] {
    let ([red, green, blue], opacity) = match material {
        Some(&Material::Matte(colour)) => (colour, 1.0),
        Some(&Material::Translucent(colour, opacity)) => (colour, opacity),
        Some(Material::Sky) => (SKY, 1.0),
        Some(Material::Textured(skin)) => {
            let texture = &scene.textures[skin.texture];
            let is_solid = skin.blend == Blend::Solid && !texture.has_holes();
            (texture.colour(), if is_solid { 1.0 } else { 0.5 })
        }
        _ => (UNKNOWN, 1.0),
    };
    [red, green, blue, opacity].map(|channel| (channel * 255.0).round() as u8)
}
