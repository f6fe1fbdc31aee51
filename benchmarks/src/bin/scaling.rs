//! What rest, blocking, threads, numbers and rollback cost, each as a ratio within this run.

use std::alloc::System;
use std::hint::black_box;
use std::time::Instant;

use aboard::World;
use benchmarks::Outcome;
use benchmarks::ours::{Manners, Ours, lay};
use benchmarks::scene::Ground;
use benchmarks::timing::{cpu_seconds, median, on_threads, take_turns};
use benchmarks::wander::{Side, Wanderers};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const CHARACTERS: usize = 1000;
const ROUNDS: usize = 31;
const TICKS: usize = 10;
const SCENES: [(&str, Ground); 3] =
    [("mesh", Ground::Mesh(256)), ("voxels", Ground::Voxels(256)), ("decks", Ground::Decks(100))];

fn main() -> Outcome {
    println!("{:<52} {:>9} {:>9} {:>7}", "ns each, medians of rounds in turns", "this", "against", "ratio");
    let single = || rest().and(blocking()).and(numbers()).and(rollback()).map_err(|error| error.to_string());
    on_threads(1, single)??;
    threads()?;
    memory()
}

fn report(what: &str, [this, against]: [f64; 2]) {
    println!("{what:<52} {:>9.1} {:>9.1} {:>7.3}", this * 1e9, against * 1e9, this / against);
}

fn walkers(ground: Ground) -> Outcome<Wanderers<Ours>> {
    Ours::wandering(ground, CHARACTERS, Manners::Ghosts)
}

/// Seconds a tick, shared among `count` things.
fn tick_cost(world: &mut World, count: usize) -> f64 {
    cpu_seconds(|| (0..TICKS).for_each(|_| world.step())) / (TICKS * count) as f64
}

/// The world's cost without characters is taken off both sides.
fn rest() -> Outcome {
    for (name, ground) in SCENES {
        let mut standing = Ours::new(ground, CHARACTERS, Manners::Ghosts)?.world;
        let (mut walking, mut empty) = (walkers(ground)?, lay(ground)?.0);
        (0..300).for_each(|_| standing.step());
        let (mut rest, mut base) = (|| tick_cost(&mut standing, CHARACTERS), || tick_cost(&mut empty, CHARACTERS));
        let [rest, walk, base] = take_turns(ROUNDS, [&mut rest, &mut || walking.play(TICKS), &mut base]);
        report(&format!("at rest against walking, {name}"), [rest - base, walk - base]);
    }
    Ok(())
}

fn blocking() -> Outcome {
    // Wanderers keep 2 m from the edge, so both have about 4 square metres each.
    for (name, ground) in [("mesh", Ground::Mesh(68)), ("voxels", Ground::Voxels(68))] {
        let (mut blocking, mut ghosts) = (Ours::wandering(ground, CHARACTERS, Manners::Blocking)?, walkers(ground)?);
        let times = take_turns(ROUNDS, [&mut || blocking.play(TICKS), &mut || ghosts.play(TICKS)]);
        report(&format!("blocking against not, one to 4 m2, {name}"), times);
    }
    Ok(())
}

fn numbers() -> Outcome {
    let larger = [Ground::Mesh(810), Ground::Voxels(810), Ground::Decks(1000)];
    for ((name, ground), larger) in SCENES.into_iter().zip(larger) {
        let (mut many, mut few) = (Ours::wandering(larger, 10 * CHARACTERS, Manners::Ghosts)?, walkers(ground)?);
        let times = take_turns(ROUNDS, [&mut || many.play(TICKS), &mut || few.play(TICKS)]);
        report(&format!("10,000 characters against 1,000, {name}"), times);
    }
    let (mut many, mut few) = (lay(Ground::Decks(10_000))?.0, lay(Ground::Decks(100))?.0);
    let times = take_turns(ROUNDS, [&mut || tick_cost(&mut many, 10_000), &mut || tick_cost(&mut few, 100)]);
    report("10,000 moving frames against 100", times);
    Ok(())
}

/// What a restore adds to the tick after it is counted too.
fn rollback() -> Outcome {
    for (name, ground) in SCENES {
        let world = &mut walkers(ground)?.side.world;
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

/// By the wall clock, so it needs two idle cores.
fn threads() -> Outcome {
    let by_the_clock = |side: &mut Ours| {
        let start = Instant::now();
        side.step();
        start.elapsed().as_secs_f64()
    };
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let (single, double) = (pool(1)?, pool(2)?);
    for (name, ground) in SCENES {
        let (mut one, mut two) = (walkers(ground)?, walkers(ground)?);
        let mut alone = || single.install(|| one.play_timed(TICKS, by_the_clock));
        let times = take_turns(ROUNDS, [&mut alone, &mut || double.install(|| two.play_timed(TICKS, by_the_clock))]);
        if (0..CHARACTERS).any(|index| one.side.stance(index) != two.side.stance(index)) {
            return Err("two threads gave other bits than one".into());
        }
        report(&format!("one thread against two, {name}"), times);
    }
    Ok(())
}

fn memory() -> Outcome {
    let held = |region: &Region<System>| region.change().bytes_allocated - region.change().bytes_deallocated;
    for (name, ground) in SCENES {
        let bytes = |count| {
            let region = Region::new(ALLOCATOR);
            let mut wanderers = Ours::wandering(ground, count, Manners::Blocking)?;
            wanderers.play(600);
            Outcome::Ok(held(&region))
        };
        let each = (bytes(CHARACTERS + 1)? - bytes(1)?) / CHARACTERS;
        let world = walkers(ground)?.side.world;
        let region = Region::new(ALLOCATOR);
        let snapshot = world.snapshot();
        println!("{name}: {each} bytes a character, caches included; a snapshot holds {}", held(&region) / CHARACTERS);
        drop(snapshot);
    }
    Ok(())
}
