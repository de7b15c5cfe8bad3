//! What reading forgives, and an engine may not.

use super::validate::each;
use super::{Bsp, ContentsCode, Error, Plane};
use crate::quake::{Entity, text::until_nul};

/// Parts of a unit normal. Its squared length, and its part along its axis, may be this far from 1
/// once other compilers have rounded it.
const NORMAL_LENGTH_SLACK: f32 = 1e-3;
const AXIAL_SLACK: f32 = 1e-4;

impl Bsp {
    /// The first fault of each kind.
    pub fn engine_faults(&self) -> Vec<Error> {
        let seen = self.leaves.get(..=self.models[0].leaves).unwrap_or(&self.leaves);
        let is_axial = |Plane { equation, axis }: &Plane| {
            equation[..3].get(*axis as usize).is_none_or(|&part| part > 1.0 - AXIAL_SLACK)
        };
        let checks = [
            each("plane", &self.planes, "has a normal that is not one unit long", |plane| {
                let squares = plane.equation[..3].iter().map(|part| part * part);
                (squares.sum::<f32>() - 1.0).abs() < NORMAL_LENGTH_SLACK
            }),
            each(
                "plane",
                &self.planes,
                "is marked as facing along an axis, and does not",
                is_axial,
            ),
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
                (ContentsCode::TRANSLUCENT..=ContentsCode::EMPTY).contains(&leaf.contents)
            }),
            each("leaf", seen, "has a visible set that runs past its end or the lump's", |leaf| {
                self.visibility.is_empty()
                    || leaf.visibility.is_none_or(|offset| self.is_row_whole(offset))
            }),
            check_braces(until_nul(self.entities.text())),
        ];
        checks.into_iter().filter_map(Result::err).collect()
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
