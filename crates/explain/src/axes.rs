//! The frame of a plan: east, north and up, whichever axis a level holds upright.

use drova_geom::{DVec2, DVec3, Plane};
use drova_tree::View;

use crate::tolerance::WALL_LEAN;
use crate::{Explanation, Eye};

/// The height of a view's window, over its width.
const WINDOW_SHAPE: f64 = 9.0 / 16.0;

impl Explanation<'_> {
    /// A point or direction of the level, in the frame of the plan. Nothing is rounded.
    pub(crate) fn on_plan(&self, at: DVec3) -> DVec3 {
        if self.y_is_up { DVec3::new(at.x, -at.z, at.y) } else { at }
    }

    /// A plane in that frame, as its normal and offset.
    pub(crate) fn equation(&self, plane: Plane<DVec3>) -> [f64; 4] {
        self.on_plan(plane.normal).extend(plane.offset).into()
    }

    /// The reverse of [`Self::on_plan`].
    pub(crate) fn in_level(&self, at: DVec3) -> DVec3 {
        if self.y_is_up { DVec3::new(at.x, at.z, -at.y) } else { at }
    }

    /// What the eye sees through.
    pub(crate) fn view(&self) -> View<DVec3> {
        let Eye { position, yaw, pitch, width } = self.eye;
        if width >= 180.0 {
            return View::all_round(position);
        }
        let [heading, tilt] = [yaw, pitch].map(|angle| DVec2::from_angle(angle.to_radians()));
        let ahead = (heading * tilt.x).extend(tilt.y);
        let right = -heading.perp().extend(0.0) * (width.to_radians() / 2.0).tan();
        let up = right.cross(ahead) * WINDOW_SHAPE;
        let corners = [right + up, right - up, -right - up, up - right];
        View::frustum(position, corners.map(|corner| self.in_level(ahead + corner)))
    }
}

/// Whether a polygon with this normal, in the frame of the plan, is seen from above as a line.
pub(crate) fn is_wall(normal: DVec3) -> bool {
    normal.z.abs() < WALL_LEAN * normal.length()
}
