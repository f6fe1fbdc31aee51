//! Where a node's mesh is, when that is not simply where the node is: instances and skins.

use std::collections::BTreeMap;

use glam::{DAffine3, DQuat, DVec3};
use gltf::json::{Accessor, Index, Skin};
use serde::Deserialize;

use super::container::Container;
use super::mesh::within_budget;
use super::{Result, at_most, broken, item, json};
use crate::limits;

#[derive(Deserialize)]
struct Instancing {
    attributes: BTreeMap<String, Index<Accessor>>,
}

impl Container {
    /// The transform of each copy of a node's mesh within the node. `decoded` counts the elements read so far.
    pub fn instances(&self, node: usize, decoded: &mut usize) -> Result<Vec<DAffine3>> {
        let others = self.json().nodes[node].extensions.as_ref().map(|it| &it.others);
        let Some(Instancing { attributes }) = json::extension(others, &["EXT_mesh_gpu_instancing"])? else {
            return Ok(vec![DAffine3::IDENTITY]);
        };
        let counts = attributes.values().map(|&accessor| self.count(accessor)).collect::<Result<Vec<_>>>()?;
        let Some(&count) = counts.first().filter(|&&first| counts.iter().all(|&count| count == first)) else {
            return broken(format!("the attributes of node {node} do not agree on its number of instances"));
        };
        at_most(count, limits::MAX_TRIANGLES, "instances")?;
        *decoded += 3 * count;
        within_budget(*decoded)?;
        let vectors = |name| attributes.get(name).map(|&accessor| self.vectors::<3>(accessor)).transpose();
        let (shifts, scales) = (vectors("TRANSLATION")?, vectors("SCALE")?);
        let turns = attributes.get("ROTATION").map(|&accessor| self.vectors::<4>(accessor)).transpose()?;
        let each = (0..count).map(|index| {
            let scale = scales.as_ref().map_or(DVec3::ONE, |all| all[index].into());
            let turn = turns.as_ref().map_or(DQuat::IDENTITY, |all| DQuat::from_array(all[index]).normalize());
            let shift = shifts.as_ref().map_or(DVec3::ZERO, |all| all[index].into());
            DAffine3::from_scale_rotation_translation(scale, turn, shift)
        });
        Ok(each.collect())
    }

    /// The number of a skin's first joint, and the transform from its meshes into that joint. They are taken to go
    /// with it as they were bound, which is right for any skeleton at rest.
    pub fn binding(&self, index: Index<Skin>, decoded: &mut usize) -> Result<(usize, DAffine3)> {
        let skin = item(&self.json().skins, index, "skin")?;
        let Some(joint) = skin.joints.first() else { return broken(format!("skin {index} has no joints")) };
        let Some(matrices) = skin.inverse_bind_matrices else { return Ok((joint.value(), DAffine3::IDENTITY)) };
        *decoded += self.count(matrices)?;
        within_budget(*decoded)?;
        Ok((joint.value(), self.matrices(matrices)?.first().copied().unwrap_or_default()))
    }
}
