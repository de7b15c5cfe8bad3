//! A subtree as one thread grows it from a working set, before its nodes are numbered.

use drova_report::{Cancelled, Progress};

use crate::{Partition, Piece};

/// The geometry in one convex region of space, on its way to becoming a subtree.
pub trait WorkingSet: Sized + Send {
    /// What divides the set.
    type Partition: Partition;
    /// What ends up in nodes and leaves.
    type Piece: Piece<<Self::Partition as Partition>::Vector>;
    /// What is recorded about each leaf.
    type Label: Send;
    /// Memory that one thread reuses from step to step.
    type Scratch: Default;

    /// A measure of the work left, such as the number of pieces. Only large sets change threads.
    fn size(&self) -> usize {
        0
    }

    /// The most pieces and nodes together that a tree grown from this set may have.
    fn room(&self) -> usize {
        usize::MAX
    }

    /// Chooses a partition and divides, or becomes a leaf. Pieces that stay in this node or leaf
    /// are added to `stored`.
    fn step(self, scratch: &mut Self::Scratch, stored: &mut Vec<Self::Piece>) -> Step<Self>;
}

/// What became of a [`WorkingSet`].
pub enum Step<W: WorkingSet> {
    /// It was divided into a front and a back.
    Node(W::Partition, [W; 2]),
    /// It needs no dividing.
    Leaf(W::Label),
}

pub(crate) enum Record<W: WorkingSet> {
    Node(W::Partition, usize),
    Leaf(W::Label, usize),
    /// Another thread grows what is here, as the subtree with this number.
    Fork(usize),
}

/// A child that has no record yet.
pub(crate) enum Pending<W> {
    Set(W),
    Fork(usize),
}

/// A subtree written out in the order: a node, its front, its back. Each record says how many
/// of the pieces are its own.
pub(crate) struct Subtree<W: WorkingSet> {
    pub records: Vec<Record<W>>,
    pub pieces: Vec<W::Piece>,
    /// The number of each subtree that hangs from it, and how many of its own pieces come first.
    pub forks: Vec<(usize, usize)>,
    pending: Vec<Pending<W>>,
}

impl<W: WorkingSet> Default for Subtree<W> {
    fn default() -> Self {
        Self { records: Vec::new(), pieces: Vec::new(), forks: Vec::new(), pending: Vec::new() }
    }
}

impl<W: WorkingSet> Subtree<W> {
    /// How many pieces and nodes it has.
    pub fn bulk(&self) -> usize {
        self.pieces.len() + self.records.len() / 2
    }

    /// Starts from a set, keeping its memory.
    pub fn restart(&mut self, set: W) {
        self.records.clear();
        self.pieces.clear();
        self.pending.clear();
        self.pending.push(Pending::Set(set));
    }

    /// Grows what is pending, giving up once it no longer `fits`. `fork` sees each
    /// front and back, and either returns the back or hands it to another thread.
    pub fn grow(
        &mut self,
        scratch: &mut W::Scratch,
        fits: impl Fn(&Self) -> bool,
        progress: Progress<'_>,
        mut fork: impl FnMut(&W, W) -> Pending<W>,
    ) -> Result<(), Cancelled> {
        while let Some(next) = self.pending.pop().filter(|_| fits(self)) {
            progress.check()?;
            let before = self.pieces.len();
            self.records.push(match next {
                Pending::Set(set) => match set.step(scratch, &mut self.pieces) {
                    Step::Node(partition, [front, back]) => {
                        self.pending.push(fork(&front, back));
                        self.pending.push(Pending::Set(front));
                        Record::Node(partition, self.pieces.len() - before)
                    }
                    Step::Leaf(label) => Record::Leaf(label, self.pieces.len() - before),
                },
                Pending::Fork(number) => {
                    self.forks.push((number, before));
                    Record::Fork(number)
                }
            });
        }
        Ok(())
    }

    /// The depth and the pieces of each node and leaf.
    pub fn holders(&self) -> impl Iterator<Item = (usize, &[W::Piece])> {
        let (mut depths, mut first) = (vec![0], 0);
        self.records.iter().filter_map(move |record| {
            let depth = depths.pop()?;
            let (&Record::Node(_, count) | &Record::Leaf(_, count)) = record else { return None };
            if let Record::Node(..) = record {
                depths.extend([depth + 1; 2]);
            }
            first += count;
            Some((depth, &self.pieces[first - count..first]))
        })
    }
}
