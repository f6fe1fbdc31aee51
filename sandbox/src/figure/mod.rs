//! The jointed figure. It moves by its character's animation parameters alone.

mod pose;
mod rig;

use std::f32::consts::TAU;

use aboard_bevy::prelude::*;
use bevy::prelude::*;
use sandbox::{Animation, Progress};

use self::pose::Joint;
use self::rig::Outfit;
use crate::look::Painter;

/// The triggers for dealing a blow and taking one, and the seconds that each lasts.
const GESTURES: [&str; 2] = [sandbox::STRIKE, sandbox::HURT];
const GESTURE_TIME: f32 = 0.3;
/// How fast a joint closes on its pose, which is what blends one animation into the next.
const STIFFNESS: f32 = 22.0;

#[derive(Component)]
struct Figure {
    bones: Vec<Bone>,
    phase: f32,
    /// What is left of each gesture, from 1 to 0.
    gestures: [f32; 2],
}

struct Bone {
    joint: Joint,
    entity: Entity,
    rest: Vec3,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (build, gesture, animate).chain());
}

fn build(mut painter: Painter, world: Res<AboardWorld>, new: Query<(Entity, &Character), Without<Figure>>) -> Result {
    for (entity, settings) in new {
        let character = world.character(world.id(entity)?)?;
        // A guest can hear of a character a moment before it hears who that is.
        let outfit = match (Progress::of(character), sandbox::is_monster(character)) {
            (Some(progress), _) => Outfit::player(progress.number),
            (None, Some(true)) => Outfit::MONSTER,
            (None, Some(false)) => Outfit::BYSTANDER,
            (None, None) => continue,
        };
        let root = painter.draw(entity, Transform::from_scale(Vec3::splat(settings.height / rig::HEIGHT)), default());
        let mut bones: Vec<Bone> = Vec::new();
        for (joint, parent, rest) in rig::skeleton() {
            let parent = bones.iter().find(|bone| Some(bone.joint) == parent).map_or(root, |bone| bone.entity);
            let entity = painter.draw(parent, Transform::from_translation(rest), rig::part(joint, outfit));
            bones.push(Bone { joint, entity, rest });
        }
        painter.commands.entity(entity).insert(Figure { bones, phase: 0.0, gestures: [0.0; 2] });
    }
    Ok(())
}

fn gesture(mut writes: MessageReader<ParameterWritten>, mut figures: Query<&mut Figure>) {
    for write in writes.read() {
        if let Some(gesture) = GESTURES.iter().position(|name| **name == *write.name)
            && let Ok(mut figure) = figures.get_mut(write.character)
        {
            figure.gestures[gesture] = 1.0;
        }
    }
}

fn animate(
    time: Res<Time>,
    world: Res<AboardWorld>,
    figures: Query<(Entity, &mut Figure)>,
    mut joints: Query<&mut Transform>,
) {
    let seconds = time.delta_secs();
    for (entity, mut figure) in figures {
        let Some(character) = world.id(entity).ok().and_then(|id| world.character(id).ok()) else { continue };
        let animation = Animation::of(character);
        figure.phase = (figure.phase + pose::cadence(&animation) * seconds) % TAU;
        for bone in &figure.bones {
            let Ok(mut at) = joints.get_mut(bone.entity) else { continue };
            let (shift, turn) = pose::pose(bone.joint, &animation, figure.phase, figure.gestures);
            at.translation.smooth_nudge(&(bone.rest + shift), STIFFNESS, seconds);
            at.rotation.smooth_nudge(&turn, STIFFNESS, seconds);
        }
        figure.gestures = figure.gestures.map(|left| (left - seconds / GESTURE_TIME).max(0.0));
    }
}
