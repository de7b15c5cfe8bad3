//! A level's faces, as surfaces to light and as occluders.

use std::mem::take;

use drova_formats::quake::bsp::{Bsp, Face, LightmapPlace, SOLID_LEAF};
use drova_geom::{Bounds, BoxTree, DVec3, DVec4, Plane, area_vector};
use drova_light::{
    Lattice, Mapping, Material, Occluder, SAMPLE_LIFT, Scene, Shading, Surface, Texture, Visibility,
};
use drova_report::{Code, Diagnostic, Limit};
use rayon::prelude::*;

use super::extensions::Extensions;
use super::setup::{FaceSetup, ModelSetup, Request, Setup, ShadowKind};
use super::space::Space;
use crate::convex::{Polygon, heights};
use crate::records::{bounds, face_plane};
use crate::tolerance::{EDGE_ON_TEXTURE, MODEL_BOX_ROUNDING, NEAR_SOLID};
use crate::{Error, Hull, hull_brushes};

/// The most luxels across one face, which is more than any engine takes, and in a whole level.
const MAX_SIDE: usize = 512;
const MAX_LUXELS: usize = 1 << 25;
/// The most across a lightmap that is not a standard one.
const MAX_DECOUPLED_SIDE: usize = 4096;
/// The most units from the origin to a corner, and from one luxel to the next.
const MAX_REACH: f64 = 262_144.0;

/// The scene, which takes the setup's lights, and the face of each of its surfaces.
pub(super) fn scene<'a>(
    &Request { bsp, space, options, .. }: &Request<'_>,
    setup: &mut Setup,
    extensions: &Extensions,
    cell_at: &'a (dyn Fn(DVec3) -> usize + Sync),
) -> Result<(Scene<'a>, Vec<usize>), Error> {
    let models = &setup.models;
    let boxes = (0..models.len()).map(|model| match models[model] {
        ModelSetup { is_solid: true, offset } if model > 0 => model_box(bsp, model, offset),
        _ => Bounds::empty(),
    });
    let shapes = Shapes { bsp, space, extensions, models, solids: BoxTree::new(boxes) };
    shapes.check_sizes(&setup.faces, !options.no_standard_lightmaps)?;

    let has_area = |face: &&FaceSetup| bsp.faces[face.face].edges.len() > 2;
    let faces = setup.faces.par_iter().filter(has_area);
    let surface =
        |face: &FaceSetup| Some((shapes.surface(face, face.shading.as_ref()?), face.face));
    let (surfaces, lit_faces) = faces.clone().filter_map(surface).unzip();
    let mut occluders: Vec<_> =
        faces.filter_map(|face| shapes.occluder(face, &setup.textures)).collect();
    let faceless =
        (1..models.len()).filter(|&at| models[at].is_solid && bsp.models[at].faces.is_empty());
    occluders.extend(faceless.flat_map(|model| shapes.hull_sides(model)));

    occluders.extend(take(&mut setup.bare_walls).into_iter().map(wall));

    let texture = |texture: &Option<drova_scene::Texture>| match texture {
        Some(texture) => Texture { size: texture.size(), texels: texture.picture().into() },
        None => Texture { size: [1; 2], texels: vec![u32::MAX] },
    };
    let scene = Scene {
        surfaces,
        probes: Vec::new(),
        occluders,
        textures: setup.textures.iter().map(texture).collect(),
        lights: take(&mut setup.sources.lights),
        area_lights: take(&mut setup.sources.area_lights),
        area_spread: setup.area_spread,
        owners: setup.entities.len().max(1),
        dirt: setup.dirt,
        bounce: setup.bounce,
        sampling: setup.sampling,
        tone: setup.tone,
        visibility: Visibility { sets: space.sets.clone(), cell_at },
    };
    Ok((scene, lit_faces))
}

/// A face's corners, where its model is lit.
pub(super) fn outline(bsp: &Bsp, face: &Face, offset: DVec3) -> Polygon {
    Polygon(bsp.corners(face).map(|corner| corner + offset).collect())
}

