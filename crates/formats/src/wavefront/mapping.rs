//! The texture coordinates of an OBJ file. They have a pass of their own, which a mesh without
//! textures does not pay for.

use std::convert::Infallible;

use super::{Error, Fault, excerpt, for_each_statement, from_zero, numbers, words};

/// Where the corners of an OBJ file lie on their textures.
#[derive(Clone, Debug)]
pub struct Mapping {
    /// `u` and `v` for each of [`Obj::corners`](super::Obj::corners) that has them.
    pub corners: Vec<Option<[f64; 2]>>,
    /// The first reason that a corner names coordinates and has none.
    pub fault: Option<Error>,
}

impl Mapping {
    /// Reads the bytes of a file. A fault here is no reason to refuse the shapes.
    pub fn read(bytes: &[u8]) -> Self {
        let (mut places, mut mentions) = (Vec::new(), Vec::new());
        let Ok(()) = for_each_statement::<Infallible>(bytes, |line, keyword, rest| {
            match keyword {
                "vt" => places.push(place(rest).map_err(|fault| Error { line, fault })),
                "f" | "fo" => mentions.extend(words(rest).map(|word| {
                    let number = word.split('/').nth(1).filter(|number| !number.is_empty())?;
                    let index = number.parse().ok().and_then(|own| from_zero(own, places.len()));
                    Some((line, index.ok_or_else(|| excerpt(word))))
                })),
                _ => {}
            }
            Ok(())
        });
        // Only now, because a face may come before its coordinates.
        let mut fault = None;
        let corners = mentions.into_iter().map(|mention| {
            let (line, index) = mention?;
            let found = index
                .and_then(|index| places.get(index).cloned().ok_or_else(|| (index + 1).to_string()))
                .unwrap_or_else(|word| Err(Error { line, fault: Fault::NoCoordinates(word) }));
            found.map_err(|error| _ = fault.get_or_insert(error)).ok()
        });
        Self { corners: corners.collect(), fault }
    }
}

fn place(rest: &str) -> Result<[f64; 2], Fault> {
    if words(rest).nth(1).is_some() { numbers(rest) } else { numbers(rest).map(|[u]| [u, 0.0]) }
}
