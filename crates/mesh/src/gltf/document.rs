//! Opens a glTF file and its buffers. The `gltf` crate trusts some counts and indices, so those
//! are checked here before it sees them.

use std::fmt::Display;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use gltf::accessor::{DataType, Dimensions};
use gltf::buffer::Source;
use gltf::{Accessor, Gltf, Primitive, Semantic};

use crate::{Error, Mesh, Resolver};

/// Extensions that leave the shape alone, and so need not be understood.
const COSMETIC: [&str; 4] = ["_materials_", "_texture_", "_lights_", "_animation_"];

pub(super) struct Document {
    pub json: gltf::Document,
    buffers: Vec<Vec<u8>>,
}

pub(super) fn fault(table: &str, index: usize, fault: impl Display) -> Error {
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
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let Gltf { document, mut blob } =
            Gltf::from_slice_without_validation(bytes).map_err(unreadable)?;
        let mut root = document.into_json();
        root.extensions_required.retain(|name| !COSMETIC.iter().any(|kind| name.contains(kind)));
        if let Some(name) = root.extensions_required.first() {
            return Err(fault(
                "extensionsRequired",
                0,
                format!("{name} is not read; export without it"),
            ));
        }
        // Nothing is drawn from these, so a fault in them is no reason to refuse the shape.
        root.animations.clear();
        root.textures.iter_mut().for_each(|texture| texture.source = gltf::json::Index::new(0));
        root.images = vec![gltf::json::deserialize::from_str("{}").map_err(unreadable)?];
        for (index, mesh) in root.meshes.iter().enumerate() {
            let mut accessors = mesh.primitives.iter().flat_map(|part| part.attributes.values());
            if let Some(missing) =
                accessors.find(|accessor| accessor.value() >= root.accessors.len())
            {
                return Err(fault("meshes", index, format!("there is no accessor {missing}")));
            }
        }
        let json = gltf::Document::from_json(root).map_err(unreadable)?;
        let buffers = json.buffers().map(|buffer| {
            let bytes = match buffer.source() {
                Source::Bin => blob.take().ok_or("the file has no binary chunk for it".into()),
                Source::Uri(uri) => fetch(uri, resolver),
            };
            bytes.map_err(|cause| fault("buffers", buffer.index(), cause))
        });
        Ok(Self { buffers: buffers.collect::<Result<_, _>>()?, json })
    }

    /// The positions of a primitive, and the index of each of its corners, in range.
    pub fn read_part(&self, part: &Primitive<'_>) -> Result<(Vec<[f32; 3]>, Vec<u32>), Error> {
        let reader = part.reader(|buffer| self.buffers.get(buffer.index()).map(Vec::as_slice));
        let outside = |accessor: &Accessor<'_>| {
            fault("accessors", accessor.index(), "its data is not within its buffer")
        };
        let accessor = part.get(&Semantic::Positions).expect("validation insists on positions");
        check(&accessor, Dimensions::Vec3, &[DataType::F32])?;
        let positions: Vec<_> = reader
            .read_positions()
            .ok_or_else(|| outside(&accessor))?
            .take(accessor.count())
            .collect();
        let Some(list) = part.indices() else {
            let indices = (0..positions.len() as u32).collect();
            return if positions.len() == accessor.count() {
                Ok((positions, indices))
            } else {
                Err(outside(&accessor))
            };
        };
        check(&list, Dimensions::Scalar, &[DataType::U8, DataType::U16, DataType::U32])?;
        let indices = reader
            .read_indices()
            .map(|indices| indices.into_u32().take(list.count()).collect::<Vec<_>>());
        let indices = indices
            .filter(|indices| indices.len() == list.count())
            .ok_or_else(|| outside(&list))?;
        match indices.iter().find(|&&index| index as usize >= positions.len()) {
            Some(index) => Err(fault(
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
        Err(fault(
            "accessors",
            accessor.index(),
            "its type, count, offset or stride does not suit its use",
        ))
    }
}
