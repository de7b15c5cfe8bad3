//! New hints as text, in the manner of the map that they join.

use drova_formats::quake::map::{self, Projection};
use drova_geom::IVec3;

use super::rectangle::Rectangle;
use crate::Game;
use crate::map::layers;

/// A `func_group`, which every compiler merges into the world. Its keys make it a named group in
/// TrenchBroom.
pub(super) struct Group<'a> {
    /// The map up to where the group goes, and the rest.
    around: (&'a [u8], &'a [u8]),
    /// No layer or group of the map has it.
    id: u64,
    /// The layer to join, if the default one would leave the hints out.
    layer: Option<u64>,
    line_end: &'static str,
    /// Editors read only one form of side in a file.
    is_valve: bool,
    /// The hint's, and that of the other sides.
    textures: [&'static str; 2],
}

impl<'a> Group<'a> {
    pub fn new(map: &'a [u8], game: &Game) -> Self {
        let entities = map::read(map).unwrap_or_default();
        let ids = entities.iter().filter_map(|entity| entity.keys.number("_tb_id"));
        let brushes = entities.iter().flat_map(|entity| &entity.brushes);
        let projection = brushes.flat_map(|brush| &brush.sides).next().map(|side| side.projection);
        let first_end = map.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(map.len());
        // Old tools end a file with these, and read no further.
        let end = map.iter().rposition(|byte| !b"\0\x1a".contains(byte)).map_or(0, |last| last + 1);
        Self {
            around: map.split_at(end),
            id: ids.map(|id| id as u64).max().unwrap_or(0).saturating_add(1),
            layer: layers::other_than_default(&entities),
            line_end: match map[first_end..] {
                [b'\r', b'\n', ..] => "\r\n",
                [b'\r', ..] => "\r",
                _ => "\n",
            },
            is_valve: matches!(projection, Some(Projection::Valve { .. })),
            textures: game.textures.hint_brush,
        }
    }

    /// The map with a brush for each rectangle.
    pub fn with(&self, rectangles: &[Rectangle]) -> Vec<u8> {
        let (before, after) = self.around;
        if rectangles.is_empty() {
            return [before, after].concat();
        }
        // The last line may be a comment.
        let start = if matches!(before.last(), Some(b'\r' | b'\n')) { "" } else { "\n" };
        let brushes: String = rectangles.iter().map(|&rectangle| self.brush(rectangle)).collect();
        let pair = |key, value: &str| format!("\"{key}\" \"{value}\"\n");
        let keys = pair("classname", "func_group")
            + &pair("_tb_type", "_tb_group")
            + &pair("_tb_name", "drova hints")
            + &pair("_tb_id", &self.id.to_string());
        let layer = self.layer.map(|id| pair("_tb_layer", &id.to_string())).unwrap_or_default();
        let text = format!("{start}{{\n{keys}{layer}{brushes}}}\n").replace('\n', self.line_end);
        [before, text.as_bytes(), after].concat()
    }

    fn brush(&self, rectangle: Rectangle) -> String {
        let [hint, skip] = self.textures;
        let sides = rectangle.sides().into_iter().zip([hint].into_iter().chain([skip; 5]));
        format!("{{\n{}}}\n", String::from_iter(sides.map(|(at, texture)| self.side(at, texture))))
    }

    fn side(&self, points @ [corner, a, b]: [IVec3; 3], texture: &str) -> String {
        let (u, v) = (a - corner, b - corner);
        let points = points.map(|IVec3 { x, y, z }| format!("( {x} {y} {z} ) "));
        let projection = match u.as_dvec3().cross(v.as_dvec3()).abs().max_position() {
            _ if !self.is_valve => "0 0",
            0 => "[ 0 1 0 0 ] [ 0 0 -1 0 ]",
            1 => "[ 1 0 0 0 ] [ 0 0 -1 0 ]",
            _ => "[ 1 0 0 0 ] [ 0 -1 0 0 ]",
        };
        format!("{}{texture} {projection} 0 1 1\n", points.concat())
    }
}
