use aboard::{Crate, Rotator};

use super::*;

/// Runs along +X at a wall that begins at x = 2, and jumps there. Returns whether it mantled.
fn assault(yard: &mut Yard, who: CharacterId) -> bool {
    yard.hold(who, toward(DVec3::X), 0.6);
    yard.world.set_input(who, toward(DVec3::X).jumping(true)).unwrap();
    for _ in 0..(2.0 * yard.world.tick_rate()) as u32 {
        yard.world.step();
        if yard.state(who) == State::Mantle {
            yard.hold(who, Input::new(), 1.5);
            return true;
        }
    }
    false
}

fn climber(yard: &mut Yard) -> CharacterId {
    yard.tuned_person([0.0; 3], |it| it.mantle_height = 1.5)
}

#[test]
fn an_edge_is_mantled_up_to_the_top_of_a_jump_and_the_height_at_any_tick_rate() {
    for (height, rate) in [(1.4, 60.0), (2.0, 20.0), (2.7, 240.0), (2.85, 60.0)] {
        for mut yard in Yard::floored() {
            yard.world.set_tick_rate(rate).unwrap();
            yard.block([4.0, height, 9.0], [4.0, height / 2.0, 0.0]);
            let who = climber(&mut yard);
            assert_eq!(assault(&mut yard, who), height < APEX + 1.5, "{height}");
            if height < APEX + 1.5 {
                assert_at(yard.feet(who), [2.16, height, 0.0], 0.011);
                assert_eq!(yard.state(who), State::Idle);
            }
        }
    }
}

#[test]
fn a_jump_that_clears_the_edge_is_left_alone_and_so_is_one_with_no_room_above() {
    let mut yard = Yard::on(Frame::new()).with_floor();
    yard.block([40.0, 0.8, 9.0], [22.0, 0.4, 0.0]);
    let who = climber(&mut yard);
    assert!(!assault(&mut yard, who));
    assert_near(yard.feet(who).y, 0.8, MM);

    for (opening, fits) in [(1.7, false), (1.85, true)] {
        let mut yard = Yard::on(Frame::new()).with_floor();
        yard.block([4.0, 2.0, 9.0], [4.0, 1.0, 0.0]);
        yard.block([4.0, 4.0, 9.0], [4.0, 4.0 + opening, 0.0]);
        let who = climber(&mut yard);
        assert_eq!(assault(&mut yard, who), fits);
        assert_eq!(yard.feet(who).y > 1.99, fits);
    }
}

#[test]
fn a_fence_a_crate_a_sloping_roof_and_a_leaning_wall_are_mantled() {
    type Build = fn(&mut Yard);
    let builds: [Build; 4] = [
        |yard| _ = yard.block([0.05, 2.0, 9.0], [2.025, 1.0, 0.0]),
        |yard| _ = yard.put(Crate::new().size([2.0; 3]).at([3.0, 1.0, 0.0])),
        |yard| {
            let points = [(2.0, 0.0), (2.0, 2.0), (6.0, 4.0), (6.0, 0.0)].map(|(x, y)| [[x, y, -4.0], [x, y, 4.0]]);
            yard.solid(Solid::new(Shape::hull(points.concat()).unwrap()));
        },
        |yard| {
            yard.solid(Solid::cuboid([4.0, 4.0, 9.0]).at([4.0, -0.2, 0.0]).rotated(Rotator::new(0.0, 0.0, -8.0)));
        },
    ];
    for (case, build) in builds.into_iter().enumerate() {
        for mut yard in Yard::floored() {
            build(&mut yard);
            let who = climber(&mut yard);
            assert!(assault(&mut yard, who), "{case}");
            assert!(yard.view(who).is_grounded() && yard.feet(who).y > 1.9, "{case}: {}", yard.feet(who));
        }
    }
}

#[test]
fn the_edge_of_a_passing_frame_is_climbed_in_that_frame() {
    let mut yard = Yard::on(Frame::new()).with_floor();
    let motion = Motion::new().velocity([0.0, 0.0, 15.0]).sway([0.0, 0.2, 0.0], [0.0, 0.0, 3.0], 2.0);
    let train = yard.frame(Frame::new().at([4.0, 0.0, 0.0]).moving(motion));
    block(&mut yard.world, train, [4.0, 2.0, 200.0], [0.0, 1.0, 0.0]);
    let who = climber(&mut yard);
    assert!(assault(&mut yard, who));
    assert_eq!((yard.view(who).frame(), yard.state(who)), (train, State::Idle));
    assert_near(feet_in(&yard.world, who, train).y, 2.0, 0.01);
}

#[test]
fn it_lets_go_when_the_edge_goes_or_it_is_thrown() {
    for is_thrown in [false, true] {
        let mut yard = Yard::on(Frame::new()).with_floor();
        let ledge = yard.frame(Frame::new());
        block(&mut yard.world, ledge, [4.0, 2.6, 9.0], [2.4, 1.3, 0.0]);
        let who = climber(&mut yard);
        yard.hold_until(who, toward(DVec3::X).jumping(true), State::Mantle);
        match is_thrown {
            true => yard.world.character_mut(who).unwrap().add_impulse([-400.0, 0.0, 0.0]).unwrap(),
            false => yard.world.remove_frame(ledge).unwrap(),
        }
        yard.hold(who, Input::new(), 2.0);
        assert_near(yard.feet(who).y, 0.0, MM);
    }
}
