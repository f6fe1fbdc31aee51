//! Frames.

use aboard::{Error, FrameId, Keep, Pose};
use aboard_engine::Drive;
use bevy::prelude::*;

use crate::link::{Change, Edit, Known, Mobility, Move, Part, Relocation, Trouble, Whereabouts, placed};
use crate::{Motion, TeleportLimits};

/// Makes an entity carry the solids, fields, volumes, seats and frames on and below it, and whoever stands on those.
///
/// Give it a [`Motion`] or a [`Body`](crate::Body), or move its `Transform` from a system, an animation or another
/// physics engine. It then sweeps from where it was, taking its riders along and pushing others. A move past the
/// [`TeleportLimits`] is a teleport instead, and so is one by the [command](crate::AboardCommands::teleport).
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
#[require(Transform)]
#[cfg_attr(feature = "render", require(Visibility))]
pub struct Frame;

impl Part for Frame {
    type Id = FrameId;

    fn add(&self, edit: &mut Edit) -> Result<FrameId, Trouble> {
        let frame = placed!(aboard::Frame::new(), edit).scaled(edit.site.scale);
        // A bad motion is reported where motions are applied, and leaves the frame standing.
        let moving = edit.ecs.get::<Motion>(edit.entity).and_then(|motion| {
            edit.world.add_frame(frame.clone().moving(motion.to_core(None)).on_crush(motion.on_crush.into())).ok()
        });
        let id = moving.map_or_else(|| edit.world.add_frame(frame), Ok)?;
        *edit.drive = Some(Drive::at_rest(edit.world, id, edit.placement.drawn().pose, edit.world.when())?);
        Ok(id)
    }

    fn update(&self, _: Change<Self>, &mut id: &mut FrameId, edit: &mut Edit) -> Result<(), Trouble> {
        let Some(moved) = edit.moved else { return Ok(()) };
        Ok(if is_body(edit.world, id) { relocate_body(id, edit) } else { drive(id, moved, edit) }?)
    }

    fn read(world: &crate::AboardWorld, id: FrameId, _: Known<Self>) -> Option<(Self, Whereabouts)> {
        let frame = world.frame(id).ok()?;
        let parent = world.frame(if is_body(world, id) { FrameId::WORLD } else { frame.parent()? }).ok()?;
        let pose = frame.pose().relative_to(parent.pose());
        Some((Self, Whereabouts { frame: parent.id(), pose, scale: Some(frame.scale()) }))
    }

    fn mobility(world: &aboard::World, id: Option<FrameId>) -> Mobility {
        if id.is_some_and(|id| is_body(world, id)) { Mobility::Free } else { Mobility::Hung }
    }

    fn carrier(_: &aboard::World, id: FrameId) -> Option<FrameId> {
        Some(id)
    }
}

#[cfg(feature = "bodies")]
fn is_body(world: &aboard::World, id: FrameId) -> bool {
    world.body(id).is_ok()
}

#[cfg(not(feature = "bodies"))]
fn is_body(_: &aboard::World, _: FrameId) -> bool {
    false
}

fn drive(id: FrameId, moved: Move, edit: &mut Edit) -> Result<(), Error> {
    let (world, parent) = (&mut *edit.world, edit.placement.frame);
    let when = world.when();
    let is_rehung = world.frame(id)?.parent() != Some(parent);
    if is_rehung {
        world.frame_mut(id)?.attach(parent, Keep::World)?;
    }
    let (old, new) = (moved.from.drawn(), edit.placement.drawn());
    let scaled = world.frame_mut(id)?.set_scale(new.scale);
    let frame = world.frame(id)?;
    let (present, is_scripted) = (frame.pose().relative_to(world.frame(parent)?.pose()), frame.motion().is_some());
    let kept = edit.drive.take().filter(|drive| drive.given == frame.local_pose() && !is_scripted);
    let drive = edit.drive.insert(kept.map_or_else(|| Drive::at_rest(world, id, present, when), Ok)?);
    let is_teleport = moved.is_teleport || is_rehung || moved.from.frame != parent;
    if !is_teleport && old.pose == new.pose {
        return scaled;
    }
    // A scripted frame has gone on since it was drawn, and that is kept.
    let swept = if is_scripted { add_move(present, old.pose, new.pose) } else { new.pose };
    let limits = edit.ecs.get_resource::<TeleportLimits>().copied().unwrap_or_default();
    let can_sweep = drive.can_sweep_to(swept, world, &world.clock, when, limits.to_engine()) && !world.is_paused();
    scaled.and(if can_sweep && !is_teleport {
        drive.sweep(&mut world.core, &mut world.clock, id, swept, when)
    } else {
        drive.teleport(&mut world.core, id, new.pose)
    })
}

fn add_move(pose: Pose, from: Pose, to: Pose) -> Pose {
    Pose::new(pose.position + to.position - from.position, to.rotation * from.rotation.conjugate() * pose.rotation)
}

/// A body keeps its velocity, which one that is put on a frame has against that.
fn relocate_body(id: FrameId, edit: &mut Edit) -> Result<(), Error> {
    let (present, old_carrier) =
        edit.world.frame(id).map(|frame| (frame.pose(), frame.parent().unwrap_or_default()))?;
    let pose = match edit.relocation(id.into(), old_carrier) {
        Some(Relocation::Teleport { frame, pose }) => edit.world.frame(frame)?.pose() * pose,
        Some(Relocation::Adjust { offset: None, rotation: None }) | None => return Ok(()),
        Some(Relocation::Adjust { offset, rotation }) => {
            Pose::new(present.position + offset.unwrap_or_default(), rotation.unwrap_or(present.rotation))
        }
    };
    #[cfg(feature = "bodies")]
    let own_velocity =
        edit.world.body(id)?.world_velocity() - edit.world.frame(old_carrier)?.velocity_at(present.position);
    edit.world.frame_mut(id)?.teleport(pose)?;
    #[cfg(feature = "bodies")]
    if edit.placement.frame != FrameId::WORLD {
        let carried = edit.world.frame(edit.placement.frame)?.velocity_at(pose.position);
        edit.world.body_mut(id)?.set_world_velocity(own_velocity + carried)?;
        edit.world.boarding.insert(id, edit.placement.frame);
    }
    Ok(())
}
