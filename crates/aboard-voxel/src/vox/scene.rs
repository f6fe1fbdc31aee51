//! From the scene graph to a list of placed models.

use std::collections::{BTreeMap, BTreeSet};

use dot_vox::{Dict, DotVoxData, Model, SceneNode};

use super::VoxFileError;
use super::outline::Outline;
use super::placement::{Placement, attribute};
use crate::limits::{MAX_VOX_CELLS, MAX_VOX_DEPTH, MAX_VOX_NODES};

const ROOT: u32 = 0;

/// What any kind of node shows in the first frame of its animation.
struct Node<'a> {
    hidden: bool,
    placement: Placement,
    children: &'a [u32],
    model: Option<&'a Model>,
}

/// The models that show, in the order in which they are drawn.
pub(super) fn instances<'a>(
    file: &'a DotVoxData,
    outline: &Outline,
) -> Result<Vec<(&'a Model, Placement)>, VoxFileError> {
    if file.scenes.len() != outline.nodes.len() {
        return Err(VoxFileError::Unreadable("node"));
    }
    if file.layers.len() != outline.layers.len() {
        return Err(VoxFileError::Unreadable("layer"));
    }
    if file.scenes.is_empty() {
        return Ok(vec![(file.models.first().ok_or(VoxFileError::NoModel)?, Placement::IDENTITY)]);
    }
    let layers = outline.layers.iter().zip(&file.layers);
    let hidden_layers = layers.filter(|(_, layer)| layer.hidden()).map(|(id, _)| *id).collect();
    let mut nodes = BTreeMap::new();
    for (&id, node) in outline.nodes.iter().zip(&file.scenes) {
        if nodes.insert(id, Node::read(id, node, &file.models, &hidden_layers)?).is_some() {
            return Err(VoxFileError::RepeatedNode(id));
        }
    }
    let mut walk = Walk { nodes: &nodes, path: Vec::new(), visits: 0, cells: 0, instances: Vec::new() };
    walk.visit(ROOT, Placement::IDENTITY)?;
    Ok(walk.instances)
}

impl<'a> Node<'a> {
    fn read(
        id: u32,
        node: &'a SceneNode,
        models: &'a [Model],
        hidden_layers: &BTreeSet<u32>,
    ) -> Result<Self, VoxFileError> {
        let (SceneNode::Transform { attributes, .. }
        | SceneNode::Group { attributes, .. }
        | SceneNode::Shape { attributes, .. }) = node;
        let hidden = attributes.get("_hidden").is_some_and(|flag| flag == "1");
        let bare = Self { hidden, placement: Placement::IDENTITY, children: &[], model: None };
        Ok(match node {
            SceneNode::Transform { frames, child, layer_id, .. } => {
                let first = earliest(id, frames, |frame| &frame.attributes)?;
                Self {
                    hidden: hidden || hidden_layers.contains(layer_id),
                    placement: first.map_or(Ok(bare.placement), |frame| Placement::read(id, &frame.attributes))?,
                    children: std::slice::from_ref(child),
                    ..bare
                }
            }
            SceneNode::Group { children, .. } => Self { children, ..bare },
            SceneNode::Shape { models: keyframes, .. } => {
                let first = earliest(id, keyframes, |keyframe| &keyframe.attributes)?.map(|keyframe| keyframe.model_id);
                let model = first.map(|model| models.get(model as usize).ok_or(VoxFileError::MissingModel(model)));
                Self { model: model.transpose()?, ..bare }
            }
        })
    }
}

fn earliest<T>(node: u32, keyframes: &[T], attributes: impl Fn(&T) -> &Dict) -> Result<Option<&T>, VoxFileError> {
    let mut earliest = None;
    for keyframe in keyframes {
        let frame = attribute(node, attributes(keyframe), "_f", "frame number", |text| text.parse::<u32>().ok())?;
        let frame = frame.unwrap_or(0);
        if earliest.is_none_or(|(least, _)| frame < least) {
            earliest = Some((frame, keyframe));
        }
    }
    Ok(earliest.map(|(_, keyframe)| keyframe))
}

struct Walk<'a, 'n> {
    nodes: &'n BTreeMap<u32, Node<'a>>,
    path: Vec<u32>,
    visits: usize,
    cells: usize,
    instances: Vec<(&'a Model, Placement)>,
}

impl Walk<'_, '_> {
    fn visit(&mut self, id: u32, outer: Placement) -> Result<(), VoxFileError> {
        let node = self.nodes.get(&id).ok_or(VoxFileError::MissingNode(id))?;
        self.visits += 1;
        if self.path.contains(&id) {
            return Err(VoxFileError::Cycle(id));
        } else if self.path.len() == MAX_VOX_DEPTH {
            return Err(VoxFileError::TooDeep);
        } else if self.visits > MAX_VOX_NODES {
            return Err(VoxFileError::TooManyNodes);
        } else if node.hidden {
            return Ok(());
        }
        let placement = outer.then(node.placement);
        if let Some(model) = node.model {
            self.cells += model.voxels.len();
            if self.cells > MAX_VOX_CELLS {
                return Err(VoxFileError::TooManyCells);
            }
            self.instances.push((model, placement));
        }
        self.path.push(id);
        node.children.iter().try_for_each(|&child| self.visit(child, placement))?;
        self.path.pop();
        Ok(())
    }
}
