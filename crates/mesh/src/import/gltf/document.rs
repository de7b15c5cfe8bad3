//! Opens a glTF file and its buffers.

use std::borrow::Cow;
use std::fmt::Display;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use drova_formats::without_bom;
use gltf::json::{Value, deserialize};
use serde::Deserialize;

use super::glb;
use crate::{Error, Resolver};

/// Parts of the names of extensions that are read, or that leave the shapes alone.
const HARMLESS: [&str; 6] =
    ["_materials_", "_texture_", "_lights_", "_animation_", "_node_", "_gpu_instancing"];

pub(super) struct Document<'a> {
    /// Read only where it is used. The `gltf` crate's own reader refuses much that is legal.
    pub json: Value,
    resolver: Resolver<'a>,
    /// The bytes of each, or why there are none, which matters only if it is used.
    buffers: Vec<Result<Cow<'a, [u8]>, String>>,
}

pub(super) fn fault_in(table: &str, index: usize, fault: impl Display) -> Error {
    Error::Gltf { place: format!("{table}[{index}]"), fault: fault.to_string() }
}

pub(super) fn index(value: &Value) -> Option<usize> {
    let number = value.as_f64()?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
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

pub(super) fn unreadable(cause: impl Display) -> Error {
    Error::Gltf { place: "it is not valid glTF".into(), fault: cause.to_string() }
}

/// A field, or its `default` if it is missing.
pub(super) fn parse<'a, T: Deserialize<'a>>(field: &'a Value, default: T) -> Result<T, Error> {
    Ok(Option::deserialize(field).map_err(unreadable)?.unwrap_or(default))
}

impl<'a> Document<'a> {
    pub fn open(bytes: &'a [u8], resolver: Resolver<'a>) -> Result<Self, Error> {
        let (text, mut blob) =
            if bytes.starts_with(glb::MAGIC) { glb::chunks(bytes)? } else { (bytes, None) };
        let json: Value = deserialize::from_slice(without_bom(text)).map_err(unreadable)?;
        check_version(&json)?;
        let required: Vec<&str> = parse(&json["extensionsRequired"], Vec::new())?;
        let is_harmless = |name: &str| HARMLESS.iter().any(|kind| name.contains(kind));
        if let Some((at, name)) = required.iter().enumerate().find(|(_, name)| !is_harmless(name)) {
            let fault = format!("{name:?} is not read; export without it");
            return Err(fault_in("extensionsRequired", at, fault));
        }
        let buffers = list(&json["buffers"]).iter().map(|buffer| match buffer["uri"].as_str() {
            Some(uri) => fetch(uri, resolver).map(Cow::from),
            None => blob.take().map(Cow::from).ok_or("the file has no binary chunk for it".into()),
        });
        Ok(Self { buffers: buffers.collect(), json, resolver })
    }

    /// The number and the object that a reference to one of a table's entries stands for.
    pub fn entry(&self, table: &str, reference: &Value) -> Result<(usize, &Value), Error> {
        let entry = index(reference).and_then(|at| Some((at, self.json[table].get(at)?)));
        let fault = || format!("there is no number {reference}");
        entry.ok_or_else(|| Error::Gltf { place: table.into(), fault: fault() })
    }

    /// The bytes of a buffer view, and its stride.
    pub fn view(&self, reference: &Value) -> Result<(&[u8], Option<usize>), Error> {
        let (at, view) = self.entry("bufferViews", reference)?;
        let (buffer, _) = self.entry("buffers", &view["buffer"])?;
        let bytes =
            self.buffers[buffer].as_ref().map_err(|cause| fault_in("buffers", buffer, cause))?;
        let rest = view.get("byteOffset").map_or(Some(0), index).and_then(|at| bytes.get(at..));
        let bytes = rest.and_then(|rest| rest.get(..index(&view["byteLength"])?));
        let bytes =
            bytes.ok_or_else(|| fault_in("bufferViews", at, "it is not within its buffer"))?;
        Ok((bytes, index(&view["byteStride"]).filter(|&stride| stride > 0)))
    }

    /// The file of an image, if it is to be had.
    pub fn image(&self, image: &Value) -> Option<Vec<u8>> {
        match image["uri"].as_str() {
            Some(uri) => fetch(uri, self.resolver).ok(),
            None => Some(self.view(&image["bufferView"]).ok()?.0.into()),
        }
    }
}

fn check_version(json: &Value) -> Result<(), Error> {
    let version = &json.get("asset").ok_or_else(|| unreadable("it has no `asset`"))?["version"];
    // Version 1 keeps its objects by name, and may not say that it is version 1.
    let unstated = if json["meshes"].is_object() { 1.0 } else { 2.0 };
    let stated = version.as_str().and_then(|text| text.split('.').next()?.parse().ok());
    match stated.or(version.as_f64()).unwrap_or(unstated) as u32 {
        2 => Ok(()),
        major => Err(other_version(major)),
    }
}

pub(super) fn other_version(major: u32) -> Error {
    let fault =
        format!("this is glTF {major}.0, and only 2.0 is read; convert it, or export it again");
    Error::Gltf { place: "asset.version".into(), fault }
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
