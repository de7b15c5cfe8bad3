//! OBJ records to polygons and materials.

use std::collections::{HashMap, HashSet};

use drova_formats::wavefront::{self, Mapping, MaterialNames, Mention, Obj, TextureMap, file_name};
use drova_report::{Code, Diagnostic};
use drova_tree::polygons::Polygon;
use glam::{DAffine2, DVec2, DVec3, Vec4};

use super::mapping::{FaceTexture, V_UPWARDS, Wrap};
use super::textures::{Factors, ImageFile};
use super::{CLAY, MeshBuilder, srgb};
use crate::error::MAX_POLYGONS;
use crate::{Error, Mesh, Resolver};

/// A material's `map_Kd` and `map_d`, which are read when a face first needs them.
struct Image<'a> {
    maps: [Option<TextureMap>; 2],
    /// `Kd` and the opacity.
    colour: [f32; 4],
    /// The material file that names it.
    library: &'a str,
    texture: Option<FaceTexture>,
}

impl Mesh {
    /// Reads an OBJ file with its materials and their textures.
    pub fn from_obj(bytes: &[u8], resolver: Resolver<'_>) -> Result<Self, Error> {
        let obj = Obj::read(bytes)?;
        if obj.faces.len() > MAX_POLYGONS {
            return Err(Error::TooManyPolygons);
        }
        let mut mesh = MeshBuilder::new();
        let (materials, mut images) = mesh.resolve_materials(&obj, resolver);
        if let Some(Mention { name, line }) = &obj.unknown {
            let message = format!(
                "`{name}` is not a statement about polygons, so it and any like it are skipped"
            );
            mesh.warn(Code::UnknownStatement, *line, message);
        }
        let is_textured = materials.iter().any(|&material| images[material as usize].is_some());
        let mapping = if is_textured { mesh.read_mapping(bytes) } else { Vec::new() };
        // Some scanners write colours from 0 to 255.
        let is_in_bytes = obj.colours.iter().flatten().flatten().any(|&level| level > 2.0);
        let white = if is_in_bytes { 255.0 } else { 1.0 };
        mesh.polygons.reserve(obj.faces.len());
        for face in &obj.faces {
            let corners = &obj.corners[face.corners.clone()];
            let polygon = Polygon::new(corners.iter().map(|&vertex| obj.vertices[vertex]));
            if !polygon.is_in_range() {
                return Err(Error::LargeFace { line: face.line });
            }
            let material = face.material.map_or(0, |mention| materials[mention]);
            let polygon = polygon.with_material(material);
            let uvs = || mapping[face.corners.clone()].iter().map(|uv| uv.map(DVec2::from));
            if let Some(image) = &mut images[material as usize]
                && let Some(uvs) = Option::<Vec<_>>::from_iter(uvs())
            {
                let texture = mesh.load_texture(image, resolver)?;
                mesh.push_textured(polygon, &uvs, &texture)?;
            } else {
                let tinted =
                    mean_colour(&obj, corners).map(|tint| mesh.tinted(material, tint / white));
                mesh.polygons.push(polygon.with_material(tinted.unwrap_or(material)));
            }
            mesh.lines.resize(mesh.polygons.len(), face.line);
        }
        mesh.finish()
    }
}

impl<'r> MeshBuilder<'r> {
    /// A plain material times a vertex colour, which alone counts where there is no `Kd`.
    fn tinted(&mut self, material: u32, tint: DVec3) -> u32 {
        let own = Vec4::from(self.colours[material as usize]).clamp(Vec4::ZERO, Vec4::ONE);
        let own = if own.to_array()[..3] == CLAY[..3] { Vec4::ONE.with_w(own.w) } else { own };
        self.vertex_colour((own * tint.as_vec3().extend(1.0)).into())
    }

    fn warn(&mut self, code: Code, line: usize, message: String) {
        self.warnings.push(Diagnostic::warning(code, message).on_line(line));
    }

