//! Faces that give light: by `.rad` files, by `info_texlights`, and by `light_surface`.

use std::cell::RefCell;
use std::f32::consts::PI;

use drova_formats::quake::Entity;
use drova_geom::{DVec3, Vec3};
use drova_report::{Code, Diagnostic};
use rustc_hash::FxHashMap;

use super::faces::{ModelKeys, reflectivity};
use super::lights::{intensity, intensity_of, style_of};
use super::settings::Settings;
use crate::light::geometry::outline;
use crate::light::keys::{Keys, is_among, leading_numbers};
use crate::light::setup::{FaceSetup, Glow, Origin, Request, Sources};
use crate::light::styles::is_light;
use crate::map::entities::class;
use crate::records::face_plane;
use crate::{Error, without_bom};

/// The side of the grid that a glowing face is cut on.
const GRID: f64 = 32.0;

/// The keys of a `light_surface` that `hlrad` knows, and drova does not.
const UNSUPPORTED: &str = "texlightgap";

/// Each by the name of its texture, in lower case.
#[derive(Default)]
pub(super) struct TextureLights {
    listed: FxHashMap<Vec<u8>, Vec3>,
    entities: FxHashMap<Vec<u8>, Vec<SurfaceLight>>,
}

/// A `light_surface`. Of those that pass a face, the nearest lights it.
struct SurfaceLight {
    owner: usize,
    origin: DVec3,
    colour: Vec3,
    style: u8,
    /// What the light that it gives off is multiplied by. That which it shows is not.
    scale: f32,
    /// In place of its texture's, from 0 to 255.
    texture_colour: Option<Vec3>,
    /// How far from it a face's middle may be, and its plane.
    range: f64,
    plane_range: f64,
    /// The `classname` and the `targetname` that a face's entity must have.
    filters: [Option<Vec<u8>>; 2],
}

