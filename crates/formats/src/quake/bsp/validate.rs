//! What must hold for the tables to be followed safely.

use super::{Bsp, ContentsCode, Error, Face, Leaf, Model, Node};

/// The most textures that are read. Even one with no pixels takes memory, for its placeholder.
pub const MAX_TEXTURES: usize = 1 << 14;

/// Tools that shrink levels let leaves share marksurfaces, and models faces: up to so many in all.
const MAX_SHARED: usize = 1 << 20;

const NAMES_NOTHING: &str = "names a record that does not exist";
const NOT_FINITE: &str = "has a number that is not finite";

impl Bsp {
    pub(super) fn validate(&self) -> Result<(), Error> {
        let is_finite = |numbers: &[f32]| numbers.iter().all(|number| number.is_finite());
        each("plane", &self.planes, NOT_FINITE, |plane| is_finite(&plane.equation))?;
        each("vertex", &self.vertices, NOT_FINITE, |vertex| is_finite(vertex))?;
        // Edge 0 is never used, as it has no sign, and some compilers leave rubbish in it.
        each("surfedge", &self.surfedges, NAMES_NOTHING, |edge| {
            let ends = self.edges.get(edge.unsigned_abs() as usize);
            ends.is_some_and(|&[from, to]| from.max(to) < self.vertices.len())
        })?;
        each("face", &self.faces, NAMES_NOTHING, |face| {
            face.plane < self.planes.len()
                && face.edges.end <= self.surfedges.len()
                && face.texinfo < self.texinfo.len()
        })?;

        each("marksurface", &self.marksurfaces, NAMES_NOTHING, |&face| face < self.faces.len())?;
        each("leaf", &self.leaves, NAMES_NOTHING, |leaf| {
            leaf.marks.end <= self.marksurfaces.len()
        })?;

        let nodes = -(self.leaves.len() as i64)..self.nodes.len() as i64;
        let clipnodes = ContentsCode::TRANSLUCENT.0.into()..self.clipnodes.len() as i64;
        for (table, all, children) in
            [("node", &self.nodes, &nodes), ("clipnode", &self.clipnodes, &clipnodes)]
        {
            each(table, all, NAMES_NOTHING, |node| {
                node.plane < self.planes.len()
                    && node.faces.end <= self.faces.len()
                    && node.children.iter().all(|&child| children.contains(&child.into()))
            })?;
        }
        each("model", &self.models, NAMES_NOTHING, |model| {
            model.faces.end <= self.faces.len() && nodes.contains(&model.heads[0].into())
        })?;
        if self.models.is_empty() {
            return Err(Error::BadLump("models"));
        }
        if self.textures.len() > MAX_TEXTURES {
            let fault = "is beyond the limit on textures";
            return Err(Error::Record { table: "texture", index: MAX_TEXTURES, fault });
        }
        self.check_sharing()?;
        check_no_loop(&self.clipnodes)
    }

    /// Hull 0 is a tree whose nodes and faces each have one owner. Sharing would make a small file
    /// stand for a vast level.
    fn check_sharing(&self) -> Result<(), Error> {
        let mut parents = vec![0_u8; self.nodes.len()];
        let links = self.nodes.iter().flat_map(|node| node.children);
        for child in links.chain([self.models[0].heads[0]]).flat_map(usize::try_from) {
            parents[child] = parents[child].saturating_add(1);
        }
        each("node", &parents, "is reached twice", |&count| count < 2)?;
        check_no_loop(&self.nodes)?;
        let has_room = within(self.faces.len(), |node: &Node| node.faces.len());
        each("node", &self.nodes, "shares its faces", has_room)?;
        let has_room = within(self.surfedges.len(), |face: &Face| face.edges.len());
        each("face", &self.faces, "shares its edges", has_room)?;
        let has_room = within(self.marksurfaces.len() + MAX_SHARED, |leaf: &Leaf| leaf.marks.len());
        each("leaf", &self.leaves, "shares too many marksurfaces", has_room)?;
        let has_room = within(self.faces.len() + MAX_SHARED, |model: &Model| model.faces.len());
        each("model", &self.models, "shares too many faces", has_room)
    }
}

/// Holds for each record until their sizes add up to more than `most`.
fn within<T>(most: usize, size: impl Fn(&T) -> usize) -> impl FnMut(&T) -> bool {
    let mut total = 0;
    move |record| {
        total += size(record);
        total <= most
    }
}

/// Takes away nodes that have no parent left. Those that remain are on or below a loop.
fn check_no_loop(nodes: &[Node]) -> Result<(), Error> {
    let children = |node: &Node| node.children.into_iter().flat_map(usize::try_from);
    let mut parents = vec![0_u32; nodes.len()];
    nodes.iter().flat_map(children).for_each(|child| parents[child] += 1);
    let mut free: Vec<_> = (0..nodes.len()).filter(|&node| parents[node] == 0).collect();
    while let Some(node) = free.pop() {
        for child in children(&nodes[node]) {
            parents[child] -= 1;
            free.extend((parents[child] == 0).then_some(child));
        }
    }
    each("node or clipnode", &parents, "is on or below a loop", |&count| count == 0)
}

pub(super) fn each<T>(
    table: &'static str,
    records: &[T],
    fault: &'static str,
    mut is_sound: impl FnMut(&T) -> bool,
) -> Result<(), Error> {
    let unsound = records.iter().position(|record| !is_sound(record));
    unsound.map_or(Ok(()), |index| Err(Error::Record { table, index, fault }))
}