    fn read_mapping(&mut self, bytes: &[u8]) -> Vec<Option<[f64; 2]>> {
        let Mapping { corners, fault } = Mapping::read(bytes);
        if let Some(error) = fault {
            let message = format!("{error}, so faces with such corners get a plain colour");
            self.warn(Code::BadMaterial, error.line, message);
        }
        corners
    }

    fn load_texture(
        &mut self,
        image: &mut Image<'_>,
        resolver: Resolver<'r>,
    ) -> Result<FaceTexture, Error> {
        if let Some(texture) = image.texture {
            return Ok(texture);
        }
        let mut maps = image.maps.iter().flatten();
        let first = maps.next().expect("it has a map");
        let placing = |map: &TextureMap| (map.scale, map.offset, map.repeats);
        if let Some(mask) = maps.find(|mask| placing(mask) != placing(first)) {
            return Err(Error::Mask { name: file_name(&mask.file).into() });
        }
        // An image is named from the folder of its material file.
        let folder = image.library.trim_end_matches(|letter| !matches!(letter, '/' | '\\'));
        let read = move |name: &str| resolver(&name.replace('\\', "/")).ok();
        let files = image.maps.each_ref().map(|map| {
            let file = map.as_ref()?.file.clone();
            let is_absolute = file.starts_with(['/', '\\']) || file.contains(':');
            let path = if is_absolute { file.clone() } else { format!("{folder}{file}") };
            Some(ImageFile::new(path.clone(), move || read(&path).or_else(|| read(&file))))
        });
        let [colour @ .., opacity] = image.colour;
        // `Kd` does not tint an image, because exporters fill it with grey or black beside one.
        let tint = if files[0].is_some() { [1.0; 3] } else { colour.map(srgb::decode) };
        let index = self.textures.plan(files, Factors { tint, cutoff: None })?;
        let transform = V_UPWARDS
            * DAffine2::from_translation(first.offset.into())
            * DAffine2::from_scale(first.scale.into());
        let wraps = [if first.repeats { Wrap::Repeat } else { Wrap::Clamp }; 2];
        Ok(*image
            .texture
            .insert(FaceTexture { opacity, ..FaceTexture::new(index, transform, wraps) }))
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
        let mut undrawn = vec![Vec::new()];
        for mention in obj.libraries.iter().filter(|library| seen.insert(&library.name)) {
            let (library, materials) = (&mention.name, self.read_library(mention, resolver));
            names_matter &= materials.is_some();
            for own in materials.into_iter().flatten() {
                let wavefront::Material { name, colour, opacity, map, mask, others } = own;
                undrawn.push(others);
                let plain =
                    colour.map_or(CLAY.into(), |own| DVec3::from(own).as_vec3().extend(1.0));
                let colour = Vec4::with_w(plain, opacity.unwrap_or(1.0) as f32).into();
                names.insert(name, self.colours.len() as u32);
                self.colours.push(colour);
                // An image's own alpha counts in any case.
                let mask = mask.filter(|mask| map.as_ref().is_none_or(|map| map.file != mask.file));
                let maps = Some([map, mask]).filter(|maps| maps.iter().any(Option::is_some));
                images.push(maps.map(|maps| Image { maps, colour, library, texture: None }));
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
                    self.warn(Code::MissingMaterial, *line, message);
                }
                let material = found.unwrap_or(0);
                self.undrawn.extend(undrawn[material as usize].drain(..));
                material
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
            self.warn(Code::MissingMaterial, *line, message);
            return None;
        };
        let (materials, faults) = wavefront::read_materials(&bytes);
        for error in faults {
            let message = format!("{error}, so the line is skipped");
            let found = Diagnostic::warning(Code::BadMaterial, message);
            self.warnings.push(found.in_file(name).on_line(error.line));
        }
        Some(materials)
    }
}

/// The mean colour of a face's vertices, if every one has a colour.
fn mean_colour(obj: &Obj, corners: &[usize]) -> Option<DVec3> {
    let colours = corners.iter().map(|&vertex| obj.colours.get(vertex)?.map(DVec3::from));
    Some(colours.sum::<Option<DVec3>>()? / corners.len() as f64)
}
