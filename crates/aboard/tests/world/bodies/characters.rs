//! Characters and bodies, both ways.

use aboard::{Crate, Input};

use aboard::{Layers, Shape, Volume};

use super::*;
use crate::support::*;

#[test]
fn a_push_is_limited_to_the_characters_strength() {
    let pushed = |mass: f64| {
        let mut world = grounded_world();
        let slab = Solid::cuboid([3.0, 1.0, 3.0]);
        let id = body(&mut world, Frame::new().at([1.82, 0.5, 0.0]), slab, Body::new().mass(mass).friction(0.2));
        let who = person(&mut world, FrameId::WORLD, [0.0; 3]);
        play(&mut world, 1.0);
        world.set_input(who, Input::walk([1.0, 0.0, 0.0])).unwrap();
        play(&mut world, 2.0);
        (velocity(&world, id).x, position(&world, id).x - 1.82)
    };
    assert_near(pushed(200.0).0, 2.0 * (600.0 / 200.0 - 0.2 * G), 0.1);
    assert_near(pushed(400.0).1, 0.0, MM);
    // It never sends a light one ahead faster than it walks.
    assert_near(pushed(5.0).0, 5.0, 0.15);
}

#[test]
fn a_push_off_centre_turns_the_body() {
    let mut world = grounded_world();
    let beam = Solid::cuboid([1.0, 1.0, 6.0]);
    let id = body(&mut world, Frame::new().at([1.0, 0.5, 0.0]), beam, Body::new().mass(100.0).friction(0.1));
    let who = person(&mut world, FrameId::WORLD, [0.0, 0.0, 2.5]);
    world.set_input(who, Input::walk([1.0, 0.0, 0.0])).unwrap();
    play(&mut world, 0.5);
    assert!(world.body(id).unwrap().angular_velocity().y > 30.0);
}

#[test]
fn a_manual_character_pushes_when_it_is_stepped() {
    let pushed = |manual: bool| {
        let mut world = grounded_world();
        let id =
            body(&mut world, Frame::new().at([2.0, 0.5, 0.0]), Solid::cuboid([3.0, 1.0, 3.0]), Body::new().mass(50.0));
        let who = person(&mut world, FrameId::WORLD, [0.0; 3]);
        world.character_mut(who).unwrap().set_manual(manual);
        world.set_input(who, Input::walk([1.0, 0.0, 0.0])).unwrap();
        for _ in 0..60 {
            world.step();
            manual.then(|| world.step_character(who).unwrap());
        }
        position(&world, id)
    };
    assert!(pushed(true).x > 3.0);
    assert_eq!(pushed(true), pushed(false));
}

/// A plank of 8 m and 100 kg, with its top at 1.2, balanced on a trestle 0.4 m wide.
fn see_saw(world: &mut World) -> FrameId {
    block(world, FrameId::WORLD, [0.4, 1.0, 3.0], [0.0, 0.5, 0.0]);
    body(world, Frame::new().at([0.0, 1.1, 0.0]), Solid::cuboid([8.0, 0.2, 1.0]), Body::new().mass(100.0))
}

#[test]
fn a_see_saw_tips_when_the_centre_of_mass_passes_its_edge_and_is_ridden_exactly() {
    // Together they balance over the trestle's edge with the character at 0.2 * 180 / 80.
    for (x, tips) in [(0.4, false), (0.55, true), (3.0, true)] {
        let mut world = grounded_world();
        let plank = see_saw(&mut world);
        play(&mut world, 1.0);
        let who = person(&mut world, plank, [x, 0.1, 0.0]);
        world.step();
        let sphere = |world: &World| world.character(who).unwrap().local_pose().point(DVec3::Y * 0.3);
        let place = sphere(&world);
        for now in record(&mut world, 5.0, sphere) {
            assert_at(now, place, 1e-9);
        }
        let end = world.frame(plank).unwrap().pose().point(DVec3::new(4.0, -0.1, 0.0));
        assert_near(end.y, if tips { 0.0 } else { 1.0 }, 2.0 * MM);
    }
}

