//! ZDBSP.

use std::ffi::OsString;
use std::path::PathBuf;

use drova::doom::NodeFormat::{
    GlV2, GlV5, Vanilla, Xgl2, Xgl3, Xgln, Xnod, Zgl2, Zgl3, Zgln, Znod,
};
use drova::doom::{Blockmap, Options, Reject, Target};
use drova_report::Code;

use super::Tool;
use super::flags::Effect::{Ignored, IgnoredValue, Set, Text};
use super::flags::{Syntax, Table, only_file};
use crate::{Result, Run, build, files};

pub const ZDBSP: Tool =
    Tool { name: "zdbsp", usage: "[FLAGS] IN.wad", flags: || FLAGS.help(), run, status: |_| 20 };

#[derive(Default)]
struct Settings {
    options: Options,
    input: Option<PathBuf>,
    output: Option<PathBuf>,
    packing: Packing,
    gl: bool,
    gl_only: bool,
    gl_v5: bool,
}

/// Which nodes are in ZDoom's formats. Of several flags, the last decides.
#[derive(Clone, Copy, Default, PartialEq)]
enum Packing {
    #[default]
    Plain,
    Extended,
    Compressed,
    NormalCompressed,
}

const FLAGS: Table<Settings> = Table {
    syntax: Syntax::Getopt,
    shared: &[],
    rows: &[
        ("-o --output --output-file", Text(|cli, name| cli.output = Some(name.into()))),
        ("-f --file", Text(|cli, name| cli.input = Some(name.into()))),
        ("-m --map", Text(|cli, name| cli.options.only_maps = vec![name.to_string_lossy().into()])),
        ("-N --no-nodes", Set(|cli| cli.options.keep_nodes = true)),
        ("-g --gl -G --gl-matching", Set(|cli| cli.gl = true)),
        ("-x --gl-only", Set(|cli| (cli.gl, cli.gl_only) = (true, true))),
        ("-5 --gl-v5", Set(|cli| cli.gl_v5 = true)),
        ("-X --extended", Set(|cli| cli.packing = Packing::Extended)),
        ("-z --compress", Set(|cli| cli.packing = Packing::Compressed)),
        ("-Z --compress-normal", Set(|cli| cli.packing = Packing::NormalCompressed)),
        ("-b --empty-blockmap", Set(|cli| cli.options.blockmap = Blockmap::Empty)),
        ("-r --empty-reject", Set(|cli| cli.options.reject = Reject::Empty)),
        ("-R --zero-reject", Set(|cli| cli.options.reject = Reject::Zero)),
        ("-E --no-reject", Set(|cli| cli.options.reject = Reject::KeepOrEmpty)),
        ("-e --full-reject", Set(|cli| cli.options.reject = Reject::Build)),
        ("-P --no-polyobjs", Set(|cli| cli.options.no_polyobjects = true)),
        ("-p --partition -s --split-cost -d --diagonal-cost", IgnoredValue),
        ("-q --no-prune -c --comments -w --warn -t --no-timing --no-sse --no-sse2", Ignored),
    ],
};

fn run(words: &[OsString], run: &mut Run) -> Result {
    let mut cli = Settings::default();
    cli.options.blockmap = Blockmap::Build;
    (cli.options.target, cli.options.no_tricks) = (Some(Target::Boom), true);
    (cli.options.reject, cli.options.udmf_reject) = (Reject::KeepOrEmpty, Some(Reject::Empty));
    let mut files = FLAGS.read(words, &mut cli)?;
    files.extend(cli.input.take());
    cli.choose_formats();
    let (input, output) = (only_file(files)?, cli.output.unwrap_or("tmp.wad".into()));
    match build::build_wad(&input, &output, &cli.options, run) {
        // Scripts pass it every WAD of a project, with maps or without.
        Err(failure) if failure.diagnostic.is(Code::NoMap) => {
            run.console.warn(&input, [failure.diagnostic.into_warning()]);
            files::check_name(&output, "wad")?;
            run.files.update(&output, run.files.read(&input)?)
        }
        result => result,
    }
}

impl Settings {
    fn choose_formats(&mut self) {
        let (normal, closed) = match self.packing {
            Packing::Plain => (vec![Vanilla, Xnod], vec![Xgln, Xgl2, Xgl3]),
            Packing::Extended => (vec![Xnod], vec![Xgln, Xgl2, Xgl3]),
            Packing::Compressed | Packing::NormalCompressed => (vec![Znod], vec![Zgln, Zgl2, Zgl3]),
        };
        let gl = match self.packing {
            Packing::Extended | Packing::Compressed => closed.clone(),
            _ if self.gl_v5 => vec![GlV5],
            _ => vec![GlV2, GlV5],
        };
        let sets = [(!self.gl_only).then_some(normal), self.gl.then_some(gl)];
        self.options.binary_formats = sets.into_iter().flatten().collect();
        self.options.udmf_formats = closed;
    }
}
