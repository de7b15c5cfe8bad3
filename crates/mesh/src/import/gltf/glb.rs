//! The container of a `.glb` file. The `gltf` crate's reader refuses the chunks that it should skip.

use super::document::{other_version, unreadable};
use crate::Error;

pub(super) const MAGIC: &[u8] = b"glTF";

/// The JSON, and the binary chunk if there is one.
pub(super) fn chunks(file: &[u8]) -> Result<(&[u8], Option<&[u8]>), Error> {
    let short = || unreadable("it is cut short: its header or a chunk gives too great a length");
    let word = |bytes: &[u8], at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk);
        word.map(|&word| u32::from_le_bytes(word) as usize).ok_or_else(short)
    };
    match word(file, 4)? {
        2 => {}
        version => return Err(other_version(version as u32)),
    }
    // Some exporters leave the padding or the header out of the whole length.
    let (length, mut at) = (word(file, 8)?.min(file.len()), 12);
    let (mut json, mut binary) = (None, None);
    while at + 8 <= length {
        let data = file[at + 8..].get(..word(file, at)?).ok_or_else(short)?;
        match &file[at + 4..at + 8] {
            b"JSON" => json = json.or(Some(data)),
            b"BIN\0" => binary = binary.or(Some(data)),
            _ => {}
        }
        at += 8 + data.len();
    }
    Ok((json.ok_or_else(|| unreadable("it has no JSON chunk"))?, binary))
}
