//! What must not grow with the size of a world: rays, the memory of a mesh, edits under a snapshot, and hulls of many points.
//!
//! `cliffs [PART]` runs only the parts whose names start so.

use std::hint::black_box;

use aboard::{Character, Input, Shape, Solid, World};
use benchmarks::Outcome;
use benchmarks::ours::Ours;
use benchmarks::scene::{Manners, Mesh, Scene};
use benchmarks::timing::{cpu_seconds, median, on_threads, take_turns};
use benchmarks::wander::Wanderers;
use glam::DVec3;
use peak_alloc::PeakAlloc;

#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;

const ROUNDS: usize = 15;
/// Metres.
const RAY_LENGTH: f64 = 50.0;

type Part = fn() -> Outcome;

fn main() -> Outcome {
    let wanted = std::env::args().nth(1).unwrap_or_default();
    let parts: [(&str, Part); 4] = [("rays", rays), ("memory", memory), ("edits", edits), ("hulls", hulls)];
    parts.into_iter().filter(|(name, _)| name.starts_with(&wanted)).try_for_each(|(_, part)| on_threads(1, part))
}

/// Seconds a ray, and the share that hit. Each starts above the heads, and looks a little down.
fn time_rays(scene: &Scene, mut cast: impl FnMut(DVec3, DVec3) -> Outcome<bool>) -> Outcome<(f64, f64)> {
    const RAYS: usize = 4000;
    let mut random = fastrand::Rng::with_seed(5);
    let direction = |_| DVec3::new(random.f64() - 0.5, -0.1 * random.f64(), random.f64() - 0.5).normalize();
    let rays: Vec<(DVec3, DVec3)> = scene.starts.iter().rev().copied().zip((0..RAYS).map(direction)).collect();
    let mut hits = Ok(0);
    let seconds = cpu_seconds(|| {
        hits = rays
            .iter()
            .try_fold(0, |hits, &(start, way)| Outcome::Ok(hits + u32::from(cast(start + DVec3::Y * 0.5, way)?)));
    });
    Ok((seconds / RAYS as f64, f64::from(hits?) / RAYS as f64))
}

fn rays() -> Outcome {
    let scene = Scene::terrain(256);
    for count in [1, 1000, 10_000] {
        let world = Wanderers::<Ours>::new(&scene, count, Manners::Ghosts)?.side.world;
        let ours = || time_rays(&scene, |start, way| Ok(world.query().ray(start, way, RAY_LENGTH)?.is_some()));
        print!("a ray among {count:>6} characters:");
        #[cfg(feature = "jolt")]
        {
            let jolt = Wanderers::<benchmarks::jolt::Jolt>::new(&scene, count, Manners::Blocking)?.side;
            let theirs = || time_rays(&scene, |start, way| jolt.ray_hits(start, way * RAY_LENGTH));
            let [own, other] = take_turns(ROUNDS, [&mut || Ok(ours()?.0), &mut || Ok(theirs()?.0)])?;
            print!(" {:.2} of Jolt's {:.2} us ({:.0}% hit),", own / other, other * 1e6, theirs()?.1 * 100.0);
        }
        let [seconds] = take_turns(ROUNDS, [&mut || Ok(ours()?.0)])?;
        println!(" {:.2} us ({:.0}% hit)", seconds * 1e6, ours()?.1 * 100.0);
    }
    Ok(())
}

/// The vertices and triangles that it was given count too, since a shape keeps them.
fn memory() -> Outcome {
    for (name, flatten) in [("hills", 1.0), ("a plain", 0.0)] {
        let before = ALLOCATOR.current_usage();
        let Mesh { mut vertices, triangles } = Mesh::hills(708, 1.0);
        vertices.iter_mut().for_each(|vertex| vertex.y *= flatten);
        ALLOCATOR.reset_peak_usage();
        let (mut world, count, mut added) = (World::new(), triangles.len(), Ok(()));
        let seconds = cpu_seconds(|| {
            added = Shape::mesh(vertices, triangles).and_then(|it| world.add_solid(Solid::new(it))).map(drop)
        });
        added?;
        let [held, peak] =
            [ALLOCATOR.current_usage(), ALLOCATOR.peak_usage()].map(|bytes| (bytes - before) as f64 / 1e6);
        println!("{count} triangles of {name}: {held:.1} MB held, {peak:.1} at the peak, {seconds:.2} s to build");
    }
    Ok(())
}

