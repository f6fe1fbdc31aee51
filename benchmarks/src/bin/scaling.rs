//! What rest, threads, numbers and rollback cost, each as a ratio within this run.
//!
//! `scaling [PART]` runs only the parts whose names start so.

use std::alloc::System;
use std::hint::black_box;

use aboard::{Body, Crate, Frame, Solid, World};
use benchmarks::Outcome;
use benchmarks::ours::Ours;
use benchmarks::scene::{Manners, Scene};
use benchmarks::timing::{cpu_seconds, median, on_threads, take_turns, wall_seconds};
use benchmarks::wander::{Side, Wanderers};
use glam::DVec3;
use rayon::ThreadPool;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const CHARACTERS: usize = 1000;
const ROUNDS: usize = 31;
const TICKS: usize = 10;

type Part = fn() -> Outcome;

fn main() -> Outcome {
    let wanted = std::env::args().nth(1).unwrap_or_default();
    let parts: [(&str, Part); 5] =
        [("rest", rest), ("numbers", numbers), ("rollback", rollback), ("threads", threads), ("memory", memory)];
    println!("{:<52} {:>9} {:>9} {:>7}", "ns each, medians of rounds in turns", "this", "against", "ratio");
    parts.into_iter().filter(|(name, _)| name.starts_with(&wanted)).try_for_each(|(_, part)| on_threads(1, part))
}

