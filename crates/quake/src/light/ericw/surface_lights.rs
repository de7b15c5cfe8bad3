//! Lights with a `_surface` key, which shine from every face with that texture.

use drova_formats::quake::bsp::Contents;
use drova_geom::{Vec3, centroid};
use drova_light::{Role, SAMPLE_LIFT};
use drova_scene::Texture;
use rustc_hash::FxHashMap;

use super::faces::{ModelKeys, texture_colour};
use super::lights::Template;
use super::world::World;
use crate::Error;
use crate::light::geometry::outline;
use crate::light::setup::{FaceSetup, Glow, Request, Sources};
use crate::records::face_plane;
use crate::texture_names::stands_for;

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
                for piece in polygon.dice(world.surface_grid.into()) {
                    let place = centroid(&piece.0) + normal * template.offset;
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
                let glow = Glow {
                    normal,
                    radiance: colour * world.surface_scale,
                    style: light.style,
                    owner: light.owner,
                };
                sources.add_glow(polygon, AREA_GRID, glow)?;
                if let Some(shading) = &mut setup.shading {
                    shading.minlight.push((light.style, colour * template.own_light));
                    shading.reflectance = Vec3::ZERO;
                }
            }
        }
    }
    Ok(())
}
