//! Rays through the bytes of a BSP29 or BSP30 file, as an oracle for its visible sets.

use drova::DVec3;

use super::lump;

pub struct Raw<'a>(pub &'a [u8]);

fn short(record: &[u8], at: usize) -> i16 {
    i16::from_le_bytes([record[at], record[at + 1]])
}

fn word(record: &[u8], at: usize) -> i32 {
    i32::from_le_bytes(record[at..][..4].try_into().unwrap())
}

impl Raw<'_> {
    pub fn leaf(&self, leaf: usize) -> &[u8] {
        &lump(self.0, 10)[28 * leaf..][..28]
    }

    pub fn leaf_at(&self, point: impl Into<DVec3>) -> usize {
        let (point, mut leaves) = (point.into(), Vec::new());
        self.cross(0, point, point, &mut leaves);
        leaves[0]
    }

    pub fn sees(&self, from: impl Into<DVec3>, to: impl Into<DVec3>) -> bool {
        self.row(self.leaf_at(from))[self.leaf_at(to)]
    }

    fn row(&self, leaf: usize) -> Vec<bool> {
        let count = word(lump(self.0, 14), 52) as usize;
        let mut bytes =
            lump(self.0, 4)[usize::try_from(word(self.leaf(leaf), 4)).unwrap()..].iter();
        let mut row = vec![false];
        while row.len() <= count {
            match bytes.next().unwrap() {
                0 => row.resize(row.len() + 8 * usize::from(*bytes.next().unwrap()), false),
                byte => row.extend((0..8).map(|bit| byte >> bit & 1 == 1)),
            }
        }
        row
    }

    /// Lists the leaves along a segment. Returns false on reaching solid, sky or Half-Life's liquids.
    fn cross(&self, child: i16, from: DVec3, to: DVec3, leaves: &mut Vec<usize>) -> bool {
        if child < 0 {
            let contents = |leaf| word(self.leaf(leaf), 0);
            let own = contents(!child as usize);
            let is_surface =
                self.0[0] == 30 && leaves.last().is_some_and(|&last| contents(last) != own);
            let is_open = own != -2 && own != -6 && !is_surface;
            leaves.extend((is_open || leaves.is_empty()).then_some(!child as usize));
            return is_open;
        }
        let node = &lump(self.0, 5)[24 * child as usize..];
        let plane = &lump(self.0, 1)[20 * word(node, 0) as usize..];
        let [a, b, c, offset] =
            [0, 4, 8, 12].map(|at| f64::from(f32::from_bits(word(plane, at) as u32)));
        let [start, end] = [from, to].map(|point| DVec3::new(a, b, c).dot(point) - offset);
        let [near, far] = [start, end].map(|height| short(node, if height < 0.0 { 6 } else { 4 }));
        if (start < 0.0) == (end < 0.0) {
            return self.cross(near, from, to, leaves);
        }
        let middle = from.lerp(to, start / (start - end));
        self.cross(near, from, middle, leaves) && self.cross(far, middle, to, leaves)
    }

    /// The pairs of leaves that some of so many rays join and the sets do not. Each leaf, however
    /// thin, is as likely to be aimed at as any other.
    pub fn missing_pairs(&self, rays: usize) -> Vec<[usize; 2]> {
        let (mut rng, count) = (fastrand::Rng::with_seed(5), word(lump(self.0, 14), 52) as usize);
        let rows: Vec<_> =
            (0..=count).map(|leaf| if leaf == 0 { Vec::new() } else { self.row(leaf) }).collect();
        let (mut missing, mut leaves, mut cast) = (Vec::new(), Vec::new(), 0);
        while cast < rays {
            let leaf = self.leaf(rng.usize(1..=count));
            let [low, high] = [8, 14]
                .map(|at| DVec3::from([0, 2, 4].map(|axis| f64::from(short(leaf, at + axis)))));
            let [place, way] = [(); 2].map(|()| DVec3::from([(); 3].map(|()| rng.f64())));
            // Flattened, as most long views are.
            let (from, way) =
                (low + (high - low) * place, (way - 0.5) * DVec3::new(1.0, 1.0, rng.f64()));
            leaves.clear();
            self.cross(0, from, from + way.normalize() * 16384.0, &mut leaves);
            cast += usize::from(leaves.len() > 1 || count == 1);
            for (&a, &b) in leaves.iter().flat_map(|a| leaves.iter().map(move |b| (a, b))) {
                missing.extend((a != b && !rows[a][b]).then_some([a, b]));
            }
        }
        missing.sort_unstable();
        missing.dedup();
        missing
    }
}
