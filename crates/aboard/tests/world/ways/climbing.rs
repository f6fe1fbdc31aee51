use super::*;

/// A wall 6 m high from x = 2, with a ladder.
fn towers(depth: f64) -> [Yard; 2] {
    Yard::floored().map(|mut yard| {
        yard.block([20.0, 6.0, 8.0], [12.0, 3.0, 0.0]);
        yard.volume(ladder(2.0, 0.0, 6.0, depth));
        yard
    })
}

#[test]
fn a_ladder_is_climbed_to_the_ledge_and_back_down() {
    for (depth, rate) in [(0.1, 60.0), (0.3, 30.0), (1.0, 144.0)] {
        for mut yard in towers(depth) {
            yard.world.set_tick_rate(rate).unwrap();
            let who = yard.person([0.0; 3]);
            yard.hold_until(who, toward(DVec3::X), State::Climb);
            assert_near(yard.pace(who).y, 2.5, 1e-6);
            assert_near(yard.feet(who).x, 1.7, MM);
            yard.hold_until(who, toward(DVec3::X), State::Walk);
            yard.play(0.5);
            assert_near(yard.feet(who).y, 6.0, MM);

            yard.hold_until(who, toward(DVec3::NEG_X), State::Climb);
            yard.play(1.0);
            assert_at(yard.pace(who), [0.0, -2.5, 0.0], MM);
            assert_at(yard.pose(who).vector(DVec3::NEG_Z), DVec3::X, 1e-6);
            yard.hold_until(who, toward(DVec3::NEG_X), State::Walk);
            assert_at(yard.feet(who), [1.7, 0.0, 0.0], MM);
            assert!(yard.pace(who).x < -4.0);
        }
    }
}

#[test]
fn it_hangs_without_drift_and_leaves_by_a_jump_or_the_side() {
    for leaving in [Input::new().jumping(true), toward(DVec3::Z)] {
        for mut yard in towers(0.3) {
            let who = yard.person([1.0, 0.0, 0.0]);
            yard.hold(who, toward([1.0, 0.0, 0.1]), 1.5);
            yard.hold(who, Input::new(), 0.1);
            let hanging = yard.feet(who);
            yard.play(20.0);
            assert_at(yard.feet(who), hanging, 1e-6);
            assert_eq!((yard.state(who), yard.view(who).frame()), (State::Climb, yard.deck));
            yard.hold_until(who, leaving, State::Fall);
            assert!(if leaving.jump { yard.feet(who).x < 1.0 } else { yard.feet(who).z > 0.79 });
        }
    }
}

#[test]
fn walking_past_a_ladder_does_not_take_hold() {
    for mut yard in towers(0.3) {
        let who = yard.person([1.65, 0.0, -3.0]);
        yard.world.set_input(who, toward([0.3, 0.0, 1.0])).unwrap();
        assert!(yard.watch(1.2, |yard| yard.state(who)).iter().all(|&state| state == State::Walk));
    }
}

#[test]
fn ladders_end_to_end_are_climbed_as_one() {
    for mut yard in Yard::floored() {
        yard.block([1.0, 9.0, 8.0], [2.5, 4.5, 0.0]);
        for bottom in (0..9).map(f64::from) {
            yard.volume(ladder(2.0, bottom, bottom + 1.0, 0.2));
        }
        let who = yard.person([1.7, 0.0, 0.0]);
        assert_eq!(yard.hold(who, toward(DVec3::X), 3.0), []);
        assert_at(yard.feet(who), [1.7, 7.5, 0.0], 0.05);
        yard.hold(who, toward(DVec3::NEG_X), 2.0);
        assert_at(yard.feet(who), [1.7, 2.5, 0.0], 0.05);
    }
}

#[test]
fn a_ladder_on_a_passing_frame_is_caught_in_the_air_and_carries() {
    for mut yard in Yard::floored() {
        let airship = yard.frame(Frame::new().moving(Motion::new().velocity([0.0, 0.5, 0.3]).sway(
            [0.0; 3],
            [4.0, 9.0, 4.0],
            5.0,
        )));
        yard.world.add_volume(ladder(2.0, 2.0, 9.0, 0.3).on(airship)).unwrap();
        let who = yard.person([0.0; 3]);
        yard.hold_until(who, toward(DVec3::X).jumping(true), State::Climb);
        yard.play(0.5);
        yard.hold(who, Input::new(), 0.1);
        let hanging = |yard: &Yard| pose_in(&yard.world, who, airship).point(DVec3::Y * 0.9);
        let first = hanging(&yard);
        yard.play(20.0);
        assert_eq!((yard.state(who), yard.view(who).frame()), (State::Climb, airship));
        assert_at(hanging(&yard), first, MM);
    }
}
