use aboard::{Field, FrameId, Pose, Shape, Volume};

use super::*;

fn swaying() -> Frame {
    Frame::new().moving(Motion::new().sway([0.5, 1.0, 0.0], [8.0, 3.0, 12.0], 4.0))
}

#[track_caller]
fn assert_stays(yard: &mut Yard, id: CrateId, seconds: f64) {
    let first = yard.crate_ref(id).local_pose();
    let ticks = yard.watch(seconds, |yard| (yard.crate_ref(id).local_pose(), yard.crate_ref(id).is_grounded()));
    assert_eq!(ticks.iter().find(|&&tick| tick != (first, true)), None, "it began at {first:?}");
}

#[test]
fn a_crate_falls_as_a_stone_does_and_then_rides_without_changing_a_bit() {
    for mut yard in Yard::floored() {
        let cube = yard.put(Crate::new().at([6.0, 3.5, 0.0]).rotated(Rotator::from_yaw(20.0)));
        yard.play(0.25);
        assert_near(yard.centre(cube).y, 3.5 - 9.81 * 0.25 * 0.25 / 2.0, 1e-6);
        let landings = yard.play(2.0).into_iter().filter(|event| matches!(event, Event::Landed { .. }));
        assert_eq!(landings.count(), 1);
        assert_near(yard.centre(cube).y, 0.5, 0.1 * MM);
        assert_eq!(yard.crate_ref(cube).frame(), yard.deck);
        assert_stays(&mut yard, cube, 60.0);
    }
}

#[test]
fn crates_stack_and_are_stood_on() {
    for mut yard in Yard::floored() {
        let stack = [2.9, 0.5, 1.7].map(|height| yard.cube([0.1 * height, height, 0.0]));
        let climber = yard.person([0.3, 4.0, 0.0]);
        yard.play(2.0);
        for (cube, height) in stack.into_iter().zip([2.5, 0.5, 1.5]) {
            assert_near(yard.centre(cube).y, height, 0.1 * MM);
            assert_stays(&mut yard, cube, 1.0);
        }
        assert_near(yard.feet(climber).y, 3.0, 0.1 * MM);
        assert_eq!(yard.view(climber).frame(), yard.crate_ref(stack[0]).own_frame());

        yard.world.remove_crate(stack[1]).unwrap();
        yard.play(3.0);
        assert_near(yard.centre(stack[0]).y, 1.5, 0.1 * MM);
        assert_near(yard.feet(climber).y, 2.0, 0.1 * MM);
    }
}

#[test]
fn crates_that_fall_side_by_side_from_a_fast_deck_do_not_disturb_each_other() {
    let mut yard = Yard::on(Frame::new().moving(Motion::new().velocity([90.0, 0.0, 0.0]))).with_floor();
    let row = [0.0, -1.2, 1.2].map(|x| (yard.cube([x, 4.0, 0.0]), x));
    yard.play(2.0);
    row.into_iter().for_each(|(cube, x)| assert_at(yard.centre(cube), [x, 0.5, 0.0], 0.1 * MM));
}

#[test]
fn walking_into_a_crate_does_not_move_it() {
    for mut yard in Yard::floored() {
        let (cube, walker) = (yard.cube([0.0, 0.5, 0.0]), yard.person([-3.0, 0.0, 0.0]));
        yard.hold(walker, toward(PUSH).sprinting(true), 0.1);
        assert_stays(&mut yard, cube, 2.0);
        assert_at(yard.feet(walker), [-0.8, 0.0, 0.0], 0.1 * MM);
    }
}

#[test]
fn brushing_a_wall_does_not_make_it_ground() {
    for mut yard in Yard::floored() {
        let wall = yard.frame(Frame::new().moving(Motion::new().velocity([0.0, 0.5, 2.0])));
        block(&mut yard.world, wall, [1.0, 40.0, 40.0], [1.0, 0.0, 0.0]);
        let cube = yard.cube([0.0, 0.8, 0.0]);
        assert!(yard.watch(3.0, |yard| yard.crate_ref(cube).frame() != wall).iter().all(|&apart| apart));
        assert_at(yard.centre(cube), [0.0, 0.5, 0.0], MM);
    }
}

