//! A texture's texels, and the PNG file that holds them.

use std::borrow::Cow;
use std::io::{self, Cursor, Write};

use png::{BitDepth, ColorType, Decoder, DeflateCompression, Encoder, Filter, Transformations};

/// The most colours in a PNG's palette.
const MAX_PALETTE: usize = 256;

/// Photographs gain little from the slower levels of zlib.
const TRUE_COLOUR_LEVEL: u8 = 2;

/// The picture of a texture.
#[derive(Clone, Debug)]
pub struct Picture<'a> {
    /// Its width and height.
    pub size: [u32; 2],
    /// Row by row from the top: `0xFFRRGGBB`, or 0 for a hole.
    pub texels: Cow<'a, [u32]>,
}

impl Picture<'_> {
    /// With a palette if it has few colours, and with alpha only if it has holes.
    pub(super) fn to_png(&self) -> io::Result<Vec<u8>> {
        let (mut file, [width, height]) = (Vec::new(), self.size);
        let mut encoder = Encoder::new(&mut file, width, height);
        if let Some(palette) = self.palette() {
            let depths = [BitDepth::One, BitDepth::Two, BitDepth::Four, BitDepth::Eight];
            let depth = depths.into_iter().find(|&depth| palette.len() <= 1 << depth as u8);
            let depth = depth.expect("a palette has at most 256 colours");
            let colours = palette.iter().flat_map(|&texel| rgba(texel).into_iter().take(3));
            encoder.set_color(ColorType::Indexed);
            encoder.set_depth(depth);
            encoder.set_filter(Filter::NoFilter);
            encoder.set_palette(Vec::from_iter(colours));
            if palette[0] == 0 {
                encoder.set_trns(&[0]);
            }
            self.write_rows(encoder, |texels, row| pack(texels, &palette, depth as usize, row))?;
        } else {
            let colour = if self.texels.contains(&0) { ColorType::Rgba } else { ColorType::Rgb };
            encoder.set_color(colour);
            encoder.set_deflate_compression(DeflateCompression::Level(TRUE_COLOUR_LEVEL));
            self.write_rows(encoder, |texels, row| {
                row.extend(
                    texels.iter().flat_map(|&own| rgba(own).into_iter().take(colour.samples())),
                );
            })?;
        }
        file.shrink_to_fit();
        Ok(file)
    }

    /// `None` unless the file is a PNG of this size whose pixels are all opaque or wholly clear.
    pub(super) fn from_png(file: &[u8], size: [u32; 2]) -> Option<Self> {
        let mut decoder = Decoder::new(Cursor::new(file));
        decoder.set_transformations(Transformations::ALPHA);
        let mut reader = decoder.read_info().ok()?;
        if reader.info().size() != size.into()
            || reader.info().interlaced
            || reader.output_color_type() != (ColorType::Rgba, BitDepth::Eight)
        {
            return None;
        }
        let mut texels = Vec::with_capacity((size[0] * size[1]) as usize);
        for _ in 0..size[1] {
            let pixels = reader.next_row().ok()??.data().as_chunks().0.iter();
            texels.extend(pixels.map(|&pixel| u32::from_be_bytes(pixel).rotate_right(8)));
        }
        Self::new(size, texels)
    }

    /// `None` unless every texel is solid or a hole.
    pub(super) fn new(size: [u32; 2], texels: Vec<u32>) -> Option<Self> {
        let is_sound = texels.iter().all(|texel| matches!(texel, 0 | 0xFF00_0000..));
        is_sound.then(|| Self { size, texels: texels.into() })
    }

    /// Its colours in order, unless there are too many.
    fn palette(&self) -> Option<Vec<u32>> {
        let mut palette = Vec::new();
        for run in self.texels.chunk_by(PartialEq::eq) {
            match palette.binary_search(&run[0]) {
                Ok(_) => {}
                Err(_) if palette.len() == MAX_PALETTE => return None,
                Err(place) => palette.insert(place, run[0]),
            }
        }
        Some(palette)
    }

    fn write_rows(
        &self,
        encoder: Encoder<'_, &mut Vec<u8>>,
        fill: impl Fn(&[u32], &mut Vec<u8>),
    ) -> io::Result<()> {
        let (mut writer, mut row) = (encoder.write_header()?, Vec::new());
        let mut stream = writer.stream_writer_with_size(1 << 16)?;
        for texels in self.texels.chunks(self.size[0] as usize) {
            row.clear();
            fill(texels, &mut row);
            stream.write_all(&row)?;
        }
        stream.finish()?;
        Ok(writer.finish()?)
    }
}

fn rgba(texel: u32) -> [u8; 4] {
    texel.rotate_left(8).to_be_bytes()
}

/// Adds the place of each texel in a palette, in `bits` each, from the top of each byte.
fn pack(texels: &[u32], palette: &[u32], bits: usize, row: &mut Vec<u8>) {
    row.extend(texels.chunks(8 / bits).map(|texels| {
        let places = texels.iter().map(|texel| palette.partition_point(|own| own < texel) as u8);
        (1..).zip(places).fold(0, |byte, (count, place)| byte | place << (8 - count * bits))
    }));
}
