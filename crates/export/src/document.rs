//! A glTF document, and the `.glb` file that holds it with its buffer.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use png::ColorType;
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use crate::Error;
use crate::frame::Frame;

/// OpenGL's numbers for the types of data, and for the buffers of vertices and of indices.
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34_962;
const ELEMENT_ARRAY_BUFFER: u32 = 34_963;

/// Images wait to be compressed side by side, until they take so much memory.
const MAX_BARE_BYTES: usize = 200 << 20;

/// Triangles with one material, in glTF's coordinates. Any list after `normals` may be empty.
#[derive(Default)]
pub(crate) struct Primitive {
    pub material: usize,
    pub indices: Vec<u32>,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub texture_uvs: Vec<[f32; 2]>,
    pub lightmap_uvs: Vec<[f32; 2]>,
    /// In linear light.
    pub colours: Vec<[f32; 3]>,
}

/// The world, an entity or a thing, in the level's coordinates.
#[derive(Default)]
pub(crate) struct Node<'a> {
    pub name: String,
    pub mesh: Option<usize>,
    pub origin: DVec3,
    /// Degrees of pitch downwards, yaw and roll.
    pub angles: DVec3,
    pub keys: &'a [(String, String)],
}

pub(crate) struct Image {
    pub name: String,
    pub size: [u32; 2],
    pub channels: ColorType,
    pub pixels: Vec<u8>,
}

pub(crate) struct Document {
    pub frame: Frame,
    /// Each list of the document, by its key. glTF allows none that is empty.
    lists: BTreeMap<&'static str, Vec<Value>>,
    /// Those that are not yet in the buffer.
    images: Vec<Image>,
    buffer: Vec<u8>,
    /// Whether a coordinate has outgrown 32 bits.
    has_overflowed: bool,
}

impl Document {
    pub fn new(frame: Frame) -> Self {
        let (lists, images, buffer) = Default::default();
        Self { frame, lists, images, buffer, has_overflowed: false }
    }

    /// Adds to one of its lists, and gives the place there.
    pub fn add(&mut self, list: &'static str, item: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(item);
        list.len() - 1
    }

    pub fn add_texture(&mut self, image: Image, sampler: usize) -> usize {
        let source = self.lists.get("textures").map_or(0, Vec::len);
        let texture = json!({ "name": image.name, "source": source, "sampler": sampler });
        self.images.push(image);
        if self.images.iter().map(|image| image.pixels.len()).sum::<usize>() > MAX_BARE_BYTES {
            self.store_images();
        }
        self.add("textures", texture)
    }

    /// There is none if there is nothing to draw.
    pub fn add_mesh(&mut self, name: &str, primitives: Vec<Primitive>) -> Option<usize> {
        let drawn = primitives.iter().filter(|primitive| !primitive.indices.is_empty());
        let all: Vec<_> = drawn.map(|primitive| self.add_primitive(primitive)).collect();
        (!all.is_empty()).then(|| self.add("meshes", json!({ "name": name, "primitives": all })))
    }

    pub fn add_node(&mut self, Node { name, mesh, origin, angles, keys }: Node<'_>) {
        let (place, mut node) = (self.frame.point(origin), json!({ "name": name }));
        self.has_overflowed |= !place.is_finite();
        let extras: Map<_, _> = keys.iter().map(|(key, it)| (key.clone(), json!(it))).collect();
        let parts = [
            ("mesh", mesh.map(Value::from)),
            ("translation", (place != Vec3::ZERO).then(|| json!(place.to_array()))),
            ("rotation", (angles != DVec3::ZERO).then(|| json!(self.frame.rotation(angles)))),
            ("extras", (!extras.is_empty()).then(|| extras.into())),
        ];
        for (key, part) in parts {
            part.into_iter().for_each(|part| node[key] = part);
        }
        self.add("nodes", node);
    }

