//! A whole WAD: its maps are compiled while everything else is copied.

use std::io::{Read, Seek, Write};

use drova_formats::doom::nodes::{NodeFormat, Nodes};
use drova_formats::doom::{Level, MapFormat, gl_marker};
use drova_formats::wad::{Lump, Name, Writer};
use drova_report::{Code, Diagnostic, Progress};
use rayon::prelude::*;

use crate::compile::{Compiled, compile};
use crate::directory::{self, Job, LumpSource};
use crate::error::in_map;
use crate::tricks::Tricks;
use crate::{Blockmap, Error, LumpError, MapFault, Options, Wad, blockmap, old_reject};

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
    /// The format of its normal nodes and then of its GL nodes, of those that were built.
    pub formats: Vec<NodeFormat>,
    /// Its linedefs.
    pub linedefs: usize,
    /// The segs of the first of those.
    pub segs: usize,
    /// Its subsectors.
    pub subsectors: usize,
}

struct Output {
    summary: BuiltMap,
    marker: Name,
    lumps: Vec<(&'static str, Vec<u8>)>,
    warnings: Vec<Diagnostic>,
}

impl<R: Read + Seek + Send> Wad<R> {
    /// Writes this WAD or PK3 to `out`, which is empty, with new nodes and tables for each map.
    ///
    /// Nothing is renumbered. Old GL nodes are dropped with the old nodes, and every other lump is copied. After a
    /// failure, `out` holds nothing of use.
    pub fn build(
        &self,
        out: impl Write + Seek + Send,
        options: &Options,
        progress: Progress<'_>,
    ) -> Result<Report, Error> {
        let (chosen, has_demos) = (self.select(&options.only_maps)?, self.has_demos());
        let mut report = match &self.package {
            None => self.build_maps(out, &chosen, has_demos, options, progress)?,
            Some(package) => package.build(out, &chosen, has_demos, options, progress)?,
        };
        report.warnings.extend(demo_warning(has_demos, options));
        Ok(report)
    }

    /// Builds the maps at these places among the maps.
    pub(crate) fn build_maps(
        &self,
        out: impl Write + Seek + Send,
        chosen: &[usize],
        has_demos: bool,
        options: &Options,
        progress: Progress<'_>,
    ) -> Result<Report, Error> {
        let job = |&at: &usize| Job::new(&self.reader, (at, &self.maps[at]), options, has_demos);
        let jobs = chosen.iter().map(job).collect::<Result<Vec<_>, _>>()?;
        let sources = directory::lump_sources(self.reader.lumps(), &jobs)?;
        let mut writer = Writer::new(out, self.reader.magic()).map_err(Error::Write)?;
        let copy = || self.write_known_lumps(&sources, &mut writer, progress);
        let (outputs, copied) = self.compile_while(copy, &jobs, options, progress)?;
        write_built_lumps(&sources, copied, &outputs, writer).map_err(Error::Write)?;
        Ok(report(&jobs, outputs))
    }

    fn write_known_lumps(
        &self,
        sources: &[LumpSource],
        writer: &mut Writer<impl Write + Seek>,
        progress: Progress<'_>,
    ) -> Result<Vec<Lump>, Error> {
        let (mut lumps, mut buffer) = (Vec::with_capacity(sources.len()), Vec::new());
        for source in sources {
            progress.check().or(Err(Error::Cancelled))?;
            let written = match *source {
                LumpSource::Copy(lump) => {
                    writer.put(lump.name, self.reader.read_into(lump, &mut buffer)?)
                }
                LumpSource::Zeros(name, size) => writer.put_zeros(name, size),
                LumpSource::Built(..) | LumpSource::Gl(_) => continue,
            };
            lumps.push(written.map_err(Error::Write)?);
        }
        Ok(lumps)
    }

    /// Compiles every map, while `copy` writes the other lumps.
    fn compile_while(
        &self,
        copy: impl FnOnce() -> Result<Vec<Lump>, Error> + Send,
        jobs: &[Job<'_>],
        options: &Options,
        progress: Progress<'_>,
    ) -> Result<(Vec<Output>, Vec<Lump>), Error> {
        let size = |Job { map, .. }: &Job<'_>| {
            map.lump("LINEDEFS").or(map.lump("TEXTMAP")).map_or(0, |lump| lump.size())
        };
        let total = jobs.iter().map(size).sum();
        let outputs = jobs.par_iter().with_max_len(1).map(|job| {
            let output = self.compile_one(job, options, progress.part(size(job), total));
            output.map_err(|fault| fault.in_map(job.map.name))
        });
        let (copied, outputs) = rayon::join(copy, || outputs.collect::<Vec<_>>());
        // Only now, so that it is always the first bad map that is reported.
        Ok((outputs.into_iter().collect::<Result<_, _>>()?, copied?))
    }

