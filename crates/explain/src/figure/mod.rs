//! The still figure: a plan, and beside it the top of the tree. A letter joins each node to its line.

mod diagram;
mod draw_order;
mod ink;
mod top_view;

use drova_geom::{Bounds, DVec2, DVec3, Plane, Side};
use drova_tree::{Child, Figures, NodeId, PolygonTree};
use svg::Document;
use svg::node::element::{Rectangle, Title};

use self::draw_order::DrawOrder;
use crate::Explanation;

const SIZE: DVec2 = DVec2::new(960.0, 470.0);
const PLAN: Bounds<DVec2> = Bounds { min: DVec2::new(44.0, 84.0), max: DVec2::new(460.0, 434.0) };
const TREE: Bounds<DVec2> = Bounds { min: DVec2::new(510.0, 92.0), max: DVec2::new(936.0, 420.0) };

/// A tree with no more nodes than there are letters is drawn whole. Of others, only the top is.
const LETTERS: usize = 26;
const TOP_NODES: usize = 15;

/// What a still figure shows besides the plan and the tree.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Figure {
    /// Stops the build after so many partitions, level by level. No more than 26 are drawn.
    pub partitions: Option<usize>,
    /// Shows the eye and what it draws and, in a small tree, in which order.
    pub shows_eye: bool,
    /// Polygons to trace over the plan, such as a clipping hull's.
    pub outlines: Vec<Vec<DVec3>>,
}

/// A node that is drawn.
struct LetteredNode {
    id: NodeId,
    letter: char,
    /// The planes around its region, facing in.
    region: Vec<Plane<DVec3>>,
}

/// What the plan and the diagram share.
struct FigureData<'a> {
    level: &'a Explanation<'a>,
    tree: &'a PolygonTree,
    nodes: Vec<LetteredNode>,
    sight: Option<DrawOrder>,
    /// Whether there is room to mark each piece.
    is_small: bool,
}

impl Figure {
    pub(crate) fn draw(&self, level: &Explanation<'_>) -> String {
        let tree = &level.scene.tree;
        let is_small = tree.nodes().len().max(tree.pieces().len()) <= LETTERS;
        let count = if tree.nodes().len() <= LETTERS { LETTERS } else { TOP_NODES };
        let figure = FigureData {
            level,
            tree,
            nodes: letter(tree, self.partitions.unwrap_or(count).min(LETTERS)),
            sight: self.shows_eye.then(|| DrawOrder::of(level)),
            is_small,
        };
        // XML has no way to write these.
        let is_forbidden =
            |letter: char| letter.is_control() || "\u{FFFE}\u{FFFF}".contains(letter);
        let name = level.name.replace(is_forbidden, "\u{FFFD}");
        let left = |y, text: &str| ink::text(DVec2::new(24.0, y), text).set("text-anchor", "start");
        let paper = Rectangle::new().set("width", SIZE.x).set("height", SIZE.y).set("rx", 8);
        let document = Document::new()
            .set("viewBox", (0, 0, SIZE.x, SIZE.y))
            .set("width", SIZE.x)
            .set("font-family", "system-ui, sans-serif")
            .set("font-size", 12)
            .set("text-anchor", "middle")
            .set("stroke-linecap", "round")
            .set("stroke-linejoin", "round")
            .add(Title::new(&name))
            .add(paper.set("fill", ink::PAPER))
            .add(top_view::draw(&figure, &self.outlines))
            .add(diagram::draw(&figure))
            .add(left(26.0, &name).set("font-size", 17).set("font-weight", 600))
            .add(left(46.0, &figure.caption()).set("fill", ink::MUTED));
        format!("{document}\n")
    }
}

impl FigureData<'_> {
    fn caption(&self) -> String {
        let (pieces, Figures { nodes, max_depth, .. }) =
            (self.tree.pieces().len(), self.level.figures());
        let drawn = self.sight.as_ref().map(|sight| format!(" · {} drawn", sight.order.len()));
        format!("{pieces} pieces · {nodes} nodes · {max_depth} deep{}", drawn.unwrap_or_default())
    }
}

/// The first nodes of a tree, level by level.
fn letter(tree: &PolygonTree, count: usize) -> Vec<LetteredNode> {
    let mut pending = std::collections::VecDeque::from([(tree.root(), Vec::new())]);
    let nodes = std::iter::from_fn(|| {
        loop {
            if let (Child::Node(id), region) = pending.pop_front()? {
                pending.extend(Side::BOTH.map(|side| {
                    let bound = tree[id].partition.facing(side);
                    (tree[id].children[side], [&region[..], &[bound]].concat())
                }));
                return Some((id, region));
            }
        }
    });
    let lettered =
        nodes.zip('A'..).map(|((id, region), letter)| LetteredNode { id, letter, region });
    lettered.take(count).collect()
}
