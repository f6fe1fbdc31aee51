//! Frames.

use aboard::{FrameId, Keep};
use bevy::prelude::*;

use crate::Motion;
use crate::convert::unscaled;
use crate::link::{Edit, Mobility, Part, Site, Trouble, placed};

/// Makes an entity carry the solids, fields, volumes, seats and frames on and below it, and whoever stands on those.
///
/// Give it a [`Motion`] or a [`Body`](crate::Body), or move its `Transform` from a system, an animation or another
/// physics engine. It then sweeps from where it was, taking its riders along and pushing others. To put it somewhere
/// without a sweep, use the core's [`teleport`](aboard::FrameMut::teleport).
///
/// ```
/// # use {aboard_bevy::prelude::*, bevy::prelude::*};
/// # fn setup(mut commands: Commands) {
/// commands.spawn((Frame, Solid::cuboid([6.0, 0.5, 20.0]), children![
///     (Solid::cylinder(0.2, 8.0), Transform::from_xyz(0.0, 4.0, 0.0)),
///     (Character::new(), Transform::from_xyz(2.0, 0.25, 0.0)),
/// ]));
/// # }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Debug, PartialEq)]
#[require(Transform, Visibility)]
pub struct Frame;

impl Part for Frame {
    type Id = FrameId;

    fn add(&self, edit: &mut Edit) -> Result<FrameId, Trouble> {
        let frame = placed!(aboard::Frame::new(), edit).scaled(edit.site.scale);
        // A bad motion is reported where motions are applied, and leaves the frame standing.
        let moving = edit.ecs.get::<Motion>(edit.entity).and_then(|motion| {
            edit.world.add_frame(frame.clone().moving(motion.to_core()).on_crush(motion.on_crush.into())).ok()
        });
        Ok(moving.map_or_else(|| edit.world.add_frame(frame), Ok)?)
    }

    fn update(&self, _: Option<&Self>, id: FrameId, edit: &mut Edit) -> Result<FrameId, Trouble> {
        let (Some(old), site) = (edit.moved_from, edit.site) else { return Ok(id) };
        let parent = edit.world.frame(site.frame)?;
        let pose = parent.pose() * unscaled(site.pose, parent.scale().recip());
        let is_body = edit.world.body(id).is_ok();
        let mut frame = edit.world.frame_mut(id)?;
        if is_body {
            frame.teleport(pose)?;
        } else if old.frame == site.frame {
            frame.set_local_pose(site.pose)?;
            frame.set_local_scale(site.scale)?;
        } else {
            frame.attach(site.frame, Keep::World)?;
            frame.set_local_scale(site.scale)?;
            frame.teleport(pose)?;
        }
        Ok(id)
    }

    fn read(world: &aboard::World, id: FrameId, _: Option<&Self>) -> Option<(Self, Site)> {
        let frame = world.frame(id).ok()?;
        let parent = world.frame(if world.body(id).is_ok() { FrameId::WORLD } else { frame.parent()? }).ok()?;
        Some((Self, Site::baked(world, parent.id(), frame.pose().relative_to(parent.pose()), Some(frame.scale()))?))
    }

    fn mobility(world: &aboard::World, id: Option<FrameId>) -> Mobility {
        if id.is_some_and(|id| world.body(id).is_ok()) { Mobility::Free } else { Mobility::Hung }
    }

    fn carrier(_: &aboard::World, id: FrameId) -> Option<FrameId> {
        Some(id)
    }
}
