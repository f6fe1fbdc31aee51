//! Writes the `Transform`s of whatever moves, between two ticks.

use aboard::{CharacterId, CrateId, FrameId, FrameRef, Pose};
use aboard_engine::When;
use bevy::prelude::*;

use crate::link::{Links, Mobility, Part};
use crate::{AboardWorld, Frame, Id};

/// Frames that the game moves in the fixed schedule, each with the transform that it does not have at present: the
/// blended one or the game's. The blend stands in only while transforms propagate, so the game never sees it.
#[derive(Resource, Default)]
pub(crate) struct Blends(Vec<(Entity, Transform)>);

pub(crate) fn swap_blends(mut blends: ResMut<Blends>, mut transforms: Query<&mut Transform>) {
    for (entity, other) in &mut blends.0 {
        if let Ok(mut transform) = transforms.get_mut(*entity) {
            std::mem::swap(&mut *transform, other);
        }
    }
}

pub(crate) fn draw(world: ResMut<AboardWorld>, mut blends: ResMut<Blends>, transforms: Query<&mut Transform>) {
    let world = world.into_inner();
    blends.0.clear();
    world.corrections.clear();
    let mut links = std::mem::take(&mut world.links);
    let mut pen = Pen { links: &mut links, transforms, blends: &mut blends };
    let (alpha, mut stack) = (world.alpha(), vec![FrameId::WORLD]);
    while let Some(frame) = stack.pop().and_then(|id| world.core.frame(id).ok()) {
        stack.extend(frame.children());
        if let Some(correction) = pen.frame(world, frame) {
            world.corrections.insert(frame.id(), correction);
        }
    }
    for it in world.crates() {
        pen.rider::<CrateId>(world, it.id(), it.frame(), it.pose_at(alpha));
    }
    for it in world.characters() {
        pen.rider::<CharacterId>(world, it.id(), it.frame(), it.pose_at(alpha));
    }
    world.links = links;
}

struct Pen<'a, 'w, 's, 't> {
    links: &'a mut Links,
    transforms: Query<'w, 's, &'t mut Transform>,
    blends: &'a mut Blends,
}

impl Pen<'_, '_, '_, '_> {
    /// Draws a frame, and returns its correction.
    fn frame(&mut self, world: &AboardWorld, frame: FrameRef) -> Option<Pose> {
        let (parent, alpha) = (world.frame(frame.parent()?).ok()?, world.alpha());
        let inherited = world.corrections.get(&parent.id()).copied();
        let Some(entity) = self.links.entity(frame.id().into()) else { return inherited };
        let Some(link) = self.links.get_mut::<FrameId>(entity) else { return inherited };
        let drawn = frame.pose_at(alpha);
        if Frame::mobility(world, Some(frame.id())) == Mobility::Free {
            self.rider(world, frame.id(), parent.id(), drawn);
            return inherited;
        }
        let parent_drawn = parent.pose_at(alpha);
        let own = || link.placement.own_for(drawn.relative_to(parent_drawn), frame.scale());
        match link.drive.as_ref().filter(|drive| drive.given == frame.local_pose() && frame.motion().is_none()) {
            Some(drive) if !drive.is_playing() && frame.pose_at(0.0) == frame.pose() => {}
            Some(drive) if drive.when == When::InTick => self.blends.0.push((entity, own())),
            Some(drive) => return Some(world.shown(parent.id(), parent_drawn) * drive.wanted * drawn.inverse()),
            None => {
                if let Ok(mut transform) = self.transforms.get_mut(entity) {
                    link.placement.own = own();
                    link.drive = None;
                    transform.set_if_neq(link.placement.own);
                }
            }
        }
        inherited
    }

    /// `pose` is where the core draws it, in the world.
    fn rider<I: Id>(&mut self, world: &AboardWorld, id: I, frame: FrameId, pose: Pose) {
        let Some(entity) = self.links.entity(id.into()) else { return };
        if let (Some(link), Ok(mut transform)) = (self.links.get_mut::<I>(entity), self.transforms.get_mut(entity)) {
            link.placement.own = world.scene_transform(world.shown(frame, pose)).with_scale(transform.scale);
            link.drawn_on = world.shown_frame(frame).map(|seen| (frame, seen));
            transform.set_if_neq(link.placement.own);
        }
    }
}
