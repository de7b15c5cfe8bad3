//! Entities, and the types of their values.

use drova_geom::DVec3;

use super::text_of;
use crate::Level;

/// The values of `angle` that mean straight up and straight down.
const UP: f64 = -1.0;
const DOWN: f64 = -2.0;

/// Keys and values. A key that is missing or empty has no value, and of two the later counts.
///
/// Text that is not UTF-8 is read as Latin-1, so that each of Quake's gold letters keeps its code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entity {
    number: usize,
    pairs: Vec<(String, String)>,
    model: Option<usize>,
}

/// A value is not of the type that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("entity {entity} ({}): {key:?} is {value:?}, which is not {wanted}", class.escape_debug())]
#[non_exhaustive]
pub struct KeyError {
    /// The entity's place in the level.
    pub entity: usize,
    /// Its `classname`.
    pub class: String,
    /// The key.
    pub key: String,
    /// Its value.
    pub value: String,
    /// What that should have been.
    pub wanted: &'static str,
}

impl Level {
    /// Every entity in order, whatever its skill or `spawnflags`. The first is the world.
    pub fn entities(&self) -> Vec<Entity> {
        let entities = self.bsp.entities.iter().enumerate().map(|(number, stored)| Entity {
            number,
            pairs: stored.pairs.iter().map(|(key, value)| (text_of(key), text_of(value))).collect(),
            model: match number {
                0 => Some(0),
                _ => stored.model().filter(|model| (1..self.bsp.models.len()).contains(model)),
            },
        });
        entities.collect()
    }
}

impl Entity {
    /// Its keys and values in order, as the level holds them. So they have the compiler's escapes:
    /// drova doubles a `\` in text, makes it `/` in a file's name, and makes `\"` a `'`.
    pub fn pairs(&self) -> &[(String, String)] {
        &self.pairs
    }

    /// Its `classname`, or nothing.
    pub fn class(&self) -> &str {
        self.text("classname").unwrap_or_default()
    }

    /// The number of its model, if it is the world or is made of brushes.
    pub fn model(&self) -> Option<usize> {
        self.model
    }

    /// Its `origin`, or zero. Its model lies about this point.
    pub fn origin(&self) -> Result<DVec3, KeyError> {
        Ok(self.vector("origin")?.unwrap_or_default())
    }

    /// Degrees of pitch downwards, yaw and roll: its `angles`, or else its `angle`, or zero. An
    /// `angle` of -1 is up, and -2 is down.
    pub fn angles(&self) -> Result<DVec3, KeyError> {
        let turn = |angle| match angle {
            UP => DVec3::X * -90.0,
            DOWN => DVec3::X * 90.0,
            yaw => DVec3::Y * yaw,
        };
        let angle = || Ok(turn(self.number("angle")?.unwrap_or(0.0)));
        self.vector("angles")?.map_or_else(angle, Ok)
    }

    /// A value as it is.
    pub fn text(&self, key: &str) -> Option<&str> {
        let (_, value) = self.pairs.iter().rfind(|(name, _)| name == key)?;
        Some(value.as_str()).filter(|value| !value.is_empty())
    }

    /// A finite number.
    pub fn number(&self, key: &str) -> Result<Option<f64>, KeyError> {
        self.parsed(key, "a number", |[number]| Some(number))
    }

    /// A whole number, such as `spawnflags`. Editors may write it with a point.
    pub fn integer(&self, key: &str) -> Result<Option<i64>, KeyError> {
        let whole = |[number]: [f64; 1]| Some(number as i64).filter(|&it| it as f64 == number);
        self.parsed(key, "a whole number", whole)
    }

    /// Three numbers with spaces between, such as a place or a colour.
    pub fn vector(&self, key: &str) -> Result<Option<DVec3>, KeyError> {
        self.parsed(key, "three numbers", |numbers: [f64; 3]| Some(numbers.into()))
    }

    fn parsed<const N: usize, T>(
        &self,
        key: &str,
        wanted: &'static str,
        convert: impl Fn([f64; N]) -> Option<T>,
    ) -> Result<Option<T>, KeyError> {
        let Some(value) = self.text(key) else { return Ok(None) };
        let mut words = value.split_whitespace();
        let numbers = [(); N].map(|()| words.next().and_then(|word| word.parse().ok()));
        let numbers = numbers.map(|number| number.unwrap_or(f64::NAN));
        let is_sound = words.next().is_none() && numbers.iter().all(|number| number.is_finite());
        convert(numbers).filter(|_| is_sound).map(Some).ok_or_else(|| KeyError {
            entity: self.number,
            class: self.class().into(),
            key: key.into(),
            value: value.into(),
            wanted,
        })
    }
}
