//! A compiled level, as an engine would load it.

use std::collections::BTreeMap;
use std::sync::Arc;

use drova_formats::quake::{Bsp, ContentsCode, Format, Miptex, Portals, lit};
use drova_geom::DVec3;
use drova_report::{Diagnostic, Limit, Progress};
use drova_scene::Scene;
use drova_tree::Figures;

use crate::hull_cells::HullCells;
use crate::light::LightKeys;
use crate::light::styles::is_light;
use crate::{Assets, BrushList, Error, Game, Hull, limits, scene};

/// The BSPX lump that holds what a `.lit` file does.
pub(crate) const COLOUR_LUMP: &str = "RGBLIGHTING";

/// A compiled level.
#[derive(Clone, Debug)]
pub struct Level {
    pub(crate) bsp: Bsp,
    /// What its compile knew and a `.bsp` file does not hold: the portals of a sealed map, the
    /// light keys of each texinfo, and the textures that it only names.
    pub(crate) portals: Option<Portals>,
    pub(crate) light_keys: Vec<Arc<LightKeys>>,
    pub(crate) left_out: Option<Arc<BTreeMap<Vec<u8>, Miptex>>>,
    /// The colours of its `.lit` file.
    pub(crate) colours: Option<Vec<u8>>,
    /// For each model, or empty.
    pub(crate) brush_lists: Vec<BrushList>,
}

impl Level {
    /// Reads and validates the bytes of a `.bsp` file.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self::new(Bsp::read(bytes)?))
    }

    pub(crate) fn new(bsp: Bsp) -> Self {
        // Engines do without a list that is damaged, and `check` reports it.
        let lists = bsp.brush_list().unwrap_or_default().unwrap_or_default();
        let brush_lists = lists.iter().map(|brushes| BrushList::new(brushes)).collect();
        Self {
            bsp,
            portals: None,
            light_keys: Vec::new(),
            left_out: None,
            colours: None,
            brush_lists,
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

    fn has_luxels_for(&self, colours: &[u8]) -> bool {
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

    /// The size and shape of the world's tree.
    pub fn figures(&self) -> Result<Figures, Error> {
        Ok(scene::world_tree(&self.bsp)?.figures())
    }

    /// The world in its own tree, with the models of its entities sorted into the leaves. A
    /// piece's source is its face.
    pub fn scene(&self, assets: &Assets<'_>) -> Result<Scene, Error> {
        let embedded = self.bsp.bspx(COLOUR_LUMP).filter(|colours| self.has_luxels_for(colours));
        Ok(scene::of(
            &self.bsp,
            self.colours.as_deref().or(embedded),
            self.load_textures(assets, |_| true),
        )?)
    }

    /// The level without its brush entities, whose scene has the world's tree and no more.
    #[must_use]
    pub fn without_models(&self) -> Self {
        let mut bsp = self.bsp.clone();
        bsp.models.truncate(1);
        let others = bsp.entities.iter().filter(|entity| entity.model().is_none());
        bsp.entities = Vec::from_iter(others.cloned()).into();
        let brush_lists = self.brush_lists.iter().take(1).cloned().collect();
        let (light_keys, colours) = (self.light_keys.clone(), self.colours.clone());
        Self {
            bsp,
            portals: None,
            light_keys,
            left_out: self.left_out.clone(),
            colours,
            brush_lists,
        }
    }

    /// How far a player's eye is above their origin.
    pub fn eye_height(&self) -> f64 {
        self.game().eye_height
    }

    /// Where each point entity is, and whether it is a light.
    #[doc(hidden)]
    pub fn point_entities(&self) -> impl Iterator<Item = (DVec3, bool)> {
        let points = self.bsp.entities.iter().skip(1).filter(|entity| entity.model().is_none());
        points.filter_map(|entity| Some((entity.origin()?, is_light(entity))))
    }

    /// The outlines of the portals between the world's open leaves.
    pub fn portals(&self) -> Result<Vec<Vec<DVec3>>, Error> {
        let is_open = |child: i32| self.bsp.leaves[!child as usize].contents.is_open();
        Ok(HullCells::of(&self.bsp, 0, is_open, Progress::default())?.outlines(|_, _| true))
    }

    /// The outlines of the polygons that part solid from open in a clipping hull of the world.
    pub fn hull_surface(&self, hull: usize) -> Result<Vec<Vec<DVec3>>, Error> {
        if !(1..self.game().hulls()).contains(&hull) || !self.has_clip_hulls() {
            return Ok(Vec::new());
        }
        let is_solid = |child| ContentsCode(child) == ContentsCode::SOLID;
        let cells = HullCells::of(&self.bsp, hull, |_| true, Progress::default())?;
        Ok(cells.outlines(|front, back| is_solid(front) != is_solid(back)))
    }

    /// A hull of a model, if it has one of that number. Model 0 is the world.
    ///
    /// Hull 0 is for points. The others are for the origin of a box: in Quake, a player's and a
    /// large monster's; in Half-Life, those and a crouching player's. A level with a brush list and no
    /// clipping hulls answers for them from its brushes, and so is not solid beyond its walls.
    pub fn hull(&self, model: usize, hull: usize) -> Option<Hull<'_>> {
        let is_clipping = (1..self.game().hulls()).contains(&hull);
        match self.brush_list(model).filter(|_| is_clipping && !self.has_clip_hulls()) {
            Some(list) => Some(Hull::of_brushes(&self.bsp, list, self.game().mover(hull))),
            None => Hull::new(&self.bsp, model, hull),
        }
    }

    /// Whether it holds any clipping hull. One with a brush list may do without.
    pub fn has_clip_hulls(&self) -> bool {
        !self.bsp.clipnodes.is_empty()
    }

    /// The brushes of a model, if the level has the BSPX brush list. Model 0 is the world.
    pub fn brush_list(&self, model: usize) -> Option<&BrushList> {
        self.brush_lists.get(model)
    }
}
