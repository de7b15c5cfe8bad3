//! The build loop. It owns scheduling, storage and numbering; a [`WorkingSet`] owns the geometry.
//!
//! Large subtrees grow on other threads, each into a [`Subtree`]. Nodes are numbered only
//! when those are joined, so the tree is the same whichever thread finishes first.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use drova_report::{Cancelled, Progress};

use crate::join::join;
use crate::subtree::{Pending, Subtree};
use crate::{Partition, Piece, Tree, WorkingSet};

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
    /// The caller cancelled the build, through its [`Progress`].
    #[error("cancelled")]
    Cancelled,
}

impl From<Cancelled> for BuildError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

/// The subtrees of one tree, as threads grow them.
struct Builder<W: WorkingSet> {
    subtrees: Mutex<Vec<Subtree<W>>>,
    pieces: AtomicUsize,
    /// Pieces and nodes together, and the most that there may be.
    bulk: AtomicUsize,
    room: usize,
}

impl<W: WorkingSet> Builder<W> {
    /// Starts growing `set` on any thread, and returns the number of its subtree.
    fn spawn<'s>(&'s self, scope: &rayon::Scope<'s>, set: W, progress: Progress<'s>) -> usize {
        let number = {
            let mut subtrees = self.subtrees.lock().unwrap();
            subtrees.push(Subtree::default());
            subtrees.len() - 1
        };
        scope.spawn(move |scope| self.grow(scope, number, set, progress));
        number
    }

    fn grow<'s>(&'s self, scope: &rayon::Scope<'s>, number: usize, set: W, whole: Progress<'s>) {
        let Some(budget) = MAX_PIECES.checked_sub(self.pieces.load(Relaxed)) else { return };
        let Some(room) = self.room.checked_sub(self.bulk.load(Relaxed)) else { return };
        let fits = |grown: &Subtree<W>| grown.pieces.len() <= budget && grown.bulk() <= room;
        let (mut subtree, mut left) = (Subtree::default(), whole);
        subtree.restart(set);

        let fork = |front: &W, back: W| {
            let (kept, given) = (front.size(), back.size());
            if kept.min(given) < GRAIN {
                return Pending::Set(back);
            }
            let share = left.part(given, kept + given);
            left = left.part(kept, kept + given);
            Pending::Fork(self.spawn(scope, back, share))
        };
        if subtree.grow(&mut W::Scratch::default(), fits, whole, fork).is_ok() {
            self.pieces.fetch_add(subtree.pieces.len(), Relaxed);
            self.bulk.fetch_add(subtree.bulk(), Relaxed);
            self.subtrees.lock().unwrap()[number] = subtree;
            left.finish();
        }
    }
}

impl<P: Partition, T: Piece<P::Vector>, L: Send> Tree<P, T, L> {
    /// Divides `root` until every set is a leaf, on the current `rayon` thread pool.
    #[doc(hidden)]
    pub fn build<W>(root: W, progress: Progress<'_>) -> Result<Self, BuildError>
    where
        W: WorkingSet<Partition = P, Piece = T, Label = L>,
    {
        let (subtrees, pieces, bulk) = Default::default();
        let builder = Builder { subtrees, pieces, bulk, room: root.room() };
        rayon::scope(|scope| builder.spawn(scope, root, progress));
        progress.check()?;
        if builder.pieces.into_inner() > MAX_PIECES || builder.bulk.into_inner() > builder.room {
            return Err(BuildError::TooManyPieces);
        }
        Ok(join(builder.subtrees.into_inner().unwrap()))
    }
}
