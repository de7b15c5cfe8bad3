//! The `.map` file, in its standard, Valve 220 and QuArK forms, or with Radiant's brush primitives.

use std::borrow::Cow;

use super::entities::Entity;
use super::text::{ends_line, ends_string};

/// The most keys of one entity. Each is compared with all the others.
const MAX_KEYS: usize = 4096;

/// A syntax fault and its place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected} in `{excerpt}`")]
#[non_exhaustive]
pub struct Error {
    /// The line, counted from 1.
    pub line: usize,
    /// What should have come next.
    pub expected: &'static str,
    /// The start of that line.
    pub excerpt: String,
}

/// How a texture lies on a side.
#[derive(Clone, Copy, Debug)]
pub enum Projection {
    /// Along the axis that the side faces most.
    Standard {
        /// In texels.
        shift: [f64; 2],
        /// In degrees.
        rotation: f64,
        /// Units to the texel.
        scale: [f64; 2],
    },
    /// Valve 220's.
    Valve {
        /// The directions across and down.
        axes: [[f64; 3]; 2],
        /// In texels.
        shift: [f64; 2],
        /// Units to the texel.
        scale: [f64; 2],
    },
    /// QuArK's: these two of the side's points are 128 texels across and up from its first.
    Points([usize; 2]),
    /// That of a brush primitive. For across and for down: so much of a level line on the side, so much
    /// of the line that runs down it, and a shift.
    Matrix([[f64; 3]; 2]),
}

/// One plane of a brush.
#[derive(Clone, Debug)]
pub struct Side<'a> {
    /// Three points that run clockwise, seen from outside.
    pub points: [[f64; 3]; 3],
    /// The texture's name.
    pub texture: Cow<'a, [u8]>,
    /// How it lies.
    pub projection: Projection,
    /// Whether Quake II's contents and flags follow.
    pub has_flags: bool,
    /// Its line.
    pub line: usize,
}

/// A convex solid.
#[derive(Clone, Debug)]
pub struct Brush<'a> {
    /// Its planes.
    pub sides: Vec<Side<'a>>,
    /// Whether it is a `brushDef`, whose projections count whole textures and not texels.
    pub is_primitive: bool,
    /// The line of its opening brace.
    pub line: usize,
}

/// An entity and its brushes.
#[derive(Clone, Debug)]
pub struct MapEntity<'a> {
    /// Its keys.
    pub keys: Entity,
    /// Its brushes.
    pub brushes: Vec<Brush<'a>>,
    /// The line of its opening brace.
    pub line: usize,
    key_lines: Vec<(&'a [u8], usize)>,
}

impl MapEntity<'_> {
    /// The line of a key or, if the file does not give it that key, its own.
    pub fn line_of(&self, key: &[u8]) -> usize {
        self.key_lines.iter().rfind(|(name, _)| *name == key).map_or(self.line, |&(_, line)| line)
    }
}

/// An entity or a brush, as editors number them: from 0, in the order of the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Block {
    /// The entity.
    pub entity: Option<usize>,
    /// The brush, within that entity.
    pub brush: Option<usize>,
}

/// Reads a file. It is bytes and not text, because Quake's own letters are in no standard encoding.
pub fn read(bytes: &[u8]) -> Result<Vec<MapEntity<'_>>, Error> {
    let (mut reader, mut entities) = (Reader::new(bytes), Vec::new());
    while reader.peek().is_some() {
        entities.push(reader.entity()?);
    }
    Ok(entities)
}

/// The block of each line, from the first up to `last`. A line that several share has none.
pub fn blocks(bytes: &[u8], last: usize) -> Vec<Block> {
    let (mut reader, mut lines) = (Reader::new(bytes), Vec::new());
    let (mut open, mut entities, mut brushes) = (Block::default(), 0.., 0..);
    let mut is_primitive = false;
    while let Some(byte) = reader.peek().filter(|_| reader.line <= last) {
        let (line, is_first) = (reader.line, reader.line > lines.len());
        lines.resize(line, open);
        match byte {
            b'{' if open.entity.is_none() => (open.entity, brushes) = (entities.next(), 0..),
            b'{' => open.brush = brushes.next(),
            b'}' if is_primitive => is_primitive = false,
            b'}' if open.brush.is_some() => open.brush = None,
            b'}' => open.entity = None,
            _ => {}
        }
        if byte == b'{' {
            lines[line - 1] = if is_first { open } else { Block::default() };
        }
        let is_read = match byte {
            b'{' | b'}' => reader.take(byte),
            b'(' => reader.side(is_primitive).is_ok(),
            _ if open.brush.is_some() => {
                is_primitive = reader.take_primitive();
                is_primitive
            }
            _ => reader.pair().is_ok(),
        };
        if !is_read {
            break;
        }
    }
    lines
}