    fn add_primitive(&mut self, own: &Primitive) -> Value {
        let [positions, normals] = [&own.positions, &own.normals]
            .map(|vectors| Vec::from_iter(vectors.iter().flat_map(Vec3::to_array)));
        let lists = [
            ("POSITION", 3, &positions[..]),
            ("NORMAL", 3, &normals),
            ("TEXCOORD_0", 2, own.texture_uvs.as_flattened()),
            ("TEXCOORD_1", 2, own.lightmap_uvs.as_flattened()),
            ("COLOR_0", 3, own.colours.as_flattened()),
        ];
        let mut attributes = json!({});
        for (name, width, numbers) in lists.into_iter().filter(|list| !list.2.is_empty()) {
            self.has_overflowed |= !numbers.iter().all(|number| number.is_finite());
            let bytes = numbers.iter().flat_map(|number| number.to_le_bytes());
            let mut accessor = json!({
                "bufferView": self.add_view(bytes, json!({ "target": ARRAY_BUFFER })),
                "componentType": FLOAT,
                "count": numbers.len() / width,
                "type": format!("VEC{width}"),
            });
            let limits = [("min", Vec3::min as fn(_, _) -> _), ("max", Vec3::max)];
            for (key, pick) in limits.into_iter().filter(|_| name == "POSITION") {
                accessor[key] =
                    json!(own.positions.iter().copied().reduce(pick).map(<[f32; 3]>::from));
            }
            attributes[name] = self.add("accessors", accessor).into();
        }
        let bytes = own.indices.iter().flat_map(|index| index.to_le_bytes());
        let indices = json!({
            "bufferView": self.add_view(bytes, json!({ "target": ELEMENT_ARRAY_BUFFER })),
            "componentType": UNSIGNED_INT,
            "count": own.indices.len(),
            "type": "SCALAR",
        });
        let indices = self.add("accessors", indices);
        json!({ "attributes": attributes, "indices": indices, "material": own.material })
    }

    fn add_view(&mut self, bytes: impl IntoIterator<Item = u8>, mut view: Value) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(bytes);
        (view["buffer"], view["byteOffset"]) = (0.into(), start.into());
        view["byteLength"] = (self.buffer.len() - start).into();
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    fn store_images(&mut self) {
        let images = std::mem::take(&mut self.images);
        let files: Vec<_> = images.par_iter().map(Image::to_png).collect();
        for (Image { name, .. }, file) in images.into_iter().zip(files) {
            let view = self.add_view(file, json!({}));
            self.add(
                "images",
                json!({ "name": name, "bufferView": view, "mimeType": "image/png" }),
            );
        }
    }

    pub fn into_glb(mut self) -> Result<Vec<u8>, Error> {
        self.store_images();
        if !self.buffer.is_empty() {
            self.add("buffers", json!({ "byteLength": self.buffer.len() }));
        }
        let nodes = Vec::from_iter(0..self.lists.get("nodes").map_or(0, Vec::len));
        let extras = json!({ "units_per_metre": self.frame.units_per_metre });
        let mut root = json!({
            "asset": { "version": "2.0", "generator": "drova", "extras": extras },
            "scene": 0,
            "scenes": [{ "nodes": nodes }],
        });
        self.lists.into_iter().for_each(|(key, list)| root[key] = list.into());
        glb(root.to_string().into(), self.buffer)
            .filter(|_| !self.has_overflowed)
            .ok_or(Error::TooLarge)
    }
}

impl Image {
    fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size[0], self.size[1]);
        encoder.set_color(self.channels);
        let written = encoder.write_header().and_then(|mut png| png.write_image_data(&self.pixels));
        written.expect("the pixels fill the size");
        file
    }
}

/// A header, and a chunk for each of the two that is not empty.
fn glb(mut json: Vec<u8>, buffer: Vec<u8>) -> Option<Vec<u8>> {
    json.resize(json.len().next_multiple_of(4), b' ');
    let chunks = [(b"JSON", json), (b"BIN\0", buffer)];
    let chunks = || chunks.iter().filter(|(_, bytes)| !bytes.is_empty());
    let length =
        u32::try_from(12 + chunks().map(|(_, bytes)| 8 + bytes.len()).sum::<usize>()).ok()?;
    let mut file = [*b"glTF", 2_u32.to_le_bytes(), length.to_le_bytes()].concat();
    for (kind, bytes) in chunks() {
        file.extend([(bytes.len() as u32).to_le_bytes(), **kind].as_flattened());
        file.extend(bytes);
    }
    Some(file)
}
