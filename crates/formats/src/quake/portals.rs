//! The `.prt` file: the portals between clusters. A cluster is a leaf of a level's structure, which
//! detail may divide into several leaves.

use std::fmt::Write;

use drova_geom::DVec3;

/// A fault and its place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected}")]
#[non_exhaustive]
pub struct Error {
    /// The line, counted from 1.
    pub line: usize,
    /// What should have come next.
    pub expected: &'static str,
}

/// An opening between two clusters.
#[derive(Clone, Debug, PartialEq)]
pub struct Portal {
    /// They run anticlockwise, seen from the front.
    pub corners: Vec<DVec3>,
    /// The clusters in front and behind.
    pub clusters: [usize; 2],
}

/// What a portal file says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Portals {
    /// How many clusters there are.
    pub clusters: usize,
    /// The cluster of each leaf of the world, from the one after the solid leaf.
    pub leaves: Vec<usize>,
    /// The portals.
    pub portals: Vec<Portal>,
}

/// Whose programs a portal file is written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PortalForm {
    /// PRT1, or PRT2 if detail divides any cluster.
    Quake,
    /// Always PRT1, for old editors. If detail divides a cluster, it is of no use to vis.
    Prt1,
    /// The form with no magic word.
    HalfLife,
}

struct Words<I> {
    rest: I,
    line: usize,
}

impl<'a, I: Iterator<Item = (usize, &'a str)>> Words<I> {
    fn next<T: std::str::FromStr>(
        &mut self,
        expected: &'static str,
        is_sound: impl Fn(&T) -> bool,
    ) -> Result<T, Error> {
        let word = self.rest.next().inspect(|&(line, _)| self.line = line);
        let value = word.and_then(|(_, word)| word.parse().ok()).filter(is_sound);
        value.ok_or(Error { line: self.line, expected })
    }

    fn below(&mut self, expected: &'static str, end: usize) -> Result<usize, Error> {
        self.next(expected, |&number| number < end)
    }

    fn portals(&mut self, count: usize, clusters: usize) -> Result<Vec<Portal>, Error> {
        let mut portal = || {
            let expected = "a portal's count of 3 to 1024 corners";
            let sides = self.next(expected, |count| (3..=1024).contains(count))?;
            let mut cluster = || self.below("one of the file's clusters", clusters);
            let clusters = [cluster()?, cluster()?];
            let mut at = || self.next("a coordinate", |at: &f64| at.abs() <= 1e6);
            let mut corners: Vec<_> = (0..sides)
                .map(|_| Ok(DVec3::new(at()?, at()?, at()?)))
                .collect::<Result<_, _>>()?;
            corners.reverse();
            Ok(Portal { corners, clusters })
        };
        (0..count).map(|_| portal()).collect()
    }
}

