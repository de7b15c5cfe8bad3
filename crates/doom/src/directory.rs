//! The directory of a built WAD: which lumps it has, and where the data of each comes from.

use std::io::{Read, Seek};

use drova_formats::doom::nodes::{NodeFormat, Nodes};
use drova_formats::doom::{Level, MAP_LUMPS, MapFormat, MapLayout, reject_size};
use drova_formats::wad::{Lump, MAX_BYTES, Name, Reader};
use drova_report::Diagnostic;

use crate::compile::Tables;
use crate::{Blockmap, Error, MapFault, Options, Reject, Target, old_reject};

/// Where the data of one lump of the output comes from.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    Copy(Lump),
    Zeros(Name, usize),
    /// From the compiled map at this place among the jobs, or else empty.
    Built(&'static str, usize),
    /// Any lumps of GL nodes from that map, after their marker.
    Gl(usize),
}

/// What becomes of one of a map's lumps.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Keep,
    Zeros(usize),
    Build,
    /// Kept if it proves to fit the map, and else built.
    Review,
}

const EMPTY: Fate = Fate::Zeros(0);

/// A map to build.
pub(crate) struct Job<'a> {
    pub map: &'a MapLayout,
    /// Why its REJECT is not to be what was asked for.
    pub warning: Option<Diagnostic>,
    /// The formats of its old nodes, if the new ones are to have them too.
    pub kept_formats: Vec<NodeFormat>,
    nodes: Fate,
    reject: Fate,
    blockmap: Fate,
}

impl<'a> Job<'a> {
    pub fn new(
        wad: &Reader<impl Read + Seek>,
        map: &'a MapLayout,
        options: &Options,
    ) -> Result<Self, Error> {
        let blockmap = match options.blockmap {
            Blockmap::Keep => Fate::Keep,
            Blockmap::Empty => EMPTY,
            // Engines make their own tables unless the map has them, so only those must be kept true.
            _ if map.format() == MapFormat::Udmf && map.lump("BLOCKMAP").is_none() => EMPTY,
            Blockmap::Build | Blockmap::Unshared => Fate::Build,
        };
        let mut kept_formats = Nodes::wide_formats(wad, map)
            .map_err(|cause| MapFault::Unreadable(cause).in_map(map.name))?;
        let stays_wide = match options.nodes {
            Some(format) => format.is_extended() || format == NodeFormat::Deep,
            None => matches!(options.target, None | Some(Target::Zdoom)),
        };
        let (reject, warning) =
            fate_of_reject(wad, map, stays_wide && !kept_formats.is_empty(), options)?;
        kept_formats.retain(|_| options.nodes.is_none() && options.target.is_none());
        let nodes = if options.keep_nodes { Fate::Keep } else { Fate::Build };
        Ok(Self { map, warning, kept_formats, nodes, reject, blockmap })
    }

    /// Its REJECT, if that is to be kept only if it fits.
    pub fn reject_to_review(&self) -> Option<Lump> {
        self.map.lump("REJECT").filter(|_| self.reject == Fate::Review)
    }

    pub fn tables(&self) -> Tables {
        Tables { blockmap: self.blockmap == Fate::Build, reject: self.reject == Fate::Build }
    }

    /// Engines find these lumps by their places, so none that a build makes may be missing.
    fn plan_binary(&self, place: usize, sources: &mut Vec<Source>) {
        sources.extend(MAP_LUMPS.into_iter().filter_map(|name| {
            let old = self.map.lump(name);
            let fate = match name {
                "VERTEXES" | "SEGS" | "SSECTORS" | "NODES" => self.nodes,
                "REJECT" => self.reject,
                "BLOCKMAP" => self.blockmap,
                // A trick may add lines.
                "LINEDEFS" if self.map.format() == MapFormat::Doom => Fate::Build,
                _ => return old.map(Source::Copy),
            };
            Some(fate.source(name, old, place))
        }));
        sources.push(Source::Gl(place));
    }

    /// Each lump keeps its place, and new ones follow TEXTMAP.
    fn plan_text(&self, lumps: &[Lump], place: usize, sources: &mut Vec<Source>) {
        let fates = [("ZNODES", self.nodes), ("REJECT", self.reject), ("BLOCKMAP", self.blockmap)];
        for (at, &lump) in lumps.iter().enumerate() {
            let own = fates.into_iter().find(|(name, _)| lump.name.is(name));
            sources.push(
                own.map_or(Source::Copy(lump), |(name, fate)| fate.source(name, Some(lump), place)),
            );
            let new = fates.into_iter().filter(|&(name, fate)| {
                at == 0 && fate == Fate::Build && self.map.lump(name).is_none()
            });
            sources.extend(new.map(|(name, _)| Source::Built(name, place)));
        }
    }
}

