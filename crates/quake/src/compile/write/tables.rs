//! Trees and faces to the tables of a level.

use std::sync::Arc;

use drova_formats::quake::bsp::{self, Bsp, Face, Leaf, Node, SOLID_LEAF};
use drova_geom::{Bounds, DVec3, Plane, Side};
use drova_report::Cancelled;
use drova_tree::{Child, Partition};
use rustc_hash::FxHashMap;

use crate::Game;
use crate::compile::faces::{DrawFace, ModelFaces};
use crate::compile::portals::WorldPortals;
use crate::compile::read::TexinfoTable;
use crate::compile::{ClipHull, HullTree, Job, ModelTree};
use crate::game::matches_any;
use crate::light::LightKeys;
use crate::tolerance::CORNER_ROUNDING;

/// Hull 0 of each model.
pub(crate) struct Drawn {
    pub trees: Vec<ModelTree>,
    pub faces: Vec<ModelFaces>,
    pub portals: WorldPortals,
}

/// The tables, and the light keys of each texinfo.
pub(super) fn fill(
    job @ Job { source, game, .. }: Job<'_>,
    drawn: &Drawn,
    clip_hulls: &[ClipHull],
) -> Result<(Bsp, Vec<Arc<LightKeys>>), Cancelled> {
    let mut tables = Tables {
        game,
        bsp: Bsp::new(source.format),
        light_keys: Vec::new(),
        planes: FxHashMap::default(),
        texinfo: FxHashMap::default(),
        clipnodes: Vec::new(),
        known_clipnodes: FxHashMap::default(),
    };
    tables.bsp.textures = source.textures.stored.clone().into();
    tables.bsp.add_whole_texture_names(&source.textures.long_names);
    let mut clip_hulls = clip_hulls.chunks(game.hulls() - 1);
    for ((tree, faces), model) in drawn.trees.iter().zip(&drawn.faces).zip(&source.models) {
        job.silent.check()?;
        let (first_face, first_leaf) = (tables.bsp.faces.len(), tables.bsp.leaves.len());
        tables.add_faces(&tree.tree, faces, &source.texinfo);
        let mut heads = [0; 4];
        heads[0] = tables.add_tree(tree, &faces.faces, &drawn.portals.leaf_bounds, first_face);
        // The last ends up at clipnode 0, where Xash3D takes any but a hull 1 to be missing.
        for (head, hull) in heads[1..].iter_mut().zip(clip_hulls.next().unwrap_or_default()).rev() {
            *head = tables.add_clipnodes(hull);
        }
        let padding = if model.brush_set.brushes.is_empty() { 0.0 } else { game.model_padding };
        tables.bsp.models.push(bsp::Model {
            bounds: record(model.bounds.grown(-padding)),
            heads,
            origin: [0.0; 3],
            leaves: tables.bsp.leaves.len() - first_leaf,
            faces: first_face..tables.bsp.faces.len(),
        });
    }
    // Turned round, no clipnode is numbered below the head of its hull, as Quake requires.
    let (mut bsp, last) = (tables.bsp, tables.clipnodes.len() as i32 - 1);
    let heads = bsp.models.iter_mut().flat_map(|model| &mut model.heads[1..game.hulls()]);
    heads.filter(|head| **head >= 0).for_each(|head| *head = last - *head);
    append_reversed(&mut bsp.clipnodes, tables.clipnodes);
    Ok((bsp, tables.light_keys))
}

pub(super) fn record(bounds: Bounds<DVec3>) -> [f32; 6] {
    std::array::from_fn(|at| [bounds.min, bounds.max][at / 3][at % 3] as f32)
}

fn outwards(bounds: Bounds<DVec3>) -> [f32; 6] {
    let Bounds { min, max } = bounds.grown(-CORNER_ROUNDING);
    if bounds.is_empty() { [0.0; 6] } else { record(Bounds { min: min.floor(), max: max.ceil() }) }
}

struct Tables<'a> {
    game: &'a Game,
    bsp: Bsp,
    light_keys: Vec<Arc<LightKeys>>,
    planes: FxHashMap<[u32; 4], usize>,
    /// Only the projections that some face uses are stored.
    texinfo: FxHashMap<u32, usize>,
    /// Of every hull, children first.
    clipnodes: Vec<Node>,
    known_clipnodes: FxHashMap<(usize, [i32; 2]), i32>,
}

