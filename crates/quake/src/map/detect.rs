//! Which game a map is for, when nobody has said.

use drova_formats::quake::MapEntity;

use super::entities::class;
use crate::Error;
use crate::game::{GAMES, Game, Signs, matches_any};

pub(super) fn by_header(text: &[u8]) -> Option<&'static Game> {
    let start = String::from_utf8_lossy(&text[..text.len().min(256)]).to_ascii_lowercase();
    let header = start.split_once("// game:")?.1.lines().next()?.trim().replace(' ', "-");
    GAMES.into_iter().find(|game| matches_any(header.as_bytes(), &list(game.signs.headers)))
}

/// A WAD that was found tells the game, unless only another game's signs are there.
pub(super) fn by_signs(
    entities: &[MapEntity<'_>],
    of_wad: Option<&Game>,
) -> Result<&'static Game, Error> {
    let mut lines = GAMES.map(|game| first_line(&game.signs, entities));
    let is_told = |game: &&Game| of_wad.is_some_and(|told| told.name == game.name);
    if let Some(told) = GAMES.iter().position(is_told) {
        if lines[told].is_some() {
            return Ok(GAMES[told]);
        }
        lines[told] = Some(entities[0].line);
    }
    match lines {
        [Some(quake), Some(half_life)] => Err(Error::UnknownGame { quake, half_life }),
        _ => Ok(GAMES[lines.iter().position(Option::is_some).unwrap_or(0)]),
    }
}

fn list(patterns: &str) -> Vec<&str> {
    patterns.split(' ').collect()
}

fn first_line(signs: &Signs, entities: &[MapEntity<'_>]) -> Option<usize> {
    let [textures, classes, names, places] =
        [signs.textures, signs.classes, signs.keys, signs.places].map(list);
    entities.iter().find_map(|MapEntity { keys, brushes, line }| {
        let wads = keys.wads().join("/");
        let is_sign = matches_any(class(keys).as_bytes(), &classes)
            || keys.pairs.iter().any(|(key, _)| matches_any(key, &names))
            || signs.four_number_key.is_some_and(|key| keys.numbers::<4>(key).is_some())
            || wads.split(['/', '\\']).any(|name| matches_any(name.as_bytes(), &places));
        let mut sides = brushes.iter().flat_map(|brush| &brush.sides);
        let side = sides.find(|side| matches_any(&side.texture, &textures));
        side.map(|side| side.line).or(is_sign.then_some(*line))
    })
}
