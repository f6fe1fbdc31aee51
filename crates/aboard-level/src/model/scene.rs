//! The node tree of the default scene.

use glam::{DAffine3, DMat4, DQuat, DVec3, Mat4, Quat, Vec3};
use gltf::json::{self, Index, Root};

use super::{ModelError, Result, broken, item};
use crate::error::excerpt;

#[derive(Debug)]
pub(super) struct Node {
    /// Its number in the file.
    pub index: usize,
    pub name: Option<String>,
    /// Its parent's place in the list of nodes.
    pub parent: Option<usize>,
    pub mesh: Option<Index<json::Mesh>>,
    pub skin: Option<Index<json::Skin>>,
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
    /// From the node's coordinates to its parent's, at rest.
    pub local: DAffine3,
}

impl Node {
    pub fn label(&self) -> String {
        self.name.as_deref().map_or_else(|| format!("node {}", self.index), excerpt)
    }
}

/// The nodes of the default scene, or else of the first, each after its parent.
pub(super) fn default_scene(root: &Root) -> Result<Vec<Node>> {
    if root.scenes.is_empty() {
        return Err(ModelError::Unsupported("the file has no scene, so nothing in it has a place".into()));
    }
    let scene = item(&root.scenes, root.scene.unwrap_or(Index::new(0)), "scene")?;
    let mut seen = vec![false; root.nodes.len()];
    let mut nodes = Vec::new();
    let mut waiting: Vec<_> = scene.nodes.iter().rev().map(|&index| (index, None)).collect();
    while let Some((index, parent)) = waiting.pop() {
        let json = item(&root.nodes, index, "node")?;
        if std::mem::replace(&mut seen[index.value()], true) {
            return broken(format!("node {index} has two parents or is its own ancestor"));
        }
        waiting.extend(json.children.iter().flatten().rev().map(|&child| (child, Some(nodes.len()))));
        nodes.push(read_node(json, index.value(), parent)?);
    }
    Ok(nodes)
}

fn read_node(json: &json::Node, index: usize, parent: Option<usize>) -> Result<Node> {
    let translation = json.translation.map_or(DVec3::ZERO, |xyz| Vec3::from(xyz).as_dvec3());
    let rotation = json.rotation.map_or(DQuat::IDENTITY, |xyzw| Quat::from_array(xyzw.0).as_dquat().normalize());
    let scale = json.scale.map_or(DVec3::ONE, |xyz| Vec3::from(xyz).as_dvec3());
    let local = match json.matrix {
        Some(columns) => Mat4::from_cols_array(&columns).as_dmat4(),
        None => DMat4::from_scale_rotation_translation(scale, rotation, translation),
    };
    if !local.is_finite() {
        return broken(format!("node {index} has a zero rotation or a number that is not finite"));
    }
    let local = DAffine3::from_mat4(local);
    Ok(Node {
        index,
        name: json.name.clone(),
        parent,
        mesh: json.mesh,
        skin: json.skin,
        translation,
        rotation,
        scale,
        local,
    })
}
