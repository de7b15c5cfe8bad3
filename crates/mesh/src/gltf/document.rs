//! Opens a glTF file and its buffers. The `gltf` crate trusts some counts and indices, so those
//! are checked here before it sees them.

use std::fmt::Display;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use gltf::accessor::{DataType, Dimensions};
use gltf::buffer::Source;
use gltf::json::{Value, deserialize};
use gltf::{Accessor, Glb, Primitive, Semantic};

use super::base_map::{BaseMap, ImageSource, base_maps, take_uris};
use super::prune::prune;
use crate::{Error, Mesh, Resolver};

pub(super) struct Document {
    pub json: gltf::Document,
    /// The bytes of each, or why there are none, which matters only if it is used.
    buffers: Vec<Result<Vec<u8>, String>>,
    /// By material.
    pub base_maps: Vec<Option<BaseMap>>,
    /// By image.
    uris: Vec<Value>,
    /// Whether some nodes stand for many copies, of which one is read.
    pub has_instances: bool,
}

pub(super) fn blame(table: &str, index: usize, fault: impl Display) -> Error {
    Error::Gltf { place: format!("{table}[{index}]"), fault: fault.to_string() }
}

fn unreadable(cause: impl Display) -> Error {
    Error::Gltf { place: "it is not valid glTF".into(), fault: cause.to_string() }
}

impl Document {
    pub fn open(bytes: &[u8], resolver: Resolver<'_>) -> Result<Self, Error> {
        if let [b'g', b'l', b'T', b'F', _, _, _, _, ..12, 0, 0, 0, ..] = bytes {
            return Err(unreadable("its header gives a length shorter than itself"));
        }
        let (text, mut blob) = if bytes.starts_with(b"glTF") {
            let glb = Glb::from_slice(bytes).map_err(unreadable)?;
            (glb.json, glb.bin)
        } else {
            (bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).into(), None)
        };
        let mut root: Value = deserialize::from_slice(&text).map_err(unreadable)?;
        let has_instances = root["extensionsUsed"]
            .as_array()
            .is_some_and(|names| names.contains(&"EXT_mesh_gpu_instancing".into()));
        let (base_maps, uris) = (base_maps(&root), take_uris(&mut root));
        prune(&mut root, &base_maps)?;
        let json = gltf::Document::from_json(deserialize::from_value(root).map_err(unreadable)?)
            .map_err(unreadable)?;
        let buffers = json.buffers().map(|buffer| match buffer.source() {
            Source::Bin => {
                blob.take().map(Vec::from).ok_or("the file has no binary chunk for it".into())
            }
            Source::Uri(uri) => fetch(uri, resolver),
        });
        Ok(Self { buffers: buffers.collect(), json, base_maps, uris, has_instances })
    }

    /// The file of an image, if it is to be had.
    pub fn read_image(&self, source: &ImageSource, resolver: Resolver<'_>) -> Option<Vec<u8>> {
        match *source {
            ImageSource::Uri(image) => fetch(self.uris[image].as_str()?, resolver).ok(),
            ImageSource::View(view) => {
                let view = self.json.views().nth(view)?;
                let buffer = self.buffers[view.buffer().index()].as_ref().ok()?;
                Some(buffer.get(view.offset()..)?.get(..view.length())?.into())
            }
        }
    }

    /// The texture coordinates of each of a primitive's vertices, if it has a use for any.
    pub fn read_places(
        &self,
        part: &Primitive<'_>,
        vertices: usize,
    ) -> Result<Option<Vec<[f32; 2]>>, Error> {
        let Some(accessor) = part.get(&Semantic::TexCoords(0)) else { return Ok(None) };
        check(&accessor, Dimensions::Vec2, &[DataType::U8, DataType::U16, DataType::F32])?;
        if accessor.count() < vertices {
            return Err(blame("accessors", accessor.index(), "it is shorter than the positions"));
        }
        part.reader(|buffer| self.buffers[buffer.index()].as_deref().ok())
            .read_tex_coords(0)
            .map(|places| places.into_f32().take(vertices).collect::<Vec<_>>())
            .filter(|places| places.len() == vertices)
            .map(Some)
            .ok_or_else(|| self.lack(&accessor))
    }

    /// Why an accessor gave no data.
    fn lack(&self, accessor: &Accessor<'_>) -> Error {
        match accessor
            .view()
            .map(|view| view.buffer().index())
            .map(|buffer| (buffer, &self.buffers[buffer]))
        {
            Some((buffer, Err(cause))) => blame("buffers", buffer, cause),
            _ => blame("accessors", accessor.index(), "its data is not within its buffer"),
        }
    }

    /// The positions of a primitive, and the index of each of its corners, in range.
    pub fn read_part(&self, part: &Primitive<'_>) -> Result<(Vec<[f32; 3]>, Vec<u32>), Error> {
        let reader = part.reader(|buffer| self.buffers[buffer.index()].as_deref().ok());
        let accessor = part.get(&Semantic::Positions).expect("validation insists on positions");
        check(&accessor, Dimensions::Vec3, &[DataType::F32])?;
        let positions: Vec<_> = reader
            .read_positions()
            .ok_or_else(|| self.lack(&accessor))?
            .take(accessor.count())
            .collect();
        let Some(list) = part.indices() else {
            let indices = (0..positions.len() as u32).collect();
            return if positions.len() == accessor.count() {
                Ok((positions, indices))
            } else {
                Err(self.lack(&accessor))
            };
        };
        check(&list, Dimensions::Scalar, &[DataType::U8, DataType::U16, DataType::U32])?;
        let indices = reader
            .read_indices()
            .map(|indices| indices.into_u32().take(list.count()).collect::<Vec<_>>());
        let indices = indices
            .filter(|indices| indices.len() == list.count())
            .ok_or_else(|| self.lack(&list))?;
        match indices.iter().find(|&&index| index as usize >= positions.len()) {
            Some(index) => Err(blame(
                "accessors",
                list.index(),
                format!("it names vertex {index}, but there are only {}", positions.len()),
            )),
            None => Ok((positions, indices)),
        }
    }
}

