//! The commands. Doc comments on them and on their arguments are the `--help` text.

mod compiling;
mod showing;
mod values;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, value_parser};

pub use self::compiling::{Build, Check, Hints, Light, Vis};
#[cfg(feature = "window")]
pub use self::showing::View;
pub use self::showing::{Camera, Explain, Export, Info, Loading, Render};
pub use self::values::Target;

/// Compiles a level into a BSP tree, and draws it from any viewpoint.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// How many threads to use; the output is the same [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    #[arg(help_heading = "Every command")]
    pub threads: Option<u16>,
    /// Print nothing but warnings and failures
    #[arg(long, short, global = true, help_heading = "Every command")]
    pub quiet: bool,
    /// Print the results and diagnostics as one JSON object
    #[arg(long, global = true, help_heading = "Every command")]
    pub json: bool,
    /// Fail on any warning, or on those with these codes, and keep the old output
    #[arg(long, global = true, value_name = "CODE,...", help_heading = "Every command")]
    #[arg(num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    #[arg(value_parser = values::code(), hide_possible_values = true)]
    pub deny_warnings: Option<Vec<String>>,
}

const AFTER_HELP: &str = "\
Examples:
  drova demo
  drova build mymap.wad -o mymap.wad
  drova render mymap.wad --map MAP01 -o view.png
  drova build model.obj --optimize size,depth
  drova render model.drova -o model.svg --look 45,-30

Exit status: 0 done; 1 the level has a fault; 2 bad usage or unreadable input.";

#[derive(Subcommand)]
pub enum Command {
    /// Write the two built-in levels, compile them and draw them
    Demo(Demo),
    /// Compile a level: the nodes and tables of a WAD, a .map file to a .bsp, or a mesh to a .drova
    Build(Build),
    /// Work out the PVS of any compiler's .bsp, from its .prt file or else from its tree
    Vis(Vis),
    /// Light any compiler's .bsp. Colour goes to a .lit file where the format has none
    Light(Light),
    /// Draw a level by walking its tree
    Render(Render),
    /// Walk through a level in a window
    #[cfg(feature = "window")]
    View(View),
    /// Measure a map's hints and name the brushes that could be detail, or search for new hints
    Hints(Hints),
    /// Write a page that shows how a level's tree works, or a still figure of it
    Explain(Explain),
    /// Write a level as glTF, for game engines and modelling programs
    Export(Export),
    /// Look for faults in any compiler's level, and against its source if that is given
    Check(Check),
    /// Show what a level holds, the figures of its tree, and how much of each limit it uses
    Info(Info),
    /// Take another compiler's arguments, as a copy or link of drova with its name does
    As(As),
    /// Print the script that completes drova's arguments in a shell
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print a manual page, for man
    Manual {
        /// The command to describe [default: drova itself]
        command: Option<String>,
    },
}

#[derive(Args)]
pub struct Demo {
    /// The folder to create and write into
    #[arg(default_value = "drova-demo")]
    pub dir: PathBuf,
}

#[derive(Args)]
pub struct As {
    /// zdbsp, zennode, zokumbsp, ajbsp, elfbsp, qbsp, vis, light, hlcsg, hlbsp, hlvis or hlrad, and then its arguments.
    /// With --help, it lists its flags
    #[arg(required = true, trailing_var_arg = true, value_name = "TOOL [ARGS]")]
    pub words: Vec<OsString>,
}
