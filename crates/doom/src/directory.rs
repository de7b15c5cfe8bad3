//! The directory of a built WAD: which lumps it has, and where the data of each comes from.

use std::io::{Read, Seek};

use drova_formats::doom::nodes::{NodeFormat, Nodes};
use drova_formats::doom::{Level, MAP_LUMPS, MapFormat, MapLayout, reject_size};
use drova_formats::wad::{Lump, MAX_BYTES, Name, Reader};
use drova_report::{Code, Diagnostic};

use crate::compile::Request;
use crate::{Blockmap, Error, MapFault, Options, Reject, Target, old_reject};

/// Where the data of one lump of the output comes from.
#[derive(Clone, Copy)]
pub(crate) enum LumpSource {
    Copy(Lump),
    Zeros(Name, usize),
    /// From the compiled map at this place among the jobs, or else empty.
    Built(&'static str, usize),
    /// Any lumps of GL nodes from that map, after their marker.
    Gl(usize),
}

/// What becomes of one of a map's lumps.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LumpAction {
    Keep,
    Zeros(usize),
    Build,
    /// Kept if it proves to fit the map, and else built.
    Review,
}

const EMPTY: LumpAction = LumpAction::Zeros(0);

/// A map to build.
pub(crate) struct Job<'a> {
    pub map: &'a MapLayout,
    /// Its place among the WAD's maps.
    pub index: usize,
    /// Why its REJECT is not to be what was asked for.
    pub warning: Option<Diagnostic>,
    kept_formats: Vec<NodeFormat>,
    nodes: LumpAction,
    reject: LumpAction,
    blockmap: LumpAction,
}

impl<'a> Job<'a> {
    pub fn new(
        wad: &Reader<impl Read + Seek>,
        (index, map): (usize, &'a MapLayout),
        options: &Options,
        has_demos: bool,
    ) -> Result<Self, Error> {
        // An empty one tells ports to make their own, which the original engine cannot.
        let is_usable = |old: Lump| old.size() > 0 || options.target != Some(Target::Vanilla);
        let blockmap = match options.blockmap {
            Blockmap::Keep if map.lump("BLOCKMAP").is_some_and(is_usable) => LumpAction::Keep,
            Blockmap::Empty => EMPTY,
            // Engines make their own tables unless the map has them, so only those must be kept true.
            _ if map.format() == MapFormat::Udmf && map.lump("BLOCKMAP").is_none() => EMPTY,
            Blockmap::Auto if has_demos => LumpAction::Review,
            Blockmap::Auto
            | Blockmap::Keep
            | Blockmap::Build
            | Blockmap::Small
            | Blockmap::Unshared => LumpAction::Build,
        };
        let mut kept_formats = Nodes::wide_formats(wad, map)
            .map_err(|cause| MapFault::Unreadable(cause).in_map(map.name))?;
        let stays_wide = match options.nodes {
            Some(format) => format.is_extended() || format == NodeFormat::Deep,
            None => matches!(options.target, None | Some(Target::Zdoom)),
        };
        let (reject, warning) =
            reject_action(wad, map, stays_wide && !kept_formats.is_empty(), options)?;
        kept_formats.retain(|_| options.nodes.is_none() && options.target.is_none());
        let nodes = if options.keep_nodes { LumpAction::Keep } else { LumpAction::Build };
        Ok(Self { map, index, warning, kept_formats, nodes, reject, blockmap })
    }

    /// Its REJECT, if that is to be kept only if it fits.
    pub fn reject_to_review(&self) -> Option<Lump> {
        self.map.lump("REJECT").filter(|_| self.reject == LumpAction::Review)
    }

    /// Likewise its BLOCKMAP.
    pub fn blockmap_to_review(&self) -> Option<Lump> {
        self.map.lump("BLOCKMAP").filter(|_| self.blockmap == LumpAction::Review)
    }

    pub fn request(&'a self, options: &'a Options) -> Request<'a> {
        let blockmap = matches!(self.blockmap, LumpAction::Build | LumpAction::Review);
        let reject = self.reject == LumpAction::Build;
        Request { options, kept_formats: &self.kept_formats, blockmap, reject }
    }

    /// Engines find these lumps by their places, so none that a build makes may be missing.
    fn list_binary(&self, place: usize, sources: &mut Vec<LumpSource>) {
        sources.extend(MAP_LUMPS.into_iter().filter_map(|name| {
            let old = self.map.lump(name);
            let action = match name {
                "VERTEXES" | "SEGS" | "SSECTORS" | "NODES" => self.nodes,
                "REJECT" => self.reject,
                "BLOCKMAP" => self.blockmap,
                // A trick may add lines.
                "LINEDEFS" if self.map.format() == MapFormat::Doom => LumpAction::Build,
                _ => return old.map(LumpSource::Copy),
            };
            Some(action.source(name, old, place))
        }));
        sources.push(LumpSource::Gl(place));
    }

