//! A client has riders and bodies in the frames that they were in a moment ago. The host may since have hung such a frame from
//! the very thing that rode it, or from a character.

use std::collections::BTreeMap;

use super::describe::Kind;
use crate::space::frame::Drive;
use crate::{FrameId, Object, World};

/// Passes to the world whatever could not stay in its frame after the changes. Pose updates then put it where it belongs.
pub(super) fn release_stranded(world: &mut World, changes: &[Kind]) {
    let frames = &world.state.stage.frames;
    let moved = changes.iter().filter_map(|change| match change {
        Kind::Frame(id, node, _)
            if !(node.is_simulated() && frames.nodes.get(*id).is_some_and(|it| it.is_simulated())) =>
        {
            Some((*id, &**node))
        }
        _ => None,
    });
    let moved: BTreeMap<_, _> = moved.collect();
    let node = |id: FrameId| moved.get(&id).copied().or(frames.nodes.get(id)).filter(|_| id != FrameId::WORLD);
    let is_stranded = |frame: FrameId, own: Option<FrameId>| {
        let lineage =
            std::iter::successors(Some(frame), |&id| Some(node(id)?.parent)).take(frames.nodes.len() + moved.len());
        lineage
            .into_iter()
            .any(|id| Some(id) == own || node(id).is_some_and(|it| matches!(it.drive, Drive::Character(_))))
    };
    let state = &world.state;
    let characters =
        state.characters.iter().map(|(id, it)| (Object::from(id), it.rider.frame, frames.of_character(id)));
    let crates = state.crates.iter().map(|(id, it)| (id.into(), it.rider.frame, Some(it.frame)));
    let bodies = state.bodies.nodes.keys().map(|&id| (id.into(), frames[id].parent, Some(id)));
    let stranded = characters.chain(crates).chain(bodies).filter(|&(_, frame, own)| is_stranded(frame, own));
    for who in stranded.map(|it| it.0).collect::<Vec<_>>() {
        world.release_to_world(who);
    }
}
