//! Checks any builder's work. The truth comes from the linedefs, and no tree is built.

mod blockmap;
mod lumps;
mod nodes;
mod plan;
mod sectors;
mod segs;
mod sight;
mod source;

use std::io::{Read, Seek};

use drova_formats::doom::nodes::Nodes;
use drova_formats::doom::{self, Level, MapFormat, MapLayout};
use drova_geom::DVec2;
use drova_report::Diagnostic;
use rayon::prelude::*;

use self::nodes::Built;
use self::plan::Plan;
use crate::{Error, Target, Wad, linedefs};

/// How far a builder may misplace a seg, in map units. Rounding a cut costs up to 0.71, and some
/// builders cut the rounded seg again.
const SLACK: f64 = 4.0;

/// What [`Wad::check`] holds a WAD to.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// The engines that must load it. With none, any port that reads its nodes will do.
    pub target: Option<Target>,
    /// Check only the map of this name.
    pub only_map: Option<String>,
    /// Excuse what ordinary tags ask of a builder, as [`Options::tricks`](crate::Options::tricks) obeys them.
    pub tricks: bool,
}

impl<R: Read + Seek + Send> Wad<R> {
    /// The faults of each map, as errors, and its blemishes, as warnings. With the `source` that
    /// this was built from, any change to the author's work is a fault too.
    ///
    /// It fails only if the map asked for is not there, or the source cannot be read.
    pub fn check(
        &self,
        source: Option<&Self>,
        options: &CheckOptions,
    ) -> Result<Vec<Diagnostic>, Error> {
        let chosen = match &options.only_map {
            Some(name) => self.find(name).map(|index| index..index + 1)?,
            None => 0..self.maps.len(),
        };
        let reports = chosen.into_par_iter().with_max_len(1).map(|index| {
            let original = source.map(|source| source.original_of(self, index)).transpose()?;
            let map = &self.maps[index];
            let mut found = lumps::order(self.reader.lumps(), map).into_iter().collect();
            if let Err(cause) = self.check_map(map, original.as_ref(), options, &mut found) {
                found.push(Diagnostic::error("structure", cause));
            }
            found.iter_mut().for_each(|own| own.message.insert_str(0, &format!("{}: ", map.name)));
            Ok(found)
        });
        // In two steps, so that it is always the first bad map that is reported.
        let reports: Result<Vec<_>, Error> = reports.collect::<Vec<_>>().into_iter().collect();
        let mut found = reports?.concat();
        if let Some(source) = source {
            found.extend(lumps::lost(self, source, options.only_map.as_deref())?);
        }
        Ok(found)
    }

    fn check_map(
        &self,
        map: &MapLayout,
        original: Option<&source::Authored>,
        options: &CheckOptions,
        found: &mut Vec<Diagnostic>,
    ) -> Result<(), doom::Error> {
        let (level, mut target) = (Level::read(&self.reader, map)?, options.target);
        if level.format == MapFormat::Udmf && target == Some(Target::Vanilla) {
            let message = "it is a UDMF map, which the original engine cannot read";
            found.push(Diagnostic::error("limit", message));
            // No mending of its tables would help.
            target = None;
        }
        let (plan, reject) = (Plan::new(&level, options.tricks), self.bytes_of(map, "REJECT")?);
        let blockmap = self.bytes_of(map, "BLOCKMAP")?;
        if let Some(original) = original {
            found.extend(original.changes(&level, &doom::Digest::read(&self.reader, map)?));
        }
        // With no target named, a line must at least have its front.
        let is_fault =
            |own: &Diagnostic| own.is_fault() && (target.is_some() || own.code == "missing-side");
        found.extend(linedefs::faults(&level, target.or(Some(Target::Vanilla))).filter(is_fault));
        found.extend(blockmap::check(&plan, &blockmap, target));
        // A table that was kept is the author's, who may want its effects.
        let is_kept = original.is_some_and(|original| original.reject == reject);
        let hidden = sight::check(&plan, &reject, target).into_iter();
        found.extend(hidden.map(|fault| if is_kept { sight::as_kept(fault) } else { fault }));

        let trees = Nodes::read_all(&self.reader, map, &level)?;
        found.extend(lumps::limits(&plan, trees.first(), target));
        for nodes in &trees {
            let mut own = match Built::new(&plan, nodes) {
                Ok(built) => {
                    let (segs, sectors) = rayon::join(
                        || [segs::check(&built), built.check_partitions()].concat(),
                        || sectors::check(&built),
                    );
                    [segs, sectors].concat()
                }
                Err(fault) => vec![*fault],
            };
            for fault in own.iter_mut().filter(|_| trees.len() > 1) {
                fault.message.insert_str(0, &format!("in the {} nodes, ", nodes.format));
            }
            found.append(&mut own);
        }
        Ok(())
    }

    /// Nothing, if the map lacks that lump.
    fn bytes_of(&self, map: &MapLayout, name: &str) -> Result<Vec<u8>, doom::Error> {
        Ok(map.lump(name).map_or(Ok(Vec::new()), |lump| self.reader.read(lump))?)
    }
}

fn fault(code: &'static str, place: DVec2, message: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(code, message).near(place.extend(0.0))
}
