//! From the world to the screen, where a pixel's centre has whole coordinates.

use drova_geom::{Bounds, DVec2, DVec3, DVec4, Plane};
use drova_tree::View;

use crate::tolerance::{BOX_MARGIN, VIEW_SHIFT};
use crate::{Camera, Error, Lens};

pub(crate) struct Viewport {
    pub size: [usize; 2],
    eye: DVec3,
    /// Unit vectors right, down and ahead.
    pub axes: [DVec3; 3],
    /// Pixels to the unit, at unit distance if in perspective.
    scale: f64,
    is_parallel: bool,
    centre: DVec2,
    /// The edges of the screen, in the space of [`Self::to_clip_space`].
    edges: [Plane<DVec3>; 4],
    winding: Vec<DVec3>,
    spare: Vec<DVec3>,
}

/// A value that is linear across the screen.
#[derive(Clone, Copy)]
pub(crate) struct Gradient {
    pub at_origin: f64,
    pub slope: DVec2,
}

impl Gradient {
    pub fn at(&self, pixel: DVec2) -> f64 {
        self.at_origin + self.slope.dot(pixel)
    }
}

impl Viewport {
    pub fn new(camera: &Camera, [width, height]: [u32; 2]) -> Result<Self, Error> {
        let half = DVec2::new(width.into(), height.into()) / 2.0;
        let (scale, is_parallel) = match camera.lens {
            Lens::Perspective(angle @ 1.0..=179.0) => {
                (half.x / libm::tan(angle.to_radians() / 2.0), false)
            }
            Lens::Perspective(angle) => return Err(Error::FieldOfView(angle)),
            Lens::Parallel(units @ f64::MIN_POSITIVE..f64::INFINITY) => {
                (2.0 * half.x / units, true)
            }
            Lens::Parallel(units) => return Err(Error::Width(units)),
        };
        let edges = [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y]
            .map(|inward| Plane { normal: inward.extend(inward.abs().dot(half)), offset: 0.0 });
        Ok(Self {
            size: [width as usize, height as usize],
            eye: camera.eye,
            axes: camera.axes(),
            scale,
            is_parallel,
            centre: half - 0.5 + DVec2::from(VIEW_SHIFT),
            edges,
            winding: Vec::new(),
            spare: Vec::new(),
        })
    }

    /// From the middle of the screen to a point of it, in the world.
    fn sideways(&self, pixel: DVec2) -> DVec3 {
        let from_centre = (pixel - self.centre) / self.scale;
        self.axes[0] * from_centre.x + self.axes[1] * from_centre.y
    }

    /// What the walk needs: with `cull`, enough to skip all that is off the screen.
    pub fn view(&self, cull: bool) -> View<DVec3> {
        let (low, high, ahead) = (DVec2::splat(-0.5), 2.0 * self.centre + 0.5, self.axes[2]);
        let corners = [low, DVec2::new(high.x, low.y), high, DVec2::new(low.x, high.y)]
            .map(|corner| self.sideways(corner));
        match (self.is_parallel, cull) {
            (false, true) => View::frustum(self.eye, corners.map(|corner| ahead + corner)),
            (false, false) => View::all_round(self.eye),
            (true, true) => View::prism(corners.map(|corner| self.eye + corner), ahead),
            (true, false) => View::parallel(ahead),
        }
    }

    /// The direction in which a row of pixels looks, at its middle.
    pub fn heading(&self, row: usize) -> DVec3 {
        let spread =
            self.sideways(DVec2::new(self.centre.x, row as f64)) * f64::from(!self.is_parallel);
        (self.axes[2] + spread).normalize()
    }

    /// Positive if the front of a plane is seen, and zero if it is seen edge-on.
    fn facing(&self, plane: Plane<DVec3>) -> f64 {
        if self.is_parallel { -plane.normal.dot(self.axes[2]) } else { plane.height(self.eye) }
    }

    /// The unit normal of the side of a plane that is seen.
    pub fn seen_normal(&self, plane: Plane<DVec3>) -> DVec3 {
        plane.normal.normalize() * self.facing(plane).signum()
    }

    /// `None` for a parallel lens.
    pub fn eye(&self) -> Option<DVec3> {
        (!self.is_parallel).then_some(self.eye)
    }

    /// The dot product of `direction` and each pixel's [`Self::sideways`], plus a constant.
    fn gradient(&self, direction: DVec3, constant: f64) -> Gradient {
        let slope =
            DVec2::new(direction.dot(self.axes[0]), direction.dot(self.axes[1])) / self.scale;
        Gradient { at_origin: constant - slope.dot(self.centre), slope }
    }

    /// The x, y and z of the direction in which each pixel looks.
    pub fn rays(&self) -> [Gradient; 3] {
        DVec3::AXES
            .map(|axis| self.gradient(axis * f64::from(!self.is_parallel), axis.dot(self.axes[2])))
    }

