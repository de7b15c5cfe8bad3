//! A compiled mesh, and its way to and from a `.drova` file.

use std::io::{self, Write};

use drova_formats::compiled::{self, Corner, Node, Tables};
use drova_geom::{DVec3, DVec4, Plane, Side};
use drova_report::{Diagnostic, Progress};
use drova_scene::{Scene, Setting};
use drova_tree::{Child, Fragment, Step, Surface, Tree, WorkingSet};

use crate::Error;
use crate::lost::lost;
use crate::stored_looks::{self, Looks};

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
        let lost = lost(&self.scene.tree, self.polygons());
        let (first, count) = (lost.first()? + 1, lost.len());
        let message = format!(
            "polygons with no area at the mesh's scale are left out: {count} in all, starting with number {first}"
        );
        Some(Diagnostic::warning("no-area", message))
    }

    /// Reads and validates the bytes of a `.drova` file.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let tables = Tables::read(bytes)?;
        let root = Replay { tables: &tables, node: (!tables.nodes.is_empty()).then_some(0) };
        let tree = Tree::build(root, Progress::default())?;
        Ok(Self::new(stored_looks::scene(tree, &tables), tables.polygons))
    }

    /// Writes a `.drova` file.
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        let tree = &self.scene.tree;
        let (mut nodes, mut pieces, mut corners) = (
            Vec::with_capacity(tree.nodes().len()),
            Vec::with_capacity(tree.pieces().len()),
            Vec::with_capacity(4 * tree.pieces().len()),
        );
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
        let looks = Looks::of(&self.scene);
        Tables {
            polygons: self.polygons,
            materials: &looks.materials,
            nodes: &nodes,
            pieces: &pieces,
            corners: &corners,
            skins: &looks.skins,
            textures: &looks.textures,
            texels: &looks.texels,
            names: &looks.names,
        }
        .write(out)
    }
}

/// The build loop, with every choice already made.
struct Replay<'a> {
    tables: &'a Tables<'a>,
    node: Option<usize>,
}

impl WorkingSet for Replay<'_> {
    type Partition = Plane<DVec3>;
    type Piece = Fragment;
    type Label = ();
    type Scratch = ();

    fn step(self, (): &mut (), settled: &mut Vec<Fragment>) -> Step<Self> {
        let Self { tables, node: Some(index) } = self else { return Step::Leaf(()) };
        let node = &tables.nodes[index];
        let plane = DVec4::from(node.plane.map(f64::from));
        let partition = Plane { normal: plane.truncate(), offset: plane.w };
        settled.extend(tables.pieces_of(index).map(|index| {
            let piece = &tables.pieces[index];
            let mut surface = Surface::new(piece.source.get(), piece.material.get());
            surface.two_sided = piece.is_two_sided == 1;
            let corners = tables.corners[tables.corners_of(index)].iter();
            let corners =
                corners.map(|corner| (corner.at.map(f64::from).into(), corner.is_original == 1));
            Fragment::new(
                corners,
                partition.facing(Side::BOTH[usize::from(piece.is_reversed)]),
                surface,
            )
        }));
        Step::Node(
            partition,
            node.children
                .map(|child| Self { tables, node: (child > 0).then_some(child.get() as usize) }),
        )
    }
}
