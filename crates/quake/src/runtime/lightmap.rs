//! The lightmaps of a face, from whichever lumps hold them.

use drova_formats::quake::Bsp;
use drova_formats::quake::bsp::LightmapPlace;
use drova_geom::DVec4;

use crate::Level;

/// The level that leaves a colour as it is.
pub(crate) const NORMAL: u8 = 128;

pub(crate) struct Lightmap<'a> {
    /// Each coordinate of a luxel, as factors of x, y and z and a constant.
    pub axes: [DVec4; 2],
    pub size: [usize; 2],
    pub styles: &'a [u8],
    /// Where it starts in the file. Faces may share one.
    pub start: usize,
    /// The luxels of each style in turn, with one byte each or three.
    bytes: &'a [u8],
    channels: usize,
}

impl Level {
    /// Whether it has lightmaps. Engines show a level with none at full brightness.
    pub fn is_lit(&self) -> bool {
        !self.luxels().0.is_empty()
    }

    /// All its lightmaps in the best colours that it has, and the bytes in a luxel.
    pub(crate) fn luxels(&self) -> (&[u8], usize) {
        let (own, channels) = (&self.bsp.lighting, self.game().bytes_per_luxel);
        let fits =
            |colours: &&[u8]| self.has_luxels_for(colours) || channels == 1 && own.is_empty();
        let colours = self.colours.as_deref().or(self.bsp.bspx(Bsp::COLOUR_LUMP).filter(fits));
        colours.map_or((own, channels), |colours| (colours, 3))
    }

    /// Those of a face, if it has any and they are all in the file.
    pub(crate) fn lightmap(&self, number: usize) -> Option<Lightmap<'_>> {
        let face = self.face(number)?;
        let LightmapPlace { axes, size, start } = (self.bsp.decoupled_lightmap(number))
            .unwrap_or_else(|| self.bsp.standard_lightmap(face.record));
        let ((lump, channels), start, styles) = (self.luxels(), start?, face.styles());
        let first = start.checked_mul(channels / self.game().bytes_per_luxel)?;
        let length = size[0].checked_mul(size[1])?.checked_mul(styles.len() * channels)?;
        let bytes = lump.get(first..)?.get(..length).filter(|bytes| !bytes.is_empty())?;
        Some(Lightmap { axes, size, styles, start, bytes, channels })
    }
}

impl Lightmap<'_> {
    pub fn len(&self) -> usize {
        self.size[0] * self.size[1]
    }

    /// What the luxels of each of its styles count for, in 256ths.
    pub fn weights(&self, brightness: impl Fn(u8) -> f32) -> [u16; 4] {
        let weight = |&style: &u8| (brightness(style) * 256.0) as u16;
        std::array::from_fn(|at| self.styles.get(at).map_or(0, weight))
    }

    /// The levels of a luxel, with all its styles together.
    #[inline]
    pub fn luxel(&self, place: usize, weights: [u16; 4]) -> [u8; 3] {
        let mut total = [0; 3];
        for (style, &weight) in weights.iter().enumerate().take(self.styles.len()) {
            let at = (style * self.len() + place) * self.channels;
            let levels =
                [0, self.channels / 2, self.channels - 1].map(|part| self.bytes[at + part]);
            (0..3).for_each(|part| total[part] += u32::from(levels[part]) * u32::from(weight));
        }
        total.map(|total| (total >> 8).min(255) as u8)
    }
}
