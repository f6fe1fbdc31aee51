use super::*;

#[test]
fn input_is_projected_on_the_axis() {
    for mut yard in Yard::floored() {
        let (holder, cube) = yard.held_cube();
        for (direction, speed) in
            [(PUSH, 2.0), ([0.6, 0.0, 0.8], 1.2), ([0.0, 0.0, 1.0], 0.0), ([-0.5, 0.0, 0.0], -1.0)]
        {
            let path = yard.haul(holder, direction, 1.25);
            assert_at(path[74] - path[14], [speed, 0.0, 0.0], 1e-6);
        }
        yard.haul(holder, PUSH, 1.0);
        let moving = yard.centre(cube).x;
        yard.haul(holder, [0.0; 3], 1.0);
        assert_near(yard.centre(cube).x - moving, 0.11, 0.02);
    }
}

#[test]
fn a_push_is_straight_after_a_minute_with_a_camera_that_does_not_turn() {
    let [_, mut yard] = Yard::floored();
    let (holder, cube) = yard.held_cube();
    yard.world.set_input(holder, Input::walk(PUSH).grabbing(true).turning(90.0)).unwrap();
    let ticks = yard.watch(60.0, |yard| (yard.centre(cube), yard.pose(holder)));
    assert!(ticks.iter().any(|tick| tick.0.x.abs() > 2.0));
    for (centre, body) in ticks {
        assert_at(centre.with_x(0.0), [0.0, 0.5, 0.0], 1e-6);
        assert_at(centre - body.position, [1.0, 0.5, 0.0], 1e-6);
        assert_at(body.vector(DVec3::NEG_Z), DVec3::X, 1e-6);
    }
}

#[test]
fn a_holder_that_touches_its_crate_moves_as_smoothly() {
    for mut yard in Yard::floored() {
        yard.cube([0.0, 0.5, 0.0]);
        let holder = yard.person([-2.0, 0.0, 0.2]);
        yard.hold(holder, toward(PUSH), 1.0);
        yard.grab(holder);
        for direction in [PUSH, PULL] {
            let path = yard.haul(holder, direction, 2.0);
            assert_near(path[119].x - path[59].x, 2.0 * direction[0], 1e-6);
        }
    }
}

#[test]
fn whichever_is_blocked_stops_both() {
    for mut yard in Yard::floored() {
        yard.solid(Solid::cuboid([1.0, 3.0, 8.0]).at([4.5, 1.5, 0.0]).rotated(Rotator::from_yaw(30.0)));
        yard.solid(Solid::cylinder(0.1, 3.0).at([-4.0, 1.5, 0.2]));
        let (holder, cube) = yard.held_cube();
        let pushed = yard.haul(holder, PUSH, 3.0);
        assert_near(pushed[150].x, 4.0 - 0.75_f64.sqrt(), MM);
        assert_at(pushed[179], [pushed[150].x, 0.5, 0.0], 0.1 * MM);
        yard.haul(holder, PULL, 5.0);
        assert_at(yard.feet(holder), [-4.0 + 0.12_f64.sqrt(), 0.0, 0.0], MM);
        assert_near(yard.centre(cube).z, 0.0, 0.1 * MM);
    }
}

#[test]
fn a_beam_that_the_crate_passes_under_stops_the_holder() {
    for mut yard in Yard::floored() {
        yard.block([1.0, 1.0, 8.0], [3.5, 1.6, 0.0]);
        let (holder, cube) = yard.held_cube();
        yard.haul(holder, PUSH, 3.0);
        assert_near(yard.centre(cube).x, 3.7, MM);
        yard.hold(holder, gripping(PUSH).crouching(true), 2.0);
        assert!(yard.centre(cube).x > 7.0);
    }
}

#[test]
fn another_crate_or_a_bystander_stops_a_push_and_is_not_moved() {
    for mut yard in Yard::floored() {
        let (other, bystander) = (yard.cube([3.0, 0.5, 0.4]), yard.person([-4.0, 0.0, 0.0]));
        let (holder, cube) = yard.held_cube();
        yard.haul(holder, PUSH, 2.0);
        assert_near(yard.centre(cube).x, 2.0, MM);
        yard.haul(holder, PULL, 4.0);
        assert_near(yard.feet(holder).x, -3.4, MM);
        assert_at(yard.centre(other), [3.0, 0.5, 0.4], 1e-6);
        assert_at(yard.feet(bystander), [-4.0, 0.0, 0.0], 1e-6);
    }
}

