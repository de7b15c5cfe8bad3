//! Opens a glTF file and its buffers.

use std::borrow::Cow;
use std::fmt::Display;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use gltf::Glb;
use gltf::buffer::Source;
use gltf::json::{Value, deserialize};

use super::prune::{prune, take_base_colours};
use crate::{Error, Resolver};

pub(super) struct Document {
    /// The scenes, the nodes' transforms, the materials' colours and the buffers, validated.
    pub json: gltf::Document,
    /// The rest, in which a fault matters only if it is used.
    pub rest: Value,
    /// The bytes of each, or why there are none, which matters only if it is used.
    buffers: Vec<Result<Vec<u8>, String>>,
}

pub(super) fn blame(table: &str, index: usize, fault: impl Display) -> Error {
    Error::Gltf { place: format!("{table}[{index}]"), fault: fault.to_string() }
}

pub(super) fn index(value: &Value) -> Option<usize> {
    value
        .as_f64()
        .filter(|number| *number >= 0.0 && number.fract() == 0.0)
        .map(|whole| whole as usize)
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The path in a URI. Escapes that are not UTF-8 stay, so that two such names stay apart.
pub(super) fn unescaped(uri: &str) -> Cow<'_, str> {
    let decoded = percent_encoding::percent_decode_str(uri).decode_utf8();
    decoded.unwrap_or_else(|_| {
        let slashes = ["%2F", "%2f", "%5C", "%5c"];
        slashes.iter().fold(uri.to_owned(), |uri, slash| uri.replace(slash, "/")).into()
    })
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
        let mut rest: Value = deserialize::from_slice(&text).map_err(unreadable)?;
        take_base_colours(&mut rest);
        let json = deserialize::from_value(prune(&mut rest)?).map_err(unreadable)?;
        let json = gltf::Document::from_json(json).map_err(unreadable)?;
        let buffers = json.buffers().map(|buffer| match buffer.source() {
            Source::Bin => {
                blob.take().map(Vec::from).ok_or("the file has no binary chunk for it".into())
            }
            Source::Uri(uri) => fetch(uri, resolver),
        });
        Ok(Self { buffers: buffers.collect(), json, rest })
    }

    /// The number and the object that a reference to one of a table's entries stands for.
    pub fn entry(&self, table: &str, reference: &Value) -> Result<(usize, &Value), Error> {
        let entry = index(reference).and_then(|at| Some((at, self.rest[table].get(at)?)));
        entry.ok_or_else(|| Error::Gltf {
            place: table.into(),
            fault: format!("there is no number {reference}"),
        })
    }

    /// The bytes of a buffer view, and its stride.
    pub fn view(&self, reference: &Value) -> Result<(&[u8], Option<usize>), Error> {
        let (at, _) = self.entry("bufferViews", reference)?;
        let view = self.json.views().nth(at).expect("both have every view");
        let buffer = view.buffer().index();
        let bytes =
            self.buffers[buffer].as_ref().map_err(|cause| blame("buffers", buffer, cause))?;
        let bytes = bytes.get(view.offset()..).and_then(|bytes| bytes.get(..view.length()));
        Ok((
            bytes.ok_or_else(|| blame("bufferViews", at, "it is not within its buffer"))?,
            view.stride(),
        ))
    }

    /// The file of an image, if it is to be had.
    pub fn read_image(&self, image: &Value, resolver: Resolver<'_>) -> Option<Vec<u8>> {
        match image["uri"].as_str() {
            Some(uri) => fetch(uri, resolver).ok(),
            None => Some(self.view(&image["bufferView"]).ok()?.0.into()),
        }
    }
}

fn fetch(uri: &str, resolver: Resolver<'_>) -> Result<Vec<u8>, String> {
    match uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
        Some((_, text)) => BASE64_STANDARD_NO_PAD
            .decode(text.trim_end_matches('='))
            .map_err(|cause| format!("its base64 is damaged: {cause}")),
        None => {
            let name = unescaped(uri);
            resolver(&name).map_err(|cause| format!("cannot read {name}: {cause}"))
        }
    }
}
