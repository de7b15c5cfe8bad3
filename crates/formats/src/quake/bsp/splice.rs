//! Changing one lump of a file, and no other byte that means anything.

use zerocopy::FromBytes;
use zerocopy::little_endian::U32;

use super::{Entity, Error, disk};

/// A BSPX directory follows the last lump: this, a count, and then a name, offset and length for each.
const EXTENSION: &[u8] = b"BSPX";
const EXTENSION_ENTRY: usize = 32;

/// A file with new entities. Its lighting, visible sets and BSPX lumps stay as they are.
pub fn with_entities(file: &[u8], entities: &[Entity]) -> Result<Vec<u8>, Error> {
    let (header, _) = disk::Header::read_from_prefix(file).map_err(|_| Error::NotABsp)?;
    let lumps = header.lumps.map(|entry| entry.map(|number| number.get() as usize));
    let ([start, old_length], last_end) =
        (lumps[0], lumps.iter().map(|[offset, length]| offset + length).max().unwrap_or(0));
    if start < size_of::<disk::Header>() || last_end > file.len() {
        return Err(Error::BadLump("entities"));
    }
    let end = (start + old_length).next_multiple_of(4).min(file.len());
    let end = lumps[1..]
        .iter()
        .map(|lump| lump[0])
        .filter(|&offset| offset >= start + old_length)
        .fold(end, usize::min);
    let text = Entity::write_all(entities);
    let mut new = [&file[..start], &text].concat();
    new.resize(new.len().next_multiple_of(4), 0);
    let new_end = new.len();
    let moved = |at: usize| if at < end { at } else { at - end + new_end };
    new.extend(&file[end..]);

    let directory = last_end.next_multiple_of(4);
    let extension = file
        .get(directory..)
        .and_then(|rest| U32::read_from_prefix(rest.strip_prefix(EXTENSION)?).ok());
    let extras = extension
        .map_or(0, |(count, rest)| (count.get() as usize).min(rest.len() / EXTENSION_ENTRY));
    // Where each offset is stored.
    let fields = (1..lumps.len())
        .map(|lump| 4 + 8 * lump)
        .chain((0..extras).map(|extra| directory + 8 + EXTENSION_ENTRY * extra + 24));
    for field in fields {
        let offset = u32::from_le_bytes([0, 1, 2, 3].map(|byte| file[field + byte])) as usize;
        new[moved(field)..][..4].copy_from_slice(&(moved(offset) as u32).to_le_bytes());
    }
    new[8..12].copy_from_slice(&(text.len() as u32).to_le_bytes());
    Ok(new)
}
