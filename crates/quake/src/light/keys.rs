//! An entity's keys as light tools read them: in any letter case, with or without a leading `_`.
//! A value that makes no sense gets a warning, and never stops the work.

use std::cell::RefCell;

use drova_formats::quake::Entity;
use drova_geom::{DVec3, Vec3};
use drova_report::{Code, Diagnostic};

/// A number that is further from zero is taken to be this, so that no product overflows.
const LARGEST: f64 = 1e7;

#[derive(Clone, Copy)]
pub(super) struct Keys<'a> {
    pub entity: &'a Entity,
    pub number: usize,
    pub warnings: &'a RefCell<Vec<Diagnostic>>,
    /// The names that mean something else without their `_`.
    pub needs_underscore: &'static str,
}

/// Whether a key is among some names, which have spaces between.
pub(super) fn is_among(key: &[u8], names: &str) -> bool {
    let bare = key.strip_prefix(b"_").unwrap_or(key);
    names.split(' ').any(|name| bare.eq_ignore_ascii_case(name.as_bytes()))
}

/// The finite numbers that some text starts with, and whether those are all of it.
pub(super) fn leading_numbers(text: &[u8]) -> (Vec<f64>, bool) {
    let (text, mut numbers) = (String::from_utf8_lossy(text), Vec::new());
    for word in text.split_whitespace().take(4) {
        let number = |end| word.get(..end)?.parse().ok().filter(|number: &f64| number.is_finite());
        let longest = (1..=word.len().min(64)).rev().find_map(|end| Some((end, number(end)?)));
        numbers.extend(longest.map(|(_, number)| number.clamp(-LARGEST, LARGEST)));
        if longest.is_none_or(|(end, _)| end < word.len()) {
            return (numbers, false);
        }
    }
    (numbers, true)
}

impl<'a> Keys<'a> {
    pub fn new(entity: &'a Entity, number: usize, warnings: &'a RefCell<Vec<Diagnostic>>) -> Self {
        Self { entity, number, warnings, needs_underscore: "" }
    }

    /// The last key with one of these names that has a value, and that value.
    fn pair(&self, names: &str) -> Option<(&'a [u8], &'a [u8])> {
        let mut pairs = self.entity.pairs.iter().map(|(key, value)| (&key[..], value.trim_ascii()));
        pairs.rfind(|(key, value)| {
            is_among(key, names)
                && !value.is_empty()
                && (key.starts_with(b"_") || !is_among(key, self.needs_underscore))
        })
    }

    pub fn text(&self, names: &str) -> Option<&'a [u8]> {
        self.pair(names).map(|(_, value)| value)
    }

    /// The numbers of a value, if there are as many as one of these counts.
    pub fn numbers(&self, names: &str, counts: &[usize]) -> Option<Vec<f64>> {
        let (key, value) = self.pair(names)?;
        let (mut numbers, is_whole) = leading_numbers(value);
        let count = counts.iter().copied().filter(|&count| count <= numbers.len()).max();
        if !is_whole || count.is_none() {
            let wanted = if counts == [1] {
                "a number".into()
            } else {
                format!("{} numbers with spaces between", counts[counts.len() - 1])
            };
            let outcome = if count.is_some() { "only its start is read" } else { "it is left out" };
            let (key, value) = (key.escape_ascii(), value[..value.len().min(40)].escape_ascii());
            self.warn(
                Code::BadValue,
                format!("`{key}` is `{value}`, which is not {wanted}, so {outcome}"),
            );
        }
        numbers.truncate(count?);
        Some(numbers)
    }

    pub fn number(&self, names: &str) -> Option<f32> {
        self.numbers(names, &[1]).map(|numbers| numbers[0] as f32)
    }

    /// A number, held to a range.
    pub fn within(&self, names: &str, least: f32, most: f32) -> Option<f32> {
        let number = self.number(names)?;
        let held = number.clamp(least, most);
        if held != number {
            let key = self.pair(names)?.0.escape_ascii();
            self.warn(
                Code::BadValue,
                format!("`{key}` is {number}, which is out of its range, so it counts as {held}"),
            );
        }
        Some(held)
    }

    pub fn whole(&self, names: &str) -> Option<i32> {
        self.number(names).map(|number| number as i32)
    }

    /// Any number over zero is yes.
    pub fn flag(&self, names: &str) -> Option<bool> {
        self.number(names).map(|number| number > 0.0)
    }

    pub fn vector(&self, names: &str) -> Option<DVec3> {
        self.numbers(names, &[3]).map(|numbers| DVec3::from_slice(&numbers))
    }

    /// From 0 to 1, though it may be written up to 255.
    pub fn colour(&self, names: &str) -> Option<Vec3> {
        self.vector(names).map(as_colour)
    }

    pub fn warn(&self, code: Code, message: String) {
        let mut warning = Diagnostic::warning(code, message);
        warning.entity = Some(self.number);
        warning.position = self.entity.origin().map(Into::into);
        self.warnings.borrow_mut().push(warning);
    }

    /// Warns of each key that passes a test, unless its value is nothing or zero.
    pub fn warn_of_unsupported(&self, is_unsupported: impl Fn(&[u8]) -> bool) {
        for (key, value) in self.entity.pairs.iter().filter(|(key, _)| is_unsupported(key)) {
            let (numbers, is_whole) = leading_numbers(value);
            if !is_whole || numbers.iter().any(|&number| number != 0.0) {
                let message =
                    format!("drova does not do what `{}` asks of the light", key.escape_ascii());
                self.warn(Code::UnknownKey, message);
            }
        }
    }

    /// The same for each key with a leading `_` that is not among those known, nor an editor's own.
    pub fn warn_of_all_but(&self, known: &str) {
        self.warn_of_unsupported(|key| {
            key.starts_with(b"_") && !key.starts_with(b"_tb_") && !is_among(key, known)
        });
    }
}

pub(super) fn as_colour(parts: DVec3) -> Vec3 {
    (parts / if parts.max_element() > 1.0 { 255.0 } else { 1.0 }).max(DVec3::ZERO).as_vec3()
}

/// The places of the entities that have names, to aim lights at.
pub(super) struct Targets(rustc_hash::FxHashMap<Vec<u8>, DVec3>);

impl Targets {
    pub fn new(entities: &[Entity]) -> Self {
        let place = |entity: &Entity| {
            let origin = entity
                .origin()
                .unwrap_or_default()
                .clamp(DVec3::splat(-LARGEST), DVec3::splat(LARGEST));
            Some((entity.get("targetname")?.to_ascii_lowercase(), origin))
        };
        Self(entities.iter().rev().filter_map(place).collect())
    }

    /// Where the entity is that a key names. It warns if there is none.
    pub fn named_by(&self, keys: Keys<'_>, key: &str) -> Option<DVec3> {
        let name = keys.text(key)?;
        let place = self.0.get(&name.to_ascii_lowercase()).copied();
        if place.is_none() {
            let message = format!(
                "its `{key}` is `{}`, but no entity has that `targetname`",
                name.escape_ascii()
            );
            keys.warn(Code::MissingTarget, message);
        }
        place
    }
}
