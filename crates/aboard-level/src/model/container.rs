//! The JSON of a glTF file and the bytes of its buffers.

use gltf::json::Root;
use gltf::{Document, Glb};

use super::{ModelError, Result, at_most, broken};
use crate::error::excerpt;
use crate::files::{self, Resolver};
use crate::limits;

const GLB_HEADER_BYTES: u32 = 12;

#[derive(Debug)]
pub(super) struct Container {
    /// Not validated as a whole: a fault in a texture is no reason to refuse the geometry.
    pub document: Document,
    pub buffers: Vec<Vec<u8>>,
}

impl Container {
    pub fn parse(bytes: &[u8], files: &mut Resolver) -> Result<Self> {
        let (json, mut blob) = match bytes.strip_prefix(b"glTF") {
            None => (files::without_mark(bytes).into(), None),
            Some(header) => {
                // `Glb::from_slice` subtracts the header from this length unchecked.
                let length = header.get(4..).and_then(|rest| rest.first_chunk()).map(|&le| u32::from_le_bytes(le));
                if length.is_none_or(|length| length < GLB_HEADER_BYTES) {
                    return broken("the header is cut short");
                }
                let glb = Glb::from_slice(bytes).or_else(|error| broken(error.to_string()))?;
                (glb.json, glb.bin)
            }
        };
        let mut root = parse_json(&json)?;
        refuse_extensions(&root)?;

        let mut total = 0;
        let mut buffers = Vec::new();
        for (index, buffer) in root.buffers.iter_mut().enumerate() {
            let data = match buffer.uri.take() {
                Some(uri) => fetch(&uri, files)?,
                None => blob.take().map_or_else(|| broken(format!("buffer {index} has no data")), |b| Ok(b.into()))?,
            };
            total += data.len() as u64;
            files::check_size(total, limits::MAX_ASSET_BYTES).map_err(ModelError::Unreadable)?;
            buffers.push(data);
        }
        Ok(Self { document: Document::from_json_without_validation(root), buffers })
    }

    pub fn json(&self) -> &Root {
        self.document.as_json()
    }
}

fn parse_json(json: &[u8]) -> Result<Root> {
    files::check_size(json.len() as u64, limits::MAX_GLTF_JSON_BYTES).map_err(ModelError::Unreadable)?;
    // Two bytes of JSON can stand for a structure of hundreds.
    at_most(json.iter().filter(|byte| b",{".contains(byte)).count(), limits::MAX_GLTF_JSON_PIECES, "JSON values")?;
    let root = Root::from_slice(json).or_else(|error| broken(error.to_string()))?;
    if !root.asset.version.starts_with("2.") {
        return Err(ModelError::Unsupported(format!("glTF {} is not read, only 2", excerpt(&root.asset.version))));
    }
    Ok(root)
}

/// Refuses the extensions without which the triangles would be missing or in the wrong place.
fn refuse_extensions(root: &Root) -> Result<()> {
    let compressed = root.extensions_required.iter().find(|name| name.ends_with("_compression"));
    let instanced = root.extensions_used.iter().find(|name| *name == "EXT_mesh_gpu_instancing");
    match compressed.or(instanced) {
        Some(name) => Err(ModelError::Unsupported(format!("`{}` is not read; export without it", excerpt(name)))),
        None => Ok(()),
    }
}

fn fetch(uri: &str, files: &mut Resolver) -> Result<Vec<u8>> {
    match data_url::DataUrl::process(uri) {
        Ok(url) => url.decode_to_vec().map(|(data, _)| data).or_else(|error| broken(format!("a buffer: {error}"))),
        Err(_) => {
            let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
            files(&path).map_err(|error| ModelError::MissingBuffer(excerpt(&path), error))
        }
    }
}
