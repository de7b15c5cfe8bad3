//! PLY, with the names that Turk's tools, MeshLab and Blender give to colours and textures.

mod header;
mod records;

use self::header::{Element, Header, Scalar};
use self::records::{Body, Record};
use super::words::Words;
use super::{Colour, Error, Face, Facets, Fault, check_finite};
use crate::{excerpt, is_utf16, without_bom};

const INDICES: &[&str] = &["vertex_indices", "vertex_index"];
const UVS: [&[&str]; 2] =
    [&["s", "u", "texture_u", "texture_s"], &["t", "v", "texture_v", "texture_t"]];
const CHANNELS: [&[&str]; 4] = [
    &["red", "r", "diffuse_red"],
    &["green", "g", "diffuse_green"],
    &["blue", "b", "diffuse_blue"],
    &["alpha", "a", "diffuse_alpha"],
];

/// As many vertices are allowed as the most faces would have if they were separate quads.
const VERTICES_A_FACE: u64 = 4;

/// In a list of triangle strips, this ends one.
const RESTART: f64 = -1.0;

struct Reader<'a> {
    body: Body<'a>,
    facets: Facets,
    /// The texture coordinates of each vertex, or none.
    vertex_uvs: Vec<[f32; 2]>,
    /// How many vertices the header promises, as faces may come first.
    vertices: u64,
    most: usize,
}

impl Facets {
    /// Reads a PLY file of up to `most` faces.
    pub fn from_ply(bytes: &[u8], most: usize) -> Result<Self, Error> {
        let text = is_utf16(bytes).then(|| encoding_rs::UTF_8.decode(bytes).0);
        let file = text.as_deref().map_or(bytes, str::as_bytes);
        let mut words = Words::new(without_bom(file), 1);
        let header = Header::read(&mut words)?;
        let (end, body) = (words.place(), Body::new(file, words, header.encoding));
        check_counts(&header, body.left(), most as u64)?;

        let Header { elements, images, .. } = header;
        let count =
            |name| elements.iter().filter(|own| own.name == name).map(|own| own.count).sum();
        let facets = Self { images, has_materials: count("material") > 0, ..Self::default() };
        let vertices = count("vertex");
        if vertices > 0 && count("face") + count("tristrips") == 0 {
            return Err(Fault::NoFaces.at(end));
        }
        let mut reader = Reader { body, facets, vertex_uvs: Vec::new(), vertices, most };
        for element in elements.iter().filter(|element| element.count > 0) {
            match &*element.name {
                "vertex" => reader.read_vertices(element),
                "face" => reader.read_faces(element),
                "tristrips" => reader.read_strips(element),
                _ if element.properties.is_empty() => Ok(()),
                _ => reader.for_each(element, |_, _| Ok(())),
            }?;
        }
        let facets = reader.finish();
        // A scanner writes no number where it saw nothing, and no face uses such a vertex.
        for Face { corners, place, .. } in &facets.faces {
            let mut vertices = facets.corners[corners.clone()].iter();
            vertices
                .try_for_each(|&vertex| check_finite(facets.vertices[vertex as usize], *place))?;
        }
        Ok(facets)
    }
}

/// Refuses, before anything is allocated, counts that `bytes` cannot hold or that are too large.
fn check_counts(header: &Header, mut bytes: usize, most: u64) -> Result<(), Error> {
    for element @ &Element { ref name, count, place, .. } in &header.elements {
        let needed = count.saturating_mul(element.least_size(header.encoding));
        if needed > bytes as u64 {
            return Err(Fault::Count { count, kind: excerpt(name), bytes }.at(place));
        }
        bytes -= needed as usize;
        let most = match &**name {
            "vertex" => VERTICES_A_FACE * most,
            "face" | "tristrips" | "material" => most,
            _ => u64::MAX,
        };
        if count > most {
            return Err(Fault::TooMany.at(place));
        }
    }
    Ok(())
}