#[test]
fn crates_and_other_bodies_weigh_on_it_too() {
    let loads: [fn(&mut World, FrameId); 3] = [
        |world, plank| _ = world.add_crate(Crate::new().on(plank).at([3.0, 0.6, 0.0])).unwrap(),
        |world, plank| _ = cube(world, plank, [3.0, 0.6, 0.0], Body::new().mass(30.0)),
        |world, plank| {
            (0..9).for_each(|it| {
                _ = body(
                    world,
                    Frame::new().on(plank).at([3.8 - 0.3 * f64::from(it), 0.2, 0.0]),
                    Solid::cuboid([0.2; 3]),
                    Body::new().mass(1.9),
                )
            })
        },
    ];
    for load in loads {
        let mut world = grounded_world();
        let plank = see_saw(&mut world);
        load(&mut world, plank);
        play(&mut world, 4.0);
        assert_near(world.frame(plank).unwrap().pose().point(DVec3::new(4.0, -0.1, 0.0)).y, 0.0, 2.0 * MM);
    }
}

#[test]
fn landing_and_jumping_on_a_light_box_launches_neither() {
    for mass in [0.2, 2.0, 20.0] {
        let mut world = grounded_world();
        let id = cube(&mut world, FrameId::WORLD, [0.0, 0.5, 0.0], Body::new().mass(mass));
        let who = person(&mut world, FrameId::WORLD, [0.3, 3.0, 0.2]);
        let mut places = record(&mut world, 2.0, |world| position(world, id));
        world.set_input(who, Input::new().jumping(true)).unwrap();
        places.extend(record(&mut world, 3.0, |world| position(world, id)));
        places.into_iter().for_each(|at| assert_at(at, [0.0, 0.5, 0.0], 0.01));
        assert_at(feet_in(&world, who, FrameId::WORLD), [0.3, 1.0, 0.2], 0.02);
        assert!(world.body(id).unwrap().is_asleep());
    }
}

#[test]
fn a_heavy_body_pushes_a_character_and_a_light_one_bounces_off() {
    let met = |mass: f64| {
        let mut world = grounded_world();
        let sled = Body::new().mass(mass).friction(0.0).velocity([6.0, 0.0, 0.0]);
        let id = body(&mut world, Frame::new().at([-4.0, 1.0, 0.0]), Solid::cuboid([2.0; 3]), sled);
        let who = person(&mut world, FrameId::WORLD, [0.0; 3]);
        for gap in record(&mut world, 2.0, |world| feet_in(world, who, FrameId::WORLD).x - position(world, id).x) {
            assert!(gap > 1.3 - 2.0 * MM, "{gap}");
        }
        (feet_in(&world, who, FrameId::WORLD).x, velocity(&world, id).x)
    };
    let (heavy, light) = (met(5_000.0), met(10.0));
    // They meet after 0.45 s and share their momentum. From then on the character braces.
    let (shared, braking) = (6.0 * 5_000.0 / 5_080.0, 600.0 / 5_080.0);
    assert_near(heavy.0, (shared - braking * 1.55 / 2.0) * 1.55, 0.05);
    assert_near(heavy.1, shared - braking * 1.55, 0.05);
    assert!(light.0.abs() < 0.02 && light.1.abs() < 0.01, "{light:?}");
}

#[test]
fn a_heavy_body_never_passes_through_someone_who_cannot_give_way() {
    let mut world = grounded_world();
    let who = person(&mut world, FrameId::WORLD, [0.0; 3]);
    let falling = cube(&mut world, FrameId::WORLD, [0.0, 5.0, 0.0], Body::new().mass(2_000.0));
    for at in record(&mut world, 1.2, |world| position(world, falling)) {
        assert!(at.y > 2.29, "{at}");
    }
    assert_at(feet_in(&world, who, FrameId::WORLD), [0.0; 3], 0.02);

    let mut world = grounded_world();
    block(&mut world, FrameId::WORLD, [1.0, 4.0, 9.0], [2.5, 2.0, 0.0]);
    let who = person(&mut world, FrameId::WORLD, [0.0; 3]);
    let sled = Body::new().mass(5_000.0).friction(0.0).velocity([3.0, 0.0, 0.0]);
    let id = body(&mut world, Frame::new().at([-2.0, 1.0, 0.0]), Solid::cuboid([2.0; 3]), sled);
    let farthest = record(&mut world, 2.0, |world| position(world, id).x).into_iter().fold(0.0, f64::max);
    assert_near(farthest, 0.4, 3.0 / 60.0);
    assert_at(feet_in(&world, who, FrameId::WORLD), [1.7, 0.0, 0.0], 0.06);
}