impl Tables<'_> {
    fn plane(&mut self, Plane { normal, offset }: Plane<DVec3>) -> usize {
        let plane = (normal.extend(offset).as_vec4() + 0.0).to_array();
        let add = || push(&mut self.bsp.planes, bsp::Plane::new(plane));
        *self.planes.entry(plane.map(f32::to_bits)).or_insert_with(add)
    }

    fn add_faces(&mut self, tree: &HullTree, model: &ModelFaces, table: &TexinfoTable) {
        let (mut numbers, mut unpaired) =
            (vec![None; model.vertices.points.len()], FxHashMap::default());
        for DrawFace { node, side, contents, texinfo, outline, .. } in &model.faces {
            let Bsp { vertices, edges, surfedges, .. } = &mut self.bsp;
            let vertex = |&point: &u32| {
                let add = || push(vertices, model.vertices.points[point as usize].as_vec3().into());
                *numbers[point as usize].get_or_insert_with(add)
            };
            let mut corners: Vec<_> = outline.iter().map(vertex).collect();
            if *side == Side::Front {
                corners.reverse();
            }
            let first = surfedges.len();
            for (from, to) in drova_geom::edges(&corners) {
                // The software renderer lets at most two faces share an edge, one each way.
                let shared = unpaired.remove(&(to, from, *contents)).map(|edge: i32| -edge);
                surfedges.push(shared.unwrap_or_else(|| {
                    unpaired.insert((from, to, *contents), edges.len() as i32);
                    push(edges, [from, to]) as i32
                }));
            }
            let edges = first..surfedges.len();
            let texinfo = *self.texinfo.entry(*texinfo).or_insert_with(|| {
                self.light_keys.push(table.light_keys[*texinfo as usize].clone());
                push(&mut self.bsp.texinfo, table.records[*texinfo as usize])
            });
            let (plane, side) = (self.plane(tree[*node].partition.plane()), *side as usize);
            let (styles, lightmap) = ([u8::MAX; 4], None);
            self.bsp.faces.push(Face { plane, side, edges, texinfo, styles, lightmap });
        }
    }

    /// Adds hull 0, without the nodes that part nothing. Returns its head.
    fn add_tree(
        &mut self,
        ModelTree { brush_set, tree }: &ModelTree,
        faces: &[DrawFace],
        world_boxes: &[Bounds<DVec3>],
        first_face: usize,
    ) -> i32 {
        let (is_world, first_leaf) = (self.bsp.models.is_empty(), self.bsp.leaves.len());
        let mut marks = vec![Vec::new(); tree.leaves().len()];
        for (number, face) in (first_face..).zip(faces) {
            let texture = self.bsp.texture_name(&self.bsp.faces[number]);
            if !matches_any(texture, self.game.textures.unmarked) {
                face.leaves.iter().for_each(|&leaf| marks[leaf].push(number));
            }
        }
        let mut leaves = Vec::with_capacity(marks.len());
        for (index, (leaf, marks)) in tree.leaves().iter().zip(marks).enumerate() {
            let (contents, first) = (leaf.label.visible().code(), self.bsp.marksurfaces.len());
            let stored = Leaf { contents, marks: first..first, ..Leaf::default() };
            if !self.game.has_leaf(leaf.label.visible()) {
                leaves.push((SOLID_LEAF, Bounds::empty()));
            } else if !is_world {
                // Nothing is asked of a brush entity's leaf but its contents, so one of each kind will do.
                let all = &mut self.bsp.leaves;
                let known = (first_leaf..all.len()).find(|&leaf| all[leaf].contents == contents);
                let add = || push(all, Leaf { bounds: outwards(brush_set.bounds()), ..stored });
                leaves.push((!(known.unwrap_or_else(add) as i32), Bounds::empty()));
            } else {
                let (bounds, end) = (world_boxes[index], first + marks.len());
                self.bsp.marksurfaces.extend(marks);
                let leaf = Leaf { bounds: outwards(bounds), marks: first..end, ..stored };
                leaves.push((!(push(&mut self.bsp.leaves, leaf) as i32), bounds));
            }
        }
        // Children first, numbered from the far end and then turned round.
        let (mut nodes, mut done) =
            (Vec::new(), vec![(SOLID_LEAF, Bounds::empty()); tree.nodes().len()]);
        for (index, node) in tree.nodes().iter().enumerate().rev() {
            let [front, back] = node.children.map(|child| match child {
                Child::Node(node) => done[node.index()],
                Child::Leaf(leaf) => leaves[leaf.index()],
            });
            let [first, end] = [index, index + 1]
                .map(|at| first_face + faces.partition_point(|face| face.node.index() < at));
            if front.0 == back.0 && first == end {
                done[index] = front;
            } else {
                let corners =
                    self.bsp.faces[first..end].iter().flat_map(|face| self.bsp.corners(face));
                let bounds = Bounds::around(corners).union(front.1).union(back.1);
                let (plane, children) = (self.plane(node.partition.plane()), [front.0, back.0]);
                let node = Node { plane, children, bounds: outwards(bounds), faces: first..end };
                done[index] = (push(&mut nodes, node) as i32, bounds);
            }
        }
        if nodes.is_empty() {
            // Engines need a node, even in a model that is all clip brushes.
            let plane = self.plane(Plane { normal: DVec3::X, offset: -1e6 });
            let (children, faces) = ([leaves[0].0, SOLID_LEAF], first_face..first_face);
            nodes.push(Node { plane, children, bounds: [0.0; 6], faces });
        }
        append_reversed(&mut self.bsp.nodes, nodes)
    }

    /// Adds a clipping hull, sharing any subtree that is already there. Returns its head.
    fn add_clipnodes(&mut self, hull: &ClipHull) -> i32 {
        let mut done = Vec::with_capacity(hull.nodes.len());
        let number =
            |done: &[i32], child: i32| if child < 0 { child } else { done[child as usize] };
        for &(plane, children) in &hull.nodes {
            done.push(match children.map(|child| number(&done, child)) {
                [front, back] if front == back => front,
                children => {
                    let plane = self.plane(plane);
                    let node = Node { plane, children, ..Node::default() };
                    let add = || push(&mut self.clipnodes, node) as i32;
                    *self.known_clipnodes.entry((plane, children)).or_insert_with(add)
                }
            });
        }
        number(&done, hull.head)
    }
}

fn push<T>(table: &mut Vec<T>, record: T) -> usize {
    table.push(record);
    table.len() - 1
}

/// Appends nodes that are listed children first so that they are parents first. Returns the head.
fn append_reversed(table: &mut Vec<Node>, nodes: Vec<Node>) -> i32 {
    let (head, last) = (table.len() as i32, (table.len() + nodes.len()) as i32 - 1);
    table.extend(nodes.into_iter().rev().map(|node| Node {
        children: node.children.map(|child| if child < 0 { child } else { last - child }),
        ..node
    }));
    head
}
