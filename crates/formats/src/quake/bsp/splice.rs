//! Changing one lump of a file, and no other byte that means anything.

use std::ops::Range;

use zerocopy::FromBytes;

use super::write::offset;
use super::{Bsp, Entity, Error, LUMPS, disk};

/// A BSPX directory follows the last lump: this, a count, and then a name, offset and length for each.
const EXTENSION: &[u8] = b"BSPX";
const EXTENSION_ENTRY: usize = 32;

const ENTITIES: usize = 0;
const VISIBILITY: usize = 4;
const LEAVES: usize = 10;

/// A file with new entities. Its lighting, visible sets and BSPX lumps stay as they are.
pub fn with_entities(file: &[u8], entities: &[Entity]) -> Result<Vec<u8>, Error> {
    with_lump(file, ENTITIES, &Entity::write_all(entities))
}

/// The file that `bsp` was read from, with the visible sets and ambient sounds that it has now.
pub fn with_visibility(file: &[u8], bsp: &Bsp) -> Result<Vec<u8>, Error> {
    let mut new = with_lump(file, VISIBILITY, &bsp.visibility)?;
    let leaves = lumps(&new)?[LEAVES].clone();
    let size = leaves.len() / bsp.leaves.len();
    for (record, leaf) in new[leaves].chunks_exact_mut(size).zip(&bsp.leaves) {
        record[4..8].copy_from_slice(&offset(leaf.row).to_le_bytes());
        record[size - 4..].copy_from_slice(&leaf.ambient);
    }
    Ok(new)
}

fn lumps(file: &[u8]) -> Result<[Range<usize>; 15], Error> {
    let (header, _) = disk::Header::read_from_prefix(file).map_err(|_| Error::NotABsp)?;
    let lumps = header.lumps.map(|entry| entry.map(|number| number.get() as usize));
    Ok(lumps.map(|[offset, length]| offset..offset + length))
}

/// The lumps are laid end to end in their old order, and whatever followed them still does.
fn with_lump(file: &[u8], place: usize, bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let lumps = lumps(file)?;
    let mut order: Vec<_> = (0..lumps.len()).collect();
    order.sort_by_key(|&lump| (lumps[lump].start, lumps[lump].end));
    let mut new = file[..size_of::<disk::Header>()].to_vec();
    let set = |new: &mut [u8], at: usize, number: usize| {
        new[at..][..4].copy_from_slice(&(number as u32).to_le_bytes());
    };
    let mut old_end = new.len();
    for lump in order {
        let old = if lumps[lump].is_empty() { 0..0 } else { lumps[lump].clone() };
        old_end = old_end.max(old.end);
        let kept = file.get(old).ok_or(Error::BadLump(LUMPS[lump]))?;
        let (start, own) = (new.len(), if lump == place { bytes } else { kept });
        set(&mut new, 4 + 8 * lump, start);
        set(&mut new, 8 + 8 * lump, own.len());
        new.extend(own);
        new.resize(new.len().next_multiple_of(4), 0);
    }

    let (old_end, end) = (old_end.next_multiple_of(4), new.len());
    let rest = file.get(old_end..).unwrap_or_default();
    new.extend(rest);
    if let Some((count, entries)) = rest.strip_prefix(EXTENSION).and_then(<[u8]>::split_first_chunk)
    {
        let entries =
            entries.chunks_exact(EXTENSION_ENTRY).take(u32::from_le_bytes(*count) as usize);
        for (at, entry) in entries.enumerate() {
            let offset = u32::from_le_bytes([24, 25, 26, 27].map(|byte| entry[byte])) as usize;
            set(
                &mut new,
                end + 8 + EXTENSION_ENTRY * at + 24,
                (offset + end).saturating_sub(old_end),
            );
        }
    }
    Ok(new)
}
