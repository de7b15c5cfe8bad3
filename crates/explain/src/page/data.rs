//! What the page's script is given, in the frame of the plan. `level.js` describes each field.

use std::cmp::Reverse;

use drova_report::Diagnostic;
use drova_tree::{Child, Figures};
use serde::Serialize;
use serde_json::{Value, json};

use super::light::Lighting;
use super::paths::without_folders;
use super::pieces::Pieces;
use super::rays::{self, Samples};
use super::segs::{self, SplitSide};
use super::sets::Sets;
use crate::usage::{self, Usage, Viewpoint};
use crate::{Explanation, Eye, Leak, Sources};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PageData<'a> {
    name: &'a str,
    kind: &'a str,
    y_is_up: bool,
    sources: Value,
    figures: Value,
    subtrees: Vec<SubtreeRow>,
    #[serde(flatten)]
    pieces: Pieces,
    split_sides: Vec<SplitSide>,
    contents: &'a [&'a str],
    lighting: Option<Lighting>,
    sets: Option<Sets<'a>>,
    samples: Option<Samples>,
    eye: Value,
    eye_height: f64,
    limits: Vec<Value>,
    diagnostics: Vec<Value>,
    leak: Option<Value>,
}

/// Its partition, unless it is a leaf, and how many pieces it holds itself.
type SubtreeRow = (Option<[f64; 4]>, usize);

impl<'a> PageData<'a> {
    pub fn of(level: &'a Explanation<'_>) -> Self {
        let tree = &level.scene.tree;
        let partition = |child| match child {
            Child::Node(node) => Some(level.equation(tree[node].partition)),
            Child::Leaf(_) => None,
        };
        let subtree = |(child, _)| (partition(child), tree.pieces_at(child).len());
        let Eye { position, yaw, pitch, width } = level.eye;
        let (floors, eye_height) = (&level.floors(), rays::eye_height(level));
        Self {
            name: &level.name,
            kind: &level.kind,
            y_is_up: level.y_is_up,
            sources: sources(level.sources),
            figures: figures(level.figures()),
            subtrees: tree.descend().map(subtree).collect(),
            pieces: Pieces::of(level, floors),
            split_sides: segs::split_sides(&level.subsectors),
            contents: &level.contents,
            lighting: Lighting::of(level, floors),
            sets: level.scene.sets.as_ref().map(Sets::of),
            samples: level.scene.sets.is_none().then(|| Samples::of(level, floors, eye_height)),
            eye: json!({
                "position": level.on_plan(position).to_array(), "yaw": yaw, "pitch": pitch, "width": width,
            }),
            eye_height,
            limits: level.limits.iter().map(|usage| limit(level, usage)).collect(),
            diagnostics: level.diagnostics.iter().map(|found| diagnostic(level, found)).collect(),
            leak: level.leak.as_ref().map(|way| leak(level, way)),
        }
    }
}

fn sources(sources: Sources) -> Value {
    match sources {
        Sources::Polygons => json!({ "kind": "polygons" }),
        Sources::Faces => json!({ "kind": "faces" }),
        Sources::Linedefs { count } => json!({ "kind": "linedefs", "count": count }),
    }
}

fn figures(figures: Figures) -> Value {
    json!({
        "pieces": figures.pieces,
        "nodes": figures.nodes,
        "leaves": figures.leaves,
        "maxDepth": figures.max_depth,
        "meanDepth": figures.mean_depth,
        "neighbourDistance": figures.neighbour_distance,
    })
}

fn limit(level: &Explanation<'_>, Usage { holder, limit, users, views }: &Usage) -> Value {
    let bounds = level.scene.tree.bounds(level.scene.tree.root());
    let width = level.on_plan(bounds.max - bounds.min).truncate().abs().max_element();
    let users = users.iter().map(|&(at, amount)| (level.on_plan(at), amount));
    let mut views = views.clone();
    views.sort_by_key(|view| Reverse(view.count));
    let view = |Viewpoint { eye, yaw, count, is_moved }| json!({ "place": level.on_plan(eye).to_array(), "yaw": yaw, "count": count, "isMoved": is_moved });
    json!({
        "holder": holder,
        "name": limit.name,
        "used": limit.used,
        "max": limit.max,
        "squares": usage::squares(users, width),
        "views": Value::from_iter(views.into_iter().map(view)),
    })
}

fn diagnostic(level: &Explanation<'_>, diagnostic: &Diagnostic) -> Value {
    let message =
        diagnostic.notes.iter().fold(diagnostic.message.clone(), |all, note| all + "; " + note);
    json!({
        "severity": diagnostic.severity.to_string(),
        "code": diagnostic.code,
        "message": without_folders(&message),
        "file": diagnostic.file.as_deref().map(without_folders),
        "line": diagnostic.line,
        "position": diagnostic.position.map(|at| level.on_plan(at.into()).to_array()),
    })
}

fn leak(level: &Explanation<'_>, Leak { trail, gap }: &Leak) -> Value {
    json!({
        "trail": trail.iter().map(|&at| level.on_plan(at).to_array()).collect::<Vec<_>>(),
        "gap": gap.map(|(at, width)| json!({ "position": level.on_plan(at).to_array(), "width": width })),
    })
}
