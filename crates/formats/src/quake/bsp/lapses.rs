//! What reading forgives, and an engine may not.

use zerocopy::FromBytes;
use zerocopy::little_endian::I32;

use super::check::{LAST_CONTENTS, each};
use super::read::File;
use super::{Bsp, Error, disk};
use crate::quake::{Entity, until_nul};

impl Bsp {
    /// The first lapse of each kind in `bytes`, the file that this was read from.
    pub fn lapses(&self, bytes: &[u8]) -> Result<Vec<Error>, Error> {
        let file = File::open(bytes)?;
        let planes = file.table("planes", |plane: disk::Plane| plane)?;
        let leaves = file.lump("leaves")?;
        let leaves = leaves.chunks((leaves.len() / self.leaves.len().max(1)).max(1));
        let rows: Vec<_> =
            leaves.flat_map(<[I32; 2]>::read_from_prefix).map(|own| own.0[1]).collect();
        let seen = rows.get(..=self.models[0].leaves).unwrap_or(&rows);
        let checks = [
            each("plane", &self.planes, "has a normal that is not one unit long", |plane| {
                (plane[..3].iter().map(|part| part * part).sum::<f32>() - 1.0).abs() < 1e-3
            }),
            each("plane", &planes, "is marked as facing along an axis, and does not", |plane| {
                let part = plane.equation[..3].get(plane.axis.get() as usize);
                part.is_none_or(|part| part.get() > 0.9999)
            }),
            each("texture", &self.textures, "is cut short, or is not sized in sixteens", |own| {
                own.0.is_empty() || own.is_whole()
            }),
            each("texinfo", &self.texinfo, "names a texture that does not exist", |info| {
                info.texture < self.textures.len() || self.textures.is_empty()
            }),
            each("texinfo", &self.texinfo, "has a number that is not finite", |info| {
                info.axes.as_flattened().iter().all(|part| part.is_finite())
            }),
            each("face", &self.faces, "has its lightmap outside the lump", |face| {
                self.lighting.is_empty() || face.lightmap.is_none_or(|at| at <= self.lighting.len())
            }),
            each("leaf", &self.leaves, "has contents that mean nothing", |leaf| {
                (LAST_CONTENTS..0).contains(&leaf.contents)
            }),
            each("leaf", seen, "has a visible set that runs past its end or the lump's", |row| {
                let offset = usize::try_from(row.get()).ok();
                self.visibility.is_empty() || offset.is_none_or(|offset| self.is_row_whole(offset))
            }),
            check_braces(until_nul(file.lump("entities")?)),
        ];
        Ok(checks.into_iter().filter_map(Result::err).collect())
    }

    fn is_row_whole(&self, offset: usize) -> bool {
        let mut bytes = self.visibility.get(offset..).unwrap_or_default().iter();
        let (mut length, needed) = (0, self.models[0].leaves.min(self.leaves.len()).div_ceil(8));
        while length < needed {
            length += match bytes.next() {
                Some(0) => match bytes.next() {
                    Some(&zeros @ 1..) => zeros.into(),
                    _ => return false,
                },
                Some(_) => 1,
                None => return false,
            };
        }
        length == needed
    }
}

/// Each entity must be pairs of strings between braces.
fn check_braces(text: &[u8]) -> Result<(), Error> {
    let (mut index, mut strings) = (0, None::<usize>);
    let fault = |index| Error::Record { table: "entity", index, fault: "lacks a brace or a value" };
    for (at, part) in Entity::parts(text).enumerate() {
        if at % 2 == 1 {
            strings = Some(strings.ok_or(fault(index))? + 1);
            continue;
        }
        for &byte in part {
            match (byte, strings) {
                (b'{', None) => strings = Some(0),
                (b'}', Some(count)) if count % 2 == 0 => (index, strings) = (index + 1, None),
                (b'{' | b'}', _) => return Err(fault(index)),
                _ => {}
            }
        }
    }
    strings.map_or(Ok(()), |_| Err(fault(index)))
}
