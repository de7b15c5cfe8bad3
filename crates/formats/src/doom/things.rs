//! Every field of a map's things, by the names that UDMF gives them.

use std::fmt::Display;
use std::io::{Read, Seek};

use zerocopy::FromBytes;

use super::binary::{DoomThing, HexenThing};
use super::textmap::scan::Scanner;
use super::{Error, MapFormat, MapLayout};
use crate::wad::Reader;

/// The keys and values of a thing, as text. A binary map's flags stay one number, `flags`.
pub type Fields = Vec<(String, String)>;

/// The lump that holds a map's things.
#[derive(Clone, Debug, Default)]
pub struct ThingLump {
    format: MapFormat,
    bytes: Vec<u8>,
}

impl ThingLump {
    /// Reads that of a map.
    pub fn read(wad: &Reader<impl Read + Seek>, map: &MapLayout) -> Result<Self, Error> {
        let name = if map.format() == MapFormat::Udmf { "TEXTMAP" } else { "THINGS" };
        Ok(Self { format: map.format(), bytes: map.read(wad, name)? })
    }

    /// Those of each thing.
    pub fn fields(&self) -> Result<Vec<Fields>, Error> {
        Ok(match self.format {
            MapFormat::Doom => {
                self.records(|DoomThing { position: [x, y], angle, kind, flags }| {
                    let values: [&dyn Display; 5] = [&x, &y, &angle, &kind, &flags];
                    named("x y angle type flags", values)
                })
            }
            MapFormat::Hexen => self.records(|own: HexenThing| {
                let HexenThing { id, position: [x, y], height, angle, kind, flags, action } = own;
                let values: [&dyn Display; 7] = [&id, &x, &y, &height, &angle, &kind, &flags];
                let action = named("special arg0 arg1 arg2 arg3 arg4", action);
                [named("id x y height angle type flags", values), action].concat()
            }),
            MapFormat::Udmf => of_text(&self.bytes)?,
        })
    }

    fn records<T: FromBytes>(&self, fields: impl Fn(T) -> Fields) -> Vec<Fields> {
        self.bytes.chunks(size_of::<T>()).flat_map(T::read_from_bytes).map(fields).collect()
    }
}

fn named(keys: &str, values: impl IntoIterator<Item: Display>) -> Fields {
    keys.split(' ')
        .map(String::from)
        .zip(values.into_iter().map(|value| value.to_string()))
        .collect()
}

fn of_text(text: &[u8]) -> Result<Vec<Fields>, Error> {
    let (mut scanner, mut things) = (Scanner::new(text), Vec::new());
    let shown = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    while let Some((name, _)) = scanner.block()? {
        let mut fields = Fields::new();
        while let Some((key, value)) = scanner.whole_field()? {
            if name.bytes() == b"thing" {
                let text = value.string().map(|bytes| shown(&Vec::from_iter(bytes)));
                let plain = text.or_else(|| Some(value.number()?.to_string()));
                fields
                    .push((shown(key).to_lowercase(), plain.unwrap_or_else(|| shown(value.text))));
            }
        }
        things.extend((name.bytes() == b"thing").then_some(fields));
    }
    Ok(things)
}
