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

/// Reads the bytes of an MTL file.
pub fn read_materials(bytes: &[u8]) -> Result<Vec<Material>, Error> {
    let mut materials: Vec<Material> = Vec::new();
    for_each_statement(bytes, |_, keyword, rest| {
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
    })?;
    Ok(materials)
}

fn colour(rest: &str) -> Result<Option<[f64; 3]>, Fault> {
    Ok(match words(rest).collect::<Vec<_>>()[..] {
        ["spectral" | "xyz", ..] => None,
        [grey] => Some([numbers::<1>(grey)?[0]; 3]),
        _ => Some(numbers(rest)?),
    })
}