#[test]
fn two_crates_pushed_head_on_stop_each_other() {
    for mut yard in Yard::floored() {
        let (holder, cube) = yard.held_cube();
        let (other, rival) = (yard.cube([4.01, 0.5, 0.0]), yard.person([5.5, 0.0, 0.0]));
        yard.hold(rival, gripping(PULL), 0.5);
        yard.haul(holder, PUSH, 3.0);
        assert_eq!(yard.view(rival).held_crate(), Some(other));
        assert_near(yard.centre(other).x - yard.centre(cube).x, 1.0, 0.1 * MM);
    }
}

#[test]
fn a_crate_fits_a_corridor_of_its_own_width() {
    for mut yard in Yard::floored() {
        for (x, side) in (2..8).flat_map(|x| [(f64::from(x), -1.0), (f64::from(x), 1.0)]) {
            yard.block([1.0, 2.0, 1.0], [x, 1.0, side]);
        }
        let (holder, _) = yard.held_cube();
        assert_at(yard.haul(holder, PUSH, 5.0)[299], [9.9, 0.5, 0.0], 0.02);
    }
}

#[test]
fn what_stands_on_a_crate_goes_along_and_a_stacked_crate_stops_it() {
    for mut yard in Yard::floored() {
        yard.block([1.0, 1.0, 8.0], [6.5, 2.4, 0.0]);
        let (top, passenger) = (yard.cube([0.1, 1.5, 0.0]), yard.person([0.0, 2.0, 0.0]));
        let (holder, base) = yard.held_cube();
        assert!(yard.centre(base).y < 1.0);
        yard.haul(holder, PUSH, 2.0);
        assert_at(yard.feet(passenger) - yard.centre(base), [0.0, 1.5, 0.0], 1e-6);
        yard.world.remove_character(passenger).unwrap();
        yard.haul(holder, PUSH, 2.0);
        assert_at(yard.centre(top), [5.5, 1.5, 0.0], 0.1 * MM);
        assert_at(yard.centre(base), [5.4, 0.5, 0.0], 0.1 * MM);
    }
}

#[test]
fn weight_slows_a_crate() {
    for (mass, speed) in [(5.0, 2.0), (50.0, 2.0), (100.0, 1.0), (400.0, 0.25)] {
        for mut yard in Yard::floored() {
            yard.put(Crate::new().at([0.0, 0.5, 0.0]).mass(mass));
            let holder = yard.person([-1.0, 0.0, 0.0]);
            yard.grab(holder);
            let path = yard.haul(holder, PUSH, 2.0);
            assert_near(path[119].x - path[59].x, speed, 1e-6);
        }
    }
}

#[test]
fn a_push_goes_as_far_at_any_tick_rate() {
    for rate in [20.0, 30.0, 144.0, 500.0] {
        for mut yard in Yard::floored() {
            yard.world.set_tick_rate(rate).unwrap();
            let (holder, cube) = yard.held_cube();
            yard.haul(holder, PUSH, 3.0);
            yard.haul(holder, [0.0; 3], 1.0);
            assert_at(yard.centre(cube), [6.0, 0.5, 0.0], 0.01);
        }
    }
}

#[test]
fn a_push_replays_to_the_bit_from_a_save() {
    for mut yard in Yard::floored() {
        yard.solid(crate::movement::ramp(20.0));
        let (holder, cube) = yard.held_cube();
        yard.haul(holder, PUSH, 0.5);
        let saved = postcard::to_stdvec(&yard.world.snapshot()).unwrap();
        let first = yard.haul(holder, PUSH, 2.0);
        yard.world.restore(&postcard::from_bytes(&saved).unwrap());
        assert_eq!(yard.crate_ref(cube).holder(), Some(holder));
        assert_eq!(yard.haul(holder, PUSH, 2.0), first);
    }
}
