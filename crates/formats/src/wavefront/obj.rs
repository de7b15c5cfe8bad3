use std::ops::Range;

use super::{
    Error, Fault, excerpt, file_name, for_each_statement, from_zero, names, next_numbers, words,
};

/// Statements that add nothing to the shape or the materials.
const IGNORED: &str =
    "vt vn vp o g s mg l p bevel c_interp d_interp lod usemap maplib shadow_obj trace_obj";

/// A polygon.
#[derive(Clone, Debug)]
pub struct Face {
    /// Its part of [`Obj::corners`].
    pub corners: Range<usize>,
    /// The last of [`Obj::materials`] before it.
    pub material: Option<usize>,
    /// Its line.
    pub line: usize,
}

/// A name, and the line that gives it.
#[derive(Clone, Debug)]
pub struct Mention {
    /// The name.
    pub name: String,
    /// The line.
    pub line: usize,
}

/// The polygons of an OBJ file.
#[derive(Clone, Debug, Default)]
pub struct Obj {
    /// The vertices.
    pub vertices: Vec<[f64; 3]>,
    /// The colour of each vertex, up to the last that has one.
    pub colours: Vec<Option<[f64; 3]>>,
    /// The vertex at each corner of each face, counted from 0 and in range.
    pub corners: Vec<usize>,
    /// The faces.
    pub faces: Vec<Face>,
    /// Each `usemtl`, with any comment.
    pub materials: Vec<Mention>,
    /// Each material file.
    pub libraries: Vec<Mention>,
    /// The first statement that was not understood, such as a curve.
    pub unknown: Option<Mention>,
}

impl Obj {
    /// Reads the bytes of a file.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let mut obj = Self::default();
        for_each_statement(bytes, |line, keyword, rest| {
            let here = |fault| Error { line, fault };
            let mention = |name: &str| Mention { name: name.into(), line };
            match keyword {
                "v" => obj.read_vertex(rest).map_err(here)?,
                "f" | "fo" => obj.read_face(rest, line).map_err(here)?,
                "usemtl" => obj.materials.push(mention(rest)),
                "mtllib" => obj.libraries.extend(file_names(names::paths(rest)).map(mention)),
                "surf" => return Err(here(Fault::Surface)),
                _ if IGNORED.split(' ').any(|own| own == keyword) => {}
                _ => _ = obj.unknown.get_or_insert_with(|| mention(&excerpt(file_name(keyword)))),
            }
            Ok(())
        })?;
        // Only now, because a face may come before its vertices.
        let count = obj.vertices.len();
        for Face { corners, line, .. } in &obj.faces {
            if let Some(&index) = obj.corners[corners.clone()].iter().find(|&&own| own >= count) {
                let fault = Fault::BadIndex { index: index as i64 + 1, count };
                return Err(Error { line: *line, fault });
            }
        }
        Ok(obj)
    }

    fn read_vertex(&mut self, rest: &str) -> Result<(), Fault> {
        let mut words = words(rest);
        self.vertices.push(next_numbers(&mut words)?);
        if let Ok(colour) = next_numbers(&mut words) {
            self.colours.resize(self.vertices.len() - 1, None);
            self.colours.push(Some(colour));
        }
        Ok(())
    }

    fn read_face(&mut self, rest: &str, line: usize) -> Result<(), Fault> {
        let (first, count) = (self.corners.len(), self.vertices.len());
        for word in words(rest) {
            let vertex = &word[..word.bytes().position(|byte| byte == b'/').unwrap_or(word.len())];
            let index: i64 = vertex.parse().map_err(|_| Fault::NotAnIndex(excerpt(word)))?;
            self.corners.push(from_zero(index, count).ok_or(Fault::BadIndex { index, count })?);
        }
        let (corners, material) = (first..self.corners.len(), self.materials.len().checked_sub(1));
        self.faces.push(Face { corners, material, line });
        Ok(())
    }
}

/// Names may hold spaces, so only an extension ends one.
fn file_names(mut list: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_end =
            |end: &[u8]| end[..4].eq_ignore_ascii_case(b".mtl") && end[4].is_ascii_whitespace();
        let end = list.as_bytes().windows(5).position(is_end);
        let name;
        (name, list) = list.split_at(end.map_or(list.len(), |at| at + 4));
        Some(name.trim().trim_matches('"')).filter(|name| !name.is_empty())
    })
}
