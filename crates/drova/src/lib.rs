//! A BSP compiler and engine: compiles a level into a binary space partition tree, and draws it
//! from any viewpoint in the right order without sorting.
//!
//! ```
//! use drova::polygons::{self, Options, Polygon};
//! use drova::{DVec3, Order, Progress, View};
//!
//! let shelf = |z| Polygon::new([[0.0, 0.0, z], [4.0, 0.0, z], [4.0, 4.0, z], [0.0, 4.0, z]]);
//! let tree = polygons::build(&[2.0, 0.0, 1.0].map(shelf), &Options::default(), Progress::default())?;
//!
//! let eye = DVec3::new(2.0, 2.0, 9.0);
//! let view = View::all_round(eye);
//! assert!(tree.walk(&view, Order::BackToFront).map(|piece| piece.surface().source).eq([1, 2, 0]));
//! assert_eq!(tree.first_hit(eye, -DVec3::Z).map(|hit| hit.distance), Some(7.0));
//! # Ok::<(), drova::BuildError>(())
//! ```
//!
//! | For | See |
//! |---|---|
//! | Building a tree from memory | [`polygons`] in 3D, [`walls`] in 2D |
//! | Choosing what it is good at | [`Search`] |
//! | Drawing order and culling | [`Tree::walk`], [`View`] |
//! | Queries | [`Tree::leaf_at`], [`Tree::first_hit`], [`Tree::line_of_sight`], [`Tree::pieces_within`] |
//! | What can be seen from where | [`vis`] |
//! | A game's entities, meshes, colliders and light | [`quake::Level`] |
//! | Files | [`doom`], [`mesh`], [`quake`], [`export`] |
//! | Pictures | [`render`], [`scene`], [`explain`] |
//!
//! Builds run on the current `rayon` thread pool, and give the same result on any number of
//! threads.
//!
//! # Features
//!
//! All are on by default. A game that only reads and queries a [`quake::Level`] needs none: set
//! `default-features = false`.
//!
//! | Feature | Adds |
//! |---|---|
//! | `build` | all that builds a tree: the compilers, vis and light; Doom maps, meshes and scenes; the renderer |
//! | `image-import` | image files as textures: `quake::Assets::loose_images`, and PNG or JPEG in a Doom map's resources |
//! | `mesh-import` | `build`, and reading meshes with their images. A `.drova` file opens without it |
//! | `image-export` | `build`, `Picture::write_png`, and `render::Drawing` for SVG |
//! | `gltf-export`, `explain` | `build`, and the `export` or the `explain` module |
//! | `cli`, `window` | the `drova` program with all of the above, and its viewer |
//!
//! # Stability
//!
//! What this reference shows is stable. The `drova-*` crates behind it are internal, as is whatever
//! they hide from it, and any release may change them.

pub use drova_geom::{Bounds, DVec2, DVec3, DVec4, IVec2, Line, Plane, Side, Tally, Vector};
pub use drova_report::{Diagnostic, Limit, Progress, Severity};
#[cfg(feature = "build")]
pub use drova_tree::{
    BuildError, Child, Cost, Criterion, Effort, Fault, Figures, Fragment, Hit, Leaf, LeafId, Node,
    NodeId, Order, Partition, Piece, PolygonTree, Search, Surface, Tree, View, Walk,
};

/// Trees of polygons in three dimensions, with every polygon in a node.
#[cfg(feature = "build")]
pub mod polygons {
    pub use drova_tree::polygons::{Options, Polygon, build};
}

/// Trees of walls in two dimensions, with convex leaves.
///
/// ```
/// use drova::walls::{self, Options, Wall};
/// use drova::{DVec2, IVec2, Order, View};
///
/// let fences = [0, 10].map(|x| Wall::two_faced(IVec2::new(x, 0), IVec2::new(x, 10)));
/// let tree = walls::build(&fences, &Options::default(), Default::default())?;
/// let view = View::all_round(DVec2::new(-5.0, 5.0));
/// let order: Vec<_> = tree.walk(&view, Order::BackToFront).map(|seg| seg.wall()).collect();
/// assert_eq!(order, [1, 0]);
/// # Ok::<(), drova::BuildError>(())
/// ```
#[cfg(feature = "build")]
pub mod walls {
    pub use drova_tree::walls::{OnPartition, Options, Seg, Wall, WallTree, build};
}

/// What can be seen from where, among convex cells and the portals between them.
///
/// ```
/// use drova::DVec3;
/// use drova::vis::{self, Portal, Quality};
///
/// let corners = [[0.0, 0.0, 0.0], [0.0, 64.0, 0.0], [0.0, 64.0, 64.0], [0.0, 0.0, 64.0]];
/// let door = Portal::new(corners.map(DVec3::from), [0, 1]);
/// let sets = vis::visible_sets(3, &[door], Quality::Full, Default::default());
/// assert!(sets[0].contains(1) && !sets[0].contains(2));
/// ```
#[cfg(feature = "build")]
pub mod vis {
    pub use drova_vis::{FixedBitSet, Portal, Quality, visible_sets};
}

