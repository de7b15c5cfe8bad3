//! A map and its tree, as an engine would load them.

use std::io::{Read, Seek};

use drova_formats::doom::nodes::{NodeFormat, Nodes};
use drova_formats::doom::{Level, MapFormat, MapLayout, Pictures};
use drova_formats::wad::{Name, Reader};
use drova_geom::DVec3;
use drova_report::{Limit, Progress};
use drova_scene::Scene;
use drova_tree::{Fault, Figures, PolygonTree};

use crate::compile::{Tables, compile};
use crate::looks::Looks;
use crate::replay::{MapTree, replay};
use crate::{Error, MapFault, Options, Target, Viewpoint, overflow, scene, users};

/// A map with a tree: the one in its WAD, from any builder, or else one built in memory.
pub struct Map {
    name: Name,
    level: Level,
    nodes: Nodes,
    tree: MapTree,
    blockmap_words: usize,
    is_stored: bool,
}

impl Map {
    pub(crate) fn read(
        wad: &Reader<impl Read + Seek>,
        layout: &MapLayout,
    ) -> Result<Self, MapFault> {
        let mut level = Level::read(wad, layout)?;
        let stored = Nodes::read_all(wad, layout, &level)?.into_iter().next();
        let is_stored = stored.is_some();
        let (nodes, blockmap_words) = match stored {
            Some(nodes) => (nodes, layout.lump("BLOCKMAP").map_or(0, |lump| lump.size() / 2)),
            None => {
                let tables = Tables { blockmap: level.format != MapFormat::Udmf, reject: false };
                let mut compiled =
                    compile(&mut level, tables, &Options::default(), Progress::default())?;
                (compiled.trees.swap_remove(0), compiled.blockmap.len())
            }
        };
        let tree = replay(&level, &nodes)?;
        Ok(Self { name: layout.name, level, nodes, tree, blockmap_words, is_stored })
    }

    /// The map's name.
    pub fn name(&self) -> String {
        self.name.to_string()
    }

    /// The format of the nodes in the WAD, if it has any.
    pub fn stored_format(&self) -> Option<NodeFormat> {
        self.is_stored.then_some(self.nodes.format)
    }

    /// How many linedefs it has.
    pub fn linedefs(&self) -> usize {
        self.level.linedefs.len()
    }

    /// The sides of linedefs that face a sector: the segs there would be if nothing were split.
    pub fn sides(&self) -> usize {
        self.level
            .linedefs
            .iter()
            .flat_map(|linedef| self.level.sectors_of(linedef))
            .flatten()
            .count()
    }

    /// The size and shape of the tree. Its pieces are the segs that lie on linedefs.
    pub fn figures(&self) -> Figures {
        self.tree.figures()
    }

    /// Whether it is in the text format.
    pub fn is_udmf(&self) -> bool {
        self.level.format == MapFormat::Udmf
    }

    /// How much a binary map uses of each limit that `target` has with the original formats. A UDMF
    /// map has none.
    pub fn limits(&self, target: Target) -> Vec<Limit> {
        if self.is_udmf() {
            return Vec::new();
        }
        let mut limits = target.format_limits(NodeFormat::Vanilla, &self.level, &self.nodes);
        limits.push(target.blockmap_limit(self.blockmap_words));
        limits
    }

    /// Each thing that counts towards one of [`Self::limits`]: where it is, and for how much.
    pub fn users_of(&self, limit: &Limit) -> Vec<(DVec3, f64)> {
        users::of(limit, &self.level, &self.nodes, &self.tree)
    }

    /// Estimates what the original engine must hold at once, with every door open. For each of its
    /// limits this gives the worst view that was found, and then other places that go over.
    pub fn worst_views(&self) -> Vec<Viewpoint> {
        overflow::worst_views(&scene::with_doors_open(&self.level), &self.tree)
    }

    /// Checks that no seg is more than `slack` map units across a partition above it.
    pub fn validate(&self, slack: f64) -> Result<(), Fault> {
        self.tree.validate(slack)
    }

    /// What a visitor bumps into: the scene's polygons, with every door open.
    pub fn obstacles(&self) -> Result<PolygonTree, Error> {
        let looks = Looks::new(Pictures::default(), "");
        let scene = scene::raise(&scene::with_doors_open(&self.level), &self.tree, looks);
        Ok(scene.map_err(|error| MapFault::Tree(error).in_map(self.name))?.tree)
    }

    /// The walls, floors and ceilings, in the map's own tree. A wall's source is its linedef, and
    /// sectors are numbered on from the last linedef.
    ///
    /// Textures come from the bytes of `wads`, the later first. Any that is missing gets a stand-in.
    pub fn scene(&self, wads: &[&[u8]]) -> Result<Scene, Error> {
        let looks = Looks::new(Pictures::new(wads)?, &self.name());
        scene::raise(&self.level, &self.tree, looks)
            .map_err(|error| MapFault::Tree(error).in_map(self.name))
    }
}
