//! Writes the `Transform`s of whatever moves, between two ticks.

use aboard::{CharacterId, CrateId, FrameId, FrameRef, Pose};
use bevy::prelude::*;

use crate::link::{Links, Mobility, Part, Site};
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

pub(crate) fn note_moment(mut world: ResMut<AboardWorld>, time: Res<Time<Fixed>>) {
    world.alpha = Some(time.overstep_fraction_f64());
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
        pen.rider::<CrateId>(world, it.id(), world.shown(it.frame(), it.pose_at(alpha)));
    }
    for it in world.characters() {
        pen.rider::<CharacterId>(world, it.id(), world.shown(it.frame(), it.pose_at(alpha)));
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
            self.rider(world, frame.id(), world.shown(parent.id(), drawn));
            return inherited;
        }
        let parent_drawn = parent.pose_at(alpha);
        let own = || {
            let site = Site::baked(world, parent.id(), drawn.relative_to(parent_drawn), Some(frame.scale()))?;
            Some(link.placement.own_for(site, world.origin))
        };
        match link.drive.filter(|drive| drive.local_pose == frame.local_pose() && frame.motion().is_none()) {
            Some(_) if frame.pose_at(0.0) == frame.pose() => {}
            Some(drive) if drive.in_tick => self.blends.0.extend(own().map(|own| (entity, own))),
            Some(_) => {
                let shown = world.shown(parent.id(), parent_drawn) * frame.pose().relative_to(parent.pose());
                return Some(shown * drawn.inverse());
            }
            None => {
                if let (Some(own), Ok(mut transform)) = (own(), self.transforms.get_mut(entity)) {
                    transform.set_if_neq(own);
                    (link.placement.own, link.drive) = (own, None);
                }
            }
        }
        inherited
    }

    fn rider<I: Id>(&mut self, world: &AboardWorld, id: I, pose: Pose) {
        let Some(entity) = self.links.entity(id.into()) else { return };
        if let (Some(link), Ok(mut transform)) = (self.links.get_mut::<I>(entity), self.transforms.get_mut(entity)) {
            link.placement.own = world.scene_transform(pose).with_scale(transform.scale);
            transform.set_if_neq(link.placement.own);
        }
    }
}
