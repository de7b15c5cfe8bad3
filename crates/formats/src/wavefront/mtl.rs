use std::convert::Infallible;

use super::{Error, Fault, excerpt, file_name, for_each_statement, names, numbers, words};

/// A material of an MTL file.
#[derive(Clone, Debug, Default)]
pub struct Material {
    /// Its name, with any comment.
    pub name: String,
    /// `Kd`.
    pub colour: Option<[f64; 3]>,
    /// `d`, or else one minus `Tr`.
    pub opacity: Option<f64>,
    /// `map_Kd`.
    pub map: Option<TextureMap>,
    /// `map_d`.
    pub mask: Option<TextureMap>,
    /// The keywords of its other statements that would change how it looks.
    pub others: Vec<String>,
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
    /// Unless it has `-clamp on`.
    pub repeats: bool,
}

/// The materials of an MTL file, and the lines that had to be skipped.
pub fn read_materials(bytes: &[u8]) -> (Vec<Material>, Vec<Error>) {
    let (mut materials, mut skipped) = (Vec::new(), Vec::new());
    let Ok(()) = for_each_statement::<Infallible>(bytes, |line, keyword, rest| {
        let fault = read_statement(keyword, rest, &mut materials).err();
        skipped.extend(fault.map(|fault| Error { line, fault }));
        Ok(())
    });
    (materials, skipped)
}

fn read_statement(keyword: &str, rest: &str, materials: &mut Vec<Material>) -> Result<(), Fault> {
    match (keyword, materials.last_mut()) {
        ("newmtl", _) => materials.push(Material { name: rest.into(), ..Material::default() }),
        ("kd", Some(material)) => material.colour = Some(colour(rest)?),
        ("map_kd", Some(material)) => material.map = Some(texture_map(rest)?),
        ("map_d", Some(material)) => material.mask = texture_map(rest).ok(),
        ("d", Some(material)) => {
            material.opacity = Some(numbers::<1>(rest.trim_start_matches("-halo"))?[0])
        }
        ("tr", Some(material)) => {
            // MeshLab and others write `Tr 1` for opaque, and nobody means a face to vanish.
            let [clearness] = numbers(rest)?;
            material.opacity = material.opacity.or((clearness < 1.0).then_some(1.0 - clearness))
        }
        (_, Some(material)) if has_effect(keyword, rest) => {
            material.others.push(excerpt(file_name(keyword)))
        }
        _ => {}
    }
    Ok(())
}

/// Exporters write these statements whether they are used or not. `Ka`, `Ns`, `Ni`, `illum` and the
/// like only qualify another statement, or the room's light.
fn has_effect(keyword: &str, rest: &str) -> bool {
    let is_all = |neutral| colour(rest) == Ok([neutral; 3]);
    match keyword {
        "ka" | "ns" | "ni" | "illum" | "sharpness" | "pcr" | "anisor" => false,
        "tf" | "pr" => !is_all(1.0),
        _ => !is_all(0.0),
    }
}

/// The file is whatever follows the options, because its name may hold spaces.
fn texture_map(rest: &str) -> Result<TextureMap, Fault> {
    let (mut rest, mut scale, mut offset) = (names::paths(rest), [1.0; 2], [0.0; 2]);
    let mut repeats = true;
    loop {
        let (option, after) = first_word(rest);
        rest = match option.to_ascii_lowercase().as_str() {
            "-s" => read_numbers(after, &mut scale),
            "-o" => read_numbers(after, &mut offset),
            "-t" | "-mm" => read_numbers(after, &mut []),
            "-clamp" => {
                repeats = !first_word(after).0.eq_ignore_ascii_case("on");
                first_word(after).1
            }
            "-blendu" | "-blendv" | "-bm" | "-boost" | "-cc" | "-colorspace" | "-imfchan"
            | "-texres" | "-type" => first_word(after).1,
            _ => break,
        };
    }
    let file = Some(rest.trim_matches('"')).filter(|file| !file.is_empty());
    Ok(TextureMap { file: file.ok_or(Fault::NoImage)?.into(), scale, offset, repeats })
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

fn colour(rest: &str) -> Result<[f64; 3], Fault> {
    if words(rest).nth(1).is_some() { numbers(rest) } else { numbers(rest).map(|[grey]| [grey; 3]) }
}
