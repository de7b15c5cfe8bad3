//! OBJ records to polygons and materials.

use std::collections::{HashMap, HashSet};

use drova_formats::wavefront::{self, Mention, Obj};
use drova_report::Diagnostic;
use drova_tree::polygons::Polygon;

use crate::{CLAY, Error, Mesh, Resolver, material};

impl Mesh {
    /// Reads an OBJ file and its materials.
    pub fn from_obj(bytes: &[u8], resolver: Resolver<'_>) -> Result<Self, Error> {
        let obj = Obj::read(bytes)?;
        if obj.faces.len() > Self::MAX_POLYGONS {
            return Err(Error::TooManyPolygons);
        }
        let mut mesh = Self::new();
        let materials = mesh.resolve_materials(&obj, resolver);
        if let Some(Mention { name, line }) = &obj.unknown {
            let message = format!(
                "`{name}` is not a statement about polygons, so it and any like it are skipped"
            );
            mesh.warnings.push(Diagnostic::warning("unknown-statement", message).on_line(*line));
        }
        mesh.polygons.reserve(obj.faces.len());
        for face in &obj.faces {
            let polygon = Polygon::new(
                obj.corners[face.corners.clone()].iter().map(|&vertex| obj.vertices[vertex]),
            );
            if !polygon.is_in_range() {
                return Err(Error::LargeFace { line: face.line });
            }
            mesh.polygons
                .push(polygon.with_material(face.material.map_or(0, |mention| materials[mention])));
        }
        mesh.unless_empty()
    }

    /// The material that each `usemtl` stands for.
    fn resolve_materials(&mut self, obj: &Obj, resolver: Resolver<'_>) -> Vec<u32> {
        let (mut exact, mut any_case, mut seen) = (HashMap::new(), HashMap::new(), HashSet::new());
        for library in obj.libraries.iter().filter(|library| seen.insert(&library.name)) {
            for wavefront::Material { name, colour, opacity } in
                self.read_library(library, resolver)
            {
                let [red, green, blue] =
                    colour.map_or(CLAY, |colour| colour.map(|channel| channel as f32));
                any_case.insert(name.to_lowercase(), self.materials.len() as u32);
                exact.insert(name, self.materials.len() as u32);
                self.materials.push(material([red, green, blue, opacity.unwrap_or(1.0) as f32]));
            }
        }
        // A missing file has explained every missing name.
        let names_matter = self.warnings.is_empty() && !obj.libraries.is_empty();
        let mut resolve = |Mention { name, line }: &Mention| {
            *exact.entry(name.clone()).or_insert_with(|| {
                let found = any_case.get(&name.to_lowercase()).copied();
                if found.is_none() && names_matter {
                    let message =
                        format!("no material is called `{name}`, so its faces get a plain colour");
                    self.warnings
                        .push(Diagnostic::warning("missing-material", message).on_line(*line));
                }
                found.unwrap_or(0)
            })
        };
        obj.materials.iter().map(&mut resolve).collect()
    }

    fn read_library(
        &mut self,
        Mention { name, line }: &Mention,
        resolver: Resolver<'_>,
    ) -> Vec<wavefront::Material> {
        let bytes = resolver(name).unwrap_or_else(|cause| {
            let message =
                format!("cannot read {name}, so its materials get a plain colour: {cause}");
            self.warnings.push(Diagnostic::warning("missing-material", message).on_line(*line));
            Vec::new()
        });
        let (materials, faults) = wavefront::read_materials(&bytes);
        self.warnings.extend(faults.into_iter().map(|error| {
            Diagnostic::warning("bad-material", format!("{error}, so the line is skipped"))
                .in_file(name)
                .on_line(error.line)
        }));
        materials
    }
}
