//! The visibility lump: a row of bits for each leaf, in which a zero byte is followed by how many
//! zero bytes it stands for.

use super::tables::{Bsp, Leaf};

impl Bsp {
    /// Stores a row, and returns its offset. Bit `n` is for the leaf `n + 1`.
    pub fn add_row(&mut self, row: &[u8]) -> usize {
        let offset = self.visibility.len();
        for run in row.chunk_by(|&a, &b| a == 0 && b == 0).flat_map(|run| run.chunks(255)) {
            self.visibility.push(run[0]);
            self.visibility.extend((run[0] == 0).then_some(run.len() as u8));
        }
        offset
    }

    /// The offset of a leaf's row, unless it has none and so sees everything.
    pub fn row_of(&self, leaf: &Leaf) -> Option<usize> {
        leaf.visibility.filter(|&offset| offset < self.visibility.len())
    }

    /// The leaves of the world that are in the row at an offset. A row that is cut short ends there.
    pub fn row(&self, offset: usize) -> impl Iterator<Item = usize> {
        let mut bytes = self.visibility.get(offset..).unwrap_or_default().iter().copied();
        let (mut next, last) = (1, self.world_leaves());
        let runs = std::iter::from_fn(move || {
            let (first, byte) = (next, bytes.next().filter(|_| next <= last)?);
            next += 8 * if byte == 0 { usize::from(bytes.next()?.max(1)) } else { 1 };
            Some((0..8).filter(move |bit| byte >> bit & 1 == 1).map(move |bit| first + bit))
        });
        runs.flatten().filter(move |&leaf| leaf <= last)
    }
}
