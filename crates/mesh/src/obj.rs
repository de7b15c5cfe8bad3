//! OBJ records to polygons and materials.

use std::collections::{HashMap, HashSet};

use drova_formats::wavefront::{
    self, Face, Mapping, MaterialNames, Mention, Obj, TextureMap, file_name,
};
use drova_report::Diagnostic;
use drova_scene::Material;
use drova_tree::polygons::Polygon;
use glam::{DAffine2, DVec2, DVec3, Vec3};

use crate::skin::{Coat, FAR_EDGE, Wrap};
use crate::textures::Dye;
use crate::{CLAY, Error, Mesh, Resolver, material, srgb};

/// A material's `map_Kd` and `map_d`, which are read when a face first needs them.
struct Image<'a> {
    maps: [Option<TextureMap>; 2],
    colour: [f32; 3],
    /// The material file that names it.
    library: &'a str,
    opacity: f32,
    coat: Option<Coat>,
}

impl Mesh {
    /// Reads an OBJ file with its materials and their textures.
    pub fn from_obj(bytes: &[u8], resolver: Resolver<'_>) -> Result<Self, Error> {
        let obj = Obj::read(bytes)?;
        if obj.faces.len() > Self::MAX_POLYGONS {
            return Err(Error::TooManyPolygons);
        }
        let mut mesh = Self::new();
        let (materials, mut images) = mesh.resolve_materials(&obj, resolver);
        if let Some(Mention { name, line }) = &obj.unknown {
            let message = format!(
                "`{name}` is not a statement about polygons, so it and any like it are skipped"
            );
            mesh.warnings.push(Diagnostic::warning("unknown-statement", message).on_line(*line));
        }
        let is_textured = materials.iter().any(|&material| images[material as usize].is_some());
        let mapping = if is_textured { mesh.read_mapping(bytes) } else { Vec::new() };
        // Some scanners write colours from 0 to 255.
        let is_in_bytes = obj.colours.iter().flatten().flatten().any(|&level| level > 2.0);
        let white = if is_in_bytes { 255.0 } else { 1.0 };
        mesh.polygons.reserve(obj.faces.len());
        for face in &obj.faces {
            let polygon = Polygon::new(
                obj.corners[face.corners.clone()].iter().map(|&vertex| obj.vertices[vertex]),
            );
            if !polygon.is_in_range() {
                return Err(Error::LargeFace { line: face.line });
            }
            let material = face.material.map_or(0, |mention| materials[mention]);
            let polygon = polygon.with_material(material);
            if let Some(image) = &mut images[material as usize]
                && let Some(places) = places(&mapping[face.corners.clone()])
            {
                let coat = mesh.coat(image, resolver)?;
                mesh.push_coated(polygon, &places, &coat)?;
            } else if let Some(colour) = mean_colour(&obj, face) {
                let shade = mesh.tinted(material, colour / white);
                mesh.polygons.push(polygon.with_material(shade));
            } else {
                mesh.polygons.push(polygon);
            }
            mesh.lines.resize(mesh.polygons.len(), face.line);
        }
        mesh.finish()
    }

    /// A plain material times a vertex colour, which alone counts where there is no `Kd`.
    fn tinted(&mut self, material: u32, tint: DVec3) -> u32 {
        let (colour, opacity) = match self.materials[material as usize] {
            Material::Matte(colour) => (colour, 1.0),
            Material::Translucent(colour, opacity) => (colour, opacity),
            _ => unreachable!("skins are added last"),
        };
        let colour = if colour == CLAY { Vec3::ONE } else { colour.into() };
        self.shade((colour * tint.as_vec3()).extend(opacity).into())
    }

    fn read_mapping(&mut self, bytes: &[u8]) -> Vec<Option<[f64; 2]>> {
        let Mapping { corners, fault } = Mapping::read(bytes);
        self.warnings.extend(fault.map(|error| {
            let message = format!("{error}, so faces with such corners get a plain colour");
            Diagnostic::warning("bad-material", message).on_line(error.line)
        }));
        corners
    }

