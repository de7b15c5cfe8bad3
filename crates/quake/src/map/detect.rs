//! Which game a map is for, when nobody has said.

use drova_formats::quake::map::MapEntity;

use super::entities::class;
use crate::Error;
use crate::game::{GAMES, Game, Signs, matches_any};

pub(super) fn by_header(text: &[u8]) -> Option<&'static Game> {
    let start = String::from_utf8_lossy(&text[..text.len().min(256)]).to_ascii_lowercase();
    let header = start.split_once("// game:")?.1.lines().next()?.trim();
    GAMES.into_iter().find(|game| game.signs.headers.contains(&header))
}

pub(super) fn by_signs(entities: &[MapEntity<'_>]) -> Result<&'static Game, Error> {
    match GAMES.map(|game| first_line(&game.signs, entities)) {
        [Some(quake), Some(half_life)] => Err(Error::UnknownGame { quake, half_life }),
        lines => Ok(GAMES[lines.iter().position(Option::is_some).unwrap_or(0)]),
    }
}

fn first_line(signs: &Signs, entities: &[MapEntity<'_>]) -> Option<usize> {
    entities.iter().find_map(|MapEntity { keys, brushes, line }| {
        let wads = keys.wads().join("/");
        let is_sign = matches_any(class(keys).as_bytes(), signs.classes)
            || keys.pairs.iter().any(|(key, _)| matches_any(key, signs.keys))
            || signs.four_number_key.is_some_and(|key| keys.numbers::<4>(key).is_some())
            || wads.split(['/', '\\']).any(|name| matches_any(name.as_bytes(), signs.places));
        let mut sides = brushes.iter().flat_map(|brush| &brush.sides);
        let side = sides.find(|side| matches_any(&side.texture, signs.textures));
        side.map(|side| side.line).or(is_sign.then_some(*line))
    })
}
