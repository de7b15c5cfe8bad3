//! Checks any builder's work. The truth comes from the linedefs, and no tree is built.

mod line_map;
mod lumps;
mod nodes;
mod reject;
mod sectors;
mod segs;
mod source;

use std::io::{Read, Seek};

use drova_formats::doom::nodes::Nodes;
use drova_formats::doom::{self, Level, MapFormat, MapLayout};
use drova_report::{Code, Diagnostic, Severity};
use rayon::prelude::*;

use self::line_map::LineMap;
use self::nodes::StoredTree;
use crate::error::in_map;
use crate::{Error, Target, Wad, blockmap, linedefs, overflow};

/// What [`Wad::check`] holds a WAD to.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// The engines that must load it. With none, any port that reads its nodes will do.
    pub target: Option<Target>,
    /// Check only these maps: a name, a range such as `MAP04-MAP07`, or several with commas between.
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
        let chosen = self.select(options.only_map.as_slice())?;
        let reports = chosen.par_iter().with_max_len(1).map(|&index| {
            let original = source.map(|source| source.original_of(self, index)).transpose()?;
            let map = &self.maps[index];
            let mut found = Vec::from_iter(lumps::order(self.reader.lumps(), map));
            if let Err(cause) = self.check_map(map, original.as_ref(), options, &mut found) {
                found.push(Diagnostic::error(Code::Structure, cause));
                found.extend(no_views(options.target));
            }
            Ok(Vec::from_iter(found.into_iter().map(|own| in_map(map.name, own))))
        });
        // In two steps, so that it is always the first bad map that is reported.
        let reports: Result<Vec<_>, Error> = reports.collect::<Vec<_>>().into_iter().collect();
        let mut found = reports?.concat();
        if let Some(source) = source {
            let names: Vec<_> = chosen.iter().map(|&at| self.maps[at].name.to_string()).collect();
            found.extend(lumps::lost(self, source, options.only_map.as_ref().map(|_| &names[..]))?);
        }
        Ok(found)
    }

    fn check_map(
        &self,
        map: &MapLayout,
        original: Option<&source::SourceMap>,
        options: &CheckOptions,
        found: &mut Vec<Diagnostic>,
    ) -> Result<(), doom::Error> {
        let (level, mut target) = (Level::read(&self.reader, map)?, options.target);
        if level.format == MapFormat::Udmf && target == Some(Target::Vanilla) {
            let message = "it is a UDMF map, which the original engine cannot read";
            found.push(Diagnostic::error(Code::Limit, message));
            // No change to its tables would help.
            target = None;
        }
        let (drawn, reject) =
            (LineMap::new(&level, options.tricks), map.bytes(&self.reader, "REJECT")?);
        let blockmap = map.bytes(&self.reader, "BLOCKMAP")?;
        if let Some(original) = original {
            found.extend(original.changes(&level, &doom::Digest::read(&self.reader, map)?));
        }
        // With no target named, a line must at least have its front.
        let is_fault =
            |own: &Diagnostic| own.is_fault() && (target.is_some() || own.is(Code::MissingSide));
        found.extend(linedefs::faults(&level, target.or(Some(Target::Vanilla))).filter(is_fault));
        found.extend(blockmap::stored::check(&level, &drawn.tricks, &blockmap, target));
        // A table that was kept is the author's, who may want its effects.
        let is_kept = original.is_some_and(|original| original.reject == reject);
        let hidden = reject::check(&drawn, &reject, target).into_iter();
        found.extend(hidden.map(|fault| if is_kept { reject::as_kept(fault) } else { fault }));

        let trees = Nodes::read_all(&self.reader, map, &level)?;
        found.extend(lumps::limits(&drawn, trees.first(), target));
        let mut usable = None;
        for (at, nodes) in trees.iter().enumerate() {
            let built = StoredTree::new(&drawn, nodes);
            usable = usable.or((at == 0 && built.is_ok()).then_some(nodes));
            let mut own = built.map_or_else(|fault| vec![*fault], |built| check_tree(&built));
            for fault in own.iter_mut().filter(|_| trees.len() > 1) {
                fault.message.insert_str(0, &format!("in the {} nodes, ", nodes.format));
            }
            found.append(&mut own);
        }
        match usable.filter(|_| target == Some(Target::Vanilla)) {
            Some(nodes) => found.extend(overflow::survey(&level, nodes, Severity::Error).warnings),
            None => found.extend(no_views(target)),
        }
        Ok(())
    }
}

/// For a map whose views the target wants counted, but which has no tree to count them with.
fn no_views(target: Option<Target>) -> Option<Diagnostic> {
    let message = "no view is counted, as it has no usable nodes; build it";
    (target == Some(Target::Vanilla)).then(|| Diagnostic::warning(Code::NoViews, message))
}

fn check_tree(built: &StoredTree<'_>) -> Vec<Diagnostic> {
    let walls = || [segs::check(built), built.check_partitions()].concat();
    let (walls, sectors) = rayon::join(walls, || sectors::check(built));
    [walls, sectors].concat()
}
