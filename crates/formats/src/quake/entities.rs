//! The entities of a compiled level: blocks of quoted keys and values.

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

    /// Reads an entity lump as the engines do: a quote always ends a string.
    pub(super) fn read_all(lump: &[u8]) -> Vec<Self> {
        let (mut entities, mut key) = (Vec::<Self>::new(), None);
        for (index, part) in lump.split(|&byte| byte == b'"').enumerate() {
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
