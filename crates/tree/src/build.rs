//! The build loop. It owns scheduling, storage and numbering; a [`WorkingSet`] owns the geometry.
//!
//! Large subtrees grow on other threads, each into a [`Branch`]. Branches are numbered only when
//! they are joined, so the tree is the same whichever thread finishes first.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use drova_report::Progress;

use crate::join::join;
use crate::{Partition, Piece, Tree};

/// Sets smaller than this are not worth handing to another thread.
const GRAIN: usize = 256;

/// The most pieces in one tree. Walls that all cross one another make a number of pieces that
/// grows with the square of theirs; this stops that in seconds, and is far above any real level.
pub(crate) const MAX_PIECES: usize = 1 << 23;

/// Why no tree was built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// Splitting made more pieces than any real level has.
    #[error("splitting makes more than {MAX_PIECES} pieces; look for many surfaces that cross")]
    TooManyPieces,
    /// A wall has no length, or a coordinate beyond [`drova_geom::Line::RANGE`].
    #[error("wall {0} has no length, or lies out of range")]
    BadWall(usize),
    /// A polygon has too many corners, or one that is out of range or no number.
    #[error("polygon {0} has too many corners, or one that is out of range or no number")]
    BadPolygon(usize),
}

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

    /// Chooses a partition and divides, or becomes a leaf. Pieces that stay in this node or leaf
    /// are added to `settled`.
    fn step(self, scratch: &mut Self::Scratch, settled: &mut Vec<Self::Piece>) -> Step<Self>;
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
    /// The subtree here is the next of the branch's forks.
    Fork,
}

/// A subtree written out in the order: a node, its front, its back. Each record says how many
/// of the pieces are its own.
pub(crate) struct Branch<W: WorkingSet> {
    pub records: Vec<Record<W>>,
    pub pieces: Vec<W::Piece>,
    /// The number of each branch that hangs from it, and how many of its own pieces come first.
    pub forks: Vec<(usize, usize)>,
    pending: Vec<Result<W, usize>>,
}

impl<W: WorkingSet> Default for Branch<W> {
    fn default() -> Self {
        Self { records: Vec::new(), pieces: Vec::new(), forks: Vec::new(), pending: Vec::new() }
    }
}

impl<W: WorkingSet> Branch<W> {
    /// Starts again, with the result of one step.
    pub fn restart(&mut self, step: impl FnOnce(&mut Vec<W::Piece>) -> Step<W>) {
        self.records.clear();
        self.pieces.clear();
        self.pending.clear();
        let step = step(&mut self.pieces);
        self.record(step, 0, |_, back| Ok(back));
    }

    /// Grows what is pending, giving up once the branch holds more than `budget` pieces. `fork`
    /// sees each front and back, and either returns the back or the number of the branch that will
    /// hold it.
    pub fn grow(
        &mut self,
        scratch: &mut W::Scratch,
        budget: usize,
        mut fork: impl FnMut(&W, W) -> Result<W, usize>,
    ) {
        while let Some(next) = self.pending.pop().filter(|_| self.pieces.len() <= budget) {
            let before = self.pieces.len();
            match next.map(|set| set.step(scratch, &mut self.pieces)) {
                Ok(step) => self.record(step, before, &mut fork),
                Err(branch) => {
                    self.records.push(Record::Fork);
                    self.forks.push((branch, before));
                }
            }
        }
    }

    #[inline]
    fn record(
        &mut self,
        step: Step<W>,
        before: usize,
        fork: impl FnOnce(&W, W) -> Result<W, usize>,
    ) {
        let count = self.pieces.len() - before;
        self.records.push(match step {
            Step::Node(partition, [front, back]) => {
                self.pending.push(fork(&front, back));
                self.pending.push(Ok(front));
                Record::Node(partition, count)
            }
            Step::Leaf(label) => Record::Leaf(label, count),
        });
    }

    /// How many nodes and leaves it has.
    pub fn len(&self) -> usize {
        self.records.len()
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

/// The branches of one tree, as threads grow them.
struct Nursery<W: WorkingSet> {
    branches: Mutex<Vec<Branch<W>>>,
    pieces: AtomicUsize,
}

impl<W: WorkingSet> Nursery<W> {
    /// Starts growing `set` on any thread, and returns the number of its branch.
    fn plant<'s>(&'s self, scope: &rayon::Scope<'s>, set: W, progress: Progress<'s>) -> usize {
        let number = {
            let mut branches = self.branches.lock().unwrap();
            branches.push(Branch::default());
            branches.len() - 1
        };
        scope.spawn(move |scope| self.tend(scope, number, set, progress));
        number
    }

    fn tend<'s>(&'s self, scope: &rayon::Scope<'s>, number: usize, set: W, mut left: Progress<'s>) {
        let Some(budget) = MAX_PIECES.checked_sub(self.pieces.load(Relaxed)) else { return };
        let mut branch = Branch { pending: vec![Ok(set)], ..Branch::default() };
        branch.grow(&mut W::Scratch::default(), budget, |front, back| {
            let (kept, given) = (front.size(), back.size());
            if kept.min(given) < GRAIN {
                return Ok(back);
            }
            let share = left.part(given, kept + given);
            left = left.part(kept, kept + given);
            Err(self.plant(scope, back, share))
        });
        self.pieces.fetch_add(branch.pieces.len(), Relaxed);
        self.branches.lock().unwrap()[number] = branch;
        left.finish();
    }
}

impl<P: Partition, T: Piece<P::Vector>, L: Send> Tree<P, T, L> {
    /// Divides `root` until every set is a leaf, on the current `rayon` thread pool.
    #[doc(hidden)]
    pub fn build<W>(root: W, progress: Progress<'_>) -> Result<Self, BuildError>
    where
        W: WorkingSet<Partition = P, Piece = T, Label = L>,
    {
        let nursery = Nursery { branches: Mutex::default(), pieces: AtomicUsize::new(0) };
        let trunk = rayon::scope(|scope| nursery.plant(scope, root, progress));
        if nursery.pieces.into_inner() > MAX_PIECES {
            return Err(BuildError::TooManyPieces);
        }
        Ok(join(nursery.branches.into_inner().unwrap(), trunk))
    }
}