#[test]
fn a_crate_lies_flat_on_a_tilting_deck_and_does_not_creep() {
    let on_a_tilted_axle =
        Frame::new().rotated(Rotator::from_roll(15.0)).moving(Motion::new().local_spin([0.0, 50.0, 0.0]));
    for frame in [swaying(), on_a_tilted_axle] {
        let mut yard = Yard::on(frame).with_floor();
        let (placed, stacked) = (yard.cube([3.0, 0.5, 2.0]), yard.cube([3.0, 1.5, 2.0]));
        let dropped = yard.cube([-3.0, 3.0, 0.0]);
        yard.play(2.0);
        assert_at(yard.centre(placed), [3.0, 0.5, 2.0], 1e-6);
        assert_at(yard.centre(stacked), [3.0, 1.5, 2.0], 1e-6);
        assert_at(yard.crate_pose(dropped).vector(DVec3::Y), DVec3::Y, 1e-9);
        assert_near(yard.centre(dropped).y, 0.5, 0.1 * MM);
        [placed, stacked, dropped].into_iter().for_each(|cube| assert_stays(&mut yard, cube, 10.0));
    }
}

#[test]
fn a_push_on_a_swaying_deck_is_straight() {
    let mut yard = Yard::on(swaying()).with_floor();
    let (holder, _) = yard.held_cube();
    let held = yard.view(holder).held_crate().unwrap();
    assert_eq!(releases(&yard.hold(holder, gripping(PUSH), 10.0)), []);
    let (centre, feet) = (yard.centre(held), yard.feet(holder));
    assert_near(centre.x, 19.8, 0.2);
    assert_at(centre.with_x(0.0), [0.0, 0.5, 0.0], 0.1 * MM);
    // The feet of an upright capsule swing about its lower sphere.
    assert_at(feet + 0.3 * yard.up(holder), [centre.x - 1.0, 0.3, 0.0], MM);
}

#[test]
fn a_crate_slides_off_a_deck_that_tips_too_far() {
    let mut yard = Yard::on(Frame::new().spinning([0.0, 0.0, 10.0])).with_floor();
    let cube = yard.cube([0.0, 0.5, 0.0]);
    yard.play(4.4);
    assert_at(yard.centre(cube), [0.0, 0.5, 0.0], 1e-6);
    yard.play(1.5);
    assert!(yard.centre(cube).x < -3.0 && yard.centre(cube).y >= 0.5, "{}", yard.centre(cube));
}

#[test]
fn a_moving_wall_sweeps_a_row_of_crates_along() {
    for mut yard in Yard::floored() {
        let wall = yard.frame(Frame::new().moving(Motion::new().velocity([2.0, 0.0, 0.0])));
        block(&mut yard.world, wall, [1.0, 2.0, 8.0], [-2.0, 1.1, 0.0]);
        let row = [3.1, 0.0, 1.5].map(|x| yard.cube([x, 0.5, 0.1 * x]));
        assert!(!yard.play(5.0).iter().any(|event| matches!(event, Event::Crushed { .. })));
        for (cube, x) in row.into_iter().zip([11.0, 9.0, 10.0]) {
            assert_near(yard.centre(cube).x, x, MM);
        }
    }
}

#[test]
fn a_row_that_is_pressed_against_a_wall_is_crushed_once_and_stays() {
    for mut yard in Yard::floored() {
        let press = yard.frame(Frame::new().moving(Motion::new().velocity([0.5, 0.0, 0.0])));
        block(&mut yard.world, press, [1.0, 2.0, 8.0], [-1.5, 1.1, 0.0]);
        yard.block([1.0, 2.0, 8.0], [2.5, 1.0, 0.0]);
        let row = [0.0, 1.2].map(|x| yard.cube([x, 0.5, 0.0]));
        let crushes = yard.play(2.6).into_iter().filter(|event| matches!(event, Event::Crushed { .. }));
        assert_eq!(crushes.count(), 1);
        assert_at(yard.centre(row[0]), [0.5, 0.5, 0.0], MM);
        assert_at(yard.centre(row[1]), [1.5, 0.5, 0.0], MM);
    }
}

