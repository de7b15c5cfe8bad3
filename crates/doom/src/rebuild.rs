//! A whole WAD: its maps are compiled while everything else is copied.

use std::io::{Read, Seek, Write};

use drova_formats::doom::nodes::NodeFormat;
use drova_formats::doom::{Level, MAP_LUMPS, MapFormat, MapLayout, gl_marker};
use drova_formats::wad::{Lump, MAX_BYTES, Name, Writer};
use drova_report::{Diagnostic, Progress};
use rayon::prelude::*;

use crate::compile::{Compiled, Tables, compile};
use crate::{Error, MapFault, Options, Reject, Wad};

/// What [`Wad::build`] did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The maps that it compiled.
    pub maps: Vec<BuiltMap>,
    /// What it has to say about them.
    pub warnings: Vec<Diagnostic>,
}

/// The size of one compiled map.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BuiltMap {
    /// The map's name.
    pub name: String,
    /// Its place among the WAD's maps.
    pub index: usize,
    /// The format of its normal nodes and then of its GL nodes, of those that it has.
    pub formats: Vec<NodeFormat>,
    /// Its linedefs.
    pub linedefs: usize,
    /// The segs of the first of those.
    pub segs: usize,
    /// Its subsectors.
    pub subsectors: usize,
}

/// Where the data of one lump of the output comes from.
#[derive(Clone, Copy)]
enum Source {
    Copy(Lump),
    Zeros(Name, usize),
    /// From the compiled map at this place among those chosen, or else empty.
    Built(&'static str, usize),
    /// Any lumps of GL nodes from that map, after their marker.
    Gl(usize),
}

/// The lumps of a binary map that a build makes, but for REJECT.
const BUILT_LUMPS: [&str; 5] = ["VERTEXES", "SEGS", "SSECTORS", "NODES", "BLOCKMAP"];

struct Output {
    summary: BuiltMap,
    marker: Name,
    lumps: Vec<(&'static str, Vec<u8>)>,
    warnings: Vec<Diagnostic>,
}

impl<R: Read + Seek + Send> Wad<R> {
    /// Writes this WAD to `out`, which is empty, with new nodes and tables for each map.
    ///
    /// Nothing is renumbered. Old GL nodes are dropped, and every other lump is copied. After a
    /// failure, `out` holds nothing of use.
    pub fn build(
        &self,
        out: impl Write + Seek + Send,
        options: &Options,
        progress: Progress<'_>,
    ) -> Result<Report, Error> {
        let mut report = Report::default();
        let chosen = match &options.only_map {
            Some(name) => std::slice::from_ref(&self.maps[self.find(name)?]),
            None => &self.maps,
        };
        let sources = self.plan_lumps(chosen, options.reject, &mut report.warnings)?;
        let mut writer = Writer::new(out, self.reader.kind()).map_err(Error::Write)?;
        let (copied, outputs) = rayon::join(
            || self.write_known_lumps(&sources, &mut writer),
            || self.compile_all(chosen, options, progress),
        );
        let outputs = outputs?;
        write_built_lumps(&sources, copied?, &outputs, writer).map_err(Error::Write)?;
        for output in outputs {
            let name = &output.summary.name;
            report
                .warnings
                .extend(output.warnings.into_iter().map(|warning| in_map(name, warning)));
            report.maps.push(output.summary);
        }
        Ok(report)
    }

