//! Branches to one tree: numbering, linking and boxes.

use std::ops::Range;

use drova_geom::{Bounds, Side};
use rayon::prelude::*;

use crate::build::{Branch, Record};
use crate::{Child, Leaf, LeafId, Node, NodeId, Piece, Tree, WorkingSet};

type Forks = Vec<(usize, usize)>;

pub(crate) fn join<W: WorkingSet>(
    branches: Vec<Branch<W>>,
    trunk: usize,
) -> Tree<W::Partition, W::Piece, W::Label> {
    let parts = branches.into_iter().map(|branch| (branch.records, branch.pieces, branch.forks));
    let (records, pieces, forks): (Vec<_>, Vec<_>, Vec<_>) = parts.collect();
    let (mut tree, pieces) =
        rayon::join(|| link(records, &forks, trunk), || gather(pieces, &forks, trunk));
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

/// The pieces of all the branches, in the tree's order.
fn gather<T>(mut branches: Vec<Vec<T>>, forks: &[Forks], trunk: usize) -> Vec<T> {
    let mut all = Vec::with_capacity(branches.iter().map(Vec::len).sum());
    let mut open = |number: usize| {
        (std::mem::take(&mut branches[number]).into_iter(), forks[number].iter(), 0)
    };
    let mut reading = vec![open(trunk)];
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

/// The nodes and leaves of all the branches, numbered and linked, with no pieces or boxes yet.
fn link<W: WorkingSet>(
    mut branches: Vec<Vec<Record<W>>>,
    forks: &[Forks],
    trunk: usize,
) -> Tree<W::Partition, W::Piece, W::Label> {
    let records: usize = branches.iter().map(Vec::len).sum();
    let (mut nodes, mut leaves) =
        (Vec::with_capacity(records / 2), Vec::with_capacity(records / 2 + 1));
    let mut open =
        |number: usize| (std::mem::take(&mut branches[number]).into_iter(), forks[number].iter());
    let (mut reading, mut vacancies) = (vec![open(trunk)], Vec::<(usize, Side)>::new());
    let (mut settled, bounds) = (0, Bounds::empty());
    let mut settle = |count: usize| {
        settled += count as u32;
        settled - count as u32..settled
    };
    while let Some((records, forks)) = reading.last_mut() {
        let child = match records.next() {
            Some(Record::Node(partition, count)) => {
                let child = Child::Node(NodeId(nodes.len() as u32));
                nodes.push(Node { partition, children: [child; 2], bounds, pieces: settle(count) });
                child
            }
            Some(Record::Leaf(label, count)) => {
                leaves.push(Leaf { label, bounds, pieces: settle(count) });
                Child::Leaf(LeafId(leaves.len() as u32 - 1))
            }
            Some(Record::Fork) => {
                let fork = forks.next().map(|&(number, _)| open(number));
                reading.extend(fork);
                continue;
            }
            None => {
                reading.pop();
                continue;
            }
        };
        if let Some((parent, side)) = vacancies.pop() {
            nodes[parent].children[side] = child;
        }
        if let Child::Node(node) = child {
            vacancies.extend([(node.index(), Side::Back), (node.index(), Side::Front)]);
        }
    }
    Tree { nodes, leaves, pieces: Vec::new() }
}
