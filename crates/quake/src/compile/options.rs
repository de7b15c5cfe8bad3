//! How to compile a map.

use drova_formats::quake::{Format, PortalForm};
use drova_tree::Search;
use drova_vis::Quality;

use crate::tolerance::SEAL;
use crate::{Cache, LightOptions, Liquids};

/// How to compile a map.
// The hidden fields are other compilers' habits, which only `drova as` needs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// With none, the map's `// Game:` header decides, then the kind of its texture WAD, then
    /// what it holds. A Quake map that outgrows BSP29 becomes BSP2.
    pub target: Option<Format>,
    /// Lets a level that outgrows BSP29 become BSP2 even though that is its target.
    pub may_widen: bool,
    /// How splitters are chosen. At the best effort, hints are placed too.
    pub search: Search,
    /// Which textures a Half-Life level holds. A Quake level holds them all.
    pub embed_textures: Embed,
    /// Whatever the game, the level holds only the name and size of each texture.
    #[doc(hidden)]
    pub no_pixels: bool,
    /// Likewise for the textures of the WADs with these file names, in any case.
    #[doc(hidden)]
    pub external_wads: Vec<String>,
    /// Embeds the textures of the compilers' own WADs, whatever becomes of the rest.
    #[doc(hidden)]
    pub embed_tool_wads: bool,
    /// The WADs to use in place of those that the map names.
    #[doc(hidden)]
    pub wads: Option<Vec<String>>,
    /// The WAD to use, if it is there and none of the others can be read.
    #[doc(hidden)]
    pub fallback_wad: Option<String>,
    /// Asks the resolver for `textures/NAME.png`, `.jpg` or `.tga`. A texture that no WAD holds then
    /// takes the size of its image. The level does not hold the pixels, and [`crate::Assets`] can load them.
    pub loose_images: bool,
    /// Adds the BSPX brush list, with which a shape of any size meets the map's own brushes.
    pub brush_list: bool,
    /// Leaves out the layers that the editor marks as omitted from export. It is on by default.
    pub omit_layers: bool,
    /// Leaves out each entity whose class starts with one of these.
    pub omit_classes: Vec<String>,
    /// Takes every kind of detail for plain structure.
    pub no_detail: bool,
    /// Leaves the outside open, and looks for no leak.
    pub no_fill: bool,
    /// Where the map would leak, gaps up to so many units wide are shut, with a warning. It is 0.2
    /// by default, and counts as no more than [`Self::MAX_SEAL`].
    pub seal: f64,
    /// Makes solid the hollows that detail closes in, unless an entity is there.
    #[doc(hidden)]
    pub fill_detail: bool,
    /// The most texels that a lit face spans, as other compilers count: the original engines need
    /// 240 or less. With none, faces are not cut.
    pub subdivide: Option<u16>,
    /// A face with more edges is split. The original engines take 64.
    #[doc(hidden)]
    pub max_edges: Option<usize>,
    /// Adds to each edge the vertices of other faces that lie on it.
    #[doc(hidden)]
    pub fix_t_junctions: bool,
    /// Lets a brush entity hold liquids and sky, even if its game would have it solid.
    #[doc(hidden)]
    pub model_contents: bool,
    /// Gives liquids lightmaps, unless their entity's `_litwater` is 0.
    pub lit_liquids: bool,
    /// The clipping hulls to leave empty, by their numbers.
    pub omit_hulls: Vec<usize>,
    /// How brushes are grown for the others.
    pub clip_type: ClipType,
    /// Adds the clipnodes that keep a sliding player from being stopped where the way is clear.
    #[doc(hidden)]
    pub fix_brinks: bool,
    /// Lets movers into the sky.
    pub no_sky_clip: bool,
    /// How tight the visible sets are. With none, or if the map leaks, it gets no sets.
    pub vis: Option<Quality>,
    /// What the last compile of this map has left. Any visible sets there that still fit are used,
    /// even if `vis` asks for none.
    #[doc(hidden)]
    pub cache: Option<Cache>,
    /// How to light it. With none, which is the default, it gets no lightmaps.
    pub light: Option<LightOptions>,
    /// With none, the game's custom decides.
    pub liquids: Option<Liquids>,
    /// The form of the portal file. With none, it is that of the game's usual tools.
    #[doc(hidden)]
    pub portal_form: Option<PortalForm>,
    /// Refuses the maps that this compiler refuses.
    #[doc(hidden)]
    pub stand_in: Option<StandIn>,
}

impl Options {
    /// The widest gap that can be shut, in units.
    pub const MAX_SEAL: f64 = 8.0;
}

impl Default for Options {
    fn default() -> Self {
        Self {
            target: None,
            may_widen: false,
            search: Search::default(),
            embed_textures: Embed::None,
            no_pixels: false,
            external_wads: Vec::new(),
            embed_tool_wads: false,
            wads: None,
            fallback_wad: None,
            loose_images: false,
            brush_list: false,
            omit_layers: true,
            omit_classes: Vec::new(),
            no_detail: false,
            no_fill: false,
            seal: SEAL,
            fill_detail: true,
            subdivide: Some(240),
            max_edges: Some(64),
            fix_t_junctions: true,
            model_contents: false,
            lit_liquids: false,
            omit_hulls: Vec::new(),
            clip_type: ClipType::default(),
            fix_brinks: true,
            no_sky_clip: false,
            vis: Some(Quality::Full),
            cache: None,
            light: None,
            liquids: None,
            portal_form: None,
            stand_in: None,
        }
    }
}

/// A compiler that drova stands in for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StandIn {
    /// ericw-tools', which goes on without the textures that it was to embed.
    Qbsp,
    /// SDHLT's, which needs every WAD, texture and brush whole, and obeys `info_compile_parameters`.
    Hlcsg,
}

/// Which textures a level holds, rather than leaving the engine to find them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Embed {
    /// None of them.
    #[default]
    None,
    /// All of them.
    All,
    /// Those of each WAD whose name holds one of these texts, or ends as that path does, in any case.
    Wads(Vec<String>),
}

/// How far a slanted side is moved out in the clipping hulls. The names are those of `hlcsg`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClipType {
    /// To where the mover's box touches it. Edges are bevelled, so the hull is exact.
    #[default]
    Simple,
    /// The same, but on a slope that can be walked it is the middle of the box's base that touches.
    Precise,
    /// As `Simple`, with no bevels on slanted edges.
    Smallest,
    /// By the box's size times the side's normal, to the nearest unit. Edges are bevelled.
    Normalized,
    /// The same, with no bevels on slanted edges.
    Legacy,
}
