use crate::{Bounds, Vector};

/// A hierarchy of boxes, for finding the items that are near a place without cutting any.
#[derive(Clone, Debug)]
pub struct BoxTree<V> {
    /// Each before its two subtrees, so that a search needs no stack.
    nodes: Vec<BoxNode<V>>,
}

#[derive(Clone, Debug)]
struct BoxNode<V> {
    bounds: Bounds<V>,
    /// How many nodes its subtree has: one, for a single item.
    size: u32,
    first_item: u32,
}

impl<V: Vector> BoxTree<V> {
    /// Items are known by their indices in `boxes`. One whose box is empty is never found.
    pub fn new(boxes: impl IntoIterator<Item = Bounds<V>>) -> Self {
        let mut items: Vec<_> = (0..).zip(boxes).filter(|(_, own)| !own.is_empty()).collect();
        let mut nodes = Vec::with_capacity(2 * items.len());
        let mut pending = vec![&mut items[..]];
        while let Some(items) = pending.pop() {
            let Some(&(first_item, bounds)) = items.first() else { break };
            nodes.push(BoxNode { bounds, size: 2 * items.len() as u32 - 1, first_item });
            if items.len() > 1 {
                let Bounds { min, max } = Bounds::around(items.iter().map(|own| own.1.centre()));
                let widest = V::AXES.iter().max_by_key(|axis| axis.dot(max - min).to_bits());
                let place =
                    |own: &(u32, Bounds<V>)| widest.map_or(0.0, |on| on.dot(own.1.centre()));
                let half = items.len() / 2;
                items.select_nth_unstable_by(half, |a, b| {
                    place(a).total_cmp(&place(b)).then(a.0.cmp(&b.0))
                });
                let (low, high) = items.split_at_mut(half);
                pending.extend([high, low]);
            }
        }
        for at in (0..nodes.len()).rev() {
            if nodes[at].size > 1 {
                let low = &nodes[at + 1];
                nodes[at].bounds = low.bounds.union(nodes[at + 1 + low.size as usize].bounds);
            }
        }
        Self { nodes }
    }

    /// The items whose boxes pass a test, which any box around such a box must pass too.
    pub fn find(&self, passes: impl Fn(&Bounds<V>) -> bool) -> impl Iterator<Item = usize> {
        let mut next = 0;
        std::iter::from_fn(move || {
            loop {
                let node = self.nodes.get(next)?;
                let is_hit = passes(&node.bounds);
                next += if is_hit { 1 } else { node.size as usize };
                if is_hit && node.size == 1 {
                    return Some(node.first_item as usize);
                }
            }
        })
    }

    /// The items whose boxes touch `region`.
    pub fn touching(&self, region: Bounds<V>) -> impl Iterator<Item = usize> {
        self.find(move |bounds| bounds.touches(&region))
    }

    /// The items whose boxes hold `point`.
    pub fn holding(&self, point: V) -> impl Iterator<Item = usize> {
        self.find(move |bounds| bounds.contains(point))
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;

    #[test]
    fn it_finds_the_same_boxes_as_a_look_at_each() {
        let mut rng = fastrand::Rng::with_seed(3);
        let mut any =
            || Bounds::around([dvec2(rng.f64(), rng.f64())]).grown(rng.f64() / 8.0 - 0.01);
        for count in [0, 1, 2, 200] {
            let boxes: Vec<_> = (0..count).map(|_| any()).collect();
            let tree = BoxTree::new(boxes.iter().copied());
            for region in (0..50).map(|_| any()) {
                let mut found: Vec<_> = tree.touching(region).collect();
                found.sort_unstable();
                assert!((0..count).filter(|&at| boxes[at].touches(&region)).eq(found));
            }
        }
    }
}
