//! What modern engines want beside the standard lightmaps, and find in BSPX lumps.

use std::cell::RefCell;

use drova_formats::quake::bsp::{Bsp, Face};
use drova_geom::{DVec3, Plane};
use drova_light::{Lattice, Surface};

use super::keys::Keys;
use super::{Request, Setup};
use crate::convex::heights;
use crate::records::face_plane;

/// The least and the most units across a luxel, and between the points of a grid.
const LUXEL_SIZES: [f64; 2] = [1.0 / 16.0, 1024.0];
const GRID_SPACINGS: [f64; 2] = [1.0, 4096.0];

const USUAL_GRID_SPACING: f64 = 32.0;

/// Those that the options ask for, or else worldspawn.
pub(super) struct Extensions {
    /// For each texinfo, the units across a luxel, unless that goes by its texture.
    luxel_sizes: Vec<Option<f64>>,
    pub grid_spacing: Option<DVec3>,
}

impl Extensions {
    pub fn read(request @ Request { options, .. }: &Request<'_>, setup: &mut Setup) -> Self {
        let (world, warnings) = (request.world_keys(), RefCell::default());
        let keys = Keys::new(&world, 0, &warnings);
        let held = |size: f64, [least, most]: [f64; 2]| size.max(least).min(most);
        let is_size = |size: &f64| *size > 0.0;
        let usual = options
            .luxel_size
            .or(keys.number("world_units_per_luxel").map(f64::from))
            .filter(is_size);
        // The world's own brushes have worldspawn's key, which the options overrule.
        let stored =
            request.bsp.entities.first().and_then(|it| it.number("_world_units_per_luxel"));
        let luxel_sizes = request.face_keys.iter().map(|keys| {
            let own = keys.world_units_per_luxel.filter(|&own| Some(own) != stored).filter(is_size);
            Some(held(own.or(usual)?, LUXEL_SIZES))
        });

        let keyed = keys.flag("lightgrid").filter(|&is_on| is_on).map(|_| {
            let numbers = keys.numbers("lightgrid_dist", &[1, 3]);
            numbers.map_or([USUAL_GRID_SPACING; 3], |all| [0, 1, 2].map(|at| all[at % all.len()]))
        });
        let spacing = options.grid_spacing.map(|spacing| [spacing; 3]).or(keyed);
        setup.warnings.extend(warnings.take());
        Self {
            luxel_sizes: luxel_sizes.collect(),
            grid_spacing: spacing.map(|all| all.map(|step| held(step, GRID_SPACINGS)).into()),
        }
    }

    pub fn has_decoupled_lightmaps(&self) -> bool {
        self.luxel_sizes.iter().any(Option::is_some)
    }

    /// The luxels of a face, if they are not the standard ones. They lie along the two axes that it
    /// faces least, so that those of all the faces of a wall line up.
    pub fn lattice(&self, bsp: &Bsp, face: &Face) -> Option<Lattice> {
        let density = f64::from(self.luxel_sizes[face.texinfo]?.recip() as f32);
        let facing = face_plane(bsp, face).normal.abs().max_position();
        let sides = [[1, 2], [0, 2], [0, 1]][facing].map(|axis| {
            let normal = DVec3::AXES[axis] * density;
            let [low, high] = heights(Plane { normal, offset: 0.0 }, bsp.corners(face));
            (normal.extend(-low.floor()), usize::from((high.ceil() - low.floor()) as u16) + 1)
        });
        Some(Lattice { axes: sides.map(|side| side.0), size: sides.map(|side| side.1) })
    }
}

/// The normal, the tangent and the bitangent at each corner of each face in turn. The last two are
/// the ways in which its texture runs across and down. `faces` has the face of each surface.
pub(super) fn corner_frames(
    bsp: &Bsp,
    surfaces: &[Surface],
    faces: &[usize],
) -> Vec<[[f32; 3]; 3]> {
    let mut bent = vec![None; bsp.faces.len()];
    for (&face, normals) in faces.iter().zip(drova_light::corner_normals(surfaces)) {
        bent[face] = normals;
    }
    let frames = bsp.faces.iter().zip(bent).flat_map(|(face, bent)| {
        let flat = face_plane(bsp, face).normal;
        let [s, t] = bsp.texinfo[face.texinfo].vectors().map(|axis| axis.truncate());
        let ways = [t.cross(flat), flat.cross(s)].map(|way| way * s.cross(t).dot(flat).signum());
        (0..face.edges.len()).map(move |corner| {
            let normal = bent.as_ref().map_or(flat, |normals| normals[corner]);
            let any: [DVec3; 2] = normal.any_orthonormal_pair().into();
            let [tangent, bitangent] =
                [0, 1].map(|at| ways[at].reject_from_normalized(normal).normalize_or(any[at]));
            [normal, tangent, bitangent].map(|vector| (vector.as_vec3() + 0.0).to_array())
        })
    });
    frames.collect()
}
