//! A compiled level, as an engine would load it.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use drova_formats::quake::bsp::{Brush, LightGrid};
use drova_formats::quake::{Bsp, Format, Miptex, Portals, lit};
use drova_report::{Diagnostic, Limit};

#[cfg(feature = "build")]
use crate::light::LightKeys;
use crate::{BrushList, Error, Game, Hull, hull_brushes, limits};

/// A compiled level.
#[derive(Clone, Debug)]
pub struct Level {
    pub(crate) bsp: Bsp,
    /// What its compile knew and a `.bsp` file does not hold: the portals of a sealed map, the
    /// light keys of each texinfo, the textures that it only names, and the clip brushes of each model.
    pub(crate) portals: Option<Portals>,
    #[cfg(feature = "build")]
    pub(crate) light_keys: Vec<Arc<LightKeys>>,
    pub(crate) left_out: Option<Arc<BTreeMap<Vec<u8>, Miptex>>>,
    pub(crate) clips: Arc<[Vec<Brush>]>,
    /// The colours of its `.lit` file.
    pub(crate) colours: Option<Vec<u8>>,
    pub(crate) grid: Option<LightGrid>,
    /// What its BSPX brush list holds for each model, and the brushes of those that have been asked for.
    pub(crate) listed: Option<Arc<[Vec<Brush>]>>,
    pub(crate) brush_lists: Arc<[OnceLock<BrushList>]>,
}

impl Level {
    /// Reads and validates the bytes of a `.bsp` file.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self::new(Bsp::read(bytes)?))
    }

    pub(crate) fn new(bsp: Bsp) -> Self {
        Self {
            portals: None,
            #[cfg(feature = "build")]
            light_keys: Vec::new(),
            left_out: None,
            clips: Arc::default(),
            colours: None,
            grid: bsp.light_grid(),
            // Engines do without a list that is damaged, and `check` reports it.
            listed: bsp.brush_list().unwrap_or_default().map(Arc::from),
            brush_lists: bsp.models.iter().map(|_| OnceLock::new()).collect(),
            bsp,
        }
    }

    /// The bytes of a `.bsp` file, with all that it was read with, BSPX lumps too.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.bsp.to_bytes()
    }

    /// The bytes of its `.lit` file, if it has coloured light that its format cannot hold.
    pub fn lit_file(&self) -> Option<Vec<u8>> {
        self.colours.as_deref().map(lit::to_bytes)
    }

    /// Takes the colours of its lightmaps from the bytes of its `.lit` file.
    pub fn read_lit(&mut self, file: &[u8]) -> Result<(), Error> {
        let colours = lit::read(file).filter(|colours| self.has_luxels_for(colours));
        self.colours = Some(colours.ok_or(Error::StaleLit)?.into());
        Ok(())
    }

    pub(crate) fn has_luxels_for(&self, colours: &[u8]) -> bool {
        self.game().bytes_per_luxel == 1 && colours.len() == 3 * self.bsp.lighting.len()
    }

    /// How it was stored.
    pub fn format(&self) -> Format {
        self.bsp.format
    }

    pub(crate) fn game(&self) -> &'static Game {
        Game::of(self.bsp.format)
    }

    /// How many faces the world has.
    pub fn world_faces(&self) -> usize {
        self.bsp.models[0].faces.len()
    }

    /// How much it uses of each limit that `format` has.
    pub fn limits(&self, format: Format) -> Vec<Limit> {
        limits::of(&self.bsp, format)
    }

    /// How much it uses of each limit of its game's original engine. Modern engines lift these.
    pub fn engine_limits(&self) -> Vec<Limit> {
        limits::of_engine(&self.bsp)
    }

    /// A warning for each of those that it breaks, if players still use that engine.
    #[doc(hidden)]
    pub fn engine_warnings(&self) -> Vec<Diagnostic> {
        limits::engine_warnings(&self.bsp)
    }

    /// The text of the `.ext` file, which gives `hlrad` the extents of each face's lightmap on
    /// systems where it cannot round as the engine does.
    #[doc(hidden)]
    pub fn extent_file(&self) -> String {
        let lines = self.bsp.faces.iter().map(|face| {
            let [(s, width), (t, height)] = self.bsp.lightmap_extent(face);
            let [last_s, last_t] =
                [(s, width), (t, height)].map(|(first, size)| i64::from(first) + size as i64 - 1);
            format!("{s} {t} {last_s} {last_t}\n")
        });
        [format!("{}\n", self.bsp.faces.len())].into_iter().chain(lines).collect()
    }

    /// The level without its brush entities, whose scene has the world's tree and no more.
    #[must_use]
    pub fn without_models(&self) -> Self {
        let mut bsp = self.bsp.clone();
        bsp.models.truncate(1);
        let others = bsp.entities.iter().filter(|entity| entity.model().is_none());
        bsp.entities = Vec::from_iter(others.cloned()).into();
        Self {
            bsp,
            portals: None,
            #[cfg(feature = "build")]
            light_keys: self.light_keys.clone(),
            left_out: self.left_out.clone(),
            clips: self.clips.clone(),
            colours: self.colours.clone(),
            grid: self.grid.clone(),
            listed: self.listed.clone(),
            brush_lists: self.brush_lists.clone(),
        }
    }

    /// How far a player's eye is above their origin.
    pub fn eye_height(&self) -> f64 {
        self.game().eye_height
    }

    /// A hull of a model, if it has one of that number. Model 0 is the world.
    ///
    /// Hull 0 is for points. The others are for the origin of a box: in Quake, a player's and a
    /// large monster's; in Half-Life, those and a crouching player's. A level with a brush list and no
    /// clipping hulls answers for them from its brushes, and so is not solid beyond its walls.
    pub fn hull(&self, model: usize, hull: usize) -> Option<Hull<'_>> {
        let is_clipping = (1..self.game().hulls()).contains(&hull);
        if is_clipping && self.has_brush_list() && !self.has_clip_hulls() {
            return Some(Hull::of_brushes(
                &self.bsp,
                self.brush_list(model)?,
                self.game().mover(hull),
            ));
        }
        Hull::new(&self.bsp, model, hull)
    }

    /// Whether it holds any clipping hull. One with a brush list may do without.
    pub fn has_clip_hulls(&self) -> bool {
        !self.bsp.clipnodes.is_empty()
    }

    /// Whether it holds its map's own brushes, as the BSPX brush list.
    pub fn has_brush_list(&self) -> bool {
        self.listed.is_some()
    }

    /// The brushes of a model, which are made at the first call. Model 0 is the world.
    ///
    /// In a level with no brush list they are the leaves of hull 0. One that was just compiled has its
    /// clip brushes too. In one that was read, those are known only from the clipping hulls, and so stop
    /// only a box that is as large as one of those is for.
    pub fn brush_list(&self, model: usize) -> Option<&BrushList> {
        let list = self.brush_lists.get(model).filter(|_| model < self.bsp.models.len())?;
        Some(list.get_or_init(|| match &self.listed {
            Some(listed) => BrushList::read(&listed[model]),
            None => hull_brushes::of(&self.bsp, model, self.clips.get(model).into_iter().flatten()),
        }))
    }
}
