//! `drova vis`.

use std::path::Path;

use drova::quake::{self, Level, Survey, VisOptions};
use drova::vis::Quality;
use serde_json::json;

use crate::{Failure, Result, Run, args, level};

pub fn run(args: &args::Vis, run: &mut Run) -> Result {
    let mut options = VisOptions::default();
    options.quality = if args.fast { Quality::Fast } else { Quality::Full };
    options.liquids = args.liquids;
    update(&args.level, options, run)
}

/// Replaces the visible sets of a level, with the help of the files beside it.
pub fn update(path: &Path, options: VisOptions<'_>, run: &mut Run) -> Result {
    let beside = |extension| run.files.read_if_there(&path.with_extension(extension));
    let (mut level, portals, texinfo) =
        (level::read_bsp(path, &run.files.read(path)?)?, beside("prt")?, beside("texinfo.json")?);
    let mut options: VisOptions<'_> = options;
    options.portal_file = portals.as_deref().filter(|_| options.liquids.is_none());
    options.texinfo_file = texinfo.as_deref();

    let failed = |error| match error {
        quake::Error::PortalFile(_) | quake::Error::StalePortals(_) => {
            Failure::quake(&path.with_extension("prt"), &error)
        }
        _ => Failure::quake(path, &error),
    };
    run.console.with_progress(|progress| level.update_vis(&options, progress)).map_err(failed)?;
    run.files.update(path, level.to_bytes())?;
    run.console.say(format!("Wrote the PVS of {}", path.display()));
    report(&level, run);
    Ok(())
}

pub fn report(level: &Level, run: &mut Run) {
    let survey = run.console.wants_results().then(|| level.survey()).flatten();
    let Some(Survey { mean_faces, most_faces, worst_place, .. }) = survey else { return };
    let [x, y, z] = worst_place.into();
    run.console.say(format!(
        "Faces in view: {mean_faces:.0} on average where players stand, and {most_faces} at worst, near ({x} {y} {z})"
    ));
    let figures = json!({ "mean": mean_faces, "worst": most_faces, "position": [x, y, z] });
    run.console.set("faces_in_view", figures);
}
