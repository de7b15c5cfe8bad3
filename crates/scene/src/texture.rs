//! Pictures that repeat, with their smaller copies.

use std::sync::Arc;

/// A picture of `0xAARRGGBB` texels, with mip levels. Its clones share them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texture {
    /// Each level's width and height, and where its texels start. The last is one texel.
    levels: Vec<([u32; 2], u32)>,
    texels: Arc<Vec<u32>>,
    has_holes: bool,
}

impl Texture {
    /// The top byte of a texel that is seen through.
    pub const HOLE: u32 = 0;
    /// The top byte of a texel that no lightmap darkens.
    pub const GLOW: u32 = 0xFE00_0000;
    /// The top byte of any other texel.
    pub const SOLID: u32 = 0xFF00_0000;
    /// The most texels each way.
    pub const MAX_SIDE: u32 = 4096;

    /// `None` unless the texels fill the size, which is from 1 to [`Self::MAX_SIDE`] each way.
    pub fn new(size: [u32; 2], mut texels: Vec<u32>) -> Option<Self> {
        let fits = size.iter().all(|side| (1..=Self::MAX_SIDE).contains(side));
        (fits && texels.len() == (size[0] * size[1]) as usize).then(|| {
            let has_holes = texels.iter().any(|texel| texel >> 24 == Self::HOLE);
            let (mut levels, mut total) = (Vec::new(), 0);
            let halved =
                |size: &[u32; 2]| (*size != [1; 2]).then(|| size.map(|own| own.div_ceil(2)));
            for size in std::iter::successors(Some(size), halved) {
                levels.push((size, total));
                total += size[0] * size[1];
            }
            texels.reserve_exact(total as usize - texels.len());
            for &(size, start) in &levels[..levels.len() - 1] {
                let half = halve(size, &texels[start as usize..]);
                texels.extend(half);
            }
            Self { levels, texels: texels.into(), has_holes }
        })
    }

    /// The size of a mip level or of the last, and where it starts among [`Self::texels`]. Level 0
    /// is the picture itself.
    #[inline]
    #[doc(hidden)]
    pub fn level(&self, level: usize) -> ([u32; 2], u32) {
        self.levels[level.min(self.levels.len() - 1)]
    }

    /// The texels of each level in turn, row by row.
    #[inline]
    #[doc(hidden)]
    pub fn texels(&self) -> &[u32] {
        &self.texels
    }

    /// The texels that it was made from.
    pub fn picture(&self) -> &[u32] {
        &self.texels[..self.size().iter().product::<u32>() as usize]
    }

    /// The same, as bytes of red, green, blue and alpha for a GPU. Only a hole has no alpha,
    /// and it has the mean colour, so that a filter draws no fringe round it.
    pub fn to_rgba(&self) -> Vec<u8> {
        let hole = self.texels[self.texels.len() - 1] << 8;
        let bytes = |&texel: &u32| {
            (if texel >> 24 == Self::HOLE { hole } else { texel << 8 | 0xFF }).to_be_bytes()
        };
        self.picture().iter().flat_map(bytes).collect()
    }

    /// The width and the height.
    pub fn size(&self) -> [u32; 2] {
        self.levels[0].0
    }

    /// Whether any texel is seen through.
    pub fn has_holes(&self) -> bool {
        self.has_holes
    }

    /// Its mean colour, from 0 to 1.
    #[doc(hidden)]
    pub fn colour(&self) -> [f32; 3] {
        let [_, channels @ ..] = self.texels[self.texels.len() - 1].to_be_bytes();
        channels.map(|channel| f32::from(channel) / 255.0)
    }
}

fn halve(size: [u32; 2], texels: &[u32]) -> Vec<u32> {
    let half = size.map(|side| side.div_ceil(2));
    let mean = |x: u32, y: u32| {
        let (mut sums, mut count, mut glowing) = ([0; 3], 0, 0);
        for [x, y] in [0, 1, 2, 3].map(|corner| [2 * x + corner % 2, 2 * y + corner / 2]) {
            let texel = texels[(y.min(size[1] - 1) * size[0] + x.min(size[0] - 1)) as usize];
            let [kind @ 1..=255, channels @ ..] = texel.to_be_bytes() else { continue };
            sums.iter_mut().zip(channels).for_each(|(sum, channel)| *sum += u32::from(channel));
            (count, glowing) = (count + 1, glowing + u32::from(kind != u8::MAX));
        }
        let kind = match (count, glowing) {
            (..2, _) => Texture::HOLE,
            (_, 2..) => Texture::GLOW,
            _ => Texture::SOLID,
        };
        let [red, green, blue] = sums.map(|sum| (sum + count / 2) / count.max(1));
        kind | red << 16 | green << 8 | blue
    };
    (0..half[1]).flat_map(|y| (0..half[0]).map(move |x| mean(x, y))).collect()
}