impl Portals {
    /// Reads PRT1, PRT2, PRT1-AM or Half-Life's form, for a world of so many leaves.
    ///
    /// `hlvis` strips the clusters' sizes from its file, so with detail it gives no leaves.
    pub fn read(bytes: &[u8], world_leaves: usize) -> Result<Self, Error> {
        let text = String::from_utf8_lossy(crate::without_bom(bytes));
        let lines = (1..).zip(text.lines());
        let is_gap = |letter: char| letter.is_whitespace() || matches!(letter, '(' | ')');
        let words = lines.flat_map(|(number, line)| {
            line.split(is_gap).filter(|word| !word.is_empty()).map(move |word| (number, word))
        });
        let mut rest = words.peekable();
        let magic = rest.next_if(|(_, word)| word.starts_with(['P', 'p']));
        let mut words = Words { rest, line: 1 };
        let leaf_count = |words: &mut Words<_>| {
            let expected = "as many leaves as the level has; the file belongs to another build";
            words.next(expected, |&count: &usize| count == world_leaves)
        };
        // Only a cluster that holds nothing but `func_detail_fence` has no leaf.
        let cluster_count = |words: &mut Words<_>| {
            let expected =
                "a count of clusters that suits the level; the file may belong to another build";
            words.below(expected, 2 * world_leaves + 1024)
        };
        let portal_count = |words: &mut Words<_>| words.below("a count of portals", usize::MAX);

        let (clusters, portals, mut leaves);
        match magic.map(|(_, word)| word.to_ascii_uppercase()).as_deref() {
            Some("PRT1") => {
                (clusters, leaves) = (leaf_count(&mut words)?, (0..world_leaves).collect());
                let count = portal_count(&mut words)?;
                portals = words.portals(count, clusters)?;
            }
            Some("PRT2") => {
                leaves = vec![usize::MAX; leaf_count(&mut words)?];
                clusters = cluster_count(&mut words)?;
                let count = portal_count(&mut words)?;
                portals = words.portals(count, clusters)?;
                for cluster in 0..clusters {
                    let is_new = |leaves: &[usize], leaf: isize| {
                        leaf == -1 || leaves.get(leaf as usize) == Some(&usize::MAX)
                    };
                    while let leaf @ 0.. =
                        words.next("a leaf not yet listed, or -1", |&leaf| is_new(&leaves, leaf))?
                    {
                        leaves[leaf as usize] = cluster;
                    }
                }
            }
            Some("PRT1-AM") => {
                clusters = cluster_count(&mut words)?;
                let count = portal_count(&mut words)?;
                leaf_count(&mut words)?;
                portals = words.portals(count, clusters)?;
                let clusters = (0..world_leaves).map(|_| words.below("a leaf's cluster", clusters));
                leaves = clusters.collect::<Result<_, _>>()?;
            }
            Some(_) => return Err(Error { line: 1, expected: "PRT1, PRT2 or PRT1-AM" }),
            None => {
                (clusters, leaves) = (cluster_count(&mut words)?, Vec::new());
                let count = portal_count(&mut words)?;
                let mut lines = text.lines().filter(|line| !line.trim().is_empty());
                let is_stripped = lines.nth(2).is_none_or(|line| line.contains('('));
                if is_stripped && clusters != world_leaves {
                    return Ok(Self { clusters, leaves, portals: words.portals(count, clusters)? });
                }
                leaves.extend((0..clusters).filter(|_| is_stripped));
                for cluster in leaves.len()..clusters {
                    let expected = "a cluster's count of the level's leaves; the file may belong to another build";
                    let size = words.below(expected, world_leaves - leaves.len() + 1)?;
                    leaves.resize(leaves.len() + size, cluster);
                }
                portals = words.portals(count, clusters)?;
            }
        }
        if leaves.len() < world_leaves || leaves.contains(&usize::MAX) {
            let expected = "a cluster for every leaf; the file may belong to another build";
            return Err(Error { line: words.line, expected });
        }
        match words.rest.next() {
            Some((line, _)) => Err(Error { line, expected: "the end of the file" }),
            None => Ok(Self { clusters, leaves, portals }),
        }
    }

    /// The text of the file. Each cluster's leaves must follow those of the one before.
    pub fn to_text(&self, form: PortalForm) -> String {
        let is_half_life = form == PortalForm::HalfLife;
        let (clusters, leaves, count) = (self.clusters, self.leaves.len(), self.portals.len());
        let mut sizes = vec![0; clusters];
        self.leaves.iter().for_each(|&cluster| sizes[cluster] += 1);
        let is_plain = form == PortalForm::Prt1 || sizes.iter().all(|&size| size == 1);
        let mut text = if is_half_life {
            [clusters, count].iter().chain(&sizes).map(|number| format!("{number}\n")).collect()
        } else if is_plain {
            format!("PRT1\n{clusters}\n{count}\n")
        } else {
            format!("PRT2\n{leaves}\n{clusters}\n{count}\n")
        };
        for Portal { corners, clusters: [front, back] } in &self.portals {
            _ = write!(text, "{} {front} {back}", corners.len());
            corners.iter().rev().for_each(|DVec3 { x, y, z }| _ = write!(text, " ({x} {y} {z})"));
            text.push('\n');
        }
        let mut next = 0..leaves;
        for size in sizes.into_iter().filter(|_| !is_half_life && !is_plain) {
            next.by_ref().take(size).for_each(|leaf| _ = write!(text, "{leaf} "));
            text += "-1\n";
        }
        text
    }
}
