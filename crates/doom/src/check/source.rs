//! A built map against the one that it was built from. Builders may renumber and prune.

use std::io::{Read, Seek};

use drova_formats::doom::{self, Digest, Level, Linedef};
use drova_geom::DVec2;
use drova_report::{Code, Diagnostic};

use super::line_map::fault;
use crate::map_tree::position;
use crate::{Error, MapFault, Wad};

/// A map of the source.
pub(super) struct SourceMap {
    level: Level,
    digest: Digest,
    pub reject: Vec<u8>,
}

impl<R: Read + Seek + Send> Wad<R> {
    /// The map that became the one at `index` in `built`. Names may repeat, and are then taken in order.
    pub(super) fn original_of(&self, built: &Self, index: usize) -> Result<SourceMap, Error> {
        let name = built.maps[index].name.to_string();
        let earlier = built.map_names().take(index).filter(|own| *own == name).count();
        let mut namesakes = self.maps.iter().filter(|map| map.name.to_string() == name);
        let map =
            namesakes.nth(earlier).map_or_else(|| self.find(&name).map(|at| &self.maps[at]), Ok)?;
        let read = || -> Result<_, doom::Error> {
            Ok(SourceMap {
                level: Level::read(&self.reader, map)?,
                digest: Digest::read(&self.reader, map)?,
                reject: map.bytes(&self.reader, "REJECT")?,
            })
        };
        read().map_err(|cause| MapFault::Unreadable(cause).in_map(map.name))
    }
}

impl SourceMap {
    pub fn changes(&self, level: &Level, digest: &Digest) -> Vec<Diagnostic> {
        let (old, new) = (lines(&self.level, &self.digest), lines(level, digest));
        let [old_things, new_things] =
            [&self.digest, digest].map(|own| Vec::from_iter(own.things.iter().map(Some)));
        let thing = |level: &Level, number: usize, how: &str| {
            fault(
                Code::Changed,
                position(&level.things[number]),
                format_args!("thing {number} {how}"),
            )
        };
        let linedef = |level: &Level, number: usize, how: &str| {
            let [from, to] = level.points_of(&level.linedefs[number]).map(DVec2::from);
            fault(Code::Changed, from.midpoint(to), format_args!("linedef {number} {how}"))
        };
        let (lost, added) = ("of the source is missing or has changed", "is not in the source");
        let mut found: Vec<_> = surplus(&old_things, &new_things)
            .map(|number| thing(&self.level, number, lost))
            .chain(surplus(&old, &new).map(|number| linedef(&self.level, number, lost)))
            .collect();
        // What has changed would be named twice.
        if found.is_empty() {
            found.extend(surplus(&new_things, &old_things).map(|at| thing(level, at, added)));
            found.extend(surplus(&new, &old).map(|at| linedef(level, at, added)));
        }
        found
    }
}

/// All that each linedef holds, with its sides and their sectors. One with no length does not count.
fn lines(level: &Level, digest: &Digest) -> Vec<Option<impl Ord + Copy + use<>>> {
    let fields = |(linedef, &own): (&Linedef, &u64)| {
        let (ends, sectors) = (level.ends_of(linedef), level.sectors_of(linedef));
        let sides = linedef.sidedefs.map(|sidedef| digest.sidedefs.get(sidedef as usize).copied());
        let sectors = sectors.map(|sector| Some(digest.sectors[sector? as usize]));
        (ends[0] != ends[1]).then_some((ends, own, sides, sectors))
    };
    level.linedefs.iter().zip(&digest.linedefs).map(fields).collect()
}

/// The places of those of `ours` that are left when each of `theirs` has taken one that equals it.
fn surplus<T: Ord + Copy>(ours: &[Option<T>], theirs: &[Option<T>]) -> impl Iterator<Item = usize> {
    let mut counts = std::collections::BTreeMap::new();
    theirs.iter().flatten().for_each(|&own| *counts.entry(own).or_insert(0) += 1);
    (0..ours.len()).filter(move |&at| {
        ours[at].is_some_and(|own| {
            let count = counts.entry(own).or_insert(0);
            *count -= 1;
            *count < 0
        })
    })
}
