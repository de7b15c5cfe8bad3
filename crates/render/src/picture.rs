use crate::Error;

/// Pixels as `0x00RRGGBB`, row by row from the top left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) pixels: Vec<u32>,
}

impl Picture {
    /// The most pixels each way.
    pub const MAX_SIDE: u32 = 16_384;

    pub(crate) fn check_size([width, height]: [u32; 2]) -> Result<(), Error> {
        let fits = width.min(height) > 0 && width.max(height) <= Self::MAX_SIDE;
        if fits { Ok(()) } else { Err(Error::Size(width, height)) }
    }

    pub(crate) fn new(width: u32, height: u32) -> Result<Self, Error> {
        Self::check_size([width, height])?;
        Ok(Self { width, height, pixels: vec![0; width as usize * height as usize] })
    }

    /// The width and the height.
    pub fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }

    /// The pixels.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    /// Writes the picture as a PNG file.
    #[cfg(feature = "export")]
    pub fn write_png(&self, out: impl std::io::Write) -> std::io::Result<()> {
        use std::io::Write;

        let mut encoder = png::Encoder::new(out, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        let (mut writer, mut row) = (encoder.write_header()?, Vec::new());
        let mut stream = writer.stream_writer_with_size(1 << 16)?;
        for pixels in self.pixels.chunks(self.width as usize) {
            row.clear();
            row.extend(
                pixels.iter().flat_map(|pixel| [16, 8, 0].map(|shift| (pixel >> shift) as u8)),
            );
            stream.write_all(&row)?;
        }
        stream.finish()?;
        Ok(writer.finish()?)
    }
}