/// Each edit is the first after a new snapshot, and the time to drop the last snapshot counts too.
fn edits() -> Outcome {
    for count in [1000, 100_000] {
        let (mut world, mut random) = (World::new(), fastrand::Rng::with_seed(6));
        let mut block = || Solid::cuboid([1.0; 3]).at(DVec3::new(random.f64(), 0.0, random.f64()) * 1000.0);
        let ids = (0..count).map(|_| world.add_solid(block())).collect::<Result<Vec<_>, _>>()?;
        let (mut times, mut bytes) = (Vec::new(), 0);
        for &id in ids.iter().step_by(count / 200) {
            world.step();
            let (snapshot, before, mut outcome) = (world.snapshot(), ALLOCATOR.current_usage(), Ok(()));
            let seconds =
                cpu_seconds(|| outcome = world.remove_solid(id).and_then(|()| world.add_solid(block()).map(drop)));
            outcome?;
            bytes = bytes.max(ALLOCATOR.current_usage().saturating_sub(before));
            times.push(seconds + cpu_seconds(|| drop(black_box(snapshot))));
        }
        let (millis, megabytes) = (median(times) * 1e3, bytes as f64 / 1e6);
        println!("an edit under a snapshot, of {count:>6} solids: {millis:.3} ms and at most {megabytes:.2} MB");
    }
    Ok(())
}

/// Walkers that circle on a hull.
fn circling_on(points: impl Iterator<Item = DVec3>) -> Outcome<impl FnMut() -> Outcome<f64>> {
    const WALKERS: u32 = 200;
    let mut world = World::new();
    world.add_solid(Solid::new(Shape::hull(points)?))?;
    for index in 0..WALKERS {
        let place = DVec3::new(f64::from(index % 20) - 10.0, 0.1, f64::from(index / 20) * 2.0 - 10.0);
        let id = world.add_character(Character::new().tuned(|it| it.crowd = false).at(place))?;
        world.set_input(id, Input::walk([0.0, 0.0, -1.0]).in_space(aboard::Space::Body).turning(60.0))?;
    }
    (0..120).for_each(|_| world.step());
    Ok(move || {
        let seconds = cpu_seconds(|| (0..30).for_each(|_| world.step()));
        let is_walking = world.characters().all(|it| it.is_grounded());
        if is_walking { Ok(seconds / f64::from(30 * WALKERS)) } else { Err("a walker has left the floor".into()) }
    })
}

fn hulls() -> Outcome {
    let rim = |turns: f64, radius: f64, y: f64| {
        let (sin, cos) = (turns * std::f64::consts::TAU).sin_cos();
        DVec3::new(radius * cos, y, radius * sin)
    };
    let prism =
        |count: u32| (0..count).map(move |at| rim(f64::from(at / 2) / f64::from(count / 2), 45.0, -f64::from(at % 2)));
    let dome =
        (0..256).map(|at| rim(f64::from(at) * 0.618_034, 45.0 * (f64::from(at) / 255.0).sqrt(), -f64::from(at) / 50.0));
    let [few, flat, domed] =
        take_turns(ROUNDS, [&mut circling_on(prism(8))?, &mut circling_on(prism(256))?, &mut circling_on(dome)?])?;
    println!(
        "a walker on a hull of 8 points: {:.2} us; of 256, flat {:.2} times that, domed {:.2}",
        few * 1e6,
        flat / few,
        domed / few
    );
    Ok(())
}