/// Most numbers of a map are short and whole, and so need none of the care that others do.
fn whole_number(word: &[u8]) -> Option<f64> {
    let (sign, digits) = word.strip_prefix(b"-").map_or((1.0, word), |digits| (-1.0, digits));
    let append = |sum: u32, byte: &u8| Some(sum * 10 + char::from(*byte).to_digit(10)?);
    (1..10).contains(&digits.len()).then_some(())?;
    digits.iter().try_fold(0, append).map(|sum| sign * f64::from(sum))
}

struct Reader<'a> {
    rest: &'a [u8],
    line: usize,
    line_start: &'a [u8],
}

impl<'a> Reader<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let bytes = crate::without_bom(bytes);
        Self { rest: bytes, line: 1, line_start: bytes }
    }

    fn entity(&mut self) -> Result<MapEntity<'a>, Error> {
        self.expect(b'{', "`{` to start an entity")?;
        let (keys, brushes, key_lines) = Default::default();
        let mut entity = MapEntity { keys, brushes, line: self.line, key_lines };
        while !self.take(b'}') {
            if self.take(b'{') {
                entity.brushes.push(self.brush()?);
            } else if entity.keys.pairs.len() == MAX_KEYS {
                return Err(self.fault("a brush or `}`, as an entity has at most 4096 keys"));
            } else {
                let (line, (key, value)) = (self.line, self.pair()?);
                entity.keys.set(key, &value);
                entity.key_lines.push((key, line));
            }
        }
        Ok(entity)
    }

    /// Compilers take a key or a value with no quotes too. Such a key must start its line here, or
    /// follow the quoted value of one that does. Otherwise the words of a value could become keys.
    fn pair(&mut self) -> Result<(&'a [u8], Cow<'a, [u8]>), Error> {
        let ends_word = |byte| byte <= b' ' || byte == b'"';
        let (line, before) =
            (self.line, &self.line_start[..self.line_start.len() - self.rest.len()]);
        let before = before.trim_ascii();
        let may_be_bare =
            before.is_empty() || before[0].is_ascii_alphanumeric() && before.ends_with(b"\"");
        let key = match self.peek() {
            Some(b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_') if may_be_bare => {
                self.until(ends_word)
            }
            _ => self.string("a quoted key, a brush or `}`")?.trim_ascii_end(),
        };
        let value = match self.peek() {
            Some(b'"') => {
                self.string("a value").map(Cow::from).or_else(|fault| self.lines().ok_or(fault))?
            }
            Some(byte) if self.line == line && !b"{}(".contains(&byte) => {
                self.until(ends_word).into()
            }
            _ => return Err(self.fault("a quoted value")),
        };
        Ok((key, value))
    }

    /// The rest of a value that runs over several lines. Its closing quote must end a line, or a
    /// quote that was forgotten would take in the next key.
    fn lines(&mut self) -> Option<Cow<'a, [u8]>> {
        let end = self.rest.iter().position(|&byte| matches!(byte, b'"' | 0))?;
        let after = self.rest[end..].strip_prefix(b"\"")?;
        after
            .iter()
            .take_while(|&&byte| !ends_line(byte))
            .all(|&byte| byte <= b' ')
            .then_some(())?;
        let mut value = Vec::with_capacity(end);
        while !self.rest.starts_with(b"\"") {
            value.push(if self.take_line_end() { b'\n' } else { *self.rest.split_off_first()? });
        }
        self.rest = after;
        Some(value.into())
    }

    fn brush(&mut self) -> Result<Brush<'a>, Error> {
        let (line, is_primitive) = (self.line, self.take_primitive());
        let mut brush = Brush { sides: Vec::with_capacity(6), is_primitive, line };
        while !self.take(b'}') {
            brush.sides.push(self.side(is_primitive)?);
        }
        if is_primitive {
            self.expect(b'}', "a second `}` to end a brush primitive")?;
        }
        Ok(brush)
    }

    fn take_primitive(&mut self) -> bool {
        let rest = self.peek().and_then(|_| self.rest.strip_prefix(b"brushDef"));
        rest.inspect(|rest| self.rest = rest).is_some() && self.take(b'{')
    }

    fn side(&mut self, is_primitive: bool) -> Result<Side<'a>, Error> {
        let points = [self.point()?, self.point()?, self.point()?];
        let (line, matrix) = (self.line, is_primitive.then(|| self.matrix()).transpose()?);
        let texture = match self.peek() {
            Some(b'"') => self.string("a texture")?,
            _ => self.until(|byte| byte <= b' '),
        };
        let mut projection = matrix.map_or_else(|| self.projection(), Ok)?;
        let mut has_flags = false;
        loop {
            match self.rest.trim_ascii_start() {
                [b'/', b'/', b'T', b'X', b'1', ..] => projection = Projection::Points([2, 1]),
                [b'/', b'/', b'T', b'X', b'2', ..] => projection = Projection::Points([1, 2]),
                _ => {}
            }
            // Quake 2's flags, which editors also leave in Quake maps.
            if !matches!(self.peek(), Some(b'0'..=b'9' | b'-' | b'+')) {
                return Ok(Side { points, texture: texture.into(), projection, has_flags, line });
            }
            has_flags = true;
            self.numbers::<1>()?;
        }
    }

    fn projection(&mut self) -> Result<Projection, Error> {
        let (axes, shift) = if self.peek() == Some(b'[') {
            let ([a, b, c, s], [d, e, f, t]) = (self.axis()?, self.axis()?);
            (Some([[a, b, c], [d, e, f]]), [s, t])
        } else {
            (None, self.numbers()?)
        };
        let [rotation, across, down] = self.numbers()?;
        let scale = [across, down];
        Ok(match axes {
            Some(axes) => Projection::Valve { axes, shift, scale },
            None => Projection::Standard { shift, rotation, scale },
        })
    }

    fn matrix(&mut self) -> Result<Projection, Error> {
        self.expect(b'(', "`(` to start a texture matrix")?;
        let rows = [self.point()?, self.point()?];
        self.expect(b')', "`)`").map(|()| Projection::Matrix(rows))
    }

    fn point(&mut self) -> Result<[f64; 3], Error> {
        self.expect(b'(', "`(` to start a point, or `}`")?;
        let point = self.numbers()?;
        self.expect(b')', "`)`").map(|()| point)
    }

    fn axis(&mut self) -> Result<[f64; 4], Error> {
        self.expect(b'[', "`[`")?;
        let axis = self.numbers()?;
        self.expect(b']', "`]`").map(|()| axis)
    }

    fn numbers<const N: usize>(&mut self) -> Result<[f64; N], Error> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            self.peek();
            let word = self.until(|byte| byte <= b' ' || matches!(byte, b')' | b']' | b'/'));
            let parse = |word| str::from_utf8(word).ok()?.parse().ok();
            // Windows prints what is no number as `-1.#IND` or `-nan(ind)`, and compilers read the start.
            let parsed = whole_number(word).or_else(|| parse(word)).or_else(|| {
                let mark = word.iter().position(|byte| b"#(".contains(byte))?;
                parse(&word[..mark]).filter(|_| word[mark] == b'#' || self.take(b')'))
            });
            *number = parsed.ok_or_else(|| self.fault("a number, with a point and not a comma"))?;
        }
        Ok(numbers)
    }

    fn string(&mut self, expected: &'static str) -> Result<&'a [u8], Error> {
        self.expect(b'"', expected)?;
        let rest = self.rest;
        // A NUL would end the level's entities.
        let mut line = (0..rest.len()).take_while(|&at| !ends_line(rest[at]) && rest[at] != 0);
        let end =
            line.find(|&at| ends_string(rest, at)).ok_or_else(|| self.fault("a closing quote"))?;
        self.rest = &rest[end + 1..];
        Ok(&rest[..end])
    }

    fn until(&mut self, is_end: impl Fn(u8) -> bool) -> &'a [u8] {
        let end = self.rest.iter().position(|&byte| is_end(byte)).unwrap_or(self.rest.len());
        self.rest.split_off(..end).unwrap_or_default()
    }

    /// The next byte that is no space or comment.
    fn peek(&mut self) -> Option<u8> {
        loop {
            match self.rest {
                [b'\n' | b'\r', ..] => _ = self.take_line_end(),
                [..=b' ', rest @ ..] => self.rest = rest,
                [b'/', b'/', ..] | [b';' | b'#', ..] => _ = self.until(ends_line),
                rest => return rest.first().copied(),
            }
        }
    }

    fn take_line_end(&mut self) -> bool {
        let ([b'\r', b'\n', rest @ ..] | [b'\n' | b'\r', rest @ ..]) = self.rest else {
            return false;
        };
        (self.rest, self.line_start, self.line) = (rest, rest, self.line + 1);
        true
    }

    fn take(&mut self, byte: u8) -> bool {
        self.peek() == Some(byte) && self.rest.split_off_first().is_some()
    }

    fn expect(&mut self, byte: u8, expected: &'static str) -> Result<(), Error> {
        if self.take(byte) { Ok(()) } else { Err(self.fault(expected)) }
    }

    fn fault(&self, expected: &'static str) -> Error {
        let line = self.line_start.split(|&byte| ends_line(byte)).next().unwrap_or_default();
        let line = line.trim_ascii();
        let excerpt = String::from_utf8_lossy(&line[..line.len().min(120)]).into();
        Error { line: self.line, expected, excerpt }
    }
}
