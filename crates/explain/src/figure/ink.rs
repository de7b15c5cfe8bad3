//! The colours and marks of a figure. Points are in pixels.

use std::fmt::Write;

use drova_geom::DVec2;
use svg::node::element::{Circle, Group, Path, Text};

pub const PAPER: &str = "#faf7f0";
pub const INK: &str = "#2b2a28";
pub const MUTED: &str = "#77726a";
pub const FAINT: &str = "#cfc9bd";
pub const FRONT: &str = "#0f8b8d";
pub const BACK: &str = "#9a5fc0";
pub const PARTITION: &str = "#4a78c2";
pub const DRAWN: &str = "#d9730d";
pub const DRAWN_FLOOR: &str = "#fbd9a0";
pub const CUT: &str = "#d62f4b";

pub const BADGE_WIDTH: f64 = 19.0;

/// To a tenth of a pixel.
fn rounded(at: DVec2) -> DVec2 {
    // Adding zero takes the sign off a zero.
    (at * 10.0).round() / 10.0 + 0.0
}

/// The data of a path through some points.
pub fn through(points: impl IntoIterator<Item = DVec2>) -> String {
    let mut points: Vec<_> = points.into_iter().map(rounded).collect();
    points.dedup();
    points.iter().fold("M".to_owned(), |mut data, DVec2 { x, y }| {
        _ = write!(data, "{x} {y} ");
        data
    })
}

/// The same, back to where it began.
pub fn around(points: impl IntoIterator<Item = DVec2>) -> String {
    through(points) + "Z"
}

pub fn stroke(data: String, colour: &str, width: f64) -> Path {
    Path::new().set("d", data).set("fill", "none").set("stroke", colour).set("stroke-width", width)
}

pub fn fill(data: String, colour: &str) -> Path {
    Path::new().set("d", data).set("fill", colour)
}

pub fn disc(at: DVec2, radius: f64, colour: &str) -> Circle {
    let DVec2 { x, y } = rounded(at);
    Circle::new().set("cx", x).set("cy", y).set("r", radius).set("fill", colour)
}

/// One line, with its middle at a point.
pub fn text(at: DVec2, text: impl ToString) -> Text {
    let DVec2 { x, y } = rounded(at + DVec2::Y * 4.2);
    Text::new(text.to_string()).set("x", x).set("y", y).set("fill", INK)
}

/// A letter or a number on a disc.
pub fn badge(at: DVec2, label: impl ToString, colour: &str) -> Group {
    let label = text(at, label).set("fill", "#fff").set("font-weight", 600);
    Group::new().add(disc(at, BADGE_WIDTH / 2.0, colour)).add(label)
}
