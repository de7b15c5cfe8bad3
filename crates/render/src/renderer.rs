//! Fills a frame's polygons into a picture, in bands of rows on all threads.

use drova_geom::{DVec2, DVec3};
use drova_scene::Scene;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use crate::fill::Band;
use crate::frame::Frame;
use crate::raster::BAND_HEIGHT;
use crate::viewport::Viewport;
use crate::{Camera, Error, Method, Options, Picture, Statistics};

/// Draws frames of one size, keeping its memory from each to the next.
pub struct Renderer {
    picture: Picture,
    frame: Frame,
    level: Level,
}

impl Renderer {
    /// A renderer for pictures of this size.
    pub fn new(width: u32, height: u32) -> Result<Self, Error> {
        let picture = Picture::new(width, height)?;
        Ok(Self { picture, frame: Frame::default(), level: Level::new() })
    }

    /// The last frame drawn.
    pub fn picture(&self) -> &Picture {
        &self.picture
    }

    /// Draws one frame.
    pub fn draw(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        options: &Options,
    ) -> Result<Statistics, Error> {
        let mut viewport = Viewport::new(camera, self.picture.size())?;
        let method = Some(options.method);
        let statistics = if let Some(frozen) = &options.frozen {
            let mut other = Viewport::new(frozen, self.picture.size())?;
            self.frame.build(scene, &mut other, (options, method), |_| true);
            let mut drawn: Vec<_> =
                self.frame.polygons.iter().map(|polygon| polygon.piece).collect();
            drawn.sort_unstable();
            let options = Options { no_pvs: true, ..*options };
            self.frame.build(scene, &mut viewport, (&options, method), |piece| {
                drawn.binary_search(&piece).is_ok()
            })
        } else {
            self.frame.build(scene, &mut viewport, (options, method), |_| true)
        };
        let pixels_written = self.fill(scene, &viewport, options.method);
        if options.outlines {
            self.outline();
        }
        Ok(Statistics { pixels_written, ..statistics })
    }

    /// Draws lines over the last frame, whatever is in front of them.
    pub fn draw_lines(
        &mut self,
        camera: &Camera,
        lines: impl IntoIterator<Item = [DVec3; 2]>,
        colour: u32,
    ) -> Result<(), Error> {
        let mut viewport = Viewport::new(camera, self.picture.size())?;
        let [width, height] = viewport.size;
        for line in lines {
            let mut ends = viewport.outline(&line);
            let Some(from) = ends.next() else { continue };
            let to = ends.find(|&end| end != from).unwrap_or(from);
            let steps = (to - from).abs().max_element().ceil().max(1.0);
            for step in 0..=steps as u32 {
                let DVec2 { x, y } = from.lerp(to, f64::from(step) / steps) + 0.5;
                self.picture.pixels
                    [(y as usize).min(height - 1) * width + (x as usize).min(width - 1)] = colour;
            }
        }
        Ok(())
    }

    fn fill(&mut self, scene: &Scene, viewport: &Viewport, method: Method) -> usize {
        let bands = self.picture.pixels.par_chunks_mut(viewport.size[0] * BAND_HEIGHT);
        let fill_band =
            |depths: &mut Vec<_>, (band, (pixels, spans)): (usize, (&mut [_], &Vec<_>))| {
                depths.clear();
                depths.resize(
                    if method == Method::Depth { pixels.len() } else { 0 },
                    f64::NEG_INFINITY,
                );
                let mut band = Band { scene, viewport, top: band * BAND_HEIGHT, pixels, depths };
                dispatch!(self.level, simd => band.fill(simd, &self.frame.polygons, spans))
            };
        bands.zip(&self.frame.spans).enumerate().map_init(Vec::new, fill_band).sum()
    }

    /// Whitens each pixel whose polygon is not that of the one before it, or above.
    fn outline(&mut self) {
        let (width, mut owners) = (self.picture.width as usize, vec![0; self.picture.pixels.len()]);
        for span in self.frame.spans.iter().flat_map(|band| band.iter().rev()) {
            owners[usize::from(span.row) * width..][span.columns()].fill(span.polygon);
        }
        for (at, pixel) in self.picture.pixels.iter_mut().enumerate().skip(width) {
            if owners[at] != owners[at - width] || at % width > 0 && owners[at] != owners[at - 1] {
                *pixel = 0xFFFFFF;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use drova_geom::DVec4;
    use drova_scene::{Blend, Light, Material, Skin, Sky, Texture};
    use drova_tree::polygons::{self, Polygon};

    use super::*;

    #[test]
    fn every_instruction_set_draws_the_same_picture() {
        let mut rng = fastrand::Rng::with_seed(9);
        let triangles = (0..12).map(|at| {
            Polygon::new([(); 3].map(|()| [(); 3].map(|()| rng.f64() * 99.0))).with_material(at % 4)
        });
        let triangles: Vec<_> = triangles.collect();
        let tree = polygons::build(&triangles, &Default::default(), Default::default());
        let baked = Light::Baked { offset: 0, extent: [(0, 7); 2] };
        let lights = [Light::Setting, Light::Sector(150), baked, Light::Full];
        let mut skins = lights.map(|light| Skin::new(0, [DVec4::X, DVec4::Z], light));
        (skins[0].blend, skins[3].blend) = (Blend::Translucent(0.4), Blend::Additive(0.7));
        let mut scene = Scene::new(tree.unwrap(), skins.map(Material::Textured).into());
        scene.textures.extend(Texture::new([24, 20], (0..480).map(|_| rng.u32(..)).collect()));
        scene.luxels = (0..49).map(|_| rng.u32(..1 << 24)).collect();
        for sky in [Sky::Dome(0), Sky::Cylinder(0)] {
            scene.sky = Some(sky);
            let [best, plain] = [Level::new(), Level::baseline()].map(|level| {
                let mut renderer = Renderer { level, ..Renderer::new(101, 70).unwrap() };
                let camera = Camera::new(DVec3::new(50.0, -20.0, 50.0), 90.0, 0.0);
                let drawn = renderer.draw(&scene, &camera, &Options::default()).unwrap();
                assert!(drawn.pixels_written > 1000);
                renderer.picture
            });
            assert!(best == plain);
        }
    }
}
