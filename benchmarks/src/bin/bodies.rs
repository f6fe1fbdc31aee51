//! What rigid bodies and edits cost, each as a ratio within this run, on one thread.
//!
//! `bodies [PART [HEAP]]` runs only the parts whose names start so, and of `awake` only that heap.

use aboard::voxel::{Block, Grid};
use aboard::{Body, Character, Crate, Field, Frame, FrameId, Motion, Shape, Solid, SolidId, Volume, Wave, World};
use benchmarks::Outcome;
use benchmarks::heaps::{Heap, Ours, Theirs};
use benchmarks::ours::Ours as Walkers;
use benchmarks::scene::{Manners, Scene};
use benchmarks::timing::{cpu_seconds, on_threads, take_turns};
use benchmarks::wander::{Side, Wanderers};
use glam::DVec3;

const ROUNDS: usize = 31;
const TICKS: usize = 6;

type Part = fn() -> Outcome;

fn main() -> Outcome {
    let wanted = std::env::args().nth(1).unwrap_or_default();
    let parts: [(&str, Part); 7] = [
        ("awake", awake),
        ("swaying", swaying),
        ("far", far_edits),
        ("zones", zones),
        ("ship", ship_edits),
        ("spot", one_spot),
        ("sea", ship_at_sea),
    ];
    println!("{:<66} {:>9} {:>9} {:>7}", "µs a tick", "this", "against", "ratio");
    for (_, part) in parts.into_iter().filter(|(name, _)| name.starts_with(&wanted)) {
        on_threads(1, part)?;
    }
    Ok(())
}

fn report(what: &str, [this, against]: [f64; 2]) {
    println!("{what:<66} {:>9.1} {:>9.1} {:>7.3}", this * 1e6, against * 1e6, this / against);
}

/// Seconds a tick, with `before` each. `before` counts.
fn tick_cost(world: &mut World, mut before: impl FnMut(&mut World)) -> f64 {
    let ticks = || {
        for _ in 0..TICKS {
            before(world);
            world.step();
        }
    };
    cpu_seconds(ticks) / TICKS as f64
}

/// The mean over the first three seconds, with neither side allowed to sleep. The sides take turns tick by tick.
fn awake() -> Outcome {
    let only = std::env::args().nth(2);
    for heap in Heap::ALL.into_iter().filter(|heap| only.as_ref().is_none_or(|it| *it == format!("{heap:?}"))) {
        let mut ours_by_count = Vec::new();
        for count in [500, 5000] {
            let (mut ours, mut theirs) = (Ours::new(heap, count)?, Theirs::new(heap, count));
            let mut seconds = [0.0; 3];
            for tick in 0..180 {
                seconds[0] += ours.step()? / 180.0;
                if tick % 10 == 5 {
                    seconds[2] += theirs.step_afresh() / 18.0;
                }
                seconds[1] += theirs.step() / 180.0;
            }
            report(&format!("{count} awake, {heap:?}, against Rapier"), [seconds[0], seconds[1]]);
            report("    Rapier built afresh for the tick, against Rapier", [seconds[2], seconds[1]]);
            println!("    mean height at the end: {:.3} m against {:.3}", ours.mean_height(), theirs.mean_height());
            ours_by_count.push(seconds[0]);
        }
        report(&format!("5000 against 500, {heap:?}"), [ours_by_count[1], ours_by_count[0]]);
    }
    Ok(())
}

/// A thousand boxes on a frame, in stacks of `height`.
fn stow(world: &mut World, deck: FrameId, height: u32) -> Outcome<Vec<FrameId>> {
    world.add_solid(Solid::cuboid([70.0, 2.0, 70.0]).on(deck).at([0.0, -1.0, 0.0]))?;
    let mut boxes = Vec::new();
    for index in 0..1000 {
        let (stack, storey) = (index / height, f64::from(index % height));
        let at = DVec3::new(f64::from(stack % 32) * 2.0 - 31.0, storey + 0.5, f64::from(stack / 32) * 2.0 - 31.0);
        let id = world.add_frame(Frame::new().on(deck).at(at))?;
        world.add_solid(Solid::cuboid([1.0; 3]).on(id))?;
        world.add_body(id, Body::new().mass(50.0))?;
        boxes.push(id);
    }
    Ok(boxes)
}

