//! Entities: blocks of quoted keys and values.

use super::map::ends_string;

/// Keys and values, as bytes: Quake's text is in no standard encoding.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entity {
    /// In the order written.
    pub pairs: Vec<(Vec<u8>, Vec<u8>)>,
}

impl Entity {
    /// The value of a key. Of two it is the later, as in the game.
    pub fn get(&self, key: &str) -> Option<&[u8]> {
        self.pairs.iter().rfind(|(own, _)| own == key.as_bytes()).map(|(_, value)| &value[..])
    }

    /// The value of a key, if it starts with so many finite numbers.
    pub fn numbers<const N: usize>(&self, key: &str) -> Option<[f64; N]> {
        let words = str::from_utf8(self.get(key)?).ok()?.split_ascii_whitespace().take(N);
        let numbers = words.map(|word| word.parse().ok().filter(|number: &f64| number.is_finite()));
        numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// Whether a key's value is a number other than zero.
    pub fn flag(&self, key: &str) -> bool {
        self.numbers(key).is_some_and(|[value]| value != 0.0)
    }

    /// The texture WADs that a worldspawn names.
    pub fn wads(&self) -> Vec<String> {
        let list =
            String::from_utf8_lossy(self.get("_wad").or(self.get("wad")).unwrap_or_default());
        list.split(';').map(str::trim).filter(|name| !name.is_empty()).map(Into::into).collect()
    }

    /// Gives a key a value, in the place of any that it had.
    pub fn set(&mut self, key: &[u8], value: &[u8]) {
        match self.pairs.iter_mut().rfind(|(own, _)| own == key) {
            Some((_, old)) => *old = value.into(),
            None => self.pairs.push((key.into(), value.into())),
        }
    }

    pub(super) fn write_all(entities: &[Self]) -> Vec<u8> {
        let mut lump = Vec::new();
        for entity in entities {
            lump.extend(b"{\n");
            for (key, value) in &entity.pairs {
                lump.extend([b"\"", &key[..], b"\" \"", value, b"\"\n"].concat());
            }
            lump.extend(b"}\n");
        }
        lump.push(0);
        lump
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

    pub(super) fn read_all(lump: &[u8]) -> Vec<Self> {
        let (mut entities, mut key) = (Vec::<Self>::new(), None);
        for (index, part) in Self::parts(lump).enumerate() {
            if index % 2 == 0 {
                if part.contains(&b'{') {
                    entities.push(Self::default());
                    key = None;
                }
            } else if let Some((entity, key)) = entities.last_mut().zip(key.take()) {
                entity.pairs.push((key, part.into()));
            } else {
                key = Some(part.into());
            }
        }
        entities
    }
}
