//! TEXTMAP. The keys that we read mean the same in every namespace.

pub(super) mod scan;

use std::ops::RangeInclusive;

use self::scan::{Scanner, Value};
use super::level::{Level, Linedef, NONE, Sector, Sidedef, TextureName, Thing, UNIT};
use super::{Error, MapFormat};
use crate::wad::Name;

const DEFAULT_LIGHT: i16 = 160;

/// Where a vertex may be along an axis. Nodes hold no more.
const RANGE: RangeInclusive<f64> = i16::MIN as f64..=i16::MAX as f64;

/// What one block may name another as.
#[derive(Clone, Copy)]
enum Table {
    Vertices,
    Sidedefs,
    Sectors,
}

struct Reader<'a> {
    scanner: Scanner<'a>,
    level: Level,
    /// For each table, the highest index given and its place. Blocks come in any order, so it is
    /// checked last.
    highest: [Option<(u32, usize)>; 3],
}

pub(super) fn read(text: &[u8]) -> Result<Level, Error> {
    let level = Level { format: MapFormat::Udmf, ..Level::default() };
    let mut reader = Reader { scanner: Scanner::new(text), level, highest: [None; 3] };
    while let Some((name, at)) = reader.scanner.block()? {
        match name.bytes() {
            b"vertex" => reader.vertex(at)?,
            b"linedef" => reader.linedef(at)?,
            b"sidedef" => reader.sidedef(at)?,
            b"sector" => reader.sector()?,
            b"thing" => reader.thing()?,
            _ => while reader.scanner.field()?.is_some() {},
        }
    }
    let Reader { scanner, level, highest } = reader;
    let tables = [
        (level.vertices.len(), "the number of a vertex that the map has"),
        (level.sidedefs.len(), "the number of a sidedef that the map has"),
        (level.sectors.len(), "the number of a sector that the map has"),
    ];
    for (highest, (count, expected)) in highest.into_iter().zip(tables) {
        if let Some((_, at)) = highest.filter(|&(index, _)| index as usize >= count) {
            return Err(scanner.fault(at, expected));
        }
    }
    Ok(level)
}

