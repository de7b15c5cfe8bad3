//! The numbers of a glTF accessor.

use gltf::json::Value;

use super::document::{Document, fault_in, index};
use crate::Error;
use crate::error::MAX_POLYGONS;

/// How a number is stored: its size, the value that stands for one, and how to read it.
type Component = (usize, f64, fn(&[u8]) -> f64);

fn component(code: &Value) -> Option<Component> {
    Some(match index(code)? {
        5120 => (1, 127.0, |b| (b[0] as i8).into()),
        5121 => (1, 255.0, |b| b[0].into()),
        5122 => (2, 32_767.0, |b| i16::from_le_bytes([b[0], b[1]]).into()),
        5123 => (2, 65_535.0, |b| u16::from_le_bytes([b[0], b[1]]).into()),
        5125 => (4, 1.0, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
        5126 => (4, 1.0, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
        _ => return None,
    })
}

/// Whether integers are read as they are, or as shares of their greatest value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scale {
    Whole,
    Unit,
}

impl Document<'_> {
    /// How many elements an accessor claims. One that is unsound claims some, to be refused on reading.
    pub fn count(&self, accessor: &Value) -> usize {
        index(accessor).and_then(|at| index(&self.json["accessors"][at]["count"])).unwrap_or(3)
    }

    /// The elements of an accessor that must have `least` or more, each of `N` numbers.
    pub fn read<const N: usize>(
        &self,
        accessor: &Value,
        scale: Scale,
        least: usize,
    ) -> Result<Vec<[f64; N]>, Error> {
        let (at, accessor) = self.entry("accessors", accessor)?;
        let unfit = || fault_in("accessors", at, "its type or count does not suit its use");
        let kind = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let count = index(&accessor["count"])
            .filter(|count| (least..=3 * MAX_POLYGONS).contains(count))
            .filter(|_| accessor["type"] == kind)
            .ok_or_else(unfit)?;
        let own = component(&accessor["componentType"]).ok_or_else(unfit)?;
        let mut elements = match accessor["bufferView"] {
            Value::Null => vec![[0.0; N]; count],
            _ => self.unpack(at, accessor, own, count)?,
        };
        if let Some(sparse) = accessor.get("sparse") {
            let count = index(&sparse["count"]).ok_or_else(unfit)?;
            let kind = component(&sparse["indices"]["componentType"]).ok_or_else(unfit)?;
            let values = self.unpack(at, &sparse["values"], own, count)?;
            let slots = self.unpack(at, &sparse["indices"], kind, count)?;
            for ([slot], value) in slots.into_iter().zip(values) {
                *elements.get_mut(slot as usize).ok_or_else(unfit)? = value;
            }
        }
        if scale == Scale::Unit {
            elements.as_flattened_mut().iter_mut().for_each(|number| *number /= own.1);
        }
        Ok(elements)
    }

    /// The elements that start at the `bufferView` and `byteOffset` of `place`.
    fn unpack<const N: usize>(
        &self,
        accessor: usize,
        place: &Value,
        (size, _, read): Component,
        count: usize,
    ) -> Result<Vec<[f64; N]>, Error> {
        let (bytes, stride) = self.view(&place["bufferView"])?;
        let stride = stride.unwrap_or(N * size);
        let offset = place.get("byteOffset").map_or(Some(0), index).filter(|_| stride >= N * size);
        let element = |at: usize| {
            let bytes = bytes.get(offset?..)?.get(at.checked_mul(stride)?..)?.get(..N * size)?;
            Some(std::array::from_fn(|at| read(&bytes[at * size..])))
        };
        let elements: Option<_> = (0..count).map(element).collect();
        elements.ok_or_else(|| fault_in("accessors", accessor, "its data is not within its buffer"))
    }
}