    /// The directory of the output.
    fn plan_lumps(
        &self,
        chosen: &[MapLayout],
        reject: Reject,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<Source>, Error> {
        let mut kept: Vec<_> = self.reader.lumps().iter().copied().map(Some).collect();
        for map in chosen {
            map.entries
                .clone()
                .chain(map.gl_entries.iter().copied())
                .for_each(|at| kept[at] = None);
        }
        let mut maps = chosen.iter().enumerate().peekable();
        let mut sources = Vec::with_capacity(kept.len());
        for (at, lump) in kept.into_iter().enumerate() {
            sources.extend(lump.map(Source::Copy));
            if let Some((place, map)) = maps.next_if(|(_, map)| map.entries.start == at + 1) {
                if map.format() == MapFormat::Udmf {
                    plan_text_map(
                        &self.reader.lumps()[map.entries.clone()],
                        place,
                        reject,
                        &mut sources,
                    );
                } else {
                    warnings.extend(misfit_reject(map).filter(|_| reject == Reject::Keep));
                    plan_binary_map(map, place, reject, &mut sources);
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

    fn write_known_lumps(
        &self,
        sources: &[Source],
        writer: &mut Writer<impl Write + Seek>,
    ) -> Result<Vec<Lump>, Error> {
        let mut lumps = Vec::with_capacity(sources.len());
        for source in sources {
            let written = match *source {
                Source::Copy(lump) => writer.put(lump.name, &self.reader.read(lump)?),
                Source::Zeros(name, size) => writer.put_zeros(name, size),
                Source::Built(..) | Source::Gl(_) => continue,
            };
            lumps.push(written.map_err(Error::Write)?);
        }
        Ok(lumps)
    }

    fn compile_all(
        &self,
        maps: &[MapLayout],
        options: &Options,
        progress: Progress<'_>,
    ) -> Result<Vec<Output>, Error> {
        let size = |map: &MapLayout| {
            map.lump("LINEDEFS").or(map.lump("TEXTMAP")).map_or(0, |lump| lump.size())
        };
        let total = maps.iter().map(size).sum();
        let outputs = maps.par_iter().with_max_len(1).map(|map| {
            let output = self.compile_one(map, options, progress.part(size(map), total));
            output.map_err(|fault| fault.in_map(map.name))
        });
        // In two steps, so that it is always the first bad map that is reported.
        outputs.collect::<Vec<_>>().into_iter().collect()
    }

    fn compile_one(
        &self,
        map: &MapLayout,
        options: &Options,
        progress: Progress<'_>,
    ) -> Result<Output, MapFault> {
        let mut level = Level::read(&self.reader, map)?;
        let tables = Tables {
            blockmap: level.format != MapFormat::Udmf || map.lump("BLOCKMAP").is_some(),
            reject: builds_reject(map, options.reject),
        };
        let Compiled { trees, blockmap, reject, warnings } =
            compile(&mut level, tables, options, progress)?;
        let mut lumps: Vec<_> =
            trees.iter().flat_map(|nodes| nodes.to_lumps(level.format)).collect();
        lumps.push(("BLOCKMAP", blockmap.into_iter().flat_map(u16::to_le_bytes).collect()));
        lumps.push(("REJECT", reject));
        if level.format != MapFormat::Udmf {
            lumps.push(("VERTEXES", trees[0].vertex_lump()));
        }
        if level.format == MapFormat::Doom {
            lumps.push(("LINEDEFS", level.linedef_lump()));
        }
        let summary = BuiltMap {
            name: map.name.to_string(),
            index: self.maps.partition_point(|other| other.entries.start < map.entries.start),
            formats: trees.iter().map(|nodes| nodes.format).collect(),
            linedefs: level.linedefs.len(),
            segs: trees[0].segs.len(),
            subsectors: trees[0].subsectors.len(),
        };
        Ok(Output { summary, marker: map.name, lumps, warnings })
    }
}

fn builds_reject(map: &MapLayout, reject: Reject) -> bool {
    let lacks_one = map
        .reject_size()
        .is_some_and(|size| map.lump("REJECT").is_none_or(|old| old.size() != size));
    reject == Reject::Build || reject == Reject::Keep && lacks_one
}

fn misfit_reject(map: &MapLayout) -> Option<Diagnostic> {
    let (old, size) = (map.lump("REJECT")?.size(), map.reject_size()?);
    let message =
        format!("REJECT has {old} bytes where its sectors need {size}, so it is built anew");
    (old > 0 && old != size).then(|| in_map(map.name, Diagnostic::warning("reject-size", message)))
}

/// Engines find these lumps by their places.
fn plan_binary_map(map: &MapLayout, place: usize, reject: Reject, sources: &mut Vec<Source>) {
    sources.extend(MAP_LUMPS.into_iter().filter_map(|name| match name {
        "REJECT" if reject == Reject::Zero => {
            Some(Source::Zeros(Name::new(name), map.reject_size()?))
        }
        "REJECT" if builds_reject(map, reject) => Some(Source::Built(name, place)),
        // A trick may add lines.
        "LINEDEFS" if map.format() == MapFormat::Doom => Some(Source::Built(name, place)),
        _ if BUILT_LUMPS.contains(&name) => Some(Source::Built(name, place)),
        _ => map.lump(name).map(Source::Copy),
    }));
    sources.push(Source::Gl(place));
}

/// Each lump keeps its place, and new ones follow TEXTMAP. Engines make their own tables unless
/// the map has them, so those that it has must be kept true.
fn plan_text_map(lumps: &[Lump], place: usize, reject: Reject, sources: &mut Vec<Source>) {
    let built =
        [Some("ZNODES"), (reject == Reject::Build).then_some("REJECT")].into_iter().flatten();
    for (at, &lump) in lumps.iter().enumerate() {
        sources.push(match built.clone().chain(["BLOCKMAP"]).find(|name| lump.name.is(name)) {
            Some(name) => Source::Built(name, place),
            None if lump.name.is("REJECT") && reject == Reject::Zero => {
                Source::Zeros(lump.name, lump.size())
            }
            None => Source::Copy(lump),
        });
        let new =
            built.clone().filter(|name| at == 0 && !lumps.iter().any(|old| old.name.is(name)));
        sources.extend(new.map(|name| Source::Built(name, place)));
    }
}

fn write_built_lumps(
    sources: &[Source],
    known: Vec<Lump>,
    outputs: &[Output],
    mut writer: Writer<impl Write + Seek>,
) -> std::io::Result<()> {
    let (mut known, mut directory) = (known.into_iter(), Vec::with_capacity(sources.len()));
    for source in sources {
        match *source {
            Source::Copy(_) | Source::Zeros(..) => directory.extend(known.next()),
            Source::Built(name, place) => {
                let lump = outputs[place].lumps.iter().find(|lump| lump.0 == name);
                directory.push(writer.put(Name::new(name), lump.map_or(&[], |lump| &lump.1))?);
            }
            Source::Gl(place) => {
                let Output { marker, lumps, .. } = &outputs[place];
                for (at, (name, data)) in
                    lumps.iter().filter(|lump| lump.0.starts_with("GL_")).enumerate()
                {
                    if at == 0 {
                        let (name, text) = gl_marker(marker);
                        directory.push(writer.put(name, &text)?);
                    }
                    directory.push(writer.put(Name::new(name), data)?);
                }
            }
        }
    }
    writer.finish(&directory)
}

fn in_map(name: impl std::fmt::Display, mut warning: Diagnostic) -> Diagnostic {
    warning.message = format!("{name}: {}", warning.message);
    warning
}
