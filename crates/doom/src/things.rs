//! A map's things, where they stand.

use drova_formats::doom::{Fields, Level};
use drova_geom::DVec3;

use crate::map_tree::{MapTree, position};

/// A player's start, a monster, an item or a marker.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Thing {
    /// Its `type`, which says what it is.
    pub kind: u16,
    /// Where it is, at its `height` above the floor. Only its game knows if it hangs from the ceiling.
    pub position: DVec3,
    /// Degrees anticlockwise from east.
    pub angle: f64,
    /// All its fields as text, by UDMF's names. The flags of a binary map are one number, `flags`.
    pub keys: Vec<(String, String)>,
}

pub(crate) fn place(level: &Level, tree: &MapTree, fields: Vec<Fields>) -> Vec<Thing> {
    let things = level.things.iter().zip(fields).map(|(thing, keys)| {
        let number = |key: &str| {
            let (_, value) = keys.iter().rfind(|(name, _)| name == key)?;
            value.parse().ok().filter(|number: &f64| number.is_finite())
        };
        let spot = number("x").zip(number("y")).map_or(position(thing), Into::into);
        let sector = tree[tree.leaf_at(spot)].label.map(|at| &level.sectors[at as usize]);
        let z = sector.map_or(0.0, |it| it.floor.into()) + number("height").unwrap_or(0.0);
        Thing { kind: thing.kind, position: spot.extend(z), angle: thing.angle.into(), keys }
    });
    things.collect()
}
