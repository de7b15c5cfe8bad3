//! A whole WAD: its maps are compiled while everything else is copied.

use std::io::{Read, Seek, Write};

use drova_formats::doom::nodes::{NodeFormat, NodeLumps};
use drova_formats::doom::{Level, MAP_LUMPS, MapFormat, MapLayout, Sector};
use drova_formats::wad::{Lump, MAX_BYTES, Name, Writer};
use drova_report::{Diagnostic, Progress};
use rayon::prelude::*;

use crate::compile::{Compiled, compile};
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
    /// The format that its nodes were written in.
    pub format: NodeFormat,
    /// Its linedefs.
    pub linedefs: usize,
    /// Its segs.
    pub segs: usize,
    /// Its subsectors.
    pub subsectors: usize,
}

/// Where the data of one lump of the output comes from.
#[derive(Clone, Copy)]
enum Source {
    Copy(Lump),
    Zeros(Name, usize),
    /// From the compiled map at this place among those chosen.
    Built(Name, usize, fn(&Output) -> &[u8]),
}

struct Output {
    summary: BuiltMap,
    lumps: NodeLumps,
    blockmap: Vec<u8>,
    warnings: Vec<Diagnostic>,
}

impl<R: Read + Seek + Send> Wad<R> {
    /// Writes this WAD to `out`, which is empty, with new nodes and a new BLOCKMAP for each map.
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
        let chosen = self.choose_maps(options, &mut report.warnings)?;
        let sources = self.plan_lumps(&chosen, options.reject, &mut report.warnings)?;
        let mut writer = Writer::new(out, self.reader.kind()).map_err(Error::Write)?;
        let (copied, outputs) = rayon::join(
            || self.write_known_lumps(&sources, &mut writer),
            || self.compile_all(&chosen, options, progress),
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

    fn choose_maps(
        &self,
        options: &Options,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<&MapLayout>, Error> {
        let asked = match &options.only_map {
            Some(name) => std::slice::from_ref(&self.maps[self.find(name)?]),
            None => &self.maps,
        };
        let (text, binary): (Vec<_>, _) =
            asked.iter().partition(|map| map.format() == MapFormat::Udmf);
        for map in text {
            let warning = Diagnostic::warning(
                "udmf",
                "it is a UDMF map, so it is copied and gets no new nodes",
            );
            warnings.push(in_map(map.name, warning));
        }
        Ok(binary)
    }

    /// The directory of the output.
    fn plan_lumps(
        &self,
        chosen: &[&MapLayout],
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
                sources.extend(MAP_LUMPS.into_iter().filter_map(|name| {
                    let built = |data| Some(Source::Built(Name::new(name), place, data));
                    match name {
                        "VERTEXES" => built(|output| &output.lumps.vertices),
                        "SEGS" => built(|output| &output.lumps.segs),
                        "SSECTORS" => built(|output| &output.lumps.subsectors),
                        "NODES" => built(|output| &output.lumps.nodes),
                        "BLOCKMAP" => built(|output| &output.blockmap),
                        "REJECT" => Some(plan_reject(map, reject, warnings)),
                        _ => map.lump(name).map(Source::Copy),
                    }
                }));
            }
        }
        // Lumps may share their data, so a small file can ask for a vast one.
        let size = sources.iter().map(|source| match *source {
            Source::Copy(lump) => lump.size() as u64,
            Source::Zeros(_, size) => size as u64,
            Source::Built(..) => 0,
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
                Source::Built(..) => continue,
            };
            lumps.push(written.map_err(Error::Write)?);
        }
        Ok(lumps)
    }

    fn compile_all(
        &self,
        maps: &[&MapLayout],
        options: &Options,
        progress: Progress<'_>,
    ) -> Result<Vec<Output>, Error> {
        let size = |map: &MapLayout| map.lump("LINEDEFS").map_or(0, |lump| lump.size());
        let total = maps.iter().map(|map| size(map)).sum();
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
        let level = Level::read(&self.reader, map)?;
        let Compiled { nodes, blockmap, warnings } = compile(&level, options, progress)?;
        Ok(Output {
            summary: BuiltMap {
                name: map.name.to_string(),
                index: self.maps.partition_point(|other| other.entries.start < map.entries.start),
                format: nodes.format,
                linedefs: level.linedefs.len(),
                segs: nodes.segs.len(),
                subsectors: nodes.subsectors.len(),
            },
            lumps: if nodes.format == NodeFormat::Vanilla {
                nodes.to_vanilla()
            } else {
                nodes.to_xnod()
            },
            blockmap: blockmap.into_iter().flat_map(u16::to_le_bytes).collect(),
            warnings,
        })
    }
}

fn plan_reject(map: &MapLayout, reject: Reject, warnings: &mut Vec<Diagnostic>) -> Source {
    let sectors = map.lump("SECTORS").map_or(0, |lump| lump.size() / size_of::<Sector>());
    let size = sectors.saturating_mul(sectors).div_ceil(8);
    match map.lump("REJECT").filter(|_| reject == Reject::Keep) {
        Some(old) if old.size() == size => return Source::Copy(old),
        Some(old) if old.size() > 0 => {
            let message = format!(
                "REJECT has {} bytes where {sectors} sectors need {size}, so it becomes zeros",
                old.size()
            );
            warnings.push(in_map(map.name, Diagnostic::warning("reject-size", message)));
        }
        _ => {}
    }
    Source::Zeros(Name::new("REJECT"), size)
}

fn write_built_lumps(
    sources: &[Source],
    known: Vec<Lump>,
    outputs: &[Output],
    mut writer: Writer<impl Write + Seek>,
) -> std::io::Result<()> {
    let mut known = known.into_iter();
    let directory = sources.iter().filter_map(|source| match *source {
        Source::Built(name, place, data) => Some(writer.put(name, data(&outputs[place]))),
        Source::Copy(_) | Source::Zeros(..) => known.next().map(Ok),
    });
    let directory = directory.collect::<Result<Vec<_>, _>>()?;
    writer.finish(&directory)
}

fn in_map(name: impl std::fmt::Display, mut warning: Diagnostic) -> Diagnostic {
    warning.message = format!("{name}: {}", warning.message);
    warning
}
