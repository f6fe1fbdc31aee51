use crate::VoxelError;
use crate::limits::{MAX_VOX_BYTES, MAX_VOX_CELLS, MAX_VOX_DEPTH, MAX_VOX_NODES, MAX_VOX_SCENE_BYTES};

/// Why a `.vox` file was refused. Models and nodes go by their numbers in the file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum VoxFileError {
    /// It does not begin as a `.vox` file does.
    #[error("not a MagicaVoxel file: it does not begin with `VOX ` and a `MAIN` chunk")]
    NotVox,
    /// The chunk at this byte runs past the end.
    #[error("the file is cut short or damaged: the chunk at byte {0} runs past the end")]
    Truncated(usize),
    /// A chunk cannot be read.
    #[error("the {what} at byte {offset} is damaged")]
    #[non_exhaustive]
    Damaged {
        /// What the chunk should hold.
        what: &'static str,
        /// Where it starts.
        offset: usize,
    },
    /// The nodes or the layers cannot all be read.
    #[error("a {0} is damaged, or has a name that is not UTF-8")]
    Unreadable(&'static str),
    /// It has no model.
    #[error("the file has no model")]
    NoModel,
    /// A model has a cell outside its size.
    #[error("model {model} has a cell at {cell:?}, outside its size of {size:?}")]
    #[non_exhaustive]
    CellOutsideModel {
        /// Which model.
        model: usize,
        /// In the file's axes.
        cell: [u32; 3],
        /// In the file's axes.
        size: [u32; 3],
    },
    /// Two nodes have this number.
    #[error("two nodes have the number {0}")]
    RepeatedNode(u32),
    /// The scene refers to this node, which is not there.
    #[error("the scene refers to node {0}, which is not in the file")]
    MissingNode(u32),
    /// The scene refers to this model, which is not there.
    #[error("the scene refers to model {0}, which is not in the file")]
    MissingModel(u32),
    /// This node contains itself.
    #[error("the scene has a cycle: node {0} contains itself")]
    Cycle(u32),
    /// A node's rotation, translation or frame number makes no sense.
    #[error("node {node} has the bad {what} {value:?}")]
    #[non_exhaustive]
    BadAttribute {
        /// Which node.
        node: u32,
        /// Which attribute, in words.
        what: &'static str,
        /// The start of its text.
        value: String,
    },
    /// It is past [`MAX_VOX_BYTES`] or [`MAX_VOX_SCENE_BYTES`].
    #[error("the file is too large: the limit is {} MiB, and {} MiB besides cells", MAX_VOX_BYTES >> 20, MAX_VOX_SCENE_BYTES >> 20)]
    TooLarge,
    /// It is past [`MAX_VOX_DEPTH`].
    #[error("the scene is nested more than {MAX_VOX_DEPTH} nodes deep")]
    TooDeep,
    /// It is past [`MAX_VOX_NODES`].
    #[error("the scene has more than {MAX_VOX_NODES} nodes, counting every instance")]
    TooManyNodes,
    /// It is past [`MAX_VOX_CELLS`].
    #[error("the scene has more than {MAX_VOX_CELLS} cells, counting every instance")]
    TooManyCells,
    /// Its cells do not fit in a grid.
    #[error(transparent)]
    Grid(#[from] VoxelError),
}