#[test]
fn a_raft_floats_at_its_draught_sinks_under_a_rider_and_drifts_with_the_current() {
    let mut world = World::default();
    let river = world.add_frame(Frame::new().moving(aboard::Motion::new().velocity([1.5, 0.0, 0.0]))).unwrap();
    world.add_volume(Volume::water(Shape::cuboid([200.0, 10.0, 50.0])).on(river).at([0.0, -5.0, 0.0])).unwrap();
    let raft = body(&mut world, Frame::new(), Solid::cuboid([4.0, 0.4, 4.0]), Body::new().density(300.0));
    let cork = body(&mut world, Frame::new().at([0.0, -2.0, 9.0]), Solid::sphere(0.2), Body::new().density(20.0));
    let stone = cube(&mut world, FrameId::WORLD, [0.0, 0.0, -9.0], Body::new().density(2_500.0));
    play(&mut world, 10.0);
    assert_near(position(&world, raft).y, 0.2 - 0.4 * 0.3, MM);
    assert!(position(&world, stone).y < -10.0);
    let who = person(&mut world, raft, [0.0, 0.2, 0.0]);
    play(&mut world, 10.0);
    assert_near(position(&world, raft).y, 0.2 - 0.4 * 0.3 - 80.0 / 16_000.0, MM);
    assert_at(world.character(who).unwrap().world_velocity(), [1.5, 0.0, 0.0], MM);
    assert_at(velocity(&world, cork), [1.5, 0.0, 0.0], 0.01);
}

#[test]
fn a_trigger_notices_a_body_but_not_the_one_that_carries_it() {
    let mut world = grounded_world();
    let plate = world.add_volume(Volume::trigger(Shape::cuboid([2.0, 0.2, 2.0]))).unwrap();
    let deaf = world.add_volume(Volume::trigger(Shape::sphere(5.0)).mask(Layers(2))).unwrap();
    let barrel = cube(&mut world, FrameId::WORLD, [0.0, 2.0, 0.0], Body::new());
    let carried = world.add_volume(Volume::trigger(Shape::sphere(2.0)).on(barrel)).unwrap();
    let entries = play(&mut world, 2.0).into_iter().filter_map(|event| match event {
        Event::Entered { who, volume, .. } => Some((who, volume)),
        _ => None,
    });
    assert_eq!(entries.collect::<Vec<_>>(), [(barrel.into(), plate)]);
    assert_eq!([plate, deaf, carried].map(|it| world.occupants(it).unwrap().count()), [1, 0, 0]);
    world.remove_frame(barrel).unwrap();
    assert!(matches!(play(&mut world, 0.1)[..], [Event::Exited { volume, .. }] if volume == plate));
}

#[test]
fn a_light_log_gives_no_footing_while_it_rolls_fast() {
    let has_landed = |spin: f64| {
        let mut world = grounded_world();
        let pose = Frame::new().at([0.0, 0.5, 0.0]).rotated(aboard::Rotator::from_pitch(90.0));
        let log = body(&mut world, pose, Solid::capsule(0.5, 4.0), Body::new().mass(800.0).friction(0.0));
        world.body_mut(log).unwrap().set_angular_velocity([0.0, 0.0, spin]).unwrap();
        let who = person(&mut world, FrameId::WORLD, [0.0, 1.3, 0.0]);
        (0..20).any(|_| {
            world.step();
            world.character(who).unwrap().frame() == log
        })
    };
    assert!(has_landed(90.0));
    assert!(!has_landed(1440.0));
}
