//! What many tests share.

use aboard::glam::DVec3;
use aboard::{Character, CharacterId, Error, Event, Frame, FrameId, Pose, Solid, SolidId, World};
use proptest::test_runner::{Config, RngSeed};

pub const MM: f64 = 1e-3;
/// Of a default jump under default gravity.
pub const APEX: f64 = 5.0 * 5.0 / (2.0 * 9.81);

/// A seeded property test of this many cases.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[track_caller]
pub fn assert_near(value: f64, wanted: f64, within: f64) {
    assert!((value - wanted).abs() <= within, "{value} is not within {within} of {wanted}");
}

#[track_caller]
pub fn assert_at(value: DVec3, wanted: impl Into<DVec3>, within: f64) {
    let wanted = wanted.into();
    assert!(value.distance(wanted) <= within, "{value} is not within {within} of {wanted}");
}

/// Every bit of the world's state.
pub fn state_of(world: &World) -> Vec<u8> {
    postcard::to_stdvec(&world.snapshot()).unwrap()
}

/// The error of a call that must be refused and change nothing.
#[track_caller]
pub fn refusal<T>(world: &mut World, call: impl FnOnce(&mut World) -> Result<T, Error>) -> Error {
    let before = state_of(world);
    let error = call(world).map(drop).expect_err("the call must be refused");
    assert!(state_of(world) == before, "the world changed, though {error}");
    error
}

#[track_caller]
pub fn assert_invalid<T>(world: &mut World, wanted: &str, call: impl FnOnce(&mut World) -> Result<T, Error>) {
    let error = refusal(world, call);
    assert!(matches!(error, Error::Invalid { name, .. } if name == wanted), "{error}, not {wanted}");
}

pub fn block(world: &mut World, frame: FrameId, size: [f64; 3], centre: [f64; 3]) -> SolidId {
    world.add_solid(Solid::cuboid(size).on(frame).at(centre)).unwrap()
}

/// A square slab whose top is y = 0 of its frame.
pub fn floor(world: &mut World, frame: FrameId, size: f64) -> SolidId {
    block(world, frame, [size, 1.0, size], [0.0, -0.5, 0.0])
}

/// A world with a frame that has a wide floor.
pub fn world_with_deck(frame: Frame) -> (World, FrameId) {
    let mut world = World::default();
    let deck = world.add_frame(frame).unwrap();
    floor(&mut world, deck, 200.0);
    (world, deck)
}

/// Still ground, and a deck that turns far from the origin. All that happens on a deck is the same on both.
pub fn still_and_turning() -> [(World, FrameId); 2] {
    still_and_turning_frames().map(world_with_deck)
}

pub fn still_and_turning_frames() -> [Frame; 2] {
    [Frame::new(), Frame::new().at([1e5, 300.0, -4e4]).spinning([0.0, 40.0, 0.0])]
}

pub fn person(world: &mut World, frame: FrameId, feet: [f64; 3]) -> CharacterId {
    world.add_character(Character::new().on(frame).at(feet)).unwrap()
}

/// A character's pose in the coordinates of `frame`, whichever frame it is in.
pub fn pose_in(world: &World, who: CharacterId, frame: FrameId) -> Pose {
    world.character(who).unwrap().pose().relative_to(world.frame(frame).unwrap().pose())
}

pub fn feet_in(world: &World, who: CharacterId, frame: FrameId) -> DVec3 {
    pose_in(world, who, frame).position
}

/// Steps for `seconds`, and returns what `read` gives after each tick.
pub fn record<T>(world: &mut World, seconds: f64, mut read: impl FnMut(&World) -> T) -> Vec<T> {
    let ticks = (seconds * world.tick_rate()).round() as usize;
    let step = |_| {
        world.step();
        read(world)
    };
    (0..ticks).map(step).collect()
}

/// Steps for `seconds`, and returns the events.
pub fn play(world: &mut World, seconds: f64) -> Vec<Event> {
    record(world, seconds, |world| world.events().to_vec()).concat()
}
