//! Faces and strokes as SVG text.

use std::fmt::{self, Formatter};

use drova_geom::DVec2;

use super::faces::Face;
use super::paint::Paint;
use super::strokes::Stroke;

const NAMESPACE: &str = "http://www.w3.org/2000/svg";

/// In a larger picture the pen is wider, so that its lines still show when it is scaled to a page.
const SIDE_IN_PENS: f64 = 1920.0;

fn open(f: &mut Formatter<'_>, [width, height]: [u32; 2]) -> fmt::Result {
    write!(f, r#"<svg xmlns="{NAMESPACE}" width="{width}" height="{height}" "#)?;
    writeln!(f, r#"viewBox="0 0 {width} {height}">"#)
}

pub(super) fn shaded(
    f: &mut Formatter<'_>,
    size @ [width, height]: [u32; 2],
    backdrop: &[u32],
    faces: &[Face],
) -> fmt::Result {
    open(f, size)?;
    f.write_str(r#"<linearGradient id="backdrop" gradientUnits="userSpaceOnUse" "#)?;
    writeln!(f, r#"x2="0" y2="{height}">"#)?;
    for (stop, colour) in backdrop.iter().enumerate() {
        let offset = stop as f32 / (backdrop.len() - 1) as f32;
        writeln!(f, r##"<stop offset="{offset}" stop-color="#{colour:06x}"/>"##)?;
    }
    writeln!(f, "</linearGradient>")?;
    writeln!(f, r#"<rect width="{width}" height="{height}" fill="url(#backdrop)"/>"#)?;
    // Smoothed fills would show a seam along every cut.
    writeln!(f, r#"<g shape-rendering="crispEdges" stroke-width="0.6" stroke-linecap="round">"#)?;
    for Face { outline, edges, paint } in faces {
        write!(f, r#"<polygon points="{}" "#, Points(outline))?;
        match *paint {
            Paint::Backdrop => writeln!(f, r#"fill="url(#backdrop)"/>"#),
            Paint::Colour(colour, 1.0) => writeln!(f, r##"fill="#{colour:06x}"/>"##),
            Paint::Colour(colour, opacity) => {
                writeln!(f, r##"fill="#{colour:06x}" fill-opacity="{opacity}"/>"##)
            }
        }?;
        if !edges.is_empty() {
            f.write_str(r#"<path d=""#)?;
            edges.iter().try_for_each(|edge| write!(f, "M{}", Points(edge)))?;
            writeln!(f, r##"" stroke="#222" shape-rendering="auto"/>"##)?;
        }
    }
    writeln!(f, "</g>\n</svg>")
}

/// There is no background, which a plotter would trace.
pub(super) fn lines(f: &mut Formatter<'_>, size: [u32; 2], strokes: &[Stroke]) -> fmt::Result {
    open(f, size)?;
    let width = (f64::from(size[0].max(size[1])) / SIDE_IN_PENS).max(1.0);
    write!(f, r##"<g fill="none" stroke="#000" stroke-width="{width:.1}" "##)?;
    writeln!(f, r#"stroke-linecap="round" stroke-linejoin="round">"#)?;
    for Stroke { points, is_closed } in strokes {
        writeln!(f, r#"<path d="M{}{}"/>"#, Points(points), if *is_closed { "Z" } else { "" })?;
    }
    writeln!(f, "</g>\n</svg>")
}

/// Points of the screen in SVG's coordinates, where a pixel's corner is whole.
struct Points<'a>(&'a [DVec2]);

impl fmt::Display for Points<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, &point) in self.0.iter().enumerate() {
            // Whole numbers print several times as fast as fractions.
            let [x, y] = ((point + 0.5) * 100.0 + 0.5).to_array().map(|own| own as u32);
            let space = if index == 0 { "" } else { " " };
            write!(f, "{space}{}.{:02},{}.{:02}", x / 100, x % 100, y / 100, y % 100)?;
        }
        Ok(())
    }
}