/// The luxels that a face has in any engine. Where its texture is edge on they are nowhere, so they
/// are spread over the face instead.
pub(super) fn standard_lattice(bsp: &Bsp, face: &Face) -> Lattice {
    let (LightmapPlace { axes, size, .. }, normal) =
        (bsp.standard_lightmap(face), face_plane(bsp, face).normal);
    let [s, t] = axes.map(DVec4::truncate);
    let density = s.cross(t).dot(normal).abs();
    if density > EDGE_ON_TEXTURE * s.length() * t.length()
        && density * MAX_REACH > s.length().max(t.length())
    {
        return Lattice { axes, size };
    }
    let ways: [DVec3; 2] = normal.any_orthonormal_pair().into();
    let axes = [0, 1].map(|axis| {
        let [low, high] = heights(Plane { normal: ways[axis], offset: 0.0 }, bsp.corners(face));
        ways[axis].extend(-low) * size[axis] as f64 / (high - low).max(1.0)
    });
    Lattice { axes, size }
}

fn model_box(bsp: &Bsp, model: usize, offset: DVec3) -> Bounds<DVec3> {
    let Bounds { min, max } = bounds(bsp.models[model].bounds).grown(MODEL_BOX_ROUNDING);
    Bounds::around(
        [min, max].map(|corner| {
            (corner + offset).clamp(DVec3::splat(-MAX_REACH), DVec3::splat(MAX_REACH))
        }),
    )
}

fn wall(outline: Vec<DVec3>) -> Occluder {
    Occluder { outline, material: Material::Opaque, is_thin: false, channels: 1, only_shades: None }
}

fn shifted(polygon: &Polygon, by: DVec3) -> Polygon {
    Polygon(polygon.corners().map(|corner| corner + by).collect())
}

struct Shapes<'a> {
    bsp: &'a Bsp,
    space: &'a Space<'a>,
    extensions: &'a Extensions,
    models: &'a [ModelSetup],
    /// The models that are solid, bar the world.
    solids: BoxTree<DVec3>,
}

