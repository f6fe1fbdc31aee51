use super::*;

#[test]
fn each_law_pulls_as_it_says_and_a_faller_feels_the_same() {
    let laws = [
        (Field::direction([0.0, -3.0, 0.0]).rotated(Rotator::from_roll(90.0)), [3.0, 0.0, 0.0]),
        (Field::point(5.0).at([10.0, 0.0, 20.0]), [0.0, 0.0, 5.0]),
        (Field::inverse_square(8.0, 5.0), [-2.0, 0.0, 0.0]),
        (Field::inverse_square(8.0, 20.0), [-8.0, 0.0, 0.0]),
        (Field::ring(4.0).at([0.0, 7.0, 0.0]), [4.0, 0.0, 0.0]),
        (Field::direction([0.0; 3]), [0.0; 3]),
    ];
    for (field, pull) in laws {
        for mut yard in in_space() {
            yard.world.set_gravity([0.0, -9.81, 0.0]).unwrap();
            yard.field(field.clone());
            assert_at(yard.gravity_at([10.0, 0.0, 0.0]), pull, 1e-9);
            let faller = yard.world.add_crate(aboard::Crate::new().on(yard.deck).at([10.0, 0.0, 0.0])).unwrap();
            yard.play(0.2);
            assert_at(yard.centre(faller), DVec3::X * 10.0 + DVec3::from(pull) * 0.02, 0.1 * MM);
        }
    }
}

#[test]
fn the_highest_priority_wins_then_the_nearest_then_the_world() {
    for mut yard in in_space() {
        yard.field(Field::direction(DVec3::X).within(Shape::sphere(10.0)));
        yard.field(Field::direction(DVec3::Y).at([6.0, 0.0, 0.0]).within(Shape::sphere(10.0)));
        let ruler = yard
            .field(Field::direction(DVec3::Z).at([0.0, 8.0, 0.0]).within(Shape::cuboid([2.0, 14.0, 2.0])).priority(1));
        let cases = [
            ([2.9, 0.0, 0.0], DVec3::X),
            ([3.1, 0.0, 0.0], DVec3::Y),
            ([0.0, 1.1, 0.0], DVec3::Z),
            ([0.0, 0.0, 11.0], DVec3::ZERO),
        ];
        for (point, pull) in cases {
            assert_at(yard.gravity_at(point), pull, 1e-9);
            let faller = yard.person([point[0], point[1] - 0.9, point[2]]);
            yard.world.step();
            assert_at(
                yard.view(faller).velocity(),
                yard.world.frame(yard.deck).unwrap().pose().vector(pull) / 60.0,
                1e-9,
            );
            yard.world.remove_character(faller).unwrap();
        }
        yard.world.remove_field(ruler).unwrap();
        assert_at(yard.gravity_at([0.0, 1.1, 0.0]), DVec3::X, 1e-9);
    }
}

#[test]
fn a_walk_round_a_planet_crosses_both_poles_without_a_spin() {
    for radius in [2.0, 10.0] {
        for mut yard in in_space() {
            yard.planet([0.0; 3], radius);
            let walker = yard.person([0.0, radius, 0.0]);
            yard.world.set_input(walker, ahead()).unwrap();
            for (body, state) in yard.watch(15.0, |yard| (yard.pose(walker), yard.state(walker))) {
                assert_eq!(state, State::Walk);
                assert_at(body.position, body.vector(DVec3::Y) * radius, 0.1 * MM);
                assert_at(body.vector(DVec3::X), DVec3::Z, 1e-6);
            }
        }
    }
}

#[test]
fn a_jump_on_a_planet_is_as_high_and_comes_back() {
    for mut yard in in_space() {
        yard.planet([0.0; 3], 10.0);
        let jumper = yard.person([6.0, -8.0, 0.0]);
        yard.play(2.0);
        let start = yard.feet(jumper);
        yard.world.set_input(jumper, Input::new().jumping(true)).unwrap();
        let apex = yard.watch(1.5, |yard| yard.feet(jumper).length()).into_iter().fold(0.0, f64::max);
        assert_near(apex, 10.0 + APEX, 2.0 * MM);
        assert_at(yard.feet(jumper), start, 0.1 * MM);
    }
}

