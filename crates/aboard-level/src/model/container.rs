//! The JSON of a glTF file and the bytes of its buffers.

use std::borrow::Cow;

use gltf::json::{Buffer, Root};
use gltf::{Document, Glb};
use serde::Deserialize;

use super::{ModelError, Result, broken, json};
use crate::error::excerpt;
use crate::files::{self, Resolver};
use crate::limits;

const GLB_HEADER_BYTES: u32 = 12;
pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

#[derive(Debug)]
pub(super) struct Container {
    /// Not validated as a whole: a fault in a texture is no reason to refuse the geometry.
    pub document: Document,
    pub buffers: Vec<Vec<u8>>,
}

impl Container {
    pub fn parse(bytes: &[u8], files: &mut Resolver) -> Result<Self> {
        let (mut root, mut blob) = split(bytes)?;
        refuse_extensions(&root)?;

        let mut total = 0;
        let mut buffers = Vec::new();
        for (index, buffer) in root.buffers.iter_mut().enumerate() {
            let data = match buffer.uri.take() {
                _ if is_placeholder(buffer)? => Vec::new(),
                // Only the first is that of a `.glb`, and meshopt need not mark its placeholders.
                None if index > 0 && root.extensions_required.iter().any(|it| MESHOPT.contains(&it.as_str())) => {
                    Vec::new()
                }
                Some(uri) => fetch(&uri, files)?,
                None => blob.take().map_or_else(|| broken(format!("buffer {index} has no data")), |b| Ok(b.into()))?,
            };
            total += data.len() as u64;
            files::check_size(total, limits::MAX_ASSET_BYTES).map_err(ModelError::Unreadable)?;
            buffers.push(data);
        }
        #[cfg(feature = "meshopt")]
        super::meshopt::decode_views(&mut root, &mut buffers, total)?;
        Ok(Self { document: Document::from_json_without_validation(root), buffers })
    }

    /// The bytes of a buffer view.
    #[cfg(feature = "draco")]
    pub fn view(&self, index: gltf::json::Index<gltf::json::buffer::View>) -> Result<&[u8]> {
        let view = super::item(&self.json().buffer_views, index, "buffer view")?;
        bytes_of(&self.buffers, view.buffer.value(), view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0)
    }

    pub fn json(&self) -> &Root {
        self.document.as_json()
    }
}

/// The JSON, and the buffer that a `.glb` has after it.
fn split(bytes: &[u8]) -> Result<(Root, Option<Cow<'_, [u8]>>)> {
    let Some(header) = bytes.strip_prefix(b"glTF") else {
        return Ok((json::parse(files::without_mark(bytes))?, None));
    };
    // `Glb::from_slice` subtracts the header from this length unchecked.
    let length = header.get(4..).and_then(|rest| rest.first_chunk()).map(|&le| u32::from_le_bytes(le));
    if length.is_none_or(|length| length < GLB_HEADER_BYTES) {
        return broken("the header is cut short");
    }
    let glb = Glb::from_slice(bytes).or_else(|error| broken(error.to_string()))?;
    Ok((json::parse(&glb.json)?, glb.bin))
}

/// The files that a model's buffers are in, as far as that can be told.
pub(crate) fn buffer_paths(bytes: &[u8]) -> Vec<String> {
    let buffers = split(bytes).map(|(root, _)| root.buffers).unwrap_or_default();
    let uris =
        buffers.iter().filter(|buffer| is_placeholder(buffer).is_ok_and(|it| !it)).filter_map(|it| it.uri.as_deref());
    uris.filter(|uri| data_url::DataUrl::process(uri).is_err()).filter_map(|uri| relative_path(uri).ok()).collect()
}

#[cfg(any(feature = "draco", feature = "meshopt"))]
pub(super) fn bytes_of(buffers: &[Vec<u8>], buffer: usize, offset: u64, length: u64) -> Result<&[u8]> {
    let bytes = || buffers.get(buffer)?.get(offset.try_into().ok()?..)?.get(..length.try_into().ok()?);
    bytes().map_or_else(|| broken(format!("compressed data reaches past the end of buffer {buffer}")), Ok)
}

/// Refuses a compression without which the triangles would be missing, unless this build reads it.
fn refuse_extensions(root: &Root) -> Result<()> {
    for name in root.extensions_required.iter().filter(|name| name.ends_with("_compression")) {
        let remedy = match name.as_str() {
            DRACO if cfg!(feature = "draco") => continue,
            DRACO => "turn on the Cargo feature `draco`",
            name if MESHOPT.contains(&name) && cfg!(feature = "meshopt") => continue,
            name if MESHOPT.contains(&name) => "turn on the Cargo feature `meshopt`",
            _ => "export without it",
        };
        return Err(ModelError::Unsupported(format!("`{}` is not read; {remedy}", excerpt(name))));
    }
    Ok(())
}

/// Whether a buffer only stands for what meshopt decodes to. It may then have no data at all.
fn is_placeholder(buffer: &Buffer) -> Result<bool> {
    #[derive(Deserialize)]
    struct Meshopt {
        #[serde(default)]
        fallback: bool,
    }
    let meshopt: Option<Meshopt> = json::extension(buffer.extensions.as_ref().map(|it| &it.others), &MESHOPT)?;
    Ok(cfg!(feature = "meshopt") && meshopt.is_some_and(|it| it.fallback))
}

fn fetch(uri: &str, files: &mut Resolver) -> Result<Vec<u8>> {
    match data_url::DataUrl::process(uri) {
        Ok(url) => url.decode_to_vec().map(|(data, _)| data).or_else(|error| broken(format!("a buffer: {error}"))),
        Err(_) => {
            let path = relative_path(uri)?;
            files(&path).map_err(|error| ModelError::MissingBuffer(excerpt(&path), error))
        }
    }
}

/// A model from a stranger must not be able to name any file of the machine by its place.
fn relative_path(uri: &str) -> Result<String> {
    let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    if path.starts_with(['/', '\\']) || path.split(['/', '\\']).next().is_some_and(|first| first.contains(':')) {
        let file = path.rsplit(['/', '\\']).next().unwrap_or_default();
        let cause = format!("the path of the buffer `{}` is absolute; it must be relative to the model", excerpt(file));
        return Err(ModelError::Unsupported(cause));
    }
    Ok(path.into_owned())
}
