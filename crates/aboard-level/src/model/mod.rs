//! glTF files, as far as collision and motion need them.

mod accessor;
mod animation;
mod container;
#[cfg(feature = "draco")]
mod draco;
mod json;
mod mesh;
#[cfg(feature = "meshopt")]
mod meshopt;
mod parts;
mod placing;
mod scene;

use std::io;
use std::path::Path;

pub(crate) use animation::Key;
pub(crate) use container::buffer_paths;
pub use mesh::Triangles;
pub(crate) use parts::{Moving, Part, Selection};

use crate::{files, limits};
use container::Container;
use scene::Node;

type Result<T> = std::result::Result<T, ModelError>;

/// The default scene of a `.glb` or `.gltf` file. Materials, textures and morph targets are not read. Compressed files
/// need the Cargo features `draco` and `meshopt`.
///
/// ```no_run
/// let triangles = aboard_level::Model::load("castle.glb")?.triangles()?;
/// println!("{} triangles", triangles.indices().len());
/// # Ok::<(), aboard_level::ModelError>(())
/// ```
#[derive(Debug)]
pub struct Model {
    container: Container,
    /// The scene's nodes, each after its parent.
    nodes: Vec<Node>,
}

impl Model {
    /// Reads a file, and the buffers that it names from beside it.
    ///
    /// # Errors
    /// When a file cannot be read, is broken, or is past one of the [`limits`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let bytes = files::read_at_most(path.as_ref(), limits::MAX_ASSET_BYTES).map_err(ModelError::Unreadable)?;
        Self::parse_with(&bytes, files::beside(path.as_ref()))
    }

    /// Reads the bytes of a file. `files` gives each external buffer, by its path relative to that file.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn parse_with(bytes: &[u8], mut files: impl FnMut(&str) -> io::Result<Vec<u8>>) -> Result<Self> {
        let container = Container::parse(bytes, &mut files)?;
        let nodes = scene::default_scene(container.json())?;
        Ok(Self { container, nodes })
    }

    /// Every triangle of the scene at rest, in metres in the scene's axes. Mirrored nodes keep their outside.
    ///
    /// # Errors
    /// When a mesh is broken, or the scene has more than [`limits::MAX_TRIANGLES`].
    pub fn triangles(&self) -> Result<Triangles> {
        let parts = self.parts(&Selection::default())?;
        Ok(parts.into_iter().next().map(|part| part.triangles).unwrap_or_default())
    }

    pub(crate) fn node_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.nodes.iter().filter_map(|node| node.name.as_deref())
    }

    pub(crate) fn animation_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.container.json().animations.iter().filter_map(|animation| animation.name.as_deref())
    }
}

/// A glTF file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The file cannot be read, or is too large.
    #[error("{0}")]
    Unreadable(io::Error),
    /// A buffer that the file names cannot be read.
    #[error("cannot read the buffer `{0}`: {1}")]
    MissingBuffer(String, io::Error),
    /// The file breaks the rules of glTF 2.0.
    #[error("broken glTF: {0}")]
    Broken(String),
    /// The file is sound, but uses something that collision cannot follow.
    #[error("{0}")]
    Unsupported(String),
    /// The file holds more of something than the [`limits`] allow.
    #[error("more than {limit} {what}")]
    #[non_exhaustive]
    TooMany {
        /// What was counted.
        what: &'static str,
        /// The most that is accepted.
        limit: usize,
    },
}

fn at_most(count: usize, limit: usize, what: &'static str) -> Result<()> {
    if count > limit { Err(ModelError::TooMany { what, limit }) } else { Ok(()) }
}

fn broken<T>(cause: impl Into<String>) -> Result<T> {
    Err(ModelError::Broken(cause.into()))
}

/// Follows one of the indices by which glTF's objects refer to each other.
fn item<'a, T>(list: &'a [T], index: gltf::json::Index<T>, what: &str) -> Result<&'a T> {
    list.get(index.value()).ok_or_else(|| ModelError::Broken(format!("there is no {what} {index}")))
}