impl Reader<'_> {
    fn vertex(&mut self, at: usize) -> Result<(), Error> {
        let mut place = [None; 2];
        while let Some((key, value)) = self.scanner.field()? {
            match key.bytes() {
                b"x" => place[0] = Some(self.number(value)?),
                b"y" => place[1] = Some(self.number(value)?),
                _ => {}
            }
        }
        let [Some(x), Some(y)] = place else {
            return Err(self.scanner.fault(at, "a vertex with an x and a y"));
        };
        if !(RANGE.contains(&x) && RANGE.contains(&y)) {
            let (number, line) = (self.level.vertices.len(), self.scanner.line_of(at));
            return Err(Error::VertexOutOfRange { number, line, place: [x, y] });
        }
        // Without its last bit, the difference of any two fits 32 bits.
        self.level.vertices.push([x, y].map(|at| (at * f64::from(UNIT / 2)).round() as i32 * 2));
        Ok(())
    }

    fn linedef(&mut self, at: usize) -> Result<(), Error> {
        let mut own =
            Linedef { vertices: [NONE; 2], sidedefs: [NONE; 2], flags: 0, special: 0, tag: 0 };
        while let Some((key, value)) = self.scanner.field()? {
            match key.bytes() {
                b"v1" => own.vertices[0] = self.index(value, Table::Vertices)?,
                b"v2" => own.vertices[1] = self.index(value, Table::Vertices)?,
                b"sidefront" => own.sidedefs[0] = self.index(value, Table::Sidedefs)?,
                b"sideback" => own.sidedefs[1] = self.index(value, Table::Sidedefs)?,
                b"special" => own.special = self.number(value)? as u16,
                b"arg0" => own.tag = self.number(value)? as u16,
                b"blocking" => own.flags |= self.flag(value, Linedef::BLOCKING)?,
                b"twosided" => own.flags |= self.flag(value, Linedef::TWO_SIDED)?,
                b"dontpegtop" => own.flags |= self.flag(value, Linedef::UPPER_UNPEGGED)?,
                b"dontpegbottom" => own.flags |= self.flag(value, Linedef::LOWER_UNPEGGED)?,
                _ => {}
            }
        }
        if own.vertices.contains(&NONE) {
            return Err(self.scanner.fault(at, "a linedef with a v1 and a v2"));
        }
        self.level.linedefs.push(own);
        Ok(())
    }

    fn sidedef(&mut self, at: usize) -> Result<(), Error> {
        let (mut offset, mut textures, mut sector) = ([0; 2], [TextureName::blank(); 3], None);
        while let Some((key, value)) = self.scanner.field()? {
            match key.bytes() {
                b"sector" => sector = Some(self.index(value, Table::Sectors)?),
                b"offsetx" => offset[0] = self.short(value)?,
                b"offsety" => offset[1] = self.short(value)?,
                b"texturetop" => textures[0] = self.name(value)?,
                b"texturebottom" => textures[1] = self.name(value)?,
                b"texturemiddle" => textures[2] = self.name(value)?,
                _ => {}
            }
        }
        let sector = sector.ok_or_else(|| self.scanner.fault(at, "a sidedef with a sector"))?;
        let [upper, lower, middle] = textures;
        self.level.sidedefs.push(Sidedef { offset, upper, lower, middle, sector });
        Ok(())
    }

    fn sector(&mut self) -> Result<(), Error> {
        let ([floor_flat, ceiling_flat], light) = ([TextureName::blank(); 2], DEFAULT_LIGHT);
        let mut own =
            Sector { floor: 0, ceiling: 0, floor_flat, ceiling_flat, light, special: 0, tag: 0 };
        while let Some((key, value)) = self.scanner.field()? {
            match key.bytes() {
                b"heightfloor" => own.floor = self.short(value)?,
                b"heightceiling" => own.ceiling = self.short(value)?,
                b"texturefloor" => own.floor_flat = self.name(value)?,
                b"textureceiling" => own.ceiling_flat = self.name(value)?,
                b"lightlevel" => own.light = self.short(value)?,
                b"id" => own.tag = self.number(value)? as u16,
                _ => {}
            }
        }
        self.level.sectors.push(own);
        Ok(())
    }

    fn thing(&mut self) -> Result<(), Error> {
        let mut own = Thing { position: [0; 2], angle: 0, kind: 0 };
        while let Some((key, value)) = self.scanner.field()? {
            match key.bytes() {
                b"x" => own.position[0] = self.short(value)?,
                b"y" => own.position[1] = self.short(value)?,
                b"angle" => own.angle = self.short(value)?,
                b"type" => own.kind = self.number(value)? as u16,
                _ => {}
            }
        }
        self.level.things.push(own);
        Ok(())
    }

    fn number(&self, value: Value<'_>) -> Result<f64, Error> {
        value.number().ok_or_else(|| self.scanner.fault(value.at, "a number"))
    }

    fn short(&self, value: Value<'_>) -> Result<i16, Error> {
        Ok(self.number(value)?.round() as i16)
    }

    fn flag(&self, value: Value<'_>, bit: u16) -> Result<u16, Error> {
        let is_set = value.truth().ok_or_else(|| self.scanner.fault(value.at, "true or false"))?;
        Ok(bit * u16::from(is_set))
    }

    fn name(&mut self, value: Value<'_>) -> Result<TextureName, Error> {
        let letters = || value.string().ok_or_else(|| self.scanner.fault(value.at, "a string"));
        let mut rest = letters()?;
        let short = rest.by_ref().take(size_of::<Name>()).collect();
        if rest.next().is_none() {
            return Ok(TextureName::Short(short));
        }
        let (index, whole) = (self.level.long_names.len() as u32, letters()?.collect());
        self.level.long_names.push(whole);
        Ok(TextureName::Long(index))
    }

    fn index(&mut self, value: Value<'_>, table: Table) -> Result<u32, Error> {
        let number = self.number(value)?;
        if number == -1.0 {
            return Ok(NONE);
        } else if number != f64::from(number as u32) {
            return Err(self.scanner.fault(value.at, "a whole number from 0 up"));
        }
        let highest = &mut self.highest[table as usize];
        *highest = Some((number as u32, value.at)).max(*highest);
        Ok(number as u32)
    }
}
