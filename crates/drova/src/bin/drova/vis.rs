//! `drova vis`.

use std::io::{ErrorKind, Write};
use std::path::Path;

use drova::quake::{self, Survey, UpdatedVis, VisOptions};
use drova::vis::Quality;
use serde_json::json;

use crate::console::Console;
use crate::failure::Failure;
use crate::files::Output;
use crate::{args, level};

pub fn run(args: &args::Vis, console: &mut Console) -> Result<(), Failure> {
    let mut options = VisOptions::default();
    options.quality = if args.fast { Quality::Fast } else { Quality::Full };
    options.liquids = args.liquids;
    update(&args.level, options, console)
}

/// Replaces the visible sets of a level, with the help of the files beside it.
pub fn update(path: &Path, options: VisOptions<'_>, console: &mut Console) -> Result<(), Failure> {
    let beside = |extension| {
        let path = path.with_extension(extension);
        match std::fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(|cause| Failure::unreadable(&path, &cause)),
        }
    };
    let (old, portals, texinfo) = (level::read(path)?, beside("prt")?, beside("texinfo.json")?);
    let mut options: VisOptions<'_> = options;
    options.portal_file = portals.as_deref().filter(|_| options.liquids.is_none());
    options.texinfo_file = texinfo.as_deref();

    let failed = |error| match error {
        quake::Error::PortalFile(_) | quake::Error::StalePortals(_) => {
            Failure::quake(&path.with_extension("prt"), &error)
        }
        _ => Failure::quake(path, &error),
    };
    let UpdatedVis { bytes, survey, warnings, .. } = console
        .with_progress(|progress| quake::update_vis(&old, &options, progress))
        .map_err(failed)?;
    console.warn(path, warnings);
    let mut output = Output::begin(path)?;
    output.file.write_all(&bytes).map_err(|cause| Failure::cannot_write(path, &cause))?;
    output.commit(Some(path))?;
    console.say(format_args!("Wrote the visible sets of {}", path.display()));
    report(survey, console);
    Ok(())
}

pub fn report(survey: Option<Survey>, console: &mut Console) {
    let Some(Survey { mean_faces, most_faces, worst_place, .. }) = survey else { return };
    let [x, y, z] = worst_place.into();
    console.say(format_args!(
        "Faces in view: {mean_faces:.0} on average, and {most_faces} at worst, near ({x} {y} {z})"
    ));
    console.set(
        "faces_in_view",
        json!({ "mean": mean_faces, "worst": most_faces, "position": [x, y, z] }),
    );
}
