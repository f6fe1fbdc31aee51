//! What a tick does not use: the heap, and threads that it was not given. These count for the whole process, so they
//! are one test in a program of their own.

use std::alloc::System;

use aboard::glam::DVec3;
use aboard::voxel::{Block, Grid};
use aboard::{Character, CharacterId, Crate, Error, Field, Frame, FrameId, Input, Shape, Solid, Space, Volume, World};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// A yard with every kind of ground and zone, on a frame that turns.
fn add_yard(world: &mut World, x: f64, ground: Solid) -> Result<FrameId, Error> {
    let yard = world.add_frame(Frame::new().at([x, 0.0, 0.0]).spinning([0.0, 20.0, 0.0]))?;
    world.add_solid(ground.on(yard))?;
    world.add_solid(Solid::cylinder(0.5, 3.0).on(yard).at([1.0, 0.0, 2.0]))?;
    let paddle = world.add_frame(Frame::new().on(yard).at([-3.0, 0.5, 0.0]).spinning([0.0, -90.0, 0.0]))?;
    world.add_solid(Solid::cuboid([3.0, 1.0, 0.2]).on(paddle))?;
    world.add_crate(Crate::new().on(yard).at([4.0, 0.5, -3.0]))?;
    world.add_volume(Volume::trigger(Shape::sphere(2.0)).on(yard))?;
    world.add_volume(Volume::interior(Shape::cuboid([40.0, 20.0, 40.0])).on(yard))?;
    world.add_field(Field::direction([0.0, -9.0, 0.0]).within(Shape::sphere(30.0)).on(yard))?;
    Ok(yard)
}

fn town() -> Result<(World, Vec<CharacterId>), Error> {
    let mut grid = Grid::default();
    grid.fill([-20, -1, -20], [19, -1, 19], Block::STONE)?;
    let corners = [[-20.0, 0.0, -20.0], [20.0, 0.0, -20.0], [20.0, 0.0, 20.0], [-20.0, 0.0, 20.0]];
    let grounds = [
        Solid::cuboid([40.0, 1.0, 40.0]).at([0.0, -0.5, 0.0]),
        Solid::new(Shape::mesh(corners, [[0, 1, 2], [0, 2, 3]])?),
        Solid::voxels(grid, 1.0),
    ];
    let (mut world, mut people) = (World::new(), Vec::new());
    for (ground, x) in grounds.into_iter().zip([0.0, 100.0, 200.0]) {
        let yard = add_yard(&mut world, x, ground)?;
        for place in 0..49 {
            let feet = DVec3::new(f64::from(place % 7), 0.0, f64::from(place / 7)) * 1.7 - DVec3::new(5.0, 0.0, 5.0);
            people.push(world.add_character(Character::new().on(yard).at(feet))?);
        }
    }
    Ok((world, people))
}

/// They walk in circles, jump, grab and bump into each other. Returns how many events that made.
fn play(world: &mut World, people: &[CharacterId]) -> Result<usize, Error> {
    let mut events = 0;
    for tick in 0..300 {
        for (place, &person) in people.iter().enumerate() {
            let walk = Input::walk([0.0, 0.0, -1.0]).in_space(Space::Body).turning(150.0);
            world.set_input(person, walk.jumping((tick + place) % 90 < 10).grabbing(place % 5 == 0))?;
        }
        world.step();
        events += world.events().len();
    }
    Ok(events)
}

/// Buffers grow to the busiest tick so far, so the ticks that are counted have been played before.
fn assert_no_allocation() -> Result<(), Error> {
    let (mut world, people) = town()?;
    let start = world.snapshot();
    play(&mut world, &people).and(play(&mut world, &people))?;
    world.restore(&start);
    play(&mut world, &people)?;

    let region = Region::new(ALLOCATOR);
    let events = play(&mut world, &people)?;
    let change = region.change();
    assert!(events > 300, "only {events} events");
    assert_eq!((change.allocations, change.reallocations), (0, 0));
    Ok(())
}

/// The snapshot also stays as it was.
fn assert_an_edit_under_a_snapshot_copies_little() -> Result<(), Error> {
    let (mut world, before) = (World::new(), Region::new(ALLOCATOR));
    let block = |index: u32| Solid::cuboid([1.0; 3]).at([f64::from(index % 150), 0.0, f64::from(index / 150)]);
    let ids = (0..20_000).map(|index| world.add_solid(block(index))).collect::<Result<Vec<_>, _>>()?;
    let (whole, snapshot) = (before.change().bytes_allocated - before.change().bytes_deallocated, world.snapshot());
    let region = Region::new(ALLOCATOR);
    world.remove_solid(ids[7])?;
    assert!(region.change().bytes_allocated < whole / 20, "{} of {whole} bytes", region.change().bytes_allocated);
    let meets = |world: &World| world.query().ray([7.0, 5.0, 0.0], DVec3::NEG_Y, 9.0).map(|hit| hit.is_some());
    assert_eq!((meets(&world)?, meets(&World::from(snapshot))?), (false, true));
    Ok(())
}

#[cfg(feature = "parallel")]
#[test]
fn a_steady_tick_allocates_nothing_on_one_thread_or_two() -> Result<(), Box<dyn std::error::Error>> {
    for threads in [1, 2] {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(assert_no_allocation)?;
    }
    assert_an_edit_under_a_snapshot_copies_little()?;
    Ok(())
}

#[cfg(not(feature = "parallel"))]
#[test]
fn a_steady_tick_allocates_nothing_and_starts_no_thread() -> Result<(), Error> {
    // Only Linux lists them there.
    let threads = || std::fs::read_dir("/proc/self/task").map(Iterator::count).ok();
    let before = threads();
    assert_no_allocation()?;
    assert_eq!(threads(), before);
    assert_an_edit_under_a_snapshot_copies_little()
}
