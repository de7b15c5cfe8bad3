//! What the eye of a figure draws.

use std::collections::HashSet;

use drova_scene::InSight;
use drova_tree::{Child, Order};

use crate::Explanation;

pub(super) struct DrawOrder {
    /// The places of the pieces, back to front.
    pub order: Vec<usize>,
    pub entered: HashSet<Child>,
}

impl DrawOrder {
    pub fn of(level: &Explanation<'_>) -> Self {
        let (tree, view, mut set) = (&level.scene.tree, level.view(), InSight::default());
        let sets = level.scene.sets.as_ref();
        let has_set = sets.is_some_and(|sets| sets.look(tree, level.eye.position, &mut set));
        let (mut walk, mut entered) = (tree.walk(&view, Order::BackToFront), HashSet::new());
        let mut admits = |child| (!has_set || set.has_subtree(child)) && entered.insert(child);
        let places = std::iter::from_fn(|| walk.next_place(&mut admits));
        let order = places.filter(|&place| !has_set || set.has_piece(place)).collect();
        Self { order, entered }
    }
}
