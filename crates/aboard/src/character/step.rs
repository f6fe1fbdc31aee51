//! One character's tick.

use glam::DVec3;

use super::states::Controller;
use super::{CharacterNode, Mode};
use crate::CharacterId;
use crate::kinematic::{Ride, Workspace};
use crate::space::scene::{SURROUNDINGS, Scene};

/// State and input go in, and a new state comes out. It reads the world, and changes only the character.
#[inline]
pub(crate) fn step(id: CharacterId, node: &mut CharacterNode, scene: Scene, workspace: Workspace) {
    let CharacterNode { rider, own } = node;
    rider.before = rider.now;
    own.pitch[0] = own.pitch[1];
    let idle = rider.resting
        && matches!(own.mode, Mode::Idle)
        && own.controls.is_quiet()
        && own.crouched == own.controls.input.crouch;
    if own.enabled && !(idle && is_plainly_left_alone(node, &scene)) {
        run_controller(id, node, scene, workspace, idle);
    }
    node.own.controls.spend();
}

/// What [`Ride::stays_at_rest`] would say, where its frame's summary is enough to tell.
#[inline]
fn is_plainly_left_alone(CharacterNode { rider, own }: &CharacterNode, scene: &Scene) -> bool {
    let calm = scene.summary(rider.frame).filter(|summary| summary.is_calm_at(rider.now.position));
    calm.and_then(|summary| rider.uniform_gravity(summary, own.settings.height))
        .is_some_and(|(_, up)| rider.now.stands_along(up))
        && rider.interior.is_none()
        && own.settings.height < 0.9 * SURROUNDINGS
}

#[inline(never)]
fn run_controller(id: CharacterId, node: &mut CharacterNode, scene: Scene, workspace: Workspace, idle: bool) {
    let CharacterNode { rider, own } = node;
    let mut turn =
        Controller { id, ride: Ride::new(scene, workspace, rider, own.mover_config(id)), own, wish: DVec3::ZERO };
    if !(idle && turn.ride.stays_at_rest() && !turn.is_deep_in_water()) {
        turn.play();
    }
}