impl Reader<'_> {
    fn for_each(
        &mut self,
        element: &Element,
        mut take: impl FnMut(&mut Self, &Record) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut record = Record::new(element.place);
        (0..element.count).try_for_each(|_| {
            self.body.read(element, &mut record)?;
            take(self, &record)
        })
    }

    fn read_vertices(&mut self, element: &Element) -> Result<(), Error> {
        let [x, y, z] = [["x"], ["y"], ["z"]].map(|name| require(element, &name, false));
        let (axes, colour) = ([x?, y?, z?], colour_reader(element));
        let [u, v] = UVS.map(|names| element.find(names, false));
        self.for_each(element, |reader, record| {
            reader.facets.colours.extend(colour(record));
            reader
                .vertex_uvs
                .extend(u.zip(v).map(|(u, v)| [u, v].map(|at| record.number(at) as f32)));
            reader.facets.vertices.push(axes.map(|axis| record.number(axis)));
            Ok(())
        })
    }

    fn read_faces(&mut self, element: &Element) -> Result<(), Error> {
        let (indices, colour) = (require(element, INDICES, true)?, colour_reader(element));
        let (uvs, image) = (element.find(&["texcoord"], true), element.find(&["texnumber"], false));
        self.for_each(element, |reader, record| {
            let face = reader.push_face(record.list(indices), record)?;
            let (corners, pairs) =
                (face.corners.clone(), uvs.map_or(&[][..], |at| record.list(at)));
            face.colour = colour(record);
            if pairs.len() == 2 * corners.len() {
                // MeshLab gives -1 to a face that has no texture.
                face.image = u32::try_from(image.map_or(0, |at| record.number(at) as i64)).ok();
                let uvs = &mut reader.facets.uvs;
                uvs.resize(corners.start, [0.0; 2]);
                uvs.extend(pairs.as_chunks().0.iter().map(|pair| pair.map(|own| own as f32)));
            }
            Ok(())
        })
    }

    fn read_strips(&mut self, element: &Element) -> Result<(), Error> {
        let indices = require(element, INDICES, true)?;
        self.for_each(element, |reader, record| {
            for strip in record.list(indices).split(|&index| index == RESTART) {
                for (step, three) in strip.windows(3).enumerate() {
                    let [a, b, c] = [step % 2, 1 - step % 2, 2].map(|at| three[at]);
                    // Strips are also joined by repeating a vertex.
                    if a != b && b != c && c != a {
                        reader.push_face(&[a, b, c], record)?;
                    }
                }
            }
            Ok(())
        })
    }

    fn push_face(&mut self, indices: &[f64], record: &Record) -> Result<&mut Face, Error> {
        let (facets, count, place) = (&mut self.facets, self.vertices, record.place);
        if facets.faces.len() == self.most {
            return Err(Fault::TooMany.at(place));
        }
        for &index in indices {
            if !(0.0..count as f64).contains(&index) || f64::from(index as u32) != index {
                return Err(Fault::BadIndex { index: excerpt(&index.to_string()), count }.at(place));
            }
            facets.corners.push(index as u32);
        }
        facets.faces.push(Face {
            corners: facets.loose_corners(),
            colour: None,
            image: None,
            place,
        });
        Ok(facets.faces.last_mut().expect("there is one now"))
    }

    fn finish(self) -> Facets {
        let Self { mut facets, vertex_uvs, .. } = self;
        let vertices = facets.vertices.len();
        if facets.uvs.is_empty() && vertex_uvs.len() == vertices && !facets.images.is_empty() {
            facets.uvs.extend(facets.corners.iter().map(|&vertex| vertex_uvs[vertex as usize]));
            facets.faces.iter_mut().for_each(|face| face.image = Some(0));
        }
        if facets.colours.len() < vertices {
            facets.colours.clear();
        }
        normalise(facets.colours.iter_mut().collect());
        normalise(facets.faces.iter_mut().flat_map(|face| &mut face.colour).collect());
        facets
    }
}

fn require(element: &Element, names: &[&'static str], is_list: bool) -> Result<usize, Error> {
    element.find(names, is_list).ok_or(Fault::NoProperty(names[0]).at(element.place))
}

/// Gives the colour of a record, if its element has colours.
fn colour_reader(element: &Element) -> impl Fn(&Record) -> Option<Colour> {
    let channels = CHANNELS.map(|names| {
        let property = element.find(names, false)?;
        let white = match element.properties[property].scalar {
            Scalar::Float(_) => 1.0,
            Scalar::Unsigned(2) => 65_535.0,
            _ => 255.0,
        };
        Some((property, white))
    });
    move |record| {
        // Some programs call a byte `char`, which makes the upper half of its levels negative.
        let level = |(at, white): (usize, f64)| match record.number(at) {
            low @ ..0.0 if white == 255.0 => (low + 256.0) / white,
            level => level / white,
        };
        let [red, green, blue, alpha] = channels.map(|own| own.map(|own| level(own) as f32));
        Some([red?, green?, blue?, alpha.unwrap_or(1.0)])
    }
}

/// Some scanners write floats from 0 to 255, and some an alpha of zero throughout.
fn normalise(colours: Vec<&mut Colour>) {
    let peak = |channel: usize| colours.iter().map(|own| own[channel]).fold(0.0, f32::max);
    let white = |peak: f32| if peak > 2.0 { 255.0 } else { 1.0 };
    let (brightest, most_opaque) = (peak(0).max(peak(1)).max(peak(2)), peak(3));
    for colour in colours {
        colour[..3].iter_mut().for_each(|level| *level /= white(brightest));
        colour[3] = if most_opaque == 0.0 { 1.0 } else { colour[3] / white(most_opaque) };
    }
}
