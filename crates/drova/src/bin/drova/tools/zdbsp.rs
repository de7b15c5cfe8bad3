//! ZDBSP.

use std::ffi::OsString;
use std::path::PathBuf;

use drova::doom::NodeFormat::{
    GlV2, GlV5, Vanilla, Xgl2, Xgl3, Xgln, Xnod, Zgl2, Zgl3, Zgln, Znod,
};
use drova::doom::{Blockmap, Options, Reject, Target};

use super::Tool;
use super::flags::Effect::{Idle, IdleValue, Set, Text};
use super::flags::{Syntax, Table, only_file};
use crate::failure::Failure;
use crate::run::Run;
use crate::{build, files};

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
    rows: &[&[
        ("-o --output --output-file", Text(|own, name| own.output = Some(name.into()))),
        ("-f --file", Text(|own, name| own.input = Some(name.into()))),
        ("-m --map", Text(|own, name| own.options.only_maps = vec![name.to_string_lossy().into()])),
        ("-N --no-nodes", Set(|own| own.options.keep_nodes = true)),
        ("-g --gl -G --gl-matching", Set(|own| own.gl = true)),
        ("-x --gl-only", Set(|own| (own.gl, own.gl_only) = (true, true))),
        ("-5 --gl-v5", Set(|own| own.gl_v5 = true)),
        ("-X --extended", Set(|own| own.packing = Packing::Extended)),
        ("-z --compress", Set(|own| own.packing = Packing::Compressed)),
        ("-Z --compress-normal", Set(|own| own.packing = Packing::NormalCompressed)),
        ("-b --empty-blockmap", Set(|own| own.options.blockmap = Blockmap::Empty)),
        ("-r --empty-reject", Set(|own| own.options.reject = Reject::Empty)),
        ("-R --zero-reject", Set(|own| own.options.reject = Reject::Zero)),
        ("-E --no-reject", Set(|own| own.options.reject = Reject::KeepOrEmpty)),
        ("-e --full-reject", Set(|own| own.options.reject = Reject::Build)),
        ("-P --no-polyobjs", Set(|own| own.options.no_polyobjects = true)),
        ("-p --partition -s --split-cost -d --diagonal-cost", IdleValue),
        ("-q --no-prune -c --comments -w --warn -t --no-timing --no-sse --no-sse2", Idle),
    ]],
};

fn run(words: &[OsString], run: &mut Run) -> Result<(), Failure> {
    let mut own = Settings::default();
    (own.options.target, own.options.no_tricks) = (Some(Target::Boom), true);
    (own.options.reject, own.options.udmf_reject) = (Reject::KeepOrEmpty, Some(Reject::Empty));
    let mut files = FLAGS.read(words, &mut own)?;
    files.extend(own.input.take());
    own.choose_formats();
    let (input, output) = (only_file(files)?, own.output.unwrap_or("tmp.wad".into()));
    match build::build_wad(&input, &output, &own.options, run) {
        // Scripts pass it every WAD of a project, with maps or without.
        Err(failure) if failure.diagnostic.code == "no-map" => {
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
