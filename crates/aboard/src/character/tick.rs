//! One character's tick.

use super::states::Controller;
use super::{CharacterNode, Mode, Moves, SWIMMING_DEPTH};
use crate::kinematic::{Ride, Workspace};
use crate::space::frame::Moment;
use crate::space::scene::{SURROUNDINGS, Scene};
use crate::{CharacterId, Role};

/// State and input go in, and a new state comes out. It reads the world, and changes only the character.
#[inline]
pub(crate) fn step(id: CharacterId, node: &mut CharacterNode, scene: Scene, moves: &Moves, workspace: Workspace) {
    let CharacterNode { rider, own } = node;
    rider.before = rider.now;
    own.pitch[0] = own.pitch[1];
    // A move may begin at any time, so whoever has one never rests.
    let idle = rider.resting
        && own.extras.is_none()
        && matches!(own.mode, Mode::Idle)
        && own.controls.is_quiet()
        && own.crouched == own.controls.input.crouch;
    if own.enabled && !(idle && is_plainly_left_alone(node, &scene)) {
        run_controller(id, node, scene, moves, workspace, idle);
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
fn run_controller(
    id: CharacterId,
    node: &mut CharacterNode,
    scene: Scene,
    moves: &Moves,
    workspace: Workspace,
    idle: bool,
) {
    let CharacterNode { rider, own } = node;
    let ride = Ride::new(scene, workspace, rider, own.mover_config(id));
    let mut controller = Controller::new(id, own, ride);
    if !(idle && controller.ride.stays_at_rest() && !is_deep_in_water(&controller)) {
        controller.play(moves);
    }
}

/// Water may rise around one who rests.
#[inline]
fn is_deep_in_water(Controller { own, ride, .. }: &Controller) -> bool {
    let (scene, ground) = (ride.sweep.scene, ride.rider.ground.map(|ground| ground.frame));
    let chest = || ride.location(SWIMMING_DEPTH * own.settings.height - own.settings.radius, Moment::START);
    scene.index.has(Role::Water) && scene.water_at(&chest(), ground).is_some()
}