    /// A plane's texture coordinates over z, and one over z. In parallel, z is taken as one.
    pub fn gradients(&self, functions: [DVec4; 2], nearness: Gradient) -> [Gradient; 3] {
        let [u, v] = functions.map(|function| {
            let (at_eye, ahead) =
                (function.dot(self.eye.extend(1.0)), function.truncate().dot(self.axes[2]));
            let [constant, factor] =
                if self.is_parallel { [at_eye, -ahead] } else { [ahead, at_eye] };
            let Gradient { at_origin, slope } = self.gradient(function.truncate(), constant);
            let at_origin = at_origin + nearness.at_origin * factor;
            Gradient { at_origin, slope: slope + nearness.slope * factor }
        });
        [u, v, if self.is_parallel { self.gradient(DVec3::ZERO, 1.0) } else { nearness }]
    }

    /// The area of a plane that a pixel covers, times the cube of one over z.
    pub fn footprint(&self, plane: Plane<DVec3>) -> f64 {
        plane.normal.length() / (self.facing(plane).abs() * self.scale * self.scale)
    }

    /// A box on the screen that holds a box in the world, unless that reaches behind the eye.
    pub fn extent(&self, Bounds { min, max }: Bounds<DVec3>) -> Option<Bounds<DVec2>> {
        let first = self.to_clip_space(min);
        let [x, y, z] = [max.with_y(min.y).with_z(min.z), min.with_y(max.y), min.with_z(max.z)]
            .map(|end| self.to_clip_space(end) - first);
        let corners =
            [first, first + x, first + y, first + x + y].map(|corner| [corner, corner + z]);
        let corners = corners.as_flattened().iter();
        corners.clone().all(|corner| corner.z > 0.0).then(|| {
            Bounds::around(corners.map(|corner| corner.truncate() / corner.z + self.centre))
                .grown(BOX_MARGIN)
        })
    }

    /// How near a plane is at each pixel: a value that grows towards the eye.
    pub fn nearness(&self, plane: Plane<DVec3>) -> Gradient {
        let (height, approach) = (plane.height(self.eye), plane.normal.dot(self.axes[2]));
        // Minus the distance in parallel, and one over it in perspective.
        if self.is_parallel {
            self.gradient(plane.normal / approach, height / approach)
        } else {
            self.gradient(-plane.normal / height, -approach / height)
        }
    }

    /// A point in homogeneous coordinates: pixels from the centre times z, and z.
    fn to_clip_space(&self, point: DVec3) -> DVec3 {
        let [right, down, ahead] = self.axes.map(|axis| axis.dot(point - self.eye));
        let divisor = if self.is_parallel { 1.0 } else { ahead };
        DVec3::new(right * self.scale, down * self.scale, divisor)
    }

    /// The outline of the part of a convex polygon, or of an edge, that is on the screen.
    pub fn outline(&mut self, corners: &[DVec3]) -> impl Iterator<Item = DVec2> {
        let mut winding = std::mem::take(&mut self.winding);
        winding.clear();
        winding.extend(corners.iter().map(|&corner| self.to_clip_space(corner)));
        self.edges.iter().for_each(|edge| edge.trim(&mut winding, &mut self.spare));
        // The edges meet at the eye, so only a polygon seen edge-on can have a corner there.
        if winding.len() < corners.len().min(3) || !winding.iter().all(|corner| corner.z > 0.0) {
            winding.clear();
        }
        self.winding = winding;
        self.winding.iter().map(|corner| corner.truncate() / corner.z + self.centre)
    }
}

/// What vector pictures need.
#[cfg(feature = "export")]
impl Viewport {
    /// Whether a point is on the screen.
    pub fn shows(&self, pixel: DVec2) -> bool {
        (pixel - self.centre)
            .abs()
            .cmplt(DVec2::from(self.size.map(|side| side as f64 / 2.0)))
            .all()
    }

    /// A plane with the unit normal of its side that is seen.
    pub fn seen_plane(&self, plane: Plane<DVec3>) -> Plane<DVec3> {
        let factor = self.facing(plane).signum() / plane.normal.length();
        Plane { normal: plane.normal * factor, offset: plane.offset * factor }
    }

    /// Where a pixel looks from, and its direction, which goes one unit ahead.
    fn ray(&self, pixel: DVec2) -> (DVec3, DVec3) {
        let (sideways, ahead) = (self.sideways(pixel), self.axes[2]);
        if self.is_parallel { (self.eye + sideways, ahead) } else { (self.eye, ahead + sideways) }
    }

    /// How far apart two unit planes are where a pixel looks, in the size that pixels have there.
    pub fn gap(&self, pixel: DVec2, [a, b]: [Plane<DVec3>; 2]) -> f64 {
        let (origin, direction) = self.ray(pixel);
        // The ray meets the plane that it is more square to at the surer point.
        let [met, other] =
            if a.normal.dot(direction) < b.normal.dot(direction) { [a, b] } else { [b, a] };
        let distance = -met.height(origin) / met.normal.dot(direction);
        let height = other.height(origin + direction * distance);
        (height * self.scale / if self.is_parallel { 1.0 } else { distance }).abs()
    }

    /// Whether some pixels are within `reach` of the endless line through two points of the world.
    pub fn is_along(&self, ends: [DVec3; 2], pixels: [DVec2; 2], reach: f64) -> bool {
        let line = self.to_clip_space(ends[0]).cross(self.to_clip_space(ends[1]));
        let reach = reach * line.truncate().length();
        pixels.iter().all(|&pixel| line.dot((pixel - self.centre).extend(1.0)).abs() < reach)
    }
}