impl Fate {
    fn source(self, name: &'static str, old: Option<Lump>, place: usize) -> Source {
        match self {
            Self::Keep => old.map_or(Source::Zeros(Name::new(name), 0), Source::Copy),
            Self::Zeros(size) => Source::Zeros(Name::new(name), size),
            Self::Build | Self::Review => Source::Built(name, place),
        }
    }
}

/// `is_for_ports` if its nodes were and will be such as only ports read.
fn fate_of_reject(
    wad: &Reader<impl Read + Seek>,
    map: &MapLayout,
    is_for_ports: bool,
    options: &Options,
) -> Result<(Fate, Option<Diagnostic>), Error> {
    let old = map.lump("REJECT");
    let old_size = old.map_or(0, |old| old.size());
    // Only a binary map's directory says how many sectors there are.
    let needed = map.reject_size().or_else(|| {
        let level = (old_size > 0).then(|| Level::read(wad, map).ok())??;
        Some(reject_size(level.sectors.len()))
    });
    let (size, fits) =
        (needed.unwrap_or(0), needed.is_none_or(|size| old.is_some() && old_size == size));
    let hides_any =
        || old.map_or(Ok(false), |old| wad.read(old).map(|own| old_reject::hides_any(&own)));
    let asked = options.udmf_reject.filter(|_| map.format() == MapFormat::Udmf);
    let fate = match asked.unwrap_or(options.reject) {
        Reject::Auto | Reject::Keep if is_for_ports && old_size == 0 => EMPTY,
        Reject::Auto | Reject::Keep if !fits => {
            return Ok((Fate::Build, misfit(old_size, size, "built anew")));
        }
        Reject::KeepOrEmpty if !fits => return Ok((EMPTY, misfit(old_size, size, "left empty"))),
        Reject::Auto if needed.is_some() && hides_any()? => return Ok((Fate::Review, None)),
        Reject::Auto | Reject::Keep | Reject::KeepOrEmpty => return Ok((Fate::Keep, None)),
        Reject::Zero => Fate::Zeros(size),
        Reject::Empty => EMPTY,
        Reject::Build => Fate::Build,
    };
    if let Some((old, sectors)) = old.zip(map.sectors())
        && options.keep_reject_effects
        && fits
        && old_reject::has_effects(&wad.read(old)?, sectors)
    {
        return Ok((Fate::Keep, Some(old_reject::kept_for_effects())));
    }
    Ok((fate, None))
}

fn misfit(old: usize, size: usize, outcome: &str) -> Option<Diagnostic> {
    let message =
        format!("REJECT has {old} bytes where its sectors need {size}, so it is {outcome}");
    (old > 0).then(|| Diagnostic::warning("reject-size", message))
}

pub(crate) fn plan(lumps: &[Lump], jobs: &[Job<'_>]) -> Result<Vec<Source>, Error> {
    let mut kept: Vec<_> = lumps.iter().copied().map(Some).collect();
    for Job { map, nodes, .. } in jobs {
        let stale = map.gl_entries.iter().copied().filter(|_| *nodes == Fate::Build);
        map.own_entries().chain(stale).for_each(|at| kept[at] = None);
    }
    let mut jobs = jobs.iter().enumerate().peekable();
    let mut sources = Vec::with_capacity(kept.len());
    for (at, lump) in kept.into_iter().enumerate() {
        sources.extend(lump.map(Source::Copy));
        if let Some((place, job)) = jobs.next_if(|(_, job)| job.map.entries.start == at + 1) {
            if job.map.format() == MapFormat::Udmf {
                job.plan_text(&lumps[job.map.entries.clone()], place, &mut sources);
            } else {
                job.plan_binary(place, &mut sources);
            }
        }
    }
    // Lumps may share their data, so a small file can ask for a vast one.
    let size = sources.iter().map(|source| match *source {
        Source::Copy(lump) => lump.size() as u64,
        Source::Zeros(_, size) => size as u64,
        Source::Built(..) | Source::Gl(_) => 0,
    });
    match size.sum() {
        size if size > MAX_BYTES => Err(Error::TooLarge(size)),
        _ => Ok(sources),
    }
}
