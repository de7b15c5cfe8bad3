//! A vector picture. The tree's order is what makes one possible: it has no depth buffer.

use std::fmt::{self, Write};

use drova_geom::DVec2;
use drova_scene::{Blend, Scene};

use crate::frame::Frame;
use crate::shade::{self, Shading};
use crate::viewport::Viewport;
use crate::{Camera, Error, Options, Picture, Statistics};

const NAMESPACE: &str = "http://www.w3.org/2000/svg";

/// How many colours stand for the backdrop's gradient.
const STOPS: u32 = 16;

/// An SVG picture in painter's order, which strokes only the edges that polygons had before they
/// were cut. A texture is drawn as its mean colour. Its text is the file.
pub struct Drawing {
    size: [u32; 2],
    frame: Frame,
    /// For each polygon, the path of its original edges.
    edges: Vec<String>,
    backdrop: Vec<u32>,
    statistics: Statistics,
}

impl Drawing {
    /// Draws a scene. [`Options::method`] makes no difference.
    pub fn new(
        scene: &Scene,
        camera: &Camera,
        options: &Options,
        size: [u32; 2],
    ) -> Result<Self, Error> {
        Picture::check_size(size)?;
        let (mut viewport, mut frame, mut edges) =
            (Viewport::new(camera, size)?, Frame::default(), Vec::new());
        let statistics = frame.build(scene, &mut viewport, (options, None), |_| true);
        for polygon in &mut frame.polygons {
            let fragment = &scene.tree.pieces()[polygon.piece];
            if let Shading::Textured(own) = polygon.shading {
                let light = shade::light(scene.setting, fragment, &viewport);
                let blend = if own.has_holes { Blend::Translucent(0.5) } else { own.blend };
                polygon.shading = shade::flat(scene.textures[own.texture].colour(), blend, light);
            }
            let (corners, mut path) = (fragment.corners(), String::new());
            for at in (0..corners.len()).filter(|&at| fragment.original_edges()[at]) {
                let mut ends: Vec<_> =
                    viewport.outline(&[corners[at], corners[(at + 1) % corners.len()]]).collect();
                ends.dedup();
                if let [from, to, ..] = ends[..] {
                    _ = write!(path, "M{} {}", Point(from), Point(to));
                }
            }
            edges.push(path);
        }
        let stop =
            |stop| shade::backdrop(scene.setting, &viewport, (stop * size[1] / STOPS) as usize);
        Ok(Self { size, frame, edges, backdrop: (0..=STOPS).map(stop).collect(), statistics })
    }

    /// The work that it took. It writes no pixels.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }
}

impl fmt::Display for Drawing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height] = self.size;
        let size = format!(r#"width="{width}" height="{height}""#);
        writeln!(f, r#"<svg xmlns="{NAMESPACE}" {size} viewBox="0 0 {width} {height}">"#)?;
        f.write_str(r#"<linearGradient id="backdrop" gradientUnits="userSpaceOnUse" "#)?;
        writeln!(f, r#"x2="0" y2="{height}">"#)?;
        for (stop, colour) in self.backdrop.iter().enumerate() {
            let offset = stop as f32 / STOPS as f32;
            writeln!(f, r##"<stop offset="{offset}" stop-color="#{colour:06x}"/>"##)?;
        }
        writeln!(f, "</linearGradient>")?;
        writeln!(f, r#"<rect {size} fill="url(#backdrop)"/>"#)?;
        // Smoothed fills would show a seam along every cut.
        writeln!(
            f,
            r#"<g shape-rendering="crispEdges" stroke-width="0.6" stroke-linecap="round">"#
        )?;
        for (polygon, edges) in self.frame.polygons.iter().zip(&self.edges).rev() {
            f.write_str(r#"<polygon points=""#)?;
            for (index, &corner) in self.frame.outlines[polygon.outline.clone()].iter().enumerate()
            {
                write!(f, "{}{}", if index == 0 { "" } else { " " }, Point(corner))?;
            }
            match polygon.shading {
                Shading::Flat(colour, Blend::Translucent(opacity) | Blend::Additive(opacity)) => {
                    writeln!(f, r##"" fill="#{colour:06x}" fill-opacity="{opacity}"/>"##)
                }
                Shading::Flat(colour, _) => writeln!(f, r##"" fill="#{colour:06x}"/>"##),
                _ => writeln!(f, r#"" fill="url(#backdrop)"/>"#),
            }?;
            if !edges.is_empty() {
                writeln!(f, r##"<path d="{edges}" stroke="#222" shape-rendering="auto"/>"##)?;
            }
        }
        writeln!(f, "</g>\n</svg>")
    }
}

/// A point of the screen in SVG's coordinates, where a pixel's corner is whole.
struct Point(DVec2);

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2},{:.2}", self.0.x + 0.5, self.0.y + 0.5)
    }
}