fn scenes() -> Outcome<[(&'static str, Scene); 3]> {
    Ok([("mesh", Scene::terrain(256)), ("voxels", Scene::voxels(256)?), ("decks", Scene::decks(100))])
}

fn report(what: &str, [this, against]: [f64; 2]) {
    println!("{what:<52} {:>9.1} {:>9.1} {:>7.3}", this * 1e9, against * 1e9, this / against);
}

fn walkers(scene: &Scene) -> Outcome<Wanderers<Ours>> {
    Wanderers::new(scene, CHARACTERS, Manners::Ghosts)
}

/// Seconds a tick, shared among `count` things.
fn tick_cost(world: &mut World, count: usize) -> Outcome<f64> {
    Ok(cpu_seconds(|| (0..TICKS).for_each(|_| world.step())) / (TICKS * count) as f64)
}

/// Places on the decks, 2 m apart, each with its frame.
fn berths(ours: &Ours) -> Vec<(aboard::FrameId, DVec3)> {
    let place = |index: usize| DVec3::new((index % 5) as f64, 0.25, (index / 5) as f64) * 2.0 - DVec3::X * 4.0;
    ours.frames.iter().flat_map(|&deck| (0..10).map(move |index| (deck, place(index)))).collect()
}

fn crates_on_decks() -> Outcome<World> {
    let mut ours = Ours::deserted(&Scene::decks(100))?;
    for (deck, place) in berths(&ours) {
        ours.world.add_crate(Crate::new().on(deck).at(place))?;
    }
    Ok(ours.world)
}

/// The world's cost without characters is taken off both sides.
fn rest() -> Outcome {
    for (name, scene) in scenes()? {
        let mut standing = Ours::new(&scene, &scene.starts[..CHARACTERS], Manners::Ghosts)?.world;
        let (mut walking, mut empty) = (walkers(&scene)?, Ours::deserted(&scene)?.world);
        (0..300).for_each(|_| standing.step());
        let mut rest = || tick_cost(&mut standing, CHARACTERS);
        let mut base = || tick_cost(&mut empty, CHARACTERS);
        let [resting, walk, bare] = take_turns(ROUNDS, [&mut rest, &mut || walking.play(TICKS), &mut base])?;
        report(&format!("at rest against walking, {name}"), [resting - bare, walk - bare]);
        if !scene.decks.is_empty() {
            let mut crates = crates_on_decks()?;
            (0..300).for_each(|_| crates.step());
            let [of_crates, resting, bare] =
                take_turns(ROUNDS, [&mut || tick_cost(&mut crates, CHARACTERS), &mut rest, &mut base])?;
            report("a crate at rest against a character, decks", [of_crates - bare, resting - bare]);
        }
    }
    Ok(())
}

fn numbers() -> Outcome {
    let larger = [Scene::terrain(810), Scene::voxels(810)?, Scene::decks(1000)];
    for ((name, scene), larger) in scenes()?.into_iter().zip(larger) {
        let (mut many, mut few) =
            (Wanderers::<Ours>::new(&larger, 10 * CHARACTERS, Manners::Ghosts)?, walkers(&scene)?);
        let times = take_turns(ROUNDS, [&mut || many.play(TICKS), &mut || few.play(TICKS)])?;
        report(&format!("10,000 characters against 1,000, {name}"), times);
    }
    let (mut many, mut few) = (Ours::deserted(&Scene::decks(10_000))?.world, Ours::deserted(&Scene::decks(100))?.world);
    let times = take_turns(ROUNDS, [&mut || tick_cost(&mut many, 10_000), &mut || tick_cost(&mut few, 100)])?;
    report("10,000 moving frames against 100", times);
    Ok(())
}

/// What a restore adds to the tick after it is counted too.
fn rollback() -> Outcome {
    for (name, scene) in scenes()? {
        let world = &mut walkers(&scene)?.side.world;
        let (mut costs, mut ticks) = (Vec::new(), Vec::new());
        for _ in 0..10 * ROUNDS {
            let mut snapshot = None;
            let taking = cpu_seconds(|| snapshot = Some(black_box(world.snapshot())));
            let tick = cpu_seconds(|| world.step());
            let restoring = cpu_seconds(|| snapshot.into_iter().for_each(|snapshot| world.restore(&snapshot)));
            costs.push(taking + restoring + cpu_seconds(|| world.step()) - tick);
            ticks.push(tick);
        }
        let each = [costs, ticks].map(|times| median(times) / CHARACTERS as f64);
        report(&format!("snapshot and restore against a tick, {name}"), each);
    }
    Ok(())
}

/// Stacks of two boxes, which are kept awake.
fn bodies_on_decks() -> Outcome<World> {
    let mut ours = Ours::deserted(&Scene::decks(50))?;
    for (deck, place) in berths(&ours).into_iter().flat_map(|(deck, place)| [(deck, place), (deck, place + DVec3::Y)]) {
        let id = ours.world.add_frame(Frame::new().on(deck).at(place))?;
        ours.world.add_solid(Solid::cuboid([1.0; 3]).on(id))?;
        ours.world.add_body(id, Body::new().mass(50.0))?;
    }
    Ok(ours.world)
}

/// By the wall clock, so it needs two idle cores.
fn threads() -> Outcome {
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let (single, double) = (pool(1)?, pool(2)?);
    for (name, scene) in scenes()? {
        let (mut one, mut two) = (walkers(&scene)?, walkers(&scene)?);
        let play = |pool: &ThreadPool, side: &mut Wanderers<Ours>| {
            pool.install(|| side.play_timed(TICKS, |work| wall_seconds(work)))
        };
        let times = take_turns(ROUNDS, [&mut || play(&single, &mut one), &mut || play(&double, &mut two)])?;
        expect_same_bits(&one.side.world, &two.side.world)?;
        report(&format!("one thread against two, {name}"), times);
    }
    type Stir = fn(&mut World) -> Outcome;
    let lift_crates: Stir = |world| {
        for (id, frame, pose) in Vec::from_iter(world.crates().map(|it| (it.id(), it.frame(), it.local_pose()))) {
            world.teleport_crate(id, frame, aboard::Pose { position: pose.position.with_y(1.0), ..pose })?;
        }
        Ok(())
    };
    let wake_bodies: Stir = |world| {
        let ids = Vec::from_iter(world.bodies().map(|body| body.id()));
        ids.into_iter().try_for_each(|id| Ok(world.body_mut(id)?.add_impulse([0.0, -1e-9, 0.0])?))
    };
    let worlds: [(&str, World, usize, Stir); 3] = [
        ("10,000 frames", Ours::deserted(&Scene::decks(10_000))?.world, 10_000, |_| Ok(())),
        ("falling crates", crates_on_decks()?, 1000, lift_crates),
        ("stacked bodies", bodies_on_decks()?, 1000, wake_bodies),
    ];
    for (name, mut one, count, stir) in worlds {
        let mut two = one.clone();
        let play = |pool: &ThreadPool, world: &mut World| {
            stir(world)?;
            Ok(pool.install(|| wall_seconds(|| (0..TICKS).for_each(|_| world.step()))) / (TICKS * count) as f64)
        };
        let times = take_turns(ROUNDS, [&mut || play(&single, &mut one), &mut || play(&double, &mut two)])?;
        expect_same_bits(&one, &two)?;
        report(&format!("one thread against two, {name}"), times);
    }
    Ok(())
}

fn expect_same_bits(one: &World, two: &World) -> Outcome {
    let poses = |world: &World| {
        Vec::from_iter(world.frames().map(|it| it.pose()).chain(world.characters().map(|it| it.pose())))
    };
    if poses(one) == poses(two) { Ok(()) } else { Err("two threads gave other bits than one".into()) }
}

fn memory() -> Outcome {
    let held = |region: &Region<System>| region.change().bytes_allocated - region.change().bytes_deallocated;
    for (name, scene) in scenes()? {
        let bytes = |count| {
            let region = Region::new(ALLOCATOR);
            let mut wanderers = Wanderers::<Ours>::new(&scene, count, Manners::Blocking)?;
            wanderers.play(600)?;
            Outcome::Ok(held(&region))
        };
        let each = (bytes(CHARACTERS + 1)? - bytes(1)?) / CHARACTERS;
        let world = walkers(&scene)?.side.world;
        let region = Region::new(ALLOCATOR);
        let snapshot = world.snapshot();
        println!("{name}: {each} bytes a character, caches included; a snapshot holds {}", held(&region) / CHARACTERS);
        drop(snapshot);
    }
    Ok(())
}
