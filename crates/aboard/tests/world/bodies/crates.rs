//! Bodies and crates, both ways; and the solids that hang on a crate.

use aboard::{Crate, CrateId, Input};

use super::*;
use crate::support::*;

/// A crate at the origin, and someone who pushes it along +X from half a second on.
fn pushed_crate(world: &mut World, prepare: impl FnOnce(&mut World, FrameId)) -> CrateId {
    let id = world.add_crate(Crate::new().at([0.0, 0.5, 0.0])).unwrap();
    let frame = world.crate_ref(id).unwrap().own_frame();
    prepare(world, frame);
    let facing = aboard::Character::new().at([-1.0, 0.0, 0.0]).rotated(aboard::Rotator::from_yaw(-90.0));
    let who = world.add_character(facing).unwrap();
    play(world, 0.5);
    world.set_input(who, Input::walk([1.0, 0.0, 0.0]).grabbing(true)).unwrap();
    id
}

fn crate_at(world: &World, id: CrateId) -> DVec3 {
    world.crate_ref(id).unwrap().pose().position
}

fn load(world: &mut World, mass: f64) -> FrameId {
    body(world, Frame::new().at([0.0, 1.3, 0.0]), Solid::cuboid([0.6; 3]), Body::new().mass(mass))
}

#[test]
fn a_body_of_any_mass_rides_a_crate_and_falls_when_it_goes() {
    for mass in [20.0, 500.0] {
        let mut world = grounded_world();
        let id = load(&mut world, mass);
        let base = pushed_crate(&mut world, |_, _| ());
        play(&mut world, 2.0);
        assert!(crate_at(&world, base).x > 3.0);
        assert_at(position(&world, id) - crate_at(&world, base), [0.0, 0.8, 0.0], MM);
        world.remove_character(world.crate_ref(base).unwrap().holder().unwrap()).unwrap();
        world.remove_crate(base).unwrap();
        play(&mut world, 2.0);
        assert_near(position(&world, id).y, 0.3, MM);
    }
}

#[test]
fn a_thin_beam_scrapes_a_load_off_a_crate() {
    let mut world = grounded_world();
    block(&mut world, FrameId::WORLD, [0.01, 0.3, 0.1], [1.505, 1.3, 0.0]);
    let id = load(&mut world, 20.0);
    let base = pushed_crate(&mut world, |_, _| ());
    for at in record(&mut world, 0.95, |world| position(world, id)) {
        assert!(at.x < 1.2 + 2.0 * MM, "{at}");
    }
    assert!(crate_at(&world, base).x > 1.4, "{}", crate_at(&world, base));
}

#[test]
fn a_heavy_body_shoves_a_crate_up_to_a_wall_and_a_light_one_does_not_move_it() {
    for (mass, wanted) in [(10.0, 0.0), (5_000.0, 2.0)] {
        let mut world = grounded_world();
        block(&mut world, FrameId::WORLD, [0.02, 3.0, 9.0], [2.51, 1.5, 0.0]);
        let base = world.add_crate(Crate::new().at([0.0, 0.5, 0.0])).unwrap();
        let id = cube(
            &mut world,
            FrameId::WORLD,
            [-3.0, 0.5, 0.0],
            Body::new().mass(mass).friction(0.0).velocity([5.0, 0.0, 0.0]),
        );
        play(&mut world, 2.0);
        assert_at(crate_at(&world, base), [wanted, 0.5, 0.0], 5.0 * MM);
        assert!(position(&world, id).x < wanted - 0.995 && velocity(&world, id).x < 0.01, "{}", position(&world, id));
    }
}

#[test]
fn a_solid_that_hangs_on_a_crate_stops_it() {
    let mut world = grounded_world();
    block(&mut world, FrameId::WORLD, [0.2, 3.0, 0.2], [3.0, 1.5, 1.5]);
    let base = pushed_crate(&mut world, |world, frame| _ = block(world, frame, [0.2, 0.2, 2.0], [0.0, 0.0, 1.0]));
    play(&mut world, 3.0);
    assert_at(crate_at(&world, base), [2.8, 0.5, 0.0], MM);
}

#[test]
fn a_crate_stands_on_legs_that_hang_on_it() {
    let mut world = grounded_world();
    let id = world.add_crate(Crate::new().at([0.0, 3.0, 0.0])).unwrap();
    let legs =
        world.add_frame(Frame::new().on(world.crate_ref(id).unwrap().own_frame()).at([0.0, -0.75, 0.0])).unwrap();
    block(&mut world, legs, [0.8, 0.5, 0.8], [0.0; 3]);
    play(&mut world, 2.0);
    assert_at(crate_at(&world, id), [0.0, 1.0, 0.0], MM);
    assert!(world.crate_ref(id).unwrap().is_grounded());
}

#[test]
fn a_few_crates_on_one_spot_find_room_and_very_many_stay_there() {
    for (count, overlap) in [(6, false), (200, true)] {
        let mut world = grounded_world();
        let ids: Vec<_> = (0..count).map(|_| world.add_crate(Crate::new().at([0.0, 0.5, 0.0])).unwrap()).collect();
        play(&mut world, 0.2);
        assert_eq!(crate_at(&world, ids[0]).distance(crate_at(&world, ids[5])) < 0.9, overlap);
        assert!(ids.iter().all(|&id| crate_at(&world, id).y > 0.499));
    }
}

#[test]
fn a_pushed_crate_pushes_the_bodies_that_its_holder_could() {
    let pushed = |solid: Solid, mass: f64| {
        let mut world = grounded_world();
        body(&mut world, Frame::new().at([1.5, 0.2, 0.0]), solid, Body::new().mass(mass));
        let base = pushed_crate(&mut world, |_, _| ());
        play(&mut world, 3.0);
        crate_at(&world, base).x
    };
    assert!(pushed(Solid::sphere(0.2), 0.4) > 4.0, "{}", pushed(Solid::sphere(0.2), 0.4));
    assert!(pushed(Solid::cuboid([1.0, 0.4, 1.0]), 20.0) > 3.0, "{}", pushed(Solid::cuboid([1.0, 0.4, 1.0]), 20.0));
    // The bump moves this one a few millimetres, and the push no farther.
    assert!((0.499..0.51).contains(&pushed(Solid::cuboid([1.0, 0.4, 1.0]), 500.0)));
}
