//! STL. A facet's normal is passed over: the order of its corners says the same, and more surely.

use zerocopy::little_endian::{F32, U16, U32};
use zerocopy::{FromBytes, Immutable, KnownLayout, Unaligned};

use super::words::Words;
use super::{Colour, Error, Face, Facets, Fault, Place, check_finite};
use crate::{is_utf16, without_bom};

#[derive(FromBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
struct Header {
    title: [u8; 80],
    count: U32,
}

#[derive(FromBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
struct Triangle {
    normal: [F32; 3],
    corners: [[F32; 3]; 3],
    attribute: U16,
}

/// The words that start a line outside a facet, and whether they start a facet. The others name a
/// part, or give it a colour.
const OUTSIDE: [(&str, bool); 5] =
    [("facet", true), ("solid", false), ("endsolid", false), ("end", false), ("color", false)];

impl Facets {
    /// Reads an STL file of up to `most` faces.
    pub fn from_stl(bytes: &[u8], most: usize) -> Result<Self, Error> {
        if is_utf16(bytes) {
            read_text(encoding_rs::UTF_8.decode(bytes).0.as_bytes(), most)
        } else if is_text(bytes) {
            read_text(without_bom(bytes), most)
        } else {
            read_binary(bytes, most)
        }
    }
}

/// A binary file's title may be any text, and may start with `solid`. But its count has a byte that
/// text has only as the padding of a name.
fn is_text(bytes: &[u8]) -> bool {
    let is_binary = |byte: &u8| matches!(byte, ..b'\t' | 0x0E..b' ' | 0xFF);
    let (header, rest) = bytes.split_at(bytes.len().min(size_of::<Header>()));
    let mut words = Words::new(without_bom(bytes), 1);
    if !words.accept("solid") {
        return header.len() > 80 && !header.iter().any(is_binary);
    }
    words.rest_of_line();
    let count = &header[header.len().min(80)..];
    let goes_on = words.rest().len() < rest.len() && words.accept("facet");
    goes_on || !count.iter().any(is_binary)
}

fn read_text(text: &[u8], most: usize) -> Result<Facets, Error> {
    let (mut facets, mut words) = (Facets::default(), Words::new(text, 1));
    while words.advance() {
        let place = words.place();
        let wanted = if facets.faces.is_empty() {
            "`solid` or `facet`, as in an STL file"
        } else {
            "`facet` or `endsolid`"
        };
        if !words.choose(wanted, &OUTSIDE)? {
            words.rest_of_line();
            continue;
        } else if facets.faces.len() == most {
            return Err(Fault::TooMany.at(place));
        }
        if !words.accept("outer") {
            words.choose("`normal`", &[("normal", ())])?;
            if !words.accept("outer") {
                (0..3).try_for_each(|_| words.word("a number").map(drop))?;
                words.choose("`outer loop`", &[("outer", ())])?;
            }
        }
        words.choose("`outer loop`", &[("loop", ())])?;
        while words.choose("`vertex` or `endloop`", &[("vertex", true), ("endloop", false)])? {
            let [x, y, z] = [(); 3].map(|()| words.number());
            facets.push_corner([x?, y?, z?], words.place())?;
        }
        words.choose("`endfacet`", &[("endfacet", ())])?;
        facets.close_facet(None, place);
    }
    Ok(facets)
}

fn read_binary(bytes: &[u8], most: usize) -> Result<Facets, Error> {
    let short = |_| Fault::CutShort("the rest of an STL header").at(Place::Byte(bytes.len()));
    let (header, rest) = Header::ref_from_prefix(bytes).map_err(short)?;
    // A program that writes to a pipe cannot go back to fill in the count.
    let count = match header.count.get() as usize {
        0 => rest.len() / size_of::<Triangle>(),
        count => count,
    };
    let count_place = Place::Byte(header.title.len());
    let (triangles, _) = <[Triangle]>::ref_from_prefix_with_elems(rest, count).map_err(|_| {
        Fault::Count { count: count as u64, kind: "facet".into(), bytes: rest.len() }
            .at(count_place)
    })?;
    if count > most {
        return Err(Fault::TooMany.at(count_place));
    }
    let (mut facets, part_colour) = (Facets::default(), part_colour(&header.title));
    // With no attribute set, the facets are not black: the program that wrote them has no colours.
    let is_plain = triangles.iter().all(|triangle| triangle.attribute == 0);
    facets.vertices.reserve_exact(3 * count);
    for (index, triangle) in triangles.iter().enumerate() {
        let place = Place::Byte(size_of::<Header>() + index * size_of::<Triangle>());
        for corner in triangle.corners {
            facets.push_corner(corner.map(|own| own.get().into()), place)?;
        }
        let own = facet_colour(triangle.attribute.get(), part_colour);
        facets.close_facet(if is_plain { part_colour } else { own }, place);
    }
    Ok(facets)
}

/// The colour that Magics gives the whole part. Its alpha is often zero by mistake.
fn part_colour(title: &[u8]) -> Option<Colour> {
    let colour = title.windows(9).find_map(|field| field.strip_prefix(b"COLOR="))?;
    Some([colour[0], colour[1], colour[2], u8::MAX].map(|level| f32::from(level) / 255.0))
}

/// Five bits a channel. Magics and VisCAM disagree on their order, and on what the top bit means.
fn facet_colour(attribute: u16, part_colour: Option<Colour>) -> Option<Colour> {
    let [low, green, high] = [0, 5, 10].map(|shift| f32::from(attribute >> shift & 31) / 31.0);
    match (part_colour, attribute >> 15 == 1) {
        (Some(_), false) => Some([low, green, high, 1.0]),
        (None, true) => Some([high, green, low, 1.0]),
        _ => part_colour,
    }
}

impl Facets {
    fn push_corner(&mut self, vertex: [f64; 3], place: Place) -> Result<(), Error> {
        self.corners.push(self.vertices.len() as u32);
        self.vertices.push(vertex);
        check_finite(vertex, place)
    }

    fn close_facet(&mut self, colour: Option<Colour>, place: Place) {
        self.faces.push(Face { corners: self.loose_corners(), colour, image: None, place });
    }
}
