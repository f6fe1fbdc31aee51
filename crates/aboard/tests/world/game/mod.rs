//! What a game drives and asks.

mod animation;
mod crushing;
mod editing;
mod keyframes;
mod mistakes;
mod netcode;
mod playheads;
mod queries;
mod shooting;
mod tuning;

use aboard::{Ends, Frame, FrameId, Motion, Rotator, Solid, World};

/// A frame that goes from its position by `travel` at `speed`, and stays.
fn slider(travel: [f64; 3], speed: f64) -> Frame {
    Frame::new().moving(Motion::new().path([[0.0; 3], travel], speed, Ends::Stop))
}

/// A ship that is far away, fast and turning, with a wide deck.
fn fast_ship() -> (World, FrameId) {
    let motion = Motion::new().velocity([80.0, 2.0, -30.0]).spin([0.0, 25.0, 0.0]);
    crate::support::world_with_deck(Frame::new().at([3e4, 0.0, 1e4]).moving(motion))
}

/// A world whose ground passes through the origin and rises 20 degrees toward +X.
fn hillside() -> World {
    let mut world = World::default();
    let tilt = Rotator::from_roll(20.0);
    world.add_solid(Solid::cuboid([100.0, 1.0, 100.0]).at(tilt.up() * -0.5).rotated(tilt).tagged("grass")).unwrap();
    world
}
