/// Larger lists go back to the allocator, or a deep tree could tie one up at every level.
const MAX_KEPT: usize = 512;

/// The memory of sets that are finished with. Most sets are small, and there are very many.
pub(crate) struct VecPool<T>(Vec<Vec<T>>);

impl<T> Default for VecPool<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> VecPool<T> {
    /// An empty list.
    pub fn take(&mut self) -> Vec<T> {
        self.0.pop().unwrap_or_default()
    }

    pub fn give(&mut self, mut list: Vec<T>) {
        if list.capacity() <= MAX_KEPT {
            list.clear();
            self.0.push(list);
        }
    }
}
