//! The pictures of some WADs: flats, and wall textures that are composed of patches.

use std::collections::BTreeMap;
use std::io::Cursor;

use crate::wad::{self, Reader};

/// No engine takes a larger picture.
const MAX_SIDE: usize = 4096;

/// Colours by their place in the palette, row by row. `None` is a hole.
#[derive(Clone, Debug)]
pub struct Picture {
    /// The width and the height.
    pub size: [usize; 2],
    /// The pixels.
    pub pixels: Vec<Option<u8>>,
}

/// An index of some WADs. Of two things with one name, it has the later.
#[derive(Default)]
pub struct Pictures<'a> {
    lumps: BTreeMap<Vec<u8>, &'a [u8]>,
    flats: BTreeMap<Vec<u8>, &'a [u8]>,
    /// Each texture's record, and the list of patch names that it counts in.
    textures: BTreeMap<Vec<u8>, (&'a [u8], &'a [u8])>,
}

fn key(name: &[u8]) -> Vec<u8> {
    name.iter().take(8).take_while(|&&byte| byte != 0).map(u8::to_ascii_uppercase).collect()
}

fn short(bytes: &[u8], at: usize) -> Option<i16> {
    Some(i16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn long(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

impl<'a> Pictures<'a> {
    /// Indexes the bytes of each WAD in turn.
    pub fn new(wads: &[&'a [u8]]) -> Result<Self, wad::Error> {
        let mut all = Self::default();
        for &file in wads {
            let (mut in_flats, mut lists) = (false, Vec::new());
            for lump in Reader::open(Cursor::new(file))?.lumps() {
                let (name, bytes) = (key(lump.name.bytes()), lump.within(file).unwrap_or_default());
                match &name[..] {
                    b"F_START" | b"FF_START" => in_flats = true,
                    b"F_END" | b"FF_END" => in_flats = false,
                    b"TEXTURE1" | b"TEXTURE2" => lists.push(bytes),
                    _ if in_flats => _ = all.flats.insert(name, bytes),
                    _ => _ = all.lumps.insert(name, bytes),
                }
            }
            let patches = all.lumps.get(&b"PNAMES"[..]).copied().unwrap_or_default();
            for list in lists {
                let offsets =
                    (0..long(list, 0).unwrap_or(0)).map_while(|at| long(list, 4 + 4 * at));
                // Within one list, the engine takes the first of a name.
                let records: Vec<_> = offsets.filter_map(|offset| list.get(offset..)).collect();
                all.textures.extend(records.iter().rev().map(|&own| (key(own), (own, patches))));
            }
        }
        Ok(all)
    }

    /// The red, green and blue of each colour.
    pub fn palette(&self) -> Option<&'a [u8; 768]> {
        self.lumps.get(&b"PLAYPAL"[..])?.first_chunk()
    }

    /// A floor or ceiling, unless it is missing or damaged.
    pub fn flat(&self, name: &[u8]) -> Option<Picture> {
        let bytes = self.flats.get(&name.to_ascii_uppercase())?;
        let side = [256, 128, 64].into_iter().find(|side| side * side <= bytes.len())?;
        let pixels = bytes[..side * side].iter().copied().map(Some).collect();
        Some(Picture { size: [side; 2], pixels })
    }

    /// A wall's texture, unless it or a patch of it is missing or damaged.
    pub fn texture(&self, name: &[u8]) -> Option<Picture> {
        let &(record, names) = self.textures.get(&name.to_ascii_uppercase())?;
        let side =
            |at| Some(short(record, at)? as usize).filter(|side| (1..=MAX_SIDE).contains(side));
        let size = [side(12)?, side(14)?];
        let mut picture = Picture { size, pixels: vec![None; size[0] * size[1]] };
        for at in (0..short(record, 20)? as u8).map(|patch| 22 + 10 * usize::from(patch)) {
            let name = names.get(4 + 8 * usize::from(short(record, at + 4)? as u16)..)?;
            let origin = [short(record, at)?, short(record, at + 2)?].map(isize::from);
            picture.paste(self.lumps.get(&key(name))?, origin)?;
        }
        Some(picture)
    }
}

impl Picture {
    /// A patch is a list of columns, each a list of runs.
    fn paste(&mut self, patch: &[u8], [left, top]: [isize; 2]) -> Option<()> {
        let [width, height] = self.size.map(|side| side as isize);
        for x in left.max(0)..width.min(left + isize::from(short(patch, 0)?)) {
            let (mut rest, mut start) =
                (patch.get(long(patch, 8 + 4 * (x - left) as usize)?..)?, -1);
            while let [offset @ ..=254, length, _, more @ ..] = rest
                && start + top < height
            {
                // In a tall patch, an offset that does not go down counts from the last.
                let offset = isize::from(*offset);
                start = if offset <= start { start + offset.max(1) } else { offset };
                let rows = (top + start..).zip(more.get(..usize::from(*length))?);
                for (y, &colour) in rows.filter(|(y, _)| (0..height).contains(y)) {
                    self.pixels[(y * width + x) as usize] = Some(colour);
                }
                rest = more.get(usize::from(*length) + 1..)?;
            }
        }
        Some(())
    }
}
