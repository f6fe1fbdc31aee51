//! What characters carry. The host says who has what, and each peer keeps that in the hands that it draws.

use super::{Intent, Thing};
use crate::space::frame::{Carry, Drive};
use crate::{CharacterId, Error, FrameId, World};

/// Such a thing is not placed by pose updates.
pub fn is_carried(world: &World, thing: Thing) -> bool {
    let frame = match thing {
        Thing::Frame(id) => Some(id),
        Thing::Crate(id) => world.state.crates.get(id).map(|node| node.frame),
        Thing::Character(_) => None,
    };
    frame.and_then(|frame| world.state.stage.frames.nodes.get(frame)).is_some_and(|node| node.carry.is_some())
}

/// For after characters have been moved, or their smoothing has been set, outside the world's step.
pub fn put_loads_in_hand(world: &mut World) {
    for place in 0..world.state.stage.frames.loads().len() {
        let (_, load) = world.state.stage.frames.loads()[place];
        world.props().put_in_hand(load);
    }
}

/// Gives a character that a client simulates the buttons that the host acts on.
pub fn work_hands(world: &mut World, id: CharacterId, intent: &Intent) {
    if let Some(node) = world.state.characters.get_mut(id) {
        node.own.controls.input.carry = intent.input.carry;
        node.own.controls.throw_pressed |= intent.throw_pressed;
    }
}

pub(super) fn set_carry(world: &mut World, load: FrameId, carry: Option<Carry>) -> Result<(), Error> {
    let state = &mut world.state;
    let drive = state.stage.frames.nodes.find(load)?.drive.clone();
    carry.iter().try_for_each(Carry::check)?;
    // The pose updates that take over are late, so the change is eased as a handover.
    let is_remote = carry.is_some();
    if state.stage.frames.set_carry(load, carry).is_some() {
        match drive {
            Drive::Crate(id) => state.crates[id].remote = is_remote,
            _ => drop(state.bodies.set_remote(load, is_remote)),
        }
    }
    Ok(())
}