fn swaying() -> Outcome {
    for (name, height) in [("scripted ship", 1), ("scripted ship, stacks of two", 2), ("ship afloat", 1)] {
        let mut world = World::new();
        let afloat = name == "ship afloat";
        if afloat {
            world.add_volume(Volume::water(Shape::cuboid([1e3, 50.0, 1e3])).at([0.0, -26.0, 0.0]))?;
        }
        let sway = Motion::new().sway([0.0, 0.3, 0.0], [3.0, 0.0, 5.0], 6.0);
        let ship = world.add_frame(if afloat { Frame::new() } else { Frame::new().moving(sway) })?;
        let boxes = stow(&mut world, ship, height)?;
        if afloat {
            world.add_body(ship, Body::new())?;
        }
        let roll = |world: &mut World| {
            let torque = DVec3::Z * (5e8 * (world.tick() as f64 / 60.0).sin());
            world.body_mut(ship).and_then(|mut ship| ship.add_torque(torque)).ok();
        };
        (0..20).for_each(|_| _ = tick_cost(&mut world, roll));
        let (mut awake, asleep) = (world.clone(), world.bodies().filter(|body| body.is_asleep()).count());
        let mut stirred = || {
            boxes.iter().for_each(|&id| _ = awake.body_mut(id).and_then(|mut it| it.add_impulse([0.0, -1e-9, 0.0])));
            tick_cost(&mut awake, roll)
        };
        // Sixty rounds are a whole period, so the ticks in which sleepers are tried count too.
        let rounds = (0..60).map(|_| [tick_cost(&mut world, roll), stirred()]);
        let sums = rounds.fold([0.0; 2], |sums, round| [sums[0] + round[0] / 60.0, sums[1] + round[1] / 60.0]);
        report(&format!("{asleep} asleep against awake, {name}"), sums);
    }
    Ok(())
}

fn add_far_grid(world: &mut World) -> Outcome<SolidId> {
    let mut grid = Grid::default();
    grid.fill([0, 0, 0], [15, 0, 15], Block::STONE)?;
    Ok(world.add_solid(Solid::voxels(grid, 1.0).at([3000.0, 0.0, 0.0]))?)
}

fn toggle(world: &mut World, grid: SolidId, cell: [i32; 3]) {
    world.set_block(grid, cell, if world.tick().is_multiple_of(2) { Block::GOLD } else { Block::AIR }).ok();
}

fn characters_on_hills(count: usize) -> Outcome<World> {
    let scene = Scene::terrain(256);
    Ok(Walkers::new(&scene, &scene.starts[..count], Manners::Ghosts)?.world)
}

fn idle_characters() -> Outcome<World> {
    let mut world = characters_on_hills(10_000)?;
    (0..300).for_each(|_| world.step());
    Ok(world)
}

fn far_edits() -> Outcome {
    let mut sleepers = World::new();
    stow(&mut sleepers, FrameId::WORLD, 1)?;
    let mut walkers = characters_on_hills(1000)?;
    for id in walkers.characters().map(|it| it.id()).collect::<Vec<_>>() {
        walkers.set_input(id, aboard::Input::walk([0.0, 0.0, -1.0]).in_space(aboard::Space::Body).turning(90.0))?;
    }
    for (name, mut world) in [
        ("10,000 idle characters", idle_characters()?),
        ("1,000 walkers", walkers),
        ("1,000 sleeping bodies", sleepers),
    ] {
        let grid = add_far_grid(&mut world)?;
        (0..120).for_each(|_| world.step());
        let mut quiet = world.clone();
        let mut edited = || Ok(tick_cost(&mut world, |world| toggle(world, grid, [4, 1, 4])));
        let times = take_turns(ROUNDS, [&mut edited, &mut || Ok(tick_cost(&mut quiet, |_| ()))])?;
        report(&format!("a far edit in each tick against none, {name}"), times);
    }
    Ok(())
}

