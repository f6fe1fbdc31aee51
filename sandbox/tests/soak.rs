//! Random players walk, fight, build and fly in the built-in level. Nobody may be lost, no number may cease to be
//! finite, and memory must stay flat. This is a test program of its own because it counts every allocation.

#![allow(clippy::unwrap_used)]

use std::alloc::System;

use aboard::glam::DVec3;
use aboard::voxel::Block;
use aboard::{CharacterId, FrameId, Input, Object, Parameter, Pose, Rotator, Shape, State, World};
use aboard_level::Level;
use fastrand::Rng;
use sandbox::{Rules, Stick, Target};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const SECOND: u32 = 60;
const PLAYERS: usize = 6;
/// Metres. Further than the ship flies before its pilot travels elsewhere.
const FURTHEST: f64 = 5000.0;

#[derive(Debug, Default)]
struct Tally {
    edits: u32,
    flying_ticks: u32,
    swimming_ticks: u32,
    /// The most bytes in use in each half of the run.
    memory: [usize; 2],
}

struct Player {
    id: CharacterId,
    random: Rng,
    input: Input,
    stick: Stick,
    ticks_adrift: u32,
    ticks_buried: u32,
}

impl Player {
    fn about_every(&mut self, seconds: f64) -> bool {
        self.random.f64() * seconds * f64::from(SECOND) < 1.0
    }

    fn signed(&mut self) -> f64 {
        self.random.f64() * 2.0 - 1.0
    }

    fn act(&mut self, world: &mut World, rules: &Rules, tally: &mut Tally) {
        if self.about_every(25.0) || world.tick() == 0 {
            rules.travel(world, self.id, self.random.usize(..rules.places.len())).unwrap();
            // Each place faces its area.
            self.input = Input::walk(DVec3::NEG_Z).in_space(aboard::Space::Body);
        }
        if self.about_every(1.0) {
            let direction = [self.signed(), 0.0, self.signed() - 0.5];
            let walk = Input::walk(direction).in_space(aboard::Space::Look);
            self.input =
                walk.sprinting(self.random.bool()).crouching(self.random.u8(..8) == 0).grabbing(self.random.bool());
            self.input = self.input.carrying(self.random.u8(..4) > 0).throwing(self.random.u8(..4) == 0);
            let steer = DVec3::new(self.signed(), self.signed(), self.signed()).round();
            self.stick =
                Stick { ahead: self.signed() + 0.5, rise: self.signed() + 0.3, steer, boost: self.random.bool() };
        }
        self.input.jump ^= self.about_every(0.7);
        let me = world.character(self.id).unwrap();
        let (state, eyes) = (me.state(), me.pose().point(DVec3::Y * 1.6));
        tally.flying_ticks += u32::from(state == State::Pilot);
        tally.swimming_ticks += u32::from(state == State::Swim);
        let input = if state == State::Pilot { self.stick.input(world, self.id) } else { self.input };
        let interact = self.about_every(if state == State::Pilot { 15.0 } else { 0.2 });
        world.set_input(self.id, input.interacting(interact)).unwrap();
        if self.about_every(0.5) {
            world.character_mut(self.id).unwrap().set_parameter(sandbox::STRIKE, Parameter::Trigger).unwrap();
            let gaze = Rotator::new(self.signed() * 180.0, self.signed() * 45.0 - 40.0, 0.0);
            if let Some(target) = Target::find(world, self.id, Pose::new(eyes, gaze), 1.0).unwrap() {
                let edit = if self.random.bool() { target.dig(world) } else { target.build(world, Block::PLANKS) };
                tally.edits += u32::from(edit.is_ok());
            }
        }
    }

    fn check(&mut self, world: &World) {
        let me = world.character(self.id).unwrap();
        let count = |ticks: u32, goes_on: bool| if goes_on { ticks + 1 } else { 0 };
        let is_adrift = !me.is_grounded() && !matches!(me.state(), State::Swim | State::Pilot);
        let middle = Pose::at(me.pose().point(DVec3::Y * me.height() / 2.0));
        let around = world.query().solids_only().overlap(&Shape::sphere(0.1), middle).unwrap();
        // A load passes through characters.
        let is_buried = around.iter().any(|hit| !is_in_hand(world, hit.frame));
        self.ticks_adrift = count(self.ticks_adrift, is_adrift);
        self.ticks_buried = count(self.ticks_buried, is_buried && me.seat().is_none());
        let place = (world.tick(), me.state(), me.frame(), me.local_pose().position);
        assert!(self.ticks_adrift < 30 * SECOND, "adrift: {place:?}");
        assert!(self.ticks_buried < SECOND / 2, "inside a solid: {place:?}");
    }
}

fn is_in_hand(world: &World, frame: FrameId) -> bool {
    world.characters().filter_map(|it| it.load()).any(|load| match load {
        Object::Crate(id) => world.crate_ref(id).unwrap().own_frame() == frame,
        _ => load == frame.into(),
    })
}

fn check_everything(world: &World) {
    let characters = world.characters().map(|it| (it.id().into(), it.pose(), it.world_velocity()));
    let frames = world.frames().map(|it| (Object::from(it.id()), it.pose(), it.velocity_at(it.pose().position)));
    for (object, pose, velocity) in characters.chain(frames) {
        let is_sound = pose.is_finite() && pose.position.length() < FURTHEST && velocity.length() < 300.0;
        assert!(is_sound, "{object} is at {pose:?} with velocity {velocity} in tick {}", world.tick());
    }
}

fn soak(seed: u64, minutes: u32) -> Tally {
    let mut level = Level::parse("level.toml", sandbox::LEVEL).unwrap();
    let rules = Rules::new(&mut level).unwrap();
    let (world, mut random, mut tally) = (level.world_mut(), Rng::with_seed(seed), Tally::default());
    let guests = (1..PLAYERS).map(|_| rules.add_guest(world).unwrap());
    let player = |id| {
        let (input, stick) = Default::default();
        Player { id, random: random.fork(), input, stick, ticks_adrift: 0, ticks_buried: 0 }
    };
    let mut players: Vec<_> = guests.chain([rules.player]).map(player).collect();
    let ticks = minutes * 60 * SECOND;
    for tick in 0..ticks {
        players.iter_mut().for_each(|player| player.act(world, &rules, &mut tally));
        world.step();
        check_everything(world);
        for player in &mut players {
            player.check(world);
            rules.mind(world, player.id).unwrap();
        }
        rules.referee(world).unwrap();
        let (stats, peak) = (ALLOCATOR.stats(), &mut tally.memory[(2 * tick / ticks) as usize]);
        *peak = (*peak).max(stats.bytes_allocated - stats.bytes_deallocated);
    }
    tally
}

/// `SOAK_MINUTES=60` plays the whole hour, and `SOAK_SEED` another game.
#[test]
fn nobody_is_lost_and_memory_is_flat() {
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let tally = soak(setting("SOAK_SEED", 1).into(), setting("SOAK_MINUTES", 4));
    println!("{tally:?}");
    assert!(tally.edits > 20 && tally.flying_ticks > 10 * SECOND, "too little happened: {tally:?}");
    assert!(tally.memory[1] < tally.memory[0] + tally.memory[0] / 5, "memory grew: {tally:?}");
}
