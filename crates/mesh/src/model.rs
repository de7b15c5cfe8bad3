//! A compiled mesh, and its way to and from a `.drova` file.

use std::io::{self, Write};

use drova_formats::compiled::{self, Corner, Node, Picture, Tables};
use drova_geom::{DVec3, DVec4, Plane, Side};
use drova_report::{Code, Diagnostic, Progress};
use drova_scene::{Blend, Material, Scene, Setting, Texture};
use drova_tree::{Child, Fragment, Step, Surface, Tree, WorkingSet};
use rayon::prelude::*;

use crate::{Error, degenerate, materials};

const _: () = assert!(compiled::MAX_SIDE == Texture::MAX_SIDE);

/// A compiled mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    scene: Scene,
    polygons: u32,
}

impl Model {
    pub(crate) fn new(mut scene: Scene, polygons: u32) -> Self {
        scene.setting = Setting::Studio;
        Self { scene, polygons }
    }

    /// The tree and its materials.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The same, for keeping.
    pub fn into_scene(self) -> Scene {
        self.scene
    }

    /// How many polygons the mesh had.
    pub fn polygons(&self) -> usize {
        self.polygons as usize
    }

    /// A warning, if some polygons had no area and so have no piece.
    pub fn lost_polygons(&self) -> Option<Diagnostic> {
        let lost = degenerate::find(&self.scene.tree, self.polygons());
        let (first, count) = (lost.first()? + 1, lost.len());
        let message = format!(
            "polygons with no area at the mesh's scale are left out: {count} in all, starting with number {first}"
        );
        Some(Diagnostic::warning(Code::NoArea, message))
    }

    /// Reads and validates the bytes of a `.drova` file.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let tables = Tables::read(bytes)?;
        let root = StoredSubtree { tables: &tables, node: (!tables.nodes.is_empty()).then_some(0) };
        let tree = Tree::build(root, Progress::default())?;
        let plain =
            tables.materials.iter().map(|channels| materials::plain(channels.map(f32::from)));
        let skins = tables.skins.iter().map(|skin| {
            let axes = skin.axes.map(|axis| axis.map(f64::from).into());
            materials::textured(skin.texture.get() as usize, axes, skin.opacity.get())
        });
        let mut scene = Scene::new(tree, plain.chain(skins).collect());
        let texture = |Picture { size, texels }| {
            Texture::new(size, texels.into_owned()).expect("the size is checked")
        };
        scene.textures = tables.pictures.into_par_iter().map(texture).collect();
        let names = String::from_utf8_lossy(tables.names);
        scene.missing_textures.extend(names.split_terminator('\0').map(String::from));
        Ok(Self::new(scene, tables.polygons))
    }

    /// Writes a `.drova` file.
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        let (nodes, pieces, corners) = &self.tree_tables();
        let (materials, skins) = &self.material_tables();
        let pictures = self.scene.textures.iter();
        let pictures = pictures
            .map(|own| Picture { size: own.size(), texels: own.picture().into() })
            .collect();
        let names = self.scene.missing_textures.iter().flat_map(|name| name.bytes().chain([0]));
        let (polygons, names) = (self.polygons, &names.collect::<Vec<_>>());
        Tables { polygons, materials, nodes, pieces, corners, skins, pictures, names }.write(out)
    }

    fn tree_tables(&self) -> (Vec<Node>, Vec<compiled::Piece>, Vec<Corner>) {
        let tree = &self.scene.tree;
        let mut nodes = Vec::with_capacity(tree.nodes().len());
        let mut pieces = Vec::with_capacity(tree.pieces().len());
        let mut corners = Vec::with_capacity(4 * tree.pieces().len());
        for (child, _) in tree.descend() {
            let Child::Node(node) = child else { continue };
            let Plane { normal, offset } = tree[node].partition;
            for fragment in tree.pieces_at(child) {
                let outline = fragment.corners().iter().zip(fragment.original_edges());
                corners.extend(outline.map(|(at, &original)| Corner {
                    at: at.to_array().map(Into::into),
                    is_original: original.into(),
                }));
                let Surface { source, material, two_sided, .. } = fragment.surface();
                pieces.push(compiled::Piece {
                    source: source.into(),
                    material: material.into(),
                    corners_end: (corners.len() as u32).into(),
                    is_reversed: (fragment.plane().normal != normal).into(),
                    is_two_sided: two_sided.into(),
                });
            }
            nodes.push(Node {
                plane: normal.extend(offset).to_array().map(Into::into),
                children: tree[node].children.map(|child| match child {
                    Child::Node(node) => (node.index() as u32).into(),
                    Child::Leaf(_) => 0.into(),
                }),
                pieces_end: (pieces.len() as u32).into(),
            });
        }
        (nodes, pieces, corners)
    }

    /// A mesh's skins follow its plain colours, so every material keeps its number.
    fn material_tables(&self) -> (Vec<compiled::Material>, Vec<compiled::Skin>) {
        let (mut plain, mut skins) = (Vec::new(), Vec::new());
        for material in &self.scene.materials {
            match *material {
                Material::Matte([r, g, b]) => plain.push([r, g, b, 1.0].map(Into::into)),
                Material::Translucent([r, g, b], a) => plain.push([r, g, b, a].map(Into::into)),
                Material::Textured(skin) => skins.push(compiled::Skin {
                    axes: skin.axes.map(|axis| axis.to_array().map(Into::into)),
                    texture: (skin.texture as u32).into(),
                    opacity: if let Blend::Translucent(own) = skin.blend { own } else { 1.0 }
                        .into(),
                }),
                _ => unreachable!("meshes have no other material"),
            }
        }
        (plain, skins)
    }
}

/// A subtree of a file, which the build loop takes with every choice already made.
struct StoredSubtree<'a> {
    tables: &'a Tables<'a>,
    node: Option<usize>,
}

impl WorkingSet for StoredSubtree<'_> {
    type Partition = Plane<DVec3>;
    type Piece = Fragment;
    type Label = ();
    type Scratch = ();

    fn step(self, (): &mut (), stored: &mut Vec<Fragment>) -> Step<Self> {
        let Self { tables, node: Some(index) } = self else { return Step::Leaf(()) };
        let node = &tables.nodes[index];
        let plane = DVec4::from(node.plane.map(f64::from));
        let partition = Plane { normal: plane.truncate(), offset: plane.w };
        stored.extend(tables.pieces_of(index).map(|index| {
            let piece = &tables.pieces[index];
            let mut surface = Surface::new(piece.source.get(), piece.material.get());
            surface.two_sided = piece.is_two_sided == 1;
            let corners = tables.corners[tables.corners_of(index)].iter();
            let corners =
                corners.map(|corner| (corner.at.map(f64::from).into(), corner.is_original == 1));
            let side = Side::BOTH[usize::from(piece.is_reversed)];
            Fragment::new(corners, partition.facing(side), surface)
        }));
        let children = node.children.map(|child| (child > 0).then_some(child.get() as usize));
        Step::Node(partition, children.map(|node| Self { tables, node }))
    }
}
