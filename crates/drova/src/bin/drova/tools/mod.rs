//! `drova as TOOL`: other compilers' command lines, each mapped to our own options by a table.

mod ajbsp;
mod ericw;
mod flags;
mod half_life;
mod light;
mod stages;
mod zdbsp;
mod zennode;

use std::ffi::{OsStr, OsString};
use std::path::Path;

use drova_report::Code;

use crate::{Failure, Result, Run, args};

struct Tool {
    name: &'static str,
    /// What follows its name on a command line.
    usage: &'static str,
    flags: fn() -> String,
    run: fn(&[OsString], &mut Run) -> Result,
    /// The exit status that it has for a failure.
    status: fn(&Failure) -> u8,
}

const TOOLS: [Tool; 12] = [
    zdbsp::ZDBSP,
    zennode::ZENNODE,
    zennode::ZOKUMBSP,
    ajbsp::AJBSP,
    ajbsp::ELFBSP,
    ericw::QBSP,
    ericw::VIS,
    light::LIGHT,
    half_life::HLCSG,
    half_life::HLBSP,
    half_life::HLVIS,
    half_life::HLRAD,
];

/// What Valve called the stages that SDHLT's descend from.
const VALVE_NAMES: [(&str, &str); 3] = [("qcsg", "hlcsg"), ("qbsp2", "hlbsp"), ("qrad", "hlrad")];

impl Tool {
    /// By any name that its program goes by, such as `ZDBSP.EXE` or `sdHLCSG_x64.exe`.
    fn named(program: &OsStr) -> Option<Self> {
        let stem = Path::new(program).file_stem()?.to_str()?.to_ascii_lowercase();
        let name = stem.trim_start_matches("sd").trim_end_matches("_x64");
        let name = VALVE_NAMES.iter().find(|(old, _)| *old == name).map_or(name, |(_, new)| new);
        TOOLS.into_iter().find(|tool| tool.name == name)
    }
}

/// The program's arguments. A copy that has a tool's name is taken for `drova as` that tool.
pub fn arguments() -> Vec<OsString> {
    let mut words: Vec<_> = std::env::args_os().collect();
    if let Some(tool) = words.first().and_then(|program| Tool::named(program)) {
        words.splice(..1, ["drova", "as", tool.name].map(OsString::from));
    }
    words
}

pub fn run(args: &args::As, run: &mut Run) -> Result {
    let known = args.words.split_first().and_then(|(name, rest)| Some((Tool::named(name)?, rest)));
    let Some((tool, words)) = known else {
        let names = TOOLS.map(|tool| tool.name).join(", ");
        return Err(Failure::usage(format!("name one of these tools: {names}")));
    };
    let has = |flags: &[&str]| words.iter().any(|word| flags.iter().any(|flag| word == flag));
    let wants_help = has(&["--help", "-help", "-h", "-?"]);
    if wants_help || has(&["--version", "-V"]) {
        run.console.say(format!("drova {}, as {}", env!("CARGO_PKG_VERSION"), tool.name));
        if wants_help {
            run.console.say(format!("Usage: {} {}\n{}", tool.name, tool.usage, (tool.flags)()));
        }
        return Ok(());
    }
    let result = (tool.run)(words, run);
    let is_misused = result.as_ref().is_err_and(|failure| failure.diagnostic.is(Code::Usage));
    run.console.is_other_tool = !is_misused;
    result.map_err(|failure| Failure { status: (tool.status)(&failure), ..failure })
}
