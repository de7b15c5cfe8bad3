//! `drova build`.

use std::io::{Cursor, Write};
use std::path::Path;

use drova::doom::{self, Report, Wad};

use crate::console::Console;
use crate::failure::Failure;
use crate::files::{self, Output};
use crate::{args, info};

pub fn run(args: &args::Build, console: &mut Console) -> Result<(), Failure> {
    let Some(output) = &args.output else {
        return Err(Failure::usage("say where to write the WAD with -o, which may name the input"));
    };
    let mut options = doom::Options::default();
    options.search.effort = args.effort;
    options.target = args.target;
    options.reject = args.reject;
    options.only_map.clone_from(&args.map);
    build_wad(&args.level, output, &options, console)
}

pub fn build_wad(
    source: &Path,
    path: &Path,
    options: &doom::Options,
    console: &mut Console,
) -> Result<(), Failure> {
    let failed = |error| match error {
        doom::Error::Write(cause) => Failure::cannot_write(path, &cause),
        error => Failure::doom(source, &error),
    };
    let wad = files::open_wad(source)?;
    let mut output = Output::begin(path)?;
    let report = if console.wants_json() {
        // The figures are those of the bytes written, so they are read back.
        let mut bytes = Cursor::new(Vec::new());
        let report = console
            .with_progress(|progress| wad.build(&mut bytes, options, progress))
            .map_err(failed)?;
        output
            .file
            .write_all(bytes.get_ref())
            .map_err(|cause| Failure::cannot_write(path, &cause))?;
        let built = Wad::open(bytes).map_err(failed)?;
        let levels = report.maps.iter().map(|map| Ok(info::map_json(&built.map_at(map.index)?)));
        console.set("levels", levels.collect::<Result<Vec<_>, _>>().map_err(failed)?);
        report
    } else {
        console
            .with_progress(|progress| wad.build(&output.file, options, progress))
            .map_err(failed)?
    };
    // Windows does not replace a file that is open.
    drop(wad);
    output.commit(Some(source))?;
    summarise(&report, console);
    console.say(format_args!("Wrote {}", path.display()));
    console.warn(source, report.warnings);
    Ok(())
}

fn summarise(report: &Report, console: &mut Console) {
    for map in &report.maps {
        console.say(format_args!(
            "{:8} {:6} linedefs {:6} segs {:6} subsectors  {} nodes",
            map.name, map.linedefs, map.segs, map.subsectors, map.format
        ));
    }
}
