//! Buffer views that meshopt has compressed.

use gltf::json::{Buffer, Index, Root};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::Deserialize;

use super::container::{MESHOPT, bytes_of};
use super::{ModelError, Result, broken, json};
use crate::{files, limits};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compressed {
    buffer: usize,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: u16,
    count: u32,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Exponential,
    Quaternion,
    Octahedral,
    Color,
}

impl Compressed {
    fn decoded_bytes(&self) -> u64 {
        u64::from(self.count) * u64::from(self.byte_stride)
    }

    /// None if the bytes or the sizes make no sense.
    fn decode(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let (count, stride) = (self.count as usize, usize::from(self.byte_stride));
        let decode_indices = match (self.mode, stride) {
            (Mode::Attributes, 4..=256) if stride.is_multiple_of(4) => {
                let mut data = vec![0; count * stride];
                vertexcodec::decode_vertex_buffer(&mut data, count, stride, bytes).ok()?;
                return self.unfilter(data);
            }
            (Mode::Triangles, 2 | 4) if count.is_multiple_of(3) => indexcodec::decode_index_buffer::<u32>,
            (Mode::Indices, 2 | 4) => indexcodec::decode_index_sequence::<u32>,
            _ => return None,
        };
        let mut indices = vec![0; count];
        decode_indices(&mut indices, bytes).ok()?;
        Some(indices.into_iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
    }

    fn unfilter(&self, data: Vec<u8>) -> Option<Vec<u8>> {
        match self.filter {
            Filter::Exponential => {
                let mut words: Vec<_> = data.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
                vertexfilter::decode_filter_exp(&mut words);
                Some(words.into_iter().flat_map(u32::to_le_bytes).collect())
            }
            Filter::Quaternion => (self.byte_stride == 8).then(|| {
                let mut parts: Vec<_> = data.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
                vertexfilter::decode_filter_quat(&mut parts);
                parts.into_iter().flat_map(i16::to_le_bytes).collect()
            }),
            Filter::None | Filter::Octahedral | Filter::Color => Some(data),
        }
    }
}

/// Points each compressed view at a new buffer with what it decodes to. The buffers have `total` bytes so far.
pub(super) fn decode_views(root: &mut Root, buffers: &mut Vec<Vec<u8>>, mut total: u64) -> Result<()> {
    let mut wanted = Vec::new();
    for (index, view) in root.buffer_views.iter().enumerate() {
        let compressed: Option<Compressed> = json::extension(view.extensions.as_ref().map(|it| &it.others), &MESHOPT)?;
        // Those filters are for normals and colours, which are never read.
        if let Some(compressed) = compressed.filter(|it| !matches!(it.filter, Filter::Octahedral | Filter::Color)) {
            total += compressed.decoded_bytes();
            files::check_size(total, limits::MAX_ASSET_BYTES).map_err(ModelError::Unreadable)?;
            wanted.push((index, compressed));
        }
    }
    for (index, compressed) in wanted {
        let bytes = bytes_of(buffers, compressed.buffer, compressed.byte_offset, compressed.byte_length)?;
        let Some(data) = compressed.decode(bytes) else {
            return broken(format!("the meshopt data of buffer view {index} cannot be decoded"));
        };
        let (view, byte_length) = (&mut root.buffer_views[index], data.len().into());
        view.buffer = Index::new(buffers.len() as u32);
        view.byte_offset = None;
        view.byte_length = byte_length;
        root.buffers.push(Buffer { byte_length, name: None, uri: None, extensions: None, extras: Default::default() });
        buffers.push(data);
    }
    Ok(())
}
