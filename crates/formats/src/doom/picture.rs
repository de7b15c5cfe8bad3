//! One picture, from any of the forms that Doom's engines read.

/// No engine takes a larger picture.
const MAX_SIDE: usize = 4096;

/// The red, green and blue of each colour.
pub(super) type Palette = [[u8; 3]; 256];

/// Red, green and blue, row by row. `None` is a hole.
#[derive(Clone, Debug)]
pub struct Picture {
    /// The width and the height.
    pub size: [usize; 2],
    /// The pixels.
    pub pixels: Vec<Option<[u8; 3]>>,
}

pub(super) fn short(bytes: &[u8], at: usize) -> Option<i16> {
    Some(i16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

pub(super) fn long(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

impl Picture {
    pub(super) fn blank(size: [i16; 2]) -> Option<Self> {
        let size = size.map(|side| side as usize);
        let is_usable = size.iter().all(|side| (1..=MAX_SIDE).contains(side));
        is_usable.then(|| Self { size, pixels: vec![None; size[0] * size[1]] })
    }

    pub(super) fn from_flat(bytes: &[u8], palette: &Palette) -> Option<Self> {
        let side = [256, 128, 64].into_iter().find(|side| side * side <= bytes.len())?;
        let pixels = bytes[..side * side].iter().map(|&colour| Some(palette[usize::from(colour)]));
        Some(Self { size: [side; 2], pixels: pixels.collect() })
    }

    pub(super) fn from_patch(patch: &[u8], palette: &Palette) -> Option<Self> {
        let mut picture = Self::blank([short(patch, 0)?, short(patch, 2)?])?;
        picture.paste_patch(patch, [0, 0], palette).map(|()| picture)
    }

    /// From a PNG or a JPEG. A pixel that is less than half opaque is a hole.
    #[cfg(feature = "images")]
    pub(super) fn from_image(bytes: &[u8]) -> Option<Self> {
        use image::{ImageFormat, ImageReader, Limits};
        let format = image::guess_format(bytes).ok();
        let format = format.filter(|own| matches!(own, ImageFormat::Png | ImageFormat::Jpeg))?;
        let (mut reader, mut limits) =
            (ImageReader::with_format(std::io::Cursor::new(bytes), format), Limits::default());
        [limits.max_image_width, limits.max_image_height] = [Some(MAX_SIDE as u32); 2];
        reader.limits(limits);
        let image = reader.decode().ok()?.into_rgba8();
        let pixels =
            image.as_chunks().0.iter().map(|&[r, g, b, alpha]| (alpha >= 128).then_some([r, g, b]));
        let size = [image.width(), image.height()].map(|side| side as usize);
        Some(Self { size, pixels: pixels.collect() })
    }

    #[cfg(not(feature = "images"))]
    pub(super) fn from_image(_: &[u8]) -> Option<Self> {
        None
    }

    pub(super) fn paste_image(&mut self, image: &Self, [left, top]: [isize; 2]) {
        let [width, height] = self.size.map(|side| side as isize);
        let rows = (top..).zip(image.pixels.chunks(image.size[0].max(1)));
        for (y, row) in rows.filter(|(y, _)| (0..height).contains(y)) {
            for (x, &pixel) in (left..).zip(row).filter(|(x, _)| (0..width).contains(x)) {
                let own = &mut self.pixels[(y * width + x) as usize];
                *own = pixel.or(*own);
            }
        }
    }

    /// A patch is a list of columns, each a list of runs.
    pub(super) fn paste_patch(
        &mut self,
        patch: &[u8],
        [left, top]: [isize; 2],
        palette: &Palette,
    ) -> Option<()> {
        let [width, height] = self.size.map(|side| side as isize);
        for x in left.max(0)..width.min(left + isize::from(short(patch, 0)?)) {
            let (mut rest, mut start) =
                (patch.get(long(patch, 8 + 4 * (x - left) as usize)?..)?, -1);
            while let [offset @ ..=254, length, _, more @ ..] = rest
                && start + top < height
            {
                // In a tall patch, an offset that does not go down counts from the last.
                let offset = isize::from(*offset);
                start = if offset <= start { start + offset.max(1) } else { offset };
                let rows = (top + start..).zip(more.get(..usize::from(*length))?);
                for (y, &colour) in rows.filter(|(y, _)| (0..height).contains(y)) {
                    self.pixels[(y * width + x) as usize] = Some(palette[usize::from(colour)]);
                }
                rest = more.get(usize::from(*length) + 1..)?;
            }
        }
        Some(())
    }
}
