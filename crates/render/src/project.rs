//! From the world to the screen, where a pixel's centre has whole coordinates.

use drova_geom::{DVec2, DVec3, Plane};
use drova_tree::View;

use crate::{Camera, Error};

/// The view is shifted by this much of a pixel. Levels are full of edges that would otherwise run
/// exactly through pixel centres, and there rounding could give a pixel to neither neighbour.
const NUDGE: DVec2 = DVec2::new(0.000_314_159, 0.000_271_828);

pub(crate) struct Projection {
    eye: DVec3,
    /// Right and down, each one pixel long at unit distance, and ahead.
    axes: [DVec3; 3],
    centre: DVec2,
    /// The edges of the screen, in the space that `axes` measure.
    edges: [Plane<DVec3>; 4],
    winding: Vec<DVec3>,
    clipped: Vec<DVec3>,
}

/// How near a plane is at each pixel: a value that grows towards the eye, and changes linearly.
#[derive(Clone, Copy)]
pub(crate) struct Nearness {
    pub at_origin: f64,
    pub slope: DVec2,
}

impl Projection {
    pub fn new(camera: &Camera, [width, height]: [u32; 2]) -> Result<Self, Error> {
        if !(1.0..=179.0).contains(&camera.field_of_view) {
            return Err(Error::FieldOfView(camera.field_of_view));
        }
        let half = DVec2::new(width.into(), height.into()) / 2.0;
        let focal_length = half.x / (camera.field_of_view.to_radians() / 2.0).tan();
        let [right, down, ahead] = camera.axes();
        let edges = [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y]
            .map(|inward| Plane { normal: inward.extend(inward.abs().dot(half)), offset: 0.0 });
        Ok(Self {
            eye: camera.eye,
            axes: [right * focal_length, down * focal_length, ahead],
            centre: half - 0.5 + NUDGE,
            edges,
            winding: Vec::new(),
            clipped: Vec::new(),
        })
    }

    /// The direction of the ray through a point of the screen.
    fn ray(&self, pixel: DVec2) -> DVec3 {
        let [right, down, ahead] = self.axes;
        let from_centre = (pixel - self.centre) / right.length_squared();
        ahead + right * from_centre.x + down * from_centre.y
    }

    /// What the walk needs to skip all that is off the screen.
    pub fn frustum(&self) -> View<DVec3> {
        let (low, high) = (DVec2::splat(-0.5), 2.0 * self.centre + 0.5);
        let corners = [low, DVec2::new(high.x, low.y), high, DVec2::new(low.x, high.y)];
        View::frustum(self.eye, corners.map(|corner| self.ray(corner)))
    }

    /// The sine of the angle above the horizon at which a row of pixels looks, at its middle.
    pub fn elevation(&self, row: usize) -> f64 {
        self.ray(DVec2::new(self.centre.x, row as f64)).normalize().z
    }

    pub fn nearness(&self, plane: Plane<DVec3>) -> Nearness {
        let at = |pixel| -plane.normal.dot(self.ray(pixel)) / plane.height(self.eye);
        let at_origin = at(DVec2::ZERO);
        Nearness { at_origin, slope: DVec2::new(at(DVec2::X), at(DVec2::Y)) - at_origin }
    }

    /// The outline of the part of a convex polygon that is on the screen; empty if none is.
    pub fn outline(&mut self, corners: &[DVec3]) -> impl Iterator<Item = DVec2> {
        let measure =
            |corner: &DVec3| DVec3::from(self.axes.map(|axis| axis.dot(*corner - self.eye)));
        self.winding.clear();
        self.winding.extend(corners.iter().map(measure));
        for edge in &self.edges {
            if self.winding.iter().any(|&corner| edge.height(corner) < 0.0) {
                self.clipped.clear();
                self.clipped.extend(edge.clip(&self.winding));
                std::mem::swap(&mut self.winding, &mut self.clipped);
            }
        }
        // The edges meet at the eye, so only a polygon seen edge-on can have a corner there.
        if self.winding.len() < 3 || !self.winding.iter().all(|corner| corner.z > 0.0) {
            self.winding.clear();
        }
        self.winding.iter().map(|corner| corner.truncate() / corner.z + self.centre)
    }
}