fn fetch(uri: &str, resolver: Resolver<'_>) -> Result<Vec<u8>, String> {
    match uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
        Some((_, text)) => BASE64_STANDARD_NO_PAD
            .decode(text.trim_end_matches('='))
            .map_err(|cause| format!("its base64 is damaged: {cause}")),
        None => {
            let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
            resolver(&name).map_err(|cause| format!("cannot read {name}: {cause}"))
        }
    }
}

fn check(accessor: &Accessor<'_>, dimensions: Dimensions, types: &[DataType]) -> Result<(), Error> {
    let fits = |view: gltf::buffer::View<'_>, offset: usize, size: usize| {
        view.stride().is_none_or(|stride| stride >= size)
            && u32::try_from(view.offset() | view.length() | offset).is_ok()
    };
    let sparse_fits = |sparse: gltf::accessor::sparse::Sparse<'_>| {
        (1..=accessor.count()).contains(&sparse.count())
            && fits(
                sparse.indices().view(),
                sparse.indices().offset(),
                sparse.indices().index_type().size(),
            )
            && fits(sparse.values().view(), sparse.values().offset(), accessor.size())
    };
    let is_sound = accessor.dimensions() == dimensions
        && types.contains(&accessor.data_type())
        && (1..=3 * Mesh::MAX_POLYGONS).contains(&accessor.count())
        && accessor.view().is_none_or(|view| fits(view, accessor.offset(), accessor.size()))
        && accessor.sparse().is_none_or(sparse_fits);
    if is_sound {
        Ok(())
    } else {
        Err(blame(
            "accessors",
            accessor.index(),
            "its type, count, offset or stride does not suit its use",
        ))
    }
}
