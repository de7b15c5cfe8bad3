//! The light pass of a compile, whose findings name the lines of the map.

use drova_report::{Diagnostic, Progress};

use super::{Build, MapSource};
use crate::{Assets, Error, LightOptions, Lighting, Resolver};

/// Lights a build if its options ask for that. The warnings join the build's own.
pub(super) fn light(
    build: &mut Build,
    source: &MapSource,
    resolver: Resolver<'_>,
    progress: Progress<'_>,
) -> Result<Lighting, Error> {
    let Some(options) = &source.options.light else { return Ok(Lighting::default()) };
    let options = &LightOptions { cache: source.options.cache.clone(), ..options.clone() };
    let line = |entity: usize| source.lines.get(entity).copied();
    let in_map = |diagnostic: &mut Diagnostic| {
        diagnostic.line = diagnostic.entity.take().and_then(line).or(diagnostic.line)
    };
    let assets = Assets {
        resolver,
        #[cfg(feature = "loose-images")]
        loose_images: source.options.loose_images,
        ..Assets::default()
    };
    let lit = build.level.light(&assets, options, progress);
    let mut lighting = lit.map_err(|mut error| {
        if let Error::Source(fault) = &mut error {
            in_map(fault);
        }
        error
    })?;
    lighting.warnings.iter_mut().for_each(in_map);
    lighting.costliest.iter_mut().for_each(|cost| cost.line = line(cost.entity));
    build.warnings.append(&mut lighting.warnings);
    Ok(lighting)
}
