//! `BRUSHLIST`, the BSPX lump that holds the brushes of each model.

use zerocopy::little_endian::{F32, I16, U16, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::read::take;
use super::{Bsp, ContentsCode, Error};

const NAME: &str = "BRUSHLIST";
const VERSION: u32 = 1;

#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct ModelHeader {
    version: U32,
    model: U32,
    brushes: U32,
    /// Of all its brushes together.
    planes: U32,
}

#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct BrushHeader {
    bounds: [F32; 6],
    contents: I16,
    planes: U16,
}

/// A convex solid: what is inside a box and behind some planes.
#[derive(Clone, Debug)]
pub struct Brush {
    /// The low and the high corner of the box.
    pub bounds: [f32; 6],
    /// What fills it.
    pub contents: ContentsCode,
    /// The normal and the offset of each plane that is not square to an axis.
    pub planes: Vec<[f32; 4]>,
}

impl Bsp {
    /// The brushes of each model, if it has the lump.
    pub fn brush_list(&self) -> Result<Option<Vec<Vec<Brush>>>, Error> {
        let Some(lump) = self.bspx(NAME) else { return Ok(None) };
        let (mut rest, mut models) = (lump, vec![Vec::new(); self.models.len()]);
        while !rest.is_empty() {
            let header: ModelHeader = take(&mut rest).ok_or(Error::BadLump(NAME))?;
            let index = header.model.get() as usize;
            let fault = |fault| Error::Record { table: "the brush list of model", index, fault };
            if header.version != VERSION {
                return Err(fault("is of an unknown version"));
            }
            let brushes = (0..header.brushes.get()).map(|_| take_brush(&mut rest));
            let brushes = brushes.collect::<Option<Vec<_>>>().ok_or(Error::BadLump(NAME))?;
            if header.planes != count_planes(&brushes) {
                return Err(fault("has another number of planes than it says"));
            }
            let planes = brushes.iter().flat_map(|brush| brush.planes.as_flattened());
            if !brushes.iter().flat_map(|brush| &brush.bounds).chain(planes).all(|x| x.is_finite())
            {
                return Err(fault("has a number that is not finite"));
            }
            *models.get_mut(index).ok_or(fault("is for a model that does not exist"))? = brushes;
        }
        Ok(Some(models))
    }

    /// Adds the lump, from the brushes of each model.
    pub fn add_brush_list(&mut self, models: &[Vec<Brush>]) {
        let mut bytes = Vec::new();
        for (model, brushes) in (0..).zip(models).filter(|(_, brushes)| !brushes.is_empty()) {
            let header = ModelHeader {
                version: VERSION.into(),
                model: U32::new(model),
                brushes: U32::new(brushes.len() as u32),
                planes: count_planes(brushes).into(),
            };
            bytes.extend(header.as_bytes());
            for Brush { bounds, contents, planes } in brushes {
                let header = BrushHeader {
                    bounds: bounds.map(F32::new),
                    contents: I16::new(contents.0 as i16),
                    planes: U16::new(planes.len() as u16),
                };
                bytes.extend(header.as_bytes());
                bytes.extend(planes.as_flattened().iter().flat_map(|part| part.to_le_bytes()));
            }
        }
        self.add_bspx(NAME, bytes);
    }
}

fn count_planes(brushes: &[Brush]) -> u32 {
    brushes.iter().map(|brush| brush.planes.len() as u32).sum()
}

fn take_brush(rest: &mut &[u8]) -> Option<Brush> {
    let BrushHeader { bounds, contents, planes } = take(rest)?;
    let planes = (0..planes.get()).map(|_| take(rest).map(|plane: [F32; 4]| plane.map(F32::get)));
    let planes = planes.collect::<Option<_>>()?;
    Some(Brush {
        bounds: bounds.map(F32::get),
        contents: ContentsCode(contents.get().into()),
        planes,
    })
}