    /// Each lump keeps its place, and new ones follow TEXTMAP.
    fn list_udmf(&self, lumps: &[Lump], place: usize, sources: &mut Vec<LumpSource>) {
        let actions =
            [("ZNODES", self.nodes), ("REJECT", self.reject), ("BLOCKMAP", self.blockmap)];
        for (at, &lump) in lumps.iter().enumerate() {
            let own = actions.into_iter().find(|(name, _)| lump.name.is(name));
            let source = own.map(|(name, action)| action.source(name, Some(lump), place));
            sources.push(source.unwrap_or(LumpSource::Copy(lump)));
            for (name, action) in actions.into_iter().filter(|_| at == 0) {
                let is_new = action == LumpAction::Build && self.map.lump(name).is_none();
                sources.extend(is_new.then_some(LumpSource::Built(name, place)));
            }
        }
    }
}

impl LumpAction {
    fn source(self, name: &'static str, old: Option<Lump>, place: usize) -> LumpSource {
        match self {
            Self::Keep => old.map_or(LumpSource::Zeros(Name::new(name), 0), LumpSource::Copy),
            Self::Zeros(size) => LumpSource::Zeros(Name::new(name), size),
            Self::Build | Self::Review => LumpSource::Built(name, place),
        }
    }
}

/// `is_for_ports` if its nodes were and will be such as only ports read.
fn reject_action(
    wad: &Reader<impl Read + Seek>,
    map: &MapLayout,
    is_for_ports: bool,
    options: &Options,
) -> Result<(LumpAction, Option<Diagnostic>), Error> {
    let old = map.lump("REJECT");
    let old_size = old.map_or(0, |old| old.size());
    // Only a binary map's directory says how many sectors there are.
    let read_count = || Some(Level::read(wad, map).ok()?.sectors.len());
    let needed = map.sectors().or_else(|| (old_size > 0).then(read_count)?).map(reject_size);
    let (size, fits) =
        (needed.unwrap_or(0), needed.is_none_or(|size| old.is_some() && old_size == size));
    let hides_any =
        || old.map_or(Ok(false), |old| wad.read(old).map(|own| old_reject::hides_any(&own)));
    let asked = options.udmf_reject.filter(|_| map.format() == MapFormat::Udmf);
    let action = match asked.unwrap_or(options.reject) {
        Reject::Auto | Reject::Keep if is_for_ports && old_size == 0 => EMPTY,
        Reject::Auto | Reject::Keep if !fits => {
            return Ok((LumpAction::Build, wrong_size(old_size, size, "built anew")));
        }
        Reject::KeepOrEmpty if !fits => {
            return Ok((EMPTY, wrong_size(old_size, size, "left empty")));
        }
        Reject::Auto if needed.is_some() && hides_any()? => return Ok((LumpAction::Review, None)),
        Reject::Auto | Reject::Keep | Reject::KeepOrEmpty => return Ok((LumpAction::Keep, None)),
        Reject::Zero => LumpAction::Zeros(size),
        Reject::Empty => EMPTY,
        Reject::Build => LumpAction::Build,
    };
    if let Some((old, sectors)) = old.zip(map.sectors())
        && options.keep_reject_effects
        && fits
        && old_reject::has_effects(&wad.read(old)?, sectors)
    {
        return Ok((LumpAction::Keep, Some(old_reject::kept_for_effects())));
    }
    Ok((action, None))
}

fn wrong_size(old: usize, size: usize, outcome: &str) -> Option<Diagnostic> {
    let message =
        format!("REJECT has {old} bytes where its sectors need {size}, so it is {outcome}");
    (old > 0).then(|| Diagnostic::warning(Code::RejectSize, message))
}

pub(crate) fn lump_sources(lumps: &[Lump], jobs: &[Job<'_>]) -> Result<Vec<LumpSource>, Error> {
    let mut kept: Vec<_> = lumps.iter().copied().map(Some).collect();
    for Job { map, nodes, .. } in jobs {
        let stale = map.gl_entries.iter().copied().filter(|_| *nodes == LumpAction::Build);
        map.own_entries().chain(stale).for_each(|at| kept[at] = None);
    }
    let mut jobs = jobs.iter().enumerate().peekable();
    let mut sources = Vec::with_capacity(kept.len());
    for (at, lump) in kept.into_iter().enumerate() {
        sources.extend(lump.map(LumpSource::Copy));
        if let Some((place, job)) = jobs.next_if(|(_, job)| job.map.entries.start == at + 1) {
            if job.map.format() == MapFormat::Udmf {
                job.list_udmf(&lumps[job.map.entries.clone()], place, &mut sources);
            } else {
                job.list_binary(place, &mut sources);
            }
        }
    }
    // Lumps may share their data, so a small file can ask for a vast one.
    let size = sources.iter().map(|source| match *source {
        LumpSource::Copy(lump) => lump.size() as u64,
        LumpSource::Zeros(_, size) => size as u64,
        LumpSource::Built(..) | LumpSource::Gl(_) => 0,
    });
    match size.sum() {
        size if size > MAX_BYTES => Err(Error::TooLarge(size)),
        _ => Ok(sources),
    }
}
