//! Subtrees to one tree: numbering, linking and boxes.

use std::ops::Range;

use drova_geom::{Bounds, Side};
use rayon::prelude::*;

use crate::subtree::{Record, Subtree};
use crate::{Child, Leaf, LeafId, Node, NodeId, Piece, Tree, WorkingSet};

/// The first subtree has the root.
pub(crate) fn join<W: WorkingSet>(
    subtrees: Vec<Subtree<W>>,
) -> Tree<W::Partition, W::Piece, W::Label> {
    let parts =
        subtrees.into_iter().map(|subtree| (subtree.records, subtree.pieces, subtree.forks));
    let (records, pieces, forks): (Vec<_>, Vec<_>, Vec<_>) = parts.collect();
    let (mut tree, pieces) = rayon::join(|| link(records), || gather(pieces, &forks));
    tree.pieces = pieces;

    let around = |range: &Range<u32>| {
        let pieces = &tree.pieces[range.start as usize..range.end as usize];
        Bounds::around(pieces.iter().flat_map(Piece::corners).copied())
    };
    tree.leaves.par_iter_mut().for_each(|leaf| leaf.bounds = around(&leaf.pieces));
    tree.nodes.par_iter_mut().for_each(|node| node.bounds = around(&node.pieces));
    for index in (0..tree.nodes.len()).rev() {
        let [front, back] = tree.nodes[index].children.map(|child| tree.bounds(child));
        let node = &mut tree.nodes[index];
        node.bounds = node.bounds.union(front).union(back);
    }
    tree
}

/// The pieces of all the subtrees, in the tree's order.
fn gather<T>(mut subtrees: Vec<Vec<T>>, forks: &[Vec<(usize, usize)>]) -> Vec<T> {
    let mut all = Vec::with_capacity(subtrees.iter().map(Vec::len).sum());
    let mut open = |number: usize| {
        (std::mem::take(&mut subtrees[number]).into_iter(), forks[number].iter(), 0)
    };
    let mut reading = vec![open(0)];
    while let Some((pieces, forks, taken)) = reading.last_mut() {
        if let Some(&(number, before)) = forks.next() {
            all.extend(pieces.take(before - std::mem::replace(taken, before)));
            reading.push(open(number));
        } else {
            all.extend(pieces);
            reading.pop();
        }
    }
    all
}

/// The nodes and leaves of all the subtrees, numbered and linked, with no pieces or boxes yet.
fn link<W: WorkingSet>(
    mut subtrees: Vec<Vec<Record<W>>>,
) -> Tree<W::Partition, W::Piece, W::Label> {
    let records: usize = subtrees.iter().map(Vec::len).sum();
    let (mut nodes, mut leaves) =
        (Vec::with_capacity(records / 2), Vec::with_capacity(records / 2 + 1));
    let mut open = |number: usize| std::mem::take(&mut subtrees[number]).into_iter();
    let (mut reading, mut open_slots) = (vec![open(0)], Vec::<(usize, Side)>::new());
    let (mut stored, bounds) = (0, Bounds::empty());
    let mut next_range = |count: usize| {
        stored += count as u32;
        stored - count as u32..stored
    };
    while let Some(records) = reading.last_mut() {
        let child = match records.next() {
            Some(Record::Node(partition, count)) => {
                let child = Child::Node(NodeId(nodes.len() as u32));
                nodes.push(Node {
                    partition,
                    children: [child; 2],
                    bounds,
                    pieces: next_range(count),
                });
                child
            }
            Some(Record::Leaf(label, count)) => {
                leaves.push(Leaf { label, bounds, pieces: next_range(count) });
                Child::Leaf(LeafId(leaves.len() as u32 - 1))
            }
            Some(Record::Fork(number)) => {
                reading.push(open(number));
                continue;
            }
            None => {
                reading.pop();
                continue;
            }
        };
        if let Some((parent, side)) = open_slots.pop() {
            nodes[parent].children[side] = child;
        }
        if let Child::Node(node) = child {
            open_slots.extend([(node.index(), Side::Back), (node.index(), Side::Front)]);
        }
    }
    Tree { nodes, leaves, pieces: Vec::new() }
}
