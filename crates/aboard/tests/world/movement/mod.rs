//! Riding, walking and jumping.

mod crowd;
mod crushing;
mod determinism;
mod jumping;
mod meeting;
mod mover;
mod placing;
mod refusals;
mod riding;
pub mod rooms;
mod rough;
mod surfaces;
mod walking;

use aboard::glam::DVec3;
use aboard::{CharacterId, FrameId, Input, Rotator, Solid, World};

use crate::support::{feet_in, record};
use crate::yard::toward;

/// The feet in `frame` after each tick of holding `input`.
fn path(world: &mut World, who: CharacterId, frame: FrameId, input: Input, seconds: f64) -> Vec<DVec3> {
    world.set_input(who, input).unwrap();
    record(world, seconds, |world| feet_in(world, who, frame))
}

/// The same, for one that must never leave the ground.
#[track_caller]
fn walk(world: &mut World, who: CharacterId, frame: FrameId, input: Input, seconds: f64) -> Vec<DVec3> {
    world.set_input(who, input).unwrap();
    let ticks =
        record(world, seconds, |world| (feet_in(world, who, frame), world.character(who).unwrap().is_grounded()));
    assert_eq!(ticks.iter().find(|tick| !tick.1), None, "it left the ground");
    ticks.into_iter().map(|tick| tick.0).collect()
}

fn end(path: &[DVec3]) -> DVec3 {
    *path.last().unwrap()
}

fn highest(path: &[DVec3]) -> f64 {
    path.iter().map(|point| point.y).fold(f64::MIN, f64::max)
}

/// Metres a second in each tick, at 60 ticks a second.
fn speeds(path: &[DVec3]) -> impl Iterator<Item = f64> {
    path.windows(2).map(|pair| pair[0].distance(pair[1]) * 60.0)
}

/// Rises toward +X from x = 2, for 30 m.
pub fn ramp(degrees: f64) -> Solid {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let centre = [2.0 + 15.0 * cos + 0.5 * sin, 15.0 * sin - 0.5 * cos, 0.0];
    Solid::cuboid([30.0, 1.0, 40.0]).at(centre).rotated(Rotator::from_roll(degrees))
}
