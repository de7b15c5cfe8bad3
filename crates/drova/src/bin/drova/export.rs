//! `drova export`.

use drova::export::{self, Exported, Options};
use drova::render::Up;

use crate::level::{Kind, Loader};
use crate::{Failure, Result, Run, args, files};

pub fn run(args: &args::Export, run: &mut Run) -> Result {
    if !files::has_extension(&args.output, "glb") {
        return Err(Failure::usage("the file's name must end in .glb"));
    }
    files::check_name(&args.output, "glb")?;
    let mut options = Options::default();
    (options.units_per_metre, options.is_z_up) = (args.scale, args.up.map(|up| up == Up::Z));
    let mut loader = Loader::new(&args.level, &args.loading, run);
    let exported = match Kind::of(&args.level).built() {
        Kind::Bsp => {
            loader.light = args.light.map(|quality| args.look.get(quality));
            loader.light.iter_mut().for_each(|light| light.normals = true);
            let (level, _) = loader.bsp(None, false)?;
            let exported = loader.with_assets(&level, |it| export::level(&level, it, &options))?;
            exported.inspect(|it| {
                loader.warn_of_missing_textures(
                    &it.missing_textures,
                    "try --wad-path or --texture-path",
                )
            })
        }
        Kind::Wad => {
            let map = loader.map_with_valid_nodes()?;
            export::map(&map, &loader.doom_scene(&map)?, &options)
        }
        _ => export::scene(&loader.scene(false)?, &options),
    };
    let failed = |error: export::Error| Failure::about(&args.level, (&error).into(), true);
    let Exported { bytes, .. } = exported.map_err(failed)?;
    run.files.write(&args.output, bytes)?;
    run.console.say(format!("Wrote {}", args.output.display()));
    Ok(())
}
