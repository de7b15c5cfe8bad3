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
    /// `map_Kd`.
    pub map: Option<TextureMap>,
}

/// An image, and how it lies on texture coordinates.
#[derive(Clone, Debug)]
pub struct TextureMap {
    /// Its file, as written.
    pub file: String,
    /// `-s`, which multiplies `u` and `v`.
    pub scale: [f64; 2],
    /// `-o`, which is then added.
    pub offset: [f64; 2],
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
        ("newmtl", _) => materials.push(Material {
            name: name(rest).into(),
            colour: None,
            opacity: None,
            map: None,
        }),
        ("kd", Some(material)) => material.colour = colour(rest)?,
        ("map_kd", Some(material)) => material.map = Some(texture_map(rest)?),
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

/// The file is whatever follows the options, because its name may hold spaces.
fn texture_map(rest: &str) -> Result<TextureMap, Fault> {
    let (mut rest, mut scale, mut offset) = (name(rest), [1.0; 2], [0.0; 2]);
    loop {
        let (option, after) = first_word(rest);
        rest = match option.to_ascii_lowercase().as_str() {
            "-s" => read_numbers(after, &mut scale),
            "-o" => read_numbers(after, &mut offset),
            "-t" | "-mm" => read_numbers(after, &mut []),
            "-blendu" | "-blendv" | "-bm" | "-boost" | "-cc" | "-clamp" | "-colorspace"
            | "-imfchan" | "-texres" | "-type" => first_word(after).1,
            _ => break,
        };
    }
    let file = Some(rest.trim_matches('"')).filter(|file| !file.is_empty());
    Ok(TextureMap { file: file.ok_or(Fault::NoImage)?.into(), scale, offset })
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    (word, rest.trim_ascii_start())
}

/// Passes over up to three numbers, keeps those that fit, and gives what follows.
fn read_numbers<'a>(mut text: &'a str, kept: &mut [f64]) -> &'a str {
    for at in 0..3 {
        let (word, rest) = first_word(text);
        let Ok([number]) = numbers(word) else { break };
        if let Some(slot) = kept.get_mut(at) {
            *slot = number;
        }
        text = rest;
    }
    text
}

fn colour(rest: &str) -> Result<Option<[f64; 3]>, Fault> {
    Ok(match words(rest).collect::<Vec<_>>()[..] {
        ["spectral" | "xyz", ..] => None,
        [grey] => Some([numbers::<1>(grey)?[0]; 3]),
        _ => Some(numbers(rest)?),
    })
}
