//! A scene cut into rigid parts: what stands still, and what goes with each animated node.

use std::collections::btree_map::{BTreeMap, Entry};

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::scene::Node;
use super::{Key, Model, ModelError, Result, Triangles, at_most};
use crate::limits;

/// What to take from a scene.
#[derive(Default)]
pub(crate) struct Selection<'a> {
    /// Only the nodes of this name and those below them.
    pub only: Option<&'a str>,
    /// Not the nodes of these names, nor those below them.
    pub skip: Vec<&'a str>,
    /// Whether animated nodes make parts of their own; otherwise they stay at rest.
    pub animated: bool,
    /// Only the animation of this name.
    pub animation: Option<&'a str>,
}

#[derive(Default)]
pub(crate) struct Part {
    /// In the part's own coordinates.
    pub triangles: Triangles,
    /// `None` for the first part, which stands still in the scene's coordinates.
    pub moving: Option<Moving>,
}

pub(crate) struct Moving {
    pub name: String,
    /// The earlier part in whose coordinates the keys are.
    pub parent: usize,
    pub keys: Vec<Key>,
}

/// Where a node ended up.
#[derive(Clone, Copy)]
struct Placed {
    part: usize,
    /// From the node's coordinates to the part's.
    transform: DAffine3,
    chosen: bool,
    skipped: bool,
}

impl Model {
    pub(crate) fn parts(&self, selection: &Selection) -> Result<Vec<Part>> {
        let (mut elements_read, mut values_read, mut triangles, mut keyframes) = (0, 0, 0, 0);
        let channels = match selection.animated {
            true => self.container.channels(selection.animation, &mut values_read)?,
            false => BTreeMap::new(),
        };
        let scene = Placed { part: 0, transform: DAffine3::IDENTITY, chosen: selection.only.is_none(), skipped: false };
        let mut parts = vec![Part::default()];
        let mut placed: Vec<Placed> = Vec::with_capacity(self.nodes.len());
        let mut meshes = BTreeMap::new();
        for node in &self.nodes {
            let parent = node.parent.map_or(scene, |parent| placed[parent]);
            let name = node.name.as_deref();
            let mut here = Placed {
                part: parent.part,
                transform: parent.transform * node.local,
                chosen: parent.chosen || name == selection.only,
                skipped: parent.skipped || name.is_some_and(|name| selection.skip.contains(&name)),
            };
            let wanted = here.chosen && !here.skipped;
            if let Some(animations) = channels.get(&node.index).filter(|_| wanted)
                && let Some(keys) = self.container.first_that_moves(node, animations, &mut values_read)?
            {
                keyframes += keys.len();
                at_most(keyframes, limits::MAX_KEYFRAMES, "keyframes")?;
                let (keys, transform) = rigid_keys(node, parent.transform, keys)?;
                here = Placed { part: parts.len(), transform, ..here };
                let name = node.name.clone().unwrap_or_else(|| node.label());
                parts.push(Part { moving: Some(Moving { name, parent: parent.part, keys }), ..Part::default() });
            }
            placed.push(here);
        }
        let places: BTreeMap<_, _> = self.nodes.iter().map(|node| node.index).zip(&placed).collect();
        for (node, here) in self.nodes.iter().zip(&placed).filter(|(_, here)| here.chosen && !here.skipped) {
            let Some(index) = node.mesh else { continue };
            let mesh = match meshes.entry(index.value()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(self.container.mesh(index, &mut elements_read)?),
            };
            let (mut part, mut transform) = (here.part, here.transform);
            if let Some(skin) = node.skin {
                let (joint, bound) = self.container.binding(skin, &mut elements_read)?;
                let joint = places.get(&joint).copied().unwrap_or(&scene);
                part = joint.part;
                transform = joint.transform * bound;
            }
            let instances = self.container.instances(node.index, &mut elements_read)?;
            triangles += mesh.indices.len().saturating_mul(instances.len());
            at_most(triangles, limits::MAX_TRIANGLES, "triangles")?;
            for instance in instances {
                parts[part].triangles.append(mesh, transform * instance)?;
            }
        }
        Ok(parts)
    }
}

/// Splits `above * key * scale` into a rigid pose for each key and one transform that is baked into the meshes.
fn rigid_keys(node: &Node, above: DAffine3, mut keys: Vec<Key>) -> Result<(Vec<Key>, DAffine3)> {
    let Some(first) = keys.first().map(|key| key.rotation) else { return Ok((keys, above)) };
    let linear = above.matrix3;
    let turns = keys.iter().any(|key| key.rotation.dot(first).abs() < 1.0 - 1e-11);
    // With a mirror in it, `axes` is the negative of a rotation, which conjugates a turn just as the mirror does.
    let axes = linear * libm::cbrt(linear.determinant()).recip();
    let even = (axes * axes.transpose()).abs_diff_eq(DMat3::IDENTITY, 1e-3);
    if turns && !even {
        let cause = format!("`{}` turns under an unevenly scaled parent, which would shear it", node.label());
        return Err(ModelError::Unsupported(cause));
    }
    let outer = if even { DQuat::from_mat3(&axes).normalize() } else { DQuat::IDENTITY };
    for key in &mut keys {
        key.position = above.transform_point3(key.position);
        key.rotation = outer * key.rotation;
    }
    let at_first = linear * DMat3::from_quat(first) * DMat3::from_diagonal(node.scale);
    let baked = DMat3::from_quat((outer * first).inverse()) * at_first;
    Ok((keys, DAffine3::from_mat3_translation(baked, DVec3::ZERO)))
}
