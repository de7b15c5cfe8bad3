//! The light of each style on one surface.

use drova_geom::Vec3;

/// The light of one style.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// Lights of one style are switched or flicker together.
    pub style: u8,
    /// Red, green and blue, row by row.
    pub luxels: Vec<Vec3>,
}

/// A layer for each style that has been asked for.
#[derive(Clone)]
pub(crate) struct Layers {
    len: usize,
    pub all: Vec<Layer>,
}

impl Layers {
    pub fn new(len: usize) -> Self {
        Self { len, all: Vec::new() }
    }

    pub fn styles(&self) -> impl Iterator<Item = u8> {
        self.all.iter().map(|layer| layer.style)
    }

    pub fn get(&self, style: u8) -> Option<&[Vec3]> {
        self.all.iter().find(|layer| layer.style == style).map(|layer| &layer.luxels[..])
    }

    /// A new one is dark.
    pub fn entry(&mut self, style: u8) -> &mut [Vec3] {
        let at = self.all.iter().position(|layer| layer.style == style).unwrap_or_else(|| {
            self.all.push(Layer { style, luxels: vec![Vec3::ZERO; self.len] });
            self.all.len() - 1
        });
        &mut self.all[at].luxels
    }
}

/// All that a surface has received.
#[derive(Clone)]
pub(crate) struct Received {
    pub direct: Layers,
    /// How much more bounces than shows: what was cut off samples so bright that they would swamp
    /// their luxels, and what lights with a bounce scale add or hold back.
    pub excess: Layers,
    /// What the direct light is raised to.
    pub floor: Layers,
    pub bounced: Layers,
    /// What negative lights take away.
    pub negative: Layers,
    /// For each luxel, the share of light that dirt leaves. It is empty if there is no dirt.
    pub dirt: Vec<f32>,
}

impl Received {
    pub fn new(luxels: usize) -> Self {
        let [direct, excess, floor, bounced, negative] = [luxels; 5].map(Layers::new);
        Self { direct, excess, floor, bounced, negative, dirt: Vec::new() }
    }

    pub fn dirt_at(&self, luxel: usize) -> f32 {
        self.dirt.get(luxel).copied().unwrap_or(1.0)
    }
}
