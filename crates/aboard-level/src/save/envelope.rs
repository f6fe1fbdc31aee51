//! The header that tells a whole save from a damaged one, and from any other file.

use super::SaveError;

/// Like PNG's, it shows at once when a transfer has changed line ends or dropped the eighth bit.
const MAGIC: &[u8; 8] = b"\x89ABRD\r\n\x1a";
const VERSION: u32 = 1;

/// The magic, then the version, the body's length and its CRC-32, all little-endian, then the body.
pub(super) fn seal(body: &[u8]) -> Vec<u8> {
    let (length, checksum) = (body.len() as u64, crc32fast::hash(body));
    [&MAGIC[..], &VERSION.to_le_bytes(), &length.to_le_bytes(), &checksum.to_le_bytes(), body].concat()
}

pub(super) fn open(bytes: &[u8]) -> Result<&[u8], SaveError> {
    let rest = bytes.strip_prefix(MAGIC).ok_or(SaveError::NotASave)?;
    let (&version, rest) = rest.split_first_chunk().ok_or(SaveError::CutShort)?;
    let version = u32::from_le_bytes(version);
    if version != VERSION {
        return Err(SaveError::Version(version));
    }
    let (&length, rest) = rest.split_first_chunk().ok_or(SaveError::CutShort)?;
    let (&checksum, body) = rest.split_first_chunk().ok_or(SaveError::CutShort)?;
    let length = u64::from_le_bytes(length);
    if (body.len() as u64) < length {
        return Err(SaveError::CutShort);
    }
    if body.len() as u64 != length || crc32fast::hash(body) != u32::from_le_bytes(checksum) {
        return Err(SaveError::Damaged);
    }
    Ok(body)
}
