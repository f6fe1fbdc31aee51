//! Bodies' state is all in the snapshot.

use aboard::{Input, Snapshot, Space};

use super::*;
use crate::support::*;

/// A ship that rises with a passenger and cargo, while a heap falls beside it and the ground is dug.
struct Scene {
    world: World,
    ship: Shuttle,
    land: SolidId,
}

fn scene() -> Scene {
    let mut world = World::default();
    let land = world.add_solid(Solid::voxels(blocks(&[([-20, -3, -20], [19, -1, 19], Block::STONE)]), 1.0)).unwrap();
    let ship = shuttle(&mut world, Frame::new().at([-10.0, 1.2, 0.0]), Body::new().ship(engines().assisted(5.0, 20.0)));
    let shapes = [Solid::cuboid([0.9; 3]), Solid::sphere(0.4), Solid::cylinder(0.4, 0.6)];
    for (index, shape) in (0..12).map(f64::from).zip(shapes.iter().cycle()) {
        let frame = if index < 3.0 { ship.frame } else { FrameId::WORLD };
        let at = Frame::new().on(frame).at([(index * 2.4).sin() * 0.4, 0.5 + index, (index * 2.4).cos() * 0.4 - 2.0]);
        body(&mut world, at, shape.clone(), Body::new().mass(20.0).restitution(0.2));
    }
    let who = person(&mut world, ship.frame, [0.0, 0.0, 1.0]);
    world.set_input(who, Input::walk([0.0, 0.0, -0.4]).in_space(Space::Frame)).unwrap();
    Scene { world, ship, land }
}

/// Plays up to a tick with `between` before each, and returns the state's bytes.
fn play_to(scene: &mut Scene, last: u64, between: impl Fn(&mut World)) -> Vec<u8> {
    let Scene { world, ship, land } = scene;
    while world.tick() < last {
        match world.tick() {
            100 => world.body_mut(ship.frame).unwrap().fly([0.0, 1.0, -0.5], [0.1, 1.0, 0.0]).unwrap(),
            120 => _ = world.set_block(ship.hull, [0, 4, 0], Block::GOLD).unwrap(),
            150 => _ = world.set_block(*land, [0, -1, -2], Block::AIR).unwrap(),
            _ => {}
        }
        between(world);
        world.step();
    }
    postcard::to_stdvec(&world.snapshot()).unwrap()
}

#[test]
fn replay_gives_the_same_bits_after_a_restore_a_load_or_with_no_caches() {
    let mut played = scene();
    play_to(&mut played, 70, |_| ());
    let snapshot = played.world.snapshot();
    let wanted = play_to(&mut played, 240, |_| ());
    played.world.restore(&snapshot);
    assert!(play_to(&mut played, 240, |_| ()) == wanted);
    assert!(play_to(&mut scene(), 240, World::clear_caches) == wanted);
    let reload = |world: &mut World| {
        if world.tick().is_multiple_of(13) {
            *world = postcard::from_bytes::<Snapshot>(&postcard::to_stdvec(&world.snapshot()).unwrap()).unwrap().into();
        }
    };
    assert!(play_to(&mut scene(), 240, reload) == wanted);
}

#[test]
fn the_most_violent_input_leaves_a_world_that_can_be_saved() {
    let Scene { mut world, ship, .. } = scene();
    let ids: Vec<_> = world.bodies().map(|body| body.id()).collect();
    for tick in 0..12 {
        let mut body = world.body_mut(ids[tick * 5 % ids.len()]).unwrap();
        body.add_impulse_at([1e18, -1e18, 3.0], [1e9, 0.0, -1e9]).unwrap();
        body.add_force_at([0.0, -1e18, 1e18], [0.0, 1e9, 0.0]).unwrap();
        world.frame_mut(ship.frame).unwrap().teleport(Pose::at([0.0, -1.5, 0.0])).unwrap();
        world.step();
    }
    postcard::from_bytes::<Snapshot>(&postcard::to_stdvec(&world.snapshot()).unwrap()).unwrap();
}
