//! Where a level's light comes from.

use drova_geom::DVec3;

/// The lights of a level, and the faces that they reach.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lights {
    /// Every one.
    pub all: Vec<Lamp>,
    /// For each source of pieces, the places of those that reach it, each with the highest level
    /// that it gives.
    pub reach: Vec<Vec<(usize, u8)>>,
}

/// An entity that gives light.
#[derive(Clone, Debug, PartialEq)]
pub struct Lamp {
    /// Its number.
    pub entity: usize,
    /// Its class.
    pub class: String,
    /// Where it is, if its light comes from there.
    pub position: Option<DVec3>,
    /// Its share of all the rays to lights, from 0 to 1.
    pub share: f64,
}