#[test]
fn a_conveyor_carries_a_crate() {
    for mut yard in Yard::empty() {
        yard.solid(Solid::cuboid([40.0, 1.0, 4.0]).at([0.0, -0.5, 0.0]).surface_velocity([1.5, 0.0, 0.0]));
        let cube = yard.cube([0.0, 0.5, 0.0]);
        yard.play(4.0);
        assert_at(yard.centre(cube), [6.0, 0.5, 0.0], 0.05);
    }
}

#[test]
fn only_a_hard_lurch_slides_a_crate() {
    // The deck's acceleration peaks at its shift, in metres a second squared.
    for (shift, slides) in [(4.0, false), (9.0, true)] {
        let motion = Motion::new().sway([shift, 0.0, 0.0], [0.0; 3], std::f64::consts::TAU);
        let mut yard = Yard::on(Frame::new().moving(motion)).with_floor();
        yard.volume(Volume::interior(Shape::cuboid([100.0; 3])).felt_acceleration(1.0));
        let cube = yard.cube([0.0, 0.5, 0.0]);
        yard.play(3.0);
        assert!(if slides { yard.centre(cube).x > 1.0 } else { yard.centre(cube).x.abs() < 1e-9 });
    }
}

#[test]
fn a_crate_falls_toward_the_local_down() {
    for mut yard in Yard::empty() {
        yard.block([1.0, 40.0, 40.0], [4.5, 0.0, 0.0]);
        yard.world.add_field(Field::direction([9.81, 0.0, 0.0]).on(yard.deck)).unwrap();
        yard.volume(Volume::interior(Shape::sphere(30.0)));
        let slab = yard.put(Crate::new().size([2.0, 0.5, 1.0]));
        yard.play(2.0);
        assert_at(yard.centre(slab), [3.75, 0.0, 0.0], 0.1 * MM);
        assert_at(yard.crate_pose(slab).vector(DVec3::Y), DVec3::NEG_X, 1e-9);
    }
}

#[test]
fn a_stack_and_its_rider_fall_up_and_are_not_flung_when_gravity_flips() {
    for mut yard in Yard::floored() {
        yard.block([20.0, 0.1, 20.0], [0.0, 12.05, 0.0]);
        yard.volume(Volume::interior(Shape::sphere(30.0)));
        let (stack, rider) = ([0.5, 1.5, 2.5].map(|y| yard.cube([0.0, y, 0.0])), yard.person([0.0, 3.0, 0.0]));
        yard.play(0.5);
        yard.world.set_gravity([0.0, 9.81, 0.0]).unwrap();
        let heights = |yard: &Yard| [stack.map(|cube| yard.centre(cube).y).to_vec(), vec![yard.feet(rider).y]].concat();
        for heights in yard.watch(4.0, heights) {
            assert!(heights.iter().all(|y| (0.499..12.001).contains(y)), "{heights:?}");
        }
        assert!(yard.centre(stack[0]).y > 7.0 && yard.feet(rider).y > 11.9);
        assert!(stack.iter().all(|&cube| yard.centre(cube).with_y(0.0).length() < 2.0));
        assert_at(yard.up(rider), DVec3::NEG_Y, 1e-9);
    }
}

#[test]
fn bad_crates_are_refused_by_name() {
    let [mut yard, _] = Yard::floored();
    let bad = [
        (Crate::new().size([1.0, 0.0, 1.0]), "size"),
        (Crate::new().mass(-1.0), "mass"),
        (Crate::new().step_height(f64::NAN), "step_height"),
        (Crate::new().at([f64::INFINITY, 0.0, 0.0]), "position"),
    ];
    for (new, name) in bad {
        assert!(yard.world.add_crate(new).unwrap_err().to_string().starts_with(name));
    }
    assert_eq!(yard.world.crates().count(), 0);
    let cube = yard.cube([0.0, 0.5, 0.0]);
    let own = yard.crate_ref(cube).own_frame();
    assert!(matches!(yard.world.teleport_crate(cube, own, Pose::IDENTITY), Err(aboard::Error::Cycle { .. })));
    yard.world.remove_crate(cube).unwrap();
    assert!(matches!(yard.world.teleport_crate(cube, FrameId::WORLD, Pose::IDENTITY), Err(aboard::Error::Stale(_))));
}
