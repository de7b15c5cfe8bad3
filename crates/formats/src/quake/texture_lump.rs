//! The textures of a level.

use std::ops::Deref;

use zerocopy::little_endian::{I32, U32};
use zerocopy::{FromBytes, IntoBytes};

use super::textures::Miptex;

/// A level's textures, with the places that they are stored at.
#[derive(Clone, Debug)]
pub struct TextureLump {
    textures: Vec<Miptex>,
    /// A negative one is for a texture that is missing.
    offsets: Vec<I32>,
    length: usize,
}

impl TextureLump {
    /// The lump starts with a count and the offsets. A texture runs up to the next, and any that
    /// shares its place is left empty.
    pub(super) fn read(lump: &[u8]) -> Option<Self> {
        let offsets = match U32::read_from_prefix(lump) {
            Ok((count, rest)) => {
                <[I32]>::ref_from_prefix_with_elems(rest, count.get() as _).ok()?.0
            }
            Err(_) => lump.is_empty().then_some(&[])?,
        };
        let starts = offsets.iter().map(|offset| usize::try_from(offset.get()).ok());
        let mut order: Vec<_> = starts.zip(0..).filter_map(|(at, nth)| Some((at?, nth))).collect();
        order.sort_unstable();
        let (mut textures, mut end) = (vec![Miptex(Vec::new()); offsets.len()], lump.len());
        for (start, number) in order.into_iter().rev() {
            textures[number] = Miptex(lump.get(start..std::mem::replace(&mut end, start))?.into());
        }
        Some(Self { textures, offsets: offsets.into(), length: lump.len() })
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let count = U32::new(self.offsets.len() as u32);
        let mut lump = [count.as_bytes(), self.offsets.as_bytes()].concat();
        lump.resize(self.length, 0);
        for (offset, Miptex(bytes)) in self.offsets.iter().zip(&self.textures) {
            lump[offset.get().max(0) as usize..][..bytes.len()].copy_from_slice(bytes);
        }
        lump
    }
}

impl From<Vec<Miptex>> for TextureLump {
    fn from(textures: Vec<Miptex>) -> Self {
        let mut length = 4 + 4 * textures.len();
        let place = |Miptex(bytes): &Miptex| {
            let start = length;
            length += bytes.len().next_multiple_of(4);
            I32::new(if bytes.is_empty() { -1 } else { start as i32 })
        };
        Self { offsets: textures.iter().map(place).collect(), textures, length }
    }
}

impl Deref for TextureLump {
    type Target = [Miptex];

    fn deref(&self) -> &[Miptex] {
        &self.textures
    }
}
