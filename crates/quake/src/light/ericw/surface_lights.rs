//! Lights with a `_surface` key, which shine from every face with that texture.

use drova_formats::quake::bsp::Contents;
use drova_geom::{DVec3, Vec3, area_vector};
use drova_light::{AreaLight, Role, SAMPLE_LIFT};
use drova_scene::Texture;
use rustc_hash::FxHashMap;

use super::faces::{ModelKeys, texture_colour};
use super::lights::Template;
use super::world::World;
use crate::Error;
use crate::convex::Polygon;
use crate::light::geometry::{dice, outline};
use crate::light::setup::{FaceSetup, Request, Sources};
use crate::map::texture_names::stands_for;
use crate::records::face_plane;

/// No piece of a face that gets a copy is cut narrower than this.
const NARROWEST: f64 = 8.0;

/// The side of the grid that a glowing face is cut on.
const AREA_GRID: f64 = 64.0;

pub(super) fn add(
    request @ &Request { bsp, space, face_keys, .. }: &Request<'_>,
    world: &World,
    templates: &[Template],
    models: &[ModelKeys],
    textures: &[Option<Texture>],
    faces: &mut [FaceSetup],
    sources: &mut Sources,
) -> Result<(), Error> {
    let mut by_texture = FxHashMap::default();
    for setup in faces.iter_mut().filter(|_| !templates.is_empty()) {
        let face = &bsp.faces[setup.face];
        let (name, group) = (bsp.texture_name(face), face_keys[face.texinfo].surflight_group);
        let is_named = |template: &&Template| stands_for(name, &template.texture);
        let named = by_texture
            .entry(name)
            .or_insert_with(|| Vec::from_iter(templates.iter().filter(is_named)));
        for template in
            named.iter().filter(|it| it.group == group.unwrap_or(0) && face.edges.len() > 2)
        {
            let (polygon, normal) =
                (outline(bsp, face, models[setup.model].offset), face_plane(bsp, face).normal);
            let light = &template.lamp.light;
            if !template.is_area {
                // A liquid has a face on each side, and only that in the air shines.
                if name.starts_with(b"*")
                    && space.contents_at(polygon.centre() + normal * SAMPLE_LIFT) != Contents::Empty
                {
                    continue;
                }
                for piece in dice(polygon, world.surface_grid.into(), NARROWEST) {
                    let place = centroid(&piece) + normal * template.offset;
                    template.lamp.place(
                        place,
                        template.is_spot.then_some(normal),
                        world,
                        space,
                        sources,
                    );
                    sources.check_count(light.owner)?;
                }
            } else if light.role == Role::Adds {
                let colour = light.colour
                    * if template.is_white {
                        texture_colour(request, textures, face)
                    } else {
                        Vec3::ONE
                    };
                for piece in dice(polygon, AREA_GRID, NARROWEST) {
                    sources.area_lights.push(AreaLight {
                        position: (centroid(&piece) + normal * SAMPLE_LIFT).as_vec3(),
                        normal: normal.as_vec3(),
                        power: colour * world.surface_scale * area_vector(&piece.0).length() as f32,
                        style: light.style,
                        owner: light.owner,
                    });
                    sources.check_count(light.owner)?;
                }
                if let Some(shading) = &mut setup.shading {
                    shading.minlight.push((light.style, colour * template.own_light));
                    shading.reflectance = Vec3::ZERO;
                }
            }
        }
    }
    Ok(())
}

/// The middle of its area.
fn centroid(polygon: &Polygon) -> DVec3 {
    let first = polygon.0[0];
    let (sum, area) = polygon.0.windows(2).fold((DVec3::ZERO, 0.0), |(sum, total), edge| {
        let area = (edge[0] - first).cross(edge[1] - first).length();
        (sum + (first + edge[0] + edge[1]) * area / 3.0, total + area)
    });
    if area > 0.0 { sum / area } else { first }
}
