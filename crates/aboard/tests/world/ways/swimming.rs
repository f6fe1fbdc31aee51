use super::*;

/// Water 6 m deep whose surface is y = 0.
fn seas() -> [Yard; 2] {
    Yard::empty().map(|mut yard| {
        yard.block([100.0, 1.0, 100.0], [0.0, -6.5, 0.0]);
        yard.volume(Volume::water(Shape::cuboid([100.0, 6.0, 100.0])).at([0.0, -3.0, 0.0]));
        yard
    })
}

/// Of the feet of one that floats.
const AFLOAT: f64 = -0.75 * 1.8;

#[test]
fn a_diver_comes_up_and_floats_still() {
    for mut yard in seas() {
        let who = yard.person([0.0, 4.0, 0.0]);
        let mut states = yard.watch(12.0, |yard| yard.state(who));
        states.dedup();
        assert_eq!(states, [State::Fall, State::Swim]);
        assert_near(yard.feet(who).y, AFLOAT, MM);
        assert_at(yard.pace(who), [0.0; 3], 0.1 * MM);
        assert_eq!(yard.view(who).frame(), yard.deck);
    }
}

#[test]
fn it_swims_along_down_and_up_but_not_out() {
    for mut yard in seas() {
        let who = yard.person([0.0, AFLOAT, 0.0]);
        yard.hold(who, toward(DVec3::X), 2.0);
        assert_at(yard.pace(who), [3.0, 0.0, 0.0], 0.01);
        yard.hold(who, Input::new().crouching(true), 4.0);
        assert_near(yard.feet(who).y, -6.0, MM);
        assert_eq!(yard.state(who), State::Swim);
        assert_near(yard.view(who).height(), 1.8, 1e-9);
        assert_eq!(yard.hold(who, Input::new().jumping(true), 6.0), []);
        assert_near(yard.feet(who).y, AFLOAT, 0.01);
    }
}

#[test]
fn a_jump_at_the_surface_leaps() {
    for mut yard in seas() {
        let who = yard.person([0.0, AFLOAT, 0.0]);
        yard.play(0.5);
        yard.hold(who, Input::new().jumping(true), 0.5);
        assert_near(yard.feet(who).y, AFLOAT + APEX, 0.01);
        yard.hold_until(who, Input::new(), State::Swim);
    }
}

#[test]
fn a_heavy_one_sinks() {
    for mut yard in seas() {
        let who = yard.tuned_person([0.0, AFLOAT, 0.0], |it| it.draught = 2.0);
        yard.play(6.0);
        assert_near(yard.feet(who).y, -6.0, MM);
    }
}

#[test]
fn it_climbs_out_on_any_bank_that_is_low_enough() {
    for (top, climbs) in [(-1.2, true), (-1.0, true), (-0.5, true), (0.0, true), (1.0, true), (1.3, false)] {
        for mut yard in seas() {
            yard.block([40.0, 8.0, 20.0], [22.0, top - 4.0, 0.0]);
            let who = yard.person([0.0, AFLOAT, 0.0]);
            yard.hold(who, toward([1.0, 0.0, 0.4]), 3.0);
            assert_eq!(yard.feet(who).x > 3.0, climbs, "{} at a bank of {top}", yard.feet(who));
            assert_near(yard.feet(who).y, if climbs { top } else { AFLOAT }, 0.01);
        }
    }
}

#[test]
fn a_beach_is_waded_up_and_down_with_one_change_each_way() {
    for degrees in [8.0, 30.0] {
        for mut yard in seas() {
            yard.solid(aboard::Solid::cuboid([80.0, 0.01, 20.0]).rotated(Rotator::from_roll(degrees)));
            let who = yard.person([-2.0 / f64::to_radians(degrees).tan(), AFLOAT, 0.0]);
            yard.play(0.1);
            for (direction, wanted) in
                [(DVec3::X, [State::Swim, State::Walk]), (DVec3::NEG_X, [State::Walk, State::Swim])]
            {
                yard.world.set_input(who, toward(direction)).unwrap();
                let mut states = yard.watch(5.0, |yard| yard.state(who));
                states.dedup();
                assert_eq!(states, wanted, "at {degrees} degrees");
            }
        }
    }
}

#[test]
fn a_ladder_leads_out_of_the_water() {
    for mut yard in seas() {
        yard.block([20.0, 10.0, 20.0], [12.0, -1.0, 0.0]);
        yard.volume(ladder(2.0, -1.0, 4.0, 0.2));
        let who = yard.person([0.0, AFLOAT, 0.0]);
        yard.hold_until(who, toward(DVec3::X), State::Walk);
        assert_near(yard.feet(who).y, 4.0, 0.1);
    }
}

#[test]
fn water_that_flows_carries_a_swimmer() {
    for mut yard in Yard::empty() {
        let river = yard.frame(Frame::new().moving(Motion::new().velocity([0.0, 0.0, 2.0])));
        yard.world
            .add_volume(Volume::water(Shape::cuboid([100.0, 6.0, 100.0])).on(river).at([0.0, -3.0, 0.0]))
            .unwrap();
        let who = yard.person([0.0, 0.0, 0.0]);
        yard.play(6.0);
        assert_at(yard.pace(who), [0.0, 0.0, 2.0], MM);
    }
}

#[test]
fn an_interior_keeps_the_sea_out() {
    for mut yard in seas() {
        let submarine = yard.frame(Frame::new().at([0.0, -5.0, 0.0]).moving(Motion::new().velocity([1.0, 0.0, 0.0])));
        floor(&mut yard.world, submarine, 20.0);
        yard.world.add_volume(Volume::interior(Shape::cuboid([6.0; 3])).on(submarine)).unwrap();
        let who = person(&mut yard.world, submarine, [0.0; 3]);
        assert!(yard.watch(1.0, |yard| yard.state(who)).iter().all(|&state| state == State::Idle));
        yard.hold_until(who, toward(DVec3::X), State::Swim);
        assert_near(feet_in(&yard.world, who, submarine).x, 3.3, 0.2);
    }
}
