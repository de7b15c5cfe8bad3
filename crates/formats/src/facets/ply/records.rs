//! The records of a PLY file, as numbers.

use super::header::{Element, Encoding, Scalar};
use crate::facets::words::Words;
use crate::facets::{Error, Fault, Place};

/// What follows the header.
pub(super) enum Body<'a> {
    Text(Words<'a>),
    Binary { file: &'a [u8], at: usize, is_big_endian: bool },
}

/// The numbers of each property of one record. Reuse one to keep its memory.
pub(super) struct Record {
    pub place: Place,
    numbers: Vec<f64>,
    /// Where each property's numbers start, and where the last's end.
    starts: Vec<usize>,
}

impl Record {
    pub fn new(place: Place) -> Self {
        Self { place, numbers: Vec::new(), starts: Vec::new() }
    }

    pub fn list(&self, property: usize) -> &[f64] {
        &self.numbers[self.starts[property]..self.starts[property + 1]]
    }

    pub fn number(&self, property: usize) -> f64 {
        self.numbers[self.starts[property]]
    }
}

impl<'a> Body<'a> {
    /// `words` has reached the end of the last line of the header of `file`.
    pub fn new(file: &'a [u8], words: Words<'a>, encoding: Encoding) -> Self {
        if encoding == Encoding::Text {
            return Self::Text(words);
        }
        // After a lone carriage return, a line feed is data.
        let header = &file[..file.len() - words.rest().len()];
        let is_two = words.rest().starts_with(b"\r\n") && header.contains(&b'\n');
        let at = file.len().min(header.len() + 1 + usize::from(is_two));
        Self::Binary { file, at, is_big_endian: encoding == Encoding::BigEndian }
    }

    /// How many bytes are left.
    pub fn left(&self) -> usize {
        match self {
            Self::Text(words) => words.rest().len(),
            Self::Binary { file, at, .. } => file.len() - at,
        }
    }

    pub fn read(&mut self, element: &Element, record: &mut Record) -> Result<(), Error> {
        match self {
            // A record is a line, and MeshLab has written more on one than its header says.
            Self::Text(words) => {
                while words.accept("comment") {
                    words.rest_of_line();
                }
                record.place = words.place();
                Self::Text(words.line()).fill(element, record)
            }
            Self::Binary { at, .. } => {
                record.place = Place::Byte(*at);
                self.fill(element, record)
            }
        }
    }

    fn fill(&mut self, element: &Element, record: &mut Record) -> Result<(), Error> {
        record.numbers.clear();
        record.starts.clear();
        for property in &element.properties {
            record.starts.push(record.numbers.len());
            let length = property.length.map_or(Ok(1.0), |scalar| self.number(scalar))?;
            if length < 0.0 || length != (length as u64) as f64 {
                let (wanted, found) = ("the length of a list", length.to_string());
                return Err(Fault::Unexpected { wanted, found }.at(record.place));
            } else if length > self.left() as f64 {
                return Err(Fault::CutShort("the rest of this record").at(record.place));
            }
            for _ in 0..length as usize {
                record.numbers.push(self.number(property.scalar)?);
            }
        }
        record.starts.push(record.numbers.len());
        Ok(())
    }

    fn number(&mut self, scalar: Scalar) -> Result<f64, Error> {
        let (file, at, is_big_endian) = match self {
            Self::Text(words) => return words.number(),
            Self::Binary { file, at, is_big_endian } => (file, at, *is_big_endian),
        };
        let short = || Fault::CutShort("a number").at(Place::Byte(*at));
        let bytes = file[*at..].get(..scalar.size()).ok_or_else(short)?.iter();
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if is_big_endian { bytes.fold(0, append) } else { bytes.rfold(0, append) };
        *at += scalar.size();
        Ok(match scalar {
            Scalar::Signed(size) => ((bits as i64) << (64 - 8 * size) >> (64 - 8 * size)) as f64,
            Scalar::Unsigned(_) => bits as f64,
            Scalar::Float(4) => f32::from_bits(bits as u32).into(),
            Scalar::Float(_) => f64::from_bits(bits),
        })
    }
}
