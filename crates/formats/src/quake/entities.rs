//! Entities: blocks of quoted keys and values.

use std::ops::Deref;

use drova_geom::DVec3;

use super::text::{ends_string, until_nul};

/// Keys and values, as bytes: Quake's text is in no standard encoding.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entity {
    /// In the order written.
    pub pairs: Vec<(Vec<u8>, Vec<u8>)>,
}

impl Entity {
    /// The value of a key. Of two it is the later, as in the game.
    pub fn get(&self, key: &str) -> Option<&[u8]> {
        self.pairs.iter().rfind(|(name, _)| name == key.as_bytes()).map(|(_, value)| &value[..])
    }

    /// The value of a key, if it starts with so many finite numbers.
    pub fn numbers<const N: usize>(&self, key: &str) -> Option<[f64; N]> {
        let words = str::from_utf8(self.get(key)?).ok()?.split_ascii_whitespace().take(N);
        let numbers = words.map(|word| word.parse().ok().filter(|number: &f64| number.is_finite()));
        numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// The number that a key's value starts with.
    pub fn number(&self, key: &str) -> Option<f64> {
        self.numbers(key).map(|[number]| number)
    }

    /// Its `origin`.
    pub fn origin(&self) -> Option<DVec3> {
        self.numbers("origin").map(DVec3::from)
    }

    /// Its `classname`, as written.
    pub fn class(&self) -> &[u8] {
        self.get("classname").unwrap_or_default()
    }

    /// Whether a key's value is a number other than zero.
    pub fn flag(&self, key: &str) -> bool {
        self.number(key).is_some_and(|value| value != 0.0)
    }

    /// The number of the model that it names, if that is one of the level's own.
    pub fn model(&self) -> Option<usize> {
        str::from_utf8(self.get("model")?.strip_prefix(b"*")?).ok()?.parse().ok()
    }

    /// The texture WADs that a worldspawn names.
    pub fn wads(&self) -> Vec<String> {
        let list = self.get("_wad").or(self.get("wad")).unwrap_or_default();
        let list = String::from_utf8_lossy(list);
        list.split(';').map(str::trim).filter(|name| !name.is_empty()).map(Into::into).collect()
    }

    /// Gives a key a value, in the place of any that it had.
    pub fn set(&mut self, key: &[u8], value: &[u8]) {
        match self.pairs.iter_mut().rfind(|(name, _)| name == key) {
            Some((_, old)) => *old = value.into(),
            None => self.pairs.push((key.into(), value.into())),
        }
    }

    /// By turns, what is between the strings of an entity lump and what is in one.
    pub(super) fn parts(lump: &[u8]) -> impl Iterator<Item = &[u8]> {
        let (mut rest, mut is_string) = (Some(lump), false);
        std::iter::from_fn(move || {
            let text = rest?;
            let is_end =
                |&at: &usize| if is_string { ends_string(text, at) } else { text[at] == b'"' };
            let end = (0..text.len()).find(is_end);
            (rest, is_string) = (end.map(|end| &text[end + 1..]), !is_string);
            Some(&text[..end.unwrap_or(text.len())])
        })
    }
}

/// A level's entities, with the text that they are stored as.
#[derive(Clone, Debug)]
pub struct EntityLump {
    entities: Vec<Entity>,
    text: Vec<u8>,
}

impl EntityLump {
    pub(super) fn read(text: &[u8]) -> Self {
        let (mut entities, mut key) = (Vec::<Entity>::new(), None);
        for (index, part) in Entity::parts(until_nul(text)).enumerate() {
            if index % 2 == 0 {
                if part.contains(&b'{') {
                    entities.push(Entity::default());
                    key = None;
                }
            } else if let Some((entity, key)) = entities.last_mut().zip(key.take()) {
                entity.pairs.push((key, part.into()));
            } else {
                key = Some(part.into());
            }
        }
        Self { entities, text: text.into() }
    }

    pub(super) fn text(&self) -> &[u8] {
        &self.text
    }
}

impl From<Vec<Entity>> for EntityLump {
    fn from(entities: Vec<Entity>) -> Self {
        let mut text = Vec::new();
        for entity in &entities {
            text.extend(b"{\n");
            for (key, value) in &entity.pairs {
                text.extend([b"\"", &key[..], b"\" \"", value, b"\"\n"].concat());
            }
            text.extend(b"}\n");
        }
        text.push(0);
        Self { entities, text }
    }
}

impl Deref for EntityLump {
    type Target = [Entity];

    fn deref(&self) -> &[Entity] {
        &self.entities
    }
}
