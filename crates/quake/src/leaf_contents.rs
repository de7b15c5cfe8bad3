//! What fills each leaf of the world's tree.

use crate::{Contents, Level};

impl Level {
    /// In the order of a descent that takes fronts first. The one solid leaf of the file comes up
    /// wherever a node has it.
    #[doc(hidden)]
    pub fn leaf_contents(&self) -> Vec<Contents> {
        let (bsp, mut contents) = (&self.bsp, Vec::new());
        let mut pending = vec![bsp.models[0].heads[0]];
        while let Some(child) = pending.pop() {
            match usize::try_from(child) {
                Ok(node) => pending.extend(bsp.nodes[node].children.into_iter().rev()),
                Err(_) => contents.push(bsp.leaves[!child as usize].contents.kind()),
            }
        }
        contents
    }
}