    fn compile_one(
        &self,
        job @ Job { map, .. }: &Job<'_>,
        options: &Options,
        progress: Progress<'_>,
    ) -> Result<Output, MapFault> {
        let mut level = Level::read(&self.reader, map)?;
        let (mut request, mut warnings) = (job.request(options), Vec::new());
        let old = job.reject_to_review().map(|lump| self.reader.read::<u8>(lump));
        let old = old.transpose().map_err(LumpError::from)?;
        let old_nodes = old.as_ref().and_then(|_| Nodes::read_all(&self.reader, map, &level).ok());
        let old_nodes = old_nodes.and_then(|all| all.into_iter().next());
        let fitting_nodes = old_nodes.filter(|nodes| old_reject::is_unchanged(&level, nodes));
        let is_doubtful =
            |old: &&Vec<u8>| fitting_nodes.is_none() || old_reject::parts_neighbours(old, &level);
        if let Some(old) = old.as_ref().filter(is_doubtful) {
            request.reject = !old_reject::has_effects(old, level.sectors.len());
            warnings.extend((!request.reject).then(old_reject::kept_for_effects));
        }
        let old_blockmap = job.blockmap_to_review().map(|lump| self.reader.read::<u8>(lump));
        let old_blockmap = old_blockmap.transpose().map_err(LumpError::from)?.filter(|old| {
            blockmap::stored::fits(&level, &Tricks::of(&level, options), old, options.target)
        });
        request.blockmap &= old_blockmap.is_none();
        let Compiled { trees, blockmap, mut reject } =
            compile(&mut level, request, &mut warnings, progress)?;
        if let Some(old) = old {
            match old_reject::staleness(&old, &reject, level.sectors.len()) {
                // Other builders put new nodes beside a stale table. Beside ours, it was edited.
                Some(_)
                    if fitting_nodes
                        .zip(trees.first())
                        .is_some_and(|(old, new)| old_reject::is_same_tree(&old, new)) =>
                {
                    warnings.push(old_reject::kept_for_effects());
                    reject = old;
                }
                Some(warning) => warnings.push(warning),
                None => reject = old,
            }
        }
        let mut lumps: Vec<_> =
            trees.iter().flat_map(|nodes| nodes.to_lumps(level.format)).collect();
        let new_blockmap = || blockmap.into_iter().flat_map(u16::to_le_bytes).collect();
        lumps.push(("BLOCKMAP", old_blockmap.unwrap_or_else(new_blockmap)));
        lumps.push(("REJECT", reject));
        if let Some(nodes) = trees.first().filter(|_| level.format != MapFormat::Udmf) {
            lumps.push(("VERTEXES", nodes.vertex_lump()));
        }
        if level.format == MapFormat::Doom {
            lumps.push(("LINEDEFS", level.linedef_lump()));
        }
        let summary = BuiltMap {
            name: map.name.to_string(),
            index: job.index,
            formats: trees.iter().map(|nodes| nodes.format).collect(),
            linedefs: level.linedefs.len(),
            segs: trees.first().map_or(0, |nodes| nodes.segs.len()),
            subsectors: trees.first().map_or(0, |nodes| nodes.subsectors.len()),
        };
        Ok(Output { summary, marker: self.marker_of(map), lumps, warnings })
    }
}

fn demo_warning(has_demos: bool, options: &Options) -> Option<Diagnostic> {
    let message = if options.blockmap == Blockmap::Auto {
        "it holds demos, so each BLOCKMAP that fits its map is kept; \
        new nodes may still put them out of sync, so play them"
    } else {
        "it holds demos, and new nodes may put them out of sync, so play them"
    };
    (has_demos && !options.keep_nodes).then(|| Diagnostic::warning(Code::Demos, message))
}

fn write_built_lumps(
    sources: &[LumpSource],
    known: Vec<Lump>,
    outputs: &[Output],
    mut writer: Writer<impl Write + Seek>,
) -> std::io::Result<()> {
    let (mut known, mut directory) = (known.into_iter(), Vec::with_capacity(sources.len()));
    for source in sources {
        match *source {
            LumpSource::Copy(_) | LumpSource::Zeros(..) => directory.extend(known.next()),
            LumpSource::Built(name, place) => {
                let lump = outputs[place].lumps.iter().find(|lump| lump.0 == name);
                directory.push(writer.put(Name::new(name), lump.map_or(&[], |lump| &lump.1))?);
            }
            LumpSource::Gl(place) => {
                let Output { marker, lumps, .. } = &outputs[place];
                let mut own = lumps.iter().filter(|lump| lump.0.starts_with("GL_")).peekable();
                if own.peek().is_some() {
                    let (name, text) = gl_marker(marker);
                    directory.push(writer.put(name, &text)?);
                }
                for (name, data) in own {
                    directory.push(writer.put(Name::new(name), data)?);
                }
            }
        }
    }
    writer.finish(&directory)
}

fn report(jobs: &[Job<'_>], outputs: Vec<Output>) -> Report {
    let noted = jobs.iter().filter_map(|job| Some(in_map(job.map.name, job.warning.clone()?)));
    let mut report = Report { maps: Vec::new(), warnings: noted.collect() };
    for (job, Output { summary, warnings, .. }) in jobs.iter().zip(outputs) {
        report.warnings.extend(warnings.into_iter().map(|warning| in_map(job.map.name, warning)));
        report.maps.push(summary);
    }
    report
}
