use super::*;

/// Presses jump afresh at each of these ticks, and returns the highest that its feet get and how many jumps it makes.
fn jump_at(yard: &mut Yard, who: CharacterId, wish: DVec3, presses: &[u32], ticks: u32) -> (f64, usize) {
    let (mut highest, mut jumps) = (0.0_f64, 0);
    for tick in 0..ticks {
        if presses.contains(&tick) {
            yard.world.set_input(who, toward(wish)).unwrap();
        }
        yard.world.set_input(who, toward(wish).jumping(tick >= presses[0])).unwrap();
        yard.world.step();
        highest = highest.max(yard.feet(who).y);
        jumps += yard.world.events().iter().filter(|event| matches!(event, Event::Jumped { .. })).count();
    }
    (highest, jumps)
}

#[test]
fn air_jumps_are_counted_until_it_stands_and_stay_with_the_deck() {
    for mut yard in Yard::floored() {
        let who = yard.tuned_person([5.0, 0.0, 0.0], |it| it.air_jumps = 2);
        for _ in 0..2 {
            let (highest, jumps) = jump_at(&mut yard, who, DVec3::ZERO, &[1, 31, 61, 91], 180);
            assert_near(highest, 3.0 * APEX, 0.01);
            assert_eq!(jumps, 3);
            assert_at(yard.feet(who), [5.0, 0.0, 0.0], MM);
        }
    }
}

#[test]
fn by_default_there_is_no_jump_from_the_air_or_from_a_wall() {
    let mut yard = Yard::on(Frame::new()).with_floor();
    yard.block([1.0, 9.0, 9.0], [0.8, 4.5, 0.0]);
    let who = yard.person([0.0; 3]);
    assert_eq!(jump_at(&mut yard, who, DVec3::X, &[1, 21], 50).1, 1);
}

#[test]
fn a_wall_jump_is_the_same_relative_to_a_wall_that_moves() {
    for speed in [0.0, 12.0] {
        let mut yard = Yard::on(Frame::new());
        let wall = yard.frame(Frame::new().moving(Motion::new().velocity([0.0, speed / 4.0, speed])));
        block(&mut yard.world, wall, [1.0, 90.0, 90.0], [0.85, 0.0, 0.0]);
        let who = yard.tuned_person([0.0; 3], |it| (it.wall_jump_speed, it.air_jumps) = (4.0, 1));
        yard.hold(who, Input::new().jumping(true), 1.0 / 60.0);
        let wanted = [-4.0, 5.0 + speed / 4.0 - 9.81 / 60.0, 0.0];
        assert_at(yard.view(who).world_velocity(), wanted, 1e-9);
        // It has not cost the air jump.
        yard.hold(who, Input::new(), 0.5);
        assert!(
            yard.hold(who, Input::new().jumping(true), 0.1).iter().any(|event| matches!(event, Event::Jumped { .. }))
        );
    }
}