#[test]
fn nothing_creeps_on_a_planet_that_spins_within_a_still_field() {
    let mut yard = Yard::on(Frame::new().spinning([40.0, 25.0, 10.0]));
    yard.solid(Solid::sphere(10.0));
    yard.world.add_field(Field::point(9.81)).unwrap();
    let (who, cube) = (yard.person([6.0, 8.0, 0.0]), yard.cube([0.0, 8.4, 6.3]));
    yard.play(1.0);
    let first = [yard.pose(who), yard.crate_pose(cube)];
    yard.play(60.0);
    for (now, first) in [yard.pose(who), yard.crate_pose(cube)].into_iter().zip(first) {
        assert_at(now.point(DVec3::ONE), first.point(DVec3::ONE), 1e-6);
        assert_at(now.vector(DVec3::Y), now.position.normalize(), 1e-6);
    }
}

#[test]
fn a_ring_station_is_walked_on_the_inside() {
    const SIDES: u32 = 96;
    let rim = (0..SIDES).map(|side| (f64::from(side) * 360.0 / f64::from(SIDES)).to_radians().sin_cos());
    let vertices = rim.flat_map(|(sin, cos)| [-3.0, 3.0].map(|z| [12.0 * sin, -12.0 * cos, z]));
    let hull = Shape::mesh(vertices, (0..2 * SIDES).map(|at| [0, 1, 2].map(|next| (at + next) % (2 * SIDES)))).unwrap();
    for mut yard in in_space() {
        yard.solid(Solid::new(hull.clone()));
        yard.field(Field::ring(9.81).rotated(Rotator::from_pitch(90.0)));
        let walker = yard.person([0.0, -11.99, 0.0]);
        yard.hold(walker, ahead(), 0.2);
        let ticks = yard.watch(16.0, |yard| (yard.pose(walker), yard.state(walker)));
        assert!(ticks.iter().any(|tick| tick.0.position.y > 11.9));
        for (body, state) in ticks {
            assert_eq!(state, State::Walk);
            assert_at(body.position, body.vector(DVec3::NEG_Y).with_z(0.0) * 12.0, 0.01);
        }
    }
}

#[test]
fn slopes_steps_jumps_look_and_crates_are_the_same_under_any_up() {
    let live = |frame: Frame| {
        let mut yard = Yard::on(frame).with_floor();
        yard.field(Field::direction([0.0, -9.81, 0.0]));
        yard.volume(Volume::interior(Shape::sphere(90.0)));
        yard.block([2.0, 0.3, 8.0], [-7.0, 0.15, 0.0]);
        yard.solid(crate::movement::ramp(20.0));
        let (cube, who) = (yard.cube([0.0, 0.5, 0.0]), yard.person([-10.0, 0.0, 0.0]));
        let inputs = [
            ahead(),
            ahead(),
            ahead().grabbing(true),
            ahead().grabbing(true),
            ahead().jumping(true).looking(30.0, 20.0),
        ];
        let seen = inputs.map(|input| {
            yard.world.set_input(who, input).unwrap();
            yard.watch(1.5, |yard| {
                let deck = yard.world.frame(yard.deck).unwrap().pose();
                [yard.feet(who), yard.centre(cube), deck.inverse_vector(yard.view(who).gaze_at(1.0) * DVec3::NEG_Z)]
            })
        });
        assert!(yard.centre(cube).y > 1.5);
        seen.concat().concat()
    };
    let upright = live(Frame::new());
    let turned = [Rotator::from_roll(180.0), Rotator::from_pitch(90.0)].map(|turn| Frame::new().rotated(turn));
    for frame in turned.into_iter().chain([Frame::new().spinning([31.0, -12.0, 55.0])]) {
        live(frame).into_iter().zip(&upright).for_each(|(seen, &wanted)| assert_at(seen, wanted, 0.1 * MM));
    }
}

#[test]
fn bad_fields_and_volumes_are_refused_by_name() {
    let mut world = aboard::World::default();
    let refusals = [
        (world.add_field(Field::point(f64::NAN)).unwrap_err(), "strength"),
        (world.add_field(Field::inverse_square(1.0, 0.0)).unwrap_err(), "radius"),
        (world.add_field(Field::direction([1e9, 0.0, 0.0])).unwrap_err(), "direction"),
        (world.add_field(Field::ring(1.0).within(Shape::sphere(-1.0))).unwrap_err(), "radius"),
        (world.add_volume(Volume::water(Shape::cuboid([1.0, 0.0, 1.0]))).unwrap_err(), "size"),
        (
            world.add_volume(Volume::interior(Shape::sphere(1.0)).felt_acceleration(2.0)).unwrap_err(),
            "felt_acceleration",
        ),
        (world.gravity_at([f64::NAN; 3]).unwrap_err(), "point"),
    ];
    for (error, name) in refusals {
        assert!(error.to_string().starts_with(name), "{error}");
    }
}