    fn coat(&mut self, image: &mut Image<'_>, resolver: Resolver<'_>) -> Result<Coat, Error> {
        if let Some(coat) = image.coat {
            return Ok(coat);
        }
        let mut maps = image.maps.iter().flatten();
        let first = maps.next().expect("it has a map");
        let placing = |map: &TextureMap| (map.scale, map.offset, map.repeats);
        if let Some(mask) = maps.find(|mask| placing(mask) != placing(first)) {
            return Err(Error::Mask { name: file_name(&mask.file).into() });
        }
        // An image is named from the folder of its material file.
        let folder = image.library.trim_end_matches(|letter| !matches!(letter, '/' | '\\'));
        let read = |name: &str| resolver(&name.replace('\\', "/")).ok();
        let files = image.maps.each_ref().map(|map| {
            let file = &map.as_ref()?.file;
            let is_absolute = file.starts_with(['/', '\\']) || file.contains(':');
            let path = if is_absolute { file.clone() } else { format!("{folder}{file}") };
            Some((path.clone(), move || read(&path).or_else(|| read(file))))
        });
        let files = files.each_ref().map(|own| own.as_ref().map(|own| (&*own.0, &own.1 as _)));
        // `Kd` does not tint an image, because exporters fill it with grey or black beside one.
        let tint = if files[0].is_some() { [1.0; 3] } else { image.colour.map(srgb::decode) };
        let (texture, peak) = self.textures.place(files, Dye { tint, cutoff: None })?;
        // `v` runs up the image, and a constant `v` of 0 must stay on the bottom row.
        let transform = DAffine2::from_cols(DVec2::X, -DVec2::Y, DVec2::Y * FAR_EDGE)
            * DAffine2::from_translation(first.offset.into())
            * DAffine2::from_scale(first.scale.into());
        let wraps = [if first.repeats { Wrap::Repeat } else { Wrap::Clamp }; 2];
        let (opacity, tint) = (peak * image.opacity, [1.0; 3]);
        Ok(*image.coat.insert(Coat { texture, transform, opacity, wraps, tint, two_sided: false }))
    }

    /// The material that each `usemtl` stands for, and the image of each material.
    fn resolve_materials<'a>(
        &mut self,
        obj: &'a Obj,
        resolver: Resolver<'_>,
    ) -> (Vec<u32>, Vec<Option<Image<'a>>>) {
        let (mut names, mut seen) = (MaterialNames::default(), HashSet::new());
        // A missing file explains every missing name.
        let (mut images, mut names_matter) = (vec![None], !obj.libraries.is_empty());
        for library in obj.libraries.iter().filter(|library| seen.insert(&library.name)) {
            let materials = self.read_library(library, resolver);
            names_matter &= materials.is_some();
            for wavefront::Material { name, colour, opacity, map, mask } in
                materials.into_iter().flatten()
            {
                let colour @ [red, green, blue] =
                    colour.map_or(CLAY, |own| own.map(|level| level as f32));
                names.insert(name, self.materials.len() as u32);
                let (opacity, library) = (opacity.unwrap_or(1.0) as f32, &library.name);
                self.materials.push(material([red, green, blue, opacity]));
                // An image's own alpha counts in any case.
                let mask = mask.filter(|mask| map.as_ref().is_none_or(|map| map.file != mask.file));
                let maps = Some([map, mask]).filter(|maps| maps.iter().any(Option::is_some));
                images.push(maps.map(|maps| Image { maps, colour, library, opacity, coat: None }));
            }
        }
        let mut resolved = HashMap::new();
        let mut resolve = |Mention { name, line }: &'a Mention| {
            *resolved.entry(name).or_insert_with(|| {
                let found = names.find(name);
                if found.is_none() && names_matter {
                    // Some exporters name a material after the path of its image.
                    let name = file_name(name);
                    let message =
                        format!("no material is called `{name}`, so its faces get a plain colour");
                    self.warnings
                        .push(Diagnostic::warning("missing-material", message).on_line(*line));
                }
                found.unwrap_or(0)
            })
        };
        (obj.materials.iter().map(&mut resolve).collect(), images)
    }

    fn read_library(
        &mut self,
        Mention { name, line }: &Mention,
        resolver: Resolver<'_>,
    ) -> Option<Vec<wavefront::Material>> {
        // Warnings go into the `explain` page, so they hold no folder, nor words that might.
        let (bytes, name) = (resolver(name), file_name(name));
        let Ok(bytes) = bytes else {
            let message =
                format!("cannot find or read {name}, so its materials get a plain colour");
            self.warnings.push(Diagnostic::warning("missing-material", message).on_line(*line));
            return None;
        };
        let (materials, faults) = wavefront::read_materials(&bytes);
        self.warnings.extend(faults.into_iter().map(|error| {
            Diagnostic::warning("bad-material", format!("{error}, so the line is skipped"))
                .in_file(name)
                .on_line(error.line)
        }));
        Some(materials)
    }
}

/// The mean colour of a face's vertices, if every one has a colour.
fn mean_colour(obj: &Obj, face: &Face) -> Option<DVec3> {
    let corners = &obj.corners[face.corners.clone()];
    let colours = corners.iter().map(|&vertex| obj.colours.get(vertex)?.map(DVec3::from));
    Some(colours.sum::<Option<DVec3>>()? / corners.len() as f64)
}

/// The texture coordinates of a face, if every corner has them.
fn places(corners: &[Option<[f64; 2]>]) -> Option<Vec<DVec2>> {
    corners.iter().map(|place| place.map(DVec2::from)).collect()
}
