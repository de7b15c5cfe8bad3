//! The directory: the order of a map's lumps, their sizes, and the lumps that no builder should touch.

use std::hash::BuildHasher;
use std::io::{Read, Seek};

use drova_formats::doom::nodes::{NodeFormat, Nodes};
use drova_formats::doom::{MAP_LUMPS, MapFormat, MapLayout};
use drova_formats::wad::{Lump, MAX_BYTES};
use drova_report::{Code, Diagnostic, Limit};
use rustc_hash::FxBuildHasher;

use super::line_map::LineMap;
use crate::{Error, Target, Wad};

/// How many of [`MAP_LUMPS`] every binary map has. A builder may write any of them anew.
const DOOM_LUMPS: usize = 10;

/// Engines find the lumps of a binary map by their places.
pub(super) fn order(directory: &[Lump], map: &MapLayout) -> Option<Diagnostic> {
    let count = match map.format() {
        MapFormat::Doom => DOOM_LUMPS,
        MapFormat::Hexen => DOOM_LUMPS + 1,
        MapFormat::Udmf => 0,
    };
    let mut lumps = directory[map.entries.clone()].iter();
    let mut names = (1..).zip(&MAP_LUMPS[..count]);
    let (place, name) =
        names.find(|(_, name)| lumps.next().is_none_or(|own| !own.name.is(name)))?;
    let message = format!("{name} is not lump {place} after the marker, where engines look for it");
    Some(Diagnostic::error(Code::Structure, message))
}

/// What keeps the target's engines from loading a map with these nodes.
pub(super) fn limits(
    drawn: &LineMap<'_>,
    nodes: Option<&Nodes>,
    target: Option<Target>,
) -> Vec<Diagnostic> {
    let is_udmf = drawn.level.format == MapFormat::Udmf;
    let Some(nodes) = nodes else {
        let fault = Diagnostic::error(Code::NoNodes, "it has no nodes; build it");
        // The engines that read UDMF have a builder of their own.
        let is_playable = is_udmf || target == Some(Target::Zdoom);
        let has_walls = drawn.lines.iter().any(|line| line.is_drawn != [false; 2]);
        return vec![if has_walls && !is_playable { fault } else { fault.into_warning() }];
    };
    if is_udmf && !nodes.format.is_gl() {
        let message =
            format!("ports ignore its {} nodes, which are no GL nodes; build it", nodes.format);
        return vec![Diagnostic::warning(Code::NoNodes, message)];
    }
    let reader = target.unwrap_or(Target::Boom);
    if reader == Target::Vanilla && nodes.format != NodeFormat::Vanilla {
        let message =
            format!("it has {} nodes, which the original engine cannot read", nodes.format);
        return vec![Diagnostic::error(Code::Limit, message)];
    }
    let broken = reader.format_limits(nodes.format, drawn.level, nodes).into_iter();
    let describe = |limit| Diagnostic::error(Code::Limit, format!("it has {limit}"));
    broken.filter(Limit::is_broken).map(describe).collect()
}

/// The lumps of the source that the built WAD lacks, or has with other bytes.
pub(super) fn lost<R: Read + Seek>(
    built: &Wad<R>,
    source: &Wad<R>,
    only_maps: Option<&[String]>,
) -> Result<Vec<Diagnostic>, Error> {
    let mut kept = built.authored_lumps(only_maps)?;
    kept.sort_unstable();
    let lost = source.authored_lumps(only_maps)?.into_iter();
    let describe = |(name, _)| {
        Diagnostic::error(
            Code::Changed,
            format!("the source's lump {name} is missing or has changed"),
        )
    };
    Ok(lost.filter(|lump| kept.binary_search(lump).is_err()).map(describe).collect())
}

impl<R: Read + Seek> Wad<R> {
    /// The name, and a hash of the bytes, of each lump that a builder only copies.
    fn authored_lumps(&self, only_maps: Option<&[String]>) -> Result<Vec<(String, u64)>, Error> {
        let lumps = self.reader.lumps();
        let name = |lump: &Lump| only_maps.is_none().then(|| lump.name.to_string());
        let mut names: Vec<_> = lumps.iter().map(name).collect();
        for map in &self.maps {
            map.gl_entries.iter().for_each(|&at| names[at] = None);
            for at in map.own_entries() {
                let mut rebuilt = MAP_LUMPS[..DOOM_LUMPS].iter().chain(&["TEXTMAP", "ZNODES"]);
                let is_wanted = only_maps.is_none_or(|names| names.contains(&map.name.to_string()))
                    && !rebuilt.any(|name| lumps[at].name.is(name));
                names[at] = is_wanted.then(|| format!("{} of {}", lumps[at].name, map.name));
            }
        }
        // Lumps may share their data, so a small file can stand for a vast one.
        let size = lumps.iter().map(|lump| lump.size() as u64).sum();
        if size > MAX_BYTES {
            return Err(Error::TooLarge(size));
        }
        let hash = |lump| self.reader.read::<u8>(lump).map(|bytes| FxBuildHasher.hash_one(bytes));
        let named = names.into_iter().zip(lumps).filter_map(|(name, &lump)| Some((name?, lump)));
        named.map(|(name, lump)| Ok((name, hash(lump)?))).collect()
    }
}
