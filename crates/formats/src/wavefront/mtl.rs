use std::convert::Infallible;

use super::{Error, Fault, for_each_statement, name, numbers, words};

/// A material of an MTL file.
#[derive(Clone, Debug)]
pub struct Material {
    /// Its name.
    pub name: String,
    /// `Kd`.
    pub colour: Option<[f64; 3]>,
    /// `d`, or else one minus `Tr`.
    pub opacity: Option<f64>,
}

/// The materials of an MTL file, and the lines that had to be skipped.
pub fn read_materials(bytes: &[u8]) -> (Vec<Material>, Vec<Error>) {
    let (mut materials, mut skipped) = (Vec::new(), Vec::new());
    let Ok(()) = for_each_statement::<Infallible>(bytes, |line, keyword, rest| {
        skipped.extend(
            read_statement(keyword, rest, &mut materials).err().map(|fault| Error { line, fault }),
        );
        Ok(())
    });
    (materials, skipped)
}

fn read_statement(keyword: &str, rest: &str, materials: &mut Vec<Material>) -> Result<(), Fault> {
    match (keyword, materials.last_mut()) {
        ("newmtl", _) => {
            materials.push(Material { name: name(rest).into(), colour: None, opacity: None })
        }
        ("kd", Some(material)) => material.colour = colour(rest)?,
        ("d", Some(material)) => {
            material.opacity = Some(numbers::<1>(rest.trim_start_matches("-halo"))?[0])
        }
        ("tr", Some(material)) => {
            material.opacity = material.opacity.or(Some(1.0 - numbers::<1>(rest)?[0]))
        }
        _ => {}
    }
    Ok(())
}

fn colour(rest: &str) -> Result<Option<[f64; 3]>, Fault> {
    Ok(match words(rest).collect::<Vec<_>>()[..] {
        ["spectral" | "xyz", ..] => None,
        [grey] => Some([numbers::<1>(grey)?[0]; 3]),
        _ => Some(numbers(rest)?),
    })
}
