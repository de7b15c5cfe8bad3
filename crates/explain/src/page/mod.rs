//! The page: fixed markup, style and script around one level's data.
//!
//! The data is gzipped JSON in base64, so no text from a level is ever part of the markup.

mod data;
mod light;
mod paths;
mod pieces;
mod rays;
mod segs;
mod sets;

use std::io::BufWriter;

use base64::prelude::{BASE64_STANDARD, Engine};
use drova_report::Limit;
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::{Error, Explanation};

/// With more pieces, the JSON could outgrow the longest string that a browser holds.
const MAX_PIECES: usize = 500_000;

macro_rules! modules {
    ($($name:literal)*) => { [$(include_str!(concat!("../../page/src/", $name, ".js"))),*] };
}

/// Each comes after those that it imports.
const MODULES: &[&str] = &modules! {
    "geometry" "tree" "level" "cells" "cuts" "choice" "sets" "eye" "walk" "layout"
    "dom" "words" "copy" "palette" "decal" "pen" "slice" "steering" "plan" "diagram" "marks" "card" "desk"
    "preview" "player" "gauges" "passage" "lightmaps" "heat" "places"
    "modes/tree" "modes/build" "modes/view" "modes/vis" "modes/light" "modes/limits"
    "modes/diagnostics" "main"
};

pub(crate) fn write(explanation: &Explanation<'_>) -> Result<String, Error> {
    let pieces = Limit::new("pieces", explanation.scene.tree.pieces().len(), MAX_PIECES);
    if pieces.is_broken() {
        return Err(Error::TooLarge(pieces));
    }
    let mut packed = Vec::new();
    let packer = BufWriter::new(GzEncoder::new(&mut packed, Compression::default()));
    serde_json::to_writer(packer, &data::PageData::of(explanation))
        .expect("memory takes any bytes");
    let style = concat!("<style>\n", include_str!("../../page/style.css"), "</style>");
    Ok(include_str!("../../page/index.html")
        .replace("<!-- style -->", style)
        .replace("<!-- script -->", &format!("<script type=\"module\">\n{}</script>", script()))
        .replace("<!-- level -->", &BASE64_STANDARD.encode(packed)))
}

/// The modules as one, each without its imports, for an inline module cannot import another.
fn script() -> String {
    let body =
        |module: &&'static str| module.rsplit_once(".js\";").map_or(*module, |(_, rest)| rest);
    MODULES.iter().map(body).collect()
}
