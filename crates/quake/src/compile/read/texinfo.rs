//! The textures that a map's sides name, and how they lie on them.

use std::sync::Arc;

use drova_formats::quake::bsp::Texinfo;
use rustc_hash::FxHashMap;

use crate::light::LightKeys;

/// The bits of its axes, its texture, its light keys, and whether it is special.
type TexinfoKey = ([[u32; 4]; 2], usize, usize, bool);

#[derive(Clone, Default)]
pub(crate) struct TexinfoTable {
    /// In lower case.
    pub names: Vec<Vec<u8>>,
    pub records: Vec<Texinfo>,
    /// For each record. Faces that are lit differently are thus never merged.
    pub light_keys: Vec<Arc<LightKeys>>,
    known_keys: Vec<Arc<LightKeys>>,
    known_names: FxHashMap<Vec<u8>, usize>,
    known_records: FxHashMap<TexinfoKey, u32>,
}

impl TexinfoTable {
    /// Gives the number by which [`Self::add`] knows them.
    pub fn add_keys(&mut self, keys: LightKeys) -> usize {
        self.known_keys.iter().position(|known| **known == keys).unwrap_or_else(|| {
            self.known_keys.push(keys.into());
            self.known_keys.len() - 1
        })
    }

    pub fn add(&mut self, name: &[u8], axes: [[f32; 4]; 2], is_special: bool, keys: usize) -> u32 {
        let texture = self.known_names.get(name).copied().unwrap_or_else(|| {
            self.known_names.insert(name.into(), self.names.len());
            self.names.push(name.into());
            self.names.len() - 1
        });
        let key = (axes.map(|axis| axis.map(f32::to_bits)), texture, keys, is_special);
        *self.known_records.entry(key).or_insert_with(|| {
            let flags = if is_special { Texinfo::SPECIAL } else { 0 };
            self.light_keys.push(self.known_keys[keys].clone());
            self.records.push(Texinfo { axes, texture, flags });
            self.records.len() as u32 - 1
        })
    }
}
