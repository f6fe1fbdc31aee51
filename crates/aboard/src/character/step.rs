//! One character's tick.

use glam::DVec3;

use super::states::Turn;
use super::{CharacterNode, Mode};
use crate::CharacterId;
use crate::movement::{Nearby, Ride, Scratch};
use crate::world::Scene;

/// State and input go in, and a new state comes out. It reads the world, and changes only the character.
pub(crate) fn step(
    id: CharacterId,
    node: &mut CharacterNode,
    scene: Scene,
    scratch: &mut Scratch,
    nearby: &mut Nearby,
) {
    let CharacterNode { rider, own } = node;
    rider.before = rider.now;
    own.pitch[0] = own.pitch[1];
    if own.enabled {
        let idle = own.mode == Mode::Idle && own.controls.is_quiet() && own.crouched == own.controls.input.crouch;
        let ride = Ride::new(scene, (scratch, nearby), rider, own.traits(id));
        let mut turn = Turn { id, own, ride, wish: DVec3::ZERO };
        if !(idle && turn.ride.stays_at_rest() && !turn.is_deep_in_water()) {
            turn.play();
        }
    }
    own.controls.spend();
}
