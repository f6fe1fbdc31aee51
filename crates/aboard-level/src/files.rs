//! Reading files without trusting their size.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::limits;

/// Gives the bytes of a file, by its path relative to the file that names it.
pub(crate) type Resolver<'a> = dyn FnMut(&str) -> io::Result<Vec<u8>> + 'a;

/// Reads a whole file of at most `limit` bytes.
pub(crate) fn read_at_most(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    check_size(size, limit)?;
    let mut bytes = Vec::with_capacity(size as usize);
    // A pipe has no size to ask for.
    file.take(limit + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64, limit)?;
    Ok(bytes)
}

pub(crate) fn check_size(size: u64, limit: u64) -> io::Result<()> {
    if size > limit {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("over the limit of {} MiB", limit >> 20)));
    }
    Ok(())
}

/// Finds files on disk, from the folder that holds `file`.
pub(crate) fn beside(file: &Path) -> impl FnMut(&str) -> io::Result<Vec<u8>> {
    let folder = file.parent().unwrap_or(Path::new(""));
    move |relative| {
        let path = folder.join(relative);
        // Opening a pipe or a terminal would wait for ever.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        read_at_most(&path, limits::MAX_ASSET_BYTES)
    }
}

/// The text of a file without the byte-order mark that some editors put first.
pub(crate) fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// A level written on Windows opens everywhere.
pub(crate) fn portable(path: &str) -> String {
    path.replace('\\', "/")
}

/// The path of a file that `file` names, relative to whatever names `file`.
pub(crate) fn beside_path(file: &str, named: &str) -> String {
    let folder = &file[..file.rfind('/').map_or(0, |slash| slash + 1)];
    format!("{folder}{named}")
}