fn zones() -> Outcome {
    let mut plain = idle_characters()?;
    let (mut zoned, far) = (plain.clone(), [3000.0, 0.0, 0.0]);
    zoned.add_field(Field::direction([0.0, 9.81, 0.0]).within(Shape::sphere(5.0)).at(far))?;
    zoned.add_volume(Volume::water(Shape::sphere(5.0)).at(far))?;
    let times =
        take_turns(ROUNDS, [&mut || Ok(tick_cost(&mut zoned, |_| ())), &mut || Ok(tick_cost(&mut plain, |_| ()))])?;
    report("a far field and water against none, 10,000 idle characters", times);
    Ok(())
}

/// A cube of blocks in free space. The edited block is in the middle of a face.
fn ship_edits() -> Outcome {
    let ship = |edge: i32| -> Outcome<_> {
        let (mut world, mut grid) = (World::new(), Grid::default());
        world.set_gravity([0.0; 3])?;
        grid.fill([0; 3], [edge - 1; 3], Block::IRON)?;
        let frame = world.add_frame(Frame::new())?;
        let hull = world.add_solid(Solid::voxels(grid, 1.0).on(frame))?;
        world.add_body(frame, Body::new().velocity([5.0, 0.0, 0.0]))?;
        Ok(move || Ok(tick_cost(&mut world, |world| toggle(world, hull, [edge / 2, edge - 1, edge / 2]))))
    };
    let times = take_turns(ROUNDS, [&mut ship(100)?, &mut ship(22)?])?;
    report("an edit and a tick, a ship of 1,000,000 blocks against 10,648", times);
    Ok(())
}

/// The first ticks of things that are all put on one spot, against those of things that are spread out.
fn one_spot() -> Outcome {
    type Add = fn(&mut World, DVec3) -> Outcome;
    let add_body: Add = |world, at| {
        let id = world.add_frame(Frame::new().at(at + DVec3::Y * 0.5))?;
        world.add_solid(Solid::cuboid([1.0; 3]).on(id))?;
        Ok(world.add_body(id, Body::new())?)
    };
    let add_character: Add = |world, at| Ok(world.add_character(Character::new().at(at)).map(drop)?);
    let add_crate: Add = |world, at| Ok(world.add_crate(Crate::new().at(at + DVec3::Y * 0.5)).map(drop)?);
    for (name, count, add) in
        [("bodies", 1000, add_body), ("characters", 5000, add_character), ("crates", 2000, add_crate)]
    {
        let mut times = [0.0; 2];
        for (time, spacing) in times.iter_mut().zip([0.0, 2.0]) {
            let mut world = World::new();
            world.add_solid(Solid::cuboid([1e3, 1.0, 1e3]).at([0.0, -0.5, 0.0]))?;
            for index in 0..count {
                add(&mut world, DVec3::new(f64::from(index % 70), 0.0, f64::from(index / 70)) * spacing)?;
            }
            *time = tick_cost(&mut world, |_| ());
        }
        report(&format!("{count} {name} on one spot against spread out"), times);
    }
    Ok(())
}

/// A hull of 24 m that is built of 200 boxes, in a swell with ripples across it. The walkers are on the mesh hills.
fn ship_at_sea() -> Outcome {
    let mut world = World::new();
    let waves = [Wave::new(2.0, 50.0, [1.0, 0.0, 0.6]), Wave::new(0.3, 11.0, [-0.2, 0.0, 1.0])];
    world.add_volume(Volume::water(Shape::cuboid([1e4, 100.0, 1e4])).at([0.0, -50.0, 0.0]).waves(waves))?;
    let ship = world.add_frame(Frame::new())?;
    for index in 0..200 {
        let [x, y, z] = [index % 5, index / 5 % 2, index / 10].map(f64::from);
        world.add_solid(Solid::cuboid([1.4, 1.5, 1.2]).on(ship).at([
            1.4 * (x - 2.0),
            1.5 * (y - 0.5),
            1.2 * (z - 9.5),
        ]))?;
    }
    world.add_body(ship, Body::new().mass(200e3))?;
    (0..300).for_each(|_| world.step());
    let mut walkers = Wanderers::<Walkers>::new(&Scene::terrain(256), 50, Manners::Blocking)?;
    let mut walk = || Ok(50.0 * walkers.play(10 * TICKS)?);
    let times = take_turns(ROUNDS, [&mut || Ok(tick_cost(&mut world, |_| ())), &mut walk])?;
    report("a ship of 200 solids in a swell against 50 walkers", times);
    Ok(())
}
