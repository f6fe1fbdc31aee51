//! A first look at a file's chunks. `dot_vox` skips what it cannot read, forgets the numbers of nodes and layers, and
//! recurses into nested chunks without a limit; this finds out what it should return, and whether it is safe to call.

use super::VoxFileError;
use crate::limits::{MAX_VOX_BYTES, MAX_VOX_SCENE_BYTES};

const FILE_HEADER: usize = 8;
const CHUNK_HEADER: usize = 12;
const PALETTE_BYTES: usize = 256 * 4;
/// A cell's coordinates are bytes, but some editors declare more room than they use.
const LARGEST_MODEL: u32 = 1 << 16;

/// The numbers of the nodes and of the layers, in the order of the file.
#[derive(Default)]
pub(super) struct Outline {
    pub nodes: Vec<u32>,
    pub layers: Vec<u32>,
}

struct RawChunk<'a> {
    id: &'a [u8],
    content: &'a [u8],
    children: &'a [u8],
}

impl<'a> RawChunk<'a> {
    fn at(bytes: &'a [u8], offset: usize) -> Result<Self, VoxFileError> {
        let split = || {
            let (header, rest) = bytes.get(offset..)?.split_at_checked(CHUNK_HEADER)?;
            let (content, rest) = rest.split_at_checked(word(header, 1)? as usize)?;
            Some(Self { id: &header[..4], content, children: rest.get(..word(header, 2)? as usize)? })
        };
        split().ok_or(VoxFileError::Truncated(offset))
    }

    fn len(&self) -> usize {
        CHUNK_HEADER + self.content.len() + self.children.len()
    }
}

fn word(bytes: &[u8], index: usize) -> Option<u32> {
    bytes.as_chunks().0.get(index).copied().map(u32::from_le_bytes)
}

impl Outline {
    pub fn read(bytes: &[u8]) -> Result<Self, VoxFileError> {
        if !bytes.starts_with(b"VOX ") || bytes.get(FILE_HEADER..FILE_HEADER + 4) != Some(b"MAIN") {
            return Err(VoxFileError::NotVox);
        }
        if bytes.len() > MAX_VOX_BYTES {
            return Err(VoxFileError::TooLarge);
        }
        let main = RawChunk::at(bytes, FILE_HEADER)?;
        let end = FILE_HEADER + main.len();
        if RawChunk::at(bytes, end).is_ok_and(|next| next.id.iter().all(u8::is_ascii_alphabetic)) {
            // Chunks that `MAIN` does not count would be lost without a word.
            return Err(VoxFileError::Damaged { what: "`MAIN` chunk", offset: FILE_HEADER });
        }

        let (mut outline, mut offset) = (Self::default(), end - main.children.len());
        let (mut scene_bytes, mut open_size) = (0, None);
        while offset < end {
            let chunk = RawChunk::at(&bytes[..end], offset)?;
            outline.note(&chunk).map_err(|what| VoxFileError::Damaged { what, offset })?;
            // A model is a size and then its cells. Half of one would shift the numbers of all later models.
            match (chunk.id, open_size) {
                (b"SIZE", None) => open_size = Some(offset),
                (b"XYZI", Some(_)) => open_size = None,
                (b"SIZE" | b"XYZI", _) => return Err(damaged_model(open_size.unwrap_or(offset))),
                _ => {}
            }
            scene_bytes += if chunk.id == b"XYZI" { CHUNK_HEADER } else { chunk.len() };
            if scene_bytes > MAX_VOX_SCENE_BYTES {
                return Err(VoxFileError::TooLarge);
            }
            offset += chunk.len();
        }
        open_size.map_or(Ok(outline), |offset| Err(damaged_model(offset)))
    }

    /// Fails with what the chunk should have held.
    fn note(&mut self, chunk: &RawChunk) -> Result<(), &'static str> {
        let need = |sound: bool, what| if sound { Ok(()) } else { Err(what) };
        need(chunk.children.is_empty() && chunk.id.is_ascii(), "chunk")?;
        let first = word(chunk.content, 0);
        match chunk.id {
            b"SIZE" => need((0..3).all(|axis| word(chunk.content, axis).is_some_and(|n| n <= LARGEST_MODEL)), "model")?,
            b"XYZI" => {
                need(first.is_some_and(|cells| 4 + 4 * u64::from(cells) == chunk.content.len() as u64), "model")?
            }
            b"RGBA" => need(chunk.content.len() == PALETTE_BYTES, "palette")?,
            b"nTRN" | b"nGRP" | b"nSHP" => self.nodes.push(first.ok_or("node")?),
            b"LAYR" => self.layers.push(first.ok_or("layer")?),
            _ => {}
        }
        Ok(())
    }
}

fn damaged_model(offset: usize) -> VoxFileError {
    VoxFileError::Damaged { what: "model", offset }
}
