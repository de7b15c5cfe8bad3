//! A map and its tree, as an engine would load them.

use std::io::{Read, Seek};

use drova_formats::doom::nodes::{NodeFormat, Nodes};
use drova_formats::doom::{Level, Linedef, MapFormat, MapLayout, Pictures, ThingLump};
use drova_formats::wad::{Name, Reader};
use drova_geom::{DVec2, DVec3, Side};
use drova_report::{Limit, Progress, Severity};
use drova_scene::Scene;
use drova_tree::walls::Seg;
use drova_tree::{Child, Fault, Figures};

use crate::compile::{Request, compile};
use crate::error::in_map;
use crate::map_tree::{self, MapTree};
use crate::materials::Materials;
use crate::things::{self, Thing};
use crate::tolerance::STALE_SEG;
use crate::tricks::Tricks;
use crate::{
    Error, MapFault, Options, State, Survey, Target, Viewpoint, limit_places, movers, overflow,
    scene,
};

/// A map with a tree: the one in its WAD, from any builder, or else one built in memory.
pub struct Map {
    name: Name,
    level: Level,
    things: ThingLump,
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
        let (level, things) = (Level::read(wad, layout)?, ThingLump::read(wad, layout)?);
        let Some(nodes) = Nodes::read_all(wad, layout, &level)?.into_iter().next() else {
            return Self::build(layout.name, level, things);
        };
        let tree = map_tree::load(&level, &nodes)?;
        let blockmap_words = layout.lump("BLOCKMAP").map_or(0, |lump| lump.size() / 2);
        Ok(Self { name: layout.name, level, things, nodes, tree, blockmap_words, is_stored: true })
    }

    fn build(name: Name, mut level: Level, things: ThingLump) -> Result<Self, MapFault> {
        let blockmap = level.format != MapFormat::Udmf;
        // A map is shown even if the game would stop at its polyobjects.
        let mut build = |no_polyobjects| {
            let options = &Options { no_polyobjects, ..Options::default() };
            let request = Request { options, kept_formats: &[], blockmap, reject: false };
            compile(&mut level, request, &mut Vec::new(), Progress::default())
        };
        let mut compiled = build(false).or_else(|_| build(true))?;
        let (nodes, blockmap_words) = (compiled.trees.swap_remove(0), compiled.blockmap.len());
        let tree = map_tree::load(&level, &nodes)?;
        Ok(Self { name, level, things, nodes, tree, blockmap_words, is_stored: false })
    }

    /// The same map with a tree that is built in memory.
    pub fn rebuilt(self) -> Result<Self, Error> {
        Self::build(self.name, self.level, self.things).map_err(|fault| fault.in_map(self.name))
    }

    /// Whether lines seem to have been moved or added since the nodes in the WAD were built.
    pub fn is_stale(&self) -> bool {
        let (level, segs) = (&self.level, self.tree.pieces());
        let tricks = Tricks::of(level, &Options { tricks: true, ..Options::default() });
        let is_off_line = |seg: &Seg| {
            let [from, to] = level.points_of(&level.linedefs[seg.wall()]).map(DVec2::from);
            let way = (to - from).normalize_or_zero();
            seg.ends().iter().any(|&end| way.perp_dot(end - from).abs() > STALE_SEG)
        };
        let is_solid_wall = |linedef: &Linedef| {
            let [from, to] = level.ends_of(linedef);
            matches!(level.sectors_of(linedef), [Some(_), None])
                && from != to
                && tricks.has_seg(linedef, Side::Front)
        };
        let known = segs.iter().map(|seg| seg.wall() + 1).max().unwrap_or(0);
        self.is_stored
            && (level.linedefs[known..].iter().any(is_solid_wall)
                || segs.iter().any(is_off_line)
                || self.validate(STALE_SEG).is_err())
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
        self.level.linedefs.iter().flat_map(|own| self.level.sectors_of(own)).flatten().count()
    }

    /// The segs of each leaf, in the order of a descent that takes fronts first.
    #[doc(hidden)]
    pub fn subsectors(&self) -> Vec<&[Seg]> {
        let leaves = self.tree.descend().filter(|(child, _)| matches!(child, Child::Leaf(_)));
        leaves.map(|(leaf, _)| self.tree.pieces_at(leaf)).collect()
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
        limit_places::of(limit, &self.level, &self.nodes, &self.tree)
    }

    /// Searches for the views that take most of the original engine's tables.
    pub fn survey(&self) -> Survey {
        self.own(overflow::survey(&self.level, &self.nodes, Severity::Warning))
    }

    /// The same figures for one view, unless its place is outside the walls. The eye is where a player
    /// has it, unless it is given a `height`.
    pub fn survey_view(
        &self,
        place: [i16; 2],
        height: Option<i16>,
        yaw: f64,
        state: State,
    ) -> Option<Survey> {
        let eye = (place.map(i32::from).into(), height.map(i32::from));
        overflow::survey_view((&self.level, &self.nodes), eye, yaw, state).map(|own| self.own(own))
    }

    /// Has each warning name the map.
    fn own(&self, mut survey: Survey) -> Survey {
        survey.warnings = survey.warnings.into_iter().map(|own| in_map(self.name, own)).collect();
        survey
    }

    /// [`Survey::worst`].
    pub fn worst_views(&self) -> Vec<Viewpoint> {
        self.survey().worst
    }

    /// The map that starts as this one stands in [`State::Moved`].
    #[must_use]
    pub fn moved(mut self) -> Self {
        self.level.sectors = movers::moved(&self.level);
        self
    }

    /// Checks that no seg is more than `slack` map units across a partition above it.
    pub fn validate(&self, slack: f64) -> Result<(), Fault> {
        self.tree.validate(slack)
    }

    /// Every thing in order, whatever its skill.
    pub fn things(&self) -> Result<Vec<Thing>, Error> {
        let fields =
            self.things.fields().map_err(|fault| MapFault::from(fault).in_map(self.name))?;
        Ok(things::place(&self.level, &self.tree, fields))
    }

    /// What a visitor bumps into: the scene with every door open, and no textures.
    pub fn obstacles(&self) -> Result<Scene, Error> {
        let open = movers::with_doors_open(self.level.clone());
        self.scene_of(&open, Pictures::default())
    }

    /// The walls, floors and ceilings, in the map's own tree. A wall's source is its linedef, and
    /// sectors are numbered on from the last linedef.
    ///
    /// Textures come from the bytes of `wads`, which may be PK3s too, the later first. Any that is missing gets a placeholder.
    pub fn scene(&self, wads: &[&[u8]]) -> Result<Scene, Error> {
        self.scene_of(&self.level, Pictures::new(wads)?)
    }

    fn scene_of(&self, level: &Level, pictures: Pictures<'_>) -> Result<Scene, Error> {
        let materials = Materials::new(pictures, &self.name());
        scene::build(level, &self.tree, materials).map_err(|fault| fault.in_map(self.name))
    }
}
