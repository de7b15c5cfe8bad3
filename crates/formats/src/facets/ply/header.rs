//! The header of a PLY file, which says what its records hold.

use crate::facets::words::Words;
use crate::facets::{Error, Place};

/// How the records are spelt.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

/// A type of number, and its size in bytes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    Signed(usize),
    Unsigned(usize),
    Float(usize),
}

const ENCODINGS: [(&str, Encoding); 3] = [
    ("ascii", Encoding::Text),
    ("binary_little_endian", Encoding::LittleEndian),
    ("binary_big_endian", Encoding::BigEndian),
];

const SCALARS: [([&str; 2], Scalar); 10] = [
    (["char", "int8"], Scalar::Signed(1)),
    (["uchar", "uint8"], Scalar::Unsigned(1)),
    (["short", "int16"], Scalar::Signed(2)),
    (["ushort", "uint16"], Scalar::Unsigned(2)),
    (["int", "int32"], Scalar::Signed(4)),
    (["uint", "uint32"], Scalar::Unsigned(4)),
    (["long", "int64"], Scalar::Signed(8)),
    (["ulong", "uint64"], Scalar::Unsigned(8)),
    (["float", "float32"], Scalar::Float(4)),
    (["double", "float64"], Scalar::Float(8)),
];

pub(super) struct Property {
    /// In lower case.
    pub name: String,
    pub scalar: Scalar,
    /// The type of its length, if it is a list.
    pub length: Option<Scalar>,
}

/// A table of records.
pub(super) struct Element {
    /// In lower case.
    pub name: String,
    pub count: u64,
    pub properties: Vec<Property>,
    pub place: Place,
}

pub(super) struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// The file of each `comment TextureFile`.
    pub images: Vec<String>,
}

impl Header {
    /// Reads up to the end of the header's last line.
    pub fn read(words: &mut Words<'_>) -> Result<Self, Error> {
        words.choose("`ply`, with which a PLY file starts", &[("ply", ())])?;
        let mut header =
            Self { encoding: Encoding::Text, elements: Vec::new(), images: Vec::new() };
        loop {
            let keyword = words.word("`end_header`")?.to_ascii_lowercase();
            let place = words.place();
            let line = &mut words.line();
            match (&keyword[..], header.elements.last_mut()) {
                (b"end_header", _) => return Ok(header),
                (b"format", _) => {
                    let wanted = "`ascii`, `binary_little_endian` or `binary_big_endian`";
                    header.encoding = line.choose(wanted, &ENCODINGS)?;
                }
                (b"element", _) => {
                    let (name, count) = (name(line)?, line.parse("a count")?);
                    header.elements.push(Element { name, count, properties: Vec::new(), place });
                }
                (b"property", Some(element)) => element.properties.push(Property::read(line)?),
                (b"comment", _) if name(line).is_ok_and(|name| name == "texturefile") => {
                    let file = String::from_utf8_lossy(line.rest_of_line());
                    header.images.push(file.trim_matches('"').into());
                }
                // Some programs sign the header without saying `comment`.
                (word, _) if word != b"property" && word[0].is_ascii_alphabetic() => {}
                (word, _) => return Err(words.unexpected("`element` or `end_header`", word)),
            }
        }
    }
}

impl Property {
    fn read(line: &mut Words<'_>) -> Result<Self, Error> {
        let wanted = "a type of number";
        let mut word = line.word(wanted)?;
        let mut length = None;
        let scalar = |line: &Words<'_>, word: &[u8]| {
            let is_named = |name: &&str| name.as_bytes().eq_ignore_ascii_case(word);
            let found = SCALARS.iter().find(|(names, _)| names.iter().any(is_named));
            found.map(|own| own.1).ok_or_else(|| line.unexpected(wanted, word))
        };
        if word.eq_ignore_ascii_case(b"list") {
            word = line.word(wanted)?;
            length = Some(scalar(line, word)?);
            word = line.word(wanted)?;
        }
        Ok(Self { scalar: scalar(line, word)?, name: name(line)?, length })
    }
}

impl Element {
    /// The place of the first property that has one of some names, and is a list or is not.
    pub fn find(&self, names: &[&str], is_list: bool) -> Option<usize> {
        let suits = |own: &Property| names.contains(&&*own.name) && own.length.is_some() == is_list;
        self.properties.iter().position(suits)
    }

    /// The fewest bytes that a record can take.
    pub fn least_size(&self, encoding: Encoding) -> u64 {
        let size = |own: &Property| match encoding {
            Encoding::Text => 2,
            _ => own.length.unwrap_or(own.scalar).size() as u64,
        };
        self.properties.iter().map(size).sum()
    }
}

impl Scalar {
    pub fn size(self) -> usize {
        let (Self::Signed(size) | Self::Unsigned(size) | Self::Float(size)) = self;
        size
    }
}

fn name(line: &mut Words<'_>) -> Result<String, Error> {
    Ok(String::from_utf8_lossy(line.word("a name")?).to_ascii_lowercase())
}
