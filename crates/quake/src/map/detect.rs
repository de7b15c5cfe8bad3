//! Which game a map is for, when nobody has said.

use drova_formats::quake::{MapEntity, map};

use super::entities::class;
use crate::Error;
use crate::game::{GAMES, Game, OTHER_GAMES, OtherGame, Signs, matches_any};

/// What follows `// Game:` at the start of a map.
fn header(text: &[u8]) -> Option<String> {
    let start = String::from_utf8_lossy(&text[..text.len().min(256)]).to_ascii_lowercase();
    let name = start.split_once("// game:")?.1.split(['\r', '\n']).next()?;
    Some(name.trim().replace(' ', "-"))
}

pub(super) fn by_header(text: &[u8]) -> Option<&'static Game> {
    let header = header(text)?;
    GAMES.into_iter().find(|game| matches_any(header.as_bytes(), &list(game.signs.headers)))
}

/// Refuses the map of a game that is not built. A header that names a game overrules what the map holds.
pub(super) fn refuse_other_game(
    text: &[u8],
    parsed: &Result<Vec<MapEntity<'_>>, map::Error>,
) -> Result<(), Error> {
    let found = match (header(text).filter(|name| name != "generic"), parsed) {
        (Some(header), _) => {
            let is_named = |game: &&OtherGame| matches_any(header.as_bytes(), &list(game.headers));
            OTHER_GAMES.iter().find(is_named).map(|game| (game, 1))
        }
        (None, Ok(entities)) => {
            OTHER_GAMES.iter().find_map(|game| Some((game, first_line_of_other(game, entities)?)))
        }
        // Its curves.
        (None, Err(fault)) => matches_any(fault.excerpt.as_bytes(), &["patchdef%"])
            .then_some((&OTHER_GAMES[0], fault.line)),
    };
    found.map_or(Ok(()), |(game, line)| Err(Error::OtherGame { game: game.name, line }))
}

fn first_line_of_other(game: &OtherGame, entities: &[MapEntity<'_>]) -> Option<usize> {
    let sides =
        || entities.iter().flat_map(|entity| &entity.brushes).flat_map(|brush| &brush.sides);
    // Editors leave those flags in Quake maps too, so they tell nothing by themselves.
    let is_in_folder = |side: &&map::Side<'_>| side.has_flags && side.texture.contains(&b'/');
    if !game.has_wads {
        let names_wads = entities.iter().any(|entity| !entity.keys.wads().is_empty());
        sides().take_while(|_| !names_wads).find(|side| side.texture.contains(&b'/'))?;
    }
    let [textures, classes] = [game.textures, game.classes].map(list);
    let entity = entities.iter().find(|entity| matches_any(entity.keys.class(), &classes));
    let side = || sides().find(|side| is_in_folder(side) && matches_any(&side.texture, &textures));
    entity.map(|entity| entity.line).or_else(|| Some(side()?.line))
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
    patterns.split_whitespace().collect()
}

fn first_line(signs: &Signs, entities: &[MapEntity<'_>]) -> Option<usize> {
    let [textures, classes, names, places] =
        [signs.textures, signs.classes, signs.keys, signs.places].map(list);
    entities.iter().find_map(|MapEntity { keys, brushes, line, .. }| {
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