impl TextureLights {
    pub fn read<'a>(
        request: &Request<'_>,
        all: impl Iterator<Item = Keys<'a>>,
        warnings: &RefCell<Vec<Diagnostic>>,
    ) -> Self {
        let mut lights = Self::default();
        for (name, text) in &request.options.rad_files {
            warnings
                .borrow_mut()
                .extend(lights.read_file(text).into_iter().map(|it| it.in_file(name)));
        }
        for keys in all {
            if let Some(texture) = keys.text("tex").filter(|_| is_light(keys.entity)) {
                lights
                    .entities
                    .entry(texture.to_ascii_lowercase())
                    .or_default()
                    .push(SurfaceLight::read(keys));
            } else if class(keys.entity) == "info_texlights" {
                let is_texture = |(key, _): &&(Vec<u8>, Vec<u8>)| {
                    !is_among(key, "classname origin angles angle")
                };
                for (texture, value) in keys.entity.pairs.iter().filter(is_texture) {
                    if let Err(message) = lights.list(texture, value) {
                        keys.warn(Code::BadValue, message);
                    }
                }
            }
        }
        let names = request.bsp.textures.iter().map(|texture| texture.name().to_ascii_lowercase());
        let used: rustc_hash::FxHashSet<_> = names.collect();
        lights.listed.retain(|name, _| used.contains(name));
        lights
    }

    pub fn is_empty(&self) -> bool {
        self.listed.is_empty() && self.entities.is_empty()
    }

    /// Each line has a texture and its light. Gives a warning for each that has not.
    fn read_file(&mut self, text: &[u8]) -> Vec<Diagnostic> {
        if drova_formats::is_utf16(text) {
            let message = "it is saved as UTF-16, so it is left out; save it as UTF-8";
            return vec![Diagnostic::warning(Code::BadValue, message)];
        }
        let (mut warnings, lines) = (Vec::new(), without_bom(text).split(|&byte| byte == b'\n'));
        let lines = lines.flat_map(|line| line.trim_ascii_end().split(|&byte| byte == b'\r'));
        for (number, line) in (1..).zip(lines) {
            let end = line.windows(2).position(|pair| pair == b"//").unwrap_or(line.len());
            let line = line[..end].trim_ascii();
            let (texture, value) =
                line.split_at(line.iter().position(u8::is_ascii_whitespace).unwrap_or(line.len()));
            if !line.is_empty()
                && let Err(message) = self.list(texture, value)
            {
                warnings.push(Diagnostic::warning(Code::BadValue, message).on_line(number));
            }
        }
        warnings
    }

    fn list(&mut self, texture: &[u8], value: &[u8]) -> Result<(), String> {
        let texture =
            texture.strip_prefix(b"\"").and_then(|it| it.strip_suffix(b"\"")).unwrap_or(texture);
        let (numbers, is_whole) = leading_numbers(value);
        let colour = intensity(&numbers);
        self.listed.extend(colour.map(|it| (texture.to_ascii_lowercase(), it.max(Vec3::ZERO))));
        let outcome = match colour {
            Some(_) if is_whole => return Ok(()),
            Some(_) => "only those at the start are read",
            None => "it gives no light",
        };
        let texture = texture[..texture.len().min(40)].escape_ascii();
        Err(format!("`{texture}` needs 1, 3 or 4 numbers with spaces between, so {outcome}"))
    }

    /// Makes each face with such a texture glow, and give off light.
    pub fn add(
        &self,
        &Request { bsp, .. }: &Request<'_>,
        settings: &Settings,
        models: &[ModelKeys],
        reflectivities: &[Vec3],
        faces: &mut [FaceSetup],
        sources: &mut Sources,
    ) -> Result<(), Error> {
        let mut owners: Vec<_> =
            self.entities.values().flatten().map(|light| light.owner).collect();
        for FaceSetup { face, model, shading, .. } in faces.iter_mut().filter(|_| !self.is_empty())
        {
            let (face, keys) = (&bsp.faces[*face], &models[*model]);
            let Some(shading) = shading.as_mut().filter(|_| face.edges.len() > 2) else { continue };
            let name = bsp.texture_name(face).to_ascii_lowercase();
            let (polygon, normal) =
                (outline(bsp, face, keys.setup.offset), face_plane(bsp, face).normal);
            let offset = |light: &SurfaceLight| light.origin - polygon.centre();
            let passes = |light: &&SurfaceLight| {
                light.passes(offset(light), normal, bsp.entities.get(keys.owner))
            };
            let entities = self.entities.get(&name).into_iter().flatten().filter(passes);
            let entity = entities.min_by_key(|light| offset(light).length().to_bits());
            let Some(colour) = entity.map(|light| light.colour).or(self.listed.get(&name).copied())
            else {
                continue;
            };

            let (style, owner) =
                entity.map_or((keys.style, keys.owner), |light| (light.style, light.owner));
            let own_colour = entity.and_then(|light| light.texture_colour);
            let reflectivity = own_colour
                .map_or(reflectivities[bsp.texinfo[face.texinfo].texture], |colour| {
                    colour.map(|it| reflectivity(settings, it))
                });
            let radiance = colour * reflectivity * entity.map_or(1.0, |light| light.scale) / PI;
            shading.glow.push((style, colour));
            owners.extend((radiance != Vec3::ZERO).then_some(owner));
            // A liquid that is an entity has one face for both sides.
            let sides = if *model > 0 && name.starts_with(b"!") {
                &[normal, -normal][..]
            } else {
                &[normal]
            };
            for &normal in sides {
                sources.add_glow(polygon.clone(), GRID, Glow { normal, radiance, style, owner })?;
            }
        }
        owners.sort_unstable();
        owners.dedup();
        owners.into_iter().for_each(|owner| sources.add_owner(owner, Origin::Faces));
        Ok(())
    }
}

impl SurfaceLight {
    fn read(keys: Keys<'_>) -> Self {
        let keys = Keys { needs_underscore: "light scale", ..keys };
        let has_cone = keys.number("cone2").is_some_and(|angle| angle < 90.0)
            || keys.number("cone").is_some_and(|angle| angle < 90.0);
        keys.warn_of_unsupported(|key| {
            is_among(key, UNSUPPORTED) || has_cone && is_among(key, "cone")
        });
        Self {
            owner: keys.number,
            origin: keys.vector("origin").unwrap_or_default(),
            colour: intensity_of(keys, "light").unwrap_or_default().max(Vec3::ZERO),
            style: style_of(keys),
            scale: keys.within("scale", 0.0, 1e6).unwrap_or(1.0),
            texture_colour: keys
                .vector("texcolor")
                .map(|it| it.as_vec3().clamp(Vec3::ZERO, Vec3::splat(255.0))),
            range: keys.number("frange").map_or(f64::INFINITY, f64::from),
            plane_range: keys.number("fdist").map_or(f64::INFINITY, f64::from),
            filters: ["fclass", "fname"].map(|key| keys.text(key).map(Into::into)),
        }
    }

    /// Whether it lights a face of an entity, whose middle is at this offset from it.
    fn passes(&self, offset: DVec3, normal: DVec3, entity: Option<&Entity>) -> bool {
        let mut filters = self.filters.iter().zip(["classname", "targetname"]);
        offset.length() <= self.range
            && offset.dot(normal).abs() <= self.plane_range
            && filters.all(|(wanted, key)| {
                wanted.is_none() || entity.and_then(|it| it.get(key)) == wanted.as_deref()
            })
    }
}