/// Builds the nodes, BLOCKMAP and REJECT of Doom, Hexen and UDMF maps, and reads any builder's back.
///
/// ```
/// use std::io::Cursor;
/// use drova::doom::{self, Options, Wad};
///
/// let source = Wad::open(Cursor::new(doom::demo_wad()))?;
/// let mut built = Cursor::new(Vec::new());
/// source.build(&mut built, &Options::default(), Default::default())?;
///
/// let scene = Wad::open(built)?.map("MAP01")?.scene(&[])?;
/// assert!(scene.start.is_some());
/// # Ok::<(), doom::Error>(())
/// ```
#[cfg(feature = "build")]
pub mod doom {
    pub use drova_doom::{
        Blockmap, BuiltMap, CheckOptions, Error, LumpError, Map, MapFault, NodeFormat, Options,
        Pk3Error, Reject, Report, State, Survey, Target, Thing, Viewpoint, Wad, WadError, demo_wad,
    };
}

/// Compiles Quake and Half-Life `.map` files, and reads any compiler's BSP29, BSP2 or BSP30.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # std::fs::copy("tests/levels/hall.map", folder.path().join("e1m1.map"))?;
/// # std::env::set_current_dir(&folder)?;
/// use drova::quake::{self, Options};
///
/// let map = std::fs::read("e1m1.map")?;
/// let wads = |name: &str| std::fs::read(name);
/// let compiled = quake::compile(&map, &wads, &Options::default(), Default::default())?;
/// match compiled.portals {
///     Ok(_) => std::fs::write("e1m1.bsp", compiled.level.to_bytes())?,
///     Err(leak) => eprintln!("{leak}"),
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub mod quake {
    #[cfg(feature = "build")]
    pub use drova_quake::{
        Ambient, CheckOptions, ClipType, Compiled, Embed, LightCost, LightOptions, Lighting,
        Liquids, Options, SideFile, Survey, UpdatedVis, VisOptions, check, compile,
        number_diagnostics, update_entities, update_vis,
    };
    pub use drova_quake::{
        Assets, Atlas, BrushList, BspError, Cluster, Clusters, Contents, Cover, CoverKind, Entity,
        Error, Face, Format, Gap, Hull, KeyError, Leak, Level, ListedBrush, MapError, Material,
        MaterialKind, Mesh, Meshes, Model, PortalFileError, Resolver,
    };

    /// What a map's hints do for the faces in view, and where new ones would do more.
    #[cfg(feature = "build")]
    pub mod hints {
        pub use drova_quake::hints::{Cost, CostlyBrush, Hint, Review, Study, Suggestion, Verdict};
    }
}

/// Reads OBJ, glTF, STL and PLY, compiles them, and stores the result as `.drova`.
///
/// ```
/// use drova::mesh::{Mesh, Model};
///
/// let obj = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
/// let mesh = Mesh::from_obj(obj, &|name| std::fs::read(name))?;
/// let model = mesh.compile(&Default::default(), Default::default())?;
///
/// let mut file = Vec::new();
/// model.write(&mut file)?;
/// assert_eq!(Model::read(&file)?, model);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[cfg(feature = "build")]
pub mod mesh {
    pub use drova_mesh::{
        CompiledError, Error, FacetError, FacetFault, Mesh, Model, ObjError, ObjFault, Place,
        Resolver, check,
    };
}

/// A compiled level of any kind in neutral form, and walking through it.
pub mod scene {
    #[cfg(feature = "build")]
    pub use drova_scene::{
        Blend, InSight, Light, Material, Scene, Setting, Skin, Sky, Start, VisibleSets, sweep,
    };
    pub use drova_scene::{Impact, Shape, Texture, Trace, Walker};
}

/// A scene and a camera to pixels or to SVG, in software.
///
/// ```
/// use drova::doom::{Wad, demo_wad};
/// use drova::render::{Camera, Options, Renderer};
///
/// let scene = Wad::open(std::io::Cursor::new(demo_wad()))?.map("MAP01")?.scene(&[])?;
/// let mut renderer = Renderer::new(320, 200)?;
/// renderer.draw(&scene, &Camera::at_start(&scene), &Options::default())?;
/// assert_eq!(renderer.picture().size(), [320, 200]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[cfg(feature = "build")]
pub mod render {
    #[cfg(feature = "image-export")]
    pub use drova_render::Drawing;
    pub use drova_render::{
        Camera, Error, Lens, Method, Options, Picture, Renderer, Statistics, Style, Up,
    };
}

/// Shows how a level's tree works: as a page to explore, or as a still figure.
///
/// ```
/// use drova::explain::{Explanation, Figure};
/// use drova::polygons::{self, Polygon};
/// use drova::scene::{Material, Scene};
///
/// let floor = Polygon::new([[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]]);
/// let tree = polygons::build(&[floor], &Default::default(), Default::default())?;
/// let scene = Scene::new(tree, vec![Material::Matte([0.5; 3])]);
///
/// let explanation = Explanation::new("A floor", &scene);
/// assert!(explanation.page()?.starts_with("<!doctype html>"));
/// assert!(explanation.figure(&Figure::default()).contains("A floor"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[cfg(feature = "explain")]
pub mod explain {
    pub use drova_explain::{Error, Explanation, Eye, Figure, Leak, Sources, Usage};
}

/// Levels as binary glTF, for game engines and modelling programs.
///
/// ```
/// use drova::doom::{Wad, demo_wad};
///
/// let map = Wad::open(std::io::Cursor::new(demo_wad()))?.map("MAP01")?;
/// let exported = drova::export::map(&map, &map.scene(&[])?, &Default::default())?;
/// assert!(exported.bytes.starts_with(b"glTF"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[cfg(feature = "gltf-export")]
pub mod export {
    pub use drova_export::{Error, Exported, Options, level, map, scene};
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;