impl Shapes<'_> {
    fn check_sizes(&self, faces: &[FaceSetup], keeps_standard: bool) -> Result<(), Error> {
        let mut luxels = 0;
        for FaceSetup { face, model, shading, .. } in faces {
            let face = &self.bsp.faces[*face];
            let outline = outline(self.bsp, face, self.models[*model].offset);
            let reach =
                outline.corners().map(|corner| corner.abs().max_element()).fold(0.0, f64::max);
            let decoupled = self.extensions.lattice(self.bsp, face).map(|lattice| lattice.size);
            let has_standard = keeps_standard || decoupled.is_none();
            let standard = has_standard.then(|| self.bsp.standard_lightmap(face).size);
            let [sides, own_sides] =
                [standard, decoupled].map(|it| it.filter(|_| shading.is_some()).unwrap_or([0; 2]));
            luxels += sides[0] * sides[1] + own_sides[0] * own_sides[1];
            let limits = [
                (
                    Limit::new(
                        "units from the origin to a corner",
                        reach as usize,
                        MAX_REACH as usize,
                    ),
                    "move it nearer",
                ),
                (
                    Limit::new("luxels across", sides[0].max(sides[1]), MAX_SIDE),
                    "subdivide it, or give its texture a larger scale",
                ),
                (
                    Limit::new("luxels across", own_sides[0].max(own_sides[1]), MAX_DECOUPLED_SIDE),
                    "subdivide it, or make its luxels larger",
                ),
                (
                    Limit::new("luxels, with those before it", luxels, MAX_LUXELS),
                    decoupled
                        .map_or("give the textures larger scales", |_| "make the luxels larger"),
                ),
            ];
            if let Some((limit, remedy)) = limits.into_iter().find(|(limit, _)| limit.is_broken()) {
                let fault = Diagnostic::error(Code::Limit, format!("a face has {limit}; {remedy}"));
                return Err(Error::Source(fault.near(outline.centre()).into()));
            }
        }
        Ok(())
    }

    fn surface(&self, &FaceSetup { face, model, .. }: &FaceSetup, shading: &Shading) -> Surface {
        let (face, offset) = (&self.bsp.faces[face], self.models[model].offset);
        let (outline, normal) =
            (outline(self.bsp, face, offset), face_plane(self.bsp, face).normal);
        // A gap no wider than the samples' lift would put them on its far wall.
        let lift = normal * (SAMPLE_LIFT + 2.0 * NEAR_SOLID);
        let lifted = shifted(&outline, lift);
        let (exposed, mut cells) = self.open_parts(lifted.clone());
        let middle = model_box(self.bsp, model, offset).centre();
        let is_movable = model > 0 && !self.models[model].is_solid;
        let is_whole = exposed.len() == 1 && exposed[0].0 == lifted.0;
        let buried_at =
            (is_movable && !is_whole && !self.space.is_in_wall(middle)).then_some(middle);
        cells.extend(buried_at.map(|place| self.space.cell_at(place)));
        let decoupled = self.extensions.lattice(self.bsp, face);
        let mut lattice = decoupled.unwrap_or_else(|| standard_lattice(self.bsp, face));
        lattice.axes.iter_mut().for_each(|axis| axis.w -= axis.truncate().dot(offset));
        Surface {
            lattice,
            outline: outline.0.into_vec(),
            normal,
            exposed: exposed
                .iter()
                .map(|part| part.corners().map(|corner| corner - lift).collect())
                .collect(),
            buried_at,
            model: model as u32,
            sees_sky: self.space.sees_sky(&cells),
            cells,
            shading: shading.clone(),
        }
    }

    /// The parts of a polygon that are in no wall, and their cells.
    fn open_parts(&self, polygon: Polygon) -> (Vec<Polygon>, Vec<usize>) {
        let (mut parts, mut cells, near) =
            (Vec::new(), Vec::new(), self.solids.touching(polygon.bounds()));
        self.space.open_parts(0, polygon, &mut parts, &mut cells);
        for model in near {
            let (offset, mut outside) = (self.models[model].offset, Vec::new());
            for part in &parts {
                self.space.open_parts(model, shifted(part, -offset), &mut outside, &mut Vec::new());
            }
            parts = outside.iter().map(|part| shifted(part, offset)).collect();
        }
        cells.sort_unstable();
        cells.dedup();
        (parts, cells)
    }

    fn occluder(
        &self,
        setup: &FaceSetup,
        textures: &[Option<drova_scene::Texture>],
    ) -> Option<Occluder> {
        let (shadow, face) = (setup.shadow.as_ref()?, &self.bsp.faces[setup.face]);
        let (info, offset) = (&self.bsp.texinfo[face.texinfo], self.models[setup.model].offset);
        let axes = info
            .vectors()
            .map(|axis| axis.with_w(axis.w - axis.truncate().dot(offset)).as_vec4().into());
        let mapping = Mapping { texture: info.texture.min(textures.len() - 1), axes };
        let material = match shadow.kind {
            ShadowKind::Opaque => Material::Opaque,
            ShadowKind::Sky => Material::Sky,
            ShadowKind::Filter(tint) => Material::Filter(tint),
            ShadowKind::Fence => Material::Fence(mapping),
            ShadowKind::Glass(opacity) => Material::Glass(mapping, opacity),
        };
        let outline = outline(self.bsp, face, offset);

        let is_thin = setup.model == 0 && !self.space.is_before_wall(face);
        Some(Occluder {
            outline: outline.0.into_vec(),
            material,
            is_thin,
            channels: shadow.channels,
            only_shades: shadow.only_shades,
        })
    }

    /// The sides of the solid leaves of a model, for one that is there only to cast a shadow.
    fn hull_sides(&self, model: usize) -> Vec<Occluder> {
        let hull = Hull::new(self.bsp, model, 0).expect("a valid model has a tree");
        let cells = hull_brushes::cells(hull, model_box(self.bsp, model, DVec3::ZERO));
        let solids = cells.filter(|&(child, _)| child == SOLID_LEAF);
        let side = |(plane, side): (Plane<DVec3>, Polygon)| {
            let mut outline = shifted(&side, self.models[model].offset).0.into_vec();
            if area_vector(&outline).dot(plane.normal) > 0.0 {
                outline.reverse();
            }
            wall(outline)
        };
        solids.flat_map(|(_, cell)| cell.sides).map(side).collect()
    }
}
