//! Hashes the source of all that peers must agree on: what is sent, and how the world steps.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{fs, io};

const CRATES: [&str; 4] = ["aboard", "aboard-math", "aboard-net", "aboard-voxel"];

fn main() -> Result<(), Box<dyn Error>> {
    let mut hasher = crc32fast::Hasher::new();
    // A package from a registry has no such neighbours, and is told from others by its version.
    let folders = CRATES.map(|name| PathBuf::from_iter(["..", name, "src"]));
    for folder in folders.iter().filter(|folder| folder.is_dir()) {
        println!("cargo::rerun-if-changed={}", folder.display());
        hash_folder(folder, &mut hasher)?;
    }
    println!("cargo::rustc-env=ABOARD_SOURCE={:08x}", hasher.finalize());
    Ok(())
}

fn hash_folder(folder: &Path, hasher: &mut crc32fast::Hasher) -> io::Result<()> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        if path.is_dir() {
            hash_folder(&path, hasher)?;
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            // By lines, since a checkout on Windows ends them differently.
            fs::read_to_string(&path)?.lines().for_each(|line| hasher.update(line.as_bytes()));
        }
    }
    Ok(())
}
